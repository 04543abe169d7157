"""The chart of daily rain. Importing this module loads pyqtgraph."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from decimal import Decimal

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.gui import theme
from erosiondesk.office.weather.rain import DailyRain

_SECONDS_PER_DAY = 86_400


def _timestamp(day: date) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()


class RainChart:
    """A bar chart of daily rain, with a line at the amount that requires an inspection."""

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
        self, readings: Sequence[DailyRain], first: date, last: date, threshold: Decimal | None
    ) -> None:
        """Draw the readings.

        Each day with a reading gets a dot on the axis, so that missing data does not look like dry
        weather.
        """
        colors = theme.colors()
        plot = self._plot
        plot.clear()
        plot.setBackground(colors.card)
        for side in ("left", "bottom"):
            plot.getAxis(side).setPen(colors.edge)
            plot.getAxis(side).setTextPen(colors.muted)
        plot.setLabel("left", "Inches", color=colors.muted)
        plot.getAxis("left").enableAutoSIPrefix(False)
        self.bars = {reading.on: float(reading.inches) for reading in readings if reading.inches}
        if self.bars:
            heavy = (each for each in readings if threshold and each.inches >= threshold)
            storms = {each.on for each in heavy if not each.is_snow}
            brushes = [colors.link if day in storms else colors.edge for day in self.bars]
            heights = list(self.bars.values())
            plot.addItem(
                pg.BarGraphItem(
                    x=[_timestamp(day) for day in self.bars],
                    height=heights,
                    width=0.8 * _SECONDS_PER_DAY,
                    brushes=brushes,
                    pen=pg.mkPen(None),
                )
            )
        plot.plot(
            [_timestamp(r.on) for r in readings],
            [0] * len(readings),
            pen=None,
            symbol="o",
            symbolSize=3,
            symbolPen=None,
            symbolBrush=colors.muted,
        )
        if threshold:
            pen = pg.mkPen(colors.danger, style=Qt.PenStyle.DashLine)
            plot.addItem(pg.InfiniteLine(float(threshold), angle=0, pen=pen))
            caption = (
                f"The dashed line is {formatting.number(threshold)} in, "
                "the amount that requires an inspection"
            )
            plot.setTitle(caption, color=colors.muted, size="13px")
        plot.setXRange(
            _timestamp(first) - _SECONDS_PER_DAY, _timestamp(last) + _SECONDS_PER_DAY, padding=0
        )
        plot.setYRange(0, max([1.0, *self.bars.values()]) * 1.05, padding=0.02)
