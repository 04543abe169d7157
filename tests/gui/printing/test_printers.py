"""Sending a PDF to a printer."""

from PySide6.QtGui import QPageRanges
from PySide6.QtPrintSupport import QPrinter

from erosiondesk.gui.printing.printers import print_pdf
from erosiondesk.reports.output.printout import Heading, Printout, page_count, pdf


def test_only_the_pages_that_are_asked_for_are_printed(desk, tmp_path):
    pages = (Printout("Page", [Heading(f"Page {n}", 1)], "") for n in range(5))
    printer = QPrinter()
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    printer.setPageRanges(QPageRanges.fromString("1,4"))
    print_pdf(printer, pdf(desk.settings, *pages))
    assert page_count((tmp_path / "printed.pdf").read_bytes()) == 2
