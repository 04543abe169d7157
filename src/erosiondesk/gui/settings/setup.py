"""The wizard that sets up a new office."""

import re
from datetime import date
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QVBoxLayout, QWidget

from erosiondesk.atomic_files import must_be_new
from erosiondesk.bundled import shipped_packs
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import CheckBoxList, Choice
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.settings import citations
from erosiondesk.gui.settings.forms import figure_fields
from erosiondesk.gui.settings.interview_page import InterviewPage
from erosiondesk.gui.settings.office_hours_editor import OfficeHoursEditor
from erosiondesk.gui.settings.ordinance_text import OrdinanceButton
from erosiondesk.gui.settings.place_fields import PlaceFields
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import stops_in
from erosiondesk.law.calendar.calendar import Calendar
from erosiondesk.law.packs import interview, shipped
from erosiondesk.law.packs.localizing import is_ordinance_of
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Pack
from erosiondesk.office import opening
from erosiondesk.office.config import configure, pack_files
from erosiondesk.office.core import officials
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.officials import Official
from erosiondesk.office.core.settings import Letterhead, Settings, Village
from erosiondesk.problems import Problem, Refused, refuse_if_any

_SIGNERS = (officials.CLERK, officials.INSPECTOR, officials.ENGINEER)
_GENERAL = "Another ordinance: ask me about it"
_ASKED = "Answer from your ordinance. What you leave for later is listed in Settings."
_SKIPPED = "Skip any you do not have. A skipped figure stays “not set”; it is never guessed."


class StartPanel(QWidget):
    """The part of the first step that chooses the ordinance and the file."""

    ordinance: FieldSet
    file: QLineEdit
    browse_button: QPushButton
    pack_button: QPushButton

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "setup", StartPanel)


class LettersPage(FieldSet):
    """The office's address, and who signs."""

    def __init__(self) -> None:
        super().__init__()
        head = specs_of(Letterhead)
        self.add("address", replace(head["address"], label="The office's address"))
        self.add("phone", head["phone"], beside=True)
        self.add("own_name", FieldSpec("Your own name", hint="Shown beside what you enter"))
        for position in _SIGNERS:
            title = officials.POSITIONS[position]
            self.add(position, FieldSpec(title, hint="Who signs as this"))
            if position != officials.CLERK:
                number = FieldSpec(f"{title}'s certification number", hint="If any")
                self.add(f"{position}_number", number, beside=True)

    def applied_to(self, settings: Settings) -> Settings:
        values = self.values()
        signers = [
            Official(name=values[x], position=x, certification=values.get(f"{x}_number", ""))
            for x in _SIGNERS
            if values[x]
        ]
        staff = officials.first_staff(signers, values["own_name"], opening.local_user())
        letterhead = Letterhead(address=values["address"], phone=values["phone"])
        return replace(settings, letterhead=letterhead, officials=staff)


class SetupForm(FormDialog):
    """A form of several steps that creates a new office. Which steps follows from its ordinance."""

    help_topic = HelpTopic.SETUP

    #: The new office's `Desk`.
    office_created = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Set up a new office", " ", width=720)
        self._packs = {name: pack_files.load(name) for name in (*shipped_packs(), shipped.GENERAL)}
        self._titles = {name: pack.title for name, (pack, _) in self._packs.items()}
        self._titles[shipped.GENERAL] = _GENERAL
        self._file_is_chosen = False
        self._place = PlaceFields(Village(""), shipped.general())
        self._start = StartPanel()
        self._choice, self._extras = Choice(), CheckBoxList()
        self._choice.offer([(None, "Choose…"), *self._titles.items()])
        fields = self._start.ordinance
        fields.add("ordinance", FieldSpec("Ordinance", FieldType.LIST), editor=self._choice)
        title = FieldSpec("What letters call it", hint="Example, chapter 12", required=True)
        fields.add("title", title, beside=True)
        fields.add("extras", FieldSpec("Also start from its", FieldType.LIST), editor=self._extras)
        self._start.file.textEdited.connect(self._mark_file_chosen)
        self._start.browse_button.clicked.connect(self._browse)
        self._start.pack_button.clicked.connect(
            lambda: self.attempt(self._choose_pack, checked=False)
        )
        first = QWidget()
        column = QVBoxLayout(first)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._place)
        column.addWidget(self._start)
        self._hours, self._letters = OfficeHoursEditor(), LettersPage()
        self._grid = citations.CitationGrid()
        self._ordinance_button = OrdinanceButton(self)
        #: Each step's title and introduction, by its page, in order.
        self._steps: dict[QWidget, tuple[str, str]] = {
            first: ("Your office", "Start from the nearest ordinance, or from none."),
            self._hours: (
                "Your calendar",
                "Deadlines are counted on it where the ordinance says so.",
            ),
            self._letters: (
                "Your letters",
                "These go on what you print. You can change them later.",
            ),
        }
        self._usual_steps = dict(self._steps)
        self._interview: list[InterviewPage] = []
        self._figures = FieldSet()
        self._built_for: object = None
        self._step = 0
        self.body.addWidget(self._ordinance_button, alignment=Qt.AlignmentFlag.AlignLeft)
        for page in (*self._steps, self._grid):
            self.body.addWidget(page, 100 if page is self._grid else 0)
        self.body.addStretch(1)
        self.add_secondary_button("Back", lambda: self._show_step(self._step - 1))
        self._show_step(0)

    def follow_input(self) -> None:
        """Name the file after the office, unless the user has chosen a file."""
        if not self._file_is_chosen:
            name = re.sub(r"[^\w '-]", "", self._place.value("name"))[:60].strip()
            path = opening.usual_folder() / f"{name or 'Our office'}{opening.SUFFIX}"
            self._start.file.setText(str(path))
        extras = self._packs[chosen][1] if (chosen := self._choice.value()) else pack_files.Extras()
        self._extras.offer({name: pack_files.EXTRAS[name] for name in extras.parts})
        self._start.ordinance.set_shown("extras", bool(extras.parts))
        self._start.ordinance.editor("title").setEnabled(bool(chosen) and not self._is_ours)
        if self._is_ours:
            self._start.ordinance.fill({"title": self._packs[chosen][0].title})
        elif chosen and self._start.ordinance.value("title") in self._titles.values():
            self._start.ordinance.fill({"title": ""})

    @property
    def _is_ours(self) -> bool:
        if not self._choice.value():
            return False
        pack, _ = self._packs[self._choice.value()]
        return is_ordinance_of(self._place.value("name"), pack.municipality or pack.name)

    def check_fields(self) -> None:
        if not self._choice.value():
            raise Refused(Problem("Choose the ordinance to start from.", "ordinance"))
        super().check_fields()

    def save(self) -> None:
        """Validate the steps so far and go to the next. On the last step, create the office."""
        path = Path(self._start.file.text().strip()).expanduser()
        must_be_new(path)
        if self._step == 0:
            self._build_steps()
        settings = self._settings()
        if self._step < len(self._steps) - 1:
            if list(self._steps)[self._step + 1] is self._grid:
                self._grid.show_pack(settings.pack, date.today(), settings.foreign_cites)
            self._show_step(self._step + 1)
            return
        self.work(
            "Creating the office…",
            lambda _: opening.create(path, settings, opening.local_user()),
            self._finish,
        )

    def _first_settings(self) -> Settings:
        """The settings as the first step has them."""
        source, extras = self._packs[self._choice.value()]
        village, title = self._place.village(), self._start.ordinance.value("title")
        pack = replace(self._place.applied_to(source), municipality=village.name)
        if not self._is_ours:
            pack = replace(pack, title=title, name=title.partition(",")[0])
        return pack_files.first_settings(village, pack, extras.only(self._extras.value()), source)

    def _build_steps(self) -> None:
        """Add the steps that this ordinance calls for, unless they are there already."""
        settings = self._first_settings()
        key = self._choice.value(), self._extras.value(), settings.pack.kind, self._is_ours
        if key == self._built_for:
            return
        self._built_for = key
        for page in (*self._interview, self._figures):
            page.hide()
            page.deleteLater()
        pack: Pack = settings.pack
        self._hours.fill(settings.calendar.schedules[0])
        self._interview = [InterviewPage(pack, page) for page in interview.pages(pack)]
        self._figures = figure_fields(pack)
        self._figures.fill(settings.figures)
        added: dict[QWidget, tuple[str, str]] = {x: (x.title, _ASKED) for x in self._interview}
        added[self._figures] = "Figures that you set", _SKIPPED
        for each in added:
            self.body.insertWidget(1, each)
        self._steps = self._usual_steps | added
        if not self._is_ours:
            self._steps[self._grid] = "Your citations", citations.INTRO

    def _settings(self) -> Settings:
        """The settings as the steps so far have them."""
        settings, reached = self._first_settings(), list(self._steps)[: self._step + 1]
        pack = settings.pack
        for page in (page for page in self._interview if page in reached):
            pack = page.applied_to(pack)
        if self._grid in reached:
            pack = self._grid.applied_to(pack)
        if self._figures in reached:
            settings = replace(
                settings, figures=replace(settings.figures, **self._figures.values())
            )
        if self._hours in reached:
            settings = replace(settings, calendar=Calendar((self._hours.schedule(),)))
        settings = self._letters.applied_to(replace(settings, pack=pack))
        refuse_if_any(configure.problems(settings))
        return settings

    def _finish(self, desk: Desk) -> None:
        self.accept()
        self.office_created.emit(desk)

    def _show_step(self, step: int) -> None:
        self._step = step
        current, (title, intro) = list(self._steps.items())[step]
        for page in (*self._steps, self._grid):
            page.setVisible(page is current)
        self._ordinance_button.setVisible(current not in self._usual_steps)
        self.heading.setText(title)
        self.intro.setText(f"Step {step + 1} of {len(self._steps)}. {intro}" if step else intro)
        self.message.show_text("")
        self.other_button.setVisible(step > 0)
        is_last = step and step == len(self._steps) - 1
        self.save_button.setText("Open the office" if is_last else "Next")
        if self.isVisible():
            self.grow_to_fit()
            self.scroller.verticalScrollBar().setValue(0)
            next(stop for stop in stops_in(current) if stop.isVisible()).setFocus()

    def _choose_pack(self) -> None:
        if not (path := files.choose_to_open(self, "Choose a rule pack", files.PACK)):
            return
        pack, extras = self._packs[str(path)] = pack_files.load(str(path))
        self._titles[str(path)] = f"{pack.title} ({path.name})"
        self._choice.offer([(None, "Choose…"), *self._titles.items()])
        self._choice.set_value(str(path))
        self._built_for = None
        self._place.fill({"state": pack.state, "time_zone": pack.time_zone})
        self.follow_input()
        self._extras.set_value(extras.parts)
        self.message.show_text("\n".join(map(str, rule_ids.missing_from(pack))), Tone.WARNING)

    def _mark_file_chosen(self) -> None:
        self._file_is_chosen = True

    def _browse(self) -> None:
        file_filter = f"ErosionDesk office (*{opening.SUFFIX})"
        if path := files.choose_to_save(
            self, "Where to keep the records", self._start.file.text(), file_filter
        ):
            self._start.file.setText(str(path))
            self._mark_file_chosen()
