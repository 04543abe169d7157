"""A chart's legend, above it so that it hides nothing, on as many lines as it needs."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from erosiondesk.gui import theme
from erosiondesk.gui.widgets import painting
from erosiondesk.reports.charts.chart import COLORS, Series

_LINE, _SWATCH, _GAP = 20, 26, 16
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
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._series: Sequence[Series] = ()

    def show_series(self, series: Sequence[Series]) -> None:
        self._series = series
        self.setAccessibleName("Legend: " + ", ".join(each.label or each.name for each in series))
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent, /) -> None:
        with QPainter(self) as painter:
            for series, rect in self._places():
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
                    rect.adjusted(_SWATCH - 3, 0, 0, 0),
                    text,
                    self.font(),
                    theme.colors().text,
                )

    def _places(self) -> Iterator[tuple[Series, QRect]]:
        left = top = 0
        for series in self._series:
            width = _SWATCH + self.fontMetrics().horizontalAdvance(series.label or series.name)
            if left and left + width > self.width():
                left, top = 0, top + _LINE
            yield series, QRect(left, top, width, _LINE)
            left += width + _GAP

    def _fit(self) -> None:
        self.setFixedHeight(max((rect.bottom() + 1 for _, rect in self._places()), default=0))
