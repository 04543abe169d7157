"""The words in a PDF, for searching."""

from contextlib import closing, suppress

from erosiondesk import formatting
from erosiondesk.pages.base import Source, Unreadable
from erosiondesk.pages.pdf import PdfPages

MAX_PAGES_READ = 100
MAX_CHARACTERS = 300_000
_LONGEST_LETTER = 15 * 72


def text_of(source: Source) -> str:
    """What was typed into its fields, and the text of its first pages. A scan has none."""
    texts: list[str] = []
    with suppress(Unreadable), closing(PdfPages(source)) as pdf:
        if pdf.has_fields:
            from erosiondesk.pages.fields import values_in

            texts += values_in(source, only_typed=True).values()
        for number in range(min(len(pdf.pages), MAX_PAGES_READ)):
            texts.append(pdf.text(number))
    return formatting.without_controls(" ".join(" ".join(texts)[:MAX_CHARACTERS].split()))


def footer_text(source: Source) -> str:
    """The text of the last page, if it is about the size of a letter. A plan's is slow to read."""
    with suppress(Unreadable), closing(PdfPages(source)) as pdf:
        if max(pdf.pages[-1].width, pdf.pages[-1].height) < _LONGEST_LETTER:
            return " ".join(pdf.text(len(pdf.pages) - 1).split())
    return ""
