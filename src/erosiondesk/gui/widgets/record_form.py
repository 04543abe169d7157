"""The form for any plain record, made from its declared fields."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.widgets.form_dialog import FormDialog
from erosiondesk.law.asks import Ask
from erosiondesk.office.desk import Desk


class RecordForm(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        heading: str,
        asks: Mapping[str, Ask],
        save: Callable[[dict[str, Any]], object],
        *,
        values: object = None,
        intro: str = "",
    ) -> None:
        super().__init__(parent, heading, intro)
        self._save = save
        self.fields = self.add_fields()
        self.fields.add_all(asks, desk)
        self.fields.fill(values)
        self.body.addStretch()

    def save(self) -> None:
        self._save(self.fields.values())
        self.accept()
