"""An editor widget for each field type.

Each has `value`, `set_value` and `changed`, accepts what people naturally type, and may be blank.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QDate,
    QEvent,
    QObject,
    QSignalBlocker,
    QStringListModel,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QMouseEvent, QPaintEvent, QTextCharFormat, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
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

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.gui import theme
from erosiondesk.gui.widgets.labels import menu_text
from erosiondesk.problems import Refused
from erosiondesk.spreadsheets import values

_LONG_TEXT_HEIGHT = 76


class _Suggestions(QCompleter):
    """A list that starts with no line current. Qt's own would let Enter take an unchosen one."""

    def splitPath(self, path: str, /) -> list[str]:
        return ["\0"]

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        """On some systems a click outside only closes the list. Typing must go where it was."""
        popup = self.popup()
        if (
            isinstance(event, QMouseEvent)
            and event.type() == QEvent.Type.MouseButtonPress
            and popup
        ):
            spot = event.globalPosition().toPoint()
            if not popup.geometry().contains(spot) and (target := QApplication.widgetAt(spot)):
                QTimer.singleShot(0, target, target.setFocus)
        return super().eventFilter(watched, event)


class TextEdit(QLineEdit):
    """A one-line text editor, with optional suggestions as the user types."""

    changed = Signal()

    def __init__(
        self, hint: str = "", suggest: Callable[[str], Sequence[str]] | None = None
    ) -> None:
        super().__init__(placeholderText=hint)
        self.textChanged.connect(self.changed)
        self._suggest = suggest
        self._suggestions = QStringListModel(self)
        if suggest:
            self.suggest_from(self._suggestions)

    def value(self) -> Any:
        return formatting.without_controls(self.text()).strip()

    def set_value(self, value: Any) -> None:
        self.setText(value or "")
        self.setCursorPosition(0)

    def suggest_from(self, lines: QAbstractItemModel) -> QCompleter:
        """Show those lines in a list under the box. `suggest` refills them as the user types."""
        completer = _Suggestions(lines, self)
        completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.setCompleter(completer)
        self.textEdited.connect(self.update_suggestions)
        return completer

    def suggest(self, typed: str) -> None:
        self._suggestions.setStringList(self._suggest(typed) if self._suggest else [])

    def update_suggestions(self, typed: str) -> None:
        self._style_popup()
        with suppress(Refused):
            self.suggest(typed)

    def _style_popup(self) -> None:
        """Style the suggestion list on first use: `popup()` creates it, and most never show."""
        popup = self.completer().popup()
        if popup and not popup.property("role"):
            popup.setItemDelegate(QStyledItemDelegate(popup))
            theme.restyle(popup, role="suggestions")


class ParsedEdit(TextEdit):
    """A text editor for a parsed value. When editing ends, it reformats or reports an error."""

    #: The error message for text that could not be parsed.
    unreadable = Signal(str)

    def __init__(self, spec: FieldSpec, parse: Callable[[str], object]) -> None:
        super().__init__(spec.hint)
        self._spec = spec
        self._parse = parse
        self.editingFinished.connect(self._reformat)

    def value(self) -> Any:
        """The parsed value, or None if blank. Raises `ValueError` if it cannot be parsed."""
        return self._parse(text) if (text := super().value()) else None

    def set_value(self, value: Any) -> None:
        super().set_value(self._spec.format(value))

    def _reformat(self) -> None:
        try:
            self.set_value(self.value())
        except ValueError as error:
            self.unreadable.emit(str(error))


class DateEdit(ParsedEdit):
    """A date editor that accepts typed dates and has a pop-up calendar."""

    def __init__(self, spec: FieldSpec, today: Callable[[], date]) -> None:
        """`today` is asked each time, since a list's filter can stay open overnight."""
        super().__init__(spec, self._parse_date)
        #: The day that an upcoming date typed without its year comes after, if not today.
        self.ahead_of: date | None = None
        self._today = today
        self.setPlaceholderText(spec.hint or "6/15, or today")
        self.pick = self.addAction(
            theme.icon("calendar"), QLineEdit.ActionPosition.TrailingPosition
        )
        self.pick.setText("Pick from a calendar")
        self.pick.setShortcut("Alt+Down")
        self.pick.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.pick.triggered.connect(self._show_calendar)

    def _parse_date(self, text: str) -> date:
        today = self._today()
        ahead_of = (self.ahead_of or today) if self._spec.upcoming else None
        return values.parse_date(text, today, typed=True, ahead_of=ahead_of)

    def _show_calendar(self) -> None:
        day = self._today()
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
    # Qt shows weekends in red, which this program reserves for what is late.
    for weekend in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
        calendar.setWeekdayTextFormat(weekend, QTextCharFormat())
    return calendar


class LongTextEdit(QPlainTextEdit):
    """A multiline text editor."""

    changed = Signal()

    def __init__(self, hint: str = "") -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        self.setFixedHeight(_LONG_TEXT_HEIGHT)
        self.textChanged.connect(self.changed)

    def value(self) -> str:
        return formatting.without_controls(self.toPlainText()).strip()

    def set_value(self, value: Any) -> None:
        self.setPlainText(value or "")
        self.setFixedHeight(_LONG_TEXT_HEIGHT if len(value or "") < 150 else 2 * _LONG_TEXT_HEIGHT)


class Flag(QCheckBox):
    """A check box for a yes-or-no field."""

    changed = Signal()

    def __init__(self, text: str) -> None:
        super().__init__(menu_text(text))
        self.toggled.connect(self.changed)

    def value(self) -> bool:
        return self.isChecked()

    def set_value(self, value: Any) -> None:
        self.setChecked(bool(value))


class Choice(QComboBox):
    """A drop-down list of labeled values. It ignores the mouse wheel unless it has the focus."""

    changed = Signal()

    def __init__(self, parent: QWidget | None = None, *, is_open: bool = False) -> None:
        """If `is_open`, it takes on any text that it is set to, such as a choice since removed."""
        super().__init__(parent)
        self._values: list[Any] = []
        self._is_open = is_open
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self.setItemDelegate(QStyledItemDelegate(self))  # Qt's own ignores the style sheet.
        self.setMinimumWidth(80)
        self.currentIndexChanged.connect(self.changed)

    def offer(self, choices: Iterable[tuple[Any, str]]) -> None:
        """Set the (value, label) choices. The current value stays selected if it is among them."""
        before = self.value()
        pairs = list(choices)
        with QSignalBlocker(self):
            self.clear()
            self._values = [value for value, _ in pairs]
            self.addItems([text for _, text in pairs])
            self.set_value(before)

    def value(self) -> Any:
        return self._values[self.currentIndex()] if self._values else None

    def set_value(self, value: Any) -> None:
        if self._is_open and value and value not in self._values:
            self._values.append(value)
            self.addItem(value)
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)

    def paintEvent(self, event: QPaintEvent, /) -> None:
        """Paint as usual, but end text that does not fit with an ellipsis."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        field = QStyle.SubControl.SC_ComboBoxEditField
        width = self.style().subControlRect(box, option, field, self).width()
        text = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideRight, width)
        option.currentText = text  # type: ignore[attr-defined]
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class CompoundEditor(QWidget):
    """The base of a custom editor, which a form supplies for a field with no standard one."""

    changed = Signal()

    def value(self) -> Any:
        raise NotImplementedError

    def set_value(self, value: Any) -> None:
        raise NotImplementedError


class CheckBoxList(CompoundEditor):
    """A column of check boxes. Its value is a tuple of the checked choices."""

    def __init__(self) -> None:
        super().__init__()
        self._flags: dict[Any, Flag] = {}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)

    def offer(self, choices: Mapping[Any, str]) -> None:
        """Set the choices. An earlier choice that is left out is hidden and not in the value."""
        for value, text in choices.items():
            if value not in self._flags:
                flag = self._flags[value] = Flag(text)
                flag.setAccessibleName(text)
                flag.changed.connect(self.changed)
                self._column.addWidget(flag)
        for value, flag in self._flags.items():
            flag.setHidden(value not in choices)

    def value(self) -> tuple[Any, ...]:
        return tuple(
            key for key, flag in self._flags.items() if flag.value() and not flag.isHidden()
        )

    def set_value(self, value: Any) -> None:
        for each, flag in self._flags.items():
            flag.set_value(each in value)


class ChoiceList(CompoundEditor):
    """A column of drop-down lists, always with a blank one last. Its value is a tuple."""

    def __init__(self, spec: FieldSpec) -> None:
        super().__init__()
        self._spec = spec
        self._lists: list[Choice] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(3)
        self._add_blank()
        self.setFocusProxy(self._lists[0])

    def value(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (each.value() for each in self._lists))))

    def set_value(self, value: Any) -> None:
        for number, each in enumerate(value):
            self._lists[number].set_value(each)

    def _add_blank(self) -> None:
        if self._lists and not self._lists[-1].value():
            return
        choice = Choice()
        choice.offer([(None, "Or…" if self._lists else "Nothing"), *self._spec.choices.items()])
        choice.setAccessibleName(f"{self._spec.label} {len(self._lists) + 1}")
        choice.changed.connect(self._add_blank)
        choice.changed.connect(self.changed)
        self._lists.append(choice)
        self._column.addWidget(choice)


Editor = TextEdit | LongTextEdit | Flag | Choice | CompoundEditor
