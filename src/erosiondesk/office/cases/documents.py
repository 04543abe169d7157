"""Plans, photos and scans. Each is stored once, by its content, inside the office's own records."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from msgspec import Struct
from sqlalchemy import insert, select, update

from erosiondesk.atomic_files import atomic_file, file_name
from erosiondesk.office.core import blobs, keys
from erosiondesk.office.core.change import Change, Progress, StaleForm, no_progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.store import tables as t

MOST_BYTES = 250_000_000
PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp")
#: Only these are handed to another program. A list of what is dangerous would never be complete.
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
_PROGRAM_STARTS = (b"MZ", b"\x7fELF", b"#!")

#: Makes a small PNG of a file, or None if it cannot be shown.
Thumbnailer = Callable[[Path], bytes | None]


class Document(Struct, frozen=True):
    id: int
    case_id: int
    name: str
    caption: str
    #: The order of the visit that it is a photo of.
    event_order: int | None
    added_by: str
    added_at: datetime
    sha256: str
    size: int
    thumbnail: bytes | None

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()


def check_sizes(paths: Sequence[Path]) -> None:
    """At once, before anything is read."""
    refuse_if_any(Problem(f"{path.name} {fault}.") for path in paths if (fault := _fault(path)))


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
    """All of them or none. Returns how many were not on the case already."""
    check_sizes(paths)
    d, added = t.documents.c, 0
    with desk.change("Attach a document") as change:
        for done, path in enumerate(paths):
            sha256 = _store(change, path, thumbnailer, partial(progress, done, len(paths)))
            row = {
                "case_id": case_id,
                "sha256": sha256,
                "event_order": event_order,
                "is_removed": False,
            }
            if not change.db.scalar(select(d.id).filter_by(**row)):
                said = {
                    "name": path.name,
                    "caption": caption,
                    "added_by": change.user,
                    "added_at": change.utc,
                }
                change.db.execute(insert(t.documents), row | said)
                change.audit(case_id, {}, {"Document": path.name})
                added += 1
    return added


def of_case(desk: Desk, case_id: int) -> list[Document]:
    d, b = t.documents.c, t.contents.c
    columns = (
        *d["id", "case_id", "name", "caption", "event_order", "added_by", "added_at"],
        *b["sha256", "size", "thumbnail"],
    )
    query = (
        select(*columns).join(t.contents).where(d.case_id == case_id, ~d.is_removed).order_by(d.id)
    )
    with desk.read() as db:
        return [Document(*row) for row in db.execute(query)]


def set_caption(desk: Desk, seen: Document, caption: str) -> None:
    with desk.change("Caption a document") as change:
        _update(change, seen, caption=keys.tidy(caption))
        before, after = (
            {"Document": seen.name, "Caption": text} for text in (seen.caption, caption)
        )
        change.audit(seen.case_id, before, after)


def remove(desk: Desk, seen: Document, reason: str) -> None:
    """It leaves the case's list. Its content stays in the records, since nothing is deleted."""
    if not reason.strip():
        raise Refused(Problem("Enter the reason.", "reason"))
    with desk.change("Remove a document from the case") as change:
        _update(change, seen, is_removed=True)
        change.audit(seen.case_id, {"Document": seen.name}, {}, reason.strip())


def content(desk: Desk, document: Document) -> bytes:
    return blobs.read(desk, document.sha256)


def save_copy(desk: Desk, document: Document, path: Path) -> None:
    with atomic_file(path) as draft, draft.open("wb") as file:
        file.writelines(blobs.chunks(desk, document.sha256))


def copy_to_open(desk: Desk, document: Document, folder: Path) -> Path:
    """A copy for the system's viewer. A program is never handed over, whatever it is called."""
    first = next(blobs.chunks(desk, document.sha256), b"")
    if document.suffix not in _SAFE_TO_OPEN or first.startswith(_PROGRAM_STARTS):
        advice = "It is kept with the case; use Save a copy if you need it."
        raise Refused(f"{document.name} may be a program, so it is not opened from here. {advice}")
    path = folder / f"{document.sha256[:8]} {safe_name(document)}"
    if not path.exists():  # it may still be open in the viewer
        save_copy(desk, document, path)
    return path


def safe_name(document: Document) -> str:
    return file_name(Path(document.name).stem) + (
        f".{file_name(document.suffix)}" if document.suffix else ""
    )


def _fault(path: Path) -> str | None:
    try:
        size = path.stat().st_size
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    if not path.is_file():
        return "is a folder. Choose the files in it"
    return (
        f"is over the limit of {MOST_BYTES // 1_000_000} MB"
        if size > MOST_BYTES
        else None
        if size
        else "is empty"
    )


def _store(
    change: Change, path: Path, thumbnailer: Thumbnailer | None, tick: Callable[[], None]
) -> str:
    try:
        with path.open("rb") as file:
            return blobs.store(
                change, file, lambda: thumbnailer(path) if thumbnailer else None, tick
            )
    except OSError as error:
        raise Refused(f"{path.name} cannot be read: {error.strerror}.") from error


def _update(change: Change, seen: Document, **values: object) -> None:
    same = update(t.documents).filter_by(id=seen.id, caption=seen.caption, is_removed=False)
    if not change.db.execute(same.values(values)).rowcount:
        raise StaleForm("This document")
