"""Changing the office's settings, and previewing which deadlines a change would move."""

from collections.abc import Iterator
from datetime import date

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, select

from erosiondesk import formatting
from erosiondesk.fields import describe, validate
from erosiondesk.law.calendar.calendar import Calendar, OfficeHours
from erosiondesk.law.explain.assessment_diff import Consequence, consequences_of
from erosiondesk.law.money.fees import PURPOSES, FeeSchedule
from erosiondesk.law.packs import rule_book
from erosiondesk.law.packs.validation import line_problems, validate_pack
from erosiondesk.law.rules.readings import READINGS
from erosiondesk.municipality import worded
from erosiondesk.office.config.affected_cases import cases_affected, exempt_settled_cases
from erosiondesk.office.config.in_use import deleted_but_used
from erosiondesk.office.core import case_loading, settings
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.weather import rain
from erosiondesk.problems import Problem, refuse_if_any
from erosiondesk.progress import Progress, no_progress
from erosiondesk.store import tables as t


class CaseConsequence(Struct, frozen=True):
    """One consequence of a settings change, with the title of the case that it affects."""

    case: str
    consequence: Consequence


def preview(desk: Desk, new: Settings, progress: Progress = no_progress) -> list[CaseConsequence]:
    """What saving the new settings would change, case by case."""
    _check(desk, new)
    found: list[CaseConsequence] = []
    with desk.read() as db:
        new = exempt_settled_cases(db, desk.settings, _with_storms(desk, new), desk.today)
        affected = cases_affected(db, desk.settings, new, desk.today)
        for done, case in enumerate(case_loading.load(db, desk.rules, affected)):
            progress(done, len(affected))
            after = case.under(new.rules).assessment
            found += [
                CaseConsequence(case.title, consequence)
                for consequence in consequences_of(case.assessment, after, desk.today)
            ]
    return found


def save(desk: Desk, new: Settings, progress: Progress = no_progress) -> None:
    """Save the settings, and recalculate the affected cases.

    `new` is an edited copy of `desk.settings`, so it carries the revision that the form loaded.
    """
    _check(desk, new)
    with desk.change("Change the settings", progress) as change:
        change.require_clerk("change the settings")
        change.allow_pauses()
        old = change.settings
        if new.revision != old.revision:
            raise StaleForm("A setting")
        if new != old:
            refuse_if_any(_altered_schedules(change.db, old, new))
            new = exempt_settled_cases(change.db, old, _with_storms(desk, new), change.today)
            change.touched.update(cases_affected(change.db, old, new))
            change.settings = settings.save(change.db, new)
            before = _in_words(old) | rule_book.differences(old.pack, new.pack)
            change.audit(None, before, _in_words(new) | rule_book.differences(new.pack, old.pack))


def schedule_problems(schedule: OfficeHours) -> Iterator[Problem]:
    if not (schedule.open_days and set(schedule.open_days) <= set(range(7))):
        yield Problem(
            worded("The village hall must be open on at least one day of the week."), "open_days"
        )


def calendar_in_words(calendar: Calendar) -> dict[str, str]:
    """The calendar as display text by label, for the audit trail."""
    described = {}
    for schedule in calendar.schedules:
        since = (
            "" if schedule.since == date.min else f" from {formatting.short_date(schedule.since)}"
        )
        described[f"Open days{since}"] = ", ".join(
            formatting.WEEKDAYS[day] for day in schedule.open_days
        )
        described[f"Holidays{since}"] = ", ".join(h.name for h in schedule.holidays) or "None"
    for closure in calendar.closures:
        kind = "Holiday" if closure.planned else "Unplanned closure"
        described[f"{kind} on {formatting.short_date(closure.on)}"] = closure.name
    return described


def _check(desk: Desk, new: Settings) -> None:
    with desk.read() as db:
        refuse_if_any(deleted_but_used(db, desk.settings, new))
    refuse_if_any(problems(new))


def problems(new: Settings) -> Iterator[Problem]:
    yield from validate(new.village)
    yield from new.figures.problems()
    for schedule in new.calendar.schedules:
        yield from schedule_problems(schedule)
    yield from validate(new.books)
    yield from (Problem(f"In the rules, {message}") for message in validate_pack(new.pack))
    yield from (problem for answer in new.answers.values() for problem in validate(answer))
    yield from validate(new.letterhead)
    yield from validate(new.weather)
    if new.weather.station and not new.weather.since:
        yield Problem("Enter the first day to fetch.", "since")
    yield from (problem for official in new.officials for problem in validate(official))
    logins = [each.login.casefold() for each in new.officials if each.login]
    if len(set(logins)) < len(logins):
        yield Problem("Someone else already has that login.", "login")
    for fees in new.fee_schedules:
        yield from validate(fees)
        yield from (problem for line in fees.lines for problem in line_problems(new.pack, line))
    days = [closure.on for closure in new.calendar.closures]
    for day in {day for day in days if days.count(day) > 1}:
        yield Problem(f"{formatting.full_date(day)} is already listed as closed.", "on")
    for name, ruling in new.rulings.items():
        yield from validate(ruling)
        if ruling.choice not in READINGS[name].choices:
            yield Problem("Choose one of the two interpretations.", "choice")


def is_used(db: Connection, schedule: FeeSchedule) -> bool:
    """Whether any fee has been charged under that schedule."""
    return (
        db.scalar(select(t.ledger.c.id).where(t.ledger.c.schedule == schedule.id).limit(1))
        is not None
    )


def _altered_schedules(db: Connection, old: Settings, new: Settings) -> Iterator[Problem]:
    for schedule in set(old.fee_schedules) - set(new.fee_schedules):
        if is_used(db, schedule):
            advice = "Copy it as a new schedule, which supersedes it."
            yield Problem(f"Fees have been charged under {schedule.resolution}. {advice}")


def _in_words(current: Settings) -> dict[str, str]:
    described = describe(current.village) | calendar_in_words(current.calendar)
    described |= describe(current.email) | describe(current.weather)
    for name, ruling in current.rulings.items():
        choice = READINGS[name].choices[ruling.choice]
        described[READINGS[name].question] = formatting.dotted(choice, *describe(ruling).values())
    for schedule in current.fee_schedules:
        lines = (
            formatting.dotted(PURPOSES[line.purpose], line.formula, line.scope, line.account)
            for line in schedule.lines
        )
        described[f"Fee schedule {schedule.id}"] = "; ".join([schedule.citation, *lines])
    described |= {
        f"Wording of the {kind.replace('_', ' ')}": text for kind, text in current.wording.items()
    }
    for name, layout in current.layouts.items():
        parts = [*map(str, layout.columns), *(f"{k}: {v}" for k, v in describe(layout).items())]
        described[f"Layout of the {name.replace('-', ' ')}"] = "; ".join(parts)
    for official in current.officials:
        details = (f"{label}: {text}" for label, text in describe(official).items())
        described[f"Staff member {official.id}"] = formatting.dotted(*details)
    names = {official.id: official.name for official in current.officials}
    for kind, number in current.signers.items():
        described[f"Signer of the {kind.replace('_', ' ')}"] = names[number]
    for period, note in current.board_notes.items():
        described[f"Note to the board, {period}"] = note
    if cites := current.foreign_cites:
        described["Citations of another municipality"] = f"{len(cites):,}"
    if current.unused:
        described["Not in use"] = formatting.listed(settings.PARTS[x] for x in current.unused)
    if seal := current.letterhead.seal:
        described["Seal"] = f"A picture of {len(seal):,} bytes"
    for key, answer in current.answers.items():
        described[f"Answer on {key}"] = formatting.dotted(*describe(answer).values())
    for past in current.past_figures:
        figures = (f"{name}: {text}" for name, text in describe(past.figures).items())
        described[f"Figures before {formatting.short_date(past.until)}"] = (
            formatting.dotted(*figures) or "None"
        )
    return (
        described
        | describe(current.figures)
        | describe(current.books)
        | describe(current.letterhead)
    )


def _with_storms(desk: Desk, new: Settings) -> Settings:
    """The new settings, with the storms recalculated if the rainfall threshold has changed."""
    if new.rules.least_storm == desk.rules.least_storm:
        return new
    return replace(new, storms=rain.storms_under(desk, new.rules))
