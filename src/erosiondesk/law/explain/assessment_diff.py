"""The difference between two assessments of a case, which previews a change."""

from collections.abc import Iterator
from datetime import date

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law.deadlines.deadlines import Deadline, Outcome
from erosiondesk.law.events import DeemedApproved
from erosiondesk.law.events.references import name_of
from erosiondesk.law.replay.assessment import Assessment
from erosiondesk.law.replay.result import ReplayResult
from erosiondesk.law.status import OPEN_APPLICATION
from erosiondesk.municipality import worded

_ENDINGS = {Outcome.MET: "met", Outcome.MET_LATE: "met late", Outcome.LAPSED: "period ended"}


class Consequence(Struct, frozen=True):
    """One status, date or amount that a change would alter."""

    subject: str
    before: str
    after: str
    is_serious: bool = False

    def __str__(self) -> str:
        change = f"{self.before} → {self.after}" if self.before else self.after
        return f"{self.subject}: {change}"


def consequences_of(before: Assessment, after: Assessment, today: date) -> list[Consequence]:
    old, new = (a.result.summary_on(today).status for a in (before, after))
    status = [Consequence("Status", old.label, new.label)] if old is not new else []
    was, now = (a.result.summary_on(today).application for a in (before, after))
    if was is not now and now in OPEN_APPLICATION and now is not new:
        status.append(Consequence("The new application", "", now.label))
    return [
        *_deemed_approval(before, after, today),
        *_left_dangling(before, after),
        *status,
        *_deadline_changes(before, after, today),
        *_irregularity_changes(before, after),
        *_enforcement_changes(before, after, today),
    ]


def _deemed_approval(before: Assessment, after: Assessment, today: date) -> Iterator[Consequence]:
    was, now = (
        [s.event.on for s in a.result.steps_through(today) if isinstance(s.event, DeemedApproved)]
        for a in (before, after)
    )
    if len(now) > len(was):
        when = (
            f"since {formatting.full_date(now[-1])}, "
            "unless the applicant was notified of a decision earlier"
        )
        yield Consequence("This plan is deemed approved", "", when, is_serious=True)


def _left_dangling(before: Assessment, after: Assessment) -> Iterator[Consequence]:
    already = {event.order for event in before.result.dangling}
    for event in after.result.dangling:
        if event.order not in already:
            advice = "is left pointing at nothing. Correct or void it too"
            if (step := after.result.step_of(event.order)) and step.concerned:
                advice = "stands for the rest of what it concerns. Correct it to leave this out"
            yield Consequence(name_of(event), "", advice, is_serious=True)


def _deadline_changes(before: Assessment, after: Assessment, today: date) -> Iterator[Consequence]:
    old, new = _by_series(before, today), _by_series(after, today)
    for key, deadline in (old | new).items():
        was, now = old.get(key), new.get(key)
        title = deadline.title
        if was and now and was.due == now.due:
            if (ending := _ending(now, today)) != _ending(was, today):
                yield Consequence(
                    f"{title} ({formatting.full_date(now.due)})", "", ending or "open again"
                )
        elif now:
            yield Consequence(title, _due_text(was, today) if was else "", _due_text(now, today))
        elif was:
            yield Consequence(title, _due_text(was, today), "no longer applies")
    known = {d.key for d in before.open_deadlines(today) if d.only_if}
    for deadline in after.open_deadlines(today):
        if deadline.only_if and deadline.key not in known:
            yield Consequence(
                f"{deadline.clock.title}, under the other interpretation",
                "",
                f"still {_due_text(deadline, today)}",
            )


def _by_series(assessment: Assessment, today: date) -> dict[tuple[str, int], Deadline]:
    started = (d for d in assessment.result.deadlines if d.opens <= today)
    return {d.key: d for d in started if d.clock.is_dated}


def _ending(deadline: Deadline, today: date) -> str:
    if deadline.outcome is None or deadline.is_open(today):
        return ""
    return _ENDINGS.get(deadline.outcome, "ended")


def _due_text(deadline: Deadline, today: date) -> str:
    ending = _ending(deadline, today) or (
        f"not known: {deadline.lacking}" if deadline.lacking else ""
    )
    return formatting.full_date(deadline.due) + (f" ({ending})" if ending else "")


def _irregularity_changes(before: Assessment, after: Assessment) -> Iterator[Consequence]:
    for step in after.result.steps:
        was = before.result.step_of(step.event.order)
        if was and bool(was.refusals) != bool(step.refusals):
            subject = f"{step.event.label} on {formatting.short_date(step.event.on)}"
            yield Consequence(
                subject, "", "becomes irregular" if step.refusals else "passes its checks"
            )


def _enforcement_changes(
    before: Assessment, after: Assessment, today: date
) -> Iterator[Consequence]:
    states = (a.result.enforcement(today) for a in (before, after))
    names_parties = any(len({v.key[0] for v in each.violations.values()}) > 1 for each in states)
    old, new = (_enforcement_figures(a.result, today, names_parties) for a in (before, after))
    for subject in old | new:
        if old.get(subject) != new.get(subject):
            yield Consequence(subject, old.get(subject, ""), new.get(subject, "none"))


def _enforcement_figures(result: ReplayResult, today: date, names_parties: bool) -> dict[str, str]:
    state = result.enforcement(today)
    if not state.events:
        return {}
    figures = {"Stop-work order": "in force" if state.stop_work else ""}
    forfeitures = result.forfeitures(today)
    for name, violations in forfeitures.by_party():
        of_party = f", {name or 'no party named'}" if names_parties else ""
        exposure = forfeitures.open_exposure(violations)
        days = formatting.counted(exposure.days, "day")
        figures[f"Open exposure{of_party}"] = f"{days}, {exposure}" if exposure.days else ""
        cited = forfeitures.exposure(violations).cited_days
        figures[f"Cited{of_party}"] = formatting.counted(cited, "day") if cited else ""
    account = result.village_work(today)
    if account.first:
        figures[worded("Unpaid for village work today")] = formatting.dollars(account.balance)
    if account.credit > 0:
        figures[worded("Overpaid for village work")] = formatting.dollars(account.credit)
    figures["The tax roll"] = account.roll_warning
    return {subject: text for subject, text in figures.items() if text}
