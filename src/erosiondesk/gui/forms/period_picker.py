"""Choosing a date range: a named period, or two typed dates."""

from collections.abc import Callable, Mapping
from datetime import date

from dateutil.relativedelta import relativedelta
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.office.core.desk import Desk

Period = tuple[date, date]
#: A named period, such as "last month": a function from today's date to its dates.
Named = Callable[[date], Period]
_OTHER = "Other dates"


def months_to_today(count: int) -> Named:
    """The last `count` calendar months, including this one so far."""
    return lambda today: (today.replace(day=1) - relativedelta(months=count - 1), today)


def current(months: int) -> Named:
    """This month, quarter or year so far, for `months` of 1, 3 or 12."""
    return lambda today: (date(today.year, (today.month - 1) // months * months + 1, 1), today)


def previous(months: int) -> Named:
    """The whole previous month, quarter or year, for `months` of 1, 3 or 12."""
    return lambda today: current(months)(current(months)(today)[0] - DAY)


class PeriodPicker(QWidget):
    """A drop-down list of named periods, with two date fields for any other period."""

    changed = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.choice = Choice()
        self._dates = FieldSet()
        self.choice.setAccessibleName("Period")
        self.choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.choice)
        row.addWidget(self._dates)
        self._dates.hide()

    def offer(self, desk: Desk, periods: Mapping[str, Named], first: str | None = None) -> None:
        self._desk = desk
        self._periods = periods
        self.choice.offer((name, name) for name in (*periods, _OTHER))
        self.choice.set_value(first)
        for name, text in (("first", "From"), ("last", "To")):
            self._dates.add(
                name,
                FieldSpec(text, FieldType.DATE, text),
                desk,
                beside=name == "last",
                captioned=False,
            )
        self.choice.changed.connect(lambda: self._dates.setVisible(self.choice.value() == _OTHER))
        for changed in (self.choice.changed, self._dates.changed):
            changed.connect(self.changed)

    def value(self) -> Period:
        """The chosen period. Typed dates are put in order and capped at today."""
        today = self._desk.today
        if named := self._periods.get(self.choice.value()):
            return named(today)
        values, problems = self._dates.read()
        typed = {
            name: day for name, day in values.items() if all(p.field != name for p in problems)
        }
        last = typed.get("last") or today
        first = typed.get("first") or date(last.year, 1, 1)
        first, last = sorted(min(day, today) for day in (first, last))
        return first, last
