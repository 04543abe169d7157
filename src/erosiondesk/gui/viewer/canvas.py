"""The surface on which a page is zoomed, panned and rotated."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import delete

from erosiondesk.gui import theme
from erosiondesk.gui.viewer.tiles import Tiles
from erosiondesk.gui.widgets import painting
from erosiondesk.pages.base import Pages

ZOOM_STEP = 1.4
#: In screen pixels to the point. At this zoom an inch of the sheet is about six on the screen.
_MAX_ZOOM = 8
_MARGIN = 6
_WHEEL_NOTCH = 120
_ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(80, 0),
    Qt.Key.Key_Right: QPointF(-80, 0),
    Qt.Key.Key_Up: QPointF(0, 80),
    Qt.Key.Key_Down: QPointF(0, -80),
}


class Canvas(QWidget):
    """Shows one page. Dragging always pans, so a click is free for measuring and pinning."""

    #: Each gives a place on the page, as a `QPointF` in points.
    clicked = Signal(object)
    double_clicked = Signal(object)
    hovered = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(120, 90)
        #: Each paints over the page, given the transform from the page to this widget.
        self.markup: list[Callable[[QPainter, QTransform], None]] = []
        self.message = ""
        self.is_drawn = False
        self._tiles: Tiles | None = None
        self._quarter_turns = 0
        self._zoom = 1.0
        self._center = QPointF()
        self._is_fitted = True
        self._pressed_at: QPointF | None = None
        self._is_dragging = False

    @property
    def transform(self) -> QTransform:
        moved = QTransform().translate(self.width() / 2, self.height() / 2)
        turned = moved.rotate(90 * self._quarter_turns).scale(self._zoom, self._zoom)
        exact = turned.translate(-self._center.x(), -self._center.y())
        # With its corner on a whole pixel, a page that fits is not blurred.
        return exact * QTransform.fromTranslate(-(exact.dx() % 1), -(exact.dy() % 1))

    def show_page(self, pages: Pages, number: int, *, keep_view: bool = False) -> None:
        self.show_message("")
        self._tiles = Tiles(self, pages, number)
        self._tiles.arrived.connect(self.update)
        self._tiles.failed.connect(self.show_message, Qt.ConnectionType.QueuedConnection)
        if self._is_fitted or not keep_view:
            self.fit()

    def show_message(self, text: str) -> None:
        """Show text in place of a page."""
        if self._tiles:
            delete(self._tiles)  # Whatever it has asked for is then ignored.
        self._tiles = None
        self.is_drawn = False
        self.message = text
        self.setAccessibleDescription(text)
        self.update()

    def fit(self) -> None:
        if self._tiles:
            self._zoom = self._fitted_zoom()
            self._look_at(self._tiles.outline.center())
        self._is_fitted = True

    def rotate(self, quarter_turns: int = 1) -> None:
        self._quarter_turns = (self._quarter_turns + quarter_turns) % 4
        if self._is_fitted:
            self.fit()
        self.update()

    def set_upright(self) -> None:
        self.rotate(-self._quarter_turns)

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        """Zoom so that what is at that point of the widget, or else in its middle, stays there."""
        at = QRectF(self.rect()).center() if at is None else at
        anchor = self._on_page(at)
        fitted = self._fitted_zoom()
        self._zoom = min(max(self._zoom * factor, fitted / ZOOM_STEP), max(_MAX_ZOOM, fitted * 2))
        self._look_at(self._center + anchor - self._on_page(at))

    def pan_by(self, pixels: QPointF) -> None:
        self._look_at(self._on_page(QRectF(self.rect()).center() - pixels))

    def bring_into_view(self, place: QPointF) -> None:
        """Center on a place on the page, close enough to read what is there."""
        self._zoom = max(self._zoom, 1)
        self._look_at(place)

    def paintEvent(self, event: QPaintEvent, /) -> None:
        colors = theme.colors()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colors.neutral_soft)
            images = []
            if self._tiles:
                ratio = self.devicePixelRatioF()
                area = self.transform.inverted()[0].mapRect(QRectF(self.rect()))
                images = self._tiles.images(area, self._zoom * ratio, self._fitted_zoom() * ratio)
                self.is_drawn = self.is_drawn or bool(images)
            if not self.is_drawn:
                painter.setPen(colors.muted)
                flags = painting.CENTER.value | Qt.TextFlag.TextWordWrap.value
                painter.drawText(
                    self.rect().adjusted(20, 0, -20, 0), flags, self.message or "Drawing…"
                )
                return
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setTransform(self.transform)
            for place, image in images:
                painter.drawImage(place, image)
            painter.resetTransform()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for paint in self.markup:
                paint(painter, self.transform)

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        if self._is_fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / _WHEEL_NOTCH), event.position())
        elif not self._is_fitted:
            self.pan_by(QPointF(event.angleDelta()) * 0.7)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() in _ARROWS:
            self.pan_by(_ARROWS[event.key()])
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        self._pressed_at = event.position()
        self._is_dragging = False

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if self._pressed_at is None:
            self.hovered.emit(self._on_page(event.position()))
            return
        moved = event.position() - self._pressed_at
        if self._is_dragging or moved.manhattanLength() >= QApplication.startDragDistance():
            self._is_dragging = True
            self._pressed_at = event.position()
            self.pan_by(moved)

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        is_click = self._pressed_at is not None and not self._is_dragging
        self._pressed_at = None
        place = self._on_page(event.position())
        is_on_page = self._tiles and self._tiles.outline.contains(place)
        if is_click and is_on_page and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(place)

    def mouseDoubleClickEvent(self, event: QMouseEvent, /) -> None:
        self.double_clicked.emit(self._on_page(event.position()))

    def _on_page(self, point: QPointF) -> QPointF:
        place: QPointF = self.transform.inverted()[0].map(point)
        return place

    def _fitted_zoom(self) -> float:
        if not self._tiles:
            return self._zoom
        size = self._tiles.outline.size()
        size = size.transposed() if self._quarter_turns % 2 else size
        room = self.rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        return min(room.width() / size.width(), room.height() / size.height())

    def _look_at(self, place: QPointF) -> None:
        """The middle of the widget stays on the page, so that the page cannot be lost."""
        if self._tiles:
            page = self._tiles.page
            x, y = min(max(place.x(), 0), page.width), min(max(place.y(), 0), page.height)
            self._center = QPointF(x, y)
            self._is_fitted = False
            self.update()
