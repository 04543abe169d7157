"""The bar that offers letters after an event is recorded."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QWidget

from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.labels import ElidedLabel, menu_text
from erosiondesk.law import events as ev
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.letters import offers

if TYPE_CHECKING:
    from erosiondesk.office.letters.available import AvailableLetter

_MAX_LETTERS = 3
_SHORTCUT = "Ctrl+L"


class OfferBar(QFrame):
    """A bar that offers the letters for what was just recorded, without interrupting the user."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("role", "offer")
        self._case_id = 0
        self._letters: list[AvailableLetter] = []
        self._label = ElidedLabel()
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(12, 2, 6, 2)
        self._row.addWidget(self._label, 1)
        self._buttons = [self._add_button("") for _ in range(_MAX_LETTERS)]
        for index, button in enumerate(self._buttons):
            button.clicked.connect(partial(self._write, index))
        QShortcut(QKeySequence(_SHORTCUT), self).activated.connect(self._buttons[0].click)
        self._buttons[0].setToolTip(_SHORTCUT)
        later = self._add_button("Not now")
        later.setToolTip("They wait in the Outbox.")
        later.clicked.connect(self.hide)
        self.hide()

    def follow(self, desk: Desk) -> None:
        """Start offering letters for the events recorded at this desk from here on."""
        self._desk = desk
        self._watermark = offers.watermark(desk)

    def offer_new_letters(self, case_in_view: Case | None) -> None:
        """Offer the letters for any newly recorded events. Call it after each change.

        An offer stays until its letter is sent, or something is recorded on another case. After
        that, the Outbox has it.
        """
        desk = self._desk
        recorded = offers.recorded_since(desk, self._watermark)
        self._watermark = offers.watermark(desk)
        if not recorded:
            return
        from erosiondesk.office.cases import cases  # deferred, with every kind of letter
        from erosiondesk.office.letters.available import letters_to_offer

        # One check may pay for several cases. Its receipt is offered on the one in view.
        latest = next(iter(recorded))
        case = (
            case_in_view
            if case_in_view and case_in_view.id in recorded
            else cases.get(desk, latest)
        )
        waiting = self._letters if case.id == self._case_id and not self.isHidden() else []
        self._case_id = case.id
        self._letters = letters_to_offer(desk, case, recorded[case.id], waiting)
        self._label.show_text(f"To send for {case.details.number}:")
        self._show_letters()

    def print_letters(self) -> None:
        """Print the offered letters that are ready, and open the first that is not."""
        from erosiondesk.gui.letters.at_once import print_at_once

        def printed(letters: list["AvailableLetter"]) -> None:
            self._letters = [each for each in self._letters if each not in letters]
            self._show_letters()
            if self._letters and not isinstance(self._letters[0].about, ev.Notice):
                self._write(0)

        if self.isHidden():
            messages.mention(self, "It is recorded. It calls for no letter or receipt.", "OK")
        else:
            print_at_once(self, self._desk, self._case_id, self._letters, printed)

    def _show_letters(self) -> None:
        for button, letter in zip(self._buttons, self._letters, strict=False):
            button.setText(menu_text(f"{letter.title}…"))
        for index, button in enumerate(self._buttons):
            button.setVisible(index < len(self._letters))
        self.setVisible(bool(self._letters))

    def _write(self, index: int) -> None:
        from erosiondesk.gui.letters.letter_form import write_letter

        letter = self._letters[index]
        if form := write_letter(self, self._desk, self._case_id, letter):
            form.letters_sent.connect(partial(self._remove_offer, letter))

    def _remove_offer(self, letter: "AvailableLetter") -> None:
        self._letters = [each for each in self._letters if each is not letter]
        self._show_letters()

    def _add_button(self, text: str) -> QPushButton:
        button = QPushButton(text, autoDefault=True)
        self._row.addWidget(button)
        button.setProperty("role", "link")
        return button
