"""An import, tried or for real, and its account of every row."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from erosiondesk.intake.columns import Layout, find_layout
from erosiondesk.intake.kinds import Kind
from erosiondesk.intake.rows import Log
from erosiondesk.intake.sheets import RowNote, Sheet
from erosiondesk.law import words
from erosiondesk.office import keys
from erosiondesk.office.change import Progress, no_progress
from erosiondesk.office.desk import Desk
from erosiondesk.office.imports.journal import Journal, remember_columns
from erosiondesk.office.safekeeping import backups

T = TypeVar("T")


class Account(Struct, Generic[T], frozen=True):
    added: list[T]
    unchanged: list[T]
    rejected: list[RowNote]
    set_aside: list[RowNote]
    notices: list[str]


class Job(Struct, frozen=True):
    """One sheet of a file, to be read as one kind of record."""

    kind: Kind
    source: str
    sheet: Sheet
    layout: Layout
    #: For a kind that can be updated.
    takes_changes: bool = False

    def read(self, desk: Desk, progress: Progress = no_progress) -> Log[Any]:
        return self.kind.reader(self.sheet, self.layout, desk.today, desk.rules).read(progress)


def layout_of(desk: Desk, kind: Kind, sheet: Sheet) -> Layout:
    """The columns as the clerk last chose them for these headers, or else as they are guessed."""
    guess = find_layout(sheet.rows, kind.reader.fields)
    chosen = desk.settings.mappings.get(_signature(kind, guess))
    if chosen is None:
        return guess
    # Blank headers at the end are no part of the signature, so this sheet may have fewer columns.
    present = {field: index for field, index in chosen.items() if index < len(guess.headers)}
    return Layout(guess.body, guess.headers, present)


def try_out(desk: Desk, job: Job, log: Log[Any]) -> Account[Any]:
    result = job.kind.sort_out(desk, log.records)
    if job.takes_changes and result.differing:
        notice = (
            f"Taken in place of what is on file: {words.counted(len(result.differing), 'row')}."
        )
        added = result.new + [record for record, _ in result.differing]
        return Account(added, result.unchanged, log.rejected, log.set_aside, [*log.notices, notice])
    differing = [
        RowNote(record.row, f"{record.title} is on file and was not changed: {how}.")
        for record, how in result.differing
    ]
    rejected = sorted(log.rejected + differing)
    return Account(result.new, result.unchanged, rejected, log.set_aside, list(log.notices))


def bring_in(desk: Desk, job: Job, log: Log[Any], progress: Progress = no_progress) -> Account[Any]:
    """All the new records, in one transaction."""
    with desk.change(f"Import from {job.source}", progress) as change:
        account = try_out(desk, job, log)
        if account.added:
            backups.make(desk.place, progress)
            journal = Journal(desk, change, job.kind.id, job.source, len(account.added), progress)
            job.kind.write(journal, account.added)
            progress(0, len(account.added))
        if job.layout.columns != layout_of(desk, job.kind, job.sheet).columns:
            remember_columns(change, _signature(job.kind, job.layout), job.layout.columns)
    return account


def _signature(kind: Kind, layout: Layout) -> str:
    return "|".join([kind.id, *map(keys.key, layout.headers)]).rstrip("|")
