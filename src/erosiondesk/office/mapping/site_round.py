"""Which sites the inspector should see first. The order is a suggestion, and no rule of law."""

from collections.abc import Iterator
from datetime import date

from msgspec import Struct
from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.explain import ladder
from erosiondesk.law.replay.bmps import bmps_of
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import ENDED, IN_FORCE, Status
from erosiondesk.office.cases import sites
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.mapping import atlas, surroundings
from erosiondesk.office.mapping.layers import WATER, WETLANDS
from erosiondesk.office.weather import rain
from erosiondesk.office.weather.rain import DailyRain
from erosiondesk.store import tables as t

_NEAR_WATER_FEET = 300
#: A reason, and its points. The manual lists the points.
_Reason = tuple[str, float]


class Stop(Struct, frozen=True):
    case: Case
    #: The weightiest first.
    reasons: list[str]
    points: float

    @property
    def why(self) -> str:
        return formatting.dotted(*self.reasons)


def plan(desk: Desk) -> list[Stop]:
    """The sites at work, and any with an order, a violation or a complaint that is still open."""
    found = {case.id: case for case in (*sites.active_sites(desk), *_under_enforcement(desk))}
    the_map, storms = (
        atlas.load(desk),
        [x for x in rain.daily_rain(desk) if rain.is_storm(desk.rules, x)],
    )
    near = {
        site.case_id: [
            (f"{'Water' if layer == WATER else 'A wetland'} {surroundings.distance(feet)}", 15)
            for layer in (WATER, WETLANDS)
            if (feet := surroundings.feet_to(the_map, site, layer)) is not None
            and feet <= _NEAR_WATER_FEET
        ]
        for site in atlas.sites(desk, found)
    }
    stops = []
    for case in found.values():
        reasons = [
            *_enforcement(case, desk.today),
            *_since_the_last_visit(case, storms, desk.today),
            *near.get(case.id, ())[:1],
        ]
        reasons.sort(key=lambda reason: -reason[1])
        stops.append(Stop(case, [text for text, _ in reasons], sum(n for _, n in reasons)))
    return sorted(stops, key=lambda stop: (-stop.points, stop.case.id))


def _under_enforcement(desk: Desk) -> list[Case]:
    rows = t.enforcement_rows.c
    query = select(rows.case_id).where(rows.stage != ladder.RESOLVED).order_by(rows.case_id.desc())
    with desk.read() as db:
        found = list(
            case_loading.load(db, desk.rules, db.scalars(query.limit(sites.MAX_SITES)).all())
        )
    return [case for case in found if any(_open_matters(case, desk.today))]


def _open_matters(case: Case, today: date) -> Iterator[_Reason]:
    state = case.assessment.result.enforcement(today)
    if case.is_under_stop_work or case.stop_work_on_whole(today):
        yield "Under a stop-work order", 60
    elif state.uncured or state.counting:
        names = (case.rules.provision_name(x.violation.provision) for x in state.open_violations)
        yield f"In violation: {'; '.join(dict.fromkeys(names))}".removesuffix(": "), 40
    if any(each.clock.id == rule_ids.COMPLAINT for each in case.assessment.open_deadlines(today)):
        yield "A complaint to look into", 40


def _enforcement(case: Case, today: date) -> Iterator[_Reason]:
    yield from _open_matters(case, today)
    if count := sum(bool(bmp.open_finding) for bmp in bmps_of(case.events)):
        yield formatting.counted(count, "open finding"), min(20 * count, 60)
    status = case.assessment.result.summary_on(today).status
    if status not in {*IN_FORCE, *ENDED, Status.UNDER_DEVELOPER, Status.STABILIZED}:
        yield "No permit in force", 25


def _since_the_last_visit(case: Case, storms: list[DailyRain], today: date) -> Iterator[_Reason]:
    """A visit that could not see the site does not count. Nor does one on the day of a storm."""
    visits = (e for e in case.events if isinstance(e, ev.VillageInspection) and not e.saw_nothing)
    last = max((visit.on for visit in visits), default=None)
    starts = [e.on for e in case.events if isinstance(e, ev.WorkStarted | ev.EnforcementEvent)]
    since = last or min(starts, default=today)
    if fallen := [each for each in storms if each.on >= since]:
        inches = sum(each.inches for each in fallen)
        when = "the last visit" if last else formatting.short_date(since, today)
        yield f"{inches:.2f} in of storm rain since {when}", min(20 * float(inches), 40)
    days = (today - since).days
    text = f"Last visited {formatting.short_date(last, today)}" if last else "Not visited yet"
    yield text, min(days / 2, 30)
