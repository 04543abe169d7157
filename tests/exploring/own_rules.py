"""The exploring test's actions on the office's own facts, steps and rules."""

from decimal import Decimal

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law import own_values
from erosiondesk.law.calendar.counting import Period
from erosiondesk.law.calendar.seasons import DayOfYear, Season
from erosiondesk.law.packs.amendments import amended, deleted
from erosiondesk.law.rules.conditions import Condition, is_so
from erosiondesk.law.rules.pack import Clock, Fact, Gate, Step
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.config import configure
from tests.exploring.actions import action, pick
from tests.exploring.random_events import random_day

FEET = Fact(id="own_feet", title="Feet to the creek", type="number")
HEARD = Step(id="own_heard", title="Neighbors heard", letter_to="owner")
NEAR = Condition(fact=FEET.id, under=Decimal(100))
SUMMER = Season(DayOfYear(5, 1), DayOfYear(9, 15))


def _clock(number, **fields):
    usual = {"owed_by": "village", "starts_with": (HEARD.id,), "met_by": ("village_inspection",)}
    return "clock", Clock(id=f"own_{number}0", title="Ours", summary="Ours.", **usual | fields)


RULES = [
    ("fact", FEET),
    ("step", HEARD),
    _clock(1, period=Period(3, "weeks"), when=NEAR, kind="wait", met_by=("approved",)),
    _clock(2, period=Period(1, "months"), season=SUMMER, repeats=True),
    _clock(3, season=SUMMER, times=2, repeats=True, starts_with=("work_started",)),
    _clock(4, by=DayOfYear(10, 15), starts_with=("fee_paid",)),
    _clock(5, period=Period(10, "working_days"), before="permit_expiry", starts_with=()),
    (
        "gate",
        Gate(
            id="own_60",
            action="permit_issued",
            when=NEAR,
            requires=is_so("own_heard.recorded"),
            summary="Ours.",
        ),
    ),
]


@action(2)
def add_or_delete_a_rule(desk, case, random):
    pack = desk.settings.pack
    ids = {rule.id for rule in pack.rules}
    table, rule = next((x for x in RULES[:2] if x[1].id not in ids), random.choice(RULES))
    if rule.id in ids:
        pack = deleted(pack, table, next(x for x in pack.rules_in(table) if x.id == rule.id))
    else:
        since = random.choice([None, random_day(random)]) if table in ("clock", "gate") else None
        pack = amended(pack, table, rule, rule, since)
    configure.save(desk, replace(desk.settings, pack=pack))


@action(2)
def record_our_own_step(desk, case, random):
    step = pick(random, desk.rules.pack.step)
    timeline.record(desk, case, ev.own_step(step.id, step.title)(on=random_day(random)))


@action(1)
def give_our_own_fact(desk, case, random):
    fact = pick(random, [each for each in desk.rules.pack.fact if each.type == "number"])
    own = own_values.updated(
        case.site.own, [fact.with_value(random.choice([None, Decimal(50), Decimal(500)]))]
    )
    details = replace(case.details, site=replace(case.site, own=own))
    cases.edit(desk, case, details, random.choice([None, random_day(random)]))
