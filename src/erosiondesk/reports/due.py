"""The list of what is due, as a table, a printout or a calendar file."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from erosiondesk import formatting
from erosiondesk.atomic_files import write_atomically
from erosiondesk.fields import FieldType
from erosiondesk.formatting import without_controls
from erosiondesk.law.calendar.counting import DAY, is_before
from erosiondesk.office.agenda import agenda
from erosiondesk.office.agenda.agenda import AgendaItem
from erosiondesk.office.agenda.explaining import explanations
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column
from erosiondesk.reports.output.printout import Grid, Heading, Printout, table_parts
from erosiondesk.reports.output.table import Table

#: A finished deadline is canceled in calendar files until this long after its date.
_CANCELS_FOR = 90 * DAY
_COLUMNS = (
    Column("Date", FieldType.DATE, 20),
    Column("What", width=34),
    Column("Case", width=30),
    Column("Owed by", width=10),
    Column("State", width=12),
    Column("Rule", width=28),
    Column("Working", FieldType.LONG_TEXT, 90),
)


def state_of(item: AgendaItem, now: datetime) -> str:
    if item.outcome:
        return item.outcome.replace("_", " ").capitalize()
    if item.other_reading_only:
        return "Other interpretation"
    if item.clock.is_permission:
        return "Waiting" if is_before(now, item.due) else "Allowed"
    if item.clock.kind == "task":
        return "To do"
    return "Overdue" if item.is_overdue(now) else "Open"


def due_table(desk: Desk, items: Sequence[AgendaItem], now: datetime) -> Table:
    rows = [
        (
            item.due,
            item.title,
            item.case_title,
            item.clock.owner,
            state_of(item, now),
            calculation.citation,
            str(calculation),
        )
        for item, calculation in zip(items, explanations(desk, items, now.date()), strict=True)
    ]
    return Table("Due", _COLUMNS, rows)


def write_calendar(desk: Desk, items: Sequence[AgendaItem], on: date, path: Path) -> None:
    """Write the items as an iCalendar file.

    An entry keeps its id when its date moves, so importing again updates it without duplicating it.
    What has lately been met or has ended is included as canceled, which takes it off a calendar.
    """
    import icalendar

    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//ErosionDesk//Deadlines//EN")
    calendar.add("version", "2.0")
    now = datetime.now(UTC)
    items = _with_finished(desk, items, on)
    for item, calculation in zip(items, explanations(desk, items, on), strict=True):
        entry = icalendar.Event()
        entry.add("status", "CANCELLED" if item.outcome else "CONFIRMED")
        entry.add("uid", f"{item.uid}.{desk.settings.office_id}@erosiondesk")
        entry.add("dtstamp", now)
        entry.add("sequence", int(now.timestamp()) // 60)
        summary = f"{item.title}: {item.case_title}" if item.case_title else item.title
        entry.add("summary", without_controls(summary))
        entry.add("description", without_controls(str(calculation)))
        if isinstance(item.due, datetime):
            entry.add("dtstart", item.due.replace(tzinfo=desk.rules.zone).astimezone(UTC))
        else:
            entry.add("dtstart", item.day)
            entry.add("dtend", item.day + DAY)
        for lead in _alarms(item):
            alarm = icalendar.Alarm()
            alarm.add("action", "DISPLAY")
            alarm.add("description", without_controls(summary))
            alarm.add("trigger", -lead)
            entry.add_component(alarm)
        calendar.add_component(entry)
    write_atomically(path, calendar.to_ical())


def _with_finished(desk: Desk, items: Sequence[AgendaItem], on: date) -> list[AgendaItem]:
    """The items, and what is finished that an earlier file could have had. Each id comes once."""
    recent = agenda.AgendaFilter(first=on - _CANCELS_FOR, finished_too=True)
    every = agenda.items(desk, recent, on)
    still_open = {x.uid for x in agenda.items(desk, agenda.AgendaFilter(), on)}
    finished = {x.uid: x for x in (*every, *items) if x.outcome and x.uid not in still_open}
    return [*(item for item in items if not item.outcome), *finished.values()]


def _alarms(item: AgendaItem) -> list[timedelta]:
    """How long before its start an entry rings. For one with no time, that is at 9 AM."""
    if item.outcome or item.clock.routine:
        return []
    if isinstance(item.due, datetime):
        return [timedelta(hours=2)]
    is_ours = item.clock.owed_by == "village" and not item.clock.is_permission
    return [timedelta(days, hours=-9) for days in ((7, 1) if is_ours else (1,))]


def agenda_printout(desk: Desk, items: Sequence[AgendaItem], title: str) -> Printout:
    rows = [
        (formatting.full_date(i.when), i.title, i.case_title, i.clock.owner, state_of(i, desk.now))
        for i in items
    ]
    columns = [
        Column(name, width=n)
        for name, n in {"Date": 25, "What": 32, "Case": 32, "Owed by": 16, "State": 11}.items()
    ]
    parts = [Heading(title, 1), *table_parts(Table(title, columns, rows))]
    return Printout(title, parts, footer(desk), has_letterhead=False, is_wide=True)


def month_printout(
    desk: Desk, items: Sequence[AgendaItem], days: Sequence[date], title: str
) -> list[Printout]:
    """A calendar grid of `days`, which are whole weeks. If text is cut, the agenda follows."""
    calendar = desk.rules.calendar
    height = min(420 // (len(days) // 7) - 9, 380)
    max_items = (height - 10) // 19
    cells = []
    is_cut = False
    for day in days:
        day_items = [item for item in items if item.day == day]
        shown = day_items if len(day_items) <= max_items else day_items[: max_items - 1]
        lines = [
            formatting.dotted(
                formatting.month_day(day),
                _truncated(calendar.holiday(day) or calendar.unplanned_closure(day) or "", 16),
            )
        ]
        lines += [f"{_truncated(item.title, 21)}\n\u2003{item.number}".strip() for item in shown]
        if shown != day_items:
            lines.append(f"and {len(day_items) - len(shown)} more")
        cells.append("\n".join(lines))
        is_cut |= any(len(item.title) > 21 for item in shown) or shown != day_items
    weeks = [cells[start : start + 7] for start in range(0, len(cells), 7)]
    grid = Grid(
        [formatting.WEEKDAYS[day.weekday()] for day in days[:7]],
        [1] * 7,
        [False] * 7,
        weeks,
        row_height=height,
    )
    month = Printout(
        title, [Heading(title, 1), grid], footer(desk), has_letterhead=False, is_wide=True
    )
    return [month, agenda_printout(desk, items, f"{title}, in full")] if is_cut else [month]


def _truncated(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else f"{text[: max_length - 1].rstrip()}…"


def footer(desk: Desk) -> str:
    return formatting.dotted(
        desk.settings.village.name, f"Printed {formatting.short_date(desk.today)}"
    )
