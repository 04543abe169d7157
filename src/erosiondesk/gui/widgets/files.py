"""Choosing files, and exporting a list to one."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from erosiondesk.gui.preferences import preferences
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.law import words
from erosiondesk.office.change import Progress
from erosiondesk.problems import Refused
from erosiondesk.reports.export import write_tables
from erosiondesk.reports.table import Table
from erosiondesk.whole_files import file_name

SPREADSHEETS = "Spreadsheets (*.csv *.tsv *.txt *.xlsx *.xls *.ods);;All files (*)"
_TABLE_KINDS = "Excel workbook (*.xlsx);;CSV file (*.csv)"


def choose_to_open(
    parent: QWidget, title: str, kinds: str, start: Path | None = None
) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(start or _last_folder()), kinds)
    return _remembered(name)


def choose_several(parent: QWidget, title: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(_last_folder()))
    return [path for name in names if (path := _remembered(name))]


def choose_to_save(parent: QWidget, title: str, suggested: str, kinds: str) -> Path | None:
    """A name typed without an ending gets that of the kind chosen."""
    name, kind = QFileDialog.getSaveFileName(parent, title, str(_last_folder() / suggested), kinds)
    if name and kinds and f"*{Path(name).suffix.lower()})" not in kinds:
        name += (kind or kinds).split("*")[1].split(")")[0]
        if Path(name).exists():  # the dialog has not asked about this name
            return choose_to_save(parent, title, name, kinds)
    return _remembered(name)


def export_table(parent: QWidget, name: str, make: Callable[[], Table | Sequence[Table]]) -> None:
    path = choose_to_save(parent, "Export", f"{file_name(name)}.xlsx", _TABLE_KINDS)
    if path is None:
        return

    def write(progress: Progress) -> int:
        table = make()
        write_tables(table, path, progress)
        return len(table.rows) if isinstance(table, Table) else sum(len(t.rows) for t in table)

    def written(rows: int) -> None:
        text = f"{words.counted(rows, 'row')} written to {path}."
        show = QUrl.fromLocalFile(str(path))
        messages.ask(parent, text, "Open it", "Done", lambda: QDesktopServices.openUrl(show))

    def failed(refusal: Refused) -> None:
        messages.ask(
            parent, str(refusal), "Try again", "Cancel", lambda: export_table(parent, name, make)
        )

    in_background(parent, f"Writing {path.name}…", write, written, failed)


def _last_folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(str(preferences().value("folder", documents)))


def _remembered(name: str) -> Path | None:
    if not name:
        return None
    preferences().setValue("folder", str(Path(name).parent))
    return Path(name)
