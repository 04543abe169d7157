"""A month or a week, with the deadlines written in the day cells."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import Struct
from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from erosiondesk import formatting
from erosiondesk.gui import theme
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import painting
from erosiondesk.gui.widgets.labels import tooltip
from erosiondesk.gui.widgets.line_list import Line

_HEADER, _DATE_ROW = 26, 24
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -7, Qt.Key.Key_Down: 7}


class Day(Struct, frozen=True):
    date: date
    lines: Sequence[Line]
    total: int
    is_closed: bool
    closure: str  # its name, if it is more than the usual week
    is_today: bool
    in_period: bool


class DayGrid(QWidget):
    #: The value of a line that was clicked, or right-clicked for its working.
    opened = Signal(object)
    explanation_wanted = Signal(object)
    #: A day whose whole list is wanted.
    day_wanted = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.days: Sequence[Day] = ()
        self._cursor = 0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    def show_days(self, days: Sequence[Day]) -> None:
        """Whole weeks, Sunday first."""
        self.days = days
        self._cursor = next((n for n, day in enumerate(days) if day.is_today), 0)
        self.update()

    def cell(self, place: int) -> QRect:
        # Sundays and Saturdays rarely hold anything, so the weekdays get more of the width.
        edges = [
            round(self.width() * share / 6.4) for share in (0, 0.7, 1.7, 2.7, 3.7, 4.7, 5.7, 6.4)
        ]
        row, column = divmod(place, 7)
        height = (self.height() - _HEADER) / max(len(self.days) // 7, 1)
        top, bottom = (_HEADER + round(height * n) for n in (row, row + 1))
        return QRect(edges[column], top, edges[column + 1] - edges[column], bottom - top)

    def slots(self, place: int) -> Iterator[tuple[QRect, Line | None]]:
        """Where each line that fits is drawn. None is the slot that counts the rest."""
        day, cell = self.days[place], self.cell(place)
        room = cell.height() - _DATE_ROW - 2
        is_week = len(self.days) == 7
        height = 56 if is_week else 35 if day.total * 35 <= room else 19
        fit = max(room // height, 1)
        shown = day.lines if day.total <= min(fit, len(day.lines)) else day.lines[: fit - 1]
        for n, line in enumerate([*shown, None] if day.total > len(shown) else shown):
            top = cell.top() + _DATE_ROW + n * height
            yield QRect(cell.left() + 4, top, cell.width() - 7, height - 2 if line else 17), line

    def paintEvent(self, event: QPaintEvent, /) -> None:
        with QPainter(self) as painter:
            for place, day in enumerate(self.days):
                if place < 7:
                    top = QRect(self.cell(place).left() + 8, 0, 80, _HEADER)
                    name, font = (
                        formatting.WEEKDAYS[day.date.weekday()][:3],
                        theme.font(12, strong=True),
                    )
                    painting.line_of_text(painter, top, name, font, theme.colors().muted)
                self._paint_day(painter, place, day)

    def event(self, event: QEvent, /) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            day, line = self._at(event.pos())
            text = (
                f"{line}\nRight-click to see how this was calculated."
                if line
                else day.closure
                if day
                else ""
            )
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        day, line = self._at(event.position().toPoint())
        is_link = line or (day and day.total)
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        day, line = self._at(event.position().toPoint())
        if line:
            is_right = event.button() == Qt.MouseButton.RightButton
            (self.explanation_wanted if is_right else self.opened).emit(line.value)
        elif day and day.total:
            self.day_wanted.emit(day.date)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if step := _STEPS.get(Qt.Key(event.key())):
            self._cursor = min(max(self._cursor + step, 0), len(self.days) - 1)
            day = self.days[self._cursor]
            self.setAccessibleDescription(f"{formatting.full_date(day.date)}: {day.total} due")
            self.update()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.day_wanted.emit(self.days[self._cursor].date)
        else:
            super().keyPressEvent(event)

    def _at(self, point: QPoint) -> tuple[Day | None, Line | None]:
        for place, day in enumerate(self.days):
            if self.cell(place).contains(point):
                return day, next((x for rect, x in self.slots(place) if rect.contains(point)), None)
        return None, None

    def _paint_day(self, painter: QPainter, place: int, day: Day) -> None:
        colors, cell = theme.colors(), self.cell(place)
        if self.hasFocus() and place == self._cursor:
            painter.fillRect(cell, QColor(colors.picked))
        elif day.is_closed:
            painter.fillRect(cell, QColor(colors.page))
        painter.fillRect(cell.left(), cell.top(), cell.width(), 1, QColor(colors.border))
        if place % 7:
            painter.fillRect(cell.left(), cell.top(), 1, cell.height(), QColor(colors.border))
        text = (
            formatting.month_day(day.date) if day.date.day == 1 or not place else str(day.date.day)
        )
        number = QRect(cell.left() + 4, cell.top() + 3, painting.pill_width(text) - 4, 19)
        ink = "white" if day.is_today else colors.text if day.in_period else colors.faint
        if day.is_today:
            painting.box(painter, number, colors.accent, 9)
        font = theme.font(12, strong=day.in_period)
        painting.line_of_text(painter, number, text, font, ink, painting.CENTER)
        beside = QRect(number.right() + 4, number.top(), cell.right() - number.right() - 9, 19)
        painting.line_of_text(
            painter, beside, day.closure, theme.font(11), colors.muted, painting.RIGHT
        )
        for shown, (rect, line) in enumerate(self.slots(place)):
            if line:
                _paint_line(painter, rect, line)
            else:
                more = f"{day.total - shown:,} {'more' if shown else 'due'}"
                painting.line_of_text(
                    painter, rect.adjusted(5, 0, 0, 0), more, theme.font(12), colors.link
                )


def _paint_line(painter: QPainter, rect: QRect, line: Line) -> None:
    colors, tone = theme.colors(), line.tone or Tone.NEUTRAL
    painting.box(painter, rect, colors.wash(tone), 4)
    inside, ink = rect.adjusted(5, 0, -3, 0), colors.ink(tone)
    font = theme.font(11, strong=True, struck=line.struck)
    if rect.height() < 30:
        serial = line.place.split(" ")[0].rpartition("-")[
            2
        ]  # all of the case that there is room for
        painting.line_of_text(painter, inside, formatting.dotted(serial, line.title), font, ink)
        return
    painting.line_of_text(
        painter, inside.adjusted(0, rect.height() - 18, 0, 0), line.place, theme.font(11), ink
    )
    if rect.height() < 50:
        painting.line_of_text(painter, inside.adjusted(0, 0, 0, -14), line.title, font, ink)
    else:
        painter.setFont(font)
        painter.drawText(inside.adjusted(0, 4, 0, -18), painting.WRAPPED, line.title)
