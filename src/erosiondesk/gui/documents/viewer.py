"""The plan viewer."""

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QHideEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QPushButton, QScrollArea, QWidget

from erosiondesk.gui.documents.attaching import choose_and_attach
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.printing.page_images import PageImages, can_show
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.office.cases import documents
from erosiondesk.office.cases.documents import Document
from erosiondesk.office.core.desk import Desk

_ZOOM_STEP = 1.5
_MAX_ZOOM = 12
_NO_DOCUMENTS = "Attach the plan, as a PDF or a picture, to read it here."
_DAMAGED = "This file is damaged or has a password, so it cannot be shown. It is still kept."


class Viewer(QWidget):
    """A viewer for a case's PDFs and pictures, with paging and zoom."""

    document_choice: Choice
    attach_button: QPushButton
    previous_button: QPushButton
    page_label: QLabel
    next_button: QPushButton
    out_button: QPushButton
    fit_button: QPushButton
    in_button: QPushButton
    scroller: QScrollArea
    sheet: QLabel

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "viewer", Viewer)
        self._documents: dict[int, Document] | None = None
        self._pages = PageImages(b"", "")
        self._page = 0
        self._zoom = 1.0  # A zoom of 1 fits the width.
        self._redraw = QTimer(self, singleShot=True)
        self._redraw.timeout.connect(self._draw)
        self.document_choice.changed.connect(self._load)
        self.attach_button.clicked.connect(
            lambda: choose_and_attach(self, self._desk, self._case_id)
        )
        self.previous_button.clicked.connect(lambda: self._draw(page=self._page - 1))
        self.next_button.clicked.connect(lambda: self._draw(page=self._page + 1))
        self.in_button.clicked.connect(lambda: self._draw(zoom=self._zoom * _ZOOM_STEP))
        self.out_button.clicked.connect(lambda: self._draw(zoom=self._zoom / _ZOOM_STEP))
        self.fit_button.clicked.connect(lambda: self._draw(zoom=1))

    def show_case(self, desk: Desk, case_id: int) -> None:
        """Show a case's documents. The page and zoom are kept unless the documents changed."""
        self._desk = desk
        self._case_id = case_id
        found = {
            d.id: d
            for d in documents.of_case(desk, case_id)
            if can_show(d.suffix) and not d.event_order
        }
        if self._documents is None or found.keys() != self._documents.keys():
            self._documents = found
            pdfs_first = sorted(found.values(), key=lambda d: (d.suffix != ".pdf", -d.id))
            self.document_choice.offer((d.id, d.caption or d.name) for d in pdfs_first)
            with QSignalBlocker(self.document_choice):
                self.document_choice.setCurrentIndex(0)
            self._load()

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._redraw.start()

    def hideEvent(self, event: QHideEvent, /) -> None:
        """Release the open document, which can be large, when the user leaves the screen."""
        if not event.spontaneous():
            self._pages.close()
            self._pages = PageImages(b"", "")
            self._documents = None

    def _load(self) -> None:
        self._pages.close()
        document = (self._documents or {}).get(self.document_choice.value())
        if document:
            self._pages = PageImages(documents.content(self._desk, document), document.suffix)
        else:
            self._pages = PageImages(b"", "")
        self._draw(page=0, zoom=1)

    def _draw(self, page: int | None = None, zoom: float | None = None) -> None:
        count = len(self._pages)
        ratio = self.devicePixelRatioF()
        if page is not None:
            self._page = page
        self._zoom = min(max(zoom or self._zoom, 1 / _ZOOM_STEP), _MAX_ZOOM)
        self.page_label.setText(f"{self._page + 1} of {count}" if count else "")
        self.previous_button.setEnabled(self._page > 0)
        self.next_button.setEnabled(self._page + 1 < count)
        for button in (self.in_button, self.out_button, self.fit_button):
            button.setEnabled(bool(count))
        self.document_choice.setEnabled(bool(count or self._documents))
        width = int((self.scroller.width() - 14) * self._zoom * ratio)
        picture = (
            QPixmap.fromImage(self._pages.draw(self._page, max(width, 50))) if count else QPixmap()
        )
        picture.setDevicePixelRatio(ratio)
        if picture.isNull():
            self.sheet.setMinimumSize(0, 0)
            self.sheet.setText(_DAMAGED if self._documents else _NO_DOCUMENTS)
        else:
            self.sheet.setPixmap(picture)
            self.sheet.setMinimumSize(picture.deviceIndependentSize().toSize())
