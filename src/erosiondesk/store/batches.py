"""Long lists go to the database a batch at a time, since a statement takes only so many values."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

BATCH = 500
Key = TypeVar("Key", int, str)


def batches(keys: Iterable[Key]) -> Iterator[list[Key]]:
    ordered = sorted(keys)
    return (ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH))
