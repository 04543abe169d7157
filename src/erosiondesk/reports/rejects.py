"""The rejected rows of an import, as a table that can be corrected and imported again."""

from collections.abc import Sequence
from itertools import groupby

from erosiondesk.office.core.listing import Column
from erosiondesk.reports.output.table import Table
from erosiondesk.spreadsheets.columns.layout import SheetLayout
from erosiondesk.spreadsheets.files.sheets import WHY_REJECTED, RowNote, Sheet


def rejects_table(sheet: Sheet, layout: SheetLayout, rejected: Sequence[RowNote]) -> Table:
    """The rejected rows, each after its reason. Every cell is text, exactly as it was read.

    A heading that gave rows their status comes along, so that they have it again.
    """
    rows = []
    for heading, notes in groupby(rejected, lambda note: note.heading_row):
        rows += [["", *sheet.rows[heading - 1]]] if heading else []
        rows += ([f"Row {note.row}: {note.reason}", *sheet.rows[note.row - 1]] for note in notes)
    width = max([len(layout.headers) + 1, *map(len, rows)])
    headers = [*layout.headers, *[""] * (width - 1 - len(layout.headers))]
    columns = [Column(WHY_REJECTED, width=60), *(Column(header, width=16) for header in headers)]
    return Table("Rejected rows", columns, [(*row, *[""] * (width - len(row))) for row in rows])
