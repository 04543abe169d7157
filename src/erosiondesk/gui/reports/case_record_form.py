"""The form that gathers a case file."""

from functools import partial

from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import CheckBoxList
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets import files
from erosiondesk.office.cases import documents
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.reports import case_record

_AUDIENCES = {"attorney": "The attorney: everything", "request": "A records request"}
_ATTACHMENTS_NOTE = (
    "The program cannot read inside a photo or a scan. Uncheck any that must be withheld."
)


class CaseRecordForm(FormDialog):
    """A form to save a case's record for the attorney, or for a records request."""

    help_topic = HelpTopic.CASE_FILE

    def __init__(self, parent: QWidget, desk: Desk, case: Case) -> None:
        intro = (
            f"{case.title}\nWhat you leave out is absent from the files, and listed as withheld."
        )
        super().__init__(parent, "Gather the case file", intro, "Save the case file…", width=600)
        self.desk = desk
        self.case = case
        self.fields = self.add_fields()
        self._documents = {d.id: d.caption or d.name for d in documents.of_case(desk, case.id)}
        self.fields.add(
            "for", FieldSpec("Prepared for", FieldType.CHOICE, required=True, choices=_AUDIENCES)
        )
        self.fields.add(
            "as",
            FieldSpec("As", FieldType.CHOICE, "A folder", choices={files.ZIP: "One zip file"}),
            beside=True,
        )
        self.fields.add(
            "complainants",
            FieldSpec("Include complainants' names and contact details", FieldType.FLAG),
        )
        self.fields.add(
            "confidential_notes", FieldSpec("Include confidential notes", FieldType.FLAG)
        )
        attachments = CheckBoxList()
        attachments.offer(self._documents)
        self.fields.add(
            "attachments",
            FieldSpec("Attachments", FieldType.LIST),
            editor=attachments,
            note=_ATTACHMENTS_NOTE,
        )
        self.fields.fill({"attachments": self._documents, "as": files.ZIP})
        self.body.addStretch()

    def follow_input(self) -> None:
        is_request = self.fields.read()[0]["for"] == "request"
        for name in ("complainants", "confidential_notes"):
            self.fields.set_shown(name, is_request)
        self.fields.set_shown("attachments", is_request and bool(self._documents))

    def save(self) -> None:
        values = self.fields.values()
        choices = case_record.Choices()
        if values["for"] == "request":
            withheld = self._documents.keys() - values["attachments"]
            choices = case_record.Choices(
                values["complainants"], values["confidential_notes"], withheld
            )
        write = partial(case_record.write, self.desk, self.case, choices)
        name = f"Case file {self.case.details.number}"
        files.save_as(self, name, values["as"] or "", write, self.accept)
