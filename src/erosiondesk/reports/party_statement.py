"""The statement for a person or firm. It can go to them, so it has none of the staff's notes."""

from collections.abc import Iterator, Sequence

from erosiondesk import formatting
from erosiondesk.law.status import ENDED
from erosiondesk.municipality import worded
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.letters.fields.base import letter_date
from erosiondesk.office.people import overview
from erosiondesk.office.people.overview import Matter, Overview
from erosiondesk.reports.output.printout import Grid, Heading, PagePart, Printout, Text, facts, pdf

_NOTES = (
    "This statement covers only the village's erosion control records. It is not a bill or a "
    "notice, and it changes no deadline."
)


def as_pdf(desk: Desk, party_id: int) -> bytes:
    with desk.read_snapshot():
        found = overview.of(desk, party_id)
        title = f"Statement for {found.party.name}"
        parts = [Heading(title, 1), *_parts(desk, found)]
    return pdf(desk.settings, Printout(title, parts, footer=title))


def _parts(desk: Desk, found: Overview) -> Iterator[PagePart]:
    yield facts(
        {
            "Attention": found.party.contact,
            "Mailing address": found.party.address,
            "As of": letter_date(desk.today),
            worded("Owed to the village"): formatting.dollars(overview.total(found.owes)),
            worded("Held by the village"): formatting.dollars(overview.total(found.held)),
        }
    )
    yield from _dated("Orders in force", ("Order", "Since"), found.orders)
    yield from _amounts(worded("Owed to the village"), found.owes)
    if any(each.what.startswith(worded(overview.VILLAGE_WORK)) for each in found.owes):
        yield Text(
            worded("Interest on village work is counted through the date above."), is_note=True
        )
    yield from _amounts("On the tax roll", found.on_tax_roll)
    if found.on_tax_roll:
        yield Text("Ask the county whether a charge on the tax roll has been paid.", is_note=True)
    yield from _amounts(worded("Held by the village"), found.held)
    yield from _dated("Open violations", ("Provision", "Since"), found.violations)
    yield from _cases(found)
    yield from _dated("Recent letters", ("Letter", "Sent"), found.letters)
    yield Text(worded(_NOTES), is_note=True)


def _amounts(heading: str, matters: Sequence[Matter]) -> Iterator[PagePart]:
    if matters:
        rows = [(each.where, each.what, formatting.dollars(each.amount)) for each in matters]
        total = ("Total", "", formatting.dollars(overview.total(matters)))
        yield Heading(heading)
        yield Grid(("Case", "For", "Amount"), (1, 1, 0), (False, False, True), rows, total)


def _dated(heading: str, headers: Sequence[str], matters: Sequence[Matter]) -> Iterator[PagePart]:
    if matters:
        rows = [(m.where, m.what, formatting.short_date(m.day) if m.day else "") for m in matters]
        yield Heading(heading)
        yield Grid(("Case", *headers), (1, 1, 0), (False,) * 3, rows)


def _cases(found: Overview) -> Iterator[PagePart]:
    """The cases that are not over. The next step is left out: it is worded for the clerk."""
    every = [cells for _, cells in found.cases.rows()]
    rows = [
        (number, site, role, status.label)
        for number, site, role, status, _ in every
        if status not in ENDED
    ]
    rows.sort(key=lambda row: keys.sort_key(row[1]))
    yield Heading("Cases")
    if rows:
        yield Grid(("Case", "Site", "Role", "Status"), (0, 4, 3, 3), (False,) * 4, rows)
    if ended := len(every) - len(rows):
        yield Text(
            f"Not listed: {formatting.counted(ended, 'closed or withdrawn case')}.", is_note=True
        )
    elif not rows:
        yield Text("None.")
