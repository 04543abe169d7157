"""A round of plan review on paper, with its soil-loss worksheet and marked-up sheets."""

from collections.abc import Iterable, Iterator
from datetime import date

from erosiondesk import formatting
from erosiondesk.fields import describe, specs_of
from erosiondesk.law.review.checklist import ChecklistItem, Marking, ReviewRound
from erosiondesk.law.review.plan_checks import MARKS
from erosiondesk.law.review.soil_loss import DISCLAIMER, SoilLoss, Worksheet
from erosiondesk.law.review.soil_loss_cautions import cautions
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.reports.enforcement import site_of
from erosiondesk.reports.inspections.marked_sheets import marked_sheets
from erosiondesk.reports.output import printout
from erosiondesk.reports.output.printout import (
    Bullets,
    Grid,
    Heading,
    PagePart,
    Printout,
    Text,
    facts,
)


def review_pdf(desk: Desk, case: Case, review_round: ReviewRound) -> bytes:
    parts = [
        *checklist(review_round, desk.today),
        *worksheets(review_round),
        *marked_sheets(desk, case.id, review_round.pins),
    ]
    return _pdf(desk, case, review_round, parts)


def worksheet_pdf(
    desk: Desk, case: Case, review_round: ReviewRound, sheet: Worksheet, tried: str
) -> bytes:
    trial = [Text(f"A change that we tried: {tried}")] if tried else []
    return _pdf(desk, case, review_round, [*_worksheet(review_round, sheet, 2), *trial])


def checklist(review_round: ReviewRound, today: date) -> Iterator[PagePart]:
    """An item that was not met, or has a comment, is given in full. The rest are only cited."""
    review = review_round.review
    ended = review.closed_by if review.closes <= today else None
    outcome = (
        f"{ended.label} on {formatting.short_date(ended.on)}." if ended else "It is undecided."
    )
    yield Text(f"The decision was due by {formatting.short_date(review.due)}. {outcome}")
    if review_round.revision:
        yield Text(f"The plan reviewed was {review_round.revision}.")
    if not review_round.unmet and all(item.marking == Marking() for item in review_round.items):
        yield Text("No item of the checklist was marked by the reviewer.")
        return
    noted = [item for item in review_round.items if item.mark == "not_met" or _is_annotated(item)]
    rows = [
        (
            formatting.cited(x.requirement.wording, x.requirement.cite),
            MARKS[x.mark] if x.mark else "Not marked",
            x.remarks,
        )
        for x in noted
    ]
    rows += [
        (formatting.cited(x.requirement.wording, x.requirement.cite), "Not met earlier", x.remarks)
        for x in review_round.not_rechecked
    ]
    if rows:
        yield Grid(("Requirement", "Mark", "Comment"), (6, 0, 4), [False] * 3, rows)
    for mark, label in (*MARKS.items(), (None, "Not marked")):
        rest = [
            x.requirement.short_name
            for x in review_round.items
            if x.mark == mark and x not in noted
        ]
        if rest:
            yield Text(f"{label}, {len(rest)}: {'; '.join(dict.fromkeys(rest))}.", is_note=True)


def _is_annotated(item: ChecklistItem) -> bool:
    return bool(item.remarks) and item.marking != Marking(item.marking.mark)


def worksheets(review_round: ReviewRound, level: int = 2) -> Iterator[PagePart]:
    for sheet in review_round.worksheets:
        yield from _worksheet(review_round, sheet, level)


def _worksheet(review_round: ReviewRound, sheet: Worksheet, level: int) -> Iterator[PagePart]:
    loss = SoilLoss(sheet)
    given = describe(sheet)
    del given[specs_of(Worksheet)["periods"].label]
    yield Heading("Soil-loss worksheet", level)
    yield Text(str(loss))
    yield facts(given)
    yield Grid(("Step", "Calculation"), (2, 5), (False, False), list(loss.steps()))
    if found := cautions(loss, review_round.site, review_round.review.opens):
        yield from (Text("Points to check:"), Bullets(found))
    yield Text(DISCLAIMER, is_note=True)


def _pdf(desk: Desk, case: Case, review_round: ReviewRound, parts: Iterable[PagePart]) -> bytes:
    title = f"Plan review, round {review_round.number}"
    pages = [Heading(title, 1), Text(site_of(case)), *parts]
    footer = formatting.dotted(case.details.number, title)
    return printout.pdf(desk.settings, Printout(footer, pages, footer))
