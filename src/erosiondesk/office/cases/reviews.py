"""Plan review: the queue, and the checklist, whose marks are saved as they are made."""

from datetime import date

import msgspec
from msgspec import Struct
from sqlalchemy import delete, func, insert, select

from erosiondesk import formatting
from erosiondesk.fields import describe, validate
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import day_of
from erosiondesk.law.review import checklist
from erosiondesk.law.review.checklist import ChecklistItem, Marking, ReviewRound
from erosiondesk.law.review.plan_checks import MARKS, PlanFigures
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.agenda import agenda
from erosiondesk.office.core import records
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import as_json
from erosiondesk.problems import Refused, refuse_if_any
from erosiondesk.store.tables import review_marks as marks

#: The queue shows at most this many reviews, the ones due soonest.
MAX_QUEUED = 100


class QueuedReview(Struct, frozen=True):
    """A case that is waiting for the village's decision on its plan."""

    case: Case
    decision: agenda.AgendaItem
    reviewer: str
    #: The last day before deemed approval, under the interpretation that gives the earlier date.
    deemed_after: date | None

    @property
    def last_safe_day(self) -> date:
        return min(day_of(self.decision.due), self.deemed_after or date.max)


def queue(desk: Desk) -> list[QueuedReview]:
    """The open reviews, with the fewest days left first."""
    today = desk.today
    due = agenda.items(desk, agenda.AgendaFilter([rule_ids.REVIEW_DECISION]), today, MAX_QUEUED)
    with desk.read() as db:
        cases = {
            c.id: c for c in records.load(db, desk.rules, [i.case_id for i in due if i.case_id])
        }
    queued = []
    for item in due:
        case = cases[item.case_id or 0]
        deemed = (
            d.warn_on
            for d in case.assessment.open_deadlines(today)
            if d.clock.id == rule_ids.DEEMED_APPROVAL
        )
        queued.append(QueuedReview(case, item, reviewer_of(case), min(deemed, default=None)))
    return sorted(queued, key=lambda each: each.last_safe_day)


def reviewer_of(case: Case) -> str:
    assigned = [event for event in case.events if isinstance(event, ev.ReviewAssigned)]
    latest = max(assigned, key=ev.chronological, default=None)
    return latest.reviewer if latest else case.rules.pack.reviewers[0]


def rounds(desk: Desk, case: Case) -> list[ReviewRound]:
    with desk.read() as db:
        rows = db.execute(select(marks).where(marks.c.case_id == case.id)).all()
    marked = {
        (r.round, r.item): Marking(
            r.mark, r.comment, msgspec.json.decode(r.figures, type=PlanFigures)
        )
        for r in rows
    }
    return checklist.rounds(case.assessment.result, marked)


def round_on(desk: Desk, case: Case, on: date) -> ReviewRound | None:
    """The review round that a decision on that date would apply to."""
    return next((r for r in reversed(rounds(desk, case)) if r.review.opens <= on), None)


def mark(desk: Desk, case_id: int, round_key: int, original: ChecklistItem, new: Marking) -> None:
    """Save the marking of one checklist item.

    Only this item must be unchanged since it was loaded, so two people can share a checklist.
    """
    refuse_if_any(validate(new.figures))
    item_id = original.requirement.id
    with desk.change("Mark the checklist") as change:
        case = records.get(change.db, change.settings.rules, case_id)
        current = next((r for r in rounds(desk, case) if r.key == round_key), None)
        if current is None or not current.review.is_open(change.today):
            raise Refused("That round of review is over and can no longer be changed.")
        if [i.marking for i in current.items if i.requirement.id == item_id] != [original.marking]:
            raise StaleForm("This item")
        if new == original.marking:
            return
        key = {"case_id": case_id, "round": round_key, "item": item_id}
        change.db.execute(delete(marks).filter_by(**key))
        values = {"mark": new.mark, "comment": new.comment, "figures": as_json(new.figures)}
        change.db.execute(insert(marks), key | values)
        item_label = {
            "Item": formatting.dotted(f"Round {current.number}", original.requirement.cite)
        }
        change.audit(case_id, item_label | _in_words(original.marking), item_label | _in_words(new))


def usual_comments(desk: Desk, item_id: str) -> list[str]:
    """The comments that reviewers have written on this item before, the most common first."""
    query = select(marks.c.comment).where(marks.c.item == item_id, marks.c.comment != "")
    with desk.read() as db:
        return list(
            db.scalars(query.group_by(marks.c.comment).order_by(func.count().desc()).limit(9))
        )


def _in_words(marking: Marking) -> dict[str, str]:
    described = {"Mark": MARKS[marking.mark] if marking.mark else "", "Comment": marking.comment}
    return {label: text for label, text in described.items() if text} | describe(marking.figures)
