"""Keeping the answer to "Do I need a permit?". A "no" is a record too."""

from datetime import date

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.review.applicability import determine
from erosiondesk.office.cases import cases
from erosiondesk.office.core import numbering
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import CaseDetails


def keep(desk: Desk, details: CaseDetails, on: date, form_token: str | None = None) -> int:
    with desk.change("Keep a determination") as change:
        found = determine(desk.rules, details.site, on)
        event = ev.Determination(
            on=on, answer=found.answer, reasons="\n".join(map(str, found.grounds))
        )
        number = numbering.next_for_case(change.db, numbering.DETERMINATION, on.year)
        return cases.open_case(
            desk, replace(details, number=number), [event], form_token, action=change.action
        )
