"""Intake, a payment and a review with no mouse: every key goes to whatever has the focus."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from erosiondesk.office.cases import cases, lists
from tests.gui.clerk import display_text
from tests.money import account, adopt, states, take
from tests.offices import apply, d, due, issue, summary_of


class Typist:
    """Sends keys to whichever widget has the focus."""

    def __init__(self, clerk):
        self._clerk = clerk

    @property
    def focus(self):
        # With no window manager, nothing else activates a window that has come to the front.
        if not (QApplication.activePopupWidget() or self._clerk.front.isActiveWindow()):
            self._clerk.front.activateWindow()
            self._clerk.bot.waitUntil(self._clerk.front.isActiveWindow)
        popup = QApplication.activePopupWidget()
        focus = QApplication.focusWidget()
        return popup if popup and not popup.isAncestorOf(focus) else focus

    @property
    def focus_name(self):
        focus = self.focus
        is_button = isinstance(focus, QAbstractButton)
        return focus.accessibleName() or (display_text(focus.text()) if is_button else "")

    def press(self, *chords):
        for chord in chords:
            keys = QKeySequence(chord)[0]
            QTest.keyClick(self.focus, Qt.Key(keys.key()), keys.keyboardModifiers())
            self._clerk.wait()

    def type(self, text):
        for letter in text:
            QTest.keyClicks(self.focus, letter)
        self._clerk.wait()

    def tab_to(self, name, max_tabs=12):
        passed = []
        while self.focus_name != name:
            passed.append(self.focus_name)
            assert len(passed) <= max_tabs, passed
            self.press("Tab")


@pytest.fixture
def keys(clerk):
    return Typist(clerk)


def test_intake(clerk, keys, desk):
    adopt(desk)
    apply(desk, applicant="Placeholder Homes")
    clerk.open_office(desk)
    keys.press("Ctrl+N")
    for name, text in {"Site address": "4 Mill St", "Area disturbed": "2.5 acres"}.items():
        keys.tab_to(name)
        keys.type(text)
    keys.tab_to("Applicant")
    keys.type("place")
    keys.press("Down", "Return")  # accepts the suggestion without submitting the form
    assert (keys.focus_name, keys.focus.text()) == ("Applicant", "Placeholder Homes")
    keys.tab_to("Received on")
    keys.press("Alt+Down", "Left", "Return")
    assert clerk.field("Received on").text() == "Wed, Jun 9, 2027"
    keys.tab_to("The erosion control plan is in")
    keys.press("Space", "Tab", "Down", "Tab")
    assert keys.focus_name == "Amount"  # This field has just appeared.
    keys.press("Tab")
    keys.type("1001")
    keys.press("Return")
    clerk.sees("EC-2027-002 · 4 Mill St", "Under review")
    assert (summary_of(desk, 2).applied, states(desk, 2)) == (d("6/9"), ["Paid"])
    assert keys.focus_name == "What has happened"
    keys.press("Ctrl+L")
    assert keys.focus.window().windowTitle() in ("Receipt", "Application received")
    keys.press("Esc")
    assert clerk.dialogs() == []


@pytest.mark.parametrize(
    ("typed", "chords", "name"),
    [
        ("anderson homes", ("Down", "Return"), "Anderson Homes"),
        ("anderson homes", ("Return",), "anderson homes"),
        ("Anders", ("Return",), "Anders"),
    ],
)
def test_a_suggestion_is_taken_only_when_it_is_chosen(clerk, keys, desk, typed, chords, name):
    apply(desk, applicant="Anderson Homes")
    clerk.open_office(desk)
    keys.press("Ctrl+N")
    keys.tab_to("Applicant", max_tabs=20)
    keys.type(typed)
    keys.press(*chords)
    assert (clerk.front.windowTitle(), clerk.field("Applicant").text()) == ("New application", name)


def test_a_payment(clerk, keys, desk):
    adopt(desk)
    case_id = take(desk)
    clerk.open_office(desk)
    keys.press("Ctrl+K")
    keys.type("able")
    keys.press("Return", "Return", "Ctrl+Return")  # her page, her case, and its next step
    assert keys.focus_name == "Amount"
    keys.type("500")
    keys.tab_to("Check number", max_tabs=3)
    keys.type("77")
    keys.press("Return")
    clerk.sees("R-2027-0001")
    keys.press("Return")
    assert (clerk.dialogs(), account(desk, case_id).credit) == ([], 50)
    assert keys.focus_name == "What has happened"


def test_a_review(clerk, keys, desk):
    case_id = apply(desk, "6/1")
    clerk.open_office(desk)
    keys.press("Ctrl+5", "Return")
    assert keys.focus_name == "Checklist"
    keys.press("M", "A", "N")
    keys.type("No dates")
    keys.press("Return")
    clerk.sees("1 met", "1 not met")
    keys.tab_to("Comment", max_tabs=5)
    keys.press("Ctrl+Return")
    keys.press("R")
    keys.tab_to("What is needed", max_tabs=1)
    assert "No dates" in keys.focus.toPlainText()
    keys.press("Ctrl+Return")  # Enter alone would start a new line here.
    assert summary_of(desk, case_id).status == "awaiting_information"


def test_any_action_is_one_search_away(clerk, keys, desk):
    case_id = issue(desk)
    clerk.open_office(desk, case_id)
    keys.press("Ctrl+J")
    keys.type("extend")
    keys.press("Return")
    keys.tab_to("Days added", max_tabs=1)
    keys.type("30")
    keys.press("Return")
    assert due(desk, case_id)["permit_expiry"] == d("12/10")


def test_enter_presses_the_button_that_has_the_focus(clerk, keys, desk):
    case_id = issue(desk)
    clerk.open_office(desk, case_id)
    before = cases.get(desk, case_id).version
    keys.press("Alt+E")
    clerk.bot.waitUntil(lambda: bool(clerk.dialogs()))  # An Alt shortcut animates the click first.
    keys.tab_to("Cancel", max_tabs=20)
    keys.press("Return")
    assert (clerk.dialogs(), cases.get(desk, case_id).version) == ([], before)
    keys.press("Ctrl+1")
    keys.tab_to("Do I need a permit?", max_tabs=1)
    keys.press("Return")
    clerk.sees("A number left blank counts as unknown")
    keys.tab_to("Make it an application", max_tabs=20)
    keys.press("Return")
    assert (keys.focus_name, lists.permits(desk).count()) == ("Site address", 1)


def test_tab_reaches_a_row_that_was_added_while_typing(clerk, keys, desk):
    clerk.open_office(desk, issue(desk))
    clerk.record_step("Write up a visit")
    keys.tab_to("Other: BMP")
    keys.type("Ditch")
    keys.press("Tab", "Tab", "Tab")
    assert (keys.focus_name, keys.focus.text()) == ("Other: BMP", "")


def test_setting_up(clerk, keys, tmp_path):
    clerk.session.start()
    keys.press("Return")
    keys.type("Village of Grantsburg")
    keys.tab_to("Ordinance")
    keys.press("Down")
    keys.tab_to("Where the records are kept")
    keys.type(str(tmp_path / "Nowhere.erosiondesk"))
    keys.press("Return")
    assert keys.focus_name == "Mon"
    keys.press("Space", "Return", "Return", "Return")
    assert clerk.window.desk.rules.calendar.schedules[0].open_days == (1, 2, 3, 4)
