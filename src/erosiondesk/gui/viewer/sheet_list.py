"""The thumbnails of a file's pages."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPaintEvent, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from erosiondesk.gui.widgets import side_work
from erosiondesk.gui.widgets.images import to_qimage
from erosiondesk.pages.base import Pages, Unreadable

_THUMBNAIL = QSize(84, 64)


class SheetList(QListWidget):
    """A column of thumbnails. Only those in view are drawn, one at a time."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setIconSize(_THUMBNAIL)
        self.setGridSize(_THUMBNAIL + QSize(10, 32))
        self.setFixedWidth(_THUMBNAIL.width() + 28)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pages: Pages | None = None
        self._asked: set[int] = set()
        self._is_waiting = False

    def show_pages(self, pages: Pages | None) -> None:
        self._pages = pages
        self._asked = set()
        blank = QPixmap(_THUMBNAIL)
        blank.fill(Qt.GlobalColor.transparent)
        with QSignalBlocker(self):
            self.clear()
            for page in pages.pages if pages else ():
                QListWidgetItem(QIcon(blank), page.name, self)

    def paintEvent(self, event: QPaintEvent, /) -> None:
        super().paintEvent(event)
        if self._is_waiting or not self._pages:
            return
        view = self.viewport().rect()
        for row in range(self.count()):
            if row not in self._asked and self.visualItemRect(self.item(row)).intersects(view):
                self._asked.add(row)
                self._is_waiting = True
                show = partial(self._show, self._pages, row)
                side_work.submit(self, partial(_draw, self._pages, row), show)
                return

    def _show(self, pages: Pages, row: int, image: QImage) -> None:
        self._is_waiting = False
        if pages is self._pages and not image.isNull():
            icon = QIcon(QPixmap.fromImage(image))
            icon.addPixmap(QPixmap.fromImage(image), QIcon.Mode.Selected)
            self.item(row).setIcon(icon)
        self.viewport().update()


def _draw(pages: Pages, number: int) -> QImage:
    """The image is null for a page that cannot be drawn. Going to that page says why."""
    try:
        return to_qimage(pages.draw_to_fit(number, 2 * _THUMBNAIL.width(), 2 * _THUMBNAIL.height()))
    except Unreadable:
        return QImage()
