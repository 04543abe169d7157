"""Holding off Python's collector of cycles, for work that it would slow or endanger."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

#: Looking through more new objects than this would hold the window up.
_MANY = 20_000
_pauses: list[object] = []


@contextmanager
def paused() -> Iterator[None]:
    """Pauses may overlap in any order. Begin and end them on the main thread.

    If the work made many objects, as loading a library or a long file does, the collector gives up
    on every object then alive. Each is still freed when it is dropped, unless it is in a cycle.
    """
    _pauses.append(mine := object())
    gc.disable()
    try:
        yield
    finally:
        _pauses.remove(mine)
        if gc.get_count()[0] > _MANY:
            gc.freeze()
        if not _pauses:
            gc.enable()
