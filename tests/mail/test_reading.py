"""Reading messages as real programs write them."""

from datetime import UTC, datetime
from random import Random

import pytest

from erosiondesk.mail import html_text
from erosiondesk.mail.message import MAX_BYTES, Attachment
from erosiondesk.mail.reading import read_message
from erosiondesk.problems import Refused
from tests.drawings import picture, saved
from tests.messages import compound_file, message, outlook_message


@pytest.fixture
def read(tmp_path):
    return lambda data, name="mail.eml": read_message(saved(tmp_path / name, bytes(data)))


@pytest.mark.parametrize(
    ("charset", "encoding"),
    [
        ("utf-8", "utf-8"),
        ("windows-1252", "cp1252"),
        ("iso-8859-1", "cp1252"),
        ("us-ascii", "utf-8"),
        ("x-unknown", "utf-8"),
        ("utf-8", "cp1252"),
    ],
)
def test_the_text_is_right_whatever_the_charset_claims(read, charset, encoding):
    text = "Zoë’s fence is 25° off."
    start = f"From: a@example.com\r\nContent-Type: text/plain; charset={charset}\r\n\r\n"
    assert read(start.encode() + text.encode(encoding)).text == text


@pytest.mark.parametrize(
    "name",
    [
        b"=?utf-8?B?TXXDsW96LCBab8Or?=",
        b'"=?iso-8859-1?Q?Mu=F1oz=2C_Zo=EB?="',
        b"=?utf-8?Q?Mu=C3=B1oz=2C?=\r\n =?utf-8?Q?_Zo=C3=AB?=",
        '"Muñoz, Zoë"'.encode(),
        '"Muñoz, Zoë"'.encode("cp1252"),
    ],
)
def test_encoded_names(read, name):
    assert (
        read(b"From: " + name + b" <z@example.com>\r\n\r\nHi").sender
        == "Muñoz, Zoë <z@example.com>"
    )


@pytest.mark.parametrize(
    "date", [None, "Someday", "Mon, 31 Feb 2027 10:00:00 +0000", "1 Jan 1601 00:00 +0000"]
)
def test_a_missing_or_impossible_date_is_not_made_up(read, date):
    assert (
        read(f"From: a@example.com\n{f'Date: {date}' if date else 'X: y'}\n\nHi".encode()).sent_at
        is None
    )


def test_html_is_text_and_a_logo_is_passed_over_but_a_photo_is_not(read):
    mail = message()
    mail.set_content(
        "<style>p{color:red}</style><p>See&nbsp;<a href='https://example.com/p'>the plan</a>"
        "<img src='http://tracker.example/x.gif'><ul><li>A &lt; B</ul><script>alert(1)</script>",
        "html",
    )
    mail.add_related(picture("PNG", (200, 60)), "image", "png", cid="<1>", filename="image001.png")
    mail.add_related(picture(size=(1200, 900)), "image", "jpeg", cid="<2>")
    mail.add_attachment(
        picture("PNG", (200, 60)), "image", "png", filename="..\\..\\Détail <1>.png"
    )
    mail.add_attachment(
        picture(size=(320, 240)), "image", "jpeg", disposition="inline", filename="IMG_1.jpeg"
    )
    found = read(mail)
    assert found.text == "See the plan <https://example.com/p>\n• A < B"
    assert [each.name for each in found.attachments] == [
        "Attachment.jpg",
        "Détail -1-.png",
        "IMG_1.jpeg",
    ]
    assert found.passed_over == ["image001.png"]


def test_a_forwarded_message_brings_its_text_and_attachments(read):
    outer = message("Fwd: Plan", "FYI", "Ida <ida@example.org>")
    outer.add_alternative("<p>FYI</p>", "html")
    outer.add_attachment(message("Plan", "Here it is.", files={"plan.pdf": b"%PDF"}))
    found = read(outer)
    assert found.text.startswith("FYI\n\nForwarded message\nFrom: Ann Able <ann@example.com>")
    assert found.text.endswith("Subject: Plan\n\nHere it is.")
    assert found.attachments == [Attachment("plan.pdf", b"%PDF")]


def test_spaces_at_the_ends_of_lines_change_nothing(read):
    padded = bytes(message(files={"p.pdf": b"%PDF"})).replace(b"base64\n", b"base64 \n")
    assert read(padded).attachments == [Attachment("p.pdf", b"%PDF")]


def test_an_outlook_message(read):
    sent = datetime(2027, 6, 7, 19, 5, tzinfo=UTC)
    inner = outlook_message({0x37: "First", 0x1013: b"<p>The original</p>"}, header_size=24)
    files = [
        {0x3707: "Plan é.pdf", 0x3701: b"%PDF" * 2000},
        {0x3707: "a.png", 0x3701: picture("PNG"), 0x3712: "x"},
    ]
    sender = {0x0C1A: "Muñoz, Zoë", 0x0C1F: "/O=EXCHANGE/CN=ZOE", 0x5D01: "z@example.com"}
    properties = {0x37: "RE: Plan", 0x1000: "Hi\r\nthere", 0x39: sent, 0x1035: "<1@example.com>"}
    found = read(compound_file(outlook_message(properties | sender, [*files, inner])), "mail.msg")
    assert (found.sender, found.subject, found.sent_at) == (
        "Muñoz, Zoë <z@example.com>",
        "RE: Plan",
        sent,
    )
    assert found.text == "Hi\nthere\n\nForwarded message\nSubject: First\n\nThe original"
    assert (found.attachments, found.passed_over) == (
        [Attachment("Plan é.pdf", b"%PDF" * 2000)],
        ["a.png"],
    )
    assert found.fingerprint == read(b"From: z\nMessage-ID: <1@example.com>\n\nHi").fingerprint


def nested(depth):
    return b"From: a@example.com\n" + b"Content-Type: message/rfc822\n\n" * depth + b"\nHi"


@pytest.mark.parametrize(
    ("data", "name", "reason"),
    [
        (bytes(message(files={"a.pdf": b"x" * 999}))[:-200], "cut.eml", "is damaged"),
        (picture(), "photo.eml", "is damaged, or is not an e-mail"),
        (bytes(message()), "renamed.msg", "is damaged"),
        (nested(100_000), "deep.eml", "is nested more than 30 levels deep"),
        (
            bytes(message(files={f"{n}.txt": b"x" for n in range(301)})),
            "many.eml",
            "has more than 300 parts",
        ),
    ],
    ids=["cut", "photo", "renamed", "deep", "many"],
)
def test_what_is_refused_is_named(read, data, name, reason):
    with pytest.raises(Refused, match=f"{name} {reason}"):
        read(data, name)


def test_a_message_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.eml").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(Refused, match="is over the limit of 60 MB"):
        read_message(tmp_path / "big.eml")


def test_a_mangled_message_is_read_or_refused(read):
    random = Random(1)
    whole = bytes(message("Zoë", files={"é.pdf": b"x" * 99}))
    outcomes = set()
    for _ in range(300):
        data = bytearray(whole)
        for _ in range(3):
            data[random.randrange(len(data))] = random.randrange(256)
        try:
            outcomes.add(bool(str(read(data)).encode()))
        except Refused:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_cells_and_blocks_of_html_do_not_run_together():
    html = "<tr><th>Permit</th><th>Date</th></tr><div>one</div>two<ul><li>three</ul>four"
    assert html_text.text_of(html).split() == ["Permit", "Date", "one", "two", "•", "three", "four"]
