"""Offense days, as spans of like days. Nothing here takes a step for each day."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import pairwise

from msgspec import Struct

from erosiondesk.fields import EARLIEST
from erosiondesk.law import events as ev
from erosiondesk.law.calendar import counting
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.deadlines.deadlines import NEVER
from erosiondesk.law.enforcement.court import Coverage, IssuedCitation
from erosiondesk.law.enforcement.violations import OffenseKey, RecordedViolation
from erosiondesk.law.events import ZERO
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Forfeiture
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.rules.situation import Situation
from erosiondesk.law.site import Site


class OffenseSpan(Struct, frozen=True):
    """Consecutive offense days with the same violation, forfeiture range and citation."""

    recorded: RecordedViolation
    first: date
    last: date
    citation: IssuedCitation | None
    #: The village's decision not to cite these days. None if they were cited after all.
    declined: ev.CitationDeclined | None
    forfeiture: Forfeiture | None
    #: False on the later days of a violation that is penalized only once.
    is_penalized: bool

    @property
    def closed_by(self) -> ev.Event | None:
        """The judgment, dismissal or decision not to cite that took it out of open exposure."""
        return self.citation.decided_by if self.citation else self.declined

    @property
    def daily_range(self) -> tuple[Decimal | None, Decimal | None]:
        """The minimum and maximum forfeiture for each day. None is "not set"."""
        if self.forfeiture is None:
            return None, None
        return (self.forfeiture.min, self.forfeiture.max) if self.is_penalized else (ZERO, ZERO)


def offense_spans(
    violations: Iterable[RecordedViolation],
    coverage: Mapping[OffenseKey, Sequence[Coverage]],
    rules: Rules,
) -> Iterator[OffenseSpan]:
    """The offense days of violations that are in date order.

    A party's violation of a provision counts once a day, under the earliest record of it.
    """
    range_changes = {rule.since for rule in rules.pack.forfeiture}
    range_changes |= {past.until for past in rules.past_figures}
    counted_through: dict[OffenseKey, date] = {}
    for recorded in violations:
        counted = counted_through.get(recorded.key, date.min)
        if counted >= recorded.last or not recorded.counts:
            continue
        counted_through[recorded.key] = recorded.last
        first = max(recorded.violation.on, counted + DAY)
        covering = [
            each
            for each in coverage.get(recorded.key, ())
            if each.last >= first and each.first <= recorded.last and each.stands
        ]
        breaks = range_changes | _own_range_changes(recorded.violation, rules)
        breaks |= {day for each in covering for day in (each.first, each.last + DAY)}
        inner = sorted(day for day in breaks if first < day <= recorded.last)
        for start, until in pairwise([first, *inner, NEVER]):
            last = recorded.last if until == NEVER else until - DAY
            yield _span(recorded, start, last, covering, rules)


def _own_range_changes(violation: ev.Violation, rules: Rules) -> set[date]:
    """The days on which this violation's range changes, though the ordinance's does not."""
    days = set()
    rule = rules.forfeiture(violation.on)
    if rule and not rule.each_day:
        days.add(violation.on + DAY)
    if convicted := violation.convicted_on:
        days.add(convicted + DAY)
        days.update(each.repeat_ends(convicted) + DAY for each in rules.pack.forfeiture)
    return days


def _span(
    recorded: RecordedViolation, first: date, last: date, covering: list[Coverage], rules: Rules
) -> OffenseSpan:
    by = [each.by for each in covering if each.first <= first <= each.last]
    citation = next((each for each in by if isinstance(each, IssuedCitation)), None)
    declined = next((each for each in by if isinstance(each, ev.CitationDeclined)), None)
    usual = rules.forfeiture(first)
    rule = usual.after(recorded.violation.convicted_on, first) if usual else None
    is_penalized = rule is None or rule.each_day or first == recorded.violation.on
    return OffenseSpan(
        recorded, first, last, citation, None if citation else declined, rule, is_penalized
    )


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
