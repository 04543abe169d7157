"""The Charts screen."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QVBoxLayout

from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets import side_work
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.first_paint import after_first_paint
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Listing

if TYPE_CHECKING:
    from erosiondesk.gui.charts.panel import ChartPanel


def _chart_lines() -> list[Line]:
    from erosiondesk.reports.charts import CHARTS  # deferred: it loads pandas

    return sectioned(
        {
            group: [Line(name, value=build) for name, build in charts.items()]
            for group, charts in CHARTS.items()
        }
    )


class ChartsScreen(Screen):
    """The screen that lists the village's charts and draws the selected one.

    Its libraries are slow to load, so it appears without them and then fills in.
    """

    help_topic = HelpTopic.CHARTS

    names: LineList
    holder: QVBoxLayout

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "charts", ChartsScreen)
        self.panel: ChartPanel | None = None
        self.names.show_lines([], "Loading…")
        self.names.picked.connect(self._draw)
        self.setFocusProxy(self.names)
        load = partial(side_work.submit, self, _chart_lines, self._fill_in)
        after_first_paint(self.names.viewport(), load)

    def refresh(self) -> None:
        self.retitled.emit("Charts", "Click a bar to see its cases")
        self._draw()

    def export(self) -> None:
        if self.panel:
            self.panel.export()

    def _fill_in(self, lines: list[Line]) -> None:
        from erosiondesk.gui.charts.panel import ChartPanel

        self.panel = ChartPanel(self.desk)
        self.panel.cases_wanted.connect(self._list_cases)
        self.holder.addWidget(self.panel)
        self.names.show_lines(lines, pick=True)

    def _draw(self) -> None:
        if self.panel and self.names.value:
            self.panel.show_chart(self.names.value)

    def _list_cases(self, listing: Listing, title: str) -> None:
        from erosiondesk.gui.charts.dialogs import CasesBehind

        dialog = CasesBehind(self, listing, title)
        dialog.case_wanted.connect(self.case_wanted)
        dialog.open()
