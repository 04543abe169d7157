"""A checklist and its rounds, in words."""

from collections import Counter
from collections.abc import Iterator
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


def round_title(each: ReviewRound, today: date) -> str:
    return f"Round {each.number}, from {formatting.short_date(each.review.opens, today)}"


def tally(each: ReviewRound) -> str:
    counts = Counter(item.mark for item in each.items)
    said: dict[ChecklistMark | None, str] = {
        "met": "met",
        "not_met": "not met",
        "not_applicable": "not applicable",
        None: "unmarked",
    }
    return formatting.dotted(
        *(f"{counts[mark]} {text}" for mark, text in said.items() if counts[mark])
    )


def checklist_lines(each: ReviewRound) -> Iterator[Line]:
    for group, items in groupby(each.items, key=lambda item: item.requirement.group):
        yield heading(group)
        yield from map(item_line, items)


def item_line(item: ChecklistItem) -> Line:
    earlier, before = item.earlier and item.earlier.failing, ""
    if item.is_carried_over:
        before = "Carried over"
    elif earlier:
        before = " ".join(filter(None, ["Not met last round.", earlier.remarks]))
    return Line(
        item.requirement.wording,
        MARKS[item.mark] if item.mark else "To do",
        "\n".join(filter(None, [formatting.dotted(item.requirement.cite, before), item.remarks])),
        tone=_TONES[item.mark],
        value=item.requirement.id,
    )
