"""Putting files and messages on a case. Filing never starts a legal clock."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import partial
from pathlib import Path

from msgspec import Struct, field
from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.fields import LONGEST_TEXT
from erosiondesk.law import events as ev
from erosiondesk.mail import message as mail
from erosiondesk.mail.drafting import addresses_in
from erosiondesk.mail.message import Message
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import documents, texts
from erosiondesk.office.documents.documents import Document
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress, no_progress
from erosiondesk.scratch import scratch_folder
from erosiondesk.store import tables as t
from erosiondesk.store.chunks import hash_of

_CUT = "\n[The rest is in the original.]"
_BOUNCED = "says that an e-mail was not delivered. Check the address, and send that one again."


class Arrival(Struct, frozen=True):
    """A file that is to be filed and, if it is an e-mail, what it says."""

    path: Path
    message: Message | None = None

    def pdfs(self) -> Iterator[tuple[str, bytes | Path]]:
        """The name and contents of the file if it is a PDF, or else of those attached to it."""
        attached = (
            [(each.name, each.data) for each in self.message.attachments] if self.message else []
        )
        files: list[tuple[str, bytes | Path]] = [(self.path.name, self.path), *attached]
        return (each for each in files if each[0].lower().endswith(".pdf"))


class Filed(Struct):
    """What filing did."""

    document_ids: list[int] = field(default_factory=list)
    #: The messages that are new to the case, each with its line on the timeline.
    emails: list[tuple[Message, ev.Email]] = field(default_factory=list)
    #: A sentence on each thing that was not added, or that was assumed.
    notes: list[str] = field(default_factory=list)


def read(paths: Sequence[Path], progress: Progress = no_progress) -> list[Arrival]:
    """Refuses all of them if any cannot be filed."""
    from erosiondesk.mail.reading import read_message

    documents.check_sizes(paths)
    arrivals = []
    for done, path in enumerate(paths):
        progress(done, len(paths))
        arrivals.append(
            Arrival(path, read_message(path) if path.suffix.lower() in mail.SUFFIXES else None)
        )
    return arrivals


def file(
    desk: Desk, case_id: int, arrivals: Sequence[Arrival], progress: Progress = no_progress
) -> Filed:
    """File all of them or none."""
    filed = Filed()
    with desk.change("Attach a document") as change:
        for done, arrival in enumerate(arrivals):
            on_chunk = partial(progress, done, len(arrivals))
            if arrival.message:
                _file_message(desk, change, case_id, arrival.path, arrival.message, filed, on_chunk)
            else:
                _add(change, case_id, arrival.path, filed, on_chunk)
    return filed


def sent_at(desk: Desk, message: Message) -> datetime | None:
    """When it was sent, in the village's time. None if it does not say, or says a later day."""
    when = message.sent_at
    if when and when.tzinfo:
        when = when.astimezone(desk.rules.zone).replace(tzinfo=None)
    return when.replace(second=0, microsecond=0) if when and when.date() <= desk.today else None


def case_with(desk: Desk, contents: bytes | Path) -> int | None:
    """The id of a case that has a document with exactly those contents."""
    sha256 = hash_of([contents if isinstance(contents, bytes) else contents.read_bytes()])
    query = select(t.documents.c.case_id).filter_by(sha256=sha256, is_removed=False)
    with desk.read() as db:
        found: int | None = db.scalar(query.order_by(t.documents.c.id))
    return found


def attachments_of(desk: Desk, original: Document) -> set[str]:
    """The hashes of the files inside a stored message."""
    with scratch_folder() as folder:
        path = folder / f"message{original.suffix}"
        documents.save_copy(desk, original, path)
        with suppress(Refused):  # One from before messages were read may be damaged.
            [arrival] = read([path])
            return (
                {hash_of([each.data]) for each in arrival.message.attachments}
                if arrival.message
                else set()
            )
    return set()


def received_on(desk: Desk, case: Case, document: Document) -> date:
    """The date of the first message that it came in, or else the day that it was attached."""
    originals = {each.sha256: each for each in documents.of_case(desk, case.id)}
    days = (
        event.on
        for event in case.events
        if isinstance(event, ev.Email)
        and event.original in originals
        and document.sha256 in attachments_of(desk, originals[event.original])
    )
    return min(days, default=desk.local(document.added_at).date())


def from_outsiders(case: Case) -> list[ev.Email]:
    """The filed messages whose senders are not known as parties to the case."""
    known = addresses_in(" ".join(party.email for party in case.parties.values()).lower())
    filed = (event for event in case.events if isinstance(event, ev.Email) and event.original)
    return [each for each in filed if not set(known) & set(addresses_in(each.sender.lower()))]


def _add(change: Change, case_id: int, path: Path, filed: Filed, on_chunk: partial[None]) -> None:
    if document_id := documents.add(change, case_id, path, on_chunk):
        filed.document_ids.append(document_id)
    else:
        filed.notes.append(f"The case already has {path.name}.")


def _file_message(
    desk: Desk,
    change: Change,
    case_id: int,
    path: Path,
    message: Message,
    filed: Filed,
    on_chunk: partial[None],
) -> None:
    case = cases.get(desk, case_id)
    same = [
        e for e in case.events if isinstance(e, ev.Email) and e.fingerprint == message.fingerprint
    ]
    if same and any(each.sha256 == same[0].original for each in documents.of_case(desk, case_id)):
        filed.notes.append(f"The case already has the message in {path.name}.")
        return
    sha256 = hash_of([path.read_bytes()])
    caption = f"E-mail: {message.subject or 'no subject'}"
    filed.document_ids += filter(
        None, [documents.add(change, case_id, path, on_chunk, caption=caption)]
    )
    texts.keep(change, sha256, partial(str, message))
    with scratch_folder() as folder:
        for attachment in message.attachments:
            (folder / attachment.name).write_bytes(attachment.data)
            _add(change, case_id, folder / attachment.name, filed, on_chunk)
    if same:  # Its files had been removed, but it is still on the timeline.
        return
    when = sent_at(desk, message)
    undated = "" if when else "It has no usable date, so it has the date on which it was filed."
    passed_over = formatting.listed(message.passed_over)
    attached = formatting.listed(each.name for each in message.attachments)
    remarks = [
        attached and f"Attached: {attached}.",
        passed_over and f"Passed over, as a logo or empty: {passed_over}.",
        undated,
    ]
    is_long = len(message.text) > LONGEST_TEXT
    event = ev.Email(
        on=when.date() if when else desk.today,
        at=when.time() if when else None,
        sender=message.sender,
        subject=message.subject,
        text=message.text[: LONGEST_TEXT - len(_CUT)] + _CUT if is_long else message.text,
        remarks=" ".join(filter(None, remarks))[:LONGEST_TEXT],
        original=sha256,
        fingerprint=message.fingerprint,
    )
    timeline.record(desk, cases.get(desk, case_id), event)
    filed.emails.append((message, event))
    filed.notes += [f"{path.name}: {undated}"] * bool(undated)
    filed.notes += [f"{path.name} {_BOUNCED}"] * message.is_bounce
