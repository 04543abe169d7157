"""A message as the office keeps it."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

SUFFIXES = (".eml", ".msg")
MAX_BYTES = 60_000_000
#: Of parts within parts. Each forwarding as an attachment adds about three.
MAX_DEPTH = 30
MAX_PARTS = 300


class Attachment(Struct, frozen=True):
    """Its name is safe to use for a file."""

    name: str
    data: bytes


class Message(Struct, frozen=True, kw_only=True):
    """Its text and attachments include those of any message that it forwards."""

    sender: str
    recipients: str
    subject: str
    #: It has no time zone if the message gave none.
    sent_at: datetime | None
    text: str
    message_id: str = ""
    attachments: Sequence[Attachment] = ()
    #: The names of signature logos and empty files.
    passed_over: Sequence[str] = ()
    #: Whether a machine sent it, as it does an out-of-office reply or a bounce.
    is_automatic: bool = False
    is_bounce: bool = False

    def __str__(self) -> str:
        headers = {"From": self.sender, "To": self.recipients, "Subject": self.subject}
        return "\n".join([*(f"{k}: {v}" for k, v in headers.items() if v), "", self.text])

    @property
    def fingerprint(self) -> str:
        """The same for one message, however many times and ways it is saved."""
        said = (self.sender, self.subject, self.sent_at, *self.text.split())
        files = (hashlib.sha256(each.data).hexdigest() for each in self.attachments)
        known_by = self.message_id or " ".join(map(str, (*said, *files)))
        return hashlib.sha256(known_by.encode()).hexdigest()


class PastLimit(Exception):
    """Its text completes "The message…"."""
