"""The running clocks of one case, while its timeline is replayed."""

from collections.abc import Mapping
from datetime import date

from erosiondesk.law import events as ev
from erosiondesk.law.calendar import counting
from erosiondesk.law.deadlines.deadlines import Deadline, Outcome
from erosiondesk.law.events import Event
from erosiondesk.law.rules.conditions import Situation
from erosiondesk.law.rules.pack import Clock
from erosiondesk.law.rules.readings import TIME_COMPUTATION, Reading
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.law.status import Status

_FACT_MISSING = "The area disturbed is not known, so the period for a smaller site is used."


class RunningClocks:
    """The deadlines of one case during a replay. It starts, meets and stops them."""

    def __init__(self, rules: Rules, site: Site, choices: Mapping[str, str]) -> None:
        self.rules = rules
        self.site = site
        self.all: list[Deadline] = []
        self.running: list[Deadline] = []
        #: The readings that mattered to this case. Only these can give another result.
        self.consulted: set[str] = set()
        #: The windows that would have opened, had the office set their length.
        self.not_set: list[tuple[str, Event]] = []
        self._choices = choices
        self._earlier: list[Event] = []
        self._work: Event | None = None
        self._inactive = False

    def situation(self, event: Event) -> Situation:
        return Situation(self.site, event, self._work, self._inactive)

    def reads_otherwise(self, reading: Reading) -> bool:
        self.consulted.add(reading.id)
        return self._choices[reading.id] != reading.default

    def find(self, clock_id: str) -> Deadline | None:
        for deadline in self.running:
            if deadline.clock.id == clock_id:
                return deadline
        return None

    def start(
        self,
        clock_id: str,
        event: Event,
        series: int,
        counted_from: date | None = None,
        due: date | None = None,
    ) -> Deadline | None:
        """Start the version in force when its count begins, if the pack has one for this site."""
        start = counted_from or event.when
        clock, unsure = self.rules.clock(clock_id, self.situation(event), counting.day_of(start))
        if clock is None:
            return None
        count = self._count(clock, start)
        if count:
            due = count.due
        elif due is None:
            due = _due_without_a_period(clock, event)
        if due is None:
            return None
        notes = (_FACT_MISSING,) if unsure else ()
        deadline = Deadline(clock, series, event, due, event.on, count, notes, unsure)
        if clock.kind == "window":
            deadline.closes, deadline.outcome = counting.day_of(due) + counting.DAY, Outcome.LAPSED
        self.all.append(deadline)
        self.running.append(deadline)
        return deadline

    def close(self, deadline: Deadline, event: Event, outcome: Outcome) -> None:
        is_late = deadline.clock.kind == "deadline" and counting.is_past(
            deadline.due, event.counts_as_of
        )
        deadline.outcome = Outcome.MET_LATE if outcome is Outcome.MET and is_late else outcome
        deadline.closes = max(event.on, deadline.opens)
        deadline.closed_by = event
        self.running = [d for d in self.running if d is not deadline]
        if max(event.on, deadline.trigger.on) < deadline.opens:
            # It was started ahead of its day, which never came.
            self.all[:] = [d for d in self.all if d is not deadline]

    def end(self, clock_id: str, event: Event, outcome: Outcome) -> None:
        if deadline := self.find(clock_id):
            self.close(deadline, event, outcome)

    def follow(self, event: Event, status: Status) -> None:
        """Meet, stop and start the clocks that the pack ties to this kind of event."""
        kind = event.kind
        self._note_the_work(event)
        self.running = [d for d in self.running if d.closes > event.on]  # drop lapsed windows
        for deadline in self.running.copy():
            if deadline.clock.during or (
                not deadline.clock.starts_with
                and isinstance(event, ev.LedgerEntry | ev.VillageInspection)
            ):
                continue  # One event may not be enough; `state_clocks` decides.
            if deadline.clock.same_day_counts and counting.is_past(
                event.when, deadline.trigger.when
            ):
                continue
            if _is_about_another(deadline, event):
                continue
            if kind in deadline.clock.met_by:
                self.close(deadline, event, Outcome.MET)
                if deadline.clock.repeats:
                    self.start(deadline.clock.id, event, deadline.series)
            elif kind in deadline.clock.stopped_by:
                self.close(deadline, event, Outcome.STOPPED)
        for clock_id in self.rules.clocks_started_by(kind):
            self._start_from_pack(clock_id, event, status)
        self._earlier.append(event)

    def stop_all(self, event: Event) -> None:
        for deadline in self.running.copy():
            if not deadline.outlasts_case:
                self.close(deadline, event, Outcome.STOPPED)

    def _note_the_work(self, event: Event) -> None:
        match event:
            case ev.WorkStarted():
                self._work, self._inactive = self._work or event, False
            case ev.FinalStabilization() | ev.Closed() | ev.Withdrawn():
                self._work = None
            case ev.SiteInactive() | ev.WorkResumed():
                self._inactive = isinstance(event, ev.SiteInactive)

    def _start_from_pack(self, clock_id: str, event: Event, status: Status) -> None:
        clock, _ = self.rules.clock(clock_id, self.situation(event), event.on)
        if clock is None and self.rules.is_office_window(clock_id):
            self.not_set.append((clock_id, event))
        if clock is None or event.kind not in clock.starts_with:
            return
        if clock.only_while and status not in clock.only_while:
            return
        one_at_a_time = clock.repeats or not clock.is_dated
        if one_at_a_time and self.find(clock_id):
            return
        deadline = self.start(clock_id, event, event.order)
        if deadline and (met := self._met_already(clock, event)):
            self.close(deadline, met, Outcome.MET)

    def _met_already(self, clock: Clock, start: Event) -> Event | None:
        if not (clock.may_come_first or clock.same_day_counts):
            return None
        meeting = (event for event in reversed(self._earlier) if event.kind in clock.met_by)
        in_time = (
            e for e in meeting if clock.may_come_first or not counting.is_past(e.when, start.when)
        )
        return next(in_time, None)

    def _count(self, clock: Clock, start: date) -> counting.CountedPeriod | None:
        if clock.period is None:
            return None
        plain = self.rules.count(start, clock.period, "never")
        by_state = self.rules.count(start, clock.period, clock.state_rule)
        if by_state == plain:
            return plain  # The reading has no bearing, so the case is not replayed for it.
        is_by_state = clock.state_rule == "court" or self.reads_otherwise(TIME_COMPUTATION)
        return by_state if is_by_state else plain


def _due_without_a_period(clock: Clock, trigger: Event) -> date | None:
    """The date in the trigger's field that the clock names, or else the trigger's own date."""
    if clock.due_field:
        due: date | None = trigger.value_of(clock.due_field)
        return due
    return trigger.when if clock.kind == "wait" else trigger.on


def _is_about_another(deadline: Deadline, event: Event) -> bool:
    """Whether the event names, in the clock's `same_field`, something else than its trigger did."""
    named = event.value_of(deadline.clock.same_field)
    if not named:
        return False
    started_for = deadline.trigger.value_of(deadline.clock.same_field)
    if started_for is None:
        started_for = deadline.trigger.kind  # An appeal names what it is against by its kind.
    return str(named).casefold().split() != str(started_for).casefold().split()
