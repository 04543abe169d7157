"""A PDF's pages, one beneath another, as wide as there is room for."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QVBoxLayout, QWidget

from erosiondesk.gui.printing.page_images import PageImages
from erosiondesk.gui.widgets.labels import label

_MOST_PAGES = 12


class PagesView(QScrollArea):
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
        pages, ratio, scrolled = (
            PageImages(self.pdf, ".pdf"),
            self.devicePixelRatioF(),
            self.verticalScrollBar().value(),
        )
        column = QVBoxLayout(sheets := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        for number in range(min(len(pages), _MOST_PAGES)):
            picture = QPixmap.fromImage(
                pages.draw(number, int(max(self.viewport().width() - 2, 50) * ratio))
            )
            picture.setDevicePixelRatio(ratio)
            column.addWidget(QLabel(pixmap=picture))
        if len(pages) > _MOST_PAGES:
            column.addWidget(label(f"The first {_MOST_PAGES} of {len(pages)} pages.", "muted"))
        column.addStretch()
        pages.close()
        self.setWidget(sheets)
        self.verticalScrollBar().setValue(scrolled)
