"""Unsent messages."""

from email import message_from_bytes, policy
from urllib.parse import parse_qs, urlsplit

import pytest

from erosiondesk.mail.drafting import Outgoing, addresses_in, pdf_named

HOSTILE = [
    "Lot 7\r\nBcc: spy@example.com",
    "=?utf-8?q?x=0ABcc:_spy@example.com?=",
    'Zoë & "Co" ?cc=x#1 ../é' * 5,
]


def one_line(text):
    return " ".join(text.split())


@pytest.mark.parametrize("text", HOSTILE)
def test_users_text_stays_text(text):
    draft = Outgoing(
        subject=text, text=text, attachments=[pdf_named(text, b"%PDF")], to=["a@example.com"]
    )
    mail = message_from_bytes(draft.as_eml(), policy=policy.default)
    assert set(mail.keys()) == {"Content-Type", "MIME-Version", "X-Unsent", "To", "Subject"}
    assert mail["Subject"] == one_line(text)
    [attached] = mail.iter_attachments()
    assert (attached.get_filename(), attached.get_content()) == (draft.attachments[0].name, b"%PDF")
    assert not set(attached.get_filename()) & set('/\\"\r\n?')

    link = urlsplit(draft.as_mailto())
    query = parse_qs(link.query)
    assert (link.path, link.fragment, set(query)) == ("a@example.com", "", {"subject", "body"})
    assert query["subject"] == [one_line(text)]


def test_only_addresses_are_taken_from_what_was_typed():
    typed = "Ann <o'neil+ec@example.com>; bo@example.org.\nBcc: none yet, @home, x@y"
    assert addresses_in(typed) == ["o'neil+ec@example.com", "bo@example.org"]
