"""Previewing or running an import, with a result that accounts for every row."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.office.backups import backups
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.imports.batch import ImportBatch, remember_columns, remember_statuses
from erosiondesk.progress import Progress, no_progress
from erosiondesk.spreadsheets.columns.layout import SheetLayout, find_layout
from erosiondesk.spreadsheets.files.sheets import RowNote, Sheet
from erosiondesk.spreadsheets.kinds import ImportKind
from erosiondesk.spreadsheets.rows import ParsedSheet, ReadingChoices
from erosiondesk.spreadsheets.statuses import StatusWord

T = TypeVar("T")


class ImportResult(Struct, Generic[T], frozen=True):
    """What an import did, or would do, with each row."""

    added: list[T]
    unchanged: list[T]
    rejected: list[RowNote]
    set_aside: list[RowNote]
    notices: list[str]
    statuses: Sequence[StatusWord] = ()


class ImportJob(Struct, frozen=True):
    """One sheet of a file, to be read as one kind of record."""

    kind: ImportKind
    source: str
    sheet: Sheet
    layout: SheetLayout
    #: Whether changed rows replace those on file. Only for a kind that can be updated.
    updates_existing: bool = False
    #: Only what the clerk has chosen now. The statuses that were chosen before are added to it.
    choices: ReadingChoices = ReadingChoices()

    def read(self, desk: Desk, progress: Progress = no_progress) -> ParsedSheet[Any]:
        remembered = desk.settings.status_words.get(self.kind.id, {})
        choices = replace(self.choices, statuses={**remembered, **self.choices.statuses})
        reader = self.kind.reader(self.sheet, self.layout, choices, desk.today, desk.rules)
        return reader.read(progress)


def layout_of(desk: Desk, kind: ImportKind, sheet: Sheet) -> SheetLayout:
    """The layout that the clerk last chose for these headers, or else a guess."""
    fields = kind.reader.fields_under(desk.rules.pack)
    guess = find_layout(sheet.rows, fields)
    chosen = desk.settings.mappings.get(_signature(kind, guess))
    if chosen is None:
        return guess
    # Blank headers at the end are not in the signature, so this sheet may have fewer columns.
    # And one of the office's own facts may have been retired since.
    columns = {field: (each,) if isinstance(each, int) else each for field, each in chosen.items()}
    return guess.with_columns(
        {f: n for f, n in columns.items() if f in fields and max(n) < len(guess.headers)}
    )


def preview(desk: Desk, job: ImportJob, parsed: ParsedSheet[Any]) -> ImportResult[Any]:
    """What importing `parsed` would do. Nothing is changed."""
    result = job.kind.classify(desk, parsed.records)
    if job.updates_existing and result.differing:
        notice = f"Replaced what was on file: {formatting.counted(len(result.differing), 'row')}."
        added = result.new + [record for record, _ in result.differing]
        return ImportResult(
            added,
            result.unchanged,
            parsed.rejected,
            parsed.set_aside,
            [*parsed.notices, notice],
            parsed.statuses,
        )
    differing = [
        RowNote(record.row, f"{record.title} is on file and was not changed: {how}.")
        for record, how in result.differing
    ]
    rejected = sorted(parsed.rejected + differing)
    return ImportResult(
        result.new,
        result.unchanged,
        rejected,
        parsed.set_aside,
        list(parsed.notices),
        parsed.statuses,
    )


def run_import(
    desk: Desk, job: ImportJob, parsed: ParsedSheet[Any], progress: Progress = no_progress
) -> ImportResult[Any]:
    """Back up the office, then add all the new records in one transaction."""
    with desk.change(f"Import from {job.source}", progress) as change:
        change.allow_pauses()
        result = preview(desk, job, parsed)
        if result.added:
            backups.make(desk.location, progress)
            batch = ImportBatch(desk, change, job.kind.id, job.source, len(result.added), progress)
            job.kind.write(batch, result.added)
            progress(0, len(result.added))
        if job.layout.columns != layout_of(desk, job.kind, job.sheet).columns:
            remember_columns(change, _signature(job.kind, job.layout), job.layout.columns)
        remember_statuses(change, job.kind.id, job.choices.statuses)
    return result


def _signature(kind: ImportKind, layout: SheetLayout) -> str:
    """The key under which the clerk's column choices for these headers are saved."""
    return "|".join([kind.id, *map(keys.key, layout.headers)]).rstrip("|")
