"""What every import form shares: choosing the file, and showing the outcome of its rows."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files, messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.line_list import Line, heading
from erosiondesk.problems import Refused
from erosiondesk.spreadsheets.files.sheets import Sheet, read_sheets
from erosiondesk.spreadsheets.importing import ImportResult

T = TypeVar("T")
_MAX_ROWS_SHOWN = 200


def choose_file(
    parent: QWidget,
    title: str,
    prepare_form: Callable[[Path, Sequence[Sheet]], Callable[[], FormDialog]],
) -> None:
    """Ask for a spreadsheet, read it in the background, and open a form on it.

    `prepare_form` runs off the window's thread, so it returns a function that builds the form.
    """

    def show(make_form: Callable[[], FormDialog]) -> None:
        try:
            make_form().start()
        except Refused as refusal:
            messages.tell(parent.window(), str(refusal))

    if chosen := files.choose_to_open(parent, title, files.SPREADSHEETS):
        path = chosen
        in_background(
            parent, f"Reading {path.name}…", lambda _: prepare_form(path, read_sheets(path)), show
        )


def summary(result: ImportResult[Any], noun: str, added: str) -> str:
    """One sentence that counts the rows by outcome. `added` is the verb for the new rows."""
    parts = {
        "already on file": result.unchanged,
        "rejected": result.rejected,
        "set aside": result.set_aside,
    }
    rest = [f"{len(rows):,} {what}" for what, rows in parts.items() if rows]
    return ", ".join([f"{formatting.counted(len(result.added), noun)} {added}", *rest]) + "."


def lines(result: ImportResult[T], line_of: Callable[[T], Line]) -> Iterator[Line]:
    """The rows grouped by outcome, up to `_MAX_ROWS_SHOWN` in each group."""
    sections = {
        "Rejected": [
            Line(n.reason, f"Row {n.row}", tone=Tone.DANGER)
            for n in result.rejected[:_MAX_ROWS_SHOWN]
        ],
        "Set aside": [Line(n.reason, f"Row {n.row}") for n in result.set_aside[:_MAX_ROWS_SHOWN]],
        "To be added": [line_of(each) for each in result.added[:_MAX_ROWS_SHOWN]],
        "Already on file": [line_of(each) for each in result.unchanged[:_MAX_ROWS_SHOWN]],
    }
    for name, found in sections.items():
        if found:
            yield heading(
                f"{name}: the first {_MAX_ROWS_SHOWN}" if len(found) == _MAX_ROWS_SHOWN else name
            )
            yield from found
