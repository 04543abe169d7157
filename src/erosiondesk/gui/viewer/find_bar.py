"""Searching a file's text."""

from functools import partial

from PySide6.QtCore import QRectF, Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from erosiondesk.gui.widgets import side_work
from erosiondesk.gui.widgets.labels import ElidedLabel, link_button
from erosiondesk.pages.base import Pages, Rect

Match = tuple[int, QRectF]
_LONGEST_SEARCH = 200


class FindBar(QWidget):
    """A search box. Pages are searched one at a time, so that drawing goes on meanwhile."""

    #: The match to show, as a `Match`.
    found = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._box = QLineEdit(placeholderText="Type, then Enter", maxLength=_LONGEST_SEARCH)
        self._box.setAccessibleName("Find in the document")
        self._status = ElidedLabel()
        self._status.setProperty("role", "muted")
        button = link_button("Next")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._box, 1)
        row.addWidget(self._status, 1)
        row.addWidget(button)
        self.setFocusProxy(self._box)
        self._box.textChanged.connect(self._forget)
        self._box.returnPressed.connect(self._next)
        button.clicked.connect(self._next)
        self._pages: Pages | None = None
        self._forget()

    def search_in(self, pages: Pages | None) -> None:
        self._pages = pages
        self._forget()

    def _forget(self) -> None:
        #: A new list for each search, by which the answers to an earlier one are told apart.
        self.matches: list[Match] = []
        self._current: int | None = None
        self._without_text = 0
        self._status.show_text("")

    def _next(self) -> None:
        if self._current is None and self._box.text().strip():
            self._current = 0
            self._status.show_text("Searching…")
            self._search(0)
        elif self._current is not None and self.matches:
            self._current = (self._current + 1) % len(self.matches)
            self.found.emit(self.matches[self._current])
            self._report()

    def _search(self, number: int) -> None:
        if self._pages and number < len(self._pages.pages):
            add = partial(self._add, self.matches, number)
            work = partial(self._pages.find, number, self._box.text().strip())
            side_work.submit(self, work, add, lambda refusal: add(None))
        else:
            self._report()

    def _add(self, matches: list[Match], number: int, found: list[Rect] | None) -> None:
        if matches is not self.matches:
            return
        is_first = not matches
        self._without_text += found is None
        matches += [
            (number, QRectF(x, y, right - x, bottom - y)) for x, y, right, bottom in found or ()
        ]
        if is_first and matches:
            self.found.emit(matches[0])
        self._search(number + 1)

    def _report(self) -> None:
        text = f"{(self._current or 0) + 1} of {len(self.matches)}" if self.matches else "Not found"
        if self._pages and self._without_text == len(self._pages.pages):
            text = "No text to search"
        elif self._without_text:
            text += f"; pages with no text: {self._without_text}"
        self._status.show_text(text)
