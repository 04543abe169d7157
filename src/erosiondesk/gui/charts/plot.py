"""Draws any chart, says what is under the mouse, and reports a click on it."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from math import isnan
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QCursor
from PySide6.QtWidgets import QToolTip, QVBoxLayout, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.gui import theme
from erosiondesk.gui.charts.legend import STEPS, color_of, pen_of
from erosiondesk.gui.widgets.labels import tooltip
from erosiondesk.office.core.listing import Column
from erosiondesk.reports.charts.chart import Chart, Series
from erosiondesk.reports.charts.date_marks import Spacing, spacing
from erosiondesk.reports.output.table import shown

#: With more steps than this, their names are left to the tooltip.
_MOST_NAMED = 10


class _DateAxis(pg.AxisItem):  # type: ignore[misc]
    """Positions are ordinals. It marks days, months or years: whichever fit."""

    by_month = False
    _spacing = Spacing(1, "days")

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[int, list[int]]]:
        first, last = _day_at(low), _day_at(high)
        self._spacing = spacing(first, last, max(int(pixels // 68), 2), by_month=self.by_month)
        mid_bar = 15 * self.by_month
        return [(1, [day.toordinal() + mid_bar for day in self._spacing.between(first, last)])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [self._spacing.name(_day_at(value)) for value in values]


def _day_at(position: float) -> date:
    return date.fromordinal(max(int(position), 1))


class _ValueAxis(pg.AxisItem):  # type: ignore[misc]
    prefix = ""

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[int, int]]:
        """Whole, round numbers."""
        steps = (digit * 10**power for power in range(15) for digit in (1, 2, 5))
        return [(next(n for n in steps if (high - low) / n <= max(pixels / 44, 2)), 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [f"{'-' * (value < 0)}{self.prefix}{abs(value):,.0f}" for value in values]


class Plot(QWidget):
    #: A row of the chart, and the series under the mouse if there is one.
    clicked = Signal(int, object)
    _chart: Chart | None = None  # Qt can send `changeEvent` before `__init__` has finished.

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._dates, self._values = _DateAxis("bottom"), _ValueAxis("left")
        self.view = pg.PlotWidget(
            axisItems={"bottom": self._dates, "left": self._values}, enableMenu=False
        )
        self.view.setMouseEnabled(x=False, y=False)
        self.view.hideButtons()
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Its table is for the keyboard.
        self.view.disableAutoRange()
        self.view.setCursor(Qt.CursorShape.PointingHandCursor)
        self.view.scene().sigMouseMoved.connect(self._hover)
        self.view.scene().sigMouseClicked.connect(self._click)
        self._values.enableAutoSIPrefix(False)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view)
        self._edges: list[float] = []
        #: Each series of bars, with the left, width, foot and height of its bar in each row.
        self._bars: dict[str, list[tuple[float, float, float, float]]] = {}

    def show_chart(self, chart: Chart) -> None:
        self._chart, self._edges, self._bars = chart, chart.edges(), {}
        self.view.clear()
        self._dress(chart)
        self._add_bars(chart)
        for series in chart.series:
            if series.name not in self._bars:
                self._add_curve(chart, series)
        tops = [foot + height for bars in self._bars.values() for *_, foot, height in bars]
        tops += [y for each in chart.series for y in chart.drawn(each.name) if not isnan(y)]
        top = max([1, *tops]) * 1.12
        self._add_marks(chart, top)
        self.view.setRange(
            xRange=(self._edges[0], self._edges[-1]),
            yRange=(min([-top / 60, *tops]), top),
            padding=0,
        )
        self.setAccessibleName(f"{chart.title}. Press Table for its figures.")

    def says_at(self, row: int) -> str:
        chart = self._chart
        assert chart
        column, label = Column("", chart.field_type), chart.label(row)
        figures = zip(chart.frame.columns, chart.figures(row), strict=True)
        is_sparse = len(self._bars) > 2
        said = [
            f"{name}: {shown(n, column)}" for name, n in figures if n or (n == 0 and not is_sparse)
        ]
        if isinstance(label, date):
            return "\n".join(
                filter(None, [formatting.full_date(label), *said, chart.marks.get(label)])
            )
        return "\n".join([label, *said])

    def changeEvent(self, event: QEvent, /) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._chart:
            self.show_chart(self._chart)

    def _dress(self, chart: Chart) -> None:
        colors = theme.colors()
        self.view.setBackground(colors.card)
        for axis in (self._dates, self._values):
            axis.setPen(colors.edge)
            axis.setTextPen(colors.muted)
            axis.setTickFont(theme.font(12))
        self._values.prefix = "$" if chart.field_type is FieldType.MONEY else ""
        self._values.setGrid(70)
        self._values.setZValue(-1000)
        self._values.setLabel(chart.unit, color=colors.muted)
        self._dates.by_month = chart.step == "Month"
        groups = (
            [
                (row + 0.5, name.replace(" day", "\nday"))
                for row, name in enumerate(chart.frame.index)
            ]
            if not chart.is_dated
            else None
        )
        self._dates.setTicks([groups] if groups else None)
        self._dates.setHeight(38 if groups else None)  # two lines each, so that they never touch
        self._shade = pg.LinearRegionItem(
            movable=False, brush=colors.hover, pen=pg.mkPen(colors.border)
        )
        self._shade.setZValue(-100)
        self._shade.hide()
        self.view.addItem(self._shade)

    def _add_bars(self, chart: Chart) -> None:
        feet = [0.0] * len(chart.frame)
        beside = [series for series in chart.series if series.style == "beside"]
        for series in (each for each in chart.series if each.style in ("bars", "beside")):
            share, place = (len(beside), beside.index(series)) if series in beside else (1, 0)
            heights = [0 if isnan(y) else y for y in chart.drawn(series.name)]
            bars = self._bars[series.name] = [
                (
                    left + (right - left) * (0.14 + 0.72 * place / share),
                    (right - left) * 0.72 / share,
                    foot,
                    height,
                )
                for (left, right), foot, height in zip(
                    pairwise(self._edges), feet, heights, strict=True
                )
            ]
            if series.style == "bars":
                feet = [foot + height for foot, height in zip(feet, heights, strict=True)]
            if drawn := [bar for bar in bars if bar[3]]:
                sides = dict(
                    zip(
                        ("x0", "width", "y0", "height"),
                        map(list, zip(*drawn, strict=True)),
                        strict=True,
                    )
                )
                # A line between the parts of a stack tells them apart without their colors.
                pen = pg.mkPen(theme.colors().card if len(bars) < 60 else None)
                self.view.addItem(pg.BarGraphItem(**sides, brush=color_of(series), pen=pen))

    def _add_curve(self, chart: Chart, series: Series) -> None:
        heights = chart.drawn(series.name)
        if series.style == "dots":
            middles = [(left + right) / 2 for left, right in pairwise(self._edges)]
            self._add_dots(
                [(x, y) for x, y in zip(middles, heights, strict=True) if not isnan(y)], series
            )
            return
        curve = self._steps(heights, series)
        if series.style == "band":
            floor = self._steps(
                chart.drawn(series.floor) if series.floor else [0] * len(heights), series
            )
            wash = QColor(color_of(series))
            wash.setAlpha(80)
            self.view.addItem(pg.FillBetweenItem(floor, curve, wash))

    def _steps(self, heights: Sequence[float], series: Series) -> Any:
        """Level across each row. Rows that repeat the one before add no point."""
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
        if chart.marks:
            self._add_dots([(day.toordinal() + 0.5, top * 0.98) for day in chart.marks], STEPS)
        if len(chart.marks) > _MOST_NAMED:
            return
        colors, room = theme.colors(), (self._edges[-1] - self._edges[0]) / 50
        named = float("-inf")
        for day, text in sorted(chart.marks.items()):
            at = day.toordinal() + 0.5
            self.view.addItem(
                pg.InfiniteLine(at, pen=pg.mkPen(colors.faint, style=Qt.PenStyle.DotLine))
            )
            if at - named >= room:
                name = pg.TextItem(text, colors.muted, anchor=(1, 0), angle=90)
                name.setFont(theme.font(11))
                name.setPos(at, top * 0.96)
                self.view.addItem(name)
                named = at

    def _at(self, point: QPointF) -> tuple[int, str | None] | None:
        box = self.view.getViewBox()
        if not (self._chart and box.sceneBoundingRect().contains(point)):
            return None
        at = box.mapSceneToView(point)
        row = min(max(bisect_right(self._edges, at.x()) - 1, 0), len(self._edges) - 2)
        for name, bars in self._bars.items():
            left, width, foot, height = bars[row]
            if left <= at.x() <= left + width and foot <= at.y() <= foot + height:
                return row, name
        return row, None

    def _hover(self, point: QPointF) -> None:
        if found := self._at(point):
            self._shade.setRegion(self._edges[found[0] : found[0] + 2])
            self._shade.show()
            QToolTip.showText(QCursor.pos(), tooltip(self.says_at(found[0])), self)
        elif self._chart:
            self.leaveEvent(None)

    def leaveEvent(self, event: QEvent | None, /) -> None:
        if self._chart:
            self._shade.hide()
            QToolTip.hideText()

    def _click(self, event: Any) -> None:
        if found := self._at(event.scenePos()):
            self.clicked.emit(*found)
