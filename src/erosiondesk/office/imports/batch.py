"""What all imports share: classifying records, and writing them so that they can be undone."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Generic, Protocol, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace
from sqlalchemy import insert

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import case_loading, keys, settings
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.office.core.settings import as_json
from erosiondesk.progress import Progress
from erosiondesk.store import tables as t
from erosiondesk.store.batches import highest_id, insert_many, select_among

#: A key in `Case.extra` that marks a case opened only to hold an imported violation or surety.
STAND_IN = "Opened by an import of"
UNDONE = "The import was undone."
_CASES_PER_INSERT = 5000
#: Each difference as (field label, value in the row, value on file).
Differences = Iterable[tuple[str, str, str]]


class OldRecord(Protocol):
    """A record read from one row of a spreadsheet, as the import preview shows it."""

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
    """The records of an import, grouped by how they compare with what is on file."""

    new: list[R] = field(default_factory=list)
    unchanged: list[R] = field(default_factory=list)
    #: Records that are on file with different values, each with a description of the differences.
    differing: list[tuple[R, str]] = field(default_factory=list)


def classify_by(
    rows: Iterable[R], differences: Callable[[R], Differences | None]
) -> ClassifiedRecords[R]:
    """Classify the records. `differences` returns None for a record that is not on file."""
    result: ClassifiedRecords[R] = ClassifiedRecords()
    for record in rows:
        found = differences(record)
        if found is None:
            result.new.append(record)
            continue
        messages = [
            f"{label} is {in_row} in the row but {stored or 'blank'} on file"
            for label, in_row, stored in found
        ]
        if messages:
            result.differing.append((record, "; ".join(messages)))
        else:
            result.unchanged.append(record)
    return result


def on_file(desk: Desk, numbers: Iterable[str]) -> dict[str, Case]:
    """The cases that have those numbers, or were imported under them, by number key."""
    items = t.import_items.c
    ids: dict[str, int] = {}
    with desk.read() as db:
        if not highest_id(db, t.cases):
            return {}  # A new office has no cases to look through.
        wanted = sorted(set(map(keys.number_key, numbers)))
        for key, case_id in (items["number_key", "case_id"], t.cases.c["number_key", "id"]):
            ids.update(map(tuple, select_among(db, key, wanted, key, case_id)))
        found = {case.id: case for case in case_loading.load(db, desk.rules, set(ids.values()))}
    return {key: found[case_id] for key, case_id in ids.items() if case_id in found}


def remember_columns(change: Change, headers: str, columns: Mapping[str, tuple[int, ...]]) -> None:
    """Save the clerk's column mapping for the next sheet that has these headers."""
    mappings = change.settings.mappings | {headers: dict(columns)}
    change.settings = settings.save(change.db, replace(change.settings, mappings=mappings))


def remember_statuses(change: Change, kind: str, meanings: Mapping[str, str]) -> None:
    """Save what the clerk says that some statuses mean, for every later import of that kind."""
    known = change.settings.status_words
    if (updated := known.get(kind, {}) | dict(meanings)) != known.get(kind, {}):
        new = replace(change.settings, status_words=known | {kind: updated})
        change.settings = settings.save(change.db, new)
        change.audit(None, {}, {f"The status “{word}”": each for word, each in meanings.items()})


class ImportBatch:
    """One import, while its transaction is open."""

    def __init__(
        self, desk: Desk, change: Change, kind: str, source: str, added: int, progress: Progress
    ) -> None:
        change.require_clerk("import old records")
        self.desk = desk
        self.change = change
        self.kind = kind
        self._progress = progress
        row = {
            "kind": kind,
            "source": source,
            "added": added,
            "is_undone": False,
            "made_by": change.user,
            "made_at": change.utc,
            "last_party": highest_id(change.db, t.parties),
        }
        self.id: int = change.db.execute(
            insert(t.imports).returning(t.imports.c.id), row
        ).scalar_one()
        change.audit(None, {}, {f"{kind.capitalize()} added": f"{added:,}"})

    def open_cases(self, new: Sequence[cases.NewCase]) -> list[int]:
        ids: list[int] = []
        for start in range(0, len(new), _CASES_PER_INSERT):
            self._progress(start, len(new))
            ids += cases.add_many(self.change, new[start : start + _CASES_PER_INSERT])
            self.change.write_audit()
        items = [
            self._item(case_id, case.details, version=1, first_position=1, before=None)
            for case_id, case in zip(ids, new, strict=True)
        ]
        insert_many(self.change.db, t.import_items, items)
        return ids

    def note_existing(self, known: Collection[Case]) -> None:
        """Record the state of existing cases before this import adds to them, for an undo."""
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
        """The case for each of those details, by number key. Any that is not on file is opened."""
        known = on_file(self.desk, (details.number for details in wanted))
        self.note_existing({case.id: case for case in known.values()}.values())
        first = {keys.number_key(details.number): details for details in reversed(wanted)}
        missing = {key: details for key, details in reversed(first.items()) if key not in known}
        extra = {STAND_IN: self.kind}
        ids = self.open_cases([cases.NewCase(details, [], extra) for details in missing.values()])
        return known | {
            key: Case(case_id, 1, details, [], [], extra, self.desk.rules)
            for case_id, (key, details) in zip(ids, missing.items(), strict=True)
        }

    def add_events(self, events: Iterable[tuple[Case, ev.Event]]) -> None:
        numbered = list(in_order(events))
        timeline.add_rows(self.change, numbered)
        for case_id, event in numbered:
            self.change.audit(case_id, {}, timeline.in_words(event))

    def _item(self, case_id: int, details: CaseDetails, **columns: object) -> dict[str, object]:
        """The row that tells an undo what this import did to a case."""
        number_key = keys.number_key(details.number)
        return {"import_id": self.id, "case_id": case_id, "number_key": number_key, **columns}


E = TypeVar("E", bound=ev.Event)


def in_order(events: Iterable[tuple[Case, E]]) -> Iterable[tuple[int, E]]:
    """Each event as (case id, event), with the next free `order` of its case."""
    last: dict[int, int] = {}
    for case, event in events:
        last[case.id] = last.get(case.id, case.next_order - 1) + 1
        yield case.id, replace(event, order=last[case.id])
