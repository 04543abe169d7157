"""A deadline over its whole life, so that "open" and "overdue" are comparisons with a date."""

from collections.abc import Iterable
from datetime import date, time
from enum import StrEnum

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law.calendar.counting import CountedPeriod, day_of, is_past, time_of
from erosiondesk.law.events import (
    AmendmentSubmitted,
    BmpInstalled,
    EnforcementEvent,
    Event,
    GroundIdle,
    StockpilePlaced,
    WorkEntry,
)
from erosiondesk.law.rules.pack import Clock
from erosiondesk.law.rules.readings import Reading

NEVER = date.max


class Outcome(StrEnum):
    """How a deadline ended."""

    MET = "met"
    MET_LATE = "met_late"
    STOPPED = "stopped"  # no longer owed
    REPLACED = "replaced"  # by a later occurrence, as when a permit is extended
    LAPSED = "lapsed"  # its period ended, and nothing more is owed


class OtherResult(Struct, frozen=True):
    """The due date under the other choice of an unsettled reading."""

    reading: Reading
    due: date


class Service(Struct, frozen=True):
    """The first service of a notice on one of its recipients, which can start a clock."""

    notice: Event
    when: date
    party: str
    #: The recipient's place among the notice's recipients.
    number: int


class Deadline(Struct):
    """One occurrence of a clock. It is open from `opens` until the day before `closes`."""

    clock: Clock
    #: Tells one series of occurrences from another of the same clock, such as two review rounds.
    series: int
    trigger: Event
    #: The last day or moment; for a wait, the first. For a task or an allowance, the day it arose.
    due: date
    opens: date
    count: CountedPeriod | None = None
    #: Steps of the explanation that the count does not show.
    notes: tuple[str, ...] = ()
    #: The facts that are still unknown and that could change it, as a phrase.
    lacking: str = ""
    #: Its place among the times that it is owed in one season.
    number: int = 1
    #: Whose deadline it is, where each recipient of a notice has their own.
    party: str = ""
    closes: date = NEVER
    outcome: Outcome | None = None
    closed_by: Event | None = None
    other: OtherResult | None = None
    #: Set if this is open only on the other choice of that reading.
    only_if: Reading | None = None
    #: For one that is counted back: the last day that it is counted from.
    anchor: date | None = None

    @property
    def key(self) -> tuple[str, int]:
        return self.clock.id, self.series

    @property
    def detail(self) -> str:
        """What tells it from others of its clock: the notice, area, BMP or amendment it is for."""
        trigger = self.trigger
        if self.clock.times > 1:
            return f"{self.number} of {self.clock.times}"
        is_about_service = self.clock.during in ("notice_unserved", "notice_returned")
        if is_about_service or (self.clock.from_service and self.clock.kind == "window"):
            dated = f"{formatting.lower_first(trigger.label)}, {formatting.month_day(trigger.on)}"
            return f"{dated}, {self.party}" if self.party else dated
        if isinstance(trigger, BmpInstalled):
            return trigger.practice
        is_named = isinstance(trigger, GroundIdle | StockpilePlaced | AmendmentSubmitted)
        return self.party or (trigger.tags[0] if is_named else "")

    @property
    def title(self) -> str:
        return with_detail(self.clock.title, self.detail)

    @property
    def warn_on(self) -> date:
        """The date to warn of. Under an unsettled reading: the earlier date, or the longer wait."""
        if self.other and self.clock.owed_by == "village":
            safer = max if self.clock.kind == "wait" else min
            return safer(day_of(self.due), day_of(self.other.due))
        return day_of(self.due)

    @property
    def outlasts_case(self) -> bool:
        """Whether it keeps running after the case closes, as enforcement and appeal rights do."""
        if self.clock.before:
            return False
        return isinstance(self.trigger, EnforcementEvent | WorkEntry) or self.clock.kind == "window"

    def is_open(self, on: date) -> bool:
        return self.opens <= on < self.closes

    def is_overdue(self, now: date) -> bool:
        has_last_day = self.clock.kind == "deadline"
        return has_last_day and self.is_open(day_of(now)) and is_past(self.due, now)


def with_detail(title: str, detail: str) -> str:
    return f"{title} ({detail})" if detail else title


def longest_wait(deadlines: Iterable[Deadline], before: str) -> Deadline | None:
    """Of the waits before that kind of event, the one that ends last."""
    waits = (d for d in deadlines if d.clock.kind == "wait" and before in d.clock.met_by)
    return max(
        waits, key=lambda wait: (day_of(wait.due), time_of(wait.due) or time.min), default=None
    )
