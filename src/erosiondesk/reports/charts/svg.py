"""A chart of bars or a band as SVG, for paper, where there may be no screen to draw on."""

from collections.abc import Iterator
from datetime import date
from html import escape
from itertools import pairwise

from erosiondesk.fields import FieldType
from erosiondesk.reports.charts.chart import COLORS, Chart
from erosiondesk.reports.charts.date_marks import spacing

_WIDTH, _HEIGHT, _LEFT, _FOOT, _LEGEND_LINE = 640, 170, 56, 20, 15
_NAMES = 8


def svg_of(chart: Chart) -> str:
    edges, top = chart.edges(), _LEGEND_LINE * ((len(chart.series) + 1) // 2) + 10
    xs = [_LEFT + (_WIDTH - _LEFT) * (edge - edges[0]) / (edges[-1] - edges[0]) for edge in edges]
    boxes = list(_boxes(chart, xs))
    highest = max([1, *(high for *_, high, _ in boxes)])
    step = next(
        n for power in range(15) for digit in (1, 2, 5) if highest / (n := digit * 10**power) <= 5
    )
    ticks = range(0, int(highest) + step + (highest % step > 0), step)

    def y(value: float) -> float:
        return top + _HEIGHT * (1 - value / ticks[-1])

    marks = []
    for tick in ticks:
        marks.append(_box(_LEFT, _WIDTH, y(tick), y(tick) + 0.5, "#c3cdd0"))
        marks.append(
            _text(
                _LEFT - 6,
                y(tick) + 3,
                f"{'$' * (chart.field_type is FieldType.MONEY)}{tick:,}",
                "end",
            )
        )
    marks += [_box(left, right, y(high), y(low), fill) for left, right, low, high, fill in boxes]
    for row, said in _named_rows(chart):
        marks.append(
            _text(min((xs[row] + xs[row + 1]) / 2, _WIDTH - 24), y(0) + 14, said, "middle")
        )
    for place, series in enumerate(chart.series):
        left, line = _LEFT + place % 2 * 290, place // 2 * _LEGEND_LINE
        marks.append(_box(left, left + 9, line + 2, line + 11, COLORS[series.color]))
        marks.append(_text(left + 14, line + 10, series.label or series.name))
    size = f'viewBox="0 0 {_WIDTH} {top + _HEIGHT + _FOOT}" font-family="Inter" font-size="10"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(marks)}</svg>'


def _named_rows(chart: Chart) -> Iterator[tuple[int, str]]:
    labels = list(map(chart.label, range(len(chart.frame))))
    if isinstance(first := labels[0], date) and isinstance(last := labels[-1], date):
        apart = spacing(first, last, _NAMES)
        days = (day for day in apart.between(first, last) if day >= first)
        yield from (((day - first).days, apart.name(day)) for day in days)
    else:
        yield from ((n, str(labels[n])) for n in range(0, len(labels), -(-len(labels) // _NAMES)))


def _boxes(chart: Chart, xs: list[float]) -> Iterator[tuple[float, float, float, float, str]]:
    """Left, right, low, high and fill. Beneath a band, the way up to its floor is paler."""
    feet = [0.0] * len(chart.frame)
    for series in chart.series:
        heights, fill = chart.drawn(series.name), COLORS[series.color]
        floors = chart.drawn(series.floor) if series.floor else feet
        for (left, right), floor, height in zip(pairwise(xs), floors, heights, strict=True):
            gap = (right - left) * 0.14 if series.style == "bars" else -0.15
            if series.floor and height:
                yield left + gap, right - gap, 0, floor, "#cfe3f0"
            if height:
                yield (
                    left + gap,
                    right - gap,
                    floor,
                    height if series.floor else floor + height,
                    fill,
                )
        feet = [foot + height for foot, height in zip(feet, heights, strict=True)]


def _box(left: float, right: float, top: float, bottom: float, fill: str) -> str:
    size = f'width="{right - left:.2f}" height="{bottom - top:.2f}"'
    return f'<rect x="{left:.2f}" y="{top:.2f}" {size} fill="{fill}"/>'


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="#4c5a60">{escape(text)}</text>'
    )
