"""The running clocks of one case, while its timeline is replayed."""

from collections.abc import Mapping
from datetime import date

from erosiondesk.law import counting
from erosiondesk.law.deadlines import Deadline, Outcome
from erosiondesk.law.events import Event, Money
from erosiondesk.law.pack import Clock
from erosiondesk.law.readings import TIME_COMPUTATION, Reading
from erosiondesk.law.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.law.status import Status

_FACT_MISSING = "The area disturbed is not known, so the period for a smaller site is used."


class Clocks:
    def __init__(self, rules: Rules, site: Site, choices: Mapping[str, str]) -> None:
        self.rules = rules
        self.site = site
        self.all: list[Deadline] = []
        self.running: list[Deadline] = []
        #: The readings that bore on this case. Only these can give another result.
        self.consulted: set[str] = set()
        self._choices = choices
        self._earlier: dict[str, Event] = {}

    def reads_otherwise(self, reading: Reading) -> bool:
        self.consulted.add(reading.id)
        return self._choices[reading.id] != reading.default

    def find(self, clock_id: str) -> Deadline | None:
        return next((d for d in self.running if d.clock.id == clock_id), None)

    def start(
        self, clock_id: str, event: Event, thread: int, counted_from: date | None = None
    ) -> Deadline | None:
        """Start the version in force when its count begins, if the pack has one for this site."""
        start = counted_from or event.when
        clock, unsure = self.rules.clock(clock_id, self.site, counting.day_of(start))
        if clock is None:
            return None
        count = self._count(clock, start)
        due = count.due if count else event.on
        notes = (_FACT_MISSING,) if unsure else ()
        deadline = Deadline(clock, thread, event, due, event.on, count, notes, unsure)
        self.all.append(deadline)
        self.running.append(deadline)
        return deadline

    def close(self, deadline: Deadline, event: Event, outcome: Outcome) -> None:
        is_late = deadline.clock.kind == "deadline" and counting.is_past(deadline.due, event.when)
        deadline.outcome = Outcome.MET_LATE if outcome is Outcome.MET and is_late else outcome
        deadline.closes = max(event.on, deadline.opens)
        deadline.closed_by = event
        self.running = [d for d in self.running if d is not deadline]

    def end(self, clock_id: str, event: Event, outcome: Outcome) -> None:
        if deadline := self.find(clock_id):
            self.close(deadline, event, outcome)

    def follow(self, event: Event, status: Status) -> None:
        """Meet, stop and start the clocks that the pack ties to this kind of event."""
        kind = event.kind()
        for deadline in self.running.copy():
            if not deadline.clock.starts_with and isinstance(event, Money):
                continue  # One entry may not be enough; `watches` looks at the balance.
            if kind in deadline.clock.met_by:
                self.close(deadline, event, Outcome.MET)
                if deadline.clock.repeats:
                    self.start(deadline.clock.id, event, deadline.thread)
            elif kind in deadline.clock.stopped_by:
                self.close(deadline, event, Outcome.STOPPED)
        for clock_id in self.rules.clocks_started_by(kind):
            self._start_from_pack(clock_id, event, status)
        self._earlier[kind] = event

    def stop_all(self, event: Event) -> None:
        for deadline in self.running.copy():
            self.close(deadline, event, Outcome.STOPPED)

    def _start_from_pack(self, clock_id: str, event: Event, status: Status) -> None:
        clock, _ = self.rules.clock(clock_id, self.site, event.on)
        if clock is None or event.kind() not in clock.starts_with:
            return
        if clock.only_while and status not in clock.only_while:
            return
        one_at_a_time = clock.repeats or clock.kind != "deadline"
        if one_at_a_time and self.find(clock_id):
            return
        deadline = self.start(clock_id, event, event.order)
        earlier = [self._earlier[kind] for kind in clock.met_by if kind in self._earlier]
        if deadline and clock.may_come_first and earlier:
            self.close(deadline, earlier[0], Outcome.MET)

    def _count(self, clock: Clock, start: date) -> counting.Count | None:
        if clock.period is None:
            return None
        can_differ = clock.period.unit in ("days", "hours") and clock.state_rule != "never"
        by_state = can_differ and self.reads_otherwise(TIME_COMPUTATION)
        state_rule = clock.state_rule if by_state else "never"
        return counting.count(start, clock.period, self.rules.calendar, self.rules.zone, state_rule)
