"""Plans, photos and scans attached to cases. Their contents are stored in the office's database."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from msgspec import Struct
from sqlalchemy import func, insert, select, update

from erosiondesk.atomic_files import atomic_file, file_name
from erosiondesk.office.core import blobs, keys
from erosiondesk.office.core.change import Change, Progress, StaleForm, no_progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables as t

MAX_BYTES = 250_000_000
PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp")
#: Only these types are opened in another program. A blocklist would never be complete.
_SAFE_TO_OPEN = (
    *PICTURES,
    ".pdf",
    ".heic",
    ".txt",
    ".docx",
    ".xlsx",
    ".odt",
    ".ods",
    ".mp4",
    ".mov",
)
_EXECUTABLE_SIGNATURES = (b"MZ", b"\x7fELF", b"#!")

#: Makes a small PNG of a file, or None if it cannot be shown.
Thumbnailer = Callable[[Path], bytes | None]


class Document(Struct, frozen=True):
    """A file attached to a case, without its contents."""

    id: int
    case_id: int
    name: str
    caption: str
    #: For a photo of an inspection, the `order` of that event.
    event_order: int | None
    added_by: str
    added_at: datetime
    sha256: str
    size: int
    thumbnail: bytes | None

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()


def count_removed(desk: Desk, case_id: int) -> int:
    query = select(func.count()).where(t.documents.c.case_id == case_id, t.documents.c.is_removed)
    with desk.read() as db:
        return db.scalar(query) or 0


def check_sizes(paths: Sequence[Path]) -> None:
    """Refuse folders and files that are missing, empty or too large, without reading them."""
    reasons = ((path, _why_not_attachable(path)) for path in paths)
    refuse_if_any(Problem(f"{path.name} {reason}.") for path, reason in reasons if reason)


def attach(
    desk: Desk,
    case_id: int,
    paths: Sequence[Path],
    *,
    event_order: int | None = None,
    caption: str = "",
    thumbnailer: Thumbnailer | None = None,
    progress: Progress = no_progress,
) -> int:
    """Attach all of the files or none. Returns how many were not already on the case."""
    check_sizes(paths)
    added = 0
    with desk.change("Attach a document") as change:
        for done, path in enumerate(paths):
            sha256 = _store(change, path, thumbnailer, partial(progress, done, len(paths)))
            row = {
                "case_id": case_id,
                "sha256": sha256,
                "event_order": event_order,
                "is_removed": False,
            }
            if not change.db.scalar(select(t.documents.c.id).filter_by(**row)):
                details = {
                    "name": path.name,
                    "caption": caption,
                    "added_by": change.user,
                    "added_at": change.utc,
                }
                change.db.execute(insert(t.documents), row | details)
                change.audit(case_id, {}, {"Document": path.name})
                added += 1
    return added


def of_case(desk: Desk, case_id: int) -> list[Document]:
    documents = t.documents.c
    columns = (
        *documents["id", "case_id", "name", "caption", "event_order", "added_by", "added_at"],
        *t.contents.c["sha256", "size", "thumbnail"],
    )
    query = (
        select(*columns)
        .join(t.contents)
        .where(documents.case_id == case_id, ~documents.is_removed)
        .order_by(documents.id)
    )
    with desk.read() as db:
        return [Document(*row) for row in db.execute(query)]


def set_caption(desk: Desk, original: Document, caption: str) -> None:
    with desk.change("Caption a document") as change:
        _update(change, original, caption=keys.tidy(caption))
        before, after = (
            {"Document": original.name, "Caption": text} for text in (original.caption, caption)
        )
        change.audit(original.case_id, before, after)


def remove(desk: Desk, original: Document, reason: str) -> None:
    """Remove the document from the case's list. Its contents stay, since nothing is deleted."""
    if not reason.strip():
        raise Refused(Problem("Enter the reason.", "reason"))
    with desk.change("Remove a document from the case") as change:
        _update(change, original, is_removed=True)
        change.audit(original.case_id, {"Document": original.name}, {}, reason.strip())


def content(desk: Desk, document: Document) -> bytes:
    return blobs.read(desk, document.sha256)


def save_copy(desk: Desk, document: Document, path: Path) -> None:
    with atomic_file(path) as draft, draft.open("wb") as file:
        file.writelines(blobs.chunks(desk, document.sha256))


def copy_to_open(desk: Desk, document: Document, folder: Path) -> Path:
    """Save a copy for the system's viewer. An executable is refused, whatever its name."""
    first_chunk = next(blobs.chunks(desk, document.sha256), b"")
    if document.suffix not in _SAFE_TO_OPEN or first_chunk.startswith(_EXECUTABLE_SIGNATURES):
        advice = "It is kept with the case; use Save a copy if you need it."
        raise Refused(f"{document.name} may be a program, so it is not opened from here. {advice}")
    path = folder / f"{document.sha256[:8]} {safe_name(document)}"
    if not path.exists():  # it may still be open in the viewer
        save_copy(desk, document, path)
    return path


def safe_name(document: Document) -> str:
    extension = f".{file_name(document.suffix)}" if document.suffix else ""
    return file_name(Path(document.name).stem) + extension


def _why_not_attachable(path: Path) -> str | None:
    try:
        size = path.stat().st_size
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    if not path.is_file():
        return "is a folder. Choose the files in it"
    if size > MAX_BYTES:
        return f"is over the limit of {MAX_BYTES // 1_000_000} MB"
    return None if size else "is empty"


def _store(
    change: Change, path: Path, thumbnailer: Thumbnailer | None, on_chunk: Callable[[], None]
) -> str:
    try:
        with path.open("rb") as file:
            return blobs.store(
                change, file, lambda: thumbnailer(path) if thumbnailer else None, on_chunk
            )
    except OSError as error:
        raise Refused(f"{path.name} cannot be read: {error.strerror}.") from error


def _update(change: Change, original: Document, **values: object) -> None:
    if_unchanged = update(t.documents).filter_by(
        id=original.id, caption=original.caption, is_removed=False
    )
    if not change.db.execute(if_unchanged.values(values)).rowcount:
        raise StaleForm("This document")
