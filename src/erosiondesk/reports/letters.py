"""Letters, placards and forms, laid out."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.asks import Shape
from erosiondesk.law.fees import PURPOSES, FeeSchedule
from erosiondesk.law.practices import USUAL, practices
from erosiondesk.office.letters import merge
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.office.letters.fields import cited, written
from erosiondesk.office.letters.kinds import FEE_SCHEDULE
from erosiondesk.office.letters.matter import Matter
from erosiondesk.office.listing import Column
from erosiondesk.office.money import payments
from erosiondesk.office.settings import Settings
from erosiondesk.reports.enforcement import work_account
from erosiondesk.reports.paper import (
    Banner,
    Grid,
    Heading,
    Paper,
    Part,
    Signature,
    Text,
    facts,
    prose,
    tabled,
)
from erosiondesk.reports.table import Table

_FEW_WORDS = 700


def paper_of(draft: Draft) -> Paper:
    kind, case = draft.kind, draft.matter.case
    parts = list({"letter": _letter, "placard": _placard}.get(kind.layout, _titled)(draft))
    size = 10.5 if kind.layout != "placard" else 16 if len(draft.text) < _FEW_WORDS else 11
    footer = words.dotted(case.particulars.number, kind.title)
    return Paper(f"{kind.title}, {case.particulars.number}", parts, footer, size=size)


def fee_schedule_paper(settings: Settings, schedule: FeeSchedule) -> Paper:
    rule = next((each for each in settings.pack.reference if each.id == FEE_SCHEDULE.rule), None)
    fields = {
        "resolution": f"{schedule.resolution}, in force from {written(schedule.since)}",
        "authority": cited(rule, settings.pack.title),
        "village": settings.village.name,
    }
    rows = [
        [words.dotted(PURPOSES[x.purpose], x.name), x.formula, x.scope or "Any site"]
        for x in schedule.lines
    ]
    parts = [
        Heading(FEE_SCHEDULE.title, 1),
        *prose(merge.merged(FEE_SCHEDULE.wording(settings), fields)),
        Grid(("For", "Amount", "Applies to"), (3, 6, 3), [False] * 3, rows),
    ]
    return Paper(FEE_SCHEDULE.title, parts, schedule.citation)


def _letter(draft: Draft) -> Iterator[Part]:
    p = draft.matter.case.particulars
    yield Text(written(draft.matter.on))
    if addressed := "\n".join(filter(None, [draft.addressee, _on_lines(draft.address)])):
        yield Text(addressed)
    yield Heading(draft.kind.title, 1)
    yield facts(
        {
            "Number": p.number,
            "Site": words.dotted(p.name, p.address),
            "Parcel": ", ".join(p.parcels),
        }
    )
    yield Text(f"Dear {draft.addressee}," if draft.addressee else "To whom it may concern,")
    yield from prose(draft.text)
    yield from _enclosed(draft)
    yield _signature(draft, "Sincerely,")


def _on_lines(address: str) -> str:
    """The city and state go on a line of their own."""
    street, *town = address.rsplit(", ", 2)
    return f"{street}\n{', '.join(town)}" if len(town) == 2 else address


def _titled(draft: Draft) -> Iterator[Part]:
    receipt = draft.matter.receipt
    yield Heading(f"{draft.kind.title} {receipt.number}" if receipt else draft.kind.title, 1)
    yield _about_the_site(draft)
    yield from prose(draft.text)
    yield from _enclosed(draft)
    if draft.kind.id == "field_sheet":
        yield Signature("", "Inspector")
    else:
        yield _signature(draft, "For the village:")


def _placard(draft: Draft) -> Iterator[Part]:
    is_order = isinstance(draft.matter.about, ev.StopWorkPosted)
    yield Banner("STOP WORK" if is_order else "Erosion control permit", is_order)
    yield _about_the_site(draft)
    yield from prose(draft.text)
    yield _signature(draft, "")


def _about_the_site(draft: Draft) -> Part:
    p, fields = draft.matter.case.particulars, draft.fields
    is_permit, area = "expires" in fields, p.site.disturbed_sq_ft
    return facts(
        {
            "Number": p.number,
            "Site": words.dotted(p.name, p.address),
            "Parcel": ", ".join(p.parcels),
            "Permittee": fields.get("applicant", ""),
            "The work": words.dotted(p.description, words.area(area) if area else "")
            if is_permit
            else "",
            "Issued": fields.get("issued", ""),
            "Good through": fields.get("expires", ""),
            "Ordered": fields.get("date", "") if draft.kind.layout == "placard" else "",
        }
    )


def _signature(draft: Draft, closing: str) -> Signature:
    settings = draft.matter.desk.settings
    head = settings.letterhead
    return Signature(
        closing, "\n".join(filter(None, [head.signer, head.signer_title])) or settings.village.name
    )


def _enclosed(draft: Draft) -> Iterator[Part]:
    """The tables that follow a letter's wording. They come from the record alone."""
    if make := _TABLES.get(draft.kind.id):
        yield from make(draft.matter)


def _receipt_lines(m: Matter) -> Iterator[Part]:
    lines = payments.paid_by(m.desk, getattr(m.about, "receipt", 0))
    columns = (
        Column("Permit or case"),
        Column("For", width=30),
        Column("Amount", Shape.MONEY, summed=True),
    )
    yield from tabled(Table("Receipt", columns, lines, heading=["Receipt"]))


def _account(m: Matter) -> Iterator[Part]:
    if m.about:
        case = replace(m.case, ledger=[e for e in m.case.ledger if e.order < m.about.order])
        yield from tabled(work_account(m.desk, case, m.about.on))


def _findings(m: Matter) -> Iterator[Part]:
    if findings := getattr(m.about, "findings", ()):
        rows = [[each.practice, ev.RESULTS[each.result], each.note] for each in findings]
        yield Grid(("Practice", "Found", "Note"), (3, 2, 5), [False] * 3, rows)


def _blank_form(m: Matter) -> Iterator[Part]:
    names = [each.name for each in practices(m.case.events) if not each.removed] or list(USUAL)
    headers = ("Date and time", "Kind of visit", "Phase of work", "Comply by")
    yield Grid(headers, [1] * 4, [False] * 4, [[""] * 4], row_height=20)
    rows = [[name, *[""] * 4] for name in (*names, *[""] * max(7 - len(names), 2))]
    yield Grid(
        ("Practice", *ev.RESULTS.values(), "What you saw"),
        (4, 2, 2, 2, 7),
        [False] * 5,
        rows,
        row_height=22,
    )
    yield Grid(("Remarks, and any violation seen",), (1,), (False,), [[""]], row_height=58)


_TABLES: dict[str, Callable[[Matter], Iterator[Part]]] = {
    "receipt": _receipt_lines,
    "bill": _account,
    "inspection_report": _findings,
    "field_sheet": _blank_form,
}
