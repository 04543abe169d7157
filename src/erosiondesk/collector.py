"""Pausing Python's garbage collector, which could otherwise destroy a widget on a job's thread."""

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
