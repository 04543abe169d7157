"""A clerk with a village, a folder for papers, and a date that only moves forward."""

from datetime import date

from PySide6.QtCore import Qt

from tests.gui.clerk import Clerk
from tests.letters import text_of
from tests.offices import d, noon

QUARRY, MILL_POND, GRAVEL_PIT = "1 Sample Quarry Ln", "2 Example Pond Rd", "9 Imaginary Pit Rd"


class Walk(Clerk):
    def __init__(self, qtbot, monkeypatch, ordinance, folder):
        super().__init__(qtbot, monkeypatch)
        self.ordinance, self.folder, self._today = ordinance, folder, date.min
        self.is_waterford = ordinance == "Waterford"

    def either(self, waterford, grantsburg):
        return waterford if self.is_waterford else grantsburg

    def on(self, day):
        """The one thing not done through a widget: the PC's clock moves to noon of that day."""
        assert d(day) >= self._today
        self._today, self.window.desk.clock = d(day), noon(day)
        self.window.keep_up()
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

    def record(self, *path, values=None):
        self.press("Record", *path)
        self.submit(values)

    def give_up(self):
        self.press("Cancel")
        if self.dialogs():
            self.press("Close without saving")

    def letter(self, title):
        """Take up the strip's offer, and read what goes out."""
        self.press(f"{title}…")
        return text_of(self.save_as(self.folder / f"{title}.pdf", "Save as PDF…").read_bytes())
