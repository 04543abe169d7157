"""When Python's garbage collector runs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_COLLECTIONS_BETWEEN_OLDER = 100
_open_pauses = 0


def run_seldom() -> None:
    """A replay makes many short-lived objects and few cycles, so frequent collections only slow it.

    Going through the older objects, which are mostly modules, stalls the window.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, _COLLECTIONS_BETWEEN_OLDER)


@contextmanager
def paused() -> Iterator[None]:
    """Pause the collector, which could otherwise destroy a widget on a job's thread.

    Pauses may overlap in any order, but only on the main thread.
    """
    global _open_pauses  # noqa: PLW0603
    _open_pauses += 1
    gc.disable()
    try:
        yield
    finally:
        _open_pauses -= 1
        if not _open_pauses:
            gc.enable()
