"""Checking the chain, and comparing the rows with it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, Table, func, select

from erosiondesk.store import tables as t
from erosiondesk.store.seals.chain import Seal, select_seals
from erosiondesk.store.seals.row_hashes import Key, RowHash, hashes

_SEALS = t.seals.c
_Scalar = int | str | None
_decode = msgspec.json.Decoder(
    list[tuple[str, tuple[_Scalar, ...], _Scalar, str | None, str | None]]
).decode


class RowFault(Struct, frozen=True):
    """A row that is not as the program left it, or was not when the program next wrote it."""

    key: Key
    case_id: Any
    how: Literal["changed", "removed", "added"]


class SealedRows:
    """What the chain says that every table holds, from its latest baseline on."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._rows: dict[str, dict[Key, RowHash]] = defaultdict(dict)
        self._faults: dict[str, dict[Key, RowFault]] = defaultdict(dict)
        self._baseline = 0
        self.is_read = False

    def read_chain(self) -> Iterator[str]:
        """Follow the chain, and describe each break in it. Call this first."""
        latest = select(func.max(_SEALS.number)).where(_SEALS.is_baseline)
        self._baseline = self._db.scalar(latest) or 0
        if not self._baseline:
            yield "The first seal is missing."
        last = None
        query = select_seals().where(_SEALS.number >= self._baseline).order_by(_SEALS.number)
        for row in self._db.execute(query):
            seal = Seal(*row)
            if last and seal.number != last.number + 1:
                yield f"Seals are missing between seal {last.number} and seal {seal.number}."
            elif last and seal.previous not in (last.sha256, last.true_hash()):
                yield f"Seal {last.number} has been replaced, or seal {seal.number} altered."
            if not self._apply(seal) or seal.sha256 != seal.true_hash():
                yield f"Seal {seal.number} has been altered."
            last = seal
        self.is_read = last is not None

    def faults_in(self, table: Table) -> list[RowFault]:
        earlier_seals = [_SEALS.number < self._baseline] if table is t.seals else []
        actual = hashes(self._db, table, *earlier_seals)
        sealed = self._rows[table.name]
        faults = self._faults[table.name]
        if actual != sealed:
            for key in {**sealed, **actual}:
                if fault := _fault(key, sealed.get(key), actual.get(key)):
                    faults.setdefault(key, fault)
        return list(faults.values())

    def _apply(self, seal: Seal) -> bool:
        try:
            entries = _decode(seal.entries)
        except (msgspec.MsgspecError, TypeError):
            return False
        for table, key, case_id, before, after in entries:
            rows = self._rows[table]
            sealed = rows.pop(key, None)
            if (sealed or before) and (
                fault := _fault(key, sealed, (before, case_id) if before else None)
            ):
                self._faults[table].setdefault(key, fault)
            if after:
                rows[key] = after, case_id
        return True


def restarts(db: Connection) -> Iterator[Seal]:
    """The seals at which the history was first sealed, restored, moved or accepted."""
    firsts = select(func.min(_SEALS.number)).group_by(_SEALS.restarts)
    query = select_seals().where(_SEALS.number.in_(firsts) | _SEALS.is_baseline)
    return (Seal(*row) for row in db.execute(query.order_by(_SEALS.number)))


def _fault(key: Key, sealed: RowHash | None, actual: RowHash | None) -> RowFault | None:
    if sealed and actual:
        return RowFault(key, sealed[1], "changed") if sealed[0] != actual[0] else None
    if sealed:
        return RowFault(key, sealed[1], "removed")
    return actual and RowFault(key, actual[1], "added")
