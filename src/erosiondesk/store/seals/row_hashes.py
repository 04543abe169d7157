"""The hash of a row. It is the same in a file and on a server, and needs no valid value."""

from binascii import b2a_base64
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from hashlib import sha256
from operator import itemgetter
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, Table, literal_column, select

from erosiondesk.store import tables as t

#: The chunks of a stored file are covered by its hash, which is the key of its row in `contents`.
SEALED = tuple(
    table
    for table in t.metadata.sorted_tables
    if table not in (*t.DERIVED, t.content_chunks, t.seals)
)
#: A row's primary key.
Key = tuple[Any, ...]
#: A row's hash, and its case if the row itself names one.
RowHash = tuple[str, Any]
_HASH_BYTES = 12
_encode = msgspec.msgpack.Encoder().encode


def hashes(db: Connection, table: Table, *where: ColumnElement[bool]) -> dict[Key, RowHash]:
    """Hash the rows: the first 96 bits of the SHA-256 of their values, in order of column name."""
    query: Select[Any] = select(literal_column("*")).select_from(table).where(*where)
    with db.execute(query) as result:
        names = list(result.keys())
        rows: Any = result.cursor  # The driver's own rows are the fastest.
        if db.dialect.name != "sqlite":
            rows = _as_in_sqlite(rows)
        in_order = itemgetter(*map(names.index, sorted(names)))
        key = [names.index(column.name) for column in table.primary_key]
        case_column = "id" if table is t.cases else "case_id"
        case = names.index(case_column) if case_column in names else None
        return {
            tuple([row[index] for index in key]): (
                b2a_base64(sha256(_encode(in_order(row))).digest()[:_HASH_BYTES])[:-1].decode(),
                None if case is None else row[case],
            )
            for row in rows
        }


def _as_in_sqlite(rows: Iterable[Sequence[Any]]) -> Iterator[list[Any]]:
    def stored(value: Any) -> Any:
        match value:
            case bool():
                return int(value)
            case datetime():
                return value.isoformat(" ", "microseconds")
            case time():
                return value.isoformat("microseconds")
            case date():
                return value.isoformat()
        return value

    return (list(map(stored, row)) for row in rows)
