"""Daily rain against the line that calls for an inspection. pyqtgraph loads with this module."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from decimal import Decimal

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.gui import theme
from erosiondesk.office.weather.rain import DailyRain

_DAY = 86_400


def _at(day: date) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()


class RainChart:
    def __init__(self) -> None:
        self._plot = pg.PlotWidget(
            axisItems={"bottom": pg.DateAxisItem(utcOffset=0)}, enableMenu=False
        )
        self._plot.setMouseEnabled(x=False, y=False)
        self._plot.hideButtons()
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._plot.setAccessibleName("Chart of daily rain; the same days are listed beside it")
        self.widget: QWidget = self._plot
        #: The heights drawn, by day.
        self.bars: dict[date, float] = {}

    def show(
        self, readings: Sequence[DailyRain], first: date, last: date, line: Decimal | None
    ) -> None:
        """Each day with a reading has a dot on the axis, so a gap looks unlike a dry spell."""
        colors, plot = theme.colors(), self._plot
        plot.clear()
        plot.setBackground(colors.card)
        for side in ("left", "bottom"):
            plot.getAxis(side).setPen(colors.edge)
            plot.getAxis(side).setTextPen(colors.muted)
        plot.setLabel("left", "Inches", color=colors.muted)
        plot.getAxis("left").enableAutoSIPrefix(False)
        self.bars = {reading.on: float(reading.inches) for reading in readings if reading.inches}
        if self.bars:
            brushes = [
                colors.link if line and inches >= line else colors.edge
                for inches in self.bars.values()
            ]
            heights = list(self.bars.values())
            plot.addItem(
                pg.BarGraphItem(
                    x=[_at(day) for day in self.bars],
                    height=heights,
                    width=0.8 * _DAY,
                    brushes=brushes,
                    pen=pg.mkPen(None),
                )
            )
        plot.plot(
            [_at(r.on) for r in readings],
            [0] * len(readings),
            pen=None,
            symbol="o",
            symbolSize=3,
            symbolPen=None,
            symbolBrush=colors.muted,
        )
        if line:
            pen = pg.mkPen(colors.danger, style=Qt.PenStyle.DashLine)
            plot.addItem(pg.InfiniteLine(float(line), angle=0, pen=pen))
            meaning = (
                f"The dashed line is {formatting.number(line)} in, "
                "the amount that requires an inspection"
            )
            plot.setTitle(meaning, color=colors.muted, size="13px")
        plot.setXRange(_at(first) - _DAY, _at(last) + _DAY, padding=0)
        plot.setYRange(0, max([1.0, *self.bars.values()]) * 1.05, padding=0.02)
