"""Writing tables to an .xlsx or .csv file, chosen by the file's extension."""

import csv
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from erosiondesk import formatting
from erosiondesk.atomic_files import atomic_file
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.reports.output.table import Table, as_text, escape_formula


def write_tables(
    tables: Table | Sequence[Table], path: Path, progress: Progress = no_progress
) -> None:
    writers = {".xlsx": _workbook, ".csv": _csv}
    if path.suffix.lower() not in writers:
        raise Refused(f"{path.name} must end in .xlsx or .csv.")
    write = writers[path.suffix.lower()]
    with atomic_file(path) as draft:
        write([tables] if isinstance(tables, Table) else tables, draft, progress)


def _workbook(tables: Sequence[Table], path: Path, progress: Progress) -> None:
    from erosiondesk.reports.output.workbook import workbook

    with workbook(path, streamed=not any(table.heading for table in tables)) as book:
        for table in tables:
            book.add_table(table, progress)


def _csv(tables: Sequence[Table], path: Path, progress: Progress) -> None:
    # The byte-order mark is what tells Excel that the file is UTF-8. Others may read it as data.
    encoding = "utf-8" if any(table.is_for_a_program for table in tables) else "utf-8-sig"
    with path.open("w", encoding=encoding, newline="") as file:
        out = csv.writer(file)
        for table in tables:
            if len(tables) > 1:
                out.writerows([[], [_csv_text(table.title)]])
            if table.has_header:
                out.writerow(_csv_text(column.header) for column in table.columns)
            for done, row in enumerate(table.rows):
                progress(done, len(table.rows))
                out.writerow(map(_csv_text, row))


def _csv_text(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, date):
        return formatting.iso(cell).replace("T", " ")
    return escape_formula(cell, formatting.without_controls(as_text(cell)))
