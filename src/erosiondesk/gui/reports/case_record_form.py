"""Gathering a case for the attorney, or for a records request."""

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

_FOR = {"attorney": "The attorney: everything", "request": "A records request"}
_UNREAD = "The program cannot read inside a photo or a scan. Uncheck any that must be withheld."


class CaseRecordForm(FormDialog):
    help_topic = HelpTopic.CASE_FILE

    def __init__(self, parent: QWidget, desk: Desk, case: Case) -> None:
        intro = (
            f"{case.title}\nWhat you leave out is absent from the files, and listed as withheld."
        )
        super().__init__(parent, "Gather the case file", intro, "Save the case file…", width=600)
        self.desk, self.case, self.fields = desk, case, self.add_fields()
        self._documents = {d.id: d.caption or d.name for d in documents.of_case(desk, case.id)}
        self.fields.add(
            "for", FieldSpec("Prepared for", FieldType.CHOICE, required=True, choices=_FOR)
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
        (ticks := CheckBoxList()).offer(self._documents)
        self.fields.add(
            "attachments", FieldSpec("Attachments", FieldType.LIST), editor=ticks, note=_UNREAD
        )
        self.fields.fill({"attachments": self._documents, "as": files.ZIP})
        self.body.addStretch()

    def follow_input(self) -> None:
        is_request = self.fields.read()[0]["for"] == "request"
        for name in ("complainants", "confidential_notes"):
            self.fields.set_shown(name, is_request)
        self.fields.set_shown("attachments", is_request and bool(self._documents))

    def save(self) -> None:
        desk, case, values, choices = (
            self.desk,
            self.case,
            self.fields.values(),
            case_record.Choices(),
        )
        if values["for"] == "request":
            without = self._documents.keys() - values["attachments"]
            choices = case_record.Choices(
                values["complainants"], values["confidential_notes"], without
            )
        write = partial(case_record.write, desk, case, choices)
        files.save_as(
            self, f"Case file {case.details.number}", values["as"] or "", write, self.accept
        )
