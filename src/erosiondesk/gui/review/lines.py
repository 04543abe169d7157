"""List lines and labels for a review checklist and its rounds."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby

from erosiondesk import formatting
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.line_list import Line, heading
from erosiondesk.law.review.checklist import ChecklistItem, ReviewRound
from erosiondesk.law.review.plan_checks import MARKS, ChecklistMark

_TONES = {
    "met": Tone.GOOD,
    "not_met": Tone.DANGER,
    "not_applicable": Tone.NEUTRAL,
    None: Tone.WARNING,
}


def round_title(review_round: ReviewRound, today: date) -> str:
    opened = formatting.short_date(review_round.review.opens, today)
    return f"Round {review_round.number}, from {opened}"


def tally(review_round: ReviewRound) -> str:
    """A count of the round's items by mark, as text."""
    counts = Counter(item.mark for item in review_round.items)
    labels: dict[ChecklistMark | None, str] = {
        "met": "met",
        "not_met": "not met",
        "not_applicable": "not applicable",
        None: "unmarked",
    }
    return formatting.dotted(
        *(f"{counts[mark]} {text}" for mark, text in labels.items() if counts[mark])
    )


def checklist_lines(shown: Iterable[ChecklistItem]) -> Iterator[Line]:
    for group, items in groupby(shown, key=lambda item: item.requirement.group):
        yield heading(group)
        yield from map(item_line, items)


def item_line(item: ChecklistItem) -> Line:
    earlier = item.earlier.failing if item.earlier else None
    history = ""
    if item.is_carried_over:
        history = "Carried over"
    elif earlier:
        history = " ".join(filter(None, ["Not met last round.", earlier.remarks]))
    return Line(
        item.requirement.for_staff,
        MARKS[item.mark] if item.mark else "To do",
        "\n".join(filter(None, [formatting.dotted(item.requirement.cite, history), item.remarks])),
        tone=_TONES[item.mark],
        value=item.requirement.id,
    )
