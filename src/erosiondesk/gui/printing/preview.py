"""A scrolling preview of a PDF."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QVBoxLayout, QWidget

from erosiondesk.gui.printing.page_images import PageImages
from erosiondesk.gui.widgets.labels import label

_MAX_PAGES = 12


class PagesView(QScrollArea):
    """A view of a PDF's first pages, one beneath another, scaled to fit its width."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, widgetResizable=True)
        self.setAccessibleName("Preview")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.pdf = b""
        self._redraw = QTimer(self, singleShot=True)
        self._redraw.timeout.connect(self._draw)

    def show_pdf(self, pdf: bytes) -> None:
        self.pdf = pdf
        self._draw()

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._redraw.start()

    def _draw(self) -> None:
        pages = PageImages(self.pdf, ".pdf")
        ratio = self.devicePixelRatioF()
        scrolled = self.verticalScrollBar().value()
        sheets = QWidget()
        column = QVBoxLayout(sheets)
        column.setContentsMargins(0, 0, 0, 0)
        for number in range(min(len(pages), _MAX_PAGES)):
            picture = QPixmap.fromImage(
                pages.draw(number, int(max(self.viewport().width() - 2, 50) * ratio))
            )
            picture.setDevicePixelRatio(ratio)
            column.addWidget(QLabel(pixmap=picture))
        if len(pages) > _MAX_PAGES:
            column.addWidget(label(f"The first {_MAX_PAGES} of {len(pages)} pages.", "muted"))
        column.addStretch()
        pages.close()
        self.setWidget(sheets)
        self.verticalScrollBar().setValue(scrolled)
