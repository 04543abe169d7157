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
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress
from erosiondesk.reports.output.export import write_tables
from erosiondesk.reports.output.table import Table

BACKUP = "ErosionDesk backup (*.zip);;All files (*)"
PACK = "Rule pack (*.toml)"
SPREADSHEETS = "Spreadsheets (*.csv *.tsv *.txt *.xlsx *.xls *.ods);;All files (*)"
PDF = "PDF (*.pdf)"
WORKBOOK = "Excel workbook (*.xlsx)"
ZIP = "Zip file (*.zip)"
CSV = "CSV file (*.csv)"
IIF = "QuickBooks Desktop file (*.iif)"
TABLE = f"{WORKBOOK};;{CSV}"


def choose_to_open(
    parent: QWidget, title: str, kinds: str, start: Path | None = None
) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(start or _last_folder()), kinds)
    return _remember_folder(name)


def choose_several(parent: QWidget, title: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(_last_folder()))
    return list(filter(None, map(_remember_folder, names)))


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return _remember_folder(QFileDialog.getExistingDirectory(parent, title, str(_last_folder())))


def choose_to_save(parent: QWidget, title: str, suggested: str, kinds: str) -> Path | None:
    """Ask where to save. A name typed without an extension gets that of the chosen file type."""
    name, kind = QFileDialog.getSaveFileName(parent, title, str(_last_folder() / suggested), kinds)
    if name and kinds and f"*{Path(name).suffix.lower()})" not in kinds:
        name += (kind or kinds).split("*")[1].split(")")[0]
        if Path(name).exists():  # The dialog has not confirmed overwriting this name.
            return choose_to_save(parent, title, name, kinds)
    return _remember_folder(name)


def export_table(parent: QWidget, name: str, make: Callable[[], Table | Sequence[Table]]) -> None:
    save_as(parent, name, TABLE, lambda path, progress: write_tables(make(), path, progress))


def save_as(
    parent: QWidget,
    name: str,
    kinds: str,
    write: Callable[[Path, Progress], object],
    then: Callable[[], object] = lambda: None,
) -> None:
    """Ask where to save, write the file in the background, and offer to open it.

    If `write` refuses, show why and offer to try again. `then` runs after a successful write.
    """
    extension = kinds.split("*")[1].split(")")[0] if kinds else ""
    path = choose_to_save(parent, "Save", file_name(name) + extension, kinds)
    if path is None:
        return

    def written(_: object) -> None:
        window = parent.window()
        outer_window = window.parentWidget() or window
        then()
        owner = window if window.isVisible() else outer_window  # `then` may have closed it.
        open_it = "Open it", partial(open_outside, owner, path)
        messages.mention(owner, f"Saved as {path}.", "Done", open_it)

    def failed(refusal: Refused) -> None:
        again = partial(save_as, parent, name, kinds, write, then)
        messages.ask(parent, str(refusal), "Try again", "Cancel", again)

    in_background(parent, f"Writing {path.name}…", partial(write, path), written, failed)


def open_outside(parent: QWidget, path: Path) -> None:
    """Open a file in the PC's usual program for its kind, or say that there is none."""
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path))):
        kind = f"{path.suffix.upper().lstrip('.')} files" if path.suffix else "it"
        messages.tell(parent, f"This PC has no program that opens {kind}. The file is still kept.")


def _last_folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(str(preferences().value("folder", documents)))
    return folder if folder.is_dir() else Path.home()


def _remember_folder(name: str) -> Path | None:
    """The chosen path, or None if canceled. The next file dialog starts in its folder."""
    if not name:
        return None
    preferences().setValue("folder", str(Path(name).parent))
    return Path(name)
