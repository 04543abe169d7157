"""A small calendar that shows how a deadline's days were counted."""

from datetime import date, timedelta

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.gui import theme
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import painting
from erosiondesk.law.calendar.counting import CountedPeriod, day_of, days_between

_ROW_HEIGHT = 25
_MARGIN = 30
_MAX_WEEKS = 10


def week_start(day: date) -> date:
    """The Sunday on or before that day."""
    return day - timedelta((day.weekday() + 1) % 7)


class CountCalendar(QWidget):
    """A calendar of a counted period. Counted days are numbered; holidays are struck out."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.count: CountedPeriod | None = None
        self._is_final = True
        #: Each week's Sunday. None stands for the weeks left out of a long count.
        self._weeks: list[date | None] = []
        self.numbers: dict[date, int] = {}

    def show_count(self, count: CountedPeriod | None, *, is_final: bool) -> None:
        self.count = count
        self._is_final = is_final
        self.setVisible(count is not None)
        if count is None:
            return
        sundays = list(days_between(week_start(day_of(count.start)), day_of(count.due)))[::7]
        is_long = len(sundays) > _MAX_WEEKS
        self._weeks = [*sundays[:2], None, *sundays[-2:]] if is_long else [*sundays]
        self.numbers = dict(count.numbered_days())
        self.setFixedHeight(_ROW_HEIGHT * (len(self._weeks) + 1))
        self.setAccessibleName(f"{count.period}, ending {formatting.full_date(count.due)}")
        self.update()

    def paintEvent(self, event: QPaintEvent, /) -> None:
        faint = theme.colors().muted
        small = theme.font(11)
        width = (self.width() - _MARGIN) // 7

        def cell(row: int, column: int) -> QRect:
            return QRect(_MARGIN + column * width, row * _ROW_HEIGHT, width - 3, _ROW_HEIGHT - 3)

        with QPainter(self) as painter:
            for column, initial in enumerate("SMTWTFS"):
                painting.line_of_text(
                    painter, cell(0, column), initial, small, faint, painting.CENTER
                )
            labeled_month = 0
            due = day_of(self.count.due) if self.count else date.max
            for row, sunday in enumerate(self._weeks, 1):
                if sunday is None:
                    painting.line_of_text(painter, cell(row, 3), "…", small, faint, painting.CENTER)
                    continue
                month = min(sunday + timedelta(6), due).month
                if month != labeled_month:
                    labeled_month = month
                    margin = QRect(0, row * _ROW_HEIGHT, _MARGIN, _ROW_HEIGHT - 3)
                    painting.line_of_text(
                        painter, margin, formatting.MONTHS[month - 1][:3], small, faint
                    )
                for column in range(7):
                    self._paint_day(painter, cell(row, column), sunday + timedelta(column))

    def _paint_day(self, painter: QPainter, rect: QRect, day: date) -> None:
        assert self.count
        colors = theme.colors()
        count = self.count
        color = number_color = colors.faint
        if day == day_of(count.due) and self._is_final:
            painting.box(painter, rect, theme.LIGHT.danger, 4)
            color = number_color = "white"
        elif day == day_of(count.start):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colors.text_color(Tone.INFO), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(rect.adjusted(1, 1, -1, -1), 4, 4)
            color = colors.text
        elif day in self.numbers:
            painting.box(painter, rect, colors.info_soft, 4)
            color = colors.text
            number_color = colors.info
        is_holiday = count.skipped.get(day, "Sunday") not in formatting.WEEKDAYS
        font = theme.font(12, struck=is_holiday)
        if day in self.numbers and count.period.unit != "hours":
            painting.line_of_text(painter, rect.adjusted(3, 2, 0, 0), str(day.day), font, color)
            corner = rect.adjusted(0, 0, -2, -9)
            number = str(self.numbers[day])
            painting.line_of_text(
                painter, corner, number, theme.font(9), number_color, painting.RIGHT
            )
        else:
            painting.line_of_text(painter, rect, str(day.day), font, color, painting.CENTER)
