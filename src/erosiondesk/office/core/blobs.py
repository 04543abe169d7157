"""The contents of stored files. Each is stored once, in chunks, under its SHA-256 hash."""

import hashlib
from collections.abc import Callable, Iterator
from functools import partial
from io import BufferedIOBase, BytesIO

from sqlalchemy import insert, select

from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Refused
from erosiondesk.store import tables as t
from erosiondesk.store.chunks import CHUNK, chunks_of, hash_of


def store(
    change: Change,
    file: BufferedIOBase,
    thumbnail: Callable[[], bytes | None] = lambda: None,
    on_chunk: Callable[[], None] = lambda: None,
) -> str:
    """Store the file unless its contents are already stored, and return its hash.

    `on_chunk` is called before each chunk is written, and may raise to cancel.
    """

    def read_chunks() -> Iterator[bytes]:
        file.seek(0)
        return iter(partial(file.read, CHUNK), b"")

    sha256 = hash_of(read_chunks())
    if change.db.scalar(select(t.content_chunks.c.sha256).filter_by(sha256=sha256).limit(1)):
        return sha256
    # A file that was lost from a backup is still listed, and now gets its contents back.
    if not change.db.scalar(select(t.contents.c.sha256).filter_by(sha256=sha256)):
        row = {"sha256": sha256, "size": file.tell(), "thumbnail": thumbnail()}
        change.db.execute(insert(t.contents), row)
    second_hash = hashlib.sha256()
    for position, data in enumerate(read_chunks()):
        on_chunk()
        second_hash.update(data)
        change.db.execute(
            insert(t.content_chunks), {"sha256": sha256, "position": position, "data": data}
        )
    if second_hash.hexdigest() != sha256:
        raise Refused("A file changed while it was being read. Try again.")
    return sha256


def store_bytes(change: Change, data: bytes) -> str:
    return store(change, BytesIO(data))


def chunks(desk: Desk, sha256: str) -> Iterator[bytes]:
    return chunks_of(desk.read, sha256)


def read(desk: Desk, sha256: str) -> bytes:
    return b"".join(chunks(desk, sha256))
