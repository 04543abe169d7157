"""Recording the answer to "Do I need a permit?". A "no" is recorded too."""

from datetime import date

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.rules.applicability import determine
from erosiondesk.office.cases import cases
from erosiondesk.office.core import numbering
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import CaseDetails


def keep(desk: Desk, details: CaseDetails, on: date, form_token: str | None = None) -> int:
    """Determine whether the site needs a permit, and save the answer as a new case."""
    with desk.change("Save a determination") as change:
        result = determine(desk.rules, details.site, on)
        event = ev.Determination(
            on=on, answer=result.answer, reasons="\n".join(map(str, result.grounds))
        )
        number = numbering.next_for_case(change.db, numbering.DETERMINATION, on.year)
        return cases.open_case(
            desk, replace(details, number=number), [event], form_token, action=change.action
        )
