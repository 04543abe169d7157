"""A scrolling preview of a PDF."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QVBoxLayout, QWidget

from erosiondesk.gui.widgets.images import to_qimage
from erosiondesk.gui.widgets.labels import label
from erosiondesk.pages.opening import open_pages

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
        if not self.pdf:
            return
        pages = open_pages(self.pdf, ".pdf")
        count = len(pages.pages)
        ratio = self.devicePixelRatioF()
        scrolled = self.verticalScrollBar().value()
        sheets = QWidget()
        column = QVBoxLayout(sheets)
        column.setContentsMargins(0, 0, 0, 0)
        width = int(max(self.viewport().width() - 2, 50) * ratio)
        for number in range(min(count, _MAX_PAGES)):
            picture = QPixmap.fromImage(to_qimage(pages.draw_to_fit(number, width, 2 * width)))
            picture.setDevicePixelRatio(ratio)
            column.addWidget(QLabel(pixmap=picture))
        if count > _MAX_PAGES:
            column.addWidget(label(f"The first {_MAX_PAGES} of {count} pages.", "muted"))
        column.addStretch()
        pages.close()
        self.setWidget(sheets)
        self.verticalScrollBar().setValue(scrolled)
