"""Sealing whatever a transaction writes, without each writer having to say what that is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Delete, Insert, Table, Update, event, inspect, select

from erosiondesk.store import tables as t
from erosiondesk.store.batches import batches, highest_id
from erosiondesk.store.seals import chain
from erosiondesk.store.seals.row_hashes import SEALED, Key, RowHash, hashes

_FIRST_NOTE = "The records that the office already had were sealed as they stood."


@contextmanager
def sealing(db: Connection) -> Iterator[None]:
    """Seal the rows that the block inserts, updates or deletes."""
    written = _WrittenRows(db)
    listener = written.before_statement
    event.listen(db, "before_execute", listener)
    try:
        yield
    finally:
        event.remove(db, "before_execute", listener)
    chain.add(db, written.entries())


@contextmanager
def sealing_migration(db: Connection) -> Iterator[None]:
    """Seal what a migration changes, which may be every row. An unsealed office is sealed whole."""
    names = inspect(db).get_table_names()
    was_sealed = t.seals.name in names
    before = {table: hashes(db, table) for table in SEALED if was_sealed and table.name in names}
    yield
    if was_sealed:
        for table in SEALED:
            entries = chain.entries_between(table, before.get(table, {}), hashes(db, table))
            chain.add(db, entries)
    elif inspect(db).has_table(t.seals.name):
        chain.add_baseline(db, _FIRST_NOTE if names else "")


class _WrittenRows:
    """The rows that a transaction may have written, by the first column of their keys.

    Each is hashed before it is first written. Otherwise, editing a row that someone had tampered
    with would seal their edit too.
    """

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._watched: dict[Table, set[Any]] = defaultdict(set)
        self._before: dict[Table, dict[Key, RowHash]] = defaultdict(dict)
        #: For a table that numbers its own rows: every id above this one is new.
        self._last_old_id: dict[Table, int] = {}

    def before_statement(
        self,
        db: Connection,
        statement: Any,
        many: Sequence[Mapping[str, Any]],
        one: Mapping[str, Any],
        options: object,
    ) -> None:
        if not (isinstance(statement, Insert | Update | Delete) and statement.table in SEALED):
            return
        table = statement.table
        assert isinstance(table, Table)
        first = table.primary_key.columns[0]
        if not isinstance(statement, Insert):
            where = () if statement.whereclause is None else (statement.whereclause,)
            for values in many or [one]:
                self._watch(table, db.scalars(select(first).where(*where), values))
        elif first.name == "id":
            highest = highest_id(db, table)
            self._last_old_id[table] = min(highest, self._last_old_id.get(table, highest))
        else:
            self._watch(table, (row[first.name] for row in many or [one]))

    def entries(self) -> Iterator[chain.Entry]:
        for table in SEALED:
            after = self._hashes(table, self._watched[table])
            if table in self._last_old_id:
                after |= hashes(self._db, table, table.c.id > self._last_old_id[table])
            yield from chain.entries_between(table, self._before[table], after)

    def _watch(self, table: Table, firsts: Iterable[Any]) -> None:
        new = set(firsts) - self._watched[table]
        if table in self._last_old_id:
            new = {each for each in new if each <= self._last_old_id[table]}
        self._before[table] |= self._hashes(table, new)
        self._watched[table] |= new

    def _hashes(self, table: Table, firsts: Iterable[Any]) -> dict[Key, RowHash]:
        found: dict[Key, RowHash] = {}
        for batch in batches(firsts):
            found |= hashes(self._db, table, table.primary_key.columns[0].in_(batch))
        return found
