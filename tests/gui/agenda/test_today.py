"""The Today screen."""

from erosiondesk.law import events as ev
from tests.offices import apply, d, issue, noon, record, summary_of


def test_today_explains_deemed_approval_and_records_the_decision(clerk, desk):
    case_id = apply(desk)
    clerk.open_office(desk)
    assert clerk.lines("What is due")[1].startswith(
        "3 business days · Deemed approved after Jun 15"
    )
    assert "Ordinance, § 250-9C(5)" in clerk.text()
    days = clerk.window.current.panel.days
    assert days.numbers[d("6/15")] == 30
    assert d("5/31") not in days.numbers
    clerk.press("Record the decision", "Approve the plan")
    clerk.submit()
    assert summary_of(desk, case_id).status == "approved"
    assert "Issue the permit" in clerk.lines("What is due")[1]


def test_a_window_left_open_overnight_shows_the_new_day(clerk, desk):
    apply(desk)
    clerk.open_office(desk)
    desk.clock = noon("6/16")
    clerk.window.watcher.poll()
    assert "Deemed approved: issue the written permit" in clerk.lines("What is due")[1]


def test_unlogged_inspections_take_one_line_until_opened(clerk, desk):
    for _ in range(3):
        record(
            desk, issue(desk), ev.StartNoticeReceived(on=d("5/20")), ev.WorkStarted(on=d("5/20"))
        )
    clerk.open_office(desk)
    assert len(clerk.lines("What is due")) == 2
    clerk.click_line("What is due", "3 sites")
    assert len(clerk.lines("What is due")) == 5
