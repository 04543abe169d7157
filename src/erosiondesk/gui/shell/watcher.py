"""Noticing that the screen is out of date, without making the window wait for a server."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from erosiondesk.gui.widgets import background
from erosiondesk.office.agenda import today
from erosiondesk.office.core.desk import Desk
from erosiondesk.office_location import Server
from erosiondesk.problems import Refused

_SERVER_INTERVAL_MS = 1_000
_FILE_INTERVAL_MS = 60_000


class Watcher(QObject):
    """Polls the office: the window is left open overnight, and colleagues save to it."""

    #: The date has changed, a deadline has passed, someone else has saved, or the server is back.
    outdated = Signal()
    #: The office answered, and the user is not in the middle of anything.
    idle = Signal()
    #: The office cannot be read, for the reason given.
    failed = Signal(str)

    def __init__(self, window: QWidget, desk: Desk) -> None:
        super().__init__(window)
        self._window = window
        self._desk = desk
        self._is_remote = isinstance(desk.location, Server)
        self._seen: object = None
        self._is_asking = False
        interval = _SERVER_INTERVAL_MS if self._is_remote else _FILE_INTERVAL_MS
        self._timer = QTimer(self, interval=interval)
        self._timer.timeout.connect(self.poll)
        self._timer.start()

    def mark_current(self) -> None:
        """Note that the window is being refreshed."""
        self._seen = today.fingerprint(self._desk)

    def poll(self) -> None:
        """Look at the office. A server is asked on another thread, even while a form is open."""
        if not self._is_remote:
            if self._is_user_idle():
                self._act_on(_ask(self._desk))
        elif not self._is_asking:
            from erosiondesk.gui.widgets.side_work import submit

            self._is_asking = True
            submit(self, partial(_ask, self._desk), self._act_on, may_stall=True)

    def stop(self) -> None:
        self._timer.stop()

    def _act_on(self, answer: object) -> None:
        self._is_asking = False
        if not self._timer.isActive():  # The window has closed meanwhile.
            return
        if isinstance(answer, Refused):
            self._seen = None
            self.failed.emit(str(answer))
        elif isinstance(answer, Exception):
            raise answer
        elif self._is_user_idle():
            if answer != self._seen:
                self.outdated.emit()
            self.idle.emit()

    def _is_user_idle(self) -> bool:
        has_dialog = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        return not (has_dialog or background.is_busy(self._window))


def _ask(desk: Desk) -> object:
    try:
        return today.fingerprint(desk)
    except Exception as error:  # It is shown or raised again on the window's thread.
        return error
