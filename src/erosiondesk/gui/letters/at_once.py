"""Printing letters straight from the form that called for them, with their usual wording."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.gui.printing import printers
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.office.cases import cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.letters import checks, drafts, outbox
from erosiondesk.office.letters.available import AvailableLetter
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.office.letters.letter_kind import delivery_methods
from erosiondesk.reports.letters import printing


def print_at_once(
    parent: QWidget,
    desk: Desk,
    case_id: int,
    letters: Sequence[AvailableLetter],
    then: Callable[[list[AvailableLetter]], object],
) -> None:
    """Print and send those that need no attention. `then` gets all that are now dealt with.

    A notice is never among them, since its service starts a legal period.
    """
    case = cases.get(desk, case_id)
    dealt_with: list[AvailableLetter] = []
    ready: list[Draft] = []
    for letter in letters:
        draft = drafts.draft(desk, case, *letter)
        if not outbox.is_waiting(desk, case, letter):
            dealt_with.append(letter)
        elif not (draft.context.notice or checks.objections(draft)):
            dealt_with.append(letter)
            ready.append(draft)

    def sent(_: object) -> None:
        each = (
            f"{x.kind.title} ({delivery_methods(x.context)[x.delivery].lower()})" for x in ready
        )
        messages.mention(parent, f"Printed and recorded: {formatting.listed(each)}.", "OK")
        then(dealt_with)

    if not ready:
        then(dealt_with)
    elif printer := printers.choose_printer(parent, case.plain_title, all_pages=True):
        deliver = partial(printers.print_pdf, printer)
        in_background(
            parent, "Printing…", lambda p: printing.send(ready, deliver, progress=p), sent
        )
