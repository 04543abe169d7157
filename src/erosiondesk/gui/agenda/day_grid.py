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

_HEADER_HEIGHT = 26
_DATE_HEIGHT = 24
_ARROW_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -7, Qt.Key.Key_Down: 7}


class Day(Struct, frozen=True):
    """One cell of the grid. `total` counts all that is due, which may be more than `lines`."""

    date: date
    lines: Sequence[Line]
    total: int
    is_closed: bool
    closure: str  # the name of the holiday or unplanned closure, if any
    is_today: bool
    in_period: bool


class DayGrid(QWidget):
    """A grid of days in whole weeks, with each day's deadlines drawn in its cell."""

    #: The value of a line that was clicked.
    opened = Signal(object)
    #: The value of a line that was right-clicked, to see how its date was calculated.
    explanation_wanted = Signal(object)
    #: The date of a day to list in full.
    day_wanted = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.days: Sequence[Day] = ()
        self._cursor = 0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    def show_days(self, days: Sequence[Day]) -> None:
        """Show these days, which must be whole weeks starting on Sunday."""
        self.days = days
        self._cursor = next((n for n, day in enumerate(days) if day.is_today), 0)
        self.update()

    def cell(self, index: int) -> QRect:
        # Sundays and Saturdays rarely hold anything, so the weekdays get more of the width.
        edges = [
            round(self.width() * share / 6.4) for share in (0, 0.7, 1.7, 2.7, 3.7, 4.7, 5.7, 6.4)
        ]
        row, column = divmod(index, 7)
        height = (self.height() - _HEADER_HEIGHT) / max(len(self.days) // 7, 1)
        top, bottom = (_HEADER_HEIGHT + round(height * n) for n in (row, row + 1))
        return QRect(edges[column], top, edges[column + 1] - edges[column], bottom - top)

    def slots(self, index: int) -> Iterator[tuple[QRect, Line | None]]:
        """The rectangle of each line that fits in a day's cell. None is the "3 more" slot."""
        day = self.days[index]
        cell = self.cell(index)
        available = cell.height() - _DATE_HEIGHT - 2
        is_week = len(self.days) == 7
        if is_week:
            height = 56
        elif day.total * 35 <= available:
            height = 35
        else:
            height = 19
        fit = max(available // height, 1)
        shown = day.lines if day.total <= min(fit, len(day.lines)) else day.lines[: fit - 1]
        slots: list[Line | None] = list(shown)
        if day.total > len(shown):
            slots.append(None)
        for n, line in enumerate(slots):
            top = cell.top() + _DATE_HEIGHT + n * height
            yield QRect(cell.left() + 4, top, cell.width() - 7, height - 2 if line else 17), line

    def paintEvent(self, event: QPaintEvent, /) -> None:
        with QPainter(self) as painter:
            for index, day in enumerate(self.days):
                if index < 7:
                    top = QRect(self.cell(index).left() + 8, 0, 80, _HEADER_HEIGHT)
                    name = formatting.WEEKDAYS[day.date.weekday()][:3]
                    font = theme.font(12, strong=True)
                    painting.line_of_text(painter, top, name, font, theme.colors().muted)
                self._paint_day(painter, index, day)

    def event(self, event: QEvent, /) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            day, line = self._hit_test(event.pos())
            if line:
                text = f"{line}\nRight-click to see how this was calculated."
            else:
                text = day.closure if day else ""
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        day, line = self._hit_test(event.position().toPoint())
        is_link = line or (day and day.total)
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent, /) -> None:
        day, line = self._hit_test(event.position().toPoint())
        if line:
            is_right = event.button() == Qt.MouseButton.RightButton
            signal = self.explanation_wanted if is_right else self.opened
            signal.emit(line.value)
        elif day and day.total:
            self.day_wanted.emit(day.date)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if step := _ARROW_STEPS.get(Qt.Key(event.key())):
            self._cursor = min(max(self._cursor + step, 0), len(self.days) - 1)
            day = self.days[self._cursor]
            self.setAccessibleDescription(f"{formatting.full_date(day.date)}: {day.total} due")
            self.update()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.day_wanted.emit(self.days[self._cursor].date)
        else:
            super().keyPressEvent(event)

    def _hit_test(self, point: QPoint) -> tuple[Day | None, Line | None]:
        for index, day in enumerate(self.days):
            if self.cell(index).contains(point):
                hits = (line for rect, line in self.slots(index) if rect.contains(point))
                return day, next(hits, None)
        return None, None

    def _paint_day(self, painter: QPainter, index: int, day: Day) -> None:
        colors = theme.colors()
        cell = self.cell(index)
        if self.hasFocus() and index == self._cursor:
            painter.fillRect(cell, QColor(colors.picked))
        elif day.is_closed:
            painter.fillRect(cell, QColor(colors.page))
        painter.fillRect(cell.left(), cell.top(), cell.width(), 1, QColor(colors.border))
        if index % 7:
            painter.fillRect(cell.left(), cell.top(), 1, cell.height(), QColor(colors.border))
        text = (
            formatting.month_day(day.date) if day.date.day == 1 or not index else str(day.date.day)
        )
        number = QRect(cell.left() + 4, cell.top() + 3, painting.pill_width(text) - 4, 19)
        color = colors.text if day.in_period else colors.faint
        if day.is_today:
            color = "white"
            painting.box(painter, number, colors.accent, 9)
        font = theme.font(12, strong=day.in_period)
        painting.line_of_text(painter, number, text, font, color, painting.CENTER)
        beside = QRect(number.right() + 4, number.top(), cell.right() - number.right() - 9, 19)
        painting.line_of_text(
            painter, beside, day.closure, theme.font(11), colors.muted, painting.RIGHT
        )
        for shown, (rect, line) in enumerate(self.slots(index)):
            if line:
                _paint_line(painter, rect, line)
            else:
                more = f"{day.total - shown:,} {'more' if shown else 'due'}"
                painting.line_of_text(
                    painter, rect.adjusted(5, 0, 0, 0), more, theme.font(12), colors.link
                )


def _paint_line(painter: QPainter, rect: QRect, line: Line) -> None:
    colors = theme.colors()
    tone = line.tone or Tone.NEUTRAL
    painting.box(painter, rect, colors.fill_color(tone), 4)
    inside = rect.adjusted(5, 0, -3, 0)
    color = colors.text_color(tone)
    font = theme.font(11, strong=True, struck=line.struck)
    # Only the last part of the case number fits.
    serial = line.place.partition(" · ")[0].rpartition("-")[2]
    if rect.height() < 30:
        painting.line_of_text(painter, inside, formatting.dotted(serial, line.title), font, color)
        return
    place = formatting.dotted(serial, line.place.rpartition(" · ")[2] * (" · " in line.place))
    painting.line_of_text(
        painter, inside.adjusted(0, rect.height() - 18, 0, 0), place, theme.font(11), color
    )
    if rect.height() < 50:
        painting.line_of_text(painter, inside.adjusted(0, 0, 0, -14), line.title, font, color)
    else:
        painter.setFont(font)
        painter.drawText(inside.adjusted(0, 4, 0, -18), painting.WRAPPED, line.title)
