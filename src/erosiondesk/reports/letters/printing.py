"""Letters as PDFs: drafts to read over, and the copies that are sent and kept."""

from collections.abc import Callable, Sequence

from erosiondesk.office.core.change import Progress, no_progress
from erosiondesk.office.letters import sending
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.reports.letters.layout import lay_out
from erosiondesk.reports.output import printout


def pdf_of(*drafts: Draft, is_draft: bool = False) -> bytes:
    """Every recipient's copy of each letter. With `is_draft`, each page is marked as one."""
    pages = (lay_out(d, each, is_draft=is_draft) for d in drafts for each in d.recipients)
    return printout.pdf(drafts[0].context.desk.settings, *pages)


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
    together = pdf_of(*drafts) if others else first
    sending.send(desk, letters, lambda: deliver(together), despite_warnings=despite_warnings)
