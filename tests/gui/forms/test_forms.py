"""Behavior that every form shares: errors, closing, layout and editors."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QTableView

from erosiondesk.office.cases import cases, lists


def test_errors_appear_beside_their_fields_and_the_input_stays(clerk, desk):
    clerk.open_office(desk)
    clerk.press("New application")
    clerk.fill(
        {"Site address": "4 Mill St", "Area disturbed": "2", "Received on": "2/30", "Fee": "1.005"}
    )
    clerk.press("Take the application")
    assert "acres or sq ft" in clerk.field("Area disturbed").accessibleDescription()
    assert "not a date" in clerk.field("Received on").accessibleDescription()
    assert "fraction of a cent" in clerk.field("Fee").accessibleDescription()
    assert (clerk.field("Site address").text(), lists.permits(desk).count()) == ("4 Mill St", 0)


def test_closing_a_changed_form_asks_first(clerk, desk):
    clerk.open_office(desk)
    clerk.press("New application")
    clerk.fill({"Site address": "4 Mill St"})
    clerk.press("Cancel")
    clerk.press("Keep editing")
    assert clerk.field("Site address").text() == "4 Mill St"
    clerk.front.close()
    clerk.press("Close without saving")
    assert clerk.dialogs() == []


def test_the_mouse_wheel_does_not_change_an_unfocused_combo_box(clerk, desk, qapp):
    clerk.open_office(desk)
    clerk.press("New application")
    choice = clerk.field("The fee is")
    no_modifiers = (
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
    )
    qapp.sendEvent(
        choice, QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, -120), *no_modifiers, False)
    )
    assert choice.currentText() == "Not paid yet"


def test_a_long_introduction_does_not_squeeze_the_fields(clerk, grantsburg):
    clerk.open_office(grantsburg)
    clerk.press("Settings")
    clerk.tab("Questions")
    clerk.click_line("Questions", "Hold appeal hearing")
    clerk.press("Record the answer…")
    assert clerk.front.scroller.verticalScrollBar().maximum() == 0


def test_a_date_fields_calendar_shows_the_whole_month(clerk, desk, qapp):
    clerk.open_office(desk)
    clerk.press("Record rain")
    clerk.field("Date").pick.trigger()
    clerk.wait()
    popup = qapp.activePopupWidget()
    days = popup.findChild(QTableView)
    last = days.visualRect(days.model().index(days.model().rowCount() - 1, 6))
    is_shown = days.viewport().visibleRegion().boundingRect().contains(last)
    popup.close()
    assert is_shown


def test_a_full_disk_leaves_the_form_as_it_was_filled(clerk, desk):
    def limit_pages(pages):
        with desk.read() as db:
            db.exec_driver_sql(f"PRAGMA max_page_count = {pages}")

    clerk.open_office(desk)
    clerk.press("New application")
    clerk.fill({"Site address": "4 Mill St", "The work": "Grading. " * 2000})
    limit_pages(1)
    clerk.press("Take the application")
    assert "the disk is full" in clerk.text()
    limit_pages(1_000_000)
    clerk.submit()
    assert cases.get(desk, 1).details.address == "4 Mill St"
