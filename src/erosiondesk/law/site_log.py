"""The permittee's own log at a glance: each week and each storm, logged or not.

"Not logged with us" is all that the village knows. It is no violation until someone finds one.
"""

from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law import rule_ids, words
from erosiondesk.law.assessment import Assessment
from erosiondesk.law.counting import DAY, days_between
from erosiondesk.law.deadlines import Deadline, Outcome


class Logged(StrEnum):
    YES = "logged"
    LATE = "logged late"
    NO = "not logged with us"
    NOT_YET = "not due yet"
    NOT_OWED = "not owed"


class Mark(Struct, frozen=True):
    day: date
    what: str
    logged: Logged
    is_storm: bool

    def __str__(self) -> str:
        return f"{self.what}: {self.logged}"


def strip(assessment: Assessment, now: datetime) -> list[Mark]:
    """Oldest first. A week is the seven days that end on its `day`, from the start of work."""
    today, course = now.date(), assessment.course
    weekly = [
        d for d in course.deadlines if d.clock.id == rule_ids.WEEKLY_INSPECTION and d.opens <= today
    ]
    storms = [
        _storm(d, now)
        for d in course.deadlines
        if d.clock.id == rule_ids.RAIN_INSPECTION and d.opens <= today
    ]
    if not weekly:
        return storms
    logged = {s.event.on for s in course.steps if isinstance(s.event, ev.SelfInspection)}
    weeks = []
    for before in list(days_between(weekly[0].opens, min(weekly[-1].closes - DAY, today)))[::7]:
        days = set(days_between(before + DAY, last := before + 7 * DAY))
        if days & logged:
            state = Logged.YES
        elif not all(any(d.is_open(day) for d in weekly) for day in days):
            state = Logged.NOT_OWED
        else:
            state = Logged.NOT_YET if last >= today else Logged.NO
        weeks.append(Mark(last, f"Week to {words.short_date(last, today)}", state, is_storm=False))
    return sorted([*weeks, *storms], key=lambda mark: mark.day)


def _storm(deadline: Deadline, now: datetime) -> Mark:
    state = {Outcome.MET: Logged.YES, Outcome.MET_LATE: Logged.LATE, None: Logged.NOT_YET}
    logged = Logged.NO if deadline.is_overdue(now) else state.get(deadline.outcome, Logged.NOT_OWED)
    rain = deadline.trigger
    inches = f"{words.number(rain.inches)} in of rain" if isinstance(rain, ev.Rain) else "Rain"
    return Mark(
        rain.on, f"{inches} on {words.short_date(rain.on, now.date())}", logged, is_storm=True
    )
