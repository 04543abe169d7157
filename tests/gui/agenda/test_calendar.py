"""The Calendar screen, and printing and exporting it."""

import icalendar
from PySide6.QtCore import Qt

from erosiondesk.law import events as ev
from tests.letters import text_of
from tests.offices import apply, d, issue, noon, record


def test_the_calendar_shows_deadlines_by_day_and_opens_the_case(clerk, desk):
    apply(desk)
    record(desk, issue(desk), ev.BmpInstalled(on=d("6/1")))
    clerk.open_office(desk)
    clerk.press("Calendar")
    grid = clerk.window.current.grid

    def day(text):
        return next(each for each in grid.days if each.date == d(text))

    assert day("5/31").closure == "Memorial Day"
    assert day("6/12").is_closed is True
    assert day("6/11").is_closed is False
    assert [x.title for x in day("6/15").lines] == [
        "Deemed approval",
        "Notice of BMP installation",
    ]
    clerk.fill({"Who owes it": "By others"})
    assert (day("6/15").total, day("6/1").total) == (1, 0)
    clerk.press("Agenda")
    assert len(clerk.lines("Agenda")) == 2
    clerk.press("Week")
    clerk.press("Later")
    [(rect, _)] = grid.slots(grid.days.index(day("6/15")))
    clerk.bot.mouseClick(grid, Qt.MouseButton.LeftButton, pos=rect.center())
    assert clerk.window.title.text().startswith("EC-2027-002")
    clerk.click_line("Coming up", "Permit expires")
    assert "Counting 180 days gives Wed, Nov 10, 2027" in clerk.text()


def test_the_calendar_prints_and_exports_to_outlook_with_stable_ids(clerk, desk, printer, tmp_path):
    case_id = apply(desk, "5/20")
    clerk.open_office(desk)
    clerk.press("Calendar")
    for view, expected in (
        ("Month", "Deadlines, June 2027"),
        ("Agenda", "Fri, Jun 18, 2027 Decide on the application"),
    ):
        clerk.press(view)
        clerk.press("Export", "Print…")
        assert expected in text_of(clerk.field("Preview").pdf)
        clerk.press("Print…")
        clerk.press("Close")
    assert printer.exists()

    def exported():
        path = clerk.save_as(tmp_path / "due.ics", "Export", "Every open deadline, for Outlook…")
        return {
            str(e["uid"]): e["dtstart"].dt
            for e in icalendar.Calendar.from_ical(path.read_bytes()).events
            if e["status"] == "CONFIRMED"
        }

    before = exported()
    record(desk, case_id, ev.InformationRequested(on=d("6/1")), ev.InformationReceived(on=d("6/2")))
    after = exported()
    assert after.keys() == before.keys()
    assert after != before
    assert len(after) == 2


def test_the_agenda_keeps_what_is_overdue_overnight(clerk, desk):
    record(desk, issue(desk), ev.WorkStarted(on=d("5/21")))
    clerk.open_office(desk)
    clerk.press("Calendar")
    clerk.press("Agenda")
    desk.clock = noon("6/11")
    clerk.window.current.refresh()
    clerk.sees("Why May 23?")
