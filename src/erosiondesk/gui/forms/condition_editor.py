"""Building a condition from drop-down lists, and reading it back as a sentence."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editor_for import editor_for
from erosiondesk.gui.forms.editors import Choice, CompoundEditor, Editor, TextEdit
from erosiondesk.gui.widgets.labels import label, link_button
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.conditions import ALWAYS, Condition, all_of, any_of

Specs = Mapping[str, FieldSpec]
#: Whether a group needs any of its parts instead of all, and whether it is then negated.
_JOINS = {
    (False, False): "All of these",
    (True, False): "Any of these",
    (True, True): "None of these",
    (False, True): "Not all of these",
}
_OF_A_NUMBER = {
    (name, per_acre): f"is {words}{', per acre' * per_acre}"
    for per_acre in (False, True)
    for name, words in facts.COMPARISON_WORDS.items()
}


class _Test(QWidget):
    """One row: a fact, a comparison and a value."""

    changed = Signal()

    def __init__(self, specs: Specs, test: Condition) -> None:
        super().__init__()
        self._specs = specs
        self._fact, self._comparison = Choice(), Choice()
        self._value: Editor = TextEdit()
        self.remove_button = link_button("Remove")
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        for widget, share in ((self._fact, 5), (self._comparison, 3), (self._value, 3)):
            self._row.addWidget(widget, share)
        self._row.addWidget(self.remove_button)
        self.offer(specs)
        inner = test.negates or test
        self._fact.set_value(inner.fact)
        self._follow_fact()
        if isinstance(inner.equals, bool):
            self._comparison.set_value(inner.equals != bool(test.negates))
        elif inner.equals:
            self._comparison.set_value(not test.negates)
            self._value.set_value(inner.equals)
        for name, number in inner.bounds.items():
            self._comparison.set_value((name, inner.per_acre))
            self._value.set_value(number)
        self._fact.changed.connect(self._follow_fact)
        self._comparison.changed.connect(self.changed)

    def offer(self, specs: Specs) -> None:
        """The fact that is chosen stays on offer."""
        chosen = self._fact.value()
        self._specs = {**specs, chosen: self._specs[chosen]} if chosen else specs
        self._fact.offer([(None, "Choose a fact"), *((k, v.label) for k, v in self._specs.items())])

    def set_name(self, name: str, number: str) -> None:
        parts = {"fact": self._fact, "test": self._comparison, "value": self._value}
        for what, widget in (parts | {"remove": self.remove_button}).items():
            widget.setAccessibleName(f"{name}, {what} {number}")

    def value(self) -> Condition:
        if not (fact := self._fact.value()):
            return ALWAYS
        spec, how = self._specs[fact], self._comparison.value()
        if spec.field_type is FieldType.FLAG:
            return Condition(fact=fact, equals=how)
        if (value := self._value.value()) in (None, ""):
            raise ValueError(f"Give the value for “{spec.label}”.")
        if spec.field_type in facts.NUMBERS:
            return replace(Condition(fact=fact, per_acre=how[1]), **{how[0]: value})
        test = Condition(fact=fact, equals=value)
        return test if how else Condition(negates=test)

    def _follow_fact(self) -> None:
        spec = self._specs.get(self._fact.value(), FieldSpec(""))
        is_flag = spec.field_type is FieldType.FLAG
        comparisons: Mapping[Any, str] = {True: "is", False: "is not"}
        if is_flag or spec.field_type in facts.NUMBERS:
            comparisons = {True: "Yes", False: "No"} if is_flag else _OF_A_NUMBER
        self._comparison.offer(comparisons.items())
        self._comparison.setEnabled(bool(spec.label))
        hint = "Choose one" if spec.choices else ""
        field_type = FieldType.NUMBER if spec.field_type is FieldType.WHOLE else spec.field_type
        asked = replace(spec, hint=hint, required=False, field_type=field_type)
        old, self._value = self._value, TextEdit() if is_flag else editor_for(asked, None)
        self._value.setEnabled(bool(spec.label) and not is_flag)
        self._value.setAccessibleName(old.accessibleName())
        self._value.changed.connect(self.changed)
        self._row.replaceWidget(old, self._value)
        old.hide()
        old.deleteLater()
        self.changed.emit()


class _Group(QWidget):
    """Tests and further groups, with how they are joined."""

    changed = Signal()

    def __init__(self, specs: Specs, condition: Condition, *, is_top: bool = False) -> None:
        super().__init__()
        self._specs = specs
        self._parts: list[_Test | _Group] = []
        self._name = "", ""
        self._join = Choice()
        self._join.offer(_JOINS.items())
        self._add_test, self._add_group = link_button("Add a test"), link_button("Add a group")
        self.remove_button = link_button("Remove the group")
        self.remove_button.setHidden(is_top)
        head, self._rows = QHBoxLayout(), QVBoxLayout()
        for widget in (self._join, self._add_test, self._add_group, self.remove_button):
            head.addWidget(widget)
        head.addStretch()
        self._rows.setContentsMargins(0 if is_top else 24, 0, 0, 0)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addLayout(head)
        column.addLayout(self._rows)
        is_negated = bool(condition.negates) and not _is_one_row(condition)
        inner = condition.negates if condition.negates and is_negated else condition
        self._join.set_value((bool(inner.any), is_negated))
        for part in _parts_of(inner):
            self._add(_Test(specs, part) if _is_one_row(part) else _Group(specs, part))
        self._join.changed.connect(self.changed)
        self._add_test.clicked.connect(lambda: self._add(_Test(self._specs, ALWAYS)))
        self._add_group.clicked.connect(lambda: self._add(_Group(self._specs, ALWAYS)))

    def offer(self, specs: Specs) -> None:
        self._specs = specs
        for part in self._parts:
            part.offer(specs)

    def set_name(self, name: str, number: str) -> None:
        self._name = name, number
        own = {"join": self._join, "add a test": self._add_test, "add a group": self._add_group}
        for what, widget in (own | {"remove": self.remove_button}).items():
            widget.setAccessibleName(f"{name}, {what} {number}".strip())
        for place, part in enumerate(self._parts, 1):
            part.set_name(name, f"{number}.{place}".lstrip("."))

    def value(self) -> Condition:
        is_any, is_negated = self._join.value()
        if not (parts := [x for part in self._parts if (x := part.value()) != ALWAYS]):
            return ALWAYS
        joined = (any_of if is_any else all_of)(*parts) if parts[1:] else parts[0]
        return Condition(negates=joined) if is_negated else joined

    def _add(self, part: "_Test | _Group") -> None:
        self._parts.append(part)
        self._rows.addWidget(part)
        part.changed.connect(self.changed)
        part.remove_button.clicked.connect(lambda: self._remove(part))
        self.set_name(*self._name)
        self.changed.emit()

    def _remove(self, part: "_Test | _Group") -> None:
        self._parts.remove(part)
        part.hide()
        part.deleteLater()
        self.set_name(*self._name)
        self.changed.emit()


def _is_one_row(condition: Condition) -> bool:
    if inner := condition.negates:
        return inner.equals is not None
    return not condition.parts and len(condition.bounds) < 2


def _parts_of(condition: Condition) -> list[Condition]:
    """A test with two bounds becomes two rows."""
    if len(bounds := condition.bounds) > 1:
        bare = Condition(fact=condition.fact, per_acre=condition.per_acre)
        return [replace(bare, **{name: number}) for name, number in bounds.items()]
    return list(condition.all + condition.any) or [condition]


class ConditionEditor(CompoundEditor):
    """An editor for a `Condition`. Until it is edited, its value is exactly what it was given."""

    def __init__(self, name: str, specs: Specs, if_empty: str = "Always.") -> None:
        super().__init__()
        self._name, self._if_empty = name, if_empty
        self._offered = specs
        #: Every fact that has been on offer, since a row may still have one.
        self._specs = dict(specs)
        self._sentence = label(role="muted")
        self._group: QWidget = QWidget()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(3)
        for widget in (self._group, self._sentence):
            self._column.addWidget(widget)
        self.set_value(ALWAYS)

    def offer(self, specs: Specs) -> None:
        if specs.keys() != self._offered.keys():
            self._offered = specs
            self._specs |= specs
            self._top.offer(specs)

    def value(self) -> Condition:
        return self._top.value() if self._is_edited else self._given

    def set_value(self, value: Any) -> None:
        self._given: Condition = value
        self._is_edited = False
        self._top = _Group(self._offered, value, is_top=True)
        self._top.set_name(self._name, "")
        self._top.changed.connect(self._note_edit)
        self._column.replaceWidget(self._group, self._top)
        self._group.hide()
        self._group.deleteLater()
        self._group = self._top
        self._read_back()

    def _note_edit(self) -> None:
        self._is_edited = True
        self._read_back()
        self.changed.emit()

    def _read_back(self) -> None:
        with suppress(ValueError):  # It keeps the last whole sentence, so that nothing jumps.
            self._sentence.setText(facts.sentence(self.value(), self._specs) or self._if_empty)
