"""What the case screen shows first, and what it keeps one click away."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton, QTabWidget

from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.gui.widgets.notices import Notice, Notices
from erosiondesk.law import events as ev
from erosiondesk.office.backups import audit_trail
from tests.gui.clerk import display_text
from tests.money import adopt, take
from tests.offices import apply, d, due, issue, record, unpermitted


def offered(clerk):
    menu = clerk.button("Record").menu()
    menu.aboutToShow.emit()
    return [display_text(each.text()) for each in menu.actions() if each.text()]


def tabs(clerk):
    bar = clerk.find(QTabWidget, bool)
    return [bar.tabText(n) for n in range(bar.count()) if bar.isTabVisible(n)]


def test_the_record_menu_follows_the_case(clerk, desk):
    adopt(desk)
    clerk.open_office(desk, case_id := take(desk, "6/1", fee="check"))
    assert offered(clerk) == [
        *("Approve the plan", "Request information", "Disapprove the plan"),
        *("Record a withdrawal", "Record a violation"),
        *("Move a payment to another case", "Record a returned check", "Find another step…"),
    ]
    record(desk, case_id, ev.Approved(on=d("6/2")), ev.PermitIssued(on=d("6/2")))
    clerk.wait()
    assert {"Record the start of work", "Extend the permit"} <= set(offered(clerk))
    record(desk, case_id, ev.Violation(on=d("6/3"), provision="Mud"))
    record(desk, case_id, ev.StopWorkPosted(on=d("6/4"), served="posted"))
    clerk.wait()
    assert {"Record compliance", "Record a violation", "Revoke the permit"} <= set(offered(clerk))
    assert not {"Extend the permit", "Retract the stop-work order"} & set(offered(clerk))


@pytest.mark.parametrize(("ordinance", "count"), [("waterford", 0), ("grantsburg", 3)])
def test_the_search_has_only_the_steps_that_the_ordinance_has(clerk, offices, ordinance, count):
    with offices.open(ordinance) as desk:
        clerk.open_office(desk, apply(desk))
        clerk.press("Record", "Find another step…")
        clerk.fill({"Find a step": "stockpile"})
        assert sum("a stockpile" in line for line in clerk.lines("Steps")) == count
        clerk.fill({"Find a step": "extend"})
        clerk.sees("Extend the permit", "Not now")


def test_routine_entries_are_folded_and_can_still_be_corrected(clerk, desk):
    case_id = issue(desk)
    logs = (ev.SelfInspection(on=d(day), inspector="Al") for day in ("5/24", "6/3", "6/9"))
    record(desk, case_id, ev.WorkStarted(on=d("5/17")), *logs)
    clerk.open_office(desk, case_id)
    folded = "Jun 9 · 3 logged inspections · Since May 24. 1 came late. · Show"
    assert clerk.lines("What has happened")[0] == folded
    view = clerk.field("What has happened")
    spot = view.viewport().mapTo(clerk.window, view.visualRect(view.model().index(0)).center())
    QTest.mouseDClick(clerk.window.windowHandle(), Qt.MouseButton.LeftButton, pos=spot)
    assert not clerk.button("Correct…").isEnabled()
    clerk.click_line("What has happened", "Jun 3")
    clerk.press("Correct…")
    clerk.submit({"Date": "5/31", "Why": "Misread"})
    clerk.sees("May 31 · Permittee's inspection logged · Inspected by Al.", "Hide")


def test_an_enforcement_case_shows_its_stage_and_its_next_steps(clerk, desk):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.NoticeOfViolation(on=d("6/2"), served="mailed"))
    clerk.open_office(desk, case_id)
    assert (clerk.window.current.status.text(), "Plan review" in tabs(clerk)) == (
        "Under notice",
        False,
    )
    clerk.tab("Enforcement")
    *shown, others = clerk.lines("Enforcement steps")
    assert [line.split(" · ")[1] for line in shown if " · " in line][:2] == [
        "Notice of violation",
        "Post a stop-work order",
    ]
    assert not any(line.startswith("Not now") for line in shown)
    assert others.endswith("other steps · Show")


def test_notices_fold_but_a_red_one_never_does(qtbot):
    qtbot.addWidget(notices := Notices())
    notices.show()

    def showing():
        return [x.text() for x in notices.findChildren(Banner) if x.isVisible()]

    notices.show_notices([Notice("c", Tone.INFO), Notice("b"), Notice("a", Tone.DANGER)])
    assert showing() == ["a", "b"]
    notices.findChild(QPushButton).click()
    assert showing() == ["a", "b", "c"]
    notices.findChild(QPushButton).click()
    notices.show_notices([Notice("w"), *(Notice(text, Tone.DANGER) for text in "xyz")])
    assert showing() == ["x", "y", "z"]


def test_an_office_hides_what_it_does_not_use(clerk, desk):
    case_id = issue(desk)
    record(desk, case_id, ev.WorkStarted(on=d("6/9")))
    clerk.open_office(desk)
    clerk.press("Settings")
    clerk.press("What we use…")
    for part in ("Site visits, rain and the map", "Charts"):
        clerk.press(part)
    clerk.submit()
    assert not {"Sites and rain", "Charts"} & set(clerk.text().splitlines())
    clerk.window.open_case(case_id)
    assert tabs(clerk) == [
        "Overview",
        "Plan review",
        "Enforcement",
        "Money",
        "Documents",
        "Details",
    ]
    assert due(desk)["weekly_inspection"] == d("6/16")
    assert "Not in use" in str(audit_trail.history(desk, None)[0])


def test_an_empty_today_has_buttons(clerk, desk):
    clerk.open_office(desk)
    clerk.press("Your first hour")
    assert "Practice in the demo" in clerk.front.page.toPlainText()
    clerk.front.close()
    clerk.press("Take an application")
    clerk.submit({"Site address": "1 Elm St"})
    clerk.press("Today")
    assert "First steps" not in clerk.text()
