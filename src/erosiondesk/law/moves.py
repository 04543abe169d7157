"""What a change would move: the difference between two assessments of a case."""

from collections.abc import Iterator
from datetime import date

from msgspec import Struct

from erosiondesk.law import words
from erosiondesk.law.assessment import Assessment
from erosiondesk.law.deadlines import Deadline, Outcome
from erosiondesk.law.events import DeemedApproved, Enforcing
from erosiondesk.law.replay import Course

_ENDINGS = {Outcome.MET: "settled", Outcome.MET_LATE: "settled late", Outcome.LAPSED: "ran out"}


class Move(Struct, frozen=True):
    subject: str
    before: str
    after: str
    is_grave: bool = False

    def __str__(self) -> str:
        change = f"{self.before} → {self.after}" if self.before else self.after
        return f"{self.subject}: {change}"


def moves(before: Assessment, after: Assessment, today: date) -> list[Move]:
    old, new = (a.course.standing(today).status for a in (before, after))
    status = [Move("Status", old.label, new.label)] if old is not new else []
    return [
        *_silent_approval(before, after, today),
        *status,
        *_deadline_moves(before, after, today),
        *_verdict_moves(before, after),
        *_enforcement_moves(before, after, today),
    ]


def _silent_approval(before: Assessment, after: Assessment, today: date) -> Iterator[Move]:
    was, now = (
        [s.event.on for s in a.course.steps_through(today) if isinstance(s.event, DeemedApproved)]
        for a in (before, after)
    )
    if now and not was:
        when = f"since {words.full_date(now[0])}, unless the applicant was told a decision earlier"
        yield Move("This plan stands approved by silence", "", when, is_grave=True)


def _deadline_moves(before: Assessment, after: Assessment, today: date) -> Iterator[Move]:
    old, new = _by_series(before, today), _by_series(after, today)
    for key, deadline in (old | new).items():
        was, now = old.get(key), new.get(key)
        title = deadline.clock.title
        if was and now and was.due == now.due:
            if (ending := _ending(now, today)) != _ending(was, today):
                yield Move(f"{title} ({words.full_date(now.due)})", "", ending or "open again")
        elif now:
            yield Move(title, _said(was, today) if was else "", _said(now, today))
        elif was:
            yield Move(title, _said(was, today), "no longer runs")
    watched = {d.key for d in before.open_deadlines(today) if d.only_if}
    for deadline in after.open_deadlines(today):
        if deadline.only_if and deadline.key not in watched:
            yield Move(
                f"{deadline.clock.title}, on the other reading",
                "",
                f"still {_said(deadline, today)}",
            )


def _by_series(assessment: Assessment, today: date) -> dict[tuple[str, int], Deadline]:
    started = (d for d in assessment.course.deadlines if d.opens <= today)
    return {d.key: d for d in started if d.clock.is_dated}


def _ending(deadline: Deadline, today: date) -> str:
    if deadline.outcome is None or deadline.is_open(today):
        return ""
    return _ENDINGS.get(deadline.outcome, "ended")


def _said(deadline: Deadline, today: date) -> str:
    ending = _ending(deadline, today) or (
        "sooner, as the area is unknown" if deadline.lacks_a_fact else ""
    )
    return words.full_date(deadline.due) + (f" ({ending})" if ending else "")


def _verdict_moves(before: Assessment, after: Assessment) -> Iterator[Move]:
    for step in after.course.steps:
        was = before.course.step_of(step.event.order)
        if was and bool(was.refusals) != bool(step.refusals):
            subject = f"{step.event.label} on {words.short_date(step.event.on)}"
            yield Move(subject, "", "becomes irregular" if step.refusals else "passes its checks")


def _enforcement_moves(before: Assessment, after: Assessment, today: date) -> Iterator[Move]:
    old, new = (_enforcement_in_words(a.course, today) for a in (before, after))
    for subject in old | new:
        if old.get(subject) != new.get(subject):
            yield Move(subject, old.get(subject, ""), new.get(subject, "none"))


def _enforcement_in_words(course: Course, today: date) -> dict[str, str]:
    if not any(isinstance(step.event, Enforcing) for step in course.steps):
        return {}
    exposure, recovery = course.forfeitures(today).exposure(), course.recovery(today)
    said = {
        "Stop-work order": "in force" if course.standing(today).stop_work else "",
        "Exposure to today": f"{words.counted(exposure.days, 'day')}, {exposure}"
        if exposure.days
        else "",
        "Unpaid for village work today": words.dollars(recovery.balance) if recovery.works else "",
        "The tax roll": recovery.roll_warning,
    }
    return {subject: text for subject, text in said.items() if text}
