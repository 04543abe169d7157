"""Changing the office's settings, and seeing beforehand which deadlines that moves."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from msgspec.structs import replace
from sqlalchemy import Connection, select, union

from erosiondesk.law import rule_book, words
from erosiondesk.law.asks import describe, faults
from erosiondesk.law.assessment import assess
from erosiondesk.law.calendar import Calendar, Schedule
from erosiondesk.law.deadlines import Deadline
from erosiondesk.law.fees import PURPOSES, FeeSchedule
from erosiondesk.law.moves import Move, moves
from erosiondesk.law.pack_files import pack_faults
from erosiondesk.law.readings import READINGS
from erosiondesk.office import rain, records, settings
from erosiondesk.office.change import Progress, Stale, no_progress
from erosiondesk.office.desk import Desk
from erosiondesk.office.settings import Settings
from erosiondesk.problems import Problem, refuse_if_any
from erosiondesk.store import tables as t


@dataclass(frozen=True)
class CaseMove:
    case: str
    move: Move


def preview(desk: Desk, new: Settings, progress: Progress = no_progress) -> list[CaseMove]:
    refuse_if_any(_problems(new))
    found: list[CaseMove] = []
    with desk.read() as db:
        new = _sparing_finished_cases(db, desk.settings, _with_storms(desk, new), desk.today)
        affected = _affected(db, desk.settings, new)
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
            new = _sparing_finished_cases(change.db, old, _with_storms(desk, new), change.today)
            change.touched.update(_affected(change.db, old, new))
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


def _sparing_finished_cases(db: Connection, old: Settings, new: Settings, today: date) -> Settings:
    """A holiday that is added moves only the cases where it moves a deadline that is still open."""
    added = {c for c in new.calendar.closures if c.planned and c not in old.calendar.closures}
    if not added:
        return new
    spared = set()
    for case in records.load(db, old.rules, _affected(db, old, new)):
        after = assess(case.particulars.site, case.events, new.rules.for_case(case.id))
        was_open, is_open = (_dates(a.open_deadlines(today)) for a in (case.assessment, after))
        if was_open == is_open and _dates(case.assessment.deadlines) != _dates(after.deadlines):
            spared.add(case.id)
    closures = (
        replace(c, spares=frozenset(spared)) if c in added else c for c in new.calendar.closures
    )
    return replace(new, calendar=new.calendar.with_closures(closures))


def _dates(deadlines: Iterable[Deadline]) -> list[tuple[object, date]]:
    return [(deadline.key, deadline.due) for deadline in deadlines]


def _affected(db: Connection, old: Settings, new: Settings) -> Collection[int]:
    days = {date.min, date.max, *(past.until for s in (old, new) for past in s.past_figures)}
    was, now = ([s.rules.figures_on(day) for day in days] for s in (old, new))
    counted = [clock.figure for clock in new.pack.clock if clock.figure]
    recounts = any(
        getattr(a, f) != getattr(b, f) for a, b in zip(was, now, strict=True) for f in counted
    )
    if recounts or (old.pack, old.rulings) != (new.pack, new.rulings):
        return db.scalars(select(t.cases.c.id)).all()
    enforced = db.scalars(select(t.enforcement_rows.c.case_id)).all() if was != now else []
    since = old.calendar.first_difference(new.calendar)
    if since is None:
        return enforced
    # A count that ended before the first changed day cannot move. One in calendar days can still
    # reach that day on the other reading, by rolling over a weekend and holidays.
    reach = date.fromordinal(max(since.toordinal() - 7, 1))
    rows = t.deadline_rows.c
    counted_across = union(
        select(rows.case_id).where(rows.due_day >= reach),
        select(t.review_rows.c.case_id).where(t.review_rows.c.day >= reach),
    )
    return {*enforced, *db.scalars(counted_across)}
