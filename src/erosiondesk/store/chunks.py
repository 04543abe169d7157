"""Reading a stored file a chunk at a time, and hashing it."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import count

from sqlalchemy import Connection, select

from erosiondesk.store.tables import content_chunks

CHUNK = 1 << 20
#: A function that opens a read-only transaction.
BeginRead = Callable[[], AbstractContextManager[Connection]]


def chunks_of(begin_read: BeginRead, sha256: str) -> Iterator[bytes]:
    """Read a stored file, one chunk per transaction, so that a slow reader blocks nobody."""
    c = content_chunks.c
    for position in count():
        with begin_read() as db:
            data = db.scalar(select(c.data).where(c.sha256 == sha256, c.position == position))
        if data is None:
            return
        yield data


def hash_of(chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for data in chunks:
        digest.update(data)
    return digest.hexdigest()
