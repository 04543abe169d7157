"""The village's rain record. A storm is entered once, and starts the clock on every active site."""

from collections.abc import Sequence
from datetime import date, time
from decimal import ROUND_FLOOR, Decimal
from typing import Annotated

from msgspec import Struct, field
from msgspec.structs import replace
from sqlalchemy import delete, func, insert, select

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, describe, validate
from erosiondesk.law import events as ev
from erosiondesk.law.rules.rules import Rules
from erosiondesk.office.core import settings
from erosiondesk.office.core.change import Change, StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column, InMemoryListing
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.progress import Progress, no_progress
from erosiondesk.store import tables as t

#: The base of a storm's `order`, high enough to sort after all that staff record for its day.
_STORM_ORDER = 1_000_000


class DailyRain(Struct, frozen=True):
    """One day's rain. A day with no reading is missing, which is not the same as dry."""

    on: Annotated[date, FieldSpec("Date", FieldType.DATE, required=True)]
    inches: Annotated[
        Decimal, FieldSpec("Inches", FieldType.NUMBER, "0 if it was dry", required=True, maximum=30)
    ]
    at: Annotated[time | None, FieldSpec("Time it ended", FieldType.TIME, "If known")] = None
    trace: Annotated[bool, FieldSpec("Only a trace", FieldType.FLAG)] = False
    runoff: Annotated[bool, FieldSpec("It caused runoff", FieldType.FLAG)] = True
    source: Annotated[str, FieldSpec("Gauge or source")] = ""
    is_gauge_total: Annotated[
        bool, FieldSpec("It is a gauge's total for the 24 hours up to that time", FieldType.FLAG)
    ] = False
    is_snow: Annotated[bool, FieldSpec("It fell as snow", FieldType.FLAG)] = False

    @property
    def amount(self) -> str:
        return "Trace" if self.trace else f"{self.inches.quantize(ev.CENT, ROUND_FLOOR)} in"


class ClassifiedRain(Struct):
    """Imported readings, grouped by how they compare with the readings on file."""

    new: list[DailyRain] = field(default_factory=list)
    unchanged: list[DailyRain] = field(default_factory=list)
    #: Pairs of (imported reading, reading on file). An import never overwrites a reading.
    differing: list[tuple[DailyRain, DailyRain]] = field(default_factory=list)


def daily_rain(desk: Desk, first: date = date.min, last: date = date.max) -> list[DailyRain]:
    query = select(t.rain).where(t.rain.c.day.between(first, last)).order_by(t.rain.c.day)
    with desk.read() as db:
        return [
            DailyRain(
                r.day,
                Decimal(r.thousandths).scaleb(-3),
                r.time,
                r.trace,
                r.runoff,
                r.source,
                r.is_gauge_total,
                r.is_snow,
            )
            for r in db.execute(query)
        ]


def last_day(desk: Desk) -> date | None:
    with desk.read() as db:
        day: date | None = db.scalar(select(func.max(t.rain.c.day)))
    return day


def listing(desk: Desk) -> InMemoryListing:
    columns = [
        Column("Date", FieldType.DATE),
        Column("Time", width=8),
        Column("Inches", FieldType.NUMBER, 8),
        *(Column(name, width=8) for name in ("Trace", "Snow", "Runoff")),
        Column("Source", width=24),
    ]
    rows = (
        (
            r.on,
            f"{r.at:%H:%M}" if r.at else "",
            r.inches,
            *("Yes" if flag else "No" for flag in (r.trace, r.is_snow, r.runoff)),
            r.source,
        )
        for r in daily_rain(desk)
    )
    return InMemoryListing("Rain", columns, list(enumerate(rows)))


def is_storm(rules: Rules, reading: DailyRain) -> bool:
    return is_heavy(rules, reading) and not reading.is_snow


def is_heavy(rules: Rules, reading: DailyRain) -> bool:
    """Whether the amount is enough to require inspections, were it rain."""
    threshold = rules.least_storm
    return threshold is not None and reading.inches >= threshold


def storms_under(desk: Desk, rules: Rules) -> tuple[ev.Rain, ...]:
    """A rain event for each day on record that counts as a storm under those rules."""
    return tuple(
        ev.Rain(
            on=r.on,
            at=r.at,
            inches=r.inches,
            runoff=r.runoff,
            is_gauge_total=r.is_gauge_total,
            order=_STORM_ORDER + r.on.toordinal(),
        )
        for r in daily_rain(desk)
        if is_storm(rules, r)
    )


def problems(reading: DailyRain, today: date) -> list[Problem]:
    found = list(validate(reading))
    if reading.on > today:
        found.append(Problem(f"{formatting.full_date(reading.on)} is in the future.", "on"))
    if reading.trace and reading.inches:
        found.append(
            Problem(
                "A trace is too little to measure: enter 0, or uncheck “Only a trace”.", "trace"
            )
        )
    return found


def record(
    desk: Desk, new: DailyRain | None, instead_of: DailyRain | None = None, reason: str = ""
) -> None:
    """Add a day's reading, or replace `instead_of` with it. If `new` is None, only delete."""
    if new:
        refuse_if_any(problems(new, desk.today))
    if instead_of and not reason.strip():
        raise Refused(Problem("Enter the reason.", "reason"))
    with desk.change("Correct the rain record" if instead_of else "Record rain") as change:
        if instead_of:
            if daily_rain(desk, instead_of.on, instead_of.on) != [instead_of]:
                raise StaleForm("That day's rain")
            change.db.execute(delete(t.rain).where(t.rain.c.day == instead_of.on))
        if new and (taken := daily_rain(desk, new.on, new.on)):
            advice = "To change it, select it in the list and correct it."
            raise Refused(
                Problem(f"That day already has {taken[0].amount.lower()}. {advice}", "on")
            )
        _store(desk, change, [new] if new else [])
        change.audit(
            None,
            describe(instead_of) if instead_of else {},
            describe(new) if new else {},
            reason.strip(),
        )


def classify(desk: Desk, incoming: Sequence[DailyRain]) -> ClassifiedRain:
    on_file = {reading.on: reading for reading in daily_rain(desk)}
    result = ClassifiedRain()
    for reading in incoming:
        if not (known := on_file.get(reading.on)):
            result.new.append(reading)
        elif (_thousandths(known), known.trace) == (_thousandths(reading), reading.trace):
            result.unchanged.append(reading)
        else:
            result.differing.append((reading, known))
    return result


def import_days(
    desk: Desk, incoming: Sequence[DailyRain], source: str, progress: Progress = no_progress
) -> ClassifiedRain:
    with desk.change(f"Import rain from {source}", progress) as change:
        result = classify(desk, incoming)
        if result.new:
            _store(desk, change, result.new)
            days = [reading.on for reading in result.new]
            audited = {
                "Days added": f"{len(days):,}",
                "From": formatting.short_date(min(days)),
                "To": formatting.short_date(max(days)),
            }
            change.audit(None, {}, audited)
    return result


def _thousandths(reading: DailyRain) -> int:
    """The reading in thousandths of an inch, truncated so that 12.69 mm is not half an inch."""
    return int(reading.inches * 1000)


def _store(desk: Desk, change: Change, new: Sequence[DailyRain]) -> None:
    """Insert the readings, update the stored storms, and mark the affected cases as touched."""
    rows = [
        {
            "day": r.on,
            "time": r.at,
            "thousandths": _thousandths(r),
            "trace": r.trace,
            "runoff": r.runoff,
            "source": r.source,
            "is_gauge_total": r.is_gauge_total,
            "is_snow": r.is_snow,
        }
        for r in new
    ]
    if rows:
        change.db.execute(insert(t.rain), rows)
    storms = storms_under(desk, desk.rules)
    if changed_days := [storm.on for storm in set(storms) ^ set(change.settings.storms)]:
        change.settings = settings.save(change.db, replace(change.settings, storms=storms))
        with_deadlines = select(t.deadline_rows.c.case_id).where(
            t.deadline_rows.c.closes >= min(changed_days)
        )
        at_work = select(t.events.c.case_id).where(
            t.events.c.kind == ev.WorkStarted.kind,
            t.events.c.day <= max(changed_days),
            t.events.c.case_id.in_(with_deadlines),
        )
        change.touched.update(change.db.scalars(at_work))
