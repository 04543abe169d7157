"""An editor for each shape of field. Each takes what people type, and may be left blank."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any

from PySide6.QtCore import QDate, QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QPaintEvent, QTextCharFormat, QWheelEvent
from PySide6.QtWidgets import (
    QCalendarWidget,
    QCheckBox,
    QComboBox,
    QCompleter,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
    QWidgetAction,
)

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui import theme
from erosiondesk.office.core import parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Refused
from erosiondesk.spreadsheets import values

_FEW_LINES = 76


class TextEdit(QLineEdit):
    changed = Signal()

    def __init__(
        self, hint: str = "", suggest: Callable[[str], Sequence[str]] | None = None
    ) -> None:
        super().__init__(placeholderText=hint)
        self.textChanged.connect(self.changed)
        self._suggest, self._suggestions = suggest, QStringListModel(self)
        if suggest:
            completer = QCompleter(self._suggestions, self)
            completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
            self.setCompleter(completer)
            self.textEdited.connect(self._offer)

    def value(self) -> Any:
        return self.text().strip()

    def set_value(self, value: Any) -> None:
        self.setText(value or "")
        self.setCursorPosition(0)

    def _offer(self, typed: str) -> None:
        if self._suggest:
            self._style_the_list()
            with suppress(Refused):
                self._suggestions.setStringList(self._suggest(typed))

    def _style_the_list(self) -> None:
        """Not at the start: asking for the list makes it, and most are never shown."""
        if (popup := self.completer().popup()) and not popup.property("role"):
            popup.setItemDelegate(QStyledItemDelegate(popup))
            theme.restyle(popup, role="suggestions")


class ParsedEdit(TextEdit):
    """On leaving, it writes back what it understood, or says why it could not."""

    unreadable = Signal(str)

    def __init__(self, spec: FieldSpec, parse: Callable[[str], object]) -> None:
        super().__init__(spec.hint)
        self._ask, self._parse = spec, parse
        self.editingFinished.connect(self._tidy)

    def value(self) -> Any:
        return self._parse(self.text()) if self.text().strip() else None

    def set_value(self, value: Any) -> None:
        super().set_value(self._ask.format(value))

    def _tidy(self) -> None:
        try:
            self.set_value(self.value())
        except ValueError as fault:
            self.unreadable.emit(str(fault))


class DateEdit(ParsedEdit):
    def __init__(self, spec: FieldSpec, today: date) -> None:
        super().__init__(
            spec, partial(values.parse_date, today=today, typed=True, ahead=spec.upcoming)
        )
        self._today = today
        self.setPlaceholderText(spec.hint or "6/15, or today")
        self.pick = self.addAction(
            theme.icon("calendar"), QLineEdit.ActionPosition.TrailingPosition
        )
        self.pick.setText("Pick from a calendar")
        self.pick.setShortcut("Alt+Down")
        self.pick.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.pick.triggered.connect(self._show_calendar)

    def _show_calendar(self) -> None:
        day = self._today
        with suppress(ValueError):
            day = self.value() or day
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        calendar = _calendar_at(day)
        for picked in (calendar.clicked, calendar.activated):
            picked.connect(lambda chosen: self.set_value(chosen.toPython()))
            picked.connect(menu.close)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(calendar)
        menu.addAction(holder)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
        calendar.setFocus()


def _calendar_at(day: date) -> QCalendarWidget:
    calendar = QCalendarWidget(selectedDate=QDate(day.year, day.month, day.day))
    calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
    calendar.setMinimumSize(266, 230)
    calendar.setFirstDayOfWeek(Qt.DayOfWeek.Sunday)
    for weekend in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):  # Red is for what is late.
        calendar.setWeekdayTextFormat(weekend, QTextCharFormat())
    return calendar


class LongTextEdit(QPlainTextEdit):
    changed = Signal()

    def __init__(self, hint: str = "") -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        self.setFixedHeight(_FEW_LINES)
        self.textChanged.connect(self.changed)

    def value(self) -> str:
        return self.toPlainText().strip()

    def set_value(self, value: Any) -> None:
        self.setPlainText(value or "")
        self.setFixedHeight(_FEW_LINES if len(value or "") < 150 else 2 * _FEW_LINES)


class Flag(QCheckBox):
    changed = Signal()

    def __init__(self, text: str) -> None:
        super().__init__(text.replace("&", "&&"))
        self.toggled.connect(self.changed)

    def value(self) -> bool:
        return self.isChecked()

    def set_value(self, value: Any) -> None:
        self.setChecked(bool(value))


class Choice(QComboBox):
    changed = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._values: list[Any] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self.setItemDelegate(QStyledItemDelegate(self))  # Qt's own ignores the style sheet.
        self.setMinimumWidth(80)
        self.currentIndexChanged.connect(self.changed)

    def offer(self, choices: Iterable[tuple[Any, str]]) -> None:
        """Values with their labels. The present value stays chosen if it is still among them."""
        before, pairs = self.value(), list(choices)
        with QSignalBlocker(self):
            self.clear()
            self._values = [value for value, _ in pairs]
            self.addItems([text for _, text in pairs])
            self.set_value(before)

    def value(self) -> Any:
        return self._values[self.currentIndex()] if self._values else None

    def set_value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)

    def paintEvent(self, event: QPaintEvent, /) -> None:
        """Words that do not fit end in an ellipsis, not in half a letter."""
        self.initStyleOption(option := QStyleOptionComboBox())
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width()
        text = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideRight, room)
        option.currentText = text  # type: ignore[attr-defined]
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class CompoundEditor(QWidget):
    """The base of an editor that a form supplies for a field of its own shape."""

    changed = Signal()

    def value(self) -> Any:
        raise NotImplementedError

    def set_value(self, value: Any) -> None:
        raise NotImplementedError


class CheckBoxList(CompoundEditor):
    """Any number of a few things."""

    def __init__(self) -> None:
        super().__init__()
        self._flags: dict[Any, Flag] = {}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)

    def offer(self, choices: Mapping[Any, str]) -> None:
        """One that is no longer offered is hidden, and does not count."""
        for value, text in choices.items():
            if value not in self._flags:
                flag = self._flags[value] = Flag(text)
                flag.setAccessibleName(text)
                flag.changed.connect(self.changed)
                self._column.addWidget(flag)
        for value, flag in self._flags.items():
            flag.setHidden(value not in choices)

    def value(self) -> tuple[Any, ...]:
        return tuple(v for v, flag in self._flags.items() if flag.value() and not flag.isHidden())

    def set_value(self, value: Any) -> None:
        for each, flag in self._flags.items():
            flag.set_value(each in value)


Editor = TextEdit | LongTextEdit | Flag | Choice | CompoundEditor

_PARSERS: dict[FieldType, Callable[[str], object]] = {
    FieldType.TIME: values.parse_time,
    FieldType.WHOLE: values.parse_whole,
    FieldType.NUMBER: values.parse_number,
    FieldType.MONEY: values.parse_money,
    FieldType.AREA: values.parse_area,
}


def editor_for(spec: FieldSpec, desk: Desk | None) -> Editor:
    """With no desk, as during set-up, there is nobody to suggest and today is this PC's."""
    match spec.field_type:
        case FieldType.TEXT:
            return TextEdit(spec.hint)
        case FieldType.PARTY:
            return TextEdit(spec.hint, partial(parties.suggest, desk) if desk else None)
        case FieldType.LONG_TEXT:
            return LongTextEdit(spec.hint)
        case FieldType.DATE:
            return DateEdit(spec, desk.today if desk else date.today())
        case FieldType.FLAG:
            return Flag(spec.label)
        case FieldType.CHOICE:
            choice = Choice()
            choice.offer([*([] if spec.required else [(None, spec.hint)]), *spec.choices.items()])
            return choice
    return ParsedEdit(spec, _PARSERS[spec.field_type])
