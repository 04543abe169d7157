"""The Forfeitures view of a case's Enforcement tab."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.recording.step_button import StepButton
from erosiondesk.gui.settings.forms import FiguresForm
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files, messages
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner, ElidedLabel
from erosiondesk.gui.widgets.list_table import ListTable
from erosiondesk.gui.widgets.tile import Tile
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.forfeitures import Forfeitures
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import photos
from erosiondesk.reports.enforcement import NOT_OWED, dates_of, forfeiture_sheets, offense_days

_COURT_EVENTS = (
    ev.Citation,
    ev.Judgment,
    ev.CitationDismissed,
    ev.ForfeiturePaid,
    ev.CitationDeclined,
)
_POSSIBLE = "Open exposure (possible, not owed)"
_CALCULATIONS = {
    _POSSIBLE: Forfeitures.exposure_calculation,
    "Cited": Forfeitures.cited_calculation,
    "Adjudged": Forfeitures.adjudged_calculation,
    "Paid": Forfeitures.paid_calculation,
}
_RANGE_FIGURES = ("forfeiture_min", "forfeiture_max", "forfeiture_per")


class ForfeituresView(QWidget):
    """A view of a case's four forfeiture totals, and of each violation's offense days."""

    tiles: QHBoxLayout
    by_party: Banner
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
        self._tiles = {name: Tile(name, "sum") for name in _CALCULATIONS}
        for name, tile in self._tiles.items():
            self.tiles.addWidget(tile, 4 if name == _POSSIBLE else 3)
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
        standing = [each for each in forfeitures.citations if not each.can_be_refiled]
        is_unstated = forfeitures.citations and not any(
            each.event.amount for each in forfeitures.citations
        )
        undecided = forfeitures.open_exposure()
        days = formatting.counted(undecided.days, "day")
        self._tiles[_POSSIBLE].show_figure(str(undecided), days)
        self._tiles["Cited"].show_figure(
            "No amount stated" if is_unstated else formatting.dollars(forfeitures.cited),
            formatting.counted(len(standing), "citation"),
        )
        self._tiles["Adjudged"].show_figure(formatting.dollars(forfeitures.adjudged))
        self._tiles["Paid"].show_figure(formatting.dollars(forfeitures.paid))
        self.violation.offer(
            (
                recorded.violation.order,
                formatting.dotted(
                    party,
                    case.rules.provision_name(recorded.violation.provision),
                    dates_of(recorded),
                ),
            )
            for party, violations in forfeitures.by_party()
            for recorded in violations
        )
        self.by_party.show_text("\n".join(_party_lines(forfeitures)), Tone.NEUTRAL)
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
        order = self.violation.value()
        chosen = (each for each in self._forfeitures.violations if each.violation.order == order)
        days = offense_days(
            self._forfeitures, next(chosen, None), photos.of_case(self._desk, self._case)
        )
        self.days.show_listing(days, "No offense day is counted.")

    def _explain(self, figure: str) -> None:
        messages.tell(
            self.window(),
            "\n".join(_CALCULATIONS[figure](self._forfeitures)) or "Nothing is recorded.",
        )

    def _show_chart(self) -> None:
        from erosiondesk.gui.charts.dialogs import CaseChart

        CaseChart(self, self._desk, self._case, self._forfeitures.violations[0].violation.on).open()

    def _export(self) -> None:
        desk = self._desk
        case = self._case
        name = f"Forfeiture sheet {case.details.number}"
        files.export_table(self, name, lambda: forfeiture_sheets(desk, case, desk.today))


def _party_lines(forfeitures: Forfeitures) -> Iterator[str]:
    """A line for each responsible party, if there are several."""
    parties = forfeitures.by_party()
    for name, violations in parties if len(parties) > 1 else ():
        exposure = forfeitures.exposure(violations)
        days = formatting.counted(exposure.days, "offense day")
        yield (
            f"{name or 'No party named'}: {forfeitures.open_exposure(violations)} possible. "
            f"{days}, {exposure.cited_days} cited."
        )
