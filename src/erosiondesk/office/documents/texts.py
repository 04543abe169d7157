"""The text of attached PDFs and messages, which a search covers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from sqlalchemy import func, insert, select

from erosiondesk.office.core import blobs, keys
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.progress import Progress
from erosiondesk.store import tables as t


def keep(change: Change, sha256: str, read: Callable[[], str]) -> None:
    """Store the text of those contents, unless it is stored already."""
    if change.db.scalar(select(t.content_texts.c.sha256).filter_by(sha256=sha256)):
        return
    text = read()
    # A number or an e-mail address is searched for run together, and a word by itself.
    words = {form for word in set(text.split()) for form in (*keys.words(word), keys.key(word))}
    row = {"sha256": sha256, "text": text, "words": f" {' '.join(sorted(words))} "}
    change.db.execute(insert(t.content_texts), row)


def of_contents(desk: Desk, sha256: str) -> str:
    with desk.read() as db:
        return db.scalar(select(t.content_texts.c.text).filter_by(sha256=sha256)) or ""


def read_older_pdfs(desk: Desk, change: Change, progress: Progress) -> None:
    """Read any PDF that was attached before their text was kept."""
    documents = t.documents.c
    query = (
        select(documents.sha256)
        .distinct()
        .where(
            func.lower(documents.name).like("%.pdf"),
            documents.sha256.not_in(select(t.content_texts.c.sha256)),
        )
    )
    unread = change.db.scalars(query).all()
    for done, sha256 in enumerate(unread):
        progress(done, len(unread))
        keep(change, sha256, partial(text_of_pdf, blobs.read(desk, sha256)))


def text_of_pdf(source: bytes | Path) -> str:
    from erosiondesk.pages.text import text_of

    return text_of(source)
