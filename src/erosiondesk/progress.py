"""How a long job reports its progress, and is canceled."""

from collections.abc import Callable

#: A callback that takes (done, total). It may raise to cancel, which rolls everything back.
Progress = Callable[[int, int], None]


def no_progress(done: int, total: int) -> None:
    """A progress callback that does nothing."""
