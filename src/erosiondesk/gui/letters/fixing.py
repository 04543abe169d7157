"""Opening the form that supplies what a letter lacks."""

from typing import assert_never

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.intake.details_form import DetailsForm
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.recording.violation_form import ViolationForm
from erosiondesk.gui.settings.citations import CitationsForm
from erosiondesk.gui.settings.forms import FiguresForm
from erosiondesk.gui.settings.letter_forms import WordingForm
from erosiondesk.law import events as ev
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.office.letters.objection import Fix, Objection


def open_fix(parent: QWidget, draft: Draft, objection: Objection | None) -> None:
    if not (objection and objection.fix):
        return
    letter = draft.context
    desk, case = letter.desk, letter.case
    match objection.fix:
        case Fix.CORRECT_EVENT:
            entry = next(each for each in case.entries if each.event == objection.event)
            record_event(desk, case.id, type(entry.event), parent, entry)
        case Fix.RECORD_VIOLATION:
            form = ViolationForm(parent, desk, case.id, ev.Violation)
            form.fields.fill({"on": letter.event_date})
            form.start()
        case Fix.EDIT_DETAILS:
            DetailsForm(parent, desk, case).start()
        case Fix.EDIT_WORDING:
            WordingForm(parent, desk, draft.kind).start()
        case Fix.EDIT_CITATIONS:
            CitationsForm(parent, desk).start()
        case Fix.SET_DAYS_TO_APPEAL:
            FiguresForm(parent, desk, ["days_to_appeal"]).start()
        case _:
            assert_never(objection.fix)
