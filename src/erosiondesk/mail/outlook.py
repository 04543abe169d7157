"""Turning an Outlook .msg file into an ordinary message, so that both are read alike."""

from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from email.utils import format_datetime, formataddr
from pathlib import Path

import oxmsg
from olefile import OleFileIO
from oxmsg.attachment import Attachment
from oxmsg.storage import Storage

from erosiondesk.mail.message import MAX_DEPTH, MAX_PARTS, PastLimit

# Property ids, from Microsoft's MS-OXPROPS.
_SENDER_NAME, _SENDER_ADDRESS, _SENDER_SMTP_ADDRESS = 0x0C1A, 0x0C1F, 0x5D01
_MESSAGE_ID, _DELIVERY_TIME, _SHORT_FILE_NAME, _CONTENT_ID = 0x1035, 0x0E06, 0x3704, 0x3712
_EMBEDDED_MESSAGE = "__substg1.0_3701000D"
_PROPERTIES = "__properties_version1.0"
_ONLY_RICH_TEXT = "[It has no plain text. Any in Outlook's own format is only in the original.]"


def as_mime(path: Path) -> EmailMessage:
    with OleFileIO(str(path)) as file:
        if len(file.direntries) > 100 * MAX_PARTS:
            raise PastLimit(f"has more than {MAX_PARTS} parts")
        return _converted(Storage.from_ole(file), 0)


def _converted(storage: Storage, depth: int) -> EmailMessage:
    if depth > MAX_DEPTH:
        raise PastLimit(f"is nested more than {MAX_DEPTH} levels deep")
    original, mime = oxmsg.Message(storage), EmailMessage()
    for name, value in _headers(original):
        mime[name] = " ".join(value.replace("\0", "").split())
    if text := original.body:
        mime.set_content(text)
    elif html := original.html_body:
        mime.set_content(html, "html")
    else:
        mime.set_content(_ONLY_RICH_TEXT)
    for each in storage.iter_attachment_storages():
        inner = next((s for s in each.storages if s.name == _EMBEDDED_MESSAGE), None)
        if inner and any(stream.name == _PROPERTIES for stream in inner.streams):
            mime.add_attachment(_converted(_as_top_level(inner), depth + 3))
            continue
        attachment = Attachment(each)
        read = attachment.properties.str_prop_value
        mime.add_attachment(
            attachment.file_bytes or b"",
            "application",
            "octet-stream",
            filename=" ".join((attachment.file_name or read(_SHORT_FILE_NAME) or "").split()),
            cid="<inline>" if read(_CONTENT_ID) else None,
        )
    return mime


def _headers(original: oxmsg.Message) -> Iterator[tuple[str, str]]:
    read = original.properties.str_prop_value
    # Mail within one Exchange system has a directory path where the address would be.
    addresses = (read(_SENDER_SMTP_ADDRESS), read(_SENDER_ADDRESS))
    address = next((each for each in addresses if each and "@" in each and each.isascii()), "")
    name = read(_SENDER_NAME) or ""
    yield (
        "From",
        formataddr((name, address)) if address else original.message_headers.get("From", name),
    )
    yield "To", ", ".join(x.email_address for x in original.recipients if "@" in x.email_address)
    yield "Subject", original.subject
    yield "Message-ID", read(_MESSAGE_ID) or ""
    if sent := original.sent_date or original.properties.date_prop_value(_DELIVERY_TIME):
        yield "Date", format_datetime(sent)


def _as_top_level(embedded: Storage) -> Storage:
    """The library reads only a top-level message, whose list of properties starts 8 bytes later."""
    streams = (
        replace(each, bytes_=each.bytes_[:24] + bytes(8) + each.bytes_[24:])
        if each.name == _PROPERTIES
        else each
        for each in embedded.streams
    )
    return replace(embedded, streams=tuple(streams))
