"""Text that people paste in by accident."""

from erosiondesk.office.cases import cases
from tests.offices import apply, noon


def test_control_characters_do_not_reach_the_records(clerk, desk):
    clerk.open_office(desk)
    clerk.press("New application")
    clerk.field("Site address").setText("4\0 \u202eMill St\x07")
    clerk.submit()
    assert cases.get(desk, 1).details.address == "4 Mill St"


def test_a_thousand_words_in_the_search_box_get_a_message(clerk, desk):
    apply(desk)
    clerk.open_office(desk)
    clerk.window.search.insert(" ".join(f"w{n}" for n in range(1001)))
    clerk.sees("A search takes up to 200 characters")
    assert clerk.lines("Search results") == []


def test_today_in_a_filter_is_today_after_a_night(clerk, desk):
    clerk.open_office(desk)
    clerk.press("Backups")
    clerk.tab("Audit trail")
    desk.clock = noon("6/11")
    clerk.fill({"From": "today"})
    assert clerk.field("From").value() == desk.today
