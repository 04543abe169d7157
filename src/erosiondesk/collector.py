"""Holding back Python's garbage collector, which could destroy a widget on a job's thread."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_open_pauses = 0


@contextmanager
def paused() -> Iterator[None]:
    """Pause the collector. Pauses may overlap in any order, but only on the main thread."""
    global _open_pauses  # noqa: PLW0603
    _open_pauses += 1
    gc.disable()
    try:
        yield
    finally:
        _open_pauses -= 1
        if not _open_pauses:
            gc.enable()


def keep_all() -> None:
    """Leave everything that now exists out of later collections, which then take little time.

    It is for modules, which last as long as the program does. Any garbage is kept with them.
    """
    gc.freeze()
