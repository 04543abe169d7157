"""Choosing files, and exporting a list to one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from erosiondesk.atomic_files import file_name
from erosiondesk.gui.preferences import preferences
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.office.core.change import Progress
from erosiondesk.problems import Refused
from erosiondesk.reports.output.export import write_tables
from erosiondesk.reports.output.table import Table

BACKUP = "ErosionDesk backup (*.zip);;All files (*)"
PACK = "Rule pack (*.toml)"
SPREADSHEETS = "Spreadsheets (*.csv *.tsv *.txt *.xlsx *.xls *.ods);;All files (*)"
PDF, WORKBOOK, ZIP = "PDF (*.pdf)", "Excel workbook (*.xlsx)", "Zip file (*.zip)"
_TABLE_KINDS = f"{WORKBOOK};;CSV file (*.csv)"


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
    save_as(parent, name, _TABLE_KINDS, lambda path, progress: write_tables(make(), path, progress))


def save_as(
    parent: QWidget,
    name: str,
    kinds: str,
    write: Callable[[Path, Progress], object],
    then: Callable[[], object] = lambda: None,
) -> None:
    """Ask where, write in the background, and offer to open it; or say why not, and ask again."""
    ending = kinds.split("*")[1].split(")")[0] if kinds else ""
    path = choose_to_save(parent, "Save", file_name(name) + ending, kinds)
    if path is None:
        return

    def written(_: object) -> None:
        show, window = QUrl.fromLocalFile(str(path)), parent.window()
        beneath = window.parentWidget() or window
        then()
        over = window if window.isVisible() else beneath
        messages.ask(
            over, f"Saved as {path}.", "Open it", "Done", lambda: QDesktopServices.openUrl(show)
        )

    def failed(refusal: Refused) -> None:
        again = partial(save_as, parent, name, kinds, write, then)
        messages.ask(parent, str(refusal), "Try again", "Cancel", again)

    in_background(parent, f"Writing {path.name}…", partial(write, path), written, failed)


def _last_folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(str(preferences().value("folder", documents)))


def _remembered(name: str) -> Path | None:
    if not name:
        return None
    preferences().setValue("folder", str(Path(name).parent))
    return Path(name)
