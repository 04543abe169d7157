"""A strip that offers the letters for what was just recorded. It interrupts nothing."""

from functools import partial

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QWidget

from erosiondesk.gui import tasks
from erosiondesk.gui.widgets.labels import ElidedLabel
from erosiondesk.office.desk import Desk
from erosiondesk.office.letters import offers

_MOST = 3


class OfferBar(QFrame):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("role", "offer")
        self._words, self._buttons, self._row = (
            ElidedLabel(),
            list[QPushButton](),
            QHBoxLayout(self),
        )
        self._row.setContentsMargins(12, 2, 6, 2)
        self._row.addWidget(self._words, 1)
        self.hide()

    def follow(self, desk: Desk) -> None:
        self._desk, self._mark = desk, offers.mark(desk)

    def catch_up(self) -> None:
        """After a change. An offer stands until something else is recorded."""
        desk = self._desk
        recorded, self._mark = offers.recorded_since(desk, self._mark), offers.mark(desk)
        if not recorded:
            return
        from erosiondesk.office import cases
        from erosiondesk.office.letters.kinds import brought_on

        case = cases.get(desk, recorded[0])
        letters = brought_on(case, recorded[1], desk.today)[:_MOST]
        while self._buttons:
            self._drop(self._buttons[0])
        for kind, about in letters:
            button = self._add(f"{kind.title}…")
            button.clicked.connect(
                partial(
                    tasks.write_letter, self, desk, case.id, kind.id, about.order if about else None
                )
            )
        self._add("Not now").clicked.connect(self.hide)
        self._words.say(f"To send for {case.particulars.number}:")
        self.setVisible(bool(letters))

    def _add(self, text: str) -> QPushButton:
        self._buttons.append(button := QPushButton(text))
        button.setProperty("role", "link")
        self._row.addWidget(button)
        return button

    def _drop(self, button: QPushButton) -> None:
        self._buttons.remove(button)
        button.hide()
        button.deleteLater()
