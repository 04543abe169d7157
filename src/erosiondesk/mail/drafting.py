"""An unsent message, for the user's own mail program to open."""

import re
from collections.abc import Sequence
from email.header import Header
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from urllib.parse import quote

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.atomic_files import file_name
from erosiondesk.mail.message import Attachment

_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}", re.ASCII)
_LONGEST_SUBJECT = 200


def addresses_in(text: str) -> list[str]:
    """Only these reach a header, whatever else was typed beside them."""
    starts = (found for found in re.split(r"[\s<>,;:()\[\]\"]+", text) if "@" in found)
    whole = (_ADDRESS.fullmatch(each.strip(".'")) for each in starts)
    return list(dict.fromkeys(found[0] for found in whole if found))


def pdf_named(title: str, pdf: bytes) -> Attachment:
    return Attachment(f"{file_name(title)}.pdf", pdf)


class Outgoing(Struct, frozen=True, kw_only=True):
    """Its addresses come from `addresses_in`, and its attachments are PDFs."""

    subject: str
    text: str
    attachments: Sequence[Attachment]
    to: Sequence[str] = ()
    copies: Sequence[str] = ()
    blind_copies: Sequence[str] = ()

    @property
    def recipients(self) -> list[str]:
        return [*self.to, *self.copies, *self.blind_copies]

    def as_eml(self) -> bytes:
        """It has no sender, date or id, so that a mail program supplies its own."""
        message = MIMEMultipart()
        message["X-Unsent"] = "1"
        for name, addresses in (("To", self.to), ("Cc", self.copies), ("Bcc", self.blind_copies)):
            if addresses:
                message[name] = ", ".join(addresses)
        # Always encoded, so that text which looks like an encoded word is not decoded as one.
        message["Subject"] = Header(self._one_line_subject, "utf-8", header_name="Subject")  # type: ignore[assignment]
        message.attach(MIMEText(self.text, "plain", "utf-8"))
        for each in self.attachments:
            part = MIMEApplication(each.data, "pdf")
            part.add_header("Content-Disposition", "attachment", filename=each.name)
            message.attach(part)
        return message.as_bytes(policy=message.policy.clone(linesep="\r\n"))

    def as_mailto(self) -> str:
        """Such a link cannot carry an attachment."""
        fields = {
            "cc": ",".join(self.copies),
            "bcc": ",".join(self.blind_copies),
            "subject": self._one_line_subject,
            "body": self.text.replace("\n", "\r\n"),
        }
        query = "&".join(
            f"{name}={quote(text, safe='@,')}" for name, text in fields.items() if text
        )
        return f"mailto:{quote(','.join(self.to), safe='@,')}?{query}"

    @property
    def _one_line_subject(self) -> str:
        return " ".join(formatting.without_controls(self.subject).split())[:_LONGEST_SUBJECT]
