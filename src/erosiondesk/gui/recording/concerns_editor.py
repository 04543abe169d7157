"""The editor in which an event says which violations, order, notice or appeal it concerns."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QVBoxLayout

from erosiondesk.fields import FieldSpec
from erosiondesk.gui.forms.editors import CheckBoxList, Choice, CompoundEditor


class ConcernsEditor(CompoundEditor):
    """A drop-down list if the event concerns one thing, or else check boxes."""

    def __init__(self, spec: FieldSpec) -> None:
        super().__init__()
        self._none_label = spec.hint
        self.picker = Choice() if spec.reference and spec.reference.is_single else CheckBoxList()
        self.picker.setAccessibleName(spec.label)
        self.picker.changed.connect(self.changed)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.picker)
        self.setFocusProxy(self.picker)
        self.names: Mapping[int, str] = {}

    @property
    def is_answered(self) -> bool:
        """Whether something is chosen, which may be the choice of none of them."""
        return bool(self.value()) or (isinstance(self.picker, Choice) and self.picker.value() == ())

    def offer(self, names: Mapping[int, str]) -> None:
        """Set the candidates' names, by order. What is chosen stays so if it is among them."""
        self.names = names
        if isinstance(self.picker, CheckBoxList):
            self.picker.offer(names)
            return
        choices = [((order,), name) for order, name in reversed(list(names.items()))]
        none = [((), self._none_label)] if self._none_label else []
        self.picker.offer([(None, "Choose one"), *choices, *none])

    def value(self) -> tuple[int, ...]:
        return tuple(sorted(self.picker.value() or ()))

    def set_value(self, value: Any) -> None:
        self.picker.set_value(tuple(value) or (None if isinstance(self.picker, Choice) else ()))
