"""Sending a PDF to a printer."""

import pytest
from PySide6.QtGui import QPageRanges
from PySide6.QtPrintSupport import QPrintDialog, QPrinter

from erosiondesk.gui.printing import printers
from erosiondesk.gui.printing.printers import print_pdf
from erosiondesk.reports.output.printout import Heading, Printout, page_count, pdf


def test_only_the_pages_that_are_asked_for_are_printed(desk, tmp_path):
    pages = (Printout("Page", [Heading(f"Page {n}", 1)], "") for n in range(5))
    printer = QPrinter()
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    printer.setPageRanges(QPageRanges.fromString("1,4"))
    print_pdf(printer, pdf(desk.settings, *pages))
    assert page_count((tmp_path / "printed.pdf").read_bytes()) == 2


@pytest.mark.parametrize("all_pages", [True, False])
def test_letters_that_count_as_sent_are_offered_no_page_range(clerk, desk, monkeypatch, all_pages):
    has_range = QPrintDialog.PrintDialogOption.PrintPageRange
    monkeypatch.setattr(QPrintDialog, "exec", lambda dialog: dialog.testOption(has_range))
    clerk.open_office(desk)
    assert bool(printers.choose_printer(clerk.window, "A", all_pages=all_pages)) is not all_pages
