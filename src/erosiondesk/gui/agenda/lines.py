"""Formatting an agenda item as a line of a list."""

from datetime import datetime
from itertools import filterfalse, islice

from erosiondesk import formatting
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.line_list import Line
from erosiondesk.law.calendar.counting import DAY, day_of, days_between, is_before, time_of
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.agenda.agenda import AgendaItem
from erosiondesk.office.core.desk import Desk

_OUTCOMES = {
    Outcome.MET: ("Done", Tone.GOOD),
    Outcome.MET_LATE: ("Done late", Tone.WARNING),
    Outcome.LAPSED: ("Period ended", Tone.NEUTRAL),
}
#: A red countdown starts this many business days before a deemed approval.
_COUNTDOWN_DAYS = 10


def urgency(item: AgendaItem, desk: Desk, now: datetime) -> tuple[str, Tone]:
    """The text and tone of an item's pill, such as "Overdue" or "Tomorrow"."""
    today = now.date()
    when = formatting.short_date(item.day, today)
    if item.outcome:
        return _OUTCOMES.get(item.outcome, ("Ended", Tone.NEUTRAL))
    if item.clock.kind == "wait":
        if is_before(now, item.due):
            at = time_of(item.due) if item.day == day_of(item.due) else None
            return f"From {when} {formatting.clock_time(at) if at else ''}".strip(), Tone.NEUTRAL
        if item.warn_on > today:
            return f"From {when}", Tone.NEUTRAL
    if item.clock.is_permission or not item.clock.is_dated:
        if "deemed_approved" in item.clock.starts_with:
            tone = Tone.DANGER
        else:
            tone = Tone.GOOD if item.clock.is_permission else Tone.INFO
        return "New today" if item.day == today else f"Since {when}", tone
    if item.is_overdue(now) and item.clock.id == rule_ids.PERMIT_EXPIRY:
        return "Expired", Tone.DANGER
    if item.is_overdue(now):
        # The permittee may well have inspected. All the village knows is that it was not told.
        return ("Not logged", Tone.WARNING) if item.clock.routine else ("Overdue", Tone.DANGER)
    if item.warn_on < today:
        return "May be late", Tone.DANGER
    if item.clock.id == rule_ids.DEEMED_APPROVAL:
        ahead = filterfalse(
            desk.rules.calendar.why_not_business_day, days_between(today + DAY, item.day)
        )
        left = len(list(islice(ahead, _COUNTDOWN_DAYS + 1)))
        if left <= _COUNTDOWN_DAYS:
            return formatting.counted(left, "business day") if left else "Last day", Tone.DANGER
    at = time_of(item.due)
    near = {today: "Today", today + DAY: "Tomorrow"}.get(item.day)
    text = f"{near or when} {formatting.clock_time(at)}" if at else near or when
    return text, Tone.WARNING if near else Tone.NEUTRAL


def item_line(item: AgendaItem, desk: Desk, now: datetime, *, with_case: bool = True) -> Line:
    lead, tone = urgency(item, desk, now)
    due = formatting.short_date(day_of(item.due), now.date())
    is_deemed_approval = item.clock.id == rule_ids.DEEMED_APPROVAL and not item.outcome
    title = f"Deemed approved after {due}" if is_deemed_approval else item.title
    detail = ""
    if item.other_reading_only:
        detail = "Only under the other interpretation"
    elif item.outcome or item.is_overdue(now):
        detail = f"Last day: {due}" if item.clock.kind in ("deadline", "window") else ""
    elif item.warn_on != day_of(item.due):
        detail = f"{formatting.short_date(item.warn_on, now.date())} under the other interpretation"
    return Line(
        title,
        lead,
        detail,
        place=item.case_title if with_case else "",
        trail=item.clock.owner,
        tone=tone,
        strong=is_deemed_approval and tone is Tone.DANGER,
        value=item,
    )
