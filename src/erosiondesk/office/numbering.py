"""Numbers that run by year. The writer holds the lock, so two cannot be given the same one."""

import re

from sqlalchemy import Connection, Table, select

from erosiondesk.office import keys


def next_in(db: Connection, table: Table, prefix: str, year: int, digits: int) -> str:
    stem = "-".join(filter(None, (prefix.strip(" -"), str(year))))
    key, numbers = keys.number_key(stem), table.c.number_key
    taken = db.scalars(select(numbers).where(numbers.startswith(f"{key}-")))
    serials = [int(found[1]) for n in taken if (found := re.fullmatch(rf"{key}-([0-9]+)", n))]
    return f"{stem}-{max(serials, default=0) + 1:0{digits}}"
