"""The form for the permittee's inspection log."""

from datetime import date

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets.labels import label
from erosiondesk.law import events as ev
from erosiondesk.law.explain.site_log import LogStatus, log_marks
from erosiondesk.office.cases import sites
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.problems import Problem, Refused


class LogForm(FormDialog):
    """The form for entering several of the permittee's inspections at once.

    A blank inspector or phase repeats the line above.
    """

    help_topic = HelpTopic.SITES

    _COLUMNS = ("on", "at", "inspector", "phase", "repairs")
    _FIRST_ROWS = 3

    def __init__(self, parent: QWidget, desk: Desk, case: Case) -> None:
        marks = log_marks(case.assessment, desk.now)
        missed = [mark.what for mark in marks if mark.logged is LogStatus.NO][-6:]
        reminder = f"Not logged with us: {'; '.join(missed)}." if missed else ""
        intro = "\n".join(filter(None, [case.title, reminder]))
        super().__init__(parent, "Enter the permittee's log", intro, "Record", width=980)
        self.desk = desk
        self.case = case
        self._rows = 0
        self.fields = self.add_fields()
        self.body.addWidget(label("A blank inspector or phase repeats the line above.", "muted"))
        self.body.addStretch()
        for _ in range(self._FIRST_ROWS):
            self._add_row()

    def follow_input(self) -> None:
        if self.fields.read()[0].get(f"on_{self._rows - 1}"):
            self._add_row()

    def save(self) -> None:
        values = self.fields.values()
        logged: list[ev.SelfInspection] = []
        rows = []
        for row in range(self._rows):
            line = {name: values[f"{name}_{row}"] for name in self._COLUMNS}
            if any(line.values()) and not isinstance(line["on"], date):
                raise Refused(Problem("Enter the date.", f"on_{row}"))
            if line["on"]:
                above = {
                    name: line[name] or getattr(logged[-1], name)
                    for name in ("inspector", "phase")
                    if logged
                }
                logged.append(ev.SelfInspection(**line | above))
                rows.append(row)
        try:
            sites.log_inspections(self.desk, self.case, logged)
        except Refused as refusal:
            # Problems are numbered by inspection, which skips the form's blank rows.
            fields = {f"on_{index}": f"on_{row}" for index, row in enumerate(rows)}
            raise Refused(
                *(replace(p, field=fields.get(p.field, "")) for p in refusal.problems)
            ) from refusal
        self.accept()

    def _add_row(self) -> None:
        specs = specs_of(ev.SelfInspection) | {"on": FieldSpec("Date", FieldType.DATE)}
        for name in self._COLUMNS:
            self.fields.add(
                f"{name}_{self._rows}",
                specs[name],
                self.desk,
                beside=name != "on",
                captioned=not self._rows,
            )
            self.fields.editor(f"{name}_{self._rows}").setAccessibleName(
                f"{specs[name].label} {self._rows + 1}"
            )
        self._rows += 1
