"""What every import shares: sorting its records out, and writing them so they can be undone."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Generic, Protocol, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace
from sqlalchemy import func, insert, select

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import keys, records, settings
from erosiondesk.office.core.change import Change, Progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.office.core.settings import as_json
from erosiondesk.store import tables as t
from erosiondesk.store.batches import insert_many, select_among

#: Among the extra columns of a case that was made only to hold an old violation or surety.
STAND_IN = "Opened by an import of"
UNDONE = "The import was undone."
_AT_ONCE = 5000
#: What differs, as (which field, in the row, on file).
Differences = Iterable[tuple[str, str, str]]


class OldRecord(Protocol):
    @property
    def row(self) -> int: ...
    @property
    def title(self) -> str: ...
    @property
    def detail(self) -> str: ...
    @property
    def amount(self) -> Decimal | None: ...


R = TypeVar("R", bound=OldRecord)


class ClassifiedRecords(Struct, Generic[R]):
    new: list[R] = field(default_factory=list)
    unchanged: list[R] = field(default_factory=list)
    #: On file already with other values. Each with what differs.
    differing: list[tuple[R, str]] = field(default_factory=list)


def classify_by(
    rows: Iterable[R], differences: Callable[[R], Differences | None]
) -> ClassifiedRecords[R]:
    """`differences` gives None for a record that is not on file."""
    result: ClassifiedRecords[R] = ClassifiedRecords()
    for record in rows:
        if (found := differences(record)) is None:
            result.new.append(record)
        elif said := [f"{a} is {b} in the row but {c or 'blank'} on file" for a, b, c in found]:
            result.differing.append((record, "; ".join(said)))
        else:
            result.unchanged.append(record)
    return result


def on_file(desk: Desk, numbers: Iterable[str]) -> dict[str, Case]:
    """By the key of the number that each has, or that it was imported under."""
    items, ids = t.import_items.c, dict[str, int]()
    with desk.read() as db:
        if db.scalar(select(func.max(t.cases.c.id))) is None:
            return {}  # A new office has no cases to look through.
        wanted = sorted(set(map(keys.number_key, numbers)))
        for key, case_id in (items["number_key", "case_id"], t.cases.c["number_key", "id"]):
            ids.update(map(tuple, select_among(db, key, wanted, key, case_id)))
        found = {case.id: case for case in records.load(db, desk.rules, set(ids.values()))}
    return {key: found[case_id] for key, case_id in ids.items() if case_id in found}


def remember_columns(change: Change, headers: str, columns: Mapping[str, int]) -> None:
    mappings = change.settings.mappings | {headers: dict(columns)}
    change.settings = settings.save(change.db, replace(change.settings, mappings=mappings))


class ImportBatch:
    """One import, while its transaction is open."""

    def __init__(
        self, desk: Desk, change: Change, kind: str, source: str, added: int, progress: Progress
    ) -> None:
        change.require_clerk("import old records")
        self.desk, self.change, self.kind, self._progress = desk, change, kind, progress
        row = {"kind": kind, "source": source, "added": added, "is_undone": False}
        row |= {"made_by": change.user, "made_at": change.utc}
        row["last_party"] = change.db.scalar(select(func.max(t.parties.c.id))) or 0
        self.id: int = change.db.execute(
            insert(t.imports).returning(t.imports.c.id), row
        ).scalar_one()
        change.audit(None, {}, {f"{kind.capitalize()} added": f"{added:,}"})

    def open_cases(self, new: Sequence[cases.NewCase]) -> list[int]:
        ids: list[int] = []
        for start in range(0, len(new), _AT_ONCE):
            self._progress(start, len(new))
            ids += cases.add_many(self.change, new[start : start + _AT_ONCE])
            self.change.write_audit()
        items = [
            self._item(case_id, case.details, version=1, first_position=1, before=None)
            for case_id, case in zip(ids, new, strict=True)
        ]
        insert_many(self.change.db, t.import_items, items)
        return ids

    def note_existing(self, known: Collection[Case]) -> None:
        """The cases on file that this import is about to add to."""
        for case in known:
            self.change.check_version(case)
        items = [
            self._item(
                case.id,
                case.details,
                version=case.version + 1,
                first_position=case.next_order,
                before=as_json((case.details, case.extra, case.version)),
            )
            for case in known
        ]
        insert_many(self.change.db, t.import_items, items)

    def cases_for(self, wanted: Sequence[CaseDetails]) -> dict[str, Case]:
        """By number key: each one's case, opened for the purpose if it is not on file."""
        known = on_file(self.desk, (p.number for p in wanted))
        self.note_existing({case.id: case for case in known.values()}.values())
        first = {keys.number_key(p.number): p for p in reversed(wanted)}
        missing = {key: p for key, p in reversed(first.items()) if key not in known}
        extra = {STAND_IN: self.kind}
        ids = self.open_cases([cases.NewCase(p, [], extra) for p in missing.values()])
        return known | {
            key: Case(case_id, 1, p, [], [], extra, self.desk.rules)
            for case_id, (key, p) in zip(ids, missing.items(), strict=True)
        }

    def add_events(self, events: Iterable[tuple[Case, ev.Event]]) -> None:
        placed = list(in_order(events))
        timeline.add_rows(self.change, placed)
        for case_id, event in placed:
            self.change.audit(case_id, {}, timeline.in_words(event))

    def _item(self, case_id: int, details: CaseDetails, **columns: object) -> dict[str, object]:
        """The row that tells an undo what this import did to a case."""
        number_key = keys.number_key(details.number)
        return {"import_id": self.id, "case_id": case_id, "number_key": number_key, **columns}


E = TypeVar("E", bound=ev.Event)


def in_order(events: Iterable[tuple[Case, E]]) -> Iterable[tuple[int, E]]:
    """Each with its case's id, and the next place in that case's order of entry."""
    last: dict[int, int] = {}
    for case, event in events:
        last[case.id] = last.get(case.id, case.next_order - 1) + 1
        yield case.id, replace(event, order=last[case.id])
