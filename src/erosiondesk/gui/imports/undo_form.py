"""The form that undoes an import."""

from functools import partial

from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.imports import undoing
from erosiondesk.spreadsheets.kinds import KINDS


class UndoForm(FormDialog):
    """A form that lists past imports and undoes the selected one."""

    help_topic = HelpTopic.IMPORTING

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        intro = (
            "Everything the import added is removed, "
            "as long as none of its cases has changed since."
        )
        super().__init__(parent, "Undo an import", intro, "Undo this import", width=680)
        self.desk = desk
        self.imports = LineList()
        self.imports.setAccessibleName("Imports")
        self.imports.setMinimumHeight(220)
        self.body.addWidget(self.imports)
        lines = [
            Line(
                each.source,
                detail=formatting.dotted(
                    formatting.full_date(desk.local(each.made_at)), each.made_by
                ),
                trail="Undone"
                if each.is_undone
                else formatting.counted(each.added, KINDS[each.kind].reader.noun),
                struck=each.is_undone,
                value=each,
            )
            for each in undoing.past_imports(desk)
        ]
        self.imports.show_lines(lines, "Nothing has been imported.", pick=True)
        self.save_button.setEnabled(bool(lines))

    def save(self) -> None:
        undo = partial(undoing.undo, self.desk, self.imports.value.id)
        self.work("Undoing the import…", undo, lambda _: self.accept())
