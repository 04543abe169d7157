"""Reading a saved message, either .eml or Outlook's .msg."""

import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from email import errors, message_from_bytes, policy
from email.header import decode_header
from email.message import Message as Part
from email.utils import collapse_rfc2231_value, parseaddr, parsedate_to_datetime
from io import BytesIO
from itertools import count
from pathlib import Path

from erosiondesk import formatting, text_files
from erosiondesk.atomic_files import file_name
from erosiondesk.mail import html_text
from erosiondesk.mail.message import (
    MAX_BYTES,
    MAX_DEPTH,
    MAX_PARTS,
    Attachment,
    Message,
    PastLimit,
)
from erosiondesk.problems import Refused

_LONGEST_HEADER = 2000
_LONGEST_BODY = 500_000
#: A picture within the text that has fewer pixels than this is taken for a logo.
_LOGO_PIXELS = 150_000
_SIGNATURES = (
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
    "application/pgp-signature",
)
_ENCRYPTED = ("application/pkcs7-mime", "application/x-pkcs7-mime", "multipart/encrypted")
#: Outlook's files have no header that says so.
_AUTOMATIC = re.compile(r"auto(matic)?[ -]?reply|out of (the )?office|read:", re.IGNORECASE)
_BOUNCED = re.compile(r"undeliver|returned mail|mail delivery fail", re.IGNORECASE)
_CUT_SHORT = (
    errors.StartBoundaryNotFoundDefect,
    errors.CloseBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.InvalidBase64LengthDefect,
)


def read_message(path: Path) -> Message:
    """Raises `Refused`, naming the file, if it is damaged or past a limit."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PastLimit(f"is over the limit of {MAX_BYTES // 1_000_000} MB for a message")
        if path.suffix.lower() == ".msg":
            from erosiondesk.mail.outlook import as_mime

            return _message(as_mime(path))
        return _message(_parsed(path.read_bytes()))
    except PastLimit as limit:
        reason = str(limit)
    except Exception as error:  # Damaged data can raise anything.
        is_unopened = isinstance(error, OSError) and error.strerror
        reason = (
            f"cannot be read: {error.args[1]}" if is_unopened else "is damaged, or is not an e-mail"
        )
    raise Refused(f"{path.name} {reason}. Nothing was filed. You can attach its files one by one.")


def _parsed(raw: bytes) -> Part:
    """The limits are checked as it is parsed, since deep nesting makes parsing very slow."""
    parts = count()

    class Counted(Part):
        depth = 0

        def attach(self, payload: Part) -> None:  # type: ignore[override]
            assert isinstance(payload, Counted)
            payload.depth = self.depth + 1
            if payload.depth > MAX_DEPTH:
                raise PastLimit(f"is nested more than {MAX_DEPTH} levels deep")
            if next(parts) >= MAX_PARTS:
                raise PastLimit(f"has more than {MAX_PARTS} parts")
            super().attach(payload)

    class Short(policy.Compat32):
        def header_fetch_parse(self, name: str, value: str) -> str:
            return value[:_LONGEST_HEADER].strip()

    return message_from_bytes(raw.removeprefix(b"\xef\xbb\xbf").lstrip(), Counted, policy=Short())


def _message(top: Part) -> Message:
    if not any(name in top for name in ("From", "To", "Subject", "Date")):
        raise ValueError
    texts, attachments, passed_over = [], [], []
    for piece in _pieces(top):
        if isinstance(piece, str):
            texts.append(piece)
            continue
        attachment = Attachment(_name(piece), _data(piece))
        if attachment.data and not _is_logo(piece, attachment.data):
            attachments.append(attachment)
        else:
            passed_over.append(attachment.name)
    if any(isinstance(defect, _CUT_SHORT) for part in top.walk() for defect in part.defects):
        raise ValueError
    text = formatting.without_controls(
        "\n\n".join(texts).replace("\r\n", "\n").replace("\xa0", " ")
    )
    return Message(
        sender=_sender(top),
        recipients=", ".join(filter(None, (_header(top, name) for name in ("To", "Cc")))),
        subject=_header(top, "Subject"),
        sent_at=_date(top),
        text=re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, text.splitlines()))).strip(),
        message_id=_header(top, "Message-ID").strip("<> "),
        attachments=attachments,
        passed_over=passed_over,
        is_bounce=_is_bounce(top),
        is_automatic=_is_bounce(top)
        or _header(top, "Auto-Submitted").lower().startswith("auto-replied")
        or bool(_AUTOMATIC.match(_header(top, "Subject"))),
    )


def _is_bounce(top: Part) -> bool:
    is_report = top.get_param("report-type") == "delivery-status"
    return is_report or bool(_BOUNCED.match(_header(top, "Subject")))


def _pieces(part: Part) -> Iterator[str | Part]:
    """The texts and the attached files, in order."""
    kind = part.get_content_type()
    children = (
        [each for each in part.get_payload() if isinstance(each, Part)]
        if part.is_multipart()
        else []
    )
    if kind in _ENCRYPTED:
        yield "[It is encrypted or sealed. Read it in your mail program, and attach its files.]"
    elif kind == "message/rfc822" and children:
        [inner] = children
        facts = {
            "From": _sender(inner),
            "Date": _header(inner, "Date"),
            "Subject": _header(inner, "Subject"),
        }
        yield "\n".join(["Forwarded message", *(f"{k}: {v}" for k, v in facts.items() if v)])
        yield from _pieces(inner)
    elif kind == "multipart/alternative":
        versions = [list(_pieces(each)) for each in children]
        texts = ([x for x in version if isinstance(x, str) and x.strip()] for version in versions)
        yield from next(filter(None, texts), [])  # The plainest comes first.
        yield from (x for version in versions for x in version if not isinstance(x, str))
    elif part.is_multipart():
        for each in children:
            yield from _pieces(each)
    elif kind in ("text/plain", "text/html") and not part.get_filename():
        text = _decoded(_data(part), part.get_content_charset())[:_LONGEST_BODY]
        yield html_text.text_of(text) if kind == "text/html" else text
    elif kind not in _SIGNATURES:
        yield part


def _data(part: Part) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _decoded(raw: bytes, charset: str | None) -> str:
    """Mail that says it is ASCII or Latin-1 is often UTF-8 or Windows-1252."""
    with suppress(LookupError, UnicodeError):
        if charset and charset.lower() not in ("us-ascii", "iso-8859-1"):
            return raw.decode(charset)
    with suppress(Refused):
        return text_files.decode(raw, "")
    return raw.decode("latin-1")


def _header(part: Part, name: str) -> str:
    return _plain(str(part.get(name, "")))


def _plain(header: str) -> str:
    """A header's text on one line, with its encoded words and any raw bytes decoded."""
    text = " ".join(_decoded(header.encode("utf-8", "surrogateescape"), "utf-8").split())

    def decoded(words: re.Match[str]) -> str:
        with suppress(errors.HeaderParseError):
            pieces = decode_header(words[0])
            return "".join(x if isinstance(x, str) else _decoded(x, name) for x, name in pieces)
        return words[0]

    word = r"=\?[^?\s]+\?[bqBQ]\?[^?]*\?="
    return " ".join(
        formatting.without_controls(re.sub(rf"{word}(?: {word})*", decoded, text)).split()
    )


def _sender(part: Part) -> str:
    name, address = map(_plain, parseaddr(str(part.get("From", ""))))
    if "@" not in address:
        return _header(part, "From").replace('"', "")
    return f"{name} <{address}>" if name else address


def _date(part: Part) -> datetime | None:
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(_header(part, "Date"))
        return sent if 1971 <= sent.year < 2200 else None
    return None


def _name(part: Part) -> str:
    given = part.get_param("filename", header="Content-Disposition") or part.get_param("name", "")
    name = _plain(collapse_rfc2231_value(given or "")).replace("\\", "/").rpartition("/")[2]
    stem, dot, suffix = name.rpartition(".")
    if dot and stem and suffix.isalnum():
        return f"{file_name(stem)}.{suffix[:12]}"
    return file_name(name or "Attachment") + (
        mimetypes.guess_extension(part.get_content_type()) or ""
    )


def _is_logo(part: Part, data: bytes) -> bool:
    from PIL import Image

    if "Content-ID" in part:
        with suppress(OSError, ValueError, Image.DecompressionBombError):
            width, height = Image.open(BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP")).size
            return width * height < _LOGO_PIXELS
    return False
