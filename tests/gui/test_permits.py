"""Searching and sorting the list of permits."""

from PySide6.QtCore import Qt

from erosiondesk.law import events as ev
from tests.offices import apply, d, record


def test_search_sort_and_copy(clerk, desk, qapp):
    for name in ("Zoë Young", "Al Able", "Zoe Old"):
        apply(desk, applicant=name)
    clerk.open_office(desk)
    assert clerk.window.find_case.shortcut().toString() == "Ctrl+K"
    clerk.bot.keyClicks(clerk.window.search, "ZOE")
    clerk.sees("2 cases and 2 names")
    clerk.press("List these cases in Permits")
    table = clerk.window.current.table
    table.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    assert [row[1] for row in clerk.rows()] == ["Zoë Young", "Zoe Old"]
    clerk.bot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert qapp.clipboard().text().splitlines()[1].startswith("EC-2027-001\tZoë Young\t1 Elm St")
    clerk.bot.keyClick(table, Qt.Key.Key_Return)
    assert clerk.window.title.text().startswith("EC-2027-001")


def test_enter_opens_the_case_that_was_searched_for_whichever_was_picked_before(clerk, desk):
    wanted, other = apply(desk, applicant="Zoe Zed"), apply(desk, applicant="Ann Able")
    record(desk, other, ev.Note(on=d("5/4"), text="Shares a bond with EC-2027-001"))
    clerk.open_office(desk)
    clerk.bot.keyClicks(clerk.window.search, "EC-2027-00")
    assert clerk.field("Search results").value.case_id == other
    clerk.bot.keyClicks(clerk.window.search, "1")
    assert len(clerk.lines("Search results")) == 2
    clerk.bot.keyClick(clerk.window.search, Qt.Key.Key_Return)
    assert clerk.window.current.case.id == wanted
