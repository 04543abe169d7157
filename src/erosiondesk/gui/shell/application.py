"""Starting Qt, and what happens when something nobody foresaw goes wrong."""

import sys
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from erosiondesk.gui import theme
from erosiondesk.gui.shell import display
from erosiondesk.gui.widgets import messages
from erosiondesk.local_files import log_error
from erosiondesk.problems import Refused

_TURN_S = 0.0002
_CALM = (
    "Something unexpected went wrong. Your records are safe: a change is saved completely or "
    "not at all. Check whether your last step is there, and try it again if it is not."
)


def application() -> QApplication:
    if isinstance(app := QApplication.instance(), QApplication):
        return app
    with display.explaining_failure():
        app = QApplication(["erosiondesk", "-style", "Fusion"])  # the same on every platform
    app.setApplicationName("ErosionDesk")
    # Painting lets go of the interpreter at each stroke, and must then wait on any job to yield.
    sys.setswitchinterval(_TURN_S)
    theme.follow_system(app)
    return app


class ErrorReporter:
    """For `sys.excepthook`. Every error is logged, but only one message is up at a time."""

    def __init__(self) -> None:
        self.box: QMessageBox | None = None

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.quit()
            return
        text = str(error) if isinstance(error, Refused) else f"{_CALM}\n\n{log_error(error)}"
        # The error may have come from painting, in the middle of which no window can be opened.
        QTimer.singleShot(0, lambda: self._show(text))

    def _show(self, text: str) -> None:
        if self.box is None:
            self.box = messages.tell(QApplication.activeWindow(), text)
            self.box.finished.connect(self._forget)

    def _forget(self) -> None:
        self.box = None


def run(app: QApplication) -> int:
    sys.excepthook = ErrorReporter()
    return app.exec()
