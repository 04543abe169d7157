"""A chart's legend, and the color and pen of each series."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from erosiondesk.gui import theme
from erosiondesk.gui.widgets import painting
from erosiondesk.reports.charts.chart import COLORS, Series

_LINE_HEIGHT = 20
_SWATCH_WIDTH = 26
_GAP = 16
#: The series for the dots that mark enforcement steps.
STEPS = Series("Steps of enforcement", "dots", len(COLORS) - 1)


def color_of(series: Series) -> QColor:
    color = QColor(COLORS[series.color % len(COLORS)])
    return color.lighter(125) if theme.colors() is theme.DARK else color


def pen_of(series: Series, width: float = 2) -> QPen:
    pen = QPen(
        color_of(series),
        width,
        Qt.PenStyle.DashLine if series.style == "dashes" else Qt.PenStyle.SolidLine,
    )
    pen.setCosmetic(True)
    return pen


class Legend(QWidget):
    """A legend that sits above the plot, so it hides nothing, and wraps as needed."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._series: Sequence[Series] = ()

    def show_series(self, series: Sequence[Series]) -> None:
        self._series = series
        self.setAccessibleName("Legend: " + ", ".join(each.label or each.name for each in series))
        self._fit_height()
        self.update()

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        self._fit_height()

    def paintEvent(self, event: QPaintEvent, /) -> None:
        with QPainter(self) as painter:
            for series, rect in self._entry_rects():
                middle = QPoint(rect.left() + 9, rect.center().y() + 1)
                if series.style in ("line", "dashes"):
                    painter.setPen(pen_of(series))
                    painter.drawLine(middle - QPoint(9, 0), middle + QPoint(9, 0))
                else:
                    swatch = QRect(middle.x() - 5, middle.y() - 6, 11, 11)
                    painting.box(
                        painter, swatch, color_of(series), 6 if series.style == "dots" else 2
                    )
                text = series.label or series.name
                painting.line_of_text(
                    painter,
                    rect.adjusted(_SWATCH_WIDTH - 3, 0, 0, 0),
                    text,
                    self.font(),
                    theme.colors().text,
                )

    def _entry_rects(self) -> Iterator[tuple[Series, QRect]]:
        left = top = 0
        for series in self._series:
            width = _SWATCH_WIDTH + self.fontMetrics().horizontalAdvance(
                series.label or series.name
            )
            if left and left + width > self.width():
                left, top = 0, top + _LINE_HEIGHT
            yield series, QRect(left, top, width, _LINE_HEIGHT)
            left += width + _GAP

    def _fit_height(self) -> None:
        self.setFixedHeight(max((rect.bottom() + 1 for _, rect in self._entry_rects()), default=0))
