"""Numbers that run by year. The writer holds the lock, so two cannot be given the same one."""

import re
from collections.abc import Iterable
from datetime import date

import msgspec
from sqlalchemy import Connection, Table, select, update

from erosiondesk.law.status import Status
from erosiondesk.office.core import keys
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import as_json
from erosiondesk.store import tables

DETERMINATION, ENFORCEMENT = "D", "V"
#: Where a case keeps the number that it had before its application, which letters may bear.
EARLIER = "Earlier number"


def next_in(
    db: Connection,
    table: Table,
    prefix: str,
    year: int,
    digits: int,
    also_taken: Iterable[str] = (),
) -> str:
    stem = "-".join(filter(None, (prefix.strip(" -"), str(year))))
    key, numbers = keys.number_key(stem), table.c.number_key
    taken = [
        *db.scalars(select(numbers).where(numbers.startswith(f"{key}-"))),
        *map(keys.number_key, also_taken),
    ]
    serials = [int(found[1]) for n in taken if (found := re.fullmatch(rf"{key}-([0-9]+)", n))]
    return f"{stem}-{max(serials, default=0) + 1:0{digits}}"


def promote(change: Change, case: Case, year: int) -> None:
    """A determination or an enforcement case gets a permit number with its first application."""
    old, village = case.details.number, change.settings.village
    is_first = case.assessment.result.summary_on(date.max).status is Status.NONE
    series = (f"{each}-" for each in (DETERMINATION, ENFORCEMENT) if each != village.prefix)
    if not (is_first and old.startswith(tuple(series)) and village.numbering == "by_year"):
        return
    new = next_in(change.db, tables.cases, village.prefix, year, digits=3)
    extra = as_json({**case.extra, EARLIER: old})
    renumber = update(tables.cases).where(tables.cases.c.id == case.id)
    change.db.execute(renumber.values(number=new, number_key=keys.number_key(new), extra=extra))
    change.audit(case.id, {"Permit number": old}, {"Permit number": new})


def next_for_case(db: Connection, series: str, year: int) -> str:
    """In a series of its own, so that permit numbers run without gaps. None is given out twice."""
    stem = f"{series}-{year}-"
    extras = db.scalars(select(tables.cases.c.extra).where(tables.cases.c.extra.contains(stem)))
    given_up = [msgspec.json.decode(extra).get(EARLIER, "") for extra in extras]
    return next_in(db, tables.cases, series, year, digits=3, also_taken=given_up)
