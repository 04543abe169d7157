"""The editor for the village hall's open days and yearly holidays."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from erosiondesk import formatting
from erosiondesk.gui.forms.editors import Flag
from erosiondesk.gui.widgets.labels import label
from erosiondesk.law.calendar.calendar import OfficeHours
from erosiondesk.law.calendar.holidays import USUAL_CLOSURES

_OBSERVED = (
    "A fixed-date holiday on a Saturday is observed on Friday, and one on a Sunday on Monday. "
    "Christmas Eve and New Year's Eve do not move."
)


class OfficeHoursEditor(QWidget):
    """An editor with a check box for each day of the week and each usual holiday."""

    changed = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.days = {day: Flag(name[:3]) for day, name in enumerate(formatting.WEEKDAYS)}
        self.holidays = {holiday: Flag(holiday.name) for holiday in USUAL_CLOSURES}
        week = QHBoxLayout()
        year = QGridLayout()
        for flag in self.days.values():
            week.addWidget(flag)
        for index, flag in enumerate(self.holidays.values()):
            year.addWidget(flag, index % 5, index // 5)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label("The office is usually open on", "heading"))
        layout.addLayout(week)
        layout.addSpacing(10)
        layout.addWidget(label("Every year it closes for", "heading"))
        layout.addLayout(year)
        layout.addWidget(label(_OBSERVED, "muted"))
        for flag in (*self.days.values(), *self.holidays.values()):
            flag.changed.connect(self.changed)

    def fill(self, schedule: OfficeHours) -> None:
        for day, flag in self.days.items():
            flag.set_value(day in schedule.open_days)
        for holiday, flag in self.holidays.items():
            flag.set_value(holiday in schedule.holidays)

    def schedule(self) -> OfficeHours:
        days = tuple(day for day, flag in self.days.items() if flag.value())
        holidays = tuple(holiday for holiday, flag in self.holidays.items() if flag.value())
        return OfficeHours(days, holidays)
