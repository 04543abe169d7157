"""The tables and attachments that follow a letter's wording. The clerk cannot edit them."""

from collections.abc import Iterator
from typing import assert_never

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.village_work import METHOD
from erosiondesk.municipality import worded
from erosiondesk.office.core.listing import Column
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.office.letters.fields import attachments
from erosiondesk.office.letters.letter_kind import Enclosure
from erosiondesk.office.money import receipts, statement
from erosiondesk.reports.enforcement import work_account
from erosiondesk.reports.inspections.marked_sheets import marked_sheets
from erosiondesk.reports.inspections.photos import in_a_letter
from erosiondesk.reports.inspections.review import worksheets
from erosiondesk.reports.output.printout import (
    Grid,
    NewPage,
    PagePart,
    facts,
    table_parts,
)
from erosiondesk.reports.output.table import Table


def enclosed(draft: Draft) -> Iterator[PagePart]:
    match draft.kind.enclosure:
        case Enclosure.RECEIPT_LINES:
            yield from _receipt_lines(draft.context)
        case Enclosure.FEE_STATEMENT:
            yield from _fee_statement(draft.context)
        case Enclosure.VILLAGE_WORK_ACCOUNT:
            yield from _account(draft.context)
        case Enclosure.INSPECTION_FINDINGS:
            yield from _findings(draft.context)
        case None:
            pass
        case _:
            assert_never(draft.kind.enclosure)


def attached(draft: Draft) -> Iterator[PagePart]:
    """The pages that go along with a letter, after its signature."""
    letter = draft.context
    for each in draft.attachments:
        if each is attachments.photos:
            yield from in_a_letter(letter.desk, attachments.photos_of(letter))
        elif each in attachments.OF_A_REVIEW and (review := attachments.review_of(letter)):
            is_worksheet = each is attachments.soil_loss
            yield from (
                [NewPage(), *worksheets(review)]
                if is_worksheet
                else marked_sheets(letter.desk, letter.case.id, review.pins)
            )


def _receipt_lines(letter: LetterContext) -> Iterator[PagePart]:
    if not (isinstance(letter.about, ev.LedgerEntry) and letter.about.receipt):
        return
    lines = receipts.paid_by(letter.desk, letter.about.receipt)
    columns = (
        Column("Case", width=30),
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
        for line in statement.for_the_payer(letter.desk, letter.case, letter.debtor)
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
        account = work_account(letter.desk, case, letter.about.on)
        yield from table_parts(
            replace(account, notes=[n for n in account.notes if n == worded(METHOD)])
        )


def _findings(letter: LetterContext) -> Iterator[PagePart]:
    if not isinstance(visit := letter.about, ev.VillageInspection):
        return
    if observed := attachments.observations(visit):
        yield facts(observed)
    if rows := [[each.practice, ev.RESULTS[each.result], each.note] for each in visit.findings]:
        yield Grid(("BMP", "Found", "Note"), (3, 2, 5), [False] * 3, rows)
