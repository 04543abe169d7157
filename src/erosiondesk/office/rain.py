"""The village's rain record. A storm is entered once, and starts the clock on every active site."""

from collections.abc import Sequence
from datetime import date, time
from decimal import ROUND_FLOOR, Decimal
from typing import Annotated

from msgspec import Struct, field
from msgspec.structs import replace
from sqlalchemy import delete, insert, select

from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.asks import Ask, Shape, describe, faults
from erosiondesk.law.rules import Rules
from erosiondesk.office import settings
from erosiondesk.office.change import Change, Progress, Stale, no_progress
from erosiondesk.office.desk import Desk
from erosiondesk.problems import Problem, refuse_if_any
from erosiondesk.store import tables as t

#: A storm's place in the order of entry: after everything that staff record for its day.
_STORM_ORDER = 1_000_000


class Reading(Struct, frozen=True):
    """One day's rain. A day with no reading is missing, which is not the same as dry."""

    on: Annotated[date, Ask("Date", Shape.DATE, required=True)]
    inches: Annotated[
        Decimal, Ask("Inches", Shape.NUMBER, "0 if it was dry", required=True, most=30)
    ]
    at: Annotated[time | None, Ask("It ended at", Shape.TIME, "If known")] = None
    trace: Annotated[bool, Ask("Only a trace", Shape.FLAG)] = False
    runoff: Annotated[bool, Ask("It caused runoff", Shape.FLAG)] = True
    source: Annotated[str, Ask("Gauge or source")] = ""

    @property
    def amount(self) -> str:
        return "Trace" if self.trace else f"{self.inches.quantize(ev.CENT, ROUND_FLOOR)} in"


class Sorted(Struct):
    new: list[Reading] = field(default_factory=list)
    unchanged: list[Reading] = field(default_factory=list)
    #: Each with the reading on file, which is never overwritten by an import.
    differing: list[tuple[Reading, Reading]] = field(default_factory=list)


def readings(desk: Desk, first: date = date.min, last: date = date.max) -> list[Reading]:
    query = select(t.rain).where(t.rain.c.day.between(first, last)).order_by(t.rain.c.day)
    with desk.read() as db:
        return [
            Reading(r.day, Decimal(r.thousandths).scaleb(-3), r.time, r.trace, r.runoff, r.source)
            for r in db.execute(query)
        ]


def is_storm(rules: Rules, reading: Reading) -> bool:
    least = rules.least_storm
    return least is not None and reading.inches >= least


def storms_under(desk: Desk, rules: Rules) -> tuple[ev.Rain, ...]:
    return tuple(
        ev.Rain(
            on=r.on,
            at=r.at,
            inches=r.inches,
            runoff=r.runoff,
            order=_STORM_ORDER + r.on.toordinal(),
        )
        for r in readings(desk)
        if is_storm(rules, r)
    )


def problems(reading: Reading, today: date) -> list[Problem]:
    found = list(faults(reading))
    if reading.on > today:
        found.append(Problem(f"{words.full_date(reading.on)} is in the future.", "on"))
    if reading.trace and reading.inches:
        found.append(Problem("A trace is too little to measure: enter 0, or untick it.", "trace"))
    return found


def record(
    desk: Desk, new: Reading | None, instead_of: Reading | None = None, reason: str = ""
) -> None:
    """Add a day's reading, correct one, or with None strike one out."""
    refuse_if_any(problems(new, desk.today) if new else [])
    refuse_if_any(
        [Problem("Give the reason.", "reason")] if instead_of and not reason.strip() else []
    )
    with desk.change("Correct the rain record" if instead_of else "Record rain") as change:
        if instead_of:
            if readings(desk, instead_of.on, instead_of.on) != [instead_of]:
                raise Stale("That day's rain")
            change.db.execute(delete(t.rain).where(t.rain.c.day == instead_of.on))
        if new and (taken := readings(desk, new.on, new.on)):
            advice = "To change it, pick it in the list and correct it."
            refuse_if_any(
                [Problem(f"That day already has {taken[0].amount.lower()}. {advice}", "on")]
            )
        _store(desk, change, [new] if new else [])
        change.audit(
            None,
            describe(instead_of) if instead_of else {},
            describe(new) if new else {},
            reason.strip(),
        )


def sort_out(desk: Desk, incoming: Sequence[Reading]) -> Sorted:
    on_file, result = {reading.on: reading for reading in readings(desk)}, Sorted()
    for reading in incoming:
        if not (known := on_file.get(reading.on)):
            result.new.append(reading)
        elif (_thousandths(known), known.trace) == (_thousandths(reading), reading.trace):
            result.unchanged.append(reading)
        else:
            result.differing.append((reading, known))
    return result


def bring_in(
    desk: Desk, incoming: Sequence[Reading], source: str, progress: Progress = no_progress
) -> Sorted:
    with desk.change(f"Import rain from {source}", progress) as change:
        result = sort_out(desk, incoming)
        if result.new:
            _store(desk, change, result.new)
            days = [words.short_date(pick(r.on for r in result.new)) for pick in (min, max)]
            change.audit(
                None, {}, {"Days added": f"{len(result.new):,}", "From": days[0], "To": days[1]}
            )
    return result


def _thousandths(reading: Reading) -> int:
    """Cut off, not rounded: 12.69 mm must not become half an inch."""
    return int(reading.inches * 1000)


def _store(desk: Desk, change: Change, new: Sequence[Reading]) -> None:
    rows = [
        {
            "day": r.on,
            "time": r.at,
            "thousandths": _thousandths(r),
            "trace": r.trace,
            "runoff": r.runoff,
            "source": r.source,
        }
        for r in new
    ]
    if rows:
        change.db.execute(insert(t.rain), rows)
    storms = storms_under(desk, desk.rules)
    if moved := [storm.on for storm in set(storms) ^ set(change.settings.storms)]:
        change.settings = settings.save(change.db, replace(change.settings, storms=storms))
        had_a_clock = select(t.deadline_rows.c.case_id).where(
            t.deadline_rows.c.closes >= min(moved)
        )
        at_work = select(t.events.c.case_id).where(
            t.events.c.kind == ev.WorkStarted.kind,
            t.events.c.day <= max(moved),
            t.events.c.case_id.in_(had_a_clock),
        )
        change.touched.update(change.db.scalars(at_work))
