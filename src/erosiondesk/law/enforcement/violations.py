"""Violations as stretches of offense days. Nothing here takes a step per day."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import pairwise

from msgspec import Struct

from erosiondesk.fields import EARLIEST
from erosiondesk.law import events as ev
from erosiondesk.law.calendar import counting
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.deadlines.deadlines import NEVER
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.conditions import Situation
from erosiondesk.law.rules.pack import Forfeiture
from erosiondesk.law.rules.rules import Rules, label_key
from erosiondesk.law.site import Site


class RecordedViolation(Struct, frozen=True):
    """One recorded violation, from its first day through its last."""

    violation: ev.Violation
    last: date  # NEVER while it lasts
    is_confirmed: bool = True

    @property
    def key(self) -> str:
        return label_key(self.violation.provision)


class OffenseSpan(Struct, frozen=True):
    """Offense days in a row that are alike: one violation, one range, and cited or not."""

    recorded: RecordedViolation
    first: date
    last: date
    citation: ev.Citation | None
    forfeiture: Forfeiture | None
    #: False on the later days of a violation that is penalized only once.
    is_penalized: bool


def concerns(
    event: ev.Compliance | ev.Citation | ev.ViolationConfirmed, violation: ev.Violation
) -> bool:
    return label_key(event.provision) in ("", label_key(violation.provision))


def is_confirmed(violation: ev.Violation, events: Iterable[ev.Event]) -> bool:
    return not violation.imported_on or any(
        isinstance(e, ev.ViolationConfirmed)
        and e.order > violation.order
        and concerns(e, violation)
        for e in events
    )


def recorded_violations(events: Iterable[ev.Event]) -> list[RecordedViolation]:
    """Oldest first."""
    ordered = sorted(events, key=ev.chronological)
    cures = [event for event in ordered if isinstance(event, ev.Compliance)]
    found = []
    for v in (event for event in ordered if isinstance(event, ev.Violation)):
        corrected = (c.on for c in cures if c.on >= v.on and c.order > v.order and concerns(c, v))
        found.append(
            RecordedViolation(
                v, min(v.through or NEVER, next(corrected, NEVER)), is_confirmed(v, ordered)
            )
        )
    return found


def offense_spans(events: Sequence[ev.Event], rules: Rules) -> Iterator[OffenseSpan]:
    """A provision counts once a day, however often it is recorded: under its earliest record."""
    citations = sorted((e for e in events if isinstance(e, ev.Citation)), key=lambda c: c.on)
    cuts = {day for c in citations for day in (_first_cited(c), _last_cited(c) + DAY)}
    cuts |= {rule.since for rule in rules.pack.forfeiture} | {p.until for p in rules.past_figures}
    counted_through: dict[str, date] = {}
    for run in recorded_violations(events):
        begins, counted = run.violation.on, counted_through.get(run.key, date.min)
        if counted >= run.last or not run.is_confirmed:
            continue
        counted_through[run.key], first = run.last, max(begins, counted + DAY)
        once = (rule := rules.forfeiture(begins)) is not None and not rule.each_day
        own = {begins + DAY} if once else set()
        if convicted := run.violation.convicted_on:
            own |= {
                convicted + DAY,
                *(r.repeat_ends(convicted) + DAY for r in rules.pack.forfeiture),
            }
        inner = sorted(day for day in cuts | own if first < day <= run.last)
        for start, until in pairwise([first, *inner, NEVER]):
            covering = (c for c in citations if _first_cited(c) <= start <= _last_cited(c))
            citation = next((c for c in covering if concerns(c, run.violation)), None)
            rule = (usual := rules.forfeiture(start)) and usual.after(convicted, start)
            is_penalized = rule is None or rule.each_day or start == begins
            last = run.last if until == NEVER else until - DAY
            yield OffenseSpan(run, start, last, citation, rule, is_penalized)


def limitation_of(day: date, rules: Rules) -> date:
    """The last day on which that offense day can be cited."""
    clock, _ = rules.clock(rule_ids.LIMITATION, Situation(Site()), day)
    if clock is None or clock.period is None:
        return NEVER
    return counting.count(day, clock.period, rules.calendar, rules.zone).due


def first_citable(on: date, rules: Rules) -> date:
    """The oldest offense day that is not time-barred on that date."""
    days = range(EARLIEST.toordinal(), on.toordinal() + 1)
    found = bisect_left(days, on, key=lambda n: limitation_of(date.fromordinal(n), rules))
    return date.fromordinal(days.start + found)


def began_without_permit(events: Iterable[ev.Event], rules: Rules, applied: date) -> bool:
    earlier = (event for event in events if event.on < applied)
    return any(isinstance(e, ev.WorkStarted) or is_unpermitted_work(e, rules) for e in earlier)


def is_unpermitted_work(event: ev.Event, rules: Rules) -> bool:
    provision = rules.provision(event.provision) if isinstance(event, ev.Violation) else None
    return provision is not None and provision.unpermitted


def _first_cited(citation: ev.Citation) -> date:
    return citation.first or EARLIEST


def _last_cited(citation: ev.Citation) -> date:
    return citation.through or citation.on
