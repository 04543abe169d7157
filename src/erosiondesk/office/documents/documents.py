"""Plans, photos and scans attached to cases. Their contents are stored in the office's database."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import func, insert, select, update

from erosiondesk.atomic_files import atomic_file, file_name
from erosiondesk.mail import message
from erosiondesk.office.core import blobs, keys
from erosiondesk.office.core.change import Change, StaleForm
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.documents import texts
from erosiondesk.pages.exif import Capture, capture_of
from erosiondesk.pages.opening import PICTURES, has_pages, open_pages, thumbnail
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.progress import Progress, no_progress
from erosiondesk.scratch import scratch_folder
from erosiondesk.store import tables as t
from erosiondesk.store.chunks import hash_of

if TYPE_CHECKING:
    from erosiondesk.pages.base import Pages

MAX_BYTES = 250_000_000
#: Only these types are opened in another program. A blocklist would never be complete.
_SAFE_TO_OPEN = (
    *PICTURES,
    ".pdf",
    ".txt",
    ".docx",
    ".xlsx",
    ".odt",
    ".ods",
    ".mp4",
    ".mov",
)
_EXECUTABLE_SIGNATURES = (b"MZ", b"\x7fELF", b"#!")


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
    photo_number: int | None
    #: The BMP whose finding a photo shows.
    finding: str
    #: Blank for a photo that the visit's inspector took.
    photographer: str
    capture: Capture

    @property
    def title(self) -> str:
        number = f"Photo {self.photo_number}: " if self.event_order else ""
        return number + (self.caption or self.name)

    @property
    def is_message(self) -> bool:
        return self.suffix in message.SUFFIXES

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
    caption: str = "",
    progress: Progress = no_progress,
) -> list[int]:
    """Attach all of the files or none. Returns the ids of those not already on the case."""
    check_sizes(paths)
    with desk.change("Attach a document") as change:
        added = [
            add(change, case_id, path, partial(progress, done, len(paths)), caption=caption)
            for done, path in enumerate(paths)
        ]
    return [document_id for document_id in added if document_id]


def add(
    change: Change,
    case_id: int,
    path: Path,
    on_chunk: Callable[[], None],
    event_order: int | None = None,
    **details: object,
) -> int | None:
    """Store one file and return its id, or None if the case or that visit already has it."""
    try:
        with path.open("rb") as file:
            capture = capture_of(file) if path.suffix.lower() in PICTURES else Capture()
            sha256 = blobs.store(change, file, partial(_thumbnail, path), on_chunk)
    except OSError as error:
        raise Refused(f"{path.name} cannot be read: {error.strerror}.") from error
    if path.suffix.lower() == ".pdf":
        texts.keep(change, sha256, partial(texts.text_of_pdf, path))
    row = {"case_id": case_id, "sha256": sha256, "event_order": event_order, "is_removed": False}
    if change.db.scalar(select(t.documents.c.id).filter_by(**row)):
        return None
    origin = {"name": path.name, "caption": "", "added_by": change.user, "added_at": change.utc}
    change.audit(case_id, {}, {"Document": path.name})
    statement = insert(t.documents).returning(t.documents.c.id)
    return int(change.db.execute(statement, row | origin | asdict(capture) | details).scalar_one())


def of_case(desk: Desk, case_id: int, *, removed_too: bool = False) -> list[Document]:
    documents = t.documents.c
    columns = (
        *documents["id", "case_id", "name", "caption", "event_order", "added_by", "added_at"],
        *t.contents.c["sha256", "size", "thumbnail"],
        *documents["photo_number", "finding", "photographer", "taken_at", "latitude", "longitude"],
    )
    query = select(*columns).join(t.contents).where(documents.case_id == case_id)
    with desk.read() as db:
        rows = db.execute(
            (query if removed_too else query.where(~documents.is_removed)).order_by(documents.id)
        )
        return [Document(*row[:-3], capture=Capture(*row[-3:])) for row in rows]  # type: ignore[misc]


@contextmanager
def opened(desk: Desk, document: Document) -> Iterator["Pages"]:
    """The document's pages. They are read from a temporary copy, since it can be very large."""
    with scratch_folder() as folder:
        path = folder / "copy"
        try:
            with path.open("wb") as file:
                file.writelines(blobs.chunks(desk, document.sha256))
        except OSError as error:
            raise Refused(f"No working copy can be kept in {folder}: {error.strerror}.") from error
        with closing(open_pages(path, document.suffix)) as pages:
            yield pages


def set_caption(desk: Desk, original: Document, caption: str) -> None:
    with desk.change("Caption a document") as change:
        update_unless_changed(change, original, caption=keys.tidy(caption))
        before, after = (
            {"Document": original.name, "Caption": text} for text in (original.caption, caption)
        )
        change.audit(original.case_id, before, after)


def remove(desk: Desk, original: Document, reason: str) -> None:
    """Remove the document from the case's list. Its contents stay, since nothing is deleted."""
    if not reason.strip():
        raise Refused(Problem("Enter the reason.", "reason"))
    with desk.change("Remove a document from the case") as change:
        update_unless_changed(change, original, is_removed=True)
        change.audit(original.case_id, {"Document": original.name}, {}, reason.strip())


def save_copy(desk: Desk, document: Document, path: Path) -> None:
    if hash_of(blobs.chunks(desk, document.sha256)) != document.sha256:
        raise Refused(f"{document.name} is lost or damaged. If you have the file, attach it again.")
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


def _thumbnail(path: Path) -> bytes | None:
    with suppress(Refused):
        if has_pages(path.suffix.lower()):
            return thumbnail(path, path.suffix.lower())
    return None


def update_unless_changed(change: Change, original: Document, **values: object) -> None:
    if_unchanged = update(t.documents).filter_by(
        id=original.id,
        caption=original.caption,
        event_order=original.event_order,
        finding=original.finding,
        photographer=original.photographer,
        is_removed=False,
    )
    if not change.db.execute(if_unchanged.values(values)).rowcount:
        raise StaleForm("This document")
