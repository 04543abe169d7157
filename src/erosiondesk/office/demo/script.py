"""Schedules the demo's actions and runs them in date order, as if staff had entered them."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from functools import partial
from random import Random

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.office.cases import applications, cases, timeline
from erosiondesk.office.cases.applications import Application
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.office.demo.people import CLERK, INSPECTOR
from erosiondesk.office.enforcement import opening
from erosiondesk.progress import Progress

_INSPECTOR_EVENTS = (
    ev.Approved,
    ev.Disapproved,
    ev.InformationRequested,
    ev.FinalStabilization,
    ev.VillageInspection,
    ev.Violation,
    ev.NoticeOfViolation,
    ev.StopWorkPosted,
    ev.StopWorkRetracted,
    ev.Compliance,
)
#: These are entered together with the next other thing on their case.
_ROUTINE = (
    ev.BmpInstalled,
    ev.BmpNoticeReceived,
    ev.WorkStarted,
    ev.StartNoticeReceived,
    ev.SelfInspection,
)
_MADE_UP = "Made up for the demo."


class DemoScript:
    """The demo's scheduled actions, each with its date and user."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.today = desk.today
        self.random = Random(2027)
        self._actions: list[tuple[date, str, Callable[[], object]]] = []
        self.at_the_end: list[Callable[[], object]] = []

    def open_day(self, day: date, step: timedelta = DAY) -> date:
        """That day if it is a business day, or else the nearest one in the direction of `step`."""
        while self.desk.rules.calendar.why_not_business_day(day):
            day += step
        return day

    def business_days_ago(self, count: int) -> date:
        day = self.open_day(self.today, -DAY)
        for _ in range(count):
            day = self.open_day(day - DAY, -DAY)
        return day

    def days_ago(self, count: int) -> date:
        return self.open_day(self.today - timedelta(count), -DAY)

    def on(self, day: date, action: Callable[[], object], user: str = CLERK) -> None:
        """Schedule an action. One dated after today is dropped, which is what leaves cases open."""
        if day <= self.today:
            self._actions.append((day, user, action))

    def play(self, progress: Progress) -> None:
        """Run the actions in date order, with the desk's user and clock set for each."""
        user = self.desk.user
        clock = self.desk.clock
        for action in self.at_the_end:
            self.on(self.today, action)
        try:
            for done, (day, who, action) in enumerate(sorted(self._actions, key=lambda s: s[0])):
                progress(done, len(self._actions))
                now = datetime.combine(day, time(8 + done % 8, done * 7 % 60), self.desk.rules.zone)
                now = min(now, clock(self.desk.rules.zone))
                self.desk.user = who
                self.desk.clock = now.astimezone
                action()
        finally:
            self.desk.user = user
            self.desk.clock = clock


class DemoCase:
    """Schedules the actions of one demo case. `day` is the date that it has reached."""

    def __init__(
        self, script: DemoScript, details: CaseDetails, start: Application | ev.Event
    ) -> None:
        self.script = script
        self.details = details
        self.day = start.on
        self._case_id = 0
        self._orders: dict[ev.Event, int] = {}
        self._unentered: list[ev.Event] = []
        script.at_the_end.append(self._enter)

        def open_case() -> None:
            if isinstance(start, Application):
                self._case_id = applications.take(script.desk, details, start)
            else:
                self._case_id = opening.open_case(script.desk, details, [start])

        script.on(self.day, open_case)

    @property
    def case(self) -> Case:
        self._enter()
        return cases.get(self.script.desk, self._case_id)

    def after(self, days: int) -> date:
        """Advance `day` by at least that many days, to a business day, and return it."""
        self.day = self.script.open_day(self.day + timedelta(days))
        return self.day

    def do(self, day: date, action: Callable[[Desk, Case], object], user: str = CLERK) -> None:
        self.script.on(day, lambda: action(self.script.desk, self.case), user)

    def record(
        self,
        event: ev.Event,
        because: str = _MADE_UP,
        about: Sequence[ev.Event] = (),
    ) -> ev.Event:
        """Schedule the event and return it, so that a later one can be `about` it."""

        def action() -> None:
            concerns = tuple(self._orders[subject] for subject in about)
            self._unentered.append(replace(event, concerns=concerns))
            self._orders[event] = self._enter(because)[-1]

        if isinstance(event, _ROUTINE):
            self.script.on(event.on, partial(self._unentered.append, event))
        else:
            user = INSPECTOR if isinstance(event, _INSPECTOR_EVENTS) else CLERK
            self.script.on(event.on, action, user)
        return event

    def _enter(self, because: str = _MADE_UP) -> list[int]:
        """Enter the events that are waiting, and return their orders."""
        desk, events = self.script.desk, self._unentered.copy()
        if not events:
            return []
        self._unentered.clear()
        with desk.read() as db:
            version = case_loading.latest_version(db, self._case_id)
        return timeline.record_all(desk, version, events, because)
