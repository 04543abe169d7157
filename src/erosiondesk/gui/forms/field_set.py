"""Labeled editors built from field specs, each with its error message beneath it."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from msgspec import Struct
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui import theme
from erosiondesk.gui.forms.editor_for import editor_for
from erosiondesk.gui.forms.editors import Editor, ParsedEdit
from erosiondesk.gui.widgets.labels import label
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Problem, refuse_if_any

_FULL_ROW_TYPES = (FieldType.LONG_TEXT, FieldType.FLAG, FieldType.EVENTS)


class _Field(Struct, frozen=True):
    spec: FieldSpec
    editor: Editor
    error: QLabel
    box: QWidget


class FieldSet(QWidget):
    """A group of named, labeled editors that are filled, read and validated together."""

    changed = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._fields: dict[str, _Field] = {}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(9)
        self._row = QHBoxLayout()

    def add(
        self,
        name: str,
        spec: FieldSpec,
        desk: Desk | None = None,
        *,
        editor: Editor | None = None,
        beside: bool = False,
        note: str = "",
        captioned: bool = True,
        share: int = 1,
    ) -> None:
        """Add a field. `beside` puts it on the same row as the previous one, with that `share`."""
        editor = editor or editor_for(spec, desk)
        editor.setObjectName(name)
        editor.setAccessibleName(spec.label)
        field = self._fields[name] = _Field(spec, editor, label(role="error"), QWidget())
        stack = QVBoxLayout(field.box)
        stack.setContentsMargins(0, 0, 0, 0)
        stack.setSpacing(3)
        if captioned and spec.field_type is not FieldType.FLAG:
            stack.addWidget(label(spec.label))
        stack.addWidget(editor)
        stack.addWidget(field.error)
        if note:
            stack.addWidget(label(note, "muted"))
        field.error.hide()
        if not beside:
            self._row = QHBoxLayout()
            self._column.addLayout(self._row)
        self._row.addWidget(field.box, share, Qt.AlignmentFlag.AlignTop)
        editor.changed.connect(lambda: self._set_error(field, ""))
        editor.changed.connect(self.changed)
        if isinstance(editor, ParsedEdit):
            editor.unreadable.connect(partial(self._show_after_the_click, field))

    def add_beneath(self, name: str, widget: QWidget) -> None:
        stack = self._fields[name].box.layout()
        assert isinstance(stack, QVBoxLayout)
        stack.addWidget(widget, alignment=Qt.AlignmentFlag.AlignLeft)

    def add_heading(self, text: str) -> None:
        """Add a line of text. The next field starts a row beneath it, even if it is `beside`."""
        self._column.addWidget(label(text, "heading"))
        self._row = QHBoxLayout()
        self._column.addLayout(self._row)

    def add_all(self, specs: Mapping[str, FieldSpec], desk: Desk | None = None) -> None:
        for name, spec in specs.items():
            self.add(name, spec, desk)

    def add_compactly(
        self, specs: Mapping[str, FieldSpec], desk: Desk | None = None, *, short: int = 24
    ) -> None:
        """Add the fields, two to a row where they fit, so that a long form fits a small screen.

        A field can share a row if its label and choices are all shorter than `short` characters.
        """
        alone = False  # whether the previous field is short and alone on its row
        for name, spec in specs.items():
            longest = max(map(len, [spec.label, *spec.choices.values()]))
            is_short = spec.field_type not in _FULL_ROW_TYPES and longest < short
            self.add(name, spec, desk, beside=is_short and alone)
            alone = is_short and not alone

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def editor(self, name: str) -> Editor:
        return self._fields[name].editor

    def value(self, name: str) -> Any:
        """One field's value, unvalidated."""
        return self.editor(name).value()

    def set_shown(self, name: str, shown: bool) -> None:
        self._fields[name].box.setVisible(shown)

    def is_shown(self, name: str) -> bool:
        return not self._fields[name].box.isHidden()

    def fill(self, source: object) -> None:
        """Set the fields for which `source`, a record or a mapping, has a value."""
        for name, field in self._fields.items():
            if isinstance(source, Mapping):
                if name in source:
                    field.editor.set_value(source[name])
            elif hasattr(source, name):
                field.editor.set_value(getattr(source, name))

    def values(self) -> dict[str, Any]:
        """The fields' values. Raises `Refused` with all the problems if `read` finds any."""
        found, problems = self.read()
        refuse_if_any(problems)
        return found

    def read(self) -> tuple[dict[str, Any], list[Problem]]:
        """The values that can be parsed, and the problems. Hidden fields are not validated."""
        found = {}
        problems = []
        for name, field in self._fields.items():
            try:
                found[name] = field.editor.value()
            except ValueError as error:
                if field.box.isHidden() and isinstance(field.editor, ParsedEdit):
                    found[name] = None
                else:
                    problems.append(Problem(str(error), name))
            else:
                if not field.box.isHidden() and (problem := field.spec.problem(name, found[name])):
                    problems.append(problem)
        return found, problems

    def show_problems(self, problems: Iterable[Problem]) -> list[Problem]:
        """Show each problem under its field. Returns those that match no visible field here."""
        for field in self._fields.values():
            self._set_error(field, "")
        unplaced = []
        for problem in problems:
            owner = self._fields.get(problem.field)
            if owner and owner.box.isVisibleTo(self.window()):
                self._set_error(owner, str(problem))
            else:
                unplaced.append(problem)
        return unplaced

    def errors(self) -> dict[str, str]:
        return {name: f.error.text() for name, f in self._fields.items() if f.error.text()}

    def _show_after_the_click(self, field: _Field, error: str) -> None:
        """The message moves the fields beneath it, and a click may be landing on one of them."""
        if QApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self._set_error(field, error)
        else:
            QTimer.singleShot(30, self, partial(self._show_after_the_click, field, error))

    def _set_error(self, field: _Field, error: str) -> None:
        field.error.setText(error)
        field.error.setVisible(bool(error))
        field.editor.setAccessibleDescription(error)
        theme.restyle(field.editor, invalid=bool(error))
