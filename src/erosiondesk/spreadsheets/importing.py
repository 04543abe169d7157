"""An import, tried or for real, and its account of every row."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.office.backups import backups
from erosiondesk.office.core import keys
from erosiondesk.office.core.change import Progress, no_progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.imports.batch import ImportBatch, remember_columns
from erosiondesk.spreadsheets.columns import SheetLayout, find_layout
from erosiondesk.spreadsheets.kinds import ImportKind
from erosiondesk.spreadsheets.rows import ParsedSheet
from erosiondesk.spreadsheets.sheets import RowNote, Sheet

T = TypeVar("T")


class ImportResult(Struct, Generic[T], frozen=True):
    added: list[T]
    unchanged: list[T]
    rejected: list[RowNote]
    set_aside: list[RowNote]
    notices: list[str]


class ImportJob(Struct, frozen=True):
    """One sheet of a file, to be read as one kind of record."""

    kind: ImportKind
    source: str
    sheet: Sheet
    layout: SheetLayout
    #: For a kind that can be updated.
    takes_changes: bool = False

    def read(self, desk: Desk, progress: Progress = no_progress) -> ParsedSheet[Any]:
        return self.kind.reader(self.sheet, self.layout, desk.today, desk.rules).read(progress)


def layout_of(desk: Desk, kind: ImportKind, sheet: Sheet) -> SheetLayout:
    """The columns as the clerk last chose them for these headers, or else as they are guessed."""
    guess = find_layout(sheet.rows, kind.reader.fields)
    chosen = desk.settings.mappings.get(_signature(kind, guess))
    if chosen is None:
        return guess
    # Blank headers at the end are no part of the signature, so this sheet may have fewer columns.
    present = {field: index for field, index in chosen.items() if index < len(guess.headers)}
    return SheetLayout(guess.body, guess.headers, present)


def preview(desk: Desk, job: ImportJob, log: ParsedSheet[Any]) -> ImportResult[Any]:
    result = job.kind.classify(desk, log.records)
    if job.takes_changes and result.differing:
        notice = f"Replaced what was on file: {formatting.counted(len(result.differing), 'row')}."
        added = result.new + [record for record, _ in result.differing]
        return ImportResult(
            added, result.unchanged, log.rejected, log.set_aside, [*log.notices, notice]
        )
    differing = [
        RowNote(record.row, f"{record.title} is on file and was not changed: {how}.")
        for record, how in result.differing
    ]
    rejected = sorted(log.rejected + differing)
    return ImportResult(result.new, result.unchanged, rejected, log.set_aside, list(log.notices))


def run_import(
    desk: Desk, job: ImportJob, log: ParsedSheet[Any], progress: Progress = no_progress
) -> ImportResult[Any]:
    """All the new records, in one transaction."""
    with desk.change(f"Import from {job.source}", progress) as change:
        account = preview(desk, job, log)
        if account.added:
            backups.make(desk.location, progress)
            batch = ImportBatch(desk, change, job.kind.id, job.source, len(account.added), progress)
            job.kind.write(batch, account.added)
            progress(0, len(account.added))
        if job.layout.columns != layout_of(desk, job.kind, job.sheet).columns:
            remember_columns(change, _signature(job.kind, job.layout), job.layout.columns)
    return account


def _signature(kind: ImportKind, layout: SheetLayout) -> str:
    return "|".join([kind.id, *map(keys.key, layout.headers)]).rstrip("|")
