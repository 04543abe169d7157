"""Letters as PDFs: drafts to read over, and the copies that are sent and kept."""

from collections.abc import Callable, Sequence

from erosiondesk.mail.drafting import Outgoing, pdf_named
from erosiondesk.office.letters import emailing, sending
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.progress import Progress, no_progress
from erosiondesk.reports.letters.layout import forms_with, lay_out
from erosiondesk.reports.output import printout


def pdf_of(*drafts: Draft, is_draft: bool = False) -> bytes:
    """Every recipient's copy of each letter. With `is_draft`, each page is marked as one."""
    pages = []
    for draft in drafts:
        first, *others = (lay_out(draft, each, is_draft=is_draft) for each in draft.recipients)
        pages += [first, *forms_with(draft), *others]
    # The forms of several cases in one file would share their fields, so it is only for printing.
    return printout.pdf(drafts[0].context.desk.settings, *pages, is_fillable=len(drafts) == 1)


def send(
    drafts: Sequence[Draft],
    deliver: Callable[[bytes], object],
    *,
    despite_warnings: bool = False,
    progress: Progress = no_progress,
) -> None:
    """Deliver the letters as one PDF, and record each recipient's with a PDF of its own."""
    desk = drafts[0].context.desk
    letters = []
    for done, draft in enumerate(drafts):
        progress(done, len(drafts))
        pdfs = [printout.pdf(desk.settings, lay_out(draft, each)) for each in draft.recipients]
        letters.append((draft, pdfs))
    first, *others = (pdf for _, pdfs in letters for pdf in pdfs)
    together = pdf_of(*drafts) if others or forms_with(drafts[0]) else first
    sending.send(desk, letters, lambda: deliver(together), despite_warnings=despite_warnings)


def as_email(draft: Draft) -> tuple[Outgoing, sending.Printed]:
    """The message, and what to record once it has gone. Everyone on it gets the same PDF."""
    desk, number = draft.context.desk, draft.context.case.details.number
    pdf = printout.pdf(desk.settings, lay_out(draft, draft.recipients[0]))
    files = [
        pdf_named(f"{number} {draft.subject}", pdf),
        *(
            pdf_named(f"{number} {x.title}", printout.pdf(desk.settings, x))
            for x in forms_with(draft)
        ),
    ]
    return emailing.of_letter(draft, files), (draft, [pdf] * len(draft.recipients))
