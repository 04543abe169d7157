"""Numbers that run by year. The writer holds the lock, so two cannot be given the same one."""

import re

from sqlalchemy import Connection, Table, select, update

from erosiondesk.law import events as ev
from erosiondesk.office import keys
from erosiondesk.office.change import Change
from erosiondesk.office.records import Case
from erosiondesk.store import tables

DETERMINATION = "D"


def next_in(db: Connection, table: Table, prefix: str, year: int, digits: int) -> str:
    stem = "-".join(filter(None, (prefix.strip(" -"), str(year))))
    key, numbers = keys.number_key(stem), table.c.number_key
    taken = db.scalars(select(numbers).where(numbers.startswith(f"{key}-")))
    serials = [int(found[1]) for n in taken if (found := re.fullmatch(rf"{key}-([0-9]+)", n))]
    return f"{stem}-{max(serials, default=0) + 1:0{digits}}"


def promote_determination(change: Change, case: Case, year: int) -> None:
    """A determination that becomes an application gets a permit number."""
    old, village = case.particulars.number, change.settings.village
    was_only_asked = all(isinstance(e, ev.Determination | ev.Note) for e in case.events)
    if was_only_asked and old.startswith(f"{DETERMINATION}-") and village.numbering == "by_year":
        new = next_in(change.db, tables.cases, village.prefix, year, digits=3)
        renumber = update(tables.cases).where(tables.cases.c.id == case.id)
        change.db.execute(renumber.values(number=new, number_key=keys.number_key(new)))
        change.audit(case.id, {"Permit number": old}, {"Permit number": new})
