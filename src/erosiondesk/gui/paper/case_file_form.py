"""Gathering a case for the attorney, or for a records request."""

from functools import partial

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.editors import Ticks
from erosiondesk.gui.widgets.form_dialog import FormDialog
from erosiondesk.law.asks import Ask, Shape
from erosiondesk.office import documents
from erosiondesk.office.desk import Desk
from erosiondesk.office.records import Case
from erosiondesk.reports import case_file

_FOR = {"attorney": "The attorney: everything", "request": "A records request"}
_UNREAD = "The program cannot read inside a photo or a scan. Untick any that must be withheld."


class CaseFileForm(FormDialog):
    help_topic = HelpTopic.CASE_FILE

    def __init__(self, parent: QWidget, desk: Desk, case: Case) -> None:
        intro = (
            f"{case.title}\nWhat you leave out is absent from the files, and listed as withheld."
        )
        super().__init__(parent, "Gather the case file", intro, "Gather it…", width=600)
        self.desk, self.case, self.fields = desk, case, self.add_fields()
        self._documents = {d.id: d.caption or d.name for d in documents.of_case(desk, case.id)}
        self.fields.add("for", Ask("It is for", Shape.CHOICE, required=True, choices=_FOR))
        self.fields.add(
            "as",
            Ask("As", Shape.CHOICE, "A folder", choices={files.ZIP: "One zip file"}),
            beside=True,
        )
        self.fields.add(
            "complainants", Ask("Include complainants' names and contact details", Shape.FLAG)
        )
        self.fields.add("confidential_notes", Ask("Include confidential notes", Shape.FLAG))
        (ticks := Ticks()).offer(self._documents)
        self.fields.add("attachments", Ask("Attachments", Shape.LIST), editor=ticks, note=_UNREAD)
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
            case_file.Choices(),
        )
        if values["for"] == "request":
            without = self._documents.keys() - values["attachments"]
            choices = case_file.Choices(
                values["complainants"], values["confidential_notes"], without
            )
        write = partial(case_file.write, desk, case, choices)
        files.save_as(
            self, f"Case file {case.particulars.number}", values["as"] or "", write, self.accept
        )
