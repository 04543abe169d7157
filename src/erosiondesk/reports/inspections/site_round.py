"""The paper for a round of visits: a map, a list with contacts, and the field sheets."""

from collections.abc import Sequence

from erosiondesk import formatting
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import ROLES, Case
from erosiondesk.office.letters import drafts
from erosiondesk.office.letters.kinds import KINDS
from erosiondesk.office.mapping.site_round import Stop
from erosiondesk.progress import Progress, no_progress
from erosiondesk.reports.letters.layout import lay_out
from erosiondesk.reports.maps import sites_map
from erosiondesk.reports.output import printout
from erosiondesk.reports.output.printout import Grid, Heading, Printout


def round_pdf(desk: Desk, stops: Sequence[Stop], progress: Progress = no_progress) -> bytes:
    """It is only for printing, since the sheets of several cases would share their fields."""
    title = f"Round of visits, {formatting.full_date(desk.today)}"
    labels = {stop.case.id: str(number) for number, stop in enumerate(stops, 1)}
    rows = [
        [labels[stop.case.id], _site(stop.case), "\n".join(stop.reasons), _contacts(stop.case)]
        for stop in stops
    ]
    parts = [
        Heading(title, 1),
        *sites_map(desk, labels, "The sites, by their numbers in the list.", 400),
        Grid(("No.", "Site", "Why", "Contacts"), (0, 3, 5, 5), [False] * 4, rows),
    ]
    sheets = []
    for done, stop in enumerate(stops):
        progress(done, len(stops))
        draft = drafts.draft(desk, stop.case, KINDS["field_sheet"])
        sheets.append(lay_out(draft, draft.recipients[0]))
    return printout.pdf(desk.settings, Printout(title, parts, title), *sheets, is_fillable=False)


def _site(case: Case) -> str:
    address = case.details.address if case.details.name else ""
    return "\n".join(filter(None, [case.plain_title, address]))


def _contacts(case: Case) -> str:
    """Each party once, under its first role."""
    roles = {party.identity: (role, party) for role, party in reversed(case.parties.items())}
    lines = (
        f"{ROLES.get(role, role.capitalize())}: {formatting.dotted(party.name, party.phone)}"
        for role, party in reversed(roles.values())
    )
    return "\n".join(lines) or "None on file"
