"""The Charts screen."""

from PySide6.QtWidgets import QVBoxLayout

from erosiondesk.gui.charts.dialogs import CasesBehind
from erosiondesk.gui.charts.panel import ChartBuilder, ChartPanel
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Listing
from erosiondesk.reports.charts import CHARTS


class ChartsScreen(Screen):
    """The screen that lists the village's charts and draws the selected one."""

    help_topic = HelpTopic.CHARTS

    names: LineList
    holder: QVBoxLayout

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "charts", ChartsScreen)
        self.panel = ChartPanel(desk)
        self.panel.cases_wanted.connect(self._list_cases)
        self.holder.addWidget(self.panel)
        lines = []
        for group, charts in CHARTS.items():
            lines.append(heading(group))
            lines += [Line(name, value=build) for name, build in charts.items()]
        self.names.show_lines(lines, pick=True)
        self.names.picked.connect(self._draw)
        self.setFocusProxy(self.names)

    def refresh(self) -> None:
        self.retitled.emit("Charts", "Click a bar to see its cases")
        self._draw(self.names.value)

    def export(self) -> None:
        self.panel.export()

    def _draw(self, build: ChartBuilder | None) -> None:
        if build:
            self.panel.show_chart(build)

    def _list_cases(self, listing: Listing, title: str) -> None:
        dialog = CasesBehind(self, listing, title)
        dialog.case_wanted.connect(self.case_wanted)
        dialog.open()
