"""Changing the office's settings, and seeing beforehand which deadlines that moves."""

from collections.abc import Iterator
from datetime import date

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, select

from erosiondesk.law import rule_book, words
from erosiondesk.law.asks import describe, faults
from erosiondesk.law.assessment import assess
from erosiondesk.law.calendar import Calendar, Schedule
from erosiondesk.law.fees import PURPOSES, FeeSchedule
from erosiondesk.law.moves import Move, moves
from erosiondesk.law.pack_files import pack_faults
from erosiondesk.law.readings import READINGS
from erosiondesk.office import rain, records, settings
from erosiondesk.office.change import Progress, Stale, no_progress
from erosiondesk.office.desk import Desk
from erosiondesk.office.reach import cases_reached, sparing_history
from erosiondesk.office.settings import Settings
from erosiondesk.problems import Problem, refuse_if_any
from erosiondesk.store import tables as t


class CaseMove(Struct, frozen=True):
    case: str
    move: Move


def preview(desk: Desk, new: Settings, progress: Progress = no_progress) -> list[CaseMove]:
    refuse_if_any(_problems(new))
    found: list[CaseMove] = []
    with desk.read() as db:
        new = sparing_history(db, desk.settings, _with_storms(desk, new), desk.today)
        affected = cases_reached(db, desk.settings, new, desk.today)
        for done, case in enumerate(records.load(db, desk.rules, affected)):
            progress(done, len(affected))
            after = assess(case.particulars.site, case.events, new.rules.for_case(case.id))
            found += [CaseMove(case.title, m) for m in moves(case.assessment, after, desk.today)]
    return found


def save(desk: Desk, new: Settings, progress: Progress = no_progress) -> None:
    """`new` is an edited copy of `desk.settings`, and so carries the revision that the form saw."""
    refuse_if_any(_problems(new))
    with desk.change("Change the settings", progress) as change:
        change.require_clerk("change the settings")
        old = change.settings
        if new.revision != old.revision:
            raise Stale("A setting")
        if new != old:
            refuse_if_any(_altered_schedules(change.db, old, new))
            new = sparing_history(change.db, old, _with_storms(desk, new), change.today)
            change.touched.update(cases_reached(change.db, old, new))
            change.settings = settings.save(change.db, new)
            before = _in_words(old) | rule_book.differences(old.pack, new.pack)
            change.audit(None, before, _in_words(new) | rule_book.differences(new.pack, old.pack))


def schedule_problems(schedule: Schedule) -> Iterator[Problem]:
    if not schedule.open_days:
        yield Problem("The hall must be open on at least one day of the week.", "open_days")


def calendar_in_words(calendar: Calendar) -> dict[str, str]:
    said = {}
    for schedule in calendar.schedules:
        since = "" if schedule.since == date.min else f" from {words.short_date(schedule.since)}"
        said[f"Open days{since}"] = ", ".join(words.WEEKDAYS[day] for day in schedule.open_days)
        said[f"Holidays{since}"] = ", ".join(h.name for h in schedule.holidays) or "None"
    for closure in calendar.closures:
        kind = "Holiday" if closure.planned else "Unplanned closure"
        said[f"{kind} on {words.short_date(closure.on)}"] = closure.name
    return said


def _problems(new: Settings) -> Iterator[Problem]:
    yield from faults(new.village)
    yield from new.figures.problems()
    for schedule in new.calendar.schedules:
        yield from schedule_problems(schedule)
    yield from faults(new.books)
    yield from (Problem(f"In the rules, {fault}") for fault in pack_faults(new.pack))
    yield from (problem for answer in new.answers.values() for problem in faults(answer))
    yield from faults(new.letterhead)
    for fees in new.fee_schedules:
        yield from faults(fees)
        yield from (problem for line in fees.lines for problem in line.problems())
    days = [closure.on for closure in new.calendar.closures]
    for day in {day for day in days if days.count(day) > 1}:
        yield Problem(f"{words.full_date(day)} is already listed as closed.", "on")
    for name, ruling in new.rulings.items():
        yield from faults(ruling)
        if ruling.choice not in READINGS[name].choices:
            yield Problem("Choose one of the two readings.", "choice")


def is_used(db: Connection, schedule: FeeSchedule) -> bool:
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
    said = describe(current.village) | calendar_in_words(current.calendar)
    for name, ruling in current.rulings.items():
        choice = READINGS[name].choices[ruling.choice]
        said[READINGS[name].question] = words.dotted(choice, *describe(ruling).values())
    for schedule in current.fee_schedules:
        lines = (
            words.dotted(PURPOSES[x.purpose], x.formula, x.scope, x.account) for x in schedule.lines
        )
        said[f"Fee schedule {schedule.id}"] = "; ".join([schedule.citation, *lines])
    said |= {
        f"Wording of the {kind.replace('_', ' ')}": text for kind, text in current.wording.items()
    }
    said |= (
        {"Seal": f"A picture of {len(seal):,} bytes"} if (seal := current.letterhead.seal) else {}
    )
    for key, answer in current.answers.items():
        said[f"Answer on {key}"] = words.dotted(*describe(answer).values())
    for past in current.past_figures:
        figures = (f"{name}: {text}" for name, text in describe(past.figures).items())
        said[f"Figures before {words.short_date(past.until)}"] = words.dotted(*figures) or "None"
    return said | describe(current.figures) | describe(current.books) | describe(current.letterhead)


def _with_storms(desk: Desk, new: Settings) -> Settings:
    if new.rules.least_storm == desk.rules.least_storm:
        return new
    return replace(new, storms=rain.storms_under(desk, new.rules))
