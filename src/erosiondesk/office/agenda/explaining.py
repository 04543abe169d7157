"""How the date of an agenda item was calculated. That is not stored, so its case is replayed."""

from collections.abc import Sequence
from datetime import date

from erosiondesk import formatting
from erosiondesk.law.deadlines.deadlines import Deadline
from erosiondesk.law.events import DeemedApproved
from erosiondesk.law.explain.explanation import Explanation, explain
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.agenda.agenda import REMINDER, AgendaItem
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.desk import Desk


def explanations(desk: Desk, agenda_items: Sequence[AgendaItem], on: date) -> list[Explanation]:
    """How each item's date was calculated, in the same order as the items."""
    ids = {item.case_id for item in agenda_items if item.case_id and item.clock is not REMINDER}
    with desk.read() as db:
        deadlines = {c.id: c.assessment.deadlines for c in case_loading.load(db, desk.rules, ids)}
    return [_explain(item, deadlines.get(item.case_id or 0, ()), on) for item in agenda_items]


def _explain(item: AgendaItem, deadlines: Sequence[Deadline], on: date) -> Explanation:
    if item.clock is REMINDER:
        return Explanation(
            "Reminder", item.title, "Added by staff", (f"For {formatting.full_date(item.due)}.",)
        )
    for deadline in deadlines[item.handle : item.handle + 1]:
        if (deadline.clock.id, deadline.due) == (item.clock.id, item.due):
            return explain(_cause_of(deadline, deadlines), on)
    return Explanation(item.title, "The case has just been changed, and this date with it.", "")


def _cause_of(deadline: Deadline, deadlines: Sequence[Deadline]) -> Deadline:
    """The deadline to explain: for a task caused by deemed approval, the period that ran out."""
    ran_out = (
        d
        for d in deadlines
        if d.clock.id == rule_ids.DEEMED_APPROVAL and d.closed_by is deadline.trigger
    )
    is_task = deadline.clock.kind == "task" and isinstance(deadline.trigger, DeemedApproved)
    return next(ran_out, deadline) if is_task else deadline
