"""The rules that the sample village has added to its ordinance, and a case that follows them."""

from decimal import Decimal

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import Period
from erosiondesk.law.rules.conditions import Condition
from erosiondesk.law.rules.pack import Clock, Fact, Pack, Step
from erosiondesk.office.cases import cases
from erosiondesk.office.demo.script import DemoCase
from erosiondesk.problems import Refused

_WATER = Fact(
    id="own_distance_to_water_ft",
    title="Distance to water, ft",
    type="number",
    measured_to="water",
    source="office_policy",
)
_MEETING = Step(
    id="own_site_meeting",
    title="Site meeting held",
    summary="The inspector meets the contractor on the site to go over the plan.",
    letter_to="permittee",
    source="office_policy",
)
_VISIT = Clock(
    id="own_1",
    title="Check the controls by the water",
    owed_by="village",
    when=Condition(fact=_WATER.id, at_most=Decimal(300)),
    period=Period(2, "weeks"),
    starts_with=(_MEETING.id,),
    met_by=(ev.VillageInspection.kind,),
    summary="Near water, the office visits within {period} of the site meeting.",
    source="office_policy",
)


def with_own_rules(pack: Pack) -> Pack:
    """The demo's stories are written for whole rules. A pack with its own additions keeps them."""
    if any(rule.blank for rule in pack.rules):
        raise Refused("The demo needs an ordinance whose rules are all filled in.")
    if {rule.id for rule in pack.rules} & {_WATER.id, _MEETING.id, _VISIT.id}:
        return pack
    return replace(
        pack, fact=(*pack.fact, _WATER), step=(*pack.step, _MEETING), clock=(*pack.clock, _VISIT)
    )


def meet_by_the_water(demo_case: DemoCase) -> None:
    pack, day = demo_case.script.desk.rules.pack, demo_case.script.days_ago(1)
    if _VISIT.id not in (
        clock.id for clock in pack.clock if clock.starts_with == _VISIT.starts_with
    ):
        return
    site = replace(demo_case.details.site, own=(_WATER.with_value(Decimal(180)),))
    demo_case.do(day, lambda desk, case: cases.edit(desk, case, replace(case.details, site=site)))
    demo_case.record(pack.kinds[_MEETING.id](on=day))
