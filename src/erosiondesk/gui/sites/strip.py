"""The strip that shows a site's inspection log: a square per week and a circle per storm."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from erosiondesk import formatting
from erosiondesk.gui import theme
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import painting
from erosiondesk.gui.widgets.line_list import Line
from erosiondesk.law.explain.site_log import LogMark, LogStatus

LEGEND = (
    "A square is a week, a circle a storm:  ✓ logged,  L logged late,  ! not logged with us,  "
    "? perhaps,  · not due yet,  – not owed"
)
_SYMBOLS = {
    LogStatus.YES: ("✓", Tone.GOOD),
    LogStatus.LATE: ("L", Tone.INFO),
    LogStatus.NO: ("!", Tone.WARNING),
    LogStatus.UNSURE: ("?", Tone.INFO),
    LogStatus.NOT_YET: ("·", Tone.NEUTRAL),
    LogStatus.NOT_OWED: ("–", Tone.NEUTRAL),
}
_SIZE = 18
_GAP = 3


def with_strip(line: Line, marks: Sequence[LogMark]) -> Line:
    """The line with the strip drawn beneath it, and a summary of the strip added to its detail."""
    missed = Counter(mark.is_storm for mark in marks if mark.logged is LogStatus.NO)
    counts = [
        formatting.counted(missed[is_storm], noun)
        for is_storm, noun in ((False, "week"), (True, "storm"))
        if missed[is_storm]
    ]
    summary = (
        f"Not logged with us: {formatting.listed(counts)}" if counts else "Their log is up to date"
    )
    return replace(
        line,
        detail=formatting.dotted(line.detail, summary),
        drawing=partial(_paint, marks) if marks else None,
    )


def _paint(marks: Sequence[LogMark], painter: QPainter, area: QRect) -> None:
    colors = theme.colors()
    fit = max(area.width() // (_SIZE + _GAP), 1)
    for index, mark in enumerate(marks[-fit:]):  # The latest, if they do not all fit.
        symbol, tone = _SYMBOLS[mark.logged]
        cell = QRect(area.left() + index * (_SIZE + _GAP), area.top() + 2, _SIZE, _SIZE)
        if mark.logged is LogStatus.NO:
            fill = colors.text_color(tone)
            ink = colors.card
        else:
            fill = colors.fill_color(tone)
            ink = colors.text_color(tone).name()
        painting.box(painter, cell, fill, _SIZE // 2 if mark.is_storm else 2)
        painting.line_of_text(
            painter, cell, symbol, theme.font(11, strong=True), ink, painting.CENTER
        )
