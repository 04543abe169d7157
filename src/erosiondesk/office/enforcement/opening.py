"""A complaint or a finding: it opens an enforcement case, or joins the site's existing case."""

from collections.abc import Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import numbering
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails


class Finding(Struct, frozen=True):
    """A violation that staff saw on a visit."""

    on: date
    provision: str
    evidence: str


def events_of(
    report: ev.Complaint | Finding, details: CaseDetails, case: Case | None = None
) -> list[ev.Event]:
    """A complaint, or else a violation and the visit that found it, as they go on that case."""
    if isinstance(report, ev.Complaint):
        return [report]
    typed = (party.identity for party in details.parties.values())
    responsible = next(filter(None, typed), case.as_of(report.on).permittee if case else "")
    violation = ev.Violation(
        on=report.on, provision=report.provision, responsible=responsible, evidence=report.evidence
    )
    visit = ev.VillageInspection(on=report.on, concerns=(case.next_order if case else 1,))
    return [violation, visit]


def open_case(
    desk: Desk, details: CaseDetails, events: Sequence[ev.Event], form_token: str | None = None
) -> int:
    with desk.change("Open an enforcement case") as change:
        number = numbering.next_for_case(change.db, numbering.ENFORCEMENT, events[0].on.year)
        numbered = replace(details, number=number)
        return cases.open_case(desk, numbered, events, form_token, action=change.action)


def add_to(desk: Desk, case: Case, details: CaseDetails, events: Sequence[ev.Event]) -> None:
    """Record the events on an existing case, and fill in what it lacks from `details`."""
    with desk.change(events[0].action):
        timeline.record_all(desk, case, events)
        case = cases.get(desk, case.id)
        own = replace(case.details, site=case.site)
        typed = {role: party for role, party in details.parties.items() if party.name}
        # The same party with more details completes the one on file.
        others = {
            r: p
            for r, p in own.parties.items()
            if r not in typed or typed[r].identity != p.identity
        }
        filled = replace(
            own,
            address=own.address or details.address,
            parcels=own.parcels or details.parcels,
            parties=typed | others,
        )
        if (filled.in_words() != own.in_words()) or any(party.address for party in typed.values()):
            cases.edit(desk, case, filled)
