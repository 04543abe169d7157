"""Pausing Python's garbage collector, which could otherwise destroy a widget on a job's thread."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_MODULES = 20
_open_pauses = 0


@contextmanager
def paused() -> Iterator[None]:
    """Pause the collector. Pauses may overlap in any order, but only on the main thread.

    Modules last as long as the program, and going through them would stall the window. So if many
    are imported in a pause, which happens only a few times, all that exists is never collected.
    """
    global _open_pauses  # noqa: PLW0603
    _open_pauses += 1
    gc.disable()
    modules = len(sys.modules)
    try:
        yield
    finally:
        if len(sys.modules) - modules > _MANY_MODULES:
            gc.freeze()
        _open_pauses -= 1
        if not _open_pauses:
            gc.enable()
