"""A seal, and adding one to the chain."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from hashlib import sha256
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, astuple, replace
from sqlalchemy import Connection, Integer, Select, Table, cast, insert, select

from erosiondesk.store import tables as t
from erosiondesk.store.seals.row_hashes import SEALED, Key, RowHash, hashes

#: A row that a change wrote: its table, key and case, and its hash before and after. A hash is None
#: where there was no row.
Entry = tuple[str, Key, Any, str | None, str | None]
#: This keeps a seal within one cell of a spreadsheet. A larger change gets several.
_ENTRIES_PER_SEAL = 200
_SEALS = t.seals.c


class Head(Struct, frozen=True):
    """The newest seal, whose hash depends on every change ever made."""

    number: int = 0
    sha256: str = ""
    #: How many times the history has been taken up from an earlier or an unproven state.
    restarts: int = 0


class Seal(Struct, frozen=True):
    """One row of the chain."""

    number: int
    previous: str
    made_at: str  # UTC
    restarts: int
    #: Whether it starts a list of every row, so that checking need not go back any further.
    is_baseline: int
    #: What happened, for anything but an ordinary change.
    note: str
    entries: str  # JSON
    sha256: str = ""

    def true_hash(self) -> str:
        return sha256(msgspec.msgpack.encode(astuple(self)[:-1])).hexdigest()


def select_seals() -> Select[*tuple[Any, ...]]:
    """A query for the fields of a `Seal`, as they are stored."""
    columns = {column.name: column for column in t.seals.c}
    fields = columns | {"is_baseline": cast(_SEALS.is_baseline, Integer)}
    return select(*(fields[name] for name in Seal.__struct_fields__))


def head_of(db: Connection) -> Head:
    query = select(_SEALS.number, _SEALS.sha256, _SEALS.restarts).order_by(_SEALS.number.desc())
    row = db.execute(query.limit(1)).first()
    return Head(*row) if row else Head()


def has_seal(db: Connection, head: Head) -> bool:
    """Whether the chain passes through that head."""
    return head.sha256 in db.scalars(select(_SEALS.sha256).where(_SEALS.number == head.number))


def entries_between(
    table: Table, before: Mapping[Key, RowHash], after: Mapping[Key, RowHash]
) -> Iterator[Entry]:
    name = str(table.name)
    for key, (new, case_id) in after.items():
        old = before[key][0] if key in before else None
        if old != new:
            yield name, key, case_id, old, new
    for key, (old, case_id) in before.items():
        if key not in after:
            yield name, key, case_id, old, None


def add(db: Connection, entries: Iterable[Entry]) -> None:
    """Seal the rows that a change wrote, if it wrote any."""
    head = None
    remaining = iter(entries)
    while some := list(islice(remaining, _ENTRIES_PER_SEAL)):
        head = _append(db, head or head_of(db), some)


def restart(db: Connection, note: str, after: Iterable[Head]) -> None:
    """Record that the history goes on from here, and not from the heads in `after`."""
    _append(db, _restarted(db, after), [], note)


def add_baseline(db: Connection, note: str, after: Iterable[Head] = ()) -> None:
    """Seal every row as it stands, including any earlier seals."""
    rows = {table: hashes(db, table) for table in (*SEALED, t.seals)}
    head = _restarted(db, after) if rows[t.seals] or after else Head()
    _append(db, head, [], note, is_baseline=True)
    add(db, (each for table, found in rows.items() for each in entries_between(table, {}, found)))


def _restarted(db: Connection, after: Iterable[Head]) -> Head:
    head = head_of(db)
    return replace(head, restarts=max(each.restarts for each in (head, *after)) + 1)


def _append(
    db: Connection, head: Head, entries: list[Entry], note: str = "", *, is_baseline: bool = False
) -> Head:
    seal = Seal(
        head.number + 1,
        head.sha256,
        datetime.now(UTC).replace(tzinfo=None).isoformat(timespec="seconds"),
        head.restarts,
        int(is_baseline),
        note,
        msgspec.json.encode(entries).decode(),
    )
    seal = replace(seal, sha256=seal.true_hash())
    db.execute(insert(t.seals), asdict(seal))
    return Head(seal.number, seal.sha256, seal.restarts)
