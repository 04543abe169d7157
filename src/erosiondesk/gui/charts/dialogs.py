"""Chart dialogs: the cases behind a bar, and the charts of one case."""

from datetime import date
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from erosiondesk.gui.charts.panel import ChartPanel
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.view_dialog import ViewDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Listing
from erosiondesk.office.core.records import Case
from erosiondesk.reports.charts.enforcement import (
    daily_forfeitures,
    forfeitures_by_month,
    running_forfeitures,
)


class CasesBehind(ViewDialog):
    """A dialog that lists the cases counted in one part of a chart."""

    help_topic = HelpTopic.CHARTS

    case_wanted = Signal(int)

    def __init__(self, parent: QWidget, listing: Listing, title: str) -> None:
        table = ListTable()
        super().__init__(parent, title, table)
        table.setAccessibleName(title)
        table.show_listing(listing, "That part of the chart has no cases.")
        table.opened.connect(self.case_wanted)
        table.opened.connect(self.close)
        self.add_button("Export", lambda: files.export_table(self, listing.title, table.as_shown()))


class CaseChart(ViewDialog):
    """A dialog with one case's forfeiture charts."""

    help_topic = HelpTopic.CHARTS

    def __init__(self, parent: QWidget, desk: Desk, case: Case, since: date) -> None:
        panel = ChartPanel(desk, since)
        chart_choice = Choice()
        super().__init__(parent, case.title, panel)
        self.add_control(chart_choice)
        chart_choice.setAccessibleName("Which chart")
        chart_choice.offer(
            [
                (forfeitures_by_month, "Cited, adjudged and paid"),
                (running_forfeitures, "Possible: running total"),
                (daily_forfeitures, "Possible: accruing each day"),
            ]
        )
        if forfeitures_by_month(desk, since, desk.today, case.id).is_empty:
            chart_choice.set_value(running_forfeitures)

        def draw() -> None:
            panel.show_chart(partial(chart_choice.value(), case_id=case.id))

        chart_choice.changed.connect(draw)
        panel.cases_wanted.connect(lambda listing, title: CasesBehind(self, listing, title).open())
        draw()
