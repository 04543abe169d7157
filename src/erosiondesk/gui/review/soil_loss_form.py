"""The soil-loss worksheet."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from msgspec.structs import asdict, replace
from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.printing.printers import PdfDialog
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.labels import Banner, label
from erosiondesk.law.review.checklist import ReviewRound
from erosiondesk.law.review.soil_loss import (
    DISCLAIMER,
    EQUATIONS,
    MAX_PERIODS,
    Period,
    SoilLoss,
    Worksheet,
)
from erosiondesk.law.review.soil_loss_cautions import cautions
from erosiondesk.law.review.soil_loss_trial import Trial
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.reports.inspections.review import worksheet_pdf

_FACTORS = ("r", "k", "slope_percent", "length_ft", "stated_ls")
_TOTALS = ("stated_tons", "stated_reduction", "baseline_share_of_r", "work_starts", "work_ends")
_COLUMNS = specs_of(Period)
_WIDE_COLUMNS = ("activity", "start", "end")


class SoilLossForm(FormDialog):
    """Takes a plan's factors and recomputes its results as they are typed."""

    help_topic = HelpTopic.SOIL_LOSS

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        case: Case,
        review_round: ReviewRound,
        start_from: Worksheet | None,
        save: Callable[[Worksheet | None], object],
    ) -> None:
        super().__init__(parent, "Soil-loss worksheet", DISCLAIMER, width=1000)
        self._desk, self._case, self._round, self._save = desk, case, review_round, save
        self._rows = 0
        specs = specs_of(Worksheet)
        self.fields = self.add_fields()
        equations = Choice()
        equations.offer([(None, "Choose one"), *EQUATIONS.items()])
        self.fields.add("equation", specs["equation"], editor=equations)
        for name in _FACTORS:
            self.fields.add(name, specs[name], beside=True)
        self.periods = self.add_fields()
        self.totals = self.add_fields()
        for name in _TOTALS:
            self.totals.add(name, specs[name], desk, beside=name != _TOTALS[0])
        self.body.addWidget(label("Try a change. It is not saved.", "muted"))
        self.trial = self.add_fields()
        self._trial_period = Choice()
        self.trial.add("index", FieldSpec("In period", FieldType.LIST), editor=self._trial_period)
        for name, spec in specs_of(Trial).items():
            self.trial.add(name, spec, desk, beside=True)
        self._steps = label(role="muted")
        self.body.addWidget(self._steps)
        self.body.addStretch()
        self._result, self._tried, self._cautions = Banner(), Banner(), Banner()
        for banner in (self._result, self._tried, self._cautions):
            self.aside.addWidget(banner)
        self.aside.addStretch()
        for period in start_from.periods if start_from else ():
            self._add_row(period)
        self._add_row()
        for fields in (self.fields, self.totals):
            fields.fill(start_from)
        self.add_secondary_button("Print…", lambda: self.attempt(self._print))

    def follow_input(self) -> None:
        if self._is_filled(self._rows - 1) and self._rows < MAX_PERIODS:
            self._add_row()
        try:
            sheet = self._worksheet()
        except Refused as refusal:
            self._result.show_text(f"To calculate it: {refusal.problems[0]}", Tone.NEUTRAL)
            self._steps.clear()
            for banner in (self._tried, self._cautions):
                banner.show_text("")
            return
        loss = SoilLoss(sheet)
        self._result.show_text(str(loss), Tone.INFO)
        self._steps.setText("\n".join(f"{name}: {text}" for name, text in loss.steps()))
        self._cautions.show_text(
            "\n\n".join(cautions(loss, self._round.site, self._round.review.opens))
        )
        self._trial_period.offer((n, f"Period {n + 1}") for n in range(len(sheet.periods)))
        try:
            self._tried.show_text(self._trial().outcome(sheet), Tone.NEUTRAL)
        except Refused as refusal:
            self._tried.show_text(str(refusal), Tone.DANGER)

    def check_fields(self) -> None:
        """`save` checks them, since a worksheet that is emptied is removed."""

    def save(self) -> None:
        if any(self.fields.value("equation") or self._is_filled(n) for n in range(self._rows)):
            self._save(self._worksheet())
            self.accept()
        else:
            question = "The worksheet is blank. Go on without one?"
            messages.ask(self, question, "Go on without it", "Keep editing", self._remove)

    def _remove(self) -> None:
        def remove() -> None:
            self._save(None)
            self.accept()

        self.attempt(remove)

    def _add_row(self, period: Period | None = None) -> None:
        row = self._rows
        self._rows += 1
        for name, spec in _COLUMNS.items():
            key = f"{name}_{row}"
            optional = replace(spec, required=False)
            self.periods.add(
                key,
                optional,
                self._desk,
                beside=name != "activity",
                captioned=not row,
                share=2 if name in _WIDE_COLUMNS else 1,
            )
            self.periods.editor(key).setAccessibleName(f"{spec.label} {row + 1}")
        if period:
            self.periods.fill({f"{name}_{row}": value for name, value in asdict(period).items()})

    def _is_filled(self, row: int) -> bool:
        return any(self.periods.editor(f"{name}_{row}").property("text") for name in _COLUMNS)

    def _worksheet(self) -> Worksheet:
        """Raises `Refused`, with each problem at its field."""
        values: dict[str, Any] = {}
        problems: list[Problem] = []
        for fields in (self.fields, self.periods, self.totals):
            found, unreadable = fields.read()
            values |= found
            problems += unreadable
        refuse_if_any(problems)
        used = max((row + 1 for row in range(self._rows) if self._is_filled(row)), default=0)
        periods = []
        for row in range(used):
            typed = {name: values[f"{name}_{row}"] for name in _COLUMNS}
            typed["efficiency"] = typed["efficiency"] or Decimal(0)
            periods.append(Period(**typed))
        own = {name: values[name] for name in ("equation", *_FACTORS, *_TOTALS)}
        sheet = Worksheet(**own, periods=tuple(periods))
        refuse_if_any(sheet.problems())
        return sheet

    def _trial(self) -> Trial:
        return Trial(**self.trial.values())

    def _print(self) -> None:
        sheet = self._worksheet()
        pdf = worksheet_pdf(
            self._desk, self._case, self._round, sheet, self._trial().outcome(sheet)
        )
        PdfDialog(self, f"{self._case.details.number} Soil-loss worksheet", pdf).open()
