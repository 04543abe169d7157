"""Board packets, saved as they were presented. Later corrections do not change them."""

from datetime import date, timedelta

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import insert, select

from erosiondesk import formatting
from erosiondesk.office.config import configure
from erosiondesk.office.core import blobs
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import Settings
from erosiondesk.problems import Problem, Refused
from erosiondesk.store.tables import packets

#: The report has only two pages.
LONGEST_NOTE = 1500
_SAME_PERIOD = timedelta(45)


class SavedPacket(Struct, frozen=True):
    """A packet saved for a board meeting. `workbook` and `pdf` are the hashes of stored files."""

    id: int
    meeting: date
    first_day: date
    last_day: date
    workbook: str
    pdf: str
    kept_by: str


def keep(desk: Desk, meeting: date, first: date, last: date, workbook: bytes, pdf: bytes) -> None:
    with desk.change("Save a board packet") as change:
        files = {
            "workbook": blobs.store_bytes(change, workbook),
            "pdf": blobs.store_bytes(change, pdf),
        }
        days = {"meeting": meeting, "first_day": first, "last_day": last}
        change.db.execute(insert(packets).values(**files, **days, kept_by=change.user))
        change.audit(
            None,
            {},
            {"Meeting": formatting.full_date(meeting), "Period": formatting.period(first, last)},
        )


def saved(desk: Desk) -> list[SavedPacket]:
    """The saved packets, with the latest meeting first."""
    with desk.read() as db:
        rows = db.execute(select(packets).order_by(packets.c.meeting.desc(), packets.c.id.desc()))
        return [SavedPacket(**row) for row in rows.mappings()]


def note_for(settings: Settings, first: date, last: date) -> str:
    return settings.board_notes.get(_note_key(settings, first, last), "")


def save_note(desk: Desk, settings: Settings, first: date, last: date, note: str) -> None:
    """Keep the clerk's note for that period. A blank one removes it."""
    if len(note) > LONGEST_NOTE:
        raise Refused(Problem(f"A note takes up to {LONGEST_NOTE:,} characters.", "note"))
    notes = settings.board_notes | {_note_key(settings, first, last): note}
    configure.save(desk, replace(settings, board_notes={k: v for k, v in notes.items() if v}))


def _note_key(settings: Settings, first: date, last: date) -> str:
    """A period that runs to today ends later each day, and still has the same note."""
    for key in settings.board_notes:
        start, end = map(date.fromisoformat, (key[:10], key[-10:]))
        if start == first and abs(end - last) < _SAME_PERIOD:
            return key
    return f"{first} to {last}"
