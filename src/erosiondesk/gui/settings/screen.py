"""The Settings screen."""

from collections.abc import Iterator
from datetime import date
from functools import partial

from PySide6.QtWidgets import QPushButton, QTabWidget

from erosiondesk import formatting
from erosiondesk.fields import describe, specs_of
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.settings import forms
from erosiondesk.gui.settings.letter_forms import LetterheadForm, OfficialForm, WordingForm
from erosiondesk.gui.settings.place_fields import TIME_ZONES
from erosiondesk.gui.settings.rule_tabs import QuestionsTab, RulesTab
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.audit_lines import audit_lines
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.law.rules.figures import Figures, open_figures
from erosiondesk.law.rules.pack import NOT_SET
from erosiondesk.municipality import worded
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import AccountingSettings
from erosiondesk.office.letters import kinds


class SettingsScreen(Screen):
    """The screen that shows the office's settings, and opens the forms that change them."""

    tabs: QTabWidget
    village: LineList
    accounting: LineList
    accounting_button: QPushButton
    figures: LineList
    schedule: LineList
    closures: LineList
    rules_tab: RulesTab
    questions_tab: QuestionsTab
    changes: LineList
    letterhead: LineList
    officials: LineList
    add_official_button: QPushButton
    official_button: QPushButton
    wordings: LineList
    letterhead_button: QPushButton
    wording_button: QPushButton
    village_button: QPushButton
    parts_button: QPushButton
    figures_button: QPushButton
    schedule_button: QPushButton
    add_closure_button: QPushButton
    remove_closure_button: QPushButton

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "settings", SettingsScreen)
        self.tabs.currentChanged.connect(self._fill_tab)
        self.village_button.clicked.connect(lambda: forms.VillageForm(self, desk).start())
        self.parts_button.clicked.connect(lambda: forms.PartsForm(self, desk).start())
        self.accounting_button.clicked.connect(lambda: forms.AccountingForm(self, desk).start())
        self.figures_button.clicked.connect(lambda: forms.FiguresForm(self, desk).start())
        self.figures.opened.connect(self.figures_button.click)
        self.schedule_button.clicked.connect(lambda: forms.OfficeHoursForm(self, desk).start())
        self.add_closure_button.clicked.connect(lambda: forms.AddClosureForm(self, desk).start())
        self.remove_closure_button.clicked.connect(
            lambda: forms.RemoveClosureForm(self, desk, self.closures.value).start()
        )
        self.closures.picked.connect(lambda it: self.remove_closure_button.setEnabled(bool(it)))
        self.letterhead_button.clicked.connect(lambda: LetterheadForm(self, desk).start())
        self.add_official_button.clicked.connect(lambda: OfficialForm(self, desk).start())
        self.official_button.clicked.connect(
            lambda: OfficialForm(self, desk, self.officials.value).start()
        )
        self.officials.opened.connect(self.official_button.click)
        self.wording_button.clicked.connect(
            lambda: WordingForm(self, desk, self.wordings.value).start()
        )
        self.wordings.opened.connect(self.wording_button.click)

    def refresh(self) -> None:
        self.retitled.emit("Settings", "")
        self._fill_tab()

    def _fill_tab(self) -> None:
        """Fill the current tab. The others are filled when they are opened."""
        in_tab_order = (
            self._show_office,
            self._show_calendar,
            partial(self.rules_tab.show_rules, self.desk),
            partial(self.questions_tab.show_questions, self.desk),
            self._show_letters,
            self._show_changes,
        )
        in_tab_order[self.tabs.currentIndex()]()

    def _show_office(self) -> None:
        settings = self.desk.settings
        about = describe(settings.village) | {"Ordinance": settings.pack.title}
        zone = settings.pack.time_zone
        about["Where"] = f"{settings.pack.state}, {TIME_ZONES.get(zone, zone)} time"
        location = "A temporary file" if settings.is_demo else str(self.desk.location)
        about["Records are in"] = location
        self.village.show_lines([Line(text, name) for name, text in about.items()])
        accounting = {
            spec.label: spec.format(getattr(settings.books, name))
            for name, spec in specs_of(AccountingSettings).items()
        }
        self.accounting.show_lines(
            [Line(name, trail=text or NOT_SET) for name, text in accounting.items()]
        )
        self.figures.show_lines(
            [*self._figure_lines()],
            worded("This ordinance leaves no figures for the village to set."),
        )

    def _show_calendar(self) -> None:
        self.schedule.show_lines([*self._schedule_lines()])
        closures = [
            Line(
                c.name,
                formatting.full_date(c.on),
                trail="Holiday" if c.planned else "Unplanned",
                value=c,
            )
            for c in reversed(self.desk.settings.calendar.closures)
        ]
        self.closures.show_lines(closures, "Add a one-time holiday or a snow day.")

    def _show_letters(self) -> None:
        settings = self.desk.settings
        letterhead = [Line(text, name) for name, text in describe(settings.letterhead).items()]
        self.letterhead.show_lines(
            letterhead, worded("Add the village hall's address and phone number.")
        )
        officials = [
            Line(x.name, "", x.signature.partition("\n")[2], struck=x.has_left, value=x)
            for x in settings.officials
        ]
        self.officials.show_lines(officials, "Add whoever signs the letters.", pick=True)
        self.official_button.setEnabled(bool(officials))
        without_a_letter = {step.id for step in settings.pack.step if not step.letter_to}
        wordings = [
            Line(
                k.title,
                detail=f"Signed by {k.signer(settings)}" if k.served else "",
                trail="Our own" if k.id in settings.wording else "",
                value=k,
            )
            for k in (*kinds.under(settings.pack).values(), kinds.FEE_SCHEDULE)
            if k.id not in without_a_letter
        ]
        self.wordings.show_lines(wordings, pick=True)

    def _show_changes(self) -> None:
        self.changes.show_lines(audit_lines(audit_trail.history(self.desk, None)))

    def _figure_lines(self) -> Iterator[Line]:
        for figure in open_figures(self.desk.rules.pack):
            spec = specs_of(Figures)[figure.id]
            value = spec.format(getattr(self.desk.rules.figures, figure.id))
            tone = Tone.NEUTRAL if value else Tone.WARNING
            detail = f"{figure.summary} ({figure.citation})"
            yield Line(spec.label, value or NOT_SET, detail, tone=tone, value=figure)

    def _schedule_lines(self) -> Iterator[Line]:
        schedules = self.desk.rules.calendar.schedules
        for schedule in reversed(schedules):
            if len(schedules) > 1:
                is_first = schedule.since == date.min
                yield heading(
                    "Original calendar"
                    if is_first
                    else f"From {formatting.full_date(schedule.since)}"
                )
            week = formatting.listed(formatting.WEEKDAYS[day] for day in schedule.open_days)
            yield Line(f"Open {week}", strong=True)
            start = max(schedule.since, self.desk.today)
            years = range(start.year, start.year + 3)
            for holiday in schedule.holidays:
                days = (day for year in years for day, _ in list(holiday.days_in(year))[-1:])
                closed = next(day for day in days if day >= start)
                yield Line(holiday.name, trail=f"Next: {formatting.full_date(closed)}")
