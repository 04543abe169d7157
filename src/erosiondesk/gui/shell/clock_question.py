"""Questioning a clock that looks wrong, before its date goes on anything."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.first_paint import after_first_paint
from erosiondesk.office.backups import clock
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import READER
from erosiondesk.problems import Refused


class ClockQuestion(QObject):
    """Refuses every change while the clock is in doubt, and asks whether the date is right."""

    _refused = Signal()

    def __init__(self, window: QWidget, desk: Desk) -> None:
        super().__init__(window)
        self._window = window
        self._desk = desk
        self._is_started = False
        self._refused.connect(self._ask, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        """Call it before the window is shown."""
        self._is_started = True
        self._desk.preconditions.append(self._check)
        after_first_paint(self._window, self._ask)

    def warning(self) -> str:
        doubt = self._is_started and clock.doubt(self._desk)
        return f"{doubt} Deadlines are counted from the clock, so check it." if doubt else ""

    def _check(self, change: Change) -> None:
        if clock.doubt_about(self._desk, change):
            self._refused.emit()
            raise Refused(
                "Nothing was saved. Confirm today's date or set the clock, then try again."
            )

    def _ask(self) -> None:
        desk = self._desk
        if desk.settings.role_of(desk.user) != READER and (doubt := clock.doubt(desk)):
            messages.ask(
                QApplication.activeModalWidget() or self._window,
                f"{doubt}\n\nIs today's date right? If it is not, set the clock before you go on. "
                "Until then, nothing is saved and no backup is deleted.",
                "The date is right",
                "I will set the clock",
                partial(clock.confirm, desk),
            )
