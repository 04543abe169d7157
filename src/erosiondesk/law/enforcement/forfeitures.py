"""Exposure, cited, adjudged and paid: four figures that are never added together.

Exposure is the possible forfeiture for these days. Nothing is owed until a court orders it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import describe
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import days_between
from erosiondesk.law.enforcement.violations import (
    OffenseSpan,
    RecordedViolation,
    first_citable,
    limitation_of,
    offense_spans,
    recorded_violations,
)
from erosiondesk.law.events import ZERO
from erosiondesk.law.rules.figures import NOT_SET
from erosiondesk.law.rules.rules import Rules, label_key


class Exposure(Struct, frozen=True):
    """The forfeiture that a court could impose for a number of offense days."""

    days: int  # less the time-barred
    barred: int
    cited_days: int
    least: Decimal | None  # None is "not set"
    most: Decimal | None

    def __str__(self) -> str:
        return range_in_words(self.least, self.most)


class JudgmentBalance(Struct):
    """A judgment, and what has been paid on it."""

    judgment: ev.Judgment
    paid: Decimal = ZERO

    @property
    def unpaid(self) -> Decimal:
        return self.judgment.amount - self.paid

    @property
    def due(self) -> date:
        return self.judgment.pay_by or self.judgment.on


class OffenseDay(Struct, frozen=True):
    """One line of an evidence sheet."""

    day: date
    #: The village's visit that saw it. With none, the day is only presumed.
    visit: ev.VillageInspection | None
    #: None if an earlier record of the same provision already counts the day.
    span: OffenseSpan | None
    limitation: date
    is_barred: bool

    @property
    def state(self) -> str:
        if self.span is None:
            return "Counted under an earlier record"
        if citation := self.span.citation:
            cited = "Cited, but too late," if citation.on > self.limitation else "Cited"
            return formatting.dotted(
                f"{cited} {formatting.short_date(citation.on)}", citation.number
            )
        return "Time-barred" if self.is_barred else "Not cited"

    @property
    def range(self) -> tuple[Decimal | None, Decimal | None]:
        """What the day adds to the exposure."""
        if self.span is None or self.is_barred:
            return ZERO, ZERO
        return daily_range(self.span)


class Forfeitures:
    """A case's offense days, citations and judgments as of one date."""

    def __init__(self, events: Iterable[ev.Event], rules: Rules, on: date) -> None:
        self.rules, self.on = rules, on
        self._events = [event for event in events if event.on <= on]
        self.violations = recorded_violations(self._events)
        self._spans = [s for s in offense_spans(self._events, rules) if s.first <= on]
        self._citable = first_citable(on, rules) if self.violations else on
        self.citations = [event for event in self._events if isinstance(event, ev.Citation)]
        self.debts = judgment_balances(self._events)

    @property
    def cited(self) -> Decimal:
        return sum((citation.amount or ZERO for citation in self.citations), ZERO)

    @property
    def adjudged(self) -> Decimal:
        return sum((debt.judgment.amount for debt in self.debts), ZERO)

    @property
    def paid(self) -> Decimal:
        return sum((e.amount for e in self._events if isinstance(e, ev.ForfeiturePaid)), ZERO)

    def exposure(self, run: RecordedViolation | None = None) -> Exposure:
        """Of one violation, or of them all."""
        counted = [(span, self._live_days(span)) for span in self._spans_of(run)]
        days = sum(n for _, n in counted)
        barred = sum((min(s.last, self.on) - s.first).days + 1 for s, _ in counted) - days
        cited = sum(n for span, n in counted if span.citation)
        least, most = ZERO, ZERO
        for span, n in counted:
            low, high = daily_range(span)
            if n and (low is None or high is None):
                return Exposure(days, barred, cited, None, None)
            least, most = least + n * (low or ZERO), most + n * (high or ZERO)
        if not days and self.rules.forfeiture(self.on) is None:
            return Exposure(days, barred, cited, None, None)
        return Exposure(days, barred, cited, least, most)

    def repeat_range(
        self, run: RecordedViolation, written: Callable[[date], str] = formatting.short_date
    ) -> str:
        """A sentence on the range after a conviction, if it applies to a day of that violation."""
        convicted = run.violation.convicted_on
        for span in self._spans_of(run):
            rule = span.forfeiture
            if rule and convicted and convicted < span.first <= rule.repeat_ends(convicted):
                return (
                    f"After the conviction of {written(convicted)}, the range is "
                    f"{range_in_words(rule.min, rule.max)} for an offense through "
                    f"{written(rule.repeat_ends(convicted))}."
                )
        return ""

    def calculations(self) -> dict[str, list[str]]:
        """How each of the four figures comes about."""
        payments = (event for event in self._events if isinstance(event, ev.ForfeiturePaid))
        return {
            "Exposure": list(self._exposure_calculation()),
            "Cited": [_dated(citation) for citation in self.citations],
            "Adjudged": [_dated(debt.judgment) for debt in self.debts],
            "Paid": [_dated(payment) for payment in payments],
        }

    def _exposure_calculation(self) -> Iterator[str]:
        for span in self._spans:
            if (days := self._live_days(span)) and span.is_penalized:
                last = min(span.last, self.on)
                first = date.fromordinal(last.toordinal() - days + 1)
                low, high = daily_range(span)
                each = f" at {range_in_words(low, high)}" if low is not None else ""
                dates = (
                    f"{formatting.short_date(first, last)} through {formatting.short_date(last)}"
                )
                provision = span.recorded.violation.provision
                yield f"{provision}, {dates}: {formatting.counted(days, 'day')}{each}."
        for run in (run for run in self.violations if not run.is_confirmed):
            yield f"{run.violation.provision} is from an old log, and is not confirmed."
        if rule := self.rules.forfeiture(self.on):
            yield f"{rule.wording} ({rule.citation})"
        yield from filter(None, dict.fromkeys(map(self.repeat_range, self.violations)))
        if barred := self.exposure().barred:
            since = formatting.short_date(self._citable)
            yield f"Time-barred, so left out: {formatting.counted(barred, 'day')} before {since}."

    def sheet(self, run: RecordedViolation) -> Iterator[OffenseDay]:
        if not run.is_confirmed:
            return
        own, visits = self._spans_of(run), self._visits(run)
        for day in days_between(run.violation.on, min(run.last, self.on)):
            span = next((span for span in own if span.first <= day <= span.last), None)
            is_barred = span is not None and not span.citation and day < self._citable
            yield OffenseDay(day, visits.get(day), span, limitation_of(day, self.rules), is_barred)

    def _spans_of(self, run: RecordedViolation | None) -> list[OffenseSpan]:
        return [span for span in self._spans if run is None or span.recorded == run]

    def _live_days(self, span: OffenseSpan) -> int:
        first = span.first if span.citation else max(span.first, self._citable)
        return max((min(span.last, self.on) - first).days + 1, 0)

    def _visits(self, run: RecordedViolation) -> dict[date, ev.VillageInspection]:
        named = {
            day for each in self.violations if each.key == run.key for day in each.violation.visits
        }
        return {
            visit.on: visit
            for visit in self._events
            if isinstance(visit, ev.VillageInspection)
            and (visit.on in named or run.key in map(label_key, visit.violations))
        }


def _dated(event: ev.Event) -> str:
    return formatting.dotted(*(f"{name}: {text}" for name, text in describe(event).items()))


def daily_range(span: OffenseSpan) -> tuple[Decimal | None, Decimal | None]:
    if span.forfeiture is None:
        return None, None
    return (span.forfeiture.min, span.forfeiture.max) if span.is_penalized else (ZERO, ZERO)


def range_in_words(least: Decimal | None, most: Decimal | None) -> str:
    if least is None or most is None:
        return NOT_SET
    return " to ".join(
        formatting.dollars(n).removesuffix(".00") for n in dict.fromkeys((least, most))
    )


def judgment_balances(events: Iterable[ev.Event]) -> list[JudgmentBalance]:
    """Oldest first, which is also the order in which they are paid."""
    found: list[JudgmentBalance] = []
    for event in sorted(events, key=ev.chronological):
        if isinstance(event, ev.Judgment):
            found.append(JudgmentBalance(event))
        elif isinstance(event, ev.ForfeiturePaid):
            left = event.amount
            for debt in payable_by(event, found):
                part = min(left, debt.unpaid)
                debt.paid, left = debt.paid + part, left - part
    return found


def payable_by(
    payment: ev.ForfeiturePaid, known: Sequence[JudgmentBalance]
) -> list[JudgmentBalance]:
    name = label_key(payment.defendant)
    return [debt for debt in known if name in ("", label_key(debt.judgment.defendant))]
