"""Reading a stored file a chunk at a time, and its hash."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import count

from sqlalchemy import Connection, select

from erosiondesk.store.tables import content_chunks

CHUNK = 1 << 20
Reading = Callable[[], AbstractContextManager[Connection]]


def chunks_of(reading: Reading, sha256: str) -> Iterator[bytes]:
    """Each in a transaction of its own, so that a slow reader holds nobody up."""
    c = content_chunks.c
    for position in count():
        with reading() as db:
            data = db.scalar(select(c.data).where(c.sha256 == sha256, c.position == position))
        if data is None:
            return
        yield data


def hash_of(chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for data in chunks:
        digest.update(data)
    return digest.hexdigest()
