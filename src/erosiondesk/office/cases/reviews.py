"""Plan review: the queue, and the checklist, whose marks are saved as they are made."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import count
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace
from sqlalchemy import delete, func, insert, select

from erosiondesk import formatting
from erosiondesk.fields import describe, validate
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import day_of
from erosiondesk.law.review import checklist
from erosiondesk.law.review.checklist import ChecklistItem, Marking, Pin, PlanRevision, ReviewRound
from erosiondesk.law.review.plan_checks import MARKS, PlanFigures
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.agenda import agenda
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.change import Change, StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.core.settings import as_json
from erosiondesk.office.documents import documents
from erosiondesk.office.documents.documents import Document
from erosiondesk.problems import Refused, refuse_if_any
from erosiondesk.store.tables import plan_revisions
from erosiondesk.store.tables import review_marks as marks

#: The queue shows at most this many reviews, the ones due soonest.
MAX_QUEUED = 100


class QueuedReview(Struct, frozen=True):
    """A case whose plan is waiting for the village's decision, or may be deemed approved."""

    case: Case
    reviewer: str
    #: None while the village waits for information that it asked for.
    decision: agenda.AgendaItem | None
    #: Under the interpretation that gives the earlier date.
    deemed_approval: agenda.AgendaItem | None

    @property
    def soonest(self) -> agenda.AgendaItem:
        return min(filter(None, (self.decision, self.deemed_approval)), key=_last_safe_day)

    @property
    def last_safe_day(self) -> date:
        return _last_safe_day(self.soonest)


def _last_safe_day(item: agenda.AgendaItem) -> date:
    return item.warn_on if item.clock.id == rule_ids.DEEMED_APPROVAL else day_of(item.due)


def queue(desk: Desk) -> list[QueuedReview]:
    """The open reviews, with the fewest days left first."""

    def soonest_by_case(rule: str) -> dict[int, agenda.AgendaItem]:
        found = agenda.items(desk, agenda.AgendaFilter([rule]), desk.today)
        return {item.case_id or 0: item for item in sorted(found, key=_last_safe_day, reverse=True)}

    decisions, deemed = map(soonest_by_case, (rule_ids.REVIEW_DECISION, rule_ids.DEEMED_APPROVAL))
    in_order = sorted([*decisions.values(), *deemed.values()], key=_last_safe_day)
    case_ids = list(dict.fromkeys(item.case_id or 0 for item in in_order))[:MAX_QUEUED]
    with desk.read() as db:
        queued = [
            QueuedReview(case, reviewer_of(case), decisions.get(case.id), deemed.get(case.id))
            for case in case_loading.load(db, desk.rules, case_ids)
        ]
    return sorted(queued, key=lambda each: each.last_safe_day)


def reviewer_of(case: Case) -> str:
    assigned = [event for event in case.events if isinstance(event, ev.ReviewAssigned)]
    latest = max(assigned, key=ev.chronological, default=None)
    return latest.reviewer if latest else case.rules.pack.reviewers[0]


def rounds(desk: Desk, case: Case) -> list[ReviewRound]:
    with desk.read() as db:
        rows = db.execute(select(marks).where(marks.c.case_id == case.id)).all()
        plans = db.execute(select(plan_revisions).filter_by(case_id=case.id)).all()
    marked = {
        (r.round, r.item): Marking(
            r.mark,
            r.comment,
            msgspec.json.decode(r.figures, type=PlanFigures),
            msgspec.json.decode(r.pins, type=tuple[Pin, ...]),
        )
        for r in rows
    }
    revisions = {
        r.round: PlanRevision(
            title=r.title, revision=r.revision, dated=r.dated, document_id=r.document_id
        )
        for r in plans
    }
    return checklist.rounds(case.assessment.result, marked, revisions)


def round_on(desk: Desk, case: Case, on: date) -> ReviewRound | None:
    """The review round that a decision on that date would apply to."""
    return next((r for r in reversed(rounds(desk, case)) if r.review.opens <= on), None)


def round_decided_by(desk: Desk, case: Case, decision: ev.Event) -> ReviewRound | None:
    """The round that a decision ended or, for one that came too late to, the last before it."""
    every = rounds(desk, case)
    ended = (r for r in every if r.review.closed_by and r.review.closed_by.order == decision.order)
    earlier = (r for r in reversed(every) if r.review.opens <= decision.on)
    return next(ended, None) or next(earlier, None)


def cautions(review_round: ReviewRound, decision: ev.Event) -> Iterator[str]:
    """What the reviewer should know before recording that decision."""
    unmarked = sum(item.mark is None for item in review_round.items)
    if isinstance(decision, ev.Approved) and 0 < unmarked < len(review_round.items):
        yield f"The checklist has {formatting.counted(unmarked, 'item')} still unmarked."
    if cites := formatting.listed(x.requirement.short_name for x in review_round.not_rechecked):
        yield f"Not met in an earlier round, and not yet marked in this one: {cites}."
    pinned = {pin.document_id for item in review_round.items for pin in item.marking.pins}
    if pinned and review_round.revision and review_round.revision.document_id not in pinned:
        yield "The comments are pinned on another file than the one named as this round's plan."


def as_plan(document: Document, every: Sequence[ReviewRound]) -> PlanRevision:
    """The file as a revision of the plan: as some round has already named it, or by its name."""
    named = (r.revision for r in every if r.revision and r.revision.document_id == document.id)
    title = document.caption or Path(document.name).stem
    return next(named, PlanRevision(title=title, document_id=document.id))


def name_plan(desk: Desk, case_id: int, original: ReviewRound, plan: PlanRevision) -> None:
    """Say which revision of the plan a round reviewed. This can be corrected after it is over."""
    refuse_if_any(validate(plan))
    with desk.change("Name the plan under review") as change:
        case = case_loading.get(change.db, change.settings.rules, case_id)
        if [r.revision for r in rounds(desk, case) if r.key == original.key] != [original.revision]:
            raise StaleForm("This round's plan")
        names = {each.id: each.name for each in documents.of_case(desk, case_id, removed_too=True)}
        if plan.document_id and plan.document_id not in names:
            raise Refused("That file is not on this case.")
        key = {"case_id": case_id, "round": original.key}
        change.db.execute(delete(plan_revisions).filter_by(**key))
        change.db.execute(insert(plan_revisions), key | asdict(plan))
        before, after = (
            {"Round": str(original.number)}
            | (describe(each) | {"File": names.get(each.document_id or 0, "None")} if each else {})
            for each in (original.revision, plan)
        )
        change.audit(case_id, before, after)


def mark(
    desk: Desk,
    case_id: int,
    round_key: int,
    original: ChecklistItem,
    new: Marking,
    beside: Document | None = None,
) -> None:
    """Save the marking of one checklist item.

    Only this item must be unchanged since it was loaded, so two people can share a checklist.
    `beside` is the file in view. It becomes the round's plan if the round has none.
    """
    sheet = new.figures.worksheet
    refuse_if_any([*validate(new.figures), *(sheet.problems() if sheet else ())])
    refuse_if_any(problem for pin in new.pins for problem in validate(pin))
    item_id = original.requirement.id
    with desk.change("Mark the checklist") as change:
        case = case_loading.get(change.db, change.settings.rules, case_id)
        current = next((r for r in rounds(desk, case) if r.key == round_key), None)
        if current is None or not current.review.is_open(change.today):
            raise Refused("That round of review is over and can no longer be changed.")
        if [i.marking for i in current.items if i.requirement.id == item_id] != [original.marking]:
            raise StaleForm("This item")
        if new == original.marking:
            return
        if beside and not current.revision:
            name_plan(desk, case_id, current, as_plan(beside, rounds(desk, case)))
        new = _with_numbered_pins(change, case_id, new)
        key = {"case_id": case_id, "round": round_key, "item": item_id}
        change.db.execute(delete(marks).filter_by(**key))
        values = {"mark": new.mark, "comment": new.comment, "figures": as_json(new.figures)}
        change.db.execute(insert(marks), key | values | {"pins": as_json(new.pins)})
        item_label = {
            "Item": formatting.dotted(f"Round {current.number}", original.requirement.short_name)
        }
        change.audit(case_id, item_label | _in_words(original.marking), item_label | _in_words(new))


def usual_comments(desk: Desk, item_id: str) -> list[str]:
    """The comments that reviewers have written on this item before, the most common first."""
    query = select(marks.c.comment).where(marks.c.item == item_id, marks.c.comment != "")
    with desk.read() as db:
        return list(
            db.scalars(query.group_by(marks.c.comment).order_by(func.count().desc()).limit(9))
        )


def _with_numbered_pins(change: Change, case_id: int, marking: Marking) -> Marking:
    """A new pin has the number 0, and gets the case's next."""
    stored = change.db.scalars(select(marks.c.pins).filter_by(case_id=case_id))
    used = (pin.number for text in stored for pin in msgspec.json.decode(text, type=list[Pin]))
    numbers = count(max(used, default=0) + 1)
    pins = (pin if pin.number else replace(pin, number=next(numbers)) for pin in marking.pins)
    return replace(marking, pins=tuple(pins))


def _in_words(marking: Marking) -> dict[str, str]:
    described = {"Mark": MARKS[marking.mark] if marking.mark else "", "Comment": marking.comment}
    described["Pinned comments"] = " ".join(map(str, marking.pins))
    described |= describe(marking.figures)
    if marking.figures.worksheet:
        described |= describe(marking.figures.worksheet)
    return {label: text for label, text in described.items() if text}
