"""How a deadline was calculated: the rule, the citation, and the days counted and skipped."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import chain

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law.calendar.counting import END_OF_DAY, CountedPeriod, day_of
from erosiondesk.law.deadlines.deadlines import Deadline, Outcome
from erosiondesk.law.events import Notice, Rain
from erosiondesk.law.rules import ids as rule_ids

_UNSETTLED = "The office has not yet recorded which interpretation it follows."
_VERDICTS = {
    Outcome.MET: "Met",
    Outcome.MET_LATE: "Met late",
    Outcome.REPLACED: "Replaced by a new deadline",
}


class Explanation(Struct, frozen=True):
    """The steps that lead from an event to its deadline, in sentences."""

    heading: str
    rule: str
    citation: str
    steps: tuple[str, ...] = ()
    count: CountedPeriod | None = None
    other_reading: str = ""
    #: False where later steps, such as an extension, go on from the end of the count.
    count_is_final: bool = True

    def __str__(self) -> str:
        parts = (self.rule, f"({self.citation})", *self.steps, self.other_reading)
        return " ".join(part for part in parts if part)


def explain(deadline: Deadline, on: date) -> Explanation:
    """Explain a deadline, using only what had happened by that day."""
    clock = deadline.clock
    if clock.is_dated:
        heading = f"Why {formatting.short_date(day_of(deadline.due), on)}?"
    else:
        heading = clock.title
    # A note on a state or a season says where its count starts. Any other's goes on from the count.
    parts = [_count_steps(deadline), iter(deadline.notes)]
    middle = chain(*(reversed(parts) if clock.during or clock.season else parts))
    steps = (*_start_steps(deadline), *middle, *_outcome(deadline, on))
    count = deadline.count
    is_final = count is None or count.due == deadline.due
    return Explanation(
        heading, clock.for_staff, clock.citation, steps, count, _other(deadline), is_final
    )


def _start_steps(deadline: Deadline) -> Iterator[str]:
    count = deadline.count
    trigger = deadline.trigger
    if deadline.clock.before:
        return
    if count and deadline.clock.id == rule_ids.PERMIT_EXPIRY:
        yield f"The term runs from {formatting.full_date(count.start)}."
        return
    amount = f" of {formatting.number(trigger.inches)} in" if isinstance(trigger, Rain) else ""
    yield f"{trigger.label}{amount} on {formatting.full_date(trigger.when)}."
    if isinstance(trigger, Rain) and trigger.was_read_in_the_morning:
        day_before = formatting.full_date(trigger.on - timedelta(1))
        yield f"That is when the gauge was read, so most of the rain probably fell on {day_before}."
    if count and deadline.clock.from_service and isinstance(trigger, Notice):
        whom = f" on {deadline.party}" if deadline.party else ""
        yield f"It was first served{whom} on {formatting.full_date(count.start)}."


def _count_steps(deadline: Deadline) -> Iterator[str]:
    count = deadline.count
    if count is None or not (count.period.count or count.skipped):
        return
    if isinstance(count.start, datetime) and count.start.time() == END_OF_DAY:
        yield "No time was recorded, so the hours run from 11:59 PM that day."
    is_later = day_of(count.start) > deadline.trigger.on
    since = (" starting with" if deadline.clock.season else " from") + " that day"
    counting = f"Counting {count.period}{since * is_later} gives"
    if count.skipped and count.period.unit in ("days", "weeks", "months"):
        last, why = next(iter(count.skipped.items()))
        yield f"{counting} {formatting.full_date(last)}."
        day = f"a {why}" if why in formatting.WEEKDAYS else why
        yield f"That is {day}, so the last day moves to {formatting.full_date(count.due)}."
        return
    if count.skipped:
        yield f"Not counted: {_skipped(count)}."
    elif _clock_changed(count):
        yield "The clocks change in between, which moves the time by an hour."
    yield f"{counting} {formatting.full_date(count.due)}."


def _clock_changed(count: CountedPeriod) -> bool:
    in_hours = count.period.unit == "hours"
    return in_hours and count.due - count.start != timedelta(hours=count.period.count)


def _skipped(count: CountedPeriod) -> str:
    reasons = set(count.skipped.values())
    weekly = [f"{name}s" for name in formatting.WEEKDAYS if name in reasons]
    named = [
        f"{why} ({formatting.month_day(day)})"
        for day, why in count.skipped.items()
        if why not in formatting.WEEKDAYS
    ]
    return formatting.listed(weekly + named)


def _outcome(deadline: Deadline, on: date) -> Iterator[str]:
    event = deadline.closed_by
    if event is None or deadline.closes > on or deadline.outcome is None:
        return
    verdict = _VERDICTS.get(deadline.outcome, "Ended")
    yield f"{verdict}: {formatting.lower_first(event.label)} on {formatting.full_date(event.when)}."


def _other(deadline: Deadline) -> str:
    if deadline.only_if:
        return f"{deadline.only_if.under_other}, this date applies. {_UNSETTLED}"
    if other := deadline.other:
        due = formatting.full_date(other.due)
        return f"{other.reading.under_other}, the date is {due}. {_UNSETTLED}"
    return ""
