"""The permittee's own log at a glance: each week and each storm, logged or not.

"Not logged with us" is all that the village knows. It is no violation until someone finds one.
"""

from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY, days_between
from erosiondesk.law.deadlines.deadlines import Deadline, Outcome
from erosiondesk.law.replay.assessment import Assessment
from erosiondesk.law.rules import ids as rule_ids


class LogStatus(StrEnum):
    """Whether the permittee has logged an inspection that was owed."""

    YES = "logged"
    LATE = "logged late"
    NO = "not logged with us"
    NOT_YET = "not due yet"
    UNSURE = "logged the day before, perhaps after the rain"
    NOT_OWED = "not owed"


class LogMark(Struct, frozen=True):
    """One week or one storm in the permittee's log."""

    day: date
    what: str
    logged: LogStatus
    is_storm: bool

    def __str__(self) -> str:
        return f"{self.what}: {self.logged}"


def log_marks(assessment: Assessment, now: datetime) -> list[LogMark]:
    """Each week and storm since work started, oldest first. A week ends on its `day`."""
    today, result = now.date(), assessment.result
    weekly = [
        d for d in result.deadlines if d.clock.id == rule_ids.WEEKLY_INSPECTION and d.opens <= today
    ]
    storms = [
        _storm(d, now)
        for d in result.deadlines
        if d.opens <= today
        and (d.clock.id == rule_ids.RAIN_INSPECTION or _is_unanswered_question(d))
    ]
    if not weekly:
        return storms
    logged = {s.event.on for s in result.steps if isinstance(s.event, ev.SelfInspection)}
    weeks = []
    for before in list(days_between(weekly[0].opens, min(weekly[-1].closes - DAY, today)))[::7]:
        last = before + 7 * DAY
        days = set(days_between(before + DAY, last))
        if days & logged:
            state = LogStatus.YES
        elif not all(any(d.is_open(day) for d in weekly) for day in days):
            state = LogStatus.NOT_OWED
        else:
            state = LogStatus.NOT_YET if last >= today else LogStatus.NO
        weeks.append(
            LogMark(last, f"Week to {formatting.short_date(last, today)}", state, is_storm=False)
        )
    return sorted([*weeks, *storms], key=lambda mark: mark.day)


def _is_unanswered_question(deadline: Deadline) -> bool:
    is_answered = isinstance(deadline.closed_by, ev.InspectionTiming | ev.NoRunoff)
    return deadline.clock.id == rule_ids.RAIN_TIMING and not is_answered


def _storm(deadline: Deadline, now: datetime) -> LogMark:
    state = {Outcome.MET: LogStatus.YES, Outcome.MET_LATE: LogStatus.LATE, None: LogStatus.NOT_YET}
    logged = (
        LogStatus.NO
        if deadline.is_overdue(now)
        else state.get(deadline.outcome, LogStatus.NOT_OWED)
    )
    if deadline.clock.id == rule_ids.RAIN_TIMING:
        logged = LogStatus.UNSURE
    rain = deadline.trigger
    inches = f"{formatting.number(rain.inches)} in of rain" if isinstance(rain, ev.Rain) else "Rain"
    return LogMark(
        rain.on, f"{inches} on {formatting.short_date(rain.on, now.date())}", logged, is_storm=True
    )
