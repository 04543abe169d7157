"""The cases behind a bar, and one case's own charts."""

from datetime import date
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from erosiondesk.gui.charts.panel import ChartPanel
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.editors import Choice
from erosiondesk.gui.widgets.labels import label
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.office.desk import Desk
from erosiondesk.office.listing import Listing
from erosiondesk.office.records import Case
from erosiondesk.reports.charts.enforcement import daily_forfeitures, running_forfeitures


class _Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, content: QWidget, control: QWidget) -> None:
        super().__init__(window := parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        done = QPushButton("Close", autoDefault=False)
        done.clicked.connect(self.close)
        top, layout = QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(label(title, "heading"), 1)
        top.addWidget(control)
        top.addWidget(done)
        layout.addLayout(top)
        layout.addWidget(content, 1)
        self.resize(window.width() * 9 // 10, window.height() * 8 // 10)


class CasesBehind(_Dialog):
    case_wanted = Signal(int)

    def __init__(self, parent: QWidget, listing: Listing, title: str) -> None:
        table, export = ListTable(), QPushButton("Export", autoDefault=False)
        super().__init__(parent, title, table, export)
        table.setAccessibleName(title)
        table.show_listing(listing, "No case is behind that part of the chart.")
        table.opened.connect(self.case_wanted)
        table.opened.connect(self.close)
        table.setFocus()
        export.clicked.connect(lambda: files.export_table(self, listing.title, table.as_shown()))


class CaseChart(_Dialog):
    def __init__(self, parent: QWidget, desk: Desk, case: Case, since: date) -> None:
        panel, which = ChartPanel(desk, since), Choice()
        super().__init__(parent, case.title, panel, which)
        which.setAccessibleName("Which chart")
        which.offer(
            [(running_forfeitures, "Running total"), (daily_forfeitures, "Accruing each day")]
        )

        def draw() -> None:
            panel.show_chart(partial(which.value(), case_id=case.id))

        which.changed.connect(draw)
        panel.cases_wanted.connect(lambda listing, title: CasesBehind(self, listing, title).open())
        draw()
