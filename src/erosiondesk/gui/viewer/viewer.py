"""The viewer: a choice of files, their pages, and the controls that move around them."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from functools import partial
from pathlib import Path

from msgspec import Struct
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QKeySequence,
    QPainter,
    QShortcut,
    QShowEvent,
    QTransform,
)
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QWidget

from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.viewer.canvas import ZOOM_STEP, Canvas
from erosiondesk.gui.viewer.find_bar import FindBar, Match
from erosiondesk.gui.viewer.sheet_list import SheetList
from erosiondesk.gui.widgets import side_work
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.documents import documents
from erosiondesk.office.documents.documents import Document
from erosiondesk.pages.base import Page, Pages
from erosiondesk.pages.opening import open_pages
from erosiondesk.pages.overlay import Overlay
from erosiondesk.problems import Refused

_HIGHLIGHT = QColor(255, 200, 0, 110)


class Viewable(Struct, frozen=True):
    """A file that the viewer can show."""

    key: Hashable
    title: str
    #: It is called on the drawing thread.
    open: Callable[[], AbstractContextManager[Pages]]
    #: Shown beneath the page.
    about: str = ""

    @classmethod
    def of(cls, desk: Desk, source: Document | Path, about: str = "") -> "Viewable":
        if isinstance(source, Document):
            return cls(source.id, source.title, partial(documents.opened, desk, source), about)
        return cls.of_file(source, about)

    @classmethod
    def of_file(cls, path: Path, about: str = "") -> "Viewable":
        return cls(path, path.name, lambda: closing(open_pages(path, path.suffix.lower())), about)


class Viewer(QWidget):
    """Shows one page of one file. While it is hidden, the file is closed and its place is kept."""

    #: Another file or page is in view, or none is.
    page_changed = Signal()

    file_choice: Choice
    #: For the buttons of whatever the viewer is part of.
    tools: QHBoxLayout
    sheets_button: QPushButton
    previous_button: QPushButton
    page_label: QLabel
    next_button: QPushButton
    out_button: QPushButton
    fit_button: QPushButton
    in_button: QPushButton
    rotate_button: QPushButton
    find_button: QPushButton
    find_bar: FindBar
    sheets: SheetList
    canvas: Canvas
    note_bar: QFrame
    note: Banner
    note_buttons: QHBoxLayout
    about: QLabel

    def __init__(self, parent: QWidget | None = None, if_none: str = "") -> None:
        super().__init__(parent)
        load_form(self, "viewer", Viewer)
        self._if_none = if_none
        self._files: dict[Hashable, Viewable] = {}
        self._open_files = ExitStack()
        self._pages: Pages | None = None
        self.key: Hashable = None
        self.number = 0
        #: The file drawn beneath, and how many pages further on its matching page is.
        self._beneath: tuple[Hashable, int] | None = None
        self._beneath_pages: Pages | None = None
        self._once_open: Callable[[], object] = lambda: None
        for part in (self.find_bar, self.sheets, self.note_bar, self.about):
            part.hide()
        self.canvas.markup.append(self._paint_matches)
        self.setFocusProxy(self.canvas)
        self._connect()
        self._reopen()

    @property
    def page(self) -> Page | None:
        return self._pages.pages[self.number] if self._pages else None

    @property
    def is_overlaid(self) -> bool:
        return self._beneath is not None

    def offer(self, files: Sequence[Viewable]) -> None:
        """Set the files to choose from. The one in view stays, if it is among them."""
        self._files = {each.key: each for each in files}
        self.file_choice.offer((each.key, each.title) for each in files)
        self.file_choice.setEnabled(bool(files))
        self.show_file(self.file_choice.value())

    def show_file(
        self, key: Hashable, number: int | None = None, then: Callable[[], object] = lambda: None
    ) -> None:
        """Show one of the files on offer, and call `then` once that page is in view."""
        with QSignalBlocker(self.file_choice):
            self.file_choice.set_value(key)
        key = self.file_choice.value()
        about = self._files[key].about if self._files else ""
        self.about.setText(about)
        self.about.setVisible(bool(about))
        if key != self.key:
            self.key, self.number, self._beneath, self._once_open = key, number or 0, None, then
            self.canvas.set_upright()
            self.canvas.fit()
            self._reopen()
        elif self._pages:
            self.go_to(self.number if number is None else number)
            then()

    def go_to(self, number: int) -> None:
        if self._pages and number != self.number and 0 <= number < len(self._pages.pages):
            self.number = number
            self._show_page(keep_view=False)

    def overlay(self, key: Hashable, number: int = 0) -> None:
        """Draw that page of another file beneath this one. With a key of None, stop."""
        self._beneath = (key, number - self.number) if key in self._files else None
        self._reopen()

    def show_note(self, text: str, tone: Tone = Tone.INFO) -> None:
        """Show text over the foot of the page, where it moves nothing."""
        self.note.show_text(text, tone)
        self.note_bar.setVisible(bool(text))

    def add_key(self, keys: Sequence[str], action: Callable[[], object]) -> None:
        """Add a key that works while the page has the focus."""
        shortcut = QShortcut(self.canvas)
        shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        shortcut.setKeys([QKeySequence(each) for each in keys])
        shortcut.activated.connect(action)

    def showEvent(self, event: QShowEvent, /) -> None:
        if not event.spontaneous():
            self._reopen()

    def hideEvent(self, event: QHideEvent, /) -> None:
        if not event.spontaneous():
            self._close()

    def _connect(self) -> None:
        self.file_choice.changed.connect(lambda: self.show_file(self.file_choice.value()))
        self.previous_button.clicked.connect(lambda: self.go_to(self.number - 1))
        self.next_button.clicked.connect(lambda: self.go_to(self.number + 1))
        self.in_button.clicked.connect(lambda: self.canvas.zoom_by(ZOOM_STEP))
        self.out_button.clicked.connect(lambda: self.canvas.zoom_by(1 / ZOOM_STEP))
        self.fit_button.clicked.connect(self.canvas.fit)
        self.rotate_button.clicked.connect(lambda: self.canvas.rotate(1))
        self.sheets_button.toggled.connect(self.sheets.setVisible)
        self.sheets.currentRowChanged.connect(self.go_to)
        self.find_button.toggled.connect(self._show_find_bar)
        self.find_bar.found.connect(self._show_match)
        for button, keys in {
            self.previous_button: ["PgUp"],
            self.next_button: ["PgDown"],
            self.in_button: ["+", "="],
            self.out_button: ["-"],
            self.fit_button: ["0"],
            self.rotate_button: ["R"],
            self.find_button: ["F"],
        }.items():
            self.add_key(keys, button.click)

    def _close(self) -> None:
        self._pages = self._beneath_pages = None
        self.canvas.show_message("" if self._files else self._if_none)
        self.sheets.show_pages(None)
        self.find_bar.search_in(None)
        side_work.submit(self, self._open_files.close)
        self._open_files = ExitStack()

    def _reopen(self) -> None:
        self._close()
        self._show_page()
        keys = [self.key, self._beneath[0] if self._beneath else None]
        files = [self._files[key] for key in keys if key in self._files]
        if files and self.isVisible():
            stack = self._open_files
            work = partial(_open, stack, files)
            side_work.submit(
                self, work, partial(self._opened, stack), partial(self._refused, stack)
            )

    def _opened(self, stack: ExitStack, opened: list[Pages]) -> None:
        if stack is self._open_files:
            self._pages, self._beneath_pages, *_ = *opened, None
            self.number = min(self.number, len(opened[0].pages) - 1)
            self.sheets.show_pages(self._pages)
            self.find_bar.search_in(self._pages)
            self._show_page()
            then, self._once_open = self._once_open, lambda: None
            then()

    def _refused(self, stack: ExitStack, refusal: Refused) -> None:
        if stack is self._open_files:
            self.canvas.show_message(str(refusal))

    def _show_page(self, *, keep_view: bool = True) -> None:
        pages, count = self._pages, len(self._pages.pages) if self._pages else 0
        is_unmatched = False
        if pages and self._beneath and self._beneath_pages:
            other = self.number + self._beneath[1]
            if 0 <= other < len(self._beneath_pages.pages):
                pages = Overlay(pages, self._beneath_pages, other)
            else:
                self._beneath, is_unmatched = None, True
        if pages:
            self.canvas.show_page(pages, self.number, keep_view=keep_view)
        with QSignalBlocker(self.sheets):
            self.sheets.setCurrentRow(self.number)
        self.page_label.setText(f"{self.number + 1} of {count}" if count else "")
        self.previous_button.setEnabled(0 < self.number < count)
        self.next_button.setEnabled(self.number + 1 < count)
        for button in (self.in_button, self.out_button, self.fit_button, self.rotate_button):
            button.setEnabled(bool(count))
        self.page_changed.emit()
        if is_unmatched:
            self.show_note("The other file has no such page, so nothing is overlaid.", Tone.WARNING)

    def _show_find_bar(self, is_shown: bool) -> None:
        self.find_bar.setVisible(is_shown)
        (self.find_bar if is_shown else self.canvas).setFocus()

    def _show_match(self, match: Match) -> None:
        self.go_to(match[0])
        self.canvas.bring_into_view(match[1].center())

    def _paint_matches(self, painter: QPainter, transform: QTransform) -> None:
        for number, place in self.find_bar.matches if self.find_bar.isVisible() else ():
            if number == self.number:
                painter.fillRect(transform.mapRect(place).adjusted(-2, -2, 2, 2), _HIGHLIGHT)


def _open(stack: ExitStack, files: Sequence[Viewable]) -> list[Pages]:
    return [stack.enter_context(each.open()) for each in files]
