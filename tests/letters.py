"""Drafting and sending letters in tests, and reading the text of PDFs."""

import pypdfium2
from msgspec.structs import replace

from erosiondesk.office.cases import cases
from erosiondesk.office.letters import checks, drafts
from erosiondesk.office.letters.available import letters_for
from erosiondesk.reports.case_file import bundle
from erosiondesk.reports.case_file.withholding import Choices
from erosiondesk.reports.letters import printing


def pages_of(pdf):
    """The text of each page on one line, with whitespace collapsed."""
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in document]


def text_of(pdf):
    return " ".join(pages_of(pdf))


def lines_of(pdf):
    """The first page's lines of text, as they are laid out."""
    with pypdfium2.PdfDocument(pdf) as document:
        return document[0].get_textpage().get_text_bounded().splitlines()


def assert_in_order(text, *phrases):
    position = 0
    for phrase in phrases:
        found = text.find(phrase, position)
        assert found >= 0, f"{phrase!r} does not follow {text[:position][-60:]!r} in {text!r}"
        position = found + len(phrase)


def draft(desk, case_id, kind_id, which=0):
    """Draft a letter of this kind. If there are several, `which` counts back from the newest."""
    case = cases.get(desk, case_id)
    found = [letter for letter in letters_for(desk, case) if letter.kind.id == kind_id]
    return drafts.draft(desk, case, *found[which])


def printed(desk, case_id, kind_id, which=0):
    return text_of(printing.pdf_of(draft(desk, case_id, kind_id, which)))


def addressed(letter):
    """The letter, with an address typed in for each recipient who has none on file."""
    everyone = (replace(to, address=to.address or "1 Test Rd") for to in letter.recipients)
    return replace(letter, recipients=tuple(everyone))


def mail(letter, deliver=lambda _pdf: None, **changes):
    """Send the letter by mail, confirming any warnings."""
    letter = replace(letter, **{"delivery": "mailed"} | changes)
    printing.send(
        [addressed(letter) if letter.is_mailed else letter], deliver, despite_warnings=True
    )


def send(desk, case_id, kind_id):
    mail(draft(desk, case_id, kind_id))


def warnings(desk, case_id, kind):
    return " ".join(x.text for x in checks.objections(draft(desk, case_id, kind)) if x.is_warning)


def case_file_text(desk, case_id):
    (_, [pdf]), *_ = bundle.gather(desk, cases.get(desk, case_id), Choices()).files
    return text_of(pdf)
