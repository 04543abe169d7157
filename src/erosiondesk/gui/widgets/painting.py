"""Drawing helpers for the widgets that paint themselves."""

import re

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QAbstractScrollArea

from erosiondesk.gui import theme
from erosiondesk.gui.theme import Tone

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTER = Qt.AlignmentFlag.AlignCenter
WRAPPED = Qt.AlignmentFlag.AlignTop.value | Qt.TextFlag.TextWordWrap.value
PILL_HEIGHT = 20
PILL_PADDING = 8
_NUMBER_AT_THE_END = re.compile(
    r"( (lot|phase|unit))? \d{1,3}[a-z]?$|(-\d{2,4}){1,2}$", re.IGNORECASE
)


def box(painter: QPainter, rect: QRect, color: QColor | str, radius: int = 5) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawRoundedRect(rect, radius, radius)


def elided(text: str, metrics: QFontMetrics, width: int) -> str:
    """The text cut to fit. A number at its end is kept, since that tells a lot from the next."""
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
    if shown != text and (ending := _NUMBER_AT_THE_END.search(text)):
        room = width - metrics.horizontalAdvance(ending[0])
        if room > width // 3:
            start = text[: ending.start()]
            return metrics.elidedText(start, Qt.TextElideMode.ElideRight, room) + ending[0]
    return shown


def line_of_text(
    painter: QPainter,
    rect: QRect,
    text: str,
    font: QFont,
    color: QColor | str,
    align: Qt.AlignmentFlag = LEFT,
) -> None:
    if not text:
        return
    painter.setFont(font)
    painter.setPen(QColor(color))
    shown = elided(text, painter.fontMetrics(), rect.width())
    painter.drawText(rect, align.value | Qt.TextFlag.TextSingleLine.value, shown)


def pill_width(text: str) -> int:
    return QFontMetrics(theme.font(12, strong=True)).horizontalAdvance(text) + 2 * PILL_PADDING


def pill(painter: QPainter, rect: QRect, text: str, tone: Tone) -> None:
    """Draw text in a colored pill at the left of `rect`, centered vertically."""
    top = rect.top() + (rect.height() - PILL_HEIGHT) // 2
    outline = QRect(rect.left(), top, min(pill_width(text), rect.width()), PILL_HEIGHT)
    colors = theme.colors()
    box(painter, outline, colors.fill_color(tone))
    inside = outline.adjusted(3, 0, -3, 0)
    line_of_text(
        painter, inside, text, theme.font(12, strong=True), colors.text_color(tone), CENTER
    )


def empty_notice(view: QAbstractScrollArea, text: str) -> None:
    """Draw text in the center of an empty list, to say what to do next."""
    with QPainter(view.viewport()) as painter:
        painter.setPen(theme.colors().muted)
        area = view.viewport().rect().adjusted(24, 0, -24, 0)
        painter.drawText(area, CENTER.value | Qt.TextFlag.TextWordWrap.value, text)
