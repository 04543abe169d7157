"""Long work runs off the window's thread, with progress and a way to cancel."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QVBoxLayout, QWidget

from erosiondesk import collector
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.labels import label
from erosiondesk.office.core.change import Progress
from erosiondesk.problems import Refused

T = TypeVar("T")
_SHOW_AFTER_MS = 300
_REPORT_EVERY_S = 0.05
_DROPPED_AT_ONCE = 5000
_INPUT = (
    *(QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick),
    *(QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride),
)


#: Jobs take turns, so that a restore, say, cannot begin beneath the daily backup.
_turn = threading.Lock()


def running(window: QWidget) -> list["BackgroundJob"]:
    return [job for job in window.findChildren(BackgroundJob) if job.is_running]


def is_busy(window: QWidget) -> bool:
    return bool(running(window))


def free_gradually(many: list[Any]) -> None:
    """Keeps them alive, then drops a few at a time: freeing all at once holds the window up."""

    def drop_some() -> None:
        del many[-_DROPPED_AT_ONCE:]
        if many:
            free_gradually(many)

    QTimer.singleShot(5, drop_some)


class _Cancelled(Exception):
    pass


def in_background(
    parent: QWidget,
    text: str,
    work: Callable[[Progress], T],
    done: Callable[[T], object],
    refused: Callable[[Refused], object] | None = None,
    *,
    quietly: bool = False,
) -> None:
    """`work` must not touch a widget. `done` or `refused` then runs on the window's thread.

    Done quietly, it shows no progress and the window stays in use.
    """
    tell = refused or (lambda refusal: messages.tell(parent, str(refusal)))
    job = BackgroundJob(parent, text, work, done, tell)
    if not quietly:
        job.hold_the_window()


class BackgroundJob(QDialog):
    #: After `done` or `refused`, or a cancelling.
    over = Signal()
    _progressed = Signal(int, int)
    _ended = Signal(object, object)

    def __init__(
        self,
        parent: QWidget,
        text: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        refused: Callable[[Refused], object],
    ) -> None:
        super().__init__(parent.window(), modal=True)
        self._done, self._refused = done, refused
        self._cancelled, self._reported = threading.Event(), 0.0
        self._bar = QProgressBar(maximum=0, textVisible=False)
        cancel = QPushButton("Cancel")
        cancel.clicked.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setSpacing(14)
        layout.addWidget(label(text))
        layout.addWidget(self._bar)
        layout.addWidget(cancel, alignment=Qt.AlignmentFlag.AlignRight)
        self.setWindowTitle("ErosionDesk")
        self.setMinimumWidth(380)
        self._progressed.connect(self._show_progress)
        self._ended.connect(self._finish)
        self.is_running = self.is_quiet = True
        self._window = parent.window()
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self.show)
        # The collector must not run on the other thread: it could destroy a widget there.
        self._meanwhile = ExitStack()
        self._meanwhile.enter_context(collector.paused())
        threading.Thread(target=self._run, args=[work]).start()

    def hold_the_window(self) -> None:
        self.is_quiet = False
        # Until this dialog appears, the window beneath it takes no clicks or keys either.
        if handle := self._window.windowHandle():
            handle.installEventFilter(self)
        self._delay.start(_SHOW_AFTER_MS)

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        return self.is_running and event.type() in _INPUT

    def reject(self) -> None:
        self._cancelled.set()

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            while not _turn.acquire(timeout=_REPORT_EVERY_S):
                self._progress(0, 0)
            try:
                result = work(self._progress)
            finally:
                _turn.release()
            self._ended.emit(result, None)
        except BaseException as error:
            self._ended.emit(None, error)

    def _progress(self, done: int, total: int) -> None:
        if self._cancelled.is_set():
            raise _Cancelled
        if (now := time.monotonic()) - self._reported > _REPORT_EVERY_S:
            self._reported = now
            self._progressed.emit(done, total)

    def _show_progress(self, done: int, total: int) -> None:
        self._bar.setMaximum(total)
        self._bar.setValue(done)

    def _finish(self, result: object, error: BaseException | None) -> None:
        self._meanwhile.close()
        self.is_running = False
        self._delay.stop()
        self.hide()
        self.deleteLater()
        try:
            if error is None:
                self._done(result)
            elif isinstance(error, Refused):
                self._refused(error)
            elif not isinstance(error, _Cancelled):
                raise error
        finally:
            self.over.emit()
