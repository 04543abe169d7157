"""Holding off Python's collector of cycles, for work that it would slow or endanger."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_pauses: list[object] = []


@contextmanager
def paused() -> Iterator[None]:
    """Pauses may overlap in any order. Begin and end them on the main thread."""
    _pauses.append(mine := object())
    gc.disable()
    try:
        yield
    finally:
        _pauses.remove(mine)
        if not _pauses:
            gc.enable()


@contextmanager
def keeping_all() -> Iterator[None]:
    """For starting up and loading libraries: what that makes is never looked through again."""
    with paused():
        yield
        gc.freeze()
