"""The part of the self-test that shows the forms for letters, reports and records requests."""

from collections.abc import Callable
from functools import partial

from erosiondesk.gui.agenda import away
from erosiondesk.gui.letters.letter_form import LetterForm
from erosiondesk.gui.letters.outbox_screen import BatchForm, SkipForm
from erosiondesk.gui.printing.printers import PdfDialog
from erosiondesk.gui.reports.case_file_forms import CaseFileForm, RequestForm, ResponseForm
from erosiondesk.gui.self_test.visiting import Views, dialog_of, form_starter
from erosiondesk.gui.settings.letter_forms import LetterheadForm, OfficialForm, WordingForm
from erosiondesk.gui.shell.window import Window
from erosiondesk.office.cases import cases, records_requests
from erosiondesk.office.letters import drafts, outbox
from erosiondesk.office.letters.kinds import KINDS
from erosiondesk.reports.board import packet


def paper(window: Window, case_id: int) -> Views:
    desk = window.desk
    case = cases.get(desk, case_id)
    waiting = outbox.waiting(desk)[:8]
    request = records_requests.log(desk)[0]
    report = packet.as_pdf(desk, desk.today.replace(day=1), desk.today)

    form = partial(form_starter, window)

    starts: dict[str, Callable[[], object]] = {
        "letter": lambda: LetterForm(window, drafts.draft(desk, case, KINDS["permit"])).start(),
        "blank-letter": lambda: LetterForm(
            window, drafts.draft(desk, case, KINDS["blank"])
        ).start(),
        "batch": form(BatchForm, waiting),
        "not-needed": form(SkipForm, waiting, 0),
        "letterhead": form(LetterheadForm),
        "official": form(OfficialForm, desk.settings.officials[1]),
        "wording": form(WordingForm, KINDS["notice_of_violation"]),
        "case-file": form(CaseFileForm, case),
        "records-request": form(RequestForm, request),
        "response": form(ResponseForm, request),
        "away": partial(away.before_leaving, window, desk),
        "printed": lambda: PdfDialog(window, "Board report", report).open(),
    }
    for name, start in starts.items():
        yield from dialog_of(f"form-{name}", start, window)
