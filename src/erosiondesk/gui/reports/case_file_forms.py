"""The forms that gather a case file, and that log and answer a records request."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import CheckBoxList
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets import files
from erosiondesk.office.cases import cases, records_requests
from erosiondesk.office.cases.records_requests import RecordsRequest
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import documents
from erosiondesk.office.inbox import filing
from erosiondesk.problems import Problem, Refused
from erosiondesk.progress import Progress
from erosiondesk.reports.case_file import bundle, response
from erosiondesk.reports.case_file.withholding import Choices, withheld_from_timeline
from erosiondesk.spreadsheets.values import split_list

_AS = FieldSpec("Save it as", FieldType.CHOICE, "A folder", choices={files.ZIP: "One zip file"})
_CASES = FieldSpec("Case numbers", hint="Separate several with commas")
_OUTSIDERS = (
    "There is e-mail from people who are not known as parties, such as {}. Read it first: "
    "a complaint or an attorney's advice in an e-mail is released unless you uncheck it."
)
_ATTACHMENTS_NOTE = (
    "The program cannot read inside a photo or a scan. Uncheck any that must be withheld."
)
_AGAIN = "The earlier response withheld something, so check only the attachments to release."


class CaseFileForm(FormDialog):
    """A form to save a case's record for the attorney, with nothing withheld."""

    help_topic = HelpTopic.CASE_FILE

    def __init__(self, parent: QWidget, desk: Desk, case: Case) -> None:
        intro = f"{case.title}\nFor the attorney. It includes complainants and confidential notes."
        super().__init__(parent, "Gather the case file", intro, "Save the case file…", width=600)
        self._desk = desk
        self._case = case
        self.fields = self.add_fields()
        self.fields.add("as", _AS)
        self.fields.fill({"as": files.ZIP})
        self.add_secondary_button("It is for a records request…", self.discard)
        self.other_button.clicked.connect(lambda: log_and_answer(parent, desk, case))

    def save(self) -> None:
        def write(path: Path, progress: Progress) -> None:
            bundle.write(bundle.gather(self._desk, self._case, Choices()).files, path, progress)

        name = f"Case file {self._case.details.number}"
        files.save_as(self, name, self.fields.value("as") or "", write, self.accept)


def log_and_answer(parent: QWidget, desk: Desk, case: Case) -> None:
    asked_for = f"The file on {case.plain_title}"
    request = RecordsRequest(received_on=desk.today, asked_for=asked_for, case_ids=(case.id,))
    form = RequestForm(parent, desk, request)
    form.logged.connect(lambda saved: ResponseForm(parent, desk, saved).start())
    form.start()


class RequestForm(FormDialog):
    """A form to log a records request, or to edit one that is logged."""

    help_topic = HelpTopic.RECORDS_REQUESTS

    logged = Signal(object)

    def __init__(self, parent: QWidget, desk: Desk, request: RecordsRequest) -> None:
        intro = "It can cover any cases that you list, and all the cases of one person or firm."
        super().__init__(parent, "Records request", intro, width=680)
        self._desk = desk
        self._request = request
        self.fields = self.add_fields()
        for name, spec in specs_of(RecordsRequest).items():
            self.fields.add(name, spec, desk, beside=name in ("contact", "answered_on", "reasons"))
            if name == "party":
                self.fields.add("cases", _CASES, beside=True)
        for name in ("answered_on", "withheld", "reasons"):
            self.fields.set_shown(name, bool(request.id))
        listed = records_requests.cases_of(desk, replace(request, party=""))
        self.fields.fill(request)
        self.fields.fill({"cases": ", ".join(case.details.number for case in listed)})

    def save(self) -> None:
        values = self.fields.values()
        found = {x: cases.by_number(self._desk, x) for x in split_list(values.pop("cases"))}
        if unknown := [number for number, case in found.items() if not case]:
            raise Refused(
                Problem(f"No case has the number {formatting.listed(unknown, 'or')}.", "cases")
            )
        case_ids = tuple(case.id for case in found.values() if case)
        edited = replace(self._request, **values, case_ids=case_ids)
        saved = records_requests.save(self._desk, edited, self._request if edited.id else None)
        self.accept()
        self.logged.emit(saved)


class ResponseForm(FormDialog):
    """A form to choose what a request gets, to give the reasons for the rest, and to save it."""

    help_topic = HelpTopic.RECORDS_REQUESTS

    def __init__(self, parent: QWidget, desk: Desk, request: RecordsRequest) -> None:
        self._cases = records_requests.cases_of(desk, request)
        intro = (
            f"It covers {formatting.counted(len(self._cases), 'case')}. What you leave out is "
            "absent from the files, and is listed as withheld. Ordinary staff notes are included."
        )
        super().__init__(parent, request.title, intro, "Save the response…", width=640)
        self._desk = desk
        self._request = request
        self._documents = {
            each.id: formatting.dotted(case.details.number, each.caption or each.name)
            for case in self._cases
            for each in documents.of_case(desk, case.id)
        }
        if senders := {x.sender for case in self._cases for x in filing.from_outsiders(case)}:
            self.notice.show_text(_OUTSIDERS.format(formatting.listed(sorted(senders)[:6])))
        self.fields = self.add_fields()
        for name, text in (
            ("complainants", "Include complainants' names and contact details"),
            ("confidential_notes", "Include confidential notes, and memos to the attorney"),
        ):
            self.fields.add(name, FieldSpec(text, FieldType.FLAG))
        boxes = CheckBoxList()
        boxes.offer(self._documents)
        spec = FieldSpec("Attachments", FieldType.LIST)
        self.fields.add(
            "attachments",
            spec,
            editor=boxes,
            note=_AGAIN if request.withheld else _ATTACHMENTS_NOTE,
        )
        self.fields.set_shown("attachments", bool(self._documents))
        self.fields.add("reasons", specs_of(RecordsRequest)["reasons"])
        self.fields.add("as", _AS)
        # If it was answered before, nothing that was withheld then may slip out by default.
        released = () if request.withheld else self._documents
        self.fields.fill({"attachments": released, "as": files.ZIP, "reasons": request.reasons})
        self.body.addStretch()

    def save(self) -> None:
        values = self.fields.values()
        left_out = self._documents.keys() - values["attachments"]
        choices = Choices(values["complainants"], values["confidential_notes"], left_out)
        withholds = left_out or any(any(withheld_from_timeline(c, choices)) for c in self._cases)
        if withholds and not values["reasons"]:
            raise Refused(Problem("Give the reasons for what is withheld.", "reasons"))
        write = partial(response.answer, self._desk, self._request, choices, values["reasons"])
        name = f"Records request of {self._request.received_on}"
        files.save_as(self, name, values["as"] or "", write, self.accept)
