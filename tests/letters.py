"""Drafting and sending letters in tests, and reading the text of PDFs."""

import pypdfium2

from erosiondesk.office.cases import cases
from erosiondesk.office.letters import drafts, sent
from erosiondesk.office.letters.available import letters_for
from erosiondesk.reports.letters import lay_out
from erosiondesk.reports.output import printout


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


def draft(desk, case_id, kind_id, which=0):
    """Draft a letter of this kind. If there are several, `which` counts back from the newest."""
    case = cases.get(desk, case_id)
    found = [pair for pair in letters_for(desk, case) if pair[0].id == kind_id]
    return drafts.draft(desk, case, *found[which])


def printed(desk, case_id, kind_id, which=0):
    return text_of(printout.pdf(desk.settings, lay_out(draft(desk, case_id, kind_id, which))))


def send(desk, case_id, kind_id):
    letter = draft(desk, case_id, kind_id)
    sent.send(desk, letter, printout.pdf(desk.settings, lay_out(letter)), "mailed", desk.today)
