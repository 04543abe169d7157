"""A map that can be panned, zoomed and clicked."""

from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from erosiondesk.geo.drawing import Marker, View, svg_of, view_of
from erosiondesk.geo.place import Place
from erosiondesk.geo.shapes import Geometry, Shapes
from erosiondesk.gui import theme
from erosiondesk.gui.widgets import side_work

_CLOSEST, _FARTHEST = 0.2, 5000.0
_STEP, _KEY_PIXELS, _DRAG_PIXELS = 1.4, 60, 4
_ARROWS = {
    Qt.Key.Key_Left: QPointF(1, 0),
    Qt.Key.Key_Right: QPointF(-1, 0),
    Qt.Key.Key_Up: QPointF(0, 1),
    Qt.Key.Key_Down: QPointF(0, -1),
}
_ZOOMS = {Qt.Key.Key_Plus: _STEP, Qt.Key.Key_Equal: _STEP, Qt.Key.Key_Minus: 1 / _STEP}
_Contents = tuple[Mapping[str, Shapes], Sequence[Marker], Geometry]


def _drawn(view: View, contents: _Contents, ratio: float) -> tuple[View, QImage]:
    image = QImage(
        round(view.width * ratio), round(view.height * ratio), QImage.Format.Format_RGB32
    )
    with QPainter(image) as painter:
        QSvgRenderer(svg_of(view, *contents).encode()).render(painter)
    return view, image


class MapView(QWidget):
    """It is drawn off the window's thread. Until then, the last drawing is moved and stretched."""

    #: The `Place` that was clicked, or that was in the middle when Enter was pressed.
    clicked = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName("Map")
        self.setAccessibleDescription("Arrows move it, + and - zoom, and Enter picks its middle.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._contents: _Contents = ({}, (), None)
        #: What to fit in the view, until the user moves it.
        self._to_fit: Geometry = None
        self._view: View | None = None
        self._shown: tuple[View, QImage] | None = None
        self._is_stale = self._is_drawing = False
        self._pressed = self._last = QPointF()

    @property
    def view(self) -> View | None:
        width, height = max(self.width(), 1), max(self.height(), 1)
        if self._to_fit is not None:
            return view_of(self._to_fit, width, height)
        return self._view and replace(self._view, width=width, height=height)

    @property
    def markers(self) -> Sequence[Marker]:
        return self._contents[1]

    @property
    def is_drawn(self) -> bool:
        is_current = self._shown is not None and self._shown[0] == self.view
        return is_current and not (self._is_stale or self._is_drawing)

    def show_map(
        self, layers: Mapping[str, Shapes], markers: Sequence[Marker], chosen: Geometry = None
    ) -> None:
        self._contents, self._is_stale = (layers, markers, chosen), True
        self.update()

    def fit(self, shapes: Geometry) -> None:
        self._to_fit = shapes
        self.update()

    def pan_by(self, pixels: QPointF) -> None:
        if view := self.view:
            center = view.place_at(view.width / 2 - pixels.x(), view.height / 2 - pixels.y())
            if abs(center.latitude) < 85:
                self._move_to(replace(view, center=center))

    def zoom_by(self, factor: float, at: QPointF | None = None) -> None:
        if view := self.view:
            scale = min(max(view.feet_per_pixel / factor, _CLOSEST), _FARTHEST)
            self._move_to(replace(view, feet_per_pixel=scale))
            if at is not None:
                offset = at - QRectF(self.rect()).center()
                self.pan_by(offset * (1 - view.feet_per_pixel / scale))

    def paintEvent(self, event: QPaintEvent, /) -> None:
        if not (view := self.view):
            return
        if not (self.is_drawn or self._is_drawing):
            self._is_stale, self._is_drawing = False, True
            work = partial(_drawn, view, self._contents, self.devicePixelRatioF())
            side_work.submit(self, work, self._keep)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colors().page)
            if self._shown:
                old, image = self._shown
                size = old.feet_per_pixel / view.feet_per_pixel
                area = QRectF(0, 0, old.width * size, old.height * size)
                area.moveCenter(QPointF(*view.pixel_of(old.center)))
                painter.drawImage(area, image)
            if self.hasFocus():
                painter.setPen(theme.LIGHT.accent)
                middle = QRectF(self.rect()).center()
                for arm in (QPointF(6, 0), QPointF(0, 6)):
                    painter.drawLine(middle - arm, middle + arm)

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        self.zoom_by(_STEP ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        self._pressed = self._last = event.position()

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        self.pan_by(event.position() - self._last)
        self._last = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        at = event.position()
        if (view := self.view) and (at - self._pressed).manhattanLength() < _DRAG_PIXELS:
            self.clicked.emit(view.place_at(at.x(), at.y()))

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS:
            self.pan_by(_ARROWS[key] * _KEY_PIXELS)
        elif key in _ZOOMS:
            self.zoom_by(_ZOOMS[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (view := self.view):
            self.clicked.emit(view.center)
        else:
            super().keyPressEvent(event)

    def is_near(self, one: Place, other: Place) -> bool:
        """Whether a click on one would be taken for a click on the other's symbol."""
        return self.view is not None and one.feet_to(other) <= 10 * self.view.feet_per_pixel

    def _move_to(self, view: View) -> None:
        self._view, self._to_fit = view, None
        self.update()

    def _keep(self, shown: tuple[View, QImage]) -> None:
        self._shown, self._is_drawing = shown, False
        self.update()
