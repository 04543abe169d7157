"""The plot widget, drawn with pyqtgraph, and its axes."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from math import isnan
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QCursor, QFontMetrics
from PySide6.QtWidgets import QToolTip, QVBoxLayout, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.gui import theme
from erosiondesk.gui.charts.legend import STEPS, color_of, pen_of
from erosiondesk.gui.widgets.labels import tooltip
from erosiondesk.office.core.listing import Column
from erosiondesk.reports.charts.chart import Chart, Series
from erosiondesk.reports.charts.date_marks import month_labels, spacing
from erosiondesk.reports.output.table import shown

#: With more enforcement steps than this, they are named only in the tooltip.
_MAX_LABELED_MARKS = 10


class _DateAxis(pg.AxisItem):  # type: ignore[misc]
    """An axis whose positions are date ordinals. It labels days, months or years, as they fit."""

    by_month = False
    _labels: Mapping[int, str] = {}

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[int, list[int]]]:
        first, last = _day_at(low), _day_at(max(high - 1, low))
        if self.by_month:
            labels = month_labels(first, last, pixels)
        else:
            interval = spacing(first, last, max(int(pixels // 68), 2))
            labels = {day: interval.name(day) for day in interval.between(first, last)}
        mid_bar = 15 if self.by_month else 0
        self._labels = {day.toordinal() + mid_bar: text for day, text in labels.items()}
        return [(1, list(self._labels))]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [self._labels.get(int(value), "") for value in values]


def _day_at(position: float) -> date:
    return date.fromordinal(max(int(position), 1))


class _ValueAxis(pg.AxisItem):  # type: ignore[misc]
    """An axis of whole numbers, with an optional prefix such as a dollar sign."""

    prefix = ""

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[int, int]]:
        """Space the ticks by a whole, round number: 1, 2 or 5 times a power of ten."""
        steps = (digit * 10**power for power in range(15) for digit in (1, 2, 5))
        return [(next(n for n in steps if (high - low) / n <= max(pixels / 44, 2)), 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [self._format(value) for value in values]

    def fit(self, top: float) -> None:
        """Make room for the widest number, which would otherwise run into the axis's label."""
        self.setWidth(QFontMetrics(theme.font(12)).horizontalAdvance(self._format(top)) + 40)

    def _format(self, value: float) -> str:
        sign = "-" if value < 0 else ""
        return f"{sign}{self.prefix}{abs(value):,.0f}"


class Plot(QWidget):
    """A widget that draws any `Chart`, with a tooltip on hover and a signal on click."""

    #: A row of the chart, and the series under the mouse if there is one.
    clicked = Signal(int, object)
    _chart: Chart | None = None  # Qt can send `changeEvent` before `__init__` has finished.

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._date_axis = _DateAxis("bottom")
        self._value_axis = _ValueAxis("left")
        self.view = pg.PlotWidget(
            axisItems={"bottom": self._date_axis, "left": self._value_axis}, enableMenu=False
        )
        self.view.setMouseEnabled(x=False, y=False)
        self.view.hideButtons()
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Keyboard users have the table view.
        self.view.disableAutoRange()
        self.view.setCursor(Qt.CursorShape.PointingHandCursor)
        self.view.scene().sigMouseMoved.connect(self._hover)
        self.view.scene().sigMouseClicked.connect(self._click)
        self._value_axis.enableAutoSIPrefix(False)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view)
        self._edges: list[float] = []
        #: By series name: the left, width, bottom and height of its bar in each row.
        self._bars: dict[str, list[tuple[float, float, float, float]]] = {}

    def show_chart(self, chart: Chart) -> None:
        self._chart = chart
        self._edges = chart.edges()
        self._bars = {}
        self.view.clear()
        self._apply_style(chart)
        self._add_bars(chart)
        for series in chart.series:
            if series.name not in self._bars:
                self._add_curve(chart, series)
        tops = [bottom + height for bars in self._bars.values() for *_, bottom, height in bars]
        tops += [y for each in chart.series for y in chart.drawn(each.name) if not isnan(y)]
        top = max([1, *tops]) * 1.12
        self._add_marks(chart, top)
        self._value_axis.fit(top)
        self.view.setRange(
            xRange=(self._edges[0], self._edges[-1]),
            yRange=(min([-top / 60, *tops]), top),
            padding=0,
        )
        self.setAccessibleName(f"{chart.title}. Press Table for its figures.")

    def tooltip_text(self, row: int) -> str:
        """The tooltip text for one row of the chart."""
        chart = self._chart
        assert chart
        column = Column("", chart.field_type)
        label = chart.label(row)
        figures = zip(chart.frame.columns, chart.figures(row), strict=True)
        hide_zeros = len(self._bars) > 2
        lines = [
            f"{name}: {shown(n, column)}" for name, n in figures if n or (n == 0 and not hide_zeros)
        ]
        if isinstance(label, date):
            return "\n".join(
                filter(None, [formatting.full_date(label), *lines, chart.marks.get(label)])
            )
        return "\n".join([label, *lines])

    def changeEvent(self, event: QEvent, /) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._chart:
            self.show_chart(self._chart)

    def _apply_style(self, chart: Chart) -> None:
        colors = theme.colors()
        self.view.setBackground(colors.card)
        for axis in (self._date_axis, self._value_axis):
            axis.setPen(colors.edge)
            axis.setTextPen(colors.muted)
            axis.setTickFont(theme.font(12))
        self._value_axis.prefix = "$" if chart.field_type is FieldType.MONEY else ""
        self._value_axis.setGrid(70)
        self._value_axis.setZValue(-1000)
        self._value_axis.setLabel(chart.unit, color=colors.muted)
        self._date_axis.by_month = chart.step == "Month"
        groups = None
        if not chart.is_dated:
            groups = [
                (row + 0.5, name.replace(" day", "\nday"))
                for row, name in enumerate(chart.frame.index)
            ]
        self._date_axis.setTicks([groups] if groups else None)
        # The names of groups and months take two lines, so that they never touch.
        self._date_axis.setHeight(None if chart.step == "Day" else 38)
        self._highlight = pg.LinearRegionItem(
            movable=False, brush=colors.hover, pen=pg.mkPen(colors.border)
        )
        self._highlight.setZValue(-100)
        self._highlight.hide()
        self.view.addItem(self._highlight)

    def _add_bars(self, chart: Chart) -> None:
        bottoms = [0.0] * len(chart.frame)
        beside = [series for series in chart.series if series.style == "beside"]
        for series in (each for each in chart.series if each.style in ("bars", "beside")):
            slots = len(beside) if series in beside else 1
            slot = beside.index(series) if series in beside else 0
            heights = [0 if isnan(y) else y for y in chart.drawn(series.name)]
            bars = [
                (
                    left + (right - left) * (0.14 + 0.72 * slot / slots),
                    (right - left) * 0.72 / slots,
                    bottom,
                    height,
                )
                for (left, right), bottom, height in zip(
                    pairwise(self._edges), bottoms, heights, strict=True
                )
            ]
            self._bars[series.name] = bars
            if series.style == "bars":
                bottoms = [bottom + height for bottom, height in zip(bottoms, heights, strict=True)]
            if drawn := [bar for bar in bars if bar[3]]:
                x0, widths, y0, drawn_heights = map(list, zip(*drawn, strict=True))
                geometry = {"x0": x0, "width": widths, "y0": y0, "height": drawn_heights}
                # A line between the parts of a stack tells them apart without their colors.
                pen = pg.mkPen(theme.colors().card if len(bars) < 60 else None)
                self.view.addItem(pg.BarGraphItem(**geometry, brush=color_of(series), pen=pen))

    def _add_curve(self, chart: Chart, series: Series) -> None:
        heights = chart.drawn(series.name)
        if series.style == "dots":
            middles = [(left + right) / 2 for left, right in pairwise(self._edges)]
            self._add_dots(
                [(x, y) for x, y in zip(middles, heights, strict=True) if not isnan(y)], series
            )
            return
        curve = self._add_step_curve(heights, series)
        if series.style == "band":
            floor = self._add_step_curve(
                chart.drawn(series.floor) if series.floor else [0] * len(heights), series
            )
            fill = QColor(color_of(series))
            fill.setAlpha(80)
            self.view.addItem(pg.FillBetweenItem(floor, curve, fill))

    def _add_step_curve(self, heights: Sequence[float], series: Series) -> Any:
        """Add and return a curve that is level across each row. A repeated value adds no point."""
        xs, ys = [self._edges[0]], [heights[0]]
        for edge, (before, height) in zip(self._edges[1:], pairwise(heights), strict=False):
            if height != before:
                xs += [edge, edge]
                ys += [before, height]
        # Qt is slow to draw a wide line with many corners.
        pen = pen_of(series, 2 if len(xs) < 400 else 1)
        curve = pg.PlotCurveItem([*xs, self._edges[-1]], [*ys, heights[-1]], pen=pen)
        self.view.addItem(curve)
        return curve

    def _add_dots(self, points: Sequence[tuple[float, float]], series: Series) -> None:
        dots = pg.ScatterPlotItem(pos=points, size=8, brush=color_of(series), pen=None)
        self.view.addItem(dots)

    def _add_marks(self, chart: Chart, top: float) -> None:
        """Mark each enforcement step with a dot and, if there are few, a line and a label."""
        if chart.marks:
            self._add_dots([(day.toordinal() + 0.5, top * 0.98) for day in chart.marks], STEPS)
        if len(chart.marks) > _MAX_LABELED_MARKS:
            return
        colors = theme.colors()
        min_label_gap = (self._edges[-1] - self._edges[0]) / 50
        last_label_x = float("-inf")
        for day, text in sorted(chart.marks.items()):
            x = day.toordinal() + 0.5
            self.view.addItem(
                pg.InfiniteLine(x, pen=pg.mkPen(colors.faint, style=Qt.PenStyle.DotLine))
            )
            if x - last_label_x >= min_label_gap:
                name = pg.TextItem(text, colors.muted, anchor=(1, 0), angle=90)
                name.setFont(theme.font(11))
                name.setPos(x, top * 0.96)
                self.view.addItem(name)
                last_label_x = x

    def _hit_test(self, point: QPointF) -> tuple[int, str | None] | None:
        """The row at a scene point, and the series whose bar is there. None outside the plot."""
        box = self.view.getViewBox()
        if not (self._chart and box.sceneBoundingRect().contains(point)):
            return None
        at = box.mapSceneToView(point)
        row = min(max(bisect_right(self._edges, at.x()) - 1, 0), len(self._edges) - 2)
        for name, bars in self._bars.items():
            left, width, bottom, height = bars[row]
            if left <= at.x() <= left + width and bottom <= at.y() <= bottom + height:
                return row, name
        return row, None

    def _hover(self, point: QPointF) -> None:
        if found := self._hit_test(point):
            row, _ = found
            self._highlight.setRegion(self._edges[row : row + 2])
            self._highlight.show()
            QToolTip.showText(QCursor.pos(), tooltip(self.tooltip_text(row)), self)
        elif self._chart:
            self.leaveEvent(None)

    def leaveEvent(self, event: QEvent | None, /) -> None:
        if self._chart:
            self._highlight.hide()
            QToolTip.hideText()

    def _click(self, event: Any) -> None:
        if found := self._hit_test(event.scenePos()):
            self.clicked.emit(*found)
