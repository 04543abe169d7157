"""Starting Qt, and reporting unexpected errors."""

import sys
from collections.abc import Callable
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from erosiondesk import collector
from erosiondesk.gui import theme
from erosiondesk.gui.shell import display
from erosiondesk.gui.widgets import messages
from erosiondesk.local_files import log_error
from erosiondesk.problems import Refused

_THREAD_SWITCH_INTERVAL_S = 0.0002
_TO_START_MS = 500
_UNEXPECTED_ERROR = (
    "Something unexpected went wrong. Your records are safe: a change is saved completely or "
    "not at all. Check whether your last step is there, and try it again if it is not."
)


def application() -> QApplication:
    """The running `QApplication`, created and themed on the first call."""
    app = QApplication.instance()
    if isinstance(app, QApplication):
        return app
    with display.explaining_failure():
        app = QApplication(["erosiondesk", "-style", "Fusion"])  # the same on every platform
    app.setApplicationName("ErosionDesk")
    # Painting releases the GIL at each draw call, then waits for any background job to yield it.
    sys.setswitchinterval(_THREAD_SWITCH_INTERVAL_S)
    collector.run_seldom()
    theme.follow_system(app)
    return app


class ErrorReporter:
    """A `sys.excepthook` that logs unexpected errors and shows one message at a time."""

    def __init__(self) -> None:
        self.box: QMessageBox | None = None

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.quit()
            return
        text = (
            str(error)
            if isinstance(error, Refused)
            else f"{_UNEXPECTED_ERROR}\n\n{log_error(error)}"
        )
        # Deferred: the error may come from a paint event, during which no window can be opened.
        QTimer.singleShot(0, lambda: self._show(text))

    def _show(self, text: str) -> None:
        if self.box is None:
            self.box = messages.tell(QApplication.activeWindow(), text)
            self.box.finished.connect(self._forget)

    def _forget(self) -> None:
        self.box = None


def once_started(work: Callable[[], object]) -> None:
    """Run it when the first window has had time to be painted. A minimized one never is."""
    QTimer.singleShot(_TO_START_MS, work)


def run(app: QApplication) -> int:
    sys.excepthook = ErrorReporter()
    return app.exec()
