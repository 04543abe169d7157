"""A strip that offers the letters for what was just recorded. It interrupts nothing."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QWidget

from erosiondesk.gui.widgets.labels import ElidedLabel
from erosiondesk.office.cases import cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.letters import offers
from erosiondesk.office.letters.available import AvailableLetter, letters_to_offer

_MOST = 3
_KEYS = "Ctrl+L"


class OfferBar(QFrame):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("role", "offer")
        self._case_id = 0
        self._letters: list[AvailableLetter] = []
        self._words, self._row = ElidedLabel(), QHBoxLayout(self)
        self._row.setContentsMargins(12, 2, 6, 2)
        self._row.addWidget(self._words, 1)
        self._buttons = [self._add("") for _ in range(_MOST)]
        for place, button in enumerate(self._buttons):
            button.clicked.connect(partial(self._write, place))
        QShortcut(QKeySequence(_KEYS), self).activated.connect(self._buttons[0].click)
        self._buttons[0].setToolTip(_KEYS)
        self._add("Not now").clicked.connect(self.hide)
        self.hide()

    def follow(self, desk: Desk) -> None:
        self._desk, self._mark = desk, offers.watermark(desk)

    def catch_up(self, in_view: Case | None) -> None:
        """After a change. An offer stands until it is sent, or something else is recorded."""
        desk = self._desk
        recorded, self._mark = offers.recorded_since(desk, self._mark), offers.watermark(desk)
        if not recorded:
            return
        # One check may pay for several cases. Its receipt is offered on the one in view.
        latest = next(iter(recorded))
        case = in_view if in_view and in_view.id in recorded else cases.get(desk, latest)
        self._case_id = case.id
        self._letters = letters_to_offer(desk, case, recorded[case.id])
        self._words.show_text(f"To send for {case.details.number}:")
        self._show_letters()

    def _show_letters(self) -> None:
        for button, letter in zip(self._buttons, self._letters, strict=False):
            button.setText(f"{letter.kind.title}…")
        for place, button in enumerate(self._buttons):
            button.setVisible(place < len(self._letters))
        self.setVisible(bool(self._letters))

    def _write(self, place: int) -> None:
        from erosiondesk.gui.letters.letter_form import write_letter

        letter = self._letters[place]
        if form := write_letter(self, self._desk, self._case_id, letter):
            form.went_out.connect(partial(self._strike, letter))

    def _strike(self, letter: AvailableLetter) -> None:
        self._letters = [each for each in self._letters if each is not letter]
        self._show_letters()

    def _add(self, text: str) -> QPushButton:
        self._row.addWidget(button := QPushButton(text, autoDefault=True))
        button.setProperty("role", "link")
        return button
