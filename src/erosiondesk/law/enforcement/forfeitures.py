"""Exposure, cited, adjudged and paid: four figures that are never added together.

Exposure is the possible forfeiture for the offense days. Nothing is owed until a court orders it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import describe
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import days_between
from erosiondesk.law.enforcement.court import IssuedCitation
from erosiondesk.law.enforcement.offenses import (
    OffenseSpan,
    first_citable,
    limitation_of,
    offense_spans,
)
from erosiondesk.law.enforcement.state import EnforcementState
from erosiondesk.law.enforcement.violations import RecordedViolation
from erosiondesk.law.events import ZERO
from erosiondesk.law.parties import PartyKey, party_key
from erosiondesk.law.rules.pack import range_in_words
from erosiondesk.law.rules.rules import label_key

#: A village inspection, with the orders of the violations that it saw.
Visit = tuple[ev.VillageInspection, Sequence[int]]


class Exposure(Struct, frozen=True):
    """The forfeiture that a court could impose for a number of offense days."""

    days: int  # less the time-barred
    barred: int
    cited_days: int
    least: Decimal | None  # None is "not set"
    most: Decimal | None

    def __str__(self) -> str:
        return range_in_words(self.least, self.most)


class OffenseDay(Struct, frozen=True):
    """One line of an evidence sheet."""

    day: date
    #: The village's visit that saw it. With none, the day is only presumed.
    visit: ev.VillageInspection | None
    #: None if an earlier record of the same party and provision already counts the day.
    span: OffenseSpan | None
    limitation: date
    is_barred: bool
    #: Whether a visit saw the whole site that day, and did not record the violation.
    is_in_doubt: bool = False

    @property
    def state(self) -> str:
        if self.span is None:
            return "Counted under an earlier record"
        if citation := self.span.citation:
            event = citation.event
            cited = "Cited, but too late," if event.on > self.limitation else "Cited"
            return formatting.dotted(
                f"{cited} {formatting.short_date(event.on)}", event.number, _outcome(self.span)
            )
        return "Time-barred" if self.is_barred else _outcome(self.span) or "Not cited"

    @property
    def range(self) -> tuple[Decimal | None, Decimal | None]:
        """What the day adds to the exposure."""
        if self.span is None or self.is_barred:
            return ZERO, ZERO
        return self.span.daily_range


class Forfeitures:
    """A case's offense days, citations and judgments as of one date.

    Where a method takes `violations`, it is about only those. By default it is about them all.
    """

    def __init__(self, state: EnforcementState, visits: Iterable[Visit], on: date) -> None:
        self.rules = state.rules
        self.on = on
        self.violations = list(state.violations.values())
        self.citations = list(state.court.citations.values())
        self.debts = list(state.court.judgments.values())
        self._payments = state.court.payments
        self._visits = list(visits)
        self._citable = first_citable(on, self.rules) if self.violations else on
        self._spans: dict[RecordedViolation, list[OffenseSpan]] = defaultdict(list)
        for span in offense_spans(self.violations, state.court.coverage, self.rules):
            if span.first <= on:
                self._spans[span.recorded].append(span)

    @property
    def cited(self) -> Decimal:
        """The forfeitures asked for, less those of citations that can be filed again."""
        amounts = (each.event.amount for each in self.citations if not each.can_be_refiled)
        return sum((amount or ZERO for amount in amounts), ZERO)

    @property
    def adjudged(self) -> Decimal:
        return sum((debt.judgment.amount for debt in self.debts), ZERO)

    @property
    def paid(self) -> Decimal:
        return sum((payment.amount for payment in self._payments), ZERO)

    def by_party(self) -> list[tuple[str, list[RecordedViolation]]]:
        """Each responsible party's name, with their violations. The unnamed party's is blank."""
        found: dict[PartyKey, tuple[str, list[RecordedViolation]]] = {}
        for recorded in self.violations:
            name = recorded.violation.responsible
            found.setdefault(party_key(name), (name, []))[1].append(recorded)
        return list(found.values())

    def covered_by(self, citations: Sequence[IssuedCitation]) -> Exposure:
        return self._total([span for span in self._spans_of(None) if span.citation in citations])

    def exposure(self, violations: Iterable[RecordedViolation] | None = None) -> Exposure:
        """The exposure for every offense day that is not time-barred, whether decided or not."""
        return self._total(self._spans_of(violations))

    def open_exposure(self, violations: Iterable[RecordedViolation] | None = None) -> Exposure:
        """The exposure less the days that a court has decided or the village declined to cite."""
        return self._total([span for span in self._spans_of(violations) if not span.closed_by])

    def repeat_range(
        self, recorded: RecordedViolation, written: Callable[[date], str] = formatting.short_date
    ) -> str:
        """A sentence on the range after a conviction, if it applies to a day of that violation."""
        convicted = recorded.violation.convicted_on
        for span in self._spans_of([recorded]):
            rule = span.forfeiture
            if rule and convicted and convicted < span.first <= rule.repeat_ends(convicted):
                return (
                    f"After the conviction of {written(convicted)}, the range is "
                    f"{range_in_words(rule.min, rule.max)} for an offense through "
                    f"{written(rule.repeat_ends(convicted))}."
                )
        return ""

    def exposure_calculation(self) -> Iterator[str]:
        """How the open exposure comes about, party by party."""
        for name, violations in self.by_party():
            party = name or "No party named"
            yield f"{party}: {self.open_exposure(violations)} possible."
            for span in self._spans_of(violations):
                if line := self._span_text(span):
                    yield f"•  {line}"
            for recorded in (each for each in violations if not each.counts):
                why = "set aside on appeal" if recorded.set_aside_by else "not confirmed"
                yield f"•  {recorded.violation.provision}: {why}, so no days count."
        if rule := self.rules.forfeiture(self.on):
            yield f"{rule.wording} ({rule.citation})"
        yield from filter(None, dict.fromkeys(map(self.repeat_range, self.violations)))
        if barred := self.exposure().barred:
            since = formatting.short_date(self._citable)
            yield f"Time-barred, so left out: {formatting.counted(barred, 'day')} before {since}."

    def cited_calculation(self) -> Iterator[str]:
        for citation in self.citations:
            decided = citation.decided_by
            outcome = f"{decided.label} {formatting.short_date(decided.on)}" if decided else ""
            refiling = "Without prejudice, so left out" if citation.can_be_refiled else ""
            yield formatting.dotted(_described(citation.event), outcome, refiling)

    def adjudged_calculation(self) -> Iterator[str]:
        return (_described(debt.judgment) for debt in self.debts)

    def paid_calculation(self) -> Iterator[str]:
        return map(_described, self._payments)

    def sheet(self, recorded: RecordedViolation) -> Iterator[OffenseDay]:
        """A line for each day of that violation."""
        if not recorded.counts:
            return
        spans = self._spans_of([recorded])
        visits = self.visits_that_saw(recorded)
        doubted = {
            visit.on for visit, _ in self._visits if visit.site_seen == "all"
        } - visits.keys()
        for day in days_between(recorded.violation.on, min(recorded.last, self.on)):
            span = next((span for span in spans if span.first <= day <= span.last), None)
            is_barred = span is not None and not span.citation and day < self._citable
            limitation = limitation_of(day, self.rules)
            yield OffenseDay(day, visits.get(day), span, limitation, is_barred, day in doubted)

    def _spans_of(self, violations: Iterable[RecordedViolation] | None) -> list[OffenseSpan]:
        chosen = self.violations if violations is None else violations
        return [span for recorded in chosen for span in self._spans.get(recorded, ())]

    def _total(self, spans: Sequence[OffenseSpan]) -> Exposure:
        counted = [(span, self._live_days(span)) for span in spans]
        days = sum(count for _, count in counted)
        barred = sum((min(s.last, self.on) - s.first).days + 1 for s in spans) - days
        cited = sum(count for span, count in counted if span.citation)
        least = most = ZERO
        for span, count in counted:
            low, high = span.daily_range
            if count and (low is None or high is None):
                return Exposure(days, barred, cited, None, None)
            least += count * (low or ZERO)
            most += count * (high or ZERO)
        if not days and self.rules.forfeiture(self.on) is None:
            return Exposure(days, barred, cited, None, None)
        return Exposure(days, barred, cited, least, most)

    def _live_days(self, span: OffenseSpan) -> int:
        first = span.first if span.citation else max(span.first, self._citable)
        return max((min(span.last, self.on) - first).days + 1, 0)

    def _span_text(self, span: OffenseSpan) -> str:
        days = self._live_days(span)
        if not (days and span.is_penalized):
            return ""
        last = min(span.last, self.on)
        first = date.fromordinal(last.toordinal() - days + 1)
        dates = f"{formatting.short_date(first, last)} through {formatting.short_date(last)}"
        text = f"{span.recorded.violation.provision}, {dates}: {formatting.counted(days, 'day')}"
        if span.closed_by:
            return f"{text}, left out. {_outcome(span)}."
        low, high = span.daily_range
        return f"{text}." if low is None else f"{text} at {range_in_words(low, high)}."

    def visits_that_saw(self, recorded: RecordedViolation) -> dict[date, ev.VillageInspection]:
        return {visit.on: visit for visit in self.sightings(recorded)}

    def sightings(self, recorded: RecordedViolation) -> list[ev.VillageInspection]:
        """Every visit that saw the violation, though several may share a day."""
        records = [each.violation for each in self.violations if each.key == recorded.key]
        orders = {violation.order for violation in records}
        days = {day for violation in records for day in violation.visits}
        return [
            visit
            for visit, seen in self._visits
            if (visit.on in days and not visit.saw_nothing)
            or orders.intersection(seen)
            or recorded.key[1] in map(label_key, visit.violations)
        ]


def _outcome(span: OffenseSpan) -> str:
    closed_by = span.closed_by
    if closed_by is None:
        return ""
    verbs = {ev.Judgment.kind: "Adjudged", ev.CitationDismissed.kind: "Dismissed"}
    return f"{verbs.get(closed_by.kind, 'Declined to cite')} {formatting.short_date(closed_by.on)}"


def _described(event: ev.Event) -> str:
    return formatting.dotted(*(f"{name}: {text}" for name, text in describe(event).items()))
