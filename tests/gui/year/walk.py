"""The simulated user who walks through a year."""

from datetime import date

from PySide6.QtCore import Qt

from tests.gui.clerk import Clerk
from tests.letters import text_of
from tests.offices import d, noon

QUARRY = "1 Sample Quarry Ln"
MILL_POND = "2 Example Pond Rd"
GRAVEL_PIT = "9 Imaginary Pit Rd"


class Walk(Clerk):
    """A clerk with a village, a folder for saved files, and a date that only moves forward."""

    def __init__(self, qtbot, monkeypatch, ordinance, folder):
        super().__init__(qtbot, monkeypatch)
        self.ordinance = ordinance
        self.folder = folder
        self._today = date.min
        self.is_waterford = ordinance == "Waterford"

    def either(self, waterford, grantsburg):
        """The value for the village under test."""
        return waterford if self.is_waterford else grantsburg

    def on(self, day):
        """Move the clock to noon on this day. It is the only step not done through a widget."""
        assert d(day) >= self._today
        self._today = d(day)
        self.window.desk.clock = noon(day)
        self.window.watcher.poll()
        self.wait()

    def open(self, search, tab=None):
        self.press("Today")
        self.bot.keyClicks(self.window.search, search)
        self.wait()
        self.bot.keyClick(self.window.search, Qt.Key.Key_Return)
        self.wait()
        if tab:
            self.tab(tab)

    def on_today(self, *phrases):
        """The lines of Today that have all these phrases."""
        self.press("Today")
        return [line for line in self.lines("What is due") if all(p in line for p in phrases)]

    def record(self, action, values=None):
        self.record_step(action)
        self.submit(values)

    def cancel_form(self):
        self.press("Cancel")
        if self.dialogs():
            self.press("Close without saving")

    def letter(self, title):
        """Save the letter that the offer bar suggests, and return its text."""
        self.press(f"{title}…")
        if "There is no mailing address" in self.text():
            self.fill({"Mailing address": "PO Box 1, Sampleton, WI"})
        return text_of(self.send_as_pdf(self.folder / f"{title}.pdf"))
