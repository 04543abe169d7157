"""The panel that shows one chart."""

from collections.abc import Callable
from datetime import date

from PySide6.QtCore import Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QStackedWidget, QWidget

from erosiondesk import formatting
from erosiondesk.atomic_files import atomic_file, file_name
from erosiondesk.gui.charts.legend import STEPS, Legend
from erosiondesk.gui.charts.plot import Plot
from erosiondesk.gui.forms.period_picker import (
    Named,
    PeriodPicker,
    current,
    months_to_today,
    previous,
)
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.office.board import trends
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Refused
from erosiondesk.reports.charts.chart import Chart, Series
from erosiondesk.reports.output.table import table_of

ChartBuilder = Callable[[Desk, date, date], Chart]


class ChartPanel(QWidget):
    """A chart with its period picker, its legend and a table view of the same figures."""

    #: The `Listing` of the cases behind a clicked bar, and a title that describes the bar.
    cases_wanted = Signal(object, str)

    period: PeriodPicker
    chart_button: QPushButton
    table_button: QPushButton
    save_button: QPushButton
    figure: QFrame
    heading: QLabel
    legend: Legend
    views: QStackedWidget
    plot: Plot
    table: ListTable
    empty: QLabel
    note: QLabel

    def __init__(self, desk: Desk, since: date | None = None) -> None:
        """If `since` is given, the initial period runs from that day to today."""
        super().__init__()
        load_form(self, "chart_panel", ChartPanel)
        self._desk = desk
        periods: dict[str, Named] = {
            "Last 12 months": months_to_today(12),
            "Last 3 months": months_to_today(3),
            "This year": current(12),
            "Last year": previous(12),
            "Last 3 years": months_to_today(36),
            "Last 10 years": months_to_today(120),
            "From the start": lambda today: (since or trends.first_day(desk), today),
        }
        self.period.offer(desk, periods, "From the start" if since else None)
        self.period.changed.connect(self.refresh)
        self.table_button.toggled.connect(self.refresh)
        self.plot.clicked.connect(self._request_cases)
        self.table.opened.connect(self._request_cases)
        self.save_button.clicked.connect(self._save)

    def show_chart(self, build: ChartBuilder) -> None:
        self._build = build
        self.refresh()

    def refresh(self) -> None:
        first, last = self.period.value()
        chart = self._build(self._desk, first, last)
        self.chart = chart
        self.heading.setText(
            f"{chart.title}, {formatting.short_date(first)} to {formatting.short_date(last)}"
        )
        self.note.setText("" if chart.is_empty else f"{chart.total_in_words}\n{chart.note}")
        as_table = self.table_button.isChecked()
        legend: list[Series] = []
        if not (chart.is_empty or as_table):
            legend = list(chart.series)
            if chart.marks:
                legend.append(STEPS)
        self.legend.show_series(legend)
        self.save_button.setText("Export…" if as_table else "Save as an image…")
        self.save_button.setEnabled(not chart.is_empty)
        if chart.is_empty:
            self.empty.setText(chart.if_empty)
            self.views.setCurrentWidget(self.empty)
        elif as_table:
            self.table.show_listing(chart.listing(), "")
            self.views.setCurrentWidget(self.table)
        else:
            self.plot.show_chart(chart)
            self.views.setCurrentWidget(self.plot)

    def export(self) -> None:
        listing = self.chart.listing()
        files.export_table(self, self.chart.title, lambda: table_of(listing))

    def _request_cases(self, row: int, series: str | None = None) -> None:
        label = self.chart.label(row)
        when = formatting.full_date(label) if isinstance(label, date) else label
        self.cases_wanted.emit(
            self.chart.cases_behind(row, series), formatting.dotted(self.chart.title, when, series)
        )

    def _save(self) -> None:
        if self.table_button.isChecked():
            self.export()
            return
        name = f"{file_name(self.chart.title)}.png"
        if path := files.choose_to_save(self, "Save as an image", name, "PNG image (*.png)"):
            picture = QPixmap(self.figure.size() * 2)
            picture.setDevicePixelRatio(2)
            self.figure.render(picture)
            with atomic_file(path) as draft:
                if not picture.save(str(draft), "PNG"):
                    raise Refused(f"{path} cannot be written. Choose another folder.")
