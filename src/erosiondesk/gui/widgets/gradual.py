"""Filling a list a little at a time, where each of its lines is slow to work out."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

T = TypeVar("T")
_SECONDS_AT_A_TIME = 0.03
#: A list that is no longer than this is always shown whole.
_AT_LEAST = 3
_TO_BE_PAINTED_MS = 100


class _Filling(QTimer):
    """It runs while a list is being filled."""


def is_busy(window: QWidget) -> bool:
    return any(timer.isActive() for timer in window.findChildren(_Filling))


class Gradually(Generic[T]):
    """Takes items between events. `show` gets those so far, and whether that is all of them."""

    def __init__(self, parent: QWidget, show: Callable[[list[T], bool], object]) -> None:
        self._show = show
        self._items: list[T] = []
        self._rest: Iterator[T] = iter(())
        self._timer = _Filling(parent, singleShot=True)
        self._timer.timeout.connect(lambda: self._take(_SECONDS_AT_A_TIME, then_wait_ms=2))

    def start(self, items: Iterable[T]) -> None:
        """`items` must hold no transaction open between one item and the next."""
        self._items, self._rest = [], iter(items)
        self._take(_SECONDS_AT_A_TIME / 2, then_wait_ms=_TO_BE_PAINTED_MS)

    def stop(self) -> None:
        self._timer.stop()

    def finish(self) -> None:
        if self._timer.isActive():
            self._take(float("inf"), then_wait_ms=0)

    def _take(self, seconds: float, then_wait_ms: int) -> None:
        self.stop()
        until = time.monotonic() + seconds
        for item in self._rest:
            self._items.append(item)
            if len(self._items) > _AT_LEAST and time.monotonic() > until:
                self._timer.start(then_wait_ms)
                break
        self._show(list(self._items), not self._timer.isActive())
