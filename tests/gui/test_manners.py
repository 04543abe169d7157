"""How forms and the window behave when things go wrong."""

import sys

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QLabel, QTableView

from erosiondesk.gui.shell.application import ErrorReporter
from erosiondesk.gui.shell.screens import SIDEBAR
from erosiondesk.gui.widgets.background import BackgroundJob, in_background
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, lists
from erosiondesk.office.core import derived_rows
from tests.offices import apply, d, dump, issue, record, summary_of, unpermitted


def test_errors_appear_beside_their_fields_and_the_input_stays(clerk, desk):
    clerk.sit_at(desk)
    clerk.press("New application")
    clerk.fill(
        {"Site address": "4 Mill St", "Area disturbed": "2", "Received on": "2/30", "Fee": "1.005"}
    )
    clerk.press("Take the application")
    assert "acres or sq ft" in clerk.field("Area disturbed").accessibleDescription()
    assert "not a date" in clerk.field("Received on").accessibleDescription()
    assert "fraction of a cent" in clerk.field("Fee").accessibleDescription()
    assert (clerk.field("Site address").text(), lists.permits(desk).count()) == ("4 Mill St", 0)


def test_a_double_click_records_once(clerk, desk):
    case_id = issue(desk)
    clerk.sit_at(desk, case_id)
    clerk.press("Record", "Permit", "Extend the permit")
    clerk.fill({"Days added": "30"})
    button = clerk.button("Record")
    button.click()
    button.click()
    assert summary_of(desk, case_id).expires == d("12/10")


def test_closing_a_changed_form_asks_first(clerk, desk):
    clerk.sit_at(desk)
    clerk.press("New application")
    clerk.fill({"Site address": "4 Mill St"})
    clerk.press("Cancel")
    clerk.press("Keep editing")
    assert clerk.field("Site address").text() == "4 Mill St"
    clerk.front.close()
    clerk.press("Close without saving")
    assert clerk.dialogs() == []


def test_a_stale_form_saves_nothing_and_keeps_its_input(clerk, desk):
    case_id = apply(desk)
    clerk.sit_at(desk, case_id)
    clerk.press("Record the decision", "Disapprove the plan")
    clerk.fill({"Reasons": "No map"})
    record(desk, case_id, ev.Approved(on=d("6/1")))
    clerk.press("Record")
    assert "changed after this form was opened" in clerk.text()
    assert (clerk.field("Reasons").value(), summary_of(desk, case_id).status) == (
        "No map",
        "approved",
    )


def test_what_is_not_allowed_says_why_and_needs_a_reason(clerk, desk):
    clerk.sit_at(desk, apply(desk))
    clerk.press("Record", "Work on site", "Record the start of work")
    assert "Land may not be disturbed without a valid permit. (Ordinance, § 250-9A)" in clerk.text()
    clerk.press("Record as irregular")
    assert len(cases.get(desk, 1).entries) == 1
    clerk.submit({"If it really happened this way, say why": "Seen from the road"})
    clerk.press("Not now")
    assert "Work started (irregular)" in clerk.text()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_calm_logged_and_harmless(clerk, desk, home, monkeypatch):
    clerk.sit_at(desk, apply(desk))
    before = dump(desk)
    monkeypatch.setattr(sys, "excepthook", ErrorReporter())
    monkeypatch.setattr(derived_rows, "rows_of", lambda case: 1 / 0)
    clerk.press("Add a note")
    clerk.fill({"Note": "Keep me"})
    clerk.press("Record")
    assert "Your records are safe" in sys.excepthook.box.text()
    assert "ZeroDivisionError" in (home / "errors.log").read_text()
    sys.excepthook.box.accept()
    assert (clerk.field("Note").value(), dump(desk)) == ("Keep me", before)


def test_cancelled_work_is_rolled_back(clerk, desk):
    def work(progress):
        with desk.change("Slow work"):
            apply(desk)
            while True:
                progress(1, 2)

    clerk.sit_at(desk)
    in_background(clerk.window, "Working…", work, pytest.fail)
    clerk.window.findChild(BackgroundJob).reject()
    clerk.wait()
    assert lists.permits(desk).count() == 0


def test_a_missing_office_leads_to_the_welcome_screen(clerk, tmp_path):
    clerk.session.start(tmp_path / "gone.erosiondesk")
    clerk.wait()
    assert "There is no office at" in clerk.text()


def test_the_wheel_leaves_a_choice_without_focus_alone(clerk, desk, qapp):
    clerk.sit_at(desk)
    clerk.press("New application")
    choice = clerk.field("The fee is")
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    qapp.sendEvent(
        choice, QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, -120), *none, False)
    )
    assert choice.currentText() == "Not paid yet"


def test_no_label_reads_its_text_as_html(clerk, demo):
    clerk.sit_at(demo, 1)
    for name in SIDEBAR.values():
        clerk.press(name)
    clerk.press("New application")
    assert {w.textFormat() for w in clerk.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_tab_goes_down_each_column_of_the_intake_form(clerk, desk):
    clerk.sit_at(desk)
    clerk.press("New application")
    stops = []
    for _ in range(10):
        stops.append(clerk.front.focusWidget().accessibleName() or clerk.front.focusWidget().text())
        clerk.front.focusNextChild()
    assert stops == [
        *("Site address", "Parcel numbers", "Project name", "The work", "Area disturbed"),
        *("More facts about the site", "Applicant", "Phone", "Email", "Mailing address"),
    ]


def test_every_screen_fits_a_laptop_at_150_percent(clerk, demo):
    clerk.sit_at(demo, 1)
    for name in SIDEBAR.values():
        clerk.press(name)
    clerk.window.resize(910, 470)
    clerk.wait()
    least = clerk.window.minimumSizeHint()
    assert (least.width() <= 910, least.height() <= 470) == (True, True), least


def test_an_old_application_warns_that_it_is_already_approved_by_silence(clerk, desk):
    clerk.sit_at(desk)
    clerk.press("New application")
    clerk.fill(
        {"Received on": "1/4", "The fee is": "Not owed", "The erosion control plan is in": True}
    )
    assert "This plan is deemed approved: since Tue, Feb 16, 2027" in clerk.text()
    clerk.submit({"Site address": "1 Elm St"})
    clerk.press("Today")
    assert "Counting 30 business days gives Mon, Feb 15, 2027" in clerk.text()


def test_on_a_short_screen_what_follows_stands_beside_the_fields(clerk, desk):
    clerk.sit_at(desk, issue(desk))
    clerk.window.resize(910, 470)
    clerk.wait()
    clerk.press("Record", "Village work", "Issue a notice of intent")
    form = clerk.front
    assert "No stop-work order is in force" in form.objection.text()
    assert form.objection.visibleRegion().boundingRect() == form.objection.rect()


def test_a_long_introduction_does_not_squeeze_the_fields(clerk, grantsburg):
    clerk.sit_at(grantsburg)
    clerk.press("Settings")
    clerk.tab("Questions")
    clerk.click_line("Questions", "Hold appeal hearing")
    clerk.press("Record the answer…")
    assert clerk.front.scroller.verticalScrollBar().maximum() == 0


def test_a_date_fields_calendar_shows_the_whole_month(clerk, desk, qapp):
    clerk.sit_at(desk)
    clerk.press("Record rain")
    clerk.field("Date").pick.trigger()
    clerk.wait()
    days = (popup := qapp.activePopupWidget()).findChild(QTableView)
    last = days.visualRect(days.model().index(days.model().rowCount() - 1, 6))
    is_shown = days.viewport().visibleRegion().boundingRect().contains(last)
    popup.close()
    assert is_shown


def test_on_a_short_screen_a_cases_tabs_stay_in_sight(clerk, desk):
    clerk.sit_at(desk, unpermitted(desk, "6/1"))
    record(desk, 1, ev.StopWorkPosted(on=d("6/2")), ev.AppealFiled(on=d("6/3")))
    clerk.window.resize(910, 470)
    scroll = clerk.window.current.scroller.verticalScrollBar()
    clerk.wait()
    scroll.setValue(scroll.maximum())
    assert (clerk.window.height(), scroll.value() > 0) == (470, True)
    clerk.tab("Enforcement")
    assert scroll.value() == 0
