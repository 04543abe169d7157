"""The page layout of letters, placards and forms."""

from collections.abc import Iterator
from typing import assert_never

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.money.fees import PURPOSES, FeeSchedule
from erosiondesk.law.replay.bmps import USUAL_BMPS, bmps_of
from erosiondesk.office.core.listing import Column
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.letters import merge
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.office.letters.fields import common
from erosiondesk.office.letters.fields.base import citation, letter_date
from erosiondesk.office.letters.kinds import FEE_SCHEDULE
from erosiondesk.office.letters.letter_kind import Enclosure, PageLayout
from erosiondesk.office.money import receipts, statement
from erosiondesk.reports.enforcement import work_account
from erosiondesk.reports.output.printout import (
    Grid,
    Heading,
    PagePart,
    PlacardHeading,
    Printout,
    Signature,
    Text,
    facts,
    prose,
    table_parts,
)
from erosiondesk.reports.output.table import Table

_LETTER_POINTS = 10.5


def lay_out(draft: Draft) -> Printout:
    """Lay out a letter in the page layout that its kind declares."""
    kind = draft.kind
    number = draft.context.case.details.number
    match kind.layout:
        case PageLayout.LETTER:
            parts = _letter(draft)
        case PageLayout.DOCUMENT:
            parts = _document(draft, _signature(draft, "For the village:"))
        case PageLayout.FIELD_FORM:
            parts = _document(draft, Signature("", "Inspector"))
        case PageLayout.PERMIT_PLACARD:
            parts = _placard(draft, PlacardHeading("Erosion control permit", False))
        case PageLayout.STOP_WORK_PLACARD:
            parts = _placard(draft, PlacardHeading("STOP WORK", True))
        case _:
            assert_never(kind.layout)
    footer = formatting.dotted(number, kind.title)
    is_placard = kind.layout in (PageLayout.PERMIT_PLACARD, PageLayout.STOP_WORK_PLACARD)
    title = f"{kind.title}, {number}"
    return Printout(title, list(parts), footer, size=_LETTER_POINTS, is_placard=is_placard)


def fee_schedule_printout(settings: Settings, schedule: FeeSchedule) -> Printout:
    rule = next((each for each in settings.pack.reference if each.id == FEE_SCHEDULE.cites), None)
    fields = {
        "resolution": f"{schedule.resolution}, in force from {letter_date(schedule.since)}",
        "authority": citation(rule, settings.pack.title),
        "village": settings.village.name,
    }
    rows = [
        [formatting.dotted(PURPOSES[x.purpose], x.name), x.formula, x.scope or "Any site"]
        for x in schedule.lines
    ]
    parts = [
        Heading(FEE_SCHEDULE.title, 1),
        *prose(merge.merged(FEE_SCHEDULE.wording(settings), fields)),
        Grid(("For", "Amount", "Applies to"), (3, 6, 3), [False] * 3, rows),
    ]
    return Printout(FEE_SCHEDULE.title, parts, schedule.citation)


def _letter(draft: Draft) -> Iterator[PagePart]:
    details = draft.context.case.details
    yield Text(letter_date(draft.context.on))
    if addressed := "\n".join(filter(None, [draft.addressee, _address_lines(draft.address)])):
        yield Text(addressed)
    yield Heading(draft.kind.title, 1)
    yield facts(
        {
            "Number": details.number,
            "Site": formatting.dotted(details.name, details.address),
            "Parcel": ", ".join(details.parcels),
        }
    )
    yield Text(f"Dear {draft.addressee}," if draft.addressee else "To whom it may concern,")
    yield from prose(draft.text)
    yield from _enclosed(draft)
    yield _signature(draft, "Sincerely,")


def _address_lines(address: str) -> str:
    """Format a mailing address with the city and state on their own line."""
    street, *town = address.rsplit(", ", 2)
    return f"{street}\n{', '.join(town)}" if len(town) == 2 else address


def _document(draft: Draft, signature: Signature) -> Iterator[PagePart]:
    receipt = draft.context.receipt
    yield Heading(f"{draft.kind.title} {receipt.number}" if receipt else draft.kind.title, 1)
    yield _site_facts(draft)
    yield from prose(draft.text)
    yield from _enclosed(draft)
    yield signature


def _placard(draft: Draft, banner: PlacardHeading) -> Iterator[PagePart]:
    yield banner
    yield _site_facts(draft)
    yield from prose(draft.text)
    yield _signature(draft, "")


def _site_facts(draft: Draft) -> PagePart:
    details = draft.context.case.details
    fields = draft.fields
    work = ""
    if "expires" in fields:  # Only a permit describes the work.
        result = draft.context.case.assessment.result
        area = result.site_on(draft.context.summary.issued or draft.context.on).disturbed_sq_ft
        work = formatting.dotted(details.description, formatting.area(area) if area else "")
    return facts(
        {
            "Number": details.number,
            "Site": formatting.dotted(details.name, details.address),
            "Parcel": ", ".join(details.parcels),
            "Permittee": fields.get("applicant", ""),
            "The work": work,
            "Issued": fields.get("issued", ""),
            "Valid through": fields.get("expires", ""),
            "Ordered": fields.get("date", "") if common.event_date in draft.kind.heading else "",
        }
    )


def _signature(draft: Draft, closing: str) -> Signature:
    settings = draft.context.desk.settings
    head = settings.letterhead
    return Signature(
        closing, "\n".join(filter(None, [head.signer, head.signer_title])) or settings.village.name
    )


def _enclosed(draft: Draft) -> Iterator[PagePart]:
    """The table that follows the letter's wording. The clerk cannot edit it."""
    match draft.kind.enclosure:
        case Enclosure.RECEIPT_LINES:
            yield from _receipt_lines(draft.context)
        case Enclosure.FEE_STATEMENT:
            yield from _fee_statement(draft.context)
        case Enclosure.VILLAGE_WORK_ACCOUNT:
            yield from _account(draft.context)
        case Enclosure.INSPECTION_FINDINGS:
            yield from _findings(draft.context)
        case Enclosure.BLANK_INSPECTION_FORM:
            yield from _blank_form(draft.context)
        case None:
            pass
        case _:
            assert_never(draft.kind.enclosure)


def _receipt_lines(letter: LetterContext) -> Iterator[PagePart]:
    if not (isinstance(letter.about, ev.LedgerEntry) and letter.about.receipt):
        return
    lines = receipts.paid_by(letter.desk, letter.about.receipt)
    columns = (
        Column("Permit or case", width=30),
        Column("For", width=30),
        Column("Amount", FieldType.MONEY, summed=True),
    )
    yield from table_parts(Table("Receipt", columns, lines, heading=["Receipt"]))


def _fee_statement(letter: LetterContext) -> Iterator[PagePart]:
    rows = [
        (
            line.entry.on,
            formatting.dotted(line.title, line.reference, line.entry.value_of("calculation")),
            *(side if side > 0 else None for side in (line.change, -line.change)),
            line.balance,
        )
        for line in statement.for_the_payer(letter.desk, letter.case)
    ]
    columns = (
        Column("Date", FieldType.DATE),
        Column("Entry", width=40),
        *(Column(name, FieldType.MONEY) for name in ("Charges", "Credits", "Balance")),
    )
    yield from table_parts(Table("Account", columns, rows))


def _account(letter: LetterContext) -> Iterator[PagePart]:
    if letter.about:
        case = letter.case.before(letter.about.order + 1)
        yield from table_parts(work_account(letter.desk, case, letter.about.on))


def _findings(letter: LetterContext) -> Iterator[PagePart]:
    if isinstance(letter.about, ev.VillageInspection) and letter.about.findings:
        rows = [
            [each.practice, ev.RESULTS[each.result], each.note] for each in letter.about.findings
        ]
        yield Grid(("BMP", "Found", "Note"), (3, 2, 5), [False] * 3, rows)


def _blank_form(letter: LetterContext) -> Iterator[PagePart]:
    in_place = [bmp.name for bmp in bmps_of(letter.case.events) if not bmp.removed]
    names = in_place or list(USUAL_BMPS)
    headers = ("Date and time", "Kind of visit", "Phase of work", "Comply by")
    yield Grid(headers, [1] * 4, [False] * 4, [[""] * 4], row_height=20)
    rows = [[name, *[""] * 4] for name in (*names, *[""] * max(7 - len(names), 2))]
    yield Grid(
        ("BMP", *ev.RESULTS.values(), "What you saw"),
        (4, 2, 2, 2, 7),
        [False] * 5,
        rows,
        row_height=22,
    )
    yield Grid(("Remarks, and any violation seen",), (1,), (False,), [[""]], row_height=58)
