"""The forms that edit a fee schedule and its lines."""

from collections.abc import Callable, Iterable
from decimal import Decimal

from msgspec.structs import asdict, replace
from PySide6.QtWidgets import QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.condition_editor import ConditionEditor
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.law.money import fees
from erosiondesk.law.money.fees import PURPOSES, FeeLine, FeeSchedule
from erosiondesk.law.packs.clock_fields import event_choices
from erosiondesk.law.packs.validation import fee_facts, kinds_with_facts, line_problems
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.pack import NOT_SET
from erosiondesk.law.site import Site
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.money import schedules
from erosiondesk.problems import Problem, Refused, refuse_if_any

_SAMPLE_FIELDS = ("disturbed_sq_ft", "estimated_cost", "months", "site_type", "began_early")
_SIDE_BY_SIDE = (
    "step",
    "name",
    "account",
    "measure",
    "per",
    "included",
    "max",
    "below_sq_ft",
    "multiplier",
)


def lines_of(schedule_lines: Iterable[FeeLine]) -> list[Line]:
    """A list line for each fee line. Its value is the fee line's index."""
    return [
        Line(
            line.formula,
            PURPOSES[line.purpose],
            formatting.dotted(line.name, f"Only: {line.scope}" if line.scope else ""),
            trail=line.account,
            value=index,
        )
        for index, line in enumerate(schedule_lines)
    ]


class FeeLineForm(FormDialog):
    """A form for one fee line. It passes the line to `on_save`, and stores nothing itself."""

    help_topic = HelpTopic.MONEY

    def __init__(
        self, parent: QWidget, desk: Desk, line: FeeLine, on_save: Callable[[FeeLine], object]
    ) -> None:
        intro = "Lines for the same fee are added together. Leave blank what does not apply."
        super().__init__(parent, "A line of the schedule", intro, "Save the line", width=760)
        self._on_save = on_save
        self.fields = self.add_fields()
        self._pack = pack = desk.rules.pack
        specs = dict(specs_of(FeeLine))
        steps = {k: v for k, v in event_choices(pack).items() if k in kinds_with_facts(pack)}
        step = FieldSpec("The step", FieldType.CHOICE, "Choose one", choices=steps)
        for name, spec in ({"purpose": specs.pop("purpose"), "step": step} | specs).items():
            self.fields.add(name, spec, desk, beside=name in _SIDE_BY_SIDE)
        self._when = ConditionEditor("Only when", fee_facts(pack, line.step))
        self.fields.add("when", FieldSpec("Only when", FieldType.LIST), editor=self._when)
        blank = asdict(FeeLine())
        self.fields.fill({k: v for k, v in asdict(line).items() if v != blank[k]})
        self.fields.fill({"measure": line.measure if line.rate else None})
        self.formula = Banner()
        self.body.addWidget(self.formula)
        self.body.addStretch()

    def follow_input(self) -> None:
        measure = self.fields.editor("measure").value()
        for name in ("rate", "included"):
            self.fields.set_shown(name, measure is not None)
        for name in ("per", "or_part"):
            self.fields.set_shown(name, measure not in (None, "cost"))
        purpose = self.fields.value("purpose")
        self.fields.set_shown("step", purpose == fees.STEP)
        self.fields.set_shown("is_deposit", purpose == "application")
        self._when.offer(
            fee_facts(self._pack, self.fields.value("step") if purpose == fees.STEP else "")
        )
        try:
            self.formula.show_text(self._line().formula, Tone.INFO)
        except Refused:
            self.formula.show_text("")

    def save(self) -> None:
        line = self._line()
        if self.fields.editor("measure").value() and not line.rate:
            raise Refused(Problem("Enter the rate.", "rate"))
        self._on_save(line)
        self.accept()

    def _line(self) -> FeeLine:
        shown = {k: v for k, v in self.fields.values().items() if self.fields.is_shown(k)}
        line = FeeLine(**{name: value for name, value in shown.items() if value is not None})
        if line.step and not line.name:
            line = replace(line, name=f"{self._pack.kinds[line.step].label}: fee")
        refuse_if_any(line_problems(self._pack, line))
        return line.labeled(fee_facts(self._pack, line.step))


class SchedulePanel(QWidget):
    """The body of the fee schedule form."""

    adoption: FieldSet
    lines: LineList
    sample: FieldSet
    results: LineList
    add_button: QPushButton
    edit_button: QPushButton
    remove_button: QPushButton

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "fee_schedule", SchedulePanel)


class FeeScheduleForm(FormDialog):
    """A form to edit a fee schedule and try it on a sample site."""

    help_topic = HelpTopic.MONEY

    def __init__(self, parent: QWidget, desk: Desk, start: FeeSchedule) -> None:
        intro = "It applies to applications from its date on. Fees already charged never change."
        super().__init__(parent, "Fee schedule", intro, "Save the schedule", width=1100)
        self.desk = desk
        self._original_settings = desk.settings
        self._id = start.id
        self._lines = list(start.lines)
        panel = SchedulePanel()
        self.panel = panel
        self.body.addWidget(panel)
        for name, spec in specs_of(FeeSchedule).items():
            panel.adoption.add(name, spec, desk, beside=name == "resolution")
        panel.adoption.fill(start)
        specs = facts.site_specs(desk.rules.pack)
        for index, name in enumerate(dict.fromkeys([*_SAMPLE_FIELDS, *specs])):
            panel.sample.add(name, specs[name], desk, beside=index % 2 == 1)
        self._sample_names = list(specs)
        panel.sample.fill(Site(Decimal(65_340), estimated_cost=Decimal(100_000), months=Decimal(6)))
        panel.add_button.clicked.connect(lambda: self._edit(None))
        panel.edit_button.clicked.connect(lambda: self._edit(panel.lines.value))
        panel.lines.opened.connect(self._edit)
        panel.remove_button.clicked.connect(self._remove)

    def follow_input(self) -> None:
        panel = self.panel
        panel.lines.show_lines(lines_of(self._lines), "Add a line for each fee.", pick=True)
        for button in (panel.edit_button, panel.remove_button):
            button.setEnabled(bool(self._lines))
        used = {*_SAMPLE_FIELDS, *(fact for line in self._lines for fact in line.facts)}
        for name in self._sample_names:
            panel.sample.set_shown(name, name in used)
        values, problems = panel.sample.read()
        site = facts.site_with(Site(), self.desk.rules.pack, values)
        draft = FeeSchedule(
            since=self.desk.today, resolution="this schedule", lines=tuple(self._lines)
        )
        purposes = (
            []
            if problems
            else [p for p in PURPOSES if any(x.purpose == p != fees.STEP for x in self._lines)]
        )
        quotes = (fees.quote(draft, purpose, site) for purpose in purposes)
        results = [
            Line(
                PURPOSES[quote.purpose],
                detail=quote.calculation.replace(f"({draft.citation})", "") or str(quote),
                trail=NOT_SET if quote.total is None else formatting.dollars(quote.total),
            )
            for quote in quotes
        ]
        panel.results.show_lines(results, "What this site would pay shows here.")

    def check_fields(self) -> None:
        """Skip the check: the sample site is not saved, so an error in it must not block saving."""

    def save(self) -> None:
        schedule = FeeSchedule(**self.panel.adoption.values(), lines=tuple(self._lines))
        schedules.save(self.desk, self._original_settings, replace(schedule, id=self._id))
        self.accept()

    def _edit(self, index: int | None) -> None:
        def on_save(line: FeeLine) -> None:
            if index is None:
                self._lines.append(line)
            else:
                self._lines[index] = line
            self.note_edit()

        line = FeeLine() if index is None else self._lines[index]
        FeeLineForm(self, self.desk, line, on_save).start()

    def _remove(self) -> None:
        del self._lines[self.panel.lines.value]
        self.note_edit()
