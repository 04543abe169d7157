"""The running clocks of one case, while its timeline is replayed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from itertools import takewhile

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar import counting
from erosiondesk.law.deadlines.deadlines import Deadline, Outcome, Service
from erosiondesk.law.deadlines.matching import is_about, links_to
from erosiondesk.law.deadlines.site_state import SiteState
from erosiondesk.law.deadlines.timing import Timing, timing_of
from erosiondesk.law.events import Event
from erosiondesk.law.rules import facts
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Clock
from erosiondesk.law.rules.readings import TIME_COMPUTATION, Reading
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.status import Status

#: Added to a notice's order for each recipient after the first, to give each their own series.
_RECIPIENT_SERIES = 1_000_000


class RunningClocks:
    """The deadlines of one case during a replay. It starts, meets and stops them."""

    def __init__(self, rules: Rules, site: SiteState, choices: Mapping[str, str]) -> None:
        self.rules = rules
        self.site = site
        self.all: list[Deadline] = []
        self.running: list[Deadline] = []
        #: The readings that mattered to this case. Only these can give another result.
        self.consulted: set[str] = set()
        #: The windows that would have opened, had the office set their length.
        self.not_set: list[tuple[str, Event]] = []
        self._choices = choices
        self._subjects = site.subjects
        #: The events since the site was last stabilized, by kind.
        self._earlier: dict[str, list[Event]] = defaultdict(list)
        #: The date of the application behind the latest permit. None if there never was a permit.
        self._permit_applied: date | None = None

    def reads_otherwise(self, reading: Reading) -> bool:
        self.consulted.add(reading.id)
        return self._choices[reading.id] != reading.default

    def find(self, clock_id: str) -> Deadline | None:
        for deadline in self.running:
            if deadline.clock.id == clock_id:
                return deadline
        return None

    def clock_for(self, clock_id: str, event: Event) -> Clock | None:
        """The version of a clock that this event would start."""
        return self.rules.clock(clock_id, self.site.situation(event), event.on)[0]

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
        at = self.site.situation(event)
        clock, missing = self.rules.clock(clock_id, at, counting.day_of(start))
        if clock is None:
            return None
        if clock.period_of:
            clock = replace(clock, period=self._first_period(clock.period_of, event))
            if clock.period is None:
                return None
        timing = None if clock.before else timing_of(clock, start, partial(self._count, clock))
        if timing is None and (due := due or _due_without_a_period(clock, event, start)):
            timing = Timing(due)
        if timing is None:
            return None
        if (
            timing.not_before > event.on
            and not self.rules.clock(clock_id, at, timing.not_before)[0]
        ):
            return None  # It is repealed before its season comes.
        lacking = facts.named(missing, self.rules.facts) if missing else ""
        unknown = f"Not known: {lacking}. This date stands until that is entered."
        notes = (*timing.notes, unknown) if missing else timing.notes
        opens, due = max(event.on, timing.not_before), timing.due
        deadline = Deadline(clock, series, event, due, opens, timing.count, notes, lacking)
        if clock.kind == "window":
            deadline.closes = max(counting.day_of(due) + counting.DAY, opens)
            deadline.outcome = Outcome.LAPSED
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

    def stop(self, event: Event, which: Callable[[Deadline], bool]) -> None:
        """Stop those of the deadlines, except any that run even after a case is closed."""
        for deadline in self.running.copy():
            if not deadline.outlasts_case and which(deadline):
                self.close(deadline, event, Outcome.STOPPED)

    def note_permit(self, event: Event, applied: date) -> None:
        """Note a new permit. If it is the first and work is under way, its routine duties begin."""
        is_first = self._permit_applied is None
        self._permit_applied = applied
        if not (is_first and self.site.work):
            return
        for clock_id in self.rules.clocks_started_by(ev.WorkStarted.kind):
            clock = self.clock_for(clock_id, event)
            if clock_id in rule_ids.PERMIT_DUTIES and clock and clock.repeats:
                is_paused = self.site.is_inactive and ev.SiteInactive.kind in clock.stopped_by
                if not is_paused:
                    self.start(clock_id, event, event.order)

    def follow(
        self,
        event: Event,
        status: Status,
        concerned: Sequence[Event],
        services: Iterable[Service],
        unmet: Collection[str],
    ) -> None:
        """Meet, stop and start the clocks that the pack ties to this kind of event.

        `services` are the first services of a notice that it brings. `unmet` has the clocks that
        it does not meet, though its kind usually does.
        """
        self.running = [d for d in self.running if d.closes > event.on]  # drop lapsed windows
        for deadline in self.running.copy():
            clock = deadline.clock
            ends_it = event.kind in clock.met_by or event.kind in clock.stopped_by
            if ends_it and clock.id not in unmet:
                self._end_by(event, deadline)
        for clock_id in self.rules.clocks_started_by(event.kind):
            self._start_from_pack(clock_id, event, status)
        for service in services:
            self._start_from_service(service, event.on)
        if isinstance(event, ev.InspectionTiming):
            self._settle_timing(event, concerned)
        if isinstance(event, ev.FinalStabilization):
            self._earlier.clear()
        self._earlier[event.kind].append(event)

    def _end_by(self, event: Event, deadline: Deadline) -> None:
        clock = deadline.clock
        is_built_in = not (clock.starts_with or clock.before)
        if clock.during or (
            is_built_in and isinstance(event, ev.LedgerEntry | ev.VillageInspection)
        ):
            return  # One event may not be enough; `state_clocks` decides.
        if clock.same_day_counts and counting.is_past(event.when, deadline.trigger.when):
            return
        if not is_about(event, deadline, self._subjects):
            return
        if event.kind in clock.met_by and (clock.season or clock.by) and event.on < deadline.opens:
            return
        self._meet_or_stop(deadline, event, event)

    def _meet_or_stop(self, deadline: Deadline, ended_by: Event, current: Event) -> None:
        """If it is met, the next of its series starts with the event that is being replayed."""
        clock = deadline.clock
        is_met = ended_by.kind in clock.met_by
        self.close(deadline, ended_by, Outcome.MET if is_met else Outcome.STOPPED)
        if is_met and (clock.repeats or deadline.number < clock.times):
            self._start_next(deadline, current)

    def _start_next(self, met: Deadline, event: Event) -> None:
        """Start the next of a series. A duty with no period waits for its next season or day."""
        clock, counted_from = met.clock, event.when
        is_in_time = event.on <= counting.day_of(met.due)
        has_more = is_in_time and met.number < clock.times
        if is_in_time and not (clock.period or has_more):
            counted_from = met.due + counting.DAY
        if not (has_more or clock.repeats):
            return
        if following := self.start(clock.id, event, met.series, counted_from):
            following.number = met.number + 1 if has_more else 1

    def _start_from_pack(self, clock_id: str, event: Event, status: Status) -> None:
        if clock_id in rule_ids.PERMIT_DUTIES and self._permit_applied is None:
            return
        clock = self.clock_for(clock_id, event)
        if clock is None and self.rules.is_office_window(clock_id):
            self.not_set.append((clock_id, event))
        if clock is None or event.kind not in clock.starts_with:
            return
        if clock.from_service and isinstance(event, ev.Notice):
            return
        if clock.only_while and status not in clock.only_while:
            return
        if self._is_one_at_a_time(clock, event) and self.find(clock_id):
            return
        if self._may_be_met_already(clock, event):
            self.start(rule_ids.RAIN_TIMING, event, event.order)
            return
        deadline = self.start(clock_id, event, event.order)
        if deadline and (earlier := self._ended_already(clock, event)):
            self._meet_or_stop(deadline, earlier, event)

    def _may_be_met_already(self, clock: Clock, event: Event) -> bool:
        """Whether it is a morning's gauge reading, and the only inspection was the day before."""
        if not (isinstance(event, ev.Rain) and event.was_read_in_the_morning):
            return False
        if clock.id != rule_ids.RAIN_INSPECTION or self._ended_already(clock, event):
            return False
        recent = (e for kind in clock.met_by for e in self._earlier.get(kind, ())[-1:])
        return any(each.on >= event.on - counting.DAY for each in recent)

    def _settle_timing(self, answer: ev.InspectionTiming, storms: Sequence[Event]) -> None:
        for storm in storms:
            if deadline := self.start(rule_ids.RAIN_INSPECTION, storm, storm.order):
                deadline.opens = answer.on
                if answer.came == "after":
                    self.close(deadline, answer, Outcome.STOPPED)
                    deadline.outcome = Outcome.MET

    def _start_from_service(self, service: Service, today: date) -> None:
        notice = service.notice
        series = notice.order + _RECIPIENT_SERIES * service.number
        for clock_id in self.rules.clocks_started_by(notice.kind):
            clock = self.clock_for(clock_id, notice)
            if not (clock and clock.from_service and notice.kind in clock.starts_with):
                continue
            if deadline := self.start(clock_id, notice, series, service.when):
                deadline.opens = today
                deadline.party = service.party

    def _is_one_at_a_time(self, clock: Clock, trigger: Event) -> bool:
        """Whether a second trigger adds nothing. A task runs for each that can be told apart."""
        if clock.is_dated:
            return clock.repeats
        return not any(
            links_to(self.rules.pack.kinds[kind], trigger, self._subjects) for kind in clock.met_by
        )

    def _ended_already(self, clock: Clock, start: Event) -> Event | None:
        """An event that was replayed before the clock's trigger, and that ends it all the same."""
        if not (clock.may_come_first or clock.same_day_counts):
            return None
        # The village's storms are replayed after all else on their day.
        kinds = (*clock.met_by, *(clock.stopped_by if isinstance(start, ev.Rain) else ()))
        for kind in kinds:
            newest_first = reversed(self._earlier.get(kind, ()))
            if clock.may_come_first and (latest := next(newest_first, None)):
                return latest
            for event in takewhile(lambda each: each.on == start.on, newest_first):
                is_about_another = event.concerns and start.order not in event.concerns
                if not (counting.is_past(event.when, start.when) or is_about_another):
                    return event
        return None

    def _first_period(self, clock_id: str, event: Event) -> counting.Period | None:
        """That clock's first period for the permit's application, or else its period now."""
        since = self._permit_applied or date.min
        first = next((d for d in self.all if d.clock.id == clock_id and d.opens >= since), None)
        clock = first.clock if first else self.clock_for(clock_id, event)
        return clock.period if clock else None

    def _count(self, clock: Clock, start: date) -> counting.CountedPeriod | None:
        if clock.period is None:
            return None
        plain = self.rules.count(start, clock.period, "never")
        by_state = self.rules.count(start, clock.period, clock.state_rule)
        if by_state == plain:
            return plain  # The reading has no bearing, so the case is not replayed for it.
        is_by_state = clock.state_rule == "court" or self.reads_otherwise(TIME_COMPUTATION)
        return by_state if is_by_state else plain


def _due_without_a_period(clock: Clock, trigger: Event, start: date) -> date | None:
    """The date in the trigger's field that the clock names, or else the clock's own start."""
    if clock.due_field:
        due: date | None = trigger.value_of(clock.due_field)
        return due
    if clock.season:
        return None
    return start if clock.kind == "wait" else trigger.on
