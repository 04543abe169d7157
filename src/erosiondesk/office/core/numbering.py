"""Case and receipt numbers that restart each year. The write lock prevents duplicates."""

import re
from collections.abc import Iterable
from datetime import date

import msgspec
from sqlalchemy import Connection, Select, Table, select, update

from erosiondesk.law.status import Status
from erosiondesk.office.core import keys
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import as_json
from erosiondesk.store import tables

#: The number prefixes of cases that have no application.
DETERMINATION = "D"
ENFORCEMENT = "V"
LOT = "L"
#: The key in `Case.extra` of the number that a case had before its application. Letters may have
#: been sent under that number.
EARLIER = "Earlier number"


def holder_of(number: str) -> Select[int]:
    """Select the id of the case that has that number now."""
    return select(tables.cases.c.id).where(tables.cases.c.number_key == keys.number_key(number))


def next_in(
    db: Connection,
    table: Table,
    prefix: str,
    year: int,
    digits: int,
    also_taken: Iterable[str] = (),
) -> str:
    """The table's next unused number for that prefix and year, such as EC-2027-014."""
    stem = "-".join(filter(None, (prefix.strip(" -"), str(year))))
    key = keys.number_key(stem)
    numbers = table.c.number_key
    taken = [
        *db.scalars(select(numbers).where(numbers.startswith(f"{key}-"))),
        *map(keys.number_key, also_taken),
    ]
    matches = (re.fullmatch(rf"{key}-([0-9]+)", number) for number in taken)
    serials = [int(match[1]) for match in matches if match]
    return f"{stem}-{max(serials, default=0) + 1:0{digits}}"


def promote(change: Change, case: Case, year: int) -> None:
    """Give a case from one of the other series a permit number, on its first application."""
    old = case.details.number
    village = change.settings.village
    is_first = case.assessment.result.summary_on(date.max).application is Status.NONE
    series = (f"{each}-" for each in (DETERMINATION, ENFORCEMENT, LOT) if each != village.prefix)
    if not (is_first and old.startswith(tuple(series)) and village.numbering == "by_year"):
        return
    new = next_in(change.db, tables.cases, village.prefix, year, digits=3)
    extra = as_json({**case.extra, EARLIER: old})
    renumber = update(tables.cases).where(tables.cases.c.id == case.id)
    change.db.execute(renumber.values(number=new, number_key=keys.number_key(new), extra=extra))
    change.audit(case.id, {"Permit number": old}, {"Permit number": new})


def next_for_case(db: Connection, series: str, year: int) -> str:
    """The next number for a determination, an enforcement case or a lot.

    Each has its own series, so that permit numbers have no gaps. A number that a case gave up for a
    permit number is never reused, nor is that of a lot that was removed: it may be on paper.
    """
    stem, cases = f"{series}-{year}-", tables.cases.c
    removed = db.scalars(select(cases.number).where(cases.is_undone, cases.number.startswith(stem)))
    return next_in(
        db, tables.cases, series, year, digits=3, also_taken=[*removed, *given_up(db, stem)]
    )


def given_up(db: Connection, start: str) -> dict[str, int]:
    """The ids of the cases whose earlier number starts like that, by that number's key."""
    cases = tables.cases.c
    has_it = cases.extra.contains(as_json({EARLIER: start})[1:-2], autoescape=True)
    rows = db.execute(select(cases.id, cases.extra).where(has_it))
    return {keys.number_key(msgspec.json.decode(extra)[EARLIER]): n for n, extra in rows}
