"""Opening an enforcement case for a site with no permit, or adding to the site's existing case."""

from collections.abc import Sequence

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import numbering
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails


def open_case(
    desk: Desk, details: CaseDetails, events: Sequence[ev.Event], form_token: str | None = None
) -> int:
    with desk.change("Open an enforcement case") as change:
        number = numbering.next_for_case(change.db, numbering.ENFORCEMENT, change.today.year)
        numbered = replace(details, number=number)
        return cases.open_case(desk, numbered, events, form_token, action=change.action)


def add_to(desk: Desk, case: Case, events: Sequence[ev.Event]) -> None:
    """Record the events on an existing case, all or none."""
    with desk.change(events[0].action) as change:
        change.check_version(case)
        for event in events:
            timeline.record(desk, cases.get(desk, case.id), event)
