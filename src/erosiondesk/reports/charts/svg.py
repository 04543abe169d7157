"""Drawing a bar or band chart as SVG, for PDFs. It needs no display."""

from collections.abc import Iterator
from datetime import date
from html import escape
from itertools import pairwise

from erosiondesk.fields import FieldType
from erosiondesk.reports.charts.chart import COLORS, Chart
from erosiondesk.reports.charts.date_marks import month_labels, spacing

_WIDTH = 640
_HEIGHT = 84
_LEFT_MARGIN = 56
_BOTTOM_MARGIN = 28
_LEGEND_LINE = 15
_MAX_LABELS = 8


def svg_of(chart: Chart) -> str:
    edges = chart.edges()
    across = 3 if max(len(each.label or each.name) for each in chart.series) < 32 else 2
    top = _LEGEND_LINE * -(-len(chart.series) // across) + 8
    xs = [
        _LEFT_MARGIN + (_WIDTH - _LEFT_MARGIN) * (edge - edges[0]) / (edges[-1] - edges[0])
        for edge in edges
    ]
    boxes = list(_boxes(chart, xs))
    highest = max([1, *(high for *_, high, _ in boxes)])
    round_steps = (digit * 10**power for power in range(15) for digit in (1, 2, 5))
    step = next(each for each in round_steps if highest / each <= 4)
    ticks = range(0, int(highest) + step + (highest % step > 0), step)
    currency = "$" if chart.field_type is FieldType.MONEY else ""

    def y(value: float) -> float:
        return top + _HEIGHT * (1 - value / ticks[-1])

    marks = []
    for tick in ticks:
        marks.append(_box(_LEFT_MARGIN, _WIDTH, y(tick), y(tick) + 0.5, "#c3cdd0"))
        marks.append(_text(_LEFT_MARGIN - 6, y(tick) + 3, f"{currency}{tick:,}", "end"))
    marks += [_box(left, right, y(high), y(low), fill) for left, right, low, high, fill in boxes]
    for row, label in _labeled_rows(chart):
        middle = min((xs[row] + xs[row + 1]) / 2, _WIDTH - 3 * max(map(len, label.split("\n"))))
        for number, part in enumerate(label.split("\n")):
            marks.append(_text(middle, y(0) + 13 + 11 * number, part, "middle"))
    for index, series in enumerate(chart.series):
        left = _LEFT_MARGIN + index % across * (_WIDTH - _LEFT_MARGIN) / across
        line = index // across * _LEGEND_LINE
        marks.append(_box(left, left + 9, line + 2, line + 11, COLORS[series.color]))
        marks.append(_text(left + 14, line + 10, series.label or series.name))
    height = top + _HEIGHT + _BOTTOM_MARGIN
    size = f'viewBox="0 0 {_WIDTH} {height}" font-family="Inter" font-size="10"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(marks)}</svg>'


def _labeled_rows(chart: Chart) -> Iterator[tuple[int, str]]:
    labels = list(map(chart.label, range(len(chart.frame))))
    first, last = labels[0], labels[-1]
    if isinstance(first, date) and isinstance(last, date):
        interval = spacing(first, last, _MAX_LABELS)
        days = (day for day in interval.between(first, last) if day >= first)
        yield from (((day - first).days, interval.name(day)) for day in days)
    else:
        starts = [date.fromordinal(int(edge)) for edge in chart.edges()[:-1]]
        named = month_labels(starts[0], starts[-1], _WIDTH - _LEFT_MARGIN)
        yield from ((row, named[day]) for row, day in enumerate(starts) if day in named)


def _boxes(chart: Chart, xs: list[float]) -> Iterator[tuple[float, float, float, float, str]]:
    """The rectangles as (left, right, low, high, fill). The area under a band is paler."""
    bases = [0.0] * len(chart.frame)
    slots = sum(series.style == "beside" for series in chart.series)
    for slot, series in enumerate(chart.series):
        heights = chart.drawn(series.name)
        fill = COLORS[series.color]
        floors = chart.drawn(series.floor) if series.floor else bases
        for (left, right), floor, height in zip(pairwise(xs), floors, heights, strict=True):
            gap = -0.15 if series.style == "band" else (right - left) * 0.14
            if slots:
                width = (right - left - 2 * gap) / slots
                yield left + gap + slot * width, left + gap + (slot + 1) * width, 0, height, fill
                continue
            if series.floor and height:
                yield left + gap, right - gap, 0, floor, "#cfe3f0"
            if height:
                high = height if series.floor else floor + height
                yield left + gap, right - gap, floor, high, fill
        bases = [base + height for base, height in zip(bases, heights, strict=True)]


def _box(left: float, right: float, top: float, bottom: float, fill: str) -> str:
    size = f'width="{right - left:.2f}" height="{bottom - top:.2f}"'
    return f'<rect x="{left:.2f}" y="{top:.2f}" {size} fill="{fill}"/>'


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="#4c5a60">{escape(text)}</text>'
    )
