"""The part of the self-test that shows the forms for e-mails and filled-in PDFs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from erosiondesk.fillable import questions, reading
from erosiondesk.fillable.reading import FilledForm, Identity, Unread
from erosiondesk.gui.inbox.case_question import CaseQuestion
from erosiondesk.gui.intake.details_form import IntakeForm
from erosiondesk.gui.printing.emailing import SentQuestion
from erosiondesk.gui.recording import filled_forms
from erosiondesk.gui.self_test.visiting import Views, dialog_of
from erosiondesk.gui.shell.window import Window
from erosiondesk.mail.drafting import pdf_named
from erosiondesk.office.cases import cases
from erosiondesk.office.inbox import filing, suggesting
from erosiondesk.office.letters import emailing
from erosiondesk.problems import Refused
from erosiondesk.reports import fillable_forms
from erosiondesk.reports.output import printout


def inbox(window: Window, case_id: int, folder: Path) -> Views:
    desk = window.desk
    case = cases.get(desk, case_id)
    blank = printout.pdf(desk.settings, fillable_forms.application(desk.settings, desk.today))
    message = emailing.outgoing(
        desk, case.plain_title, [pdf_named("Application", blank)], ["a@example.com"]
    )
    (folder / "Draft.eml").write_bytes(message.as_eml())
    arrivals = filing.read([folder / "Draft.eml"])
    if "nothing filled in" not in reading.why_no_form(arrivals[0]):
        raise Refused("The form that was written does not read back.")
    identity = Identity(questions.PERMITTEE, desk.settings.village.name)
    unread = {"on_1": Unread("Tuesday", "Date, line 2: “Tuesday” is not a date.")}
    log = FilledForm(
        identity, "Log.pdf", blank, desk.today, answers={"on_0": desk.today}, unread=unread
    )

    def scanned_application() -> None:
        form = IntakeForm(window, desk)
        filled_forms.mark_up(form, reading.without_fields(identity, "Scan.pdf", blank, desk.today))
        form.start()

    starts: dict[str, Callable[[], object]] = {
        "which-case": lambda: CaseQuestion(
            window, desk, arrivals, suggesting.cases_for(desk, arrivals)
        ).start(),
        "did-it-go": lambda: SentQuestion(window, message, "webmail", print, ()).start(),
        "permittees-form": partial(filled_forms.review, window, desk, case_id, log),
        "scanned-application": scanned_application,
    }
    for name, start in starts.items():
        yield from dialog_of(f"form-{name}", start, window)
