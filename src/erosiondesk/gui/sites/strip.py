"""A site's weeks and storms in a row: squares for weeks, circles for storms."""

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
    "· not due yet,  – not owed"
)
_LOOKS = {
    LogStatus.YES: ("✓", Tone.GOOD),
    LogStatus.LATE: ("L", Tone.INFO),
    LogStatus.NO: ("!", Tone.WARNING),
    LogStatus.NOT_YET: ("·", Tone.NEUTRAL),
    LogStatus.NOT_OWED: ("–", Tone.NEUTRAL),
}
_SIZE, _GAP = 18, 3


def with_strip(line: Line, marks: Sequence[LogMark]) -> Line:
    """The line with the strip beneath it, and the same in words."""
    missed = Counter(mark.is_storm for mark in marks if mark.logged is LogStatus.NO)
    counts = [
        formatting.counted(missed[is_storm], noun)
        for is_storm, noun in ((False, "week"), (True, "storm"))
        if missed[is_storm]
    ]
    said = (
        f"Not logged with us: {formatting.listed(counts)}" if counts else "Their log is up to date"
    )
    return replace(
        line,
        detail=formatting.dotted(line.detail, said),
        drawing=partial(_paint, marks) if marks else None,
    )


def _paint(marks: Sequence[LogMark], painter: QPainter, area: QRect) -> None:
    colors, fit = theme.colors(), max(area.width() // (_SIZE + _GAP), 1)
    for place, mark in enumerate(marks[-fit:]):  # the latest, if they do not all fit
        sign, tone = _LOOKS[mark.logged]
        cell = QRect(area.left() + place * (_SIZE + _GAP), area.top() + 2, _SIZE, _SIZE)
        is_missed = mark.logged is LogStatus.NO
        fill, ink = (
            (colors.ink(tone), colors.card)
            if is_missed
            else (colors.wash(tone), colors.ink(tone).name())
        )
        painting.box(painter, cell, fill, _SIZE // 2 if mark.is_storm else 2)
        painting.line_of_text(
            painter, cell, sign, theme.font(11, strong=True), ink, painting.CENTER
        )
