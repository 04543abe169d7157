"""Running long work off the window's thread, with progress and a way to cancel."""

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
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress

T = TypeVar("T")
_SHOW_AFTER_MS = 300
_TO_BE_PAINTED_MS = 5
_LONGEST_WAIT_S = 0.3
_REPORT_EVERY_S = 0.1
_FREE_BATCH_SIZE = 5000
_INPUT_EVENTS = (
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonDblClick,
    QEvent.Type.KeyPress,
    QEvent.Type.ShortcutOverride,
)


#: Only one job runs at a time, so that a restore, for example, cannot start during a backup.
_job_lock = threading.Lock()


def running(window: QWidget) -> list["BackgroundJob"]:
    return [job for job in window.findChildren(BackgroundJob) if job.is_running]


def is_busy(window: QWidget) -> bool:
    return bool(running(window))


def free_gradually(objects: list[Any]) -> None:
    """Empty a large list a batch at a time. Freeing it all at once would freeze the window."""

    def free_batch() -> None:
        del objects[-_FREE_BATCH_SIZE:]
        if objects:
            free_gradually(objects)

    QTimer.singleShot(5, free_batch)


class _Canceled(Exception):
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
    """Run `work` on another thread, then call `done` or `refused` on the window's thread.

    `work` must not touch a widget. With `quietly`, no progress is shown and the window stays
    usable.
    """
    on_refusal = refused or (lambda refusal: messages.tell(parent, str(refusal)))
    job = BackgroundJob(parent, text, work, done, on_refusal)
    if not quietly:
        job.block_window()


class BackgroundJob(QDialog):
    """A worker thread and its progress dialog. The thread starts when the job is created."""

    #: Emitted last, however the job ended: done, refused, canceled or failed.
    completed = Signal()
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
        self._work = work
        self._done = done
        self._refused = refused
        self._canceled = threading.Event()
        self._last_report = 0.0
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
        self.is_running = True
        self.is_quiet = True
        self._window = parent.window()
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self.show)
        # The collector must not run on the other thread: it could destroy a widget there.
        self._collector_pause = ExitStack()
        self._collector_pause.enter_context(collector.paused())
        # Laying out a new form is several times slower beside a busy thread, so that goes first.
        self._may_begin = threading.Event()
        QTimer.singleShot(0, lambda: QTimer.singleShot(_TO_BE_PAINTED_MS, self._may_begin.set))
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def block_window(self) -> None:
        """Block input to the window, and show the progress dialog after a short delay."""
        self.is_quiet = False
        # The dialog is modal only once it appears, so filter out clicks and keys until then.
        if handle := self._window.windowHandle():
            handle.installEventFilter(self)
        self._delay.start(_SHOW_AFTER_MS)

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        return self.is_running and event.type() in _INPUT_EVENTS

    def reject(self) -> None:
        self._canceled.set()

    def _run(self) -> None:
        self._may_begin.wait(_LONGEST_WAIT_S)
        try:
            while not _job_lock.acquire(timeout=_REPORT_EVERY_S):
                self._progress(0, 0)
            try:
                result = self._work(self._progress)
            finally:
                _job_lock.release()
            self._ended.emit(result, None)
        except BaseException as error:
            self._ended.emit(None, error)

    def _progress(self, done: int, total: int) -> None:
        if self._canceled.is_set():
            raise _Canceled
        now = time.monotonic()
        if now - self._last_report > _REPORT_EVERY_S:
            self._last_report = now
            self._progressed.emit(done, total)

    def _show_progress(self, done: int, total: int) -> None:
        self._bar.setMaximum(total)
        self._bar.setValue(done)

    def _finish(self, result: object, error: BaseException | None) -> None:
        # The thread must end first: if it let go of the job last, it would destroy widgets.
        self._thread.join()
        self.is_running = False
        self._delay.stop()
        self.hide()
        self.deleteLater()
        try:
            if error is None:
                self._done(result)
            elif isinstance(error, Refused):
                self._refused(error)
            elif not isinstance(error, _Canceled):
                raise error
        finally:
            self._collector_pause.close()
            self.completed.emit()
