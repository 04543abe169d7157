"""The Forfeitures view of a case's Enforcement tab."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.recording.step_button import StepButton
from erosiondesk.gui.settings.forms import FiguresForm
from erosiondesk.gui.widgets import files, messages
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import ElidedLabel
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.gui.widgets.tile import Tile
from erosiondesk.law import events as ev
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.reports.enforcement import NOT_OWED, dates_of, forfeiture_sheets, offense_days

_COURT_EVENTS = (ev.Citation, ev.Judgment, ev.ForfeiturePaid, ev.CitationDeclined)
_RANGE_FIGURES = ("forfeiture_min", "forfeiture_max", "forfeiture_per")


class ForfeituresView(QWidget):
    """A view of a case's four forfeiture totals, and of each violation's offense days."""

    tiles: QHBoxLayout
    violation: Choice
    days: ListTable
    note: ElidedLabel
    court_button: StepButton
    settings_button: QPushButton
    chart_button: QPushButton
    export_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "forfeitures", ForfeituresView)
        self._tiles = {
            name: Tile(name, "sum") for name in ("Exposure", "Cited", "Adjudged", "Paid")
        }
        for name, tile in self._tiles.items():
            self.tiles.addWidget(tile, 4 if name == "Exposure" else 3)
            tile.clicked.connect(partial(self._explain, name))
        self.violation.changed.connect(self._show_days)
        self.settings_button.clicked.connect(
            lambda: FiguresForm(self, self._desk, _RANGE_FIGURES).start()
        )
        self.chart_button.clicked.connect(self._show_chart)
        self.export_button.clicked.connect(self._export)

    def show_case(self, desk: Desk, case: Case) -> None:
        self._desk = desk
        self._case = case
        forfeitures = case.assessment.result.forfeitures(desk.today)
        self._forfeitures = forfeitures
        exposure = forfeitures.exposure()
        is_unstated = forfeitures.citations and not any(
            each.amount for each in forfeitures.citations
        )
        self._tiles["Exposure"].show_figure(str(exposure), formatting.counted(exposure.days, "day"))
        self._tiles["Cited"].show_figure(
            "No amount stated" if is_unstated else formatting.dollars(forfeitures.cited),
            formatting.counted(exposure.cited_days, "day"),
        )
        self._tiles["Adjudged"].show_figure(formatting.dollars(forfeitures.adjudged))
        self._tiles["Paid"].show_figure(formatting.dollars(forfeitures.paid))
        self.violation.offer(
            (
                run,
                formatting.dotted(
                    case.rules.provision_name(run.violation.provision), dates_of(run)
                ),
            )
            for run in forfeitures.violations
        )
        is_confirmed = all(run.is_confirmed for run in forfeitures.violations)
        self.note.show_text(
            NOT_OWED
            if is_confirmed
            else "A violation from an old log counts no days until it is confirmed."
        )
        self.settings_button.setVisible(exposure.least is None)
        steps = _COURT_EVENTS if is_confirmed else (ev.ViolationConfirmed, *_COURT_EVENTS)
        self.court_button.offer_events(desk, case.id, steps)
        for widget in (self.violation, self.chart_button, self.export_button):
            widget.setEnabled(bool(forfeitures.violations))
        self._show_days()

    def _show_days(self) -> None:
        days = offense_days(self._forfeitures, self.violation.value())
        self.days.show_listing(days, "No offense day is counted.")

    def _explain(self, figure: str) -> None:
        messages.tell(
            self.window(),
            "\n".join(self._forfeitures.calculations()[figure]) or "No violation is recorded.",
        )

    def _show_chart(self) -> None:
        from erosiondesk.gui.charts.dialogs import CaseChart

        CaseChart(self, self._desk, self._case, self._forfeitures.violations[0].violation.on).open()

    def _export(self) -> None:
        desk = self._desk
        case = self._case
        name = f"Forfeiture sheet {case.details.number}"
        files.export_table(self, name, lambda: forfeiture_sheets(desk, case, desk.today))
