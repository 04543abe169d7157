"""Plan review: the queue, and marks that are saved as they are made."""

from datetime import date

import msgspec
from msgspec import Struct
from sqlalchemy import delete, func, insert, select

from erosiondesk.law import checklist, rule_ids, words
from erosiondesk.law import events as ev
from erosiondesk.law.asks import describe, faults
from erosiondesk.law.checklist import Item, Marking, Round
from erosiondesk.law.counting import day_of
from erosiondesk.law.plan_checks import MARKS, PlanFigures
from erosiondesk.office import agenda, records
from erosiondesk.office.change import Stale
from erosiondesk.office.desk import Desk
from erosiondesk.office.records import Case
from erosiondesk.office.settings import as_json
from erosiondesk.problems import Refused, refuse_if_any
from erosiondesk.store.tables import review_marks as marks

#: The queue shows this many, which are the soonest.
MOST_QUEUED = 100


class Queued(Struct, frozen=True):
    case: Case
    decision: agenda.Item
    reviewer: str
    #: The last day before approval by silence, on the earlier reading.
    silence: date | None

    @property
    def last_safe_day(self) -> date:
        return min(day_of(self.decision.due), self.silence or date.max)


def queue(desk: Desk) -> list[Queued]:
    """Fewest days left first."""
    today = desk.today
    due = agenda.items(desk, agenda.Wanted([rule_ids.REVIEW_DECISION]), today, MOST_QUEUED)
    with desk.read() as db:
        cases = {
            c.id: c for c in records.load(db, desk.rules, [i.case_id for i in due if i.case_id])
        }
    queued = []
    for item in due:
        case = cases[item.case_id or 0]
        silence = (
            d.warn_on
            for d in case.assessment.open_deadlines(today)
            if d.clock.id == rule_ids.DEEMED_APPROVAL
        )
        queued.append(Queued(case, item, reviewer_of(case), min(silence, default=None)))
    return sorted(queued, key=lambda each: each.last_safe_day)


def reviewer_of(case: Case) -> str:
    assigned = [event for event in case.events if isinstance(event, ev.ReviewAssigned)]
    latest = max(assigned, key=ev.chronological, default=None)
    return latest.reviewer if latest else case.rules.pack.reviewers[0]


def rounds(desk: Desk, case: Case) -> list[Round]:
    with desk.read() as db:
        rows = db.execute(select(marks).where(marks.c.case_id == case.id)).all()
    marked = {
        (r.round, r.item): Marking(
            r.mark, r.comment, msgspec.json.decode(r.figures, type=PlanFigures)
        )
        for r in rows
    }
    return checklist.rounds(case.rules, case.particulars.site, case.assessment, marked)


def round_on(desk: Desk, case: Case, on: date) -> Round | None:
    """The one that a decision of that date would be about."""
    return next((r for r in reversed(rounds(desk, case)) if r.review.opens <= on), None)


def mark(desk: Desk, case_id: int, round_key: int, seen: Item, new: Marking) -> None:
    """Only this item must be as the reviewer saw it, so two people can share a checklist."""
    refuse_if_any(faults(new.figures))
    item_id = seen.requirement.id
    with desk.change("Mark the checklist") as change:
        case = records.get(change.db, change.settings.rules, case_id)
        current = next((r for r in rounds(desk, case) if r.key == round_key), None)
        if current is None or not current.review.is_open(change.today):
            raise Refused("That round of review is over, and stays as it was.")
        if [i.marking for i in current.items if i.requirement.id == item_id] != [seen.marking]:
            raise Stale("This item")
        if new == seen.marking:
            return
        key = {"case_id": case_id, "round": round_key, "item": item_id}
        change.db.execute(delete(marks).filter_by(**key))
        values = {"mark": new.mark, "comment": new.comment, "figures": as_json(new.figures)}
        change.db.execute(insert(marks), key | values)
        which = {"Item": words.dotted(f"Round {current.number}", seen.requirement.cite)}
        change.audit(case_id, which | _in_words(seen.marking), which | _in_words(new))


def usual_comments(desk: Desk, item_id: str) -> list[str]:
    """What reviewers here have written on this item before, the commonest first."""
    query = select(marks.c.comment).where(marks.c.item == item_id, marks.c.comment != "")
    with desk.read() as db:
        return list(
            db.scalars(query.group_by(marks.c.comment).order_by(func.count().desc()).limit(9))
        )


def _in_words(marking: Marking) -> dict[str, str]:
    said = {"Mark": MARKS[marking.mark] if marking.mark else "", "Comment": marking.comment}
    return {label: text for label, text in said.items() if text} | describe(marking.figures)
