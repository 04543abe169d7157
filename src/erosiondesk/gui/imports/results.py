"""What every import form shares: choosing the file, and the account of its rows."""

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
from erosiondesk.spreadsheets.importing import ImportResult
from erosiondesk.spreadsheets.sheets import Sheet, read_sheets

T = TypeVar("T")
_MOST_SHOWN = 200


def choose_file(
    parent: QWidget, title: str, study: Callable[[Path, Sequence[Sheet]], Callable[[], FormDialog]]
) -> None:
    """`study` runs off the window's thread, and returns what makes the form."""

    def show(form: Callable[[], FormDialog]) -> None:
        try:
            form().start()
        except Refused as refusal:
            messages.tell(parent.window(), str(refusal))

    if chosen := files.choose_to_open(parent, title, files.SPREADSHEETS):
        path = chosen
        in_background(
            parent, f"Reading {path.name}…", lambda _: study(path, read_sheets(path)), show
        )


def summary(account: ImportResult[Any], noun: str, added: str) -> str:
    parts = {
        "already on file": account.unchanged,
        "rejected": account.rejected,
        "set aside": account.set_aside,
    }
    rest = [f"{len(rows):,} {what}" for what, rows in parts.items() if rows]
    return ", ".join([f"{formatting.counted(len(account.added), noun)} {added}", *rest]) + "."


def lines(account: ImportResult[T], line_of: Callable[[T], Line]) -> Iterator[Line]:
    sections = {
        "Rejected": [
            Line(n.reason, f"Row {n.row}", tone=Tone.DANGER) for n in account.rejected[:_MOST_SHOWN]
        ],
        "Set aside": [Line(n.reason, f"Row {n.row}") for n in account.set_aside[:_MOST_SHOWN]],
        "To be added": [line_of(each) for each in account.added[:_MOST_SHOWN]],
        "Already on file": [line_of(each) for each in account.unchanged[:_MOST_SHOWN]],
    }
    for name, found in sections.items():
        if found:
            yield heading(f"{name}: the first {_MOST_SHOWN}" if len(found) == _MOST_SHOWN else name)
            yield from found
