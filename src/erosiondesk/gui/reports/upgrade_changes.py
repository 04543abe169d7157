"""The list of the dates, statuses and sums that an upgrade changed."""

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.forms.view_dialog import ViewDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.printing.printers import PdfDialog
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.office import upgrading
from erosiondesk.office.core.desk import Desk
from erosiondesk.reports.output import printout
from erosiondesk.reports.output.table import table_of

_INTRO = (
    "This version corrects some rules, which changed the results below. No record was altered. "
    "A sent letter that is now wrong is marked on its case's Documents tab."
)


class UpgradeChanges(ViewDialog):
    """A dialog that lists each change with its before and after, and prints the list."""

    help_topic = HelpTopic.REPORTS

    def __init__(self, parent: QWidget, desk: Desk, *, unseen_only: bool = False) -> None:
        table = ListTable()
        listing = upgrading.changes(desk, unseen_only=unseen_only)
        super().__init__(parent, listing.title, table)
        self.table = table
        self._listing = listing
        self._desk = desk
        table.setAccessibleName(self._listing.title)
        table.show_listing(self._listing, "No upgrade has changed a date, a status or a sum.")
        later = " This list stays under Reports, Other reports." if unseen_only else ""
        self.notice.show_text(_INTRO + later if table.total else "", Tone.INFO)
        self.add_button("Print…", self._print)
        self.add_button(
            "Export", lambda: files.export_table(self, self._listing.title, table.as_shown())
        )

    def _print(self) -> None:
        title = self._listing.title
        parts = [
            printout.Heading(title, 1),
            printout.Text(_INTRO),
            *printout.table_parts(table_of(self._listing)),
        ]
        pdf = printout.pdf(self._desk.settings, printout.Printout(title, parts))
        PdfDialog(self, title, pdf).open()
