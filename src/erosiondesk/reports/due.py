"""What is due, as a table or a calendar file."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from pathlib import Path

from erosiondesk.law.asks import Shape
from erosiondesk.law.counting import DAY, is_before
from erosiondesk.office import agenda
from erosiondesk.office.agenda import Item
from erosiondesk.office.desk import Desk
from erosiondesk.office.listing import Column
from erosiondesk.reports.table import Table
from erosiondesk.whole_files import written_whole

_COLUMNS = (
    Column("Date", Shape.DATE, 20),
    Column("What", width=34),
    Column("Case", width=30),
    Column("Owed by", width=10),
    Column("State", width=12),
    Column("Rule", width=28),
    Column("Working", Shape.LONG_TEXT, 90),
)


def state_of(item: Item, now: datetime) -> str:
    if item.outcome:
        return item.outcome.replace("_", " ").capitalize()
    if item.other_reading_only:
        return "Other reading"
    if item.clock.is_permission:
        return "Waiting" if is_before(now, item.due) else "Allowed"
    if item.clock.kind == "task":
        return "To do"
    return "Overdue" if item.is_overdue(now) else "Open"


def due_table(desk: Desk, items: Sequence[Item], now: datetime) -> Table:
    rows = [
        (
            *(item.due, item.title, item.case_title, item.clock.owner),
            *(state_of(item, now), working.citation, str(working)),
        )
        for item, working in zip(items, agenda.workings(desk, items, now.date()), strict=True)
    ]
    return Table("Due", _COLUMNS, rows)


def write_calendar(desk: Desk, items: Sequence[Item], on: date, path: Path) -> None:
    """An entry keeps its id when its date moves, so importing again updates and does not double."""
    import icalendar

    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//ErosionDesk//Deadlines//EN")
    calendar.add("version", "2.0")
    now = datetime.now(UTC)
    for item, working in zip(items, agenda.workings(desk, items, on), strict=True):
        entry = icalendar.Event()
        entry.add("uid", f"{item.series}.{desk.settings.office_id}@erosiondesk")
        entry.add("dtstamp", now)
        entry.add("sequence", int(now.timestamp()) // 60)
        entry.add("summary", f"{item.title}: {item.case_title}" if item.case_title else item.title)
        entry.add("description", str(working))
        if isinstance(item.due, datetime):
            entry.add("dtstart", item.due.replace(tzinfo=desk.rules.zone).astimezone(UTC))
        else:
            entry.add("dtstart", item.day)
            entry.add("dtend", item.day + DAY)
        calendar.add_component(entry)
    with written_whole(path) as draft:
        draft.write_bytes(calendar.to_ical())
