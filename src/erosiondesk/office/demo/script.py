"""Plays the demo's stories in date order, as if the office had lived through them."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from random import Random

from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.office.cases import applications, cases, timeline
from erosiondesk.office.cases.applications import Application
from erosiondesk.office.core.change import Progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.office.demo.people import CLERK, INSPECTOR
from erosiondesk.office.enforcement import opening

_INSPECTORS = (
    ev.Approved,
    ev.Disapproved,
    ev.InformationRequested,
    ev.FinalStabilization,
    ev.VillageInspection,
    *(ev.Violation, ev.NoticeOfViolation, ev.StopWorkPosted, ev.StopWorkRetracted, ev.Compliance),
)


class DemoScript:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.today = desk.today
        self.random = Random(2027)
        self._scenes: list[tuple[date, str, Callable[[], object]]] = []

    def open_day(self, day: date, step: timedelta = DAY) -> date:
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

    def on(self, day: date, scene: Callable[[], object], user: str = CLERK) -> None:
        """What would happen after today is left out, which is what leaves cases open."""
        if day <= self.today:
            self._scenes.append((day, user, scene))

    def play(self, progress: Progress) -> None:
        user, clock = self.desk.user, self.desk.clock
        try:
            for done, (day, who, scene) in enumerate(sorted(self._scenes, key=lambda s: s[0])):
                progress(done, len(self._scenes))
                now = datetime.combine(day, time(8 + done % 8, done * 7 % 60), self.desk.rules.zone)
                now = min(now, clock(self.desk.rules.zone))
                self.desk.user, self.desk.clock = who, now.astimezone
                scene()
        finally:
            self.desk.user, self.desk.clock = user, clock


class DemoCase:
    """One case's scenes. `day` is where its story has got to."""

    def __init__(
        self, script: DemoScript, details: CaseDetails, start: Application | ev.Event
    ) -> None:
        self.script = script
        self.details = details
        self.day = start.on
        self._case_id = 0

        def open_case() -> None:
            if isinstance(start, Application):
                self._case_id = applications.take(script.desk, details, start)
            else:
                self._case_id = opening.open_case(script.desk, details, [start])

        script.on(self.day, open_case)

    @property
    def case(self) -> Case:
        return cases.get(self.script.desk, self._case_id)

    def after(self, days: int) -> date:
        """Move on at least that many days, to a day when the hall is open."""
        self.day = self.script.open_day(self.day + timedelta(days))
        return self.day

    def do(self, day: date, scene: Callable[[Desk, Case], object], user: str = CLERK) -> None:
        self.script.on(day, lambda: scene(self.script.desk, self.case), user)

    def record(self, event: ev.Event, because: str = "Made up for the demo.") -> None:
        user = INSPECTOR if isinstance(event, _INSPECTORS) else CLERK
        self.script.on(
            event.on, lambda: timeline.record(self.script.desk, self.case, event, because), user
        )
