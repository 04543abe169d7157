"""Printing a PDF, and the dialog that previews one."""

from collections.abc import Iterable
from typing import Self

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QTransform
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QWidget

from erosiondesk.atomic_files import write_atomically
from erosiondesk.gui.forms.view_dialog import ViewDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.printing.emailing import email
from erosiondesk.gui.printing.preview import PagesView
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.images import to_qimage
from erosiondesk.mail.drafting import pdf_named
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.letters import emailing
from erosiondesk.pages.opening import open_pages
from erosiondesk.problems import Refused

_DOTS_PER_INCH = 300


def choose_printer(parent: QWidget, title: str, *, all_pages: bool = False) -> QPrinter | None:
    """With `all_pages`, no range is offered: letters that are recorded as sent must all print."""
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(title)
    printer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter))
    dialog = QPrintDialog(printer, parent)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, not all_pages)
    return printer if dialog.exec() else None


def print_pdf(printer: QPrinter, pdf: bytes) -> None:
    """Call this in the background: a printer that is off or out of paper can block it."""
    printer.setFullPage(True)  # The PDF has its own margins.
    printer.setPageOrientation(QPageLayout.Orientation.Portrait)
    painter = QPainter()
    pages = open_pages(pdf, ".pdf")
    if not painter.begin(printer):
        raise Refused("The printer did not accept the job. Check the printer, or save it as a PDF.")
    try:
        ranges = printer.pageRanges()
        chosen = [n for n in range(len(pages.pages)) if ranges.isEmpty() or ranges.contains(n + 1)]
        for number in chosen:
            if number != chosen[0]:
                printer.newPage()
            image = to_qimage(pages.draw(number, _DOTS_PER_INCH / 72))
            if image.width() > image.height():
                image = image.transformed(QTransform().rotate(-90))
            viewport = painter.viewport()
            size = image.size().scaled(viewport.size(), Qt.AspectRatioMode.KeepAspectRatio)
            painter.drawImage(QRect(viewport.topLeft(), size), image)
    finally:
        painter.end()
        pages.close()


class PdfDialog(ViewDialog):
    """A preview of a PDF, with buttons to print or save it."""

    help_topic = HelpTopic.REPORTS

    def __init__(self, parent: QWidget, title: str, pdf: bytes, warning: str = "") -> None:
        pages = PagesView()
        super().__init__(parent, title, pages, width=860)
        self.pages = pages
        self.add_button("Print…", self._print)
        self.add_button("Save as PDF…", self._save)
        self.notice.show_text(warning)
        pages.show_pdf(pdf)

    def with_email(self, desk: Desk, to: Iterable[str] = (), case_id: int | None = None) -> Self:
        """Add a button that e-mails it to those addresses, and notes that in the audit trail."""

        def start() -> None:
            title = self.windowTitle()
            message = emailing.outgoing(desk, title, [pdf_named(title, self.pages.pdf)], to)
            email(self, desk, message, lambda: emailing.note_sent(desk, message, case_id))

        self.add_button("Email it", start)
        return self

    def _print(self) -> None:
        if printer := choose_printer(self, self.windowTitle()):
            pdf = self.pages.pdf
            in_background(self, "Printing…", lambda _: print_pdf(printer, pdf), lambda _: None)

    def _save(self) -> None:
        pdf = self.pages.pdf
        files.save_as(
            self, self.windowTitle(), files.PDF, lambda path, _: write_atomically(path, pdf)
        )
