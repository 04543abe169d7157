"""The parts of an import form in which the clerk chooses columns, and says what statuses mean."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from erosiondesk.gui import theme
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.widgets.labels import label
from erosiondesk.office.core import keys
from erosiondesk.spreadsheets.columns.contents import Holds
from erosiondesk.spreadsheets.columns.fields import ImportField
from erosiondesk.spreadsheets.columns.layout import SheetLayout
from erosiondesk.spreadsheets.columns.matching import Columns, Fields
from erosiondesk.spreadsheets.statuses import StatusWord, Vocabulary

_MAX_STATUSES = 40


class _Rows(QWidget):
    """Labeled rows that are replaced all at once."""

    changed = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setSpacing(6)

    def clear(self) -> None:
        while self.rows.rowCount():
            self.rows.removeRow(0)


class ColumnChoices(_Rows):
    """A drop-down list of columns for each field, and more than one where they can be combined."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._choices: dict[str, list[Choice]] = {}
        self._columns: list[tuple[int | None, str]] = []

    def show_layout(self, layout: SheetLayout, fields: Fields) -> None:
        """Show a few fields at once, with one column for each."""
        list(self.fill(layout, fields, can_combine=False))

    def fill(
        self, layout: SheetLayout, fields: Fields, *, can_combine: bool = True
    ) -> Iterator[str]:
        """Show the layout one field at a time, and give the name of each once it is shown."""
        self.clear()
        self._choices = {name: [] for name in fields}
        named = ((n, layout.column_name(n)[:40]) for n in range(len(layout.headers)))
        self._columns = [(None, "(none)"), *named]
        for name, field in fields.items():
            stack = QVBoxLayout()
            row = QHBoxLayout()
            row.addLayout(stack, 1)
            self.rows.addRow(label(field.label), row)
            for column in layout.columns.get(name, [None]):
                self._add_choice(name, field, stack, column)
            if field.can_combine and can_combine:
                how = "Add" if field.holds is Holds.MONEY else "Join"
                more = QPushButton("+", autoDefault=False)
                more.setToolTip(f"{how} another column")
                more.setAccessibleName(f"{how} another column to {field.label}")
                theme.restyle(more, role="link")
                more.clicked.connect(partial(self._add_choice, name, field, stack, None))
                row.addWidget(more)
            yield name

    def value(self) -> Columns:
        chosen = {name: [c.value() for c in choices] for name, choices in self._choices.items()}
        columns = {name: [n for n in each if n is not None] for name, each in chosen.items()}
        return {name: tuple(dict.fromkeys(each)) for name, each in columns.items() if each}

    def _add_choice(
        self, name: str, field: ImportField, stack: QVBoxLayout, column: int | None
    ) -> None:
        others = self._choices[name]
        choice = Choice()
        choice.setAccessibleName(
            f"{field.label}, column {len(others) + 1}" if others else field.label
        )
        choice.offer(self._columns)
        choice.set_value(column)
        choice.activated.connect(self.changed)
        stack.addWidget(choice)
        if others:
            self.setTabOrder(others[-1], choice)
        others.append(choice)


class StatusChoices(_Rows):
    """Each status in the sheet, with its number of rows and what it will become."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        #: What the clerk has changed, by the key of the status.
        self.chosen: dict[str, str] = {}
        self._shown: list[tuple[str, int]] = []

    def show_statuses(self, words: Sequence[StatusWord], vocabulary: Vocabulary | None) -> None:
        """List the statuses, those that are not known first."""
        shown = sorted((word.text, word.rows) for word in words)
        if shown == self._shown:
            return  # Rebuilding the rows would take the focus from the one that was just changed.
        self._shown = shown
        self.clear()
        if not (words and vocabulary):
            return
        self.rows.addRow(label("Statuses", "heading"))
        for word in sorted(words, key=lambda each: bool(each.meaning))[:_MAX_STATUSES]:
            choice = Choice()
            choice.setAccessibleName(f"The status {word.text}")
            unknown = [] if word.meaning else [(None, "Not known: choose")]
            choice.offer([*unknown, *vocabulary.meanings.items()])
            choice.set_value(word.meaning)
            choice.activated.connect(partial(self._choose, word, choice))
            self.rows.addRow(label(f"{word.text[:30]} ({word.rows:,})"), choice)

    def _choose(self, word: StatusWord, choice: Choice, index: int) -> None:
        if meaning := choice.value():
            self.chosen[keys.key(word.text)] = meaning
        else:
            self.chosen.pop(keys.key(word.text), None)
        self.changed.emit()
