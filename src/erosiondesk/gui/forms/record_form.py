"""The form for any plain record, made from its declared fields."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.office.core.desk import Desk

_MAX_SINGLE_COLUMN_FIELDS = 6


class RecordForm(FormDialog):
    """A form built from field specs, which passes the values entered to `save`."""

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        heading: str,
        specs: Mapping[str, FieldSpec],
        save: Callable[[dict[str, Any]], object],
        *,
        values: object = None,
        intro: str = "",
        verb: str = "Save",
        is_slow: bool = False,
    ) -> None:
        """With `is_slow`, `save` runs off the window's thread."""
        super().__init__(parent, heading, intro, verb, width=580)
        self._save = save
        self._is_slow = is_slow
        self.fields = self.add_fields()
        if len(specs) > _MAX_SINGLE_COLUMN_FIELDS:
            self.fields.add_compactly(specs, desk)
        else:
            self.fields.add_all(specs, desk)
        self.fields.fill(values)
        self.body.addStretch()

    def save(self) -> None:
        values = self.fields.values()
        if self._is_slow:
            self.work("Saving…", lambda progress: self._save(values), lambda _: self.accept())
        else:
            self._save(values)
            self.accept()
