"""Work that changes no records, such as drawing pages, done while the window stays in use."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from erosiondesk import collector
from erosiondesk.problems import Refused

T = TypeVar("T")
_thread = ThreadPoolExecutor(1)
_waiting: dict[Future[Any], Callable[[], None]] = {}


class _Courier(QObject):
    """Brings each result to the window's thread."""

    finished = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, future: Future[Any]) -> None:
        _waiting.pop(future)()


_courier = cache(_Courier)


def is_busy() -> bool:
    return bool(_waiting)


def submit(
    owner: QObject,
    work: Callable[[], T],
    done: Callable[[T], object] = lambda result: None,
    refused: Callable[[Refused], object] = lambda refusal: None,
    *,
    may_stall: bool = False,
) -> None:
    """Run `work` after all earlier work, then `done` or `refused` if `owner` still exists.

    `work` must not hold a widget: the other thread could be the last to let go of it. Work that
    `may_stall`, as a network can, has a thread of its own, which holds up neither a page nor exit.
    """
    pause = ExitStack()
    pause.enter_context(collector.paused())
    future = _on_its_own_thread(work) if may_stall else _thread.submit(work)

    def finish() -> None:
        pause.close()
        if not isValid(owner):
            return
        if isinstance(refusal := future.exception(), Refused):
            refused(refusal)
        else:
            done(future.result())

    _waiting[future] = finish
    future.add_done_callback(_courier().finished.emit)


def _on_its_own_thread(work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future
