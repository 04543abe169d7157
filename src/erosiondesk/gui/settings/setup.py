"""The wizard that sets up a new office."""

import re
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from erosiondesk.atomic_files import must_be_new
from erosiondesk.bundled import shipped_packs
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.settings.forms import figure_fields
from erosiondesk.gui.settings.office_hours_editor import OfficeHoursEditor
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import stops_in
from erosiondesk.law.calendar.calendar import Calendar, OfficeHours
from erosiondesk.law.calendar.holidays import COMMON_CLOSURES
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.figures import Figures
from erosiondesk.office import opening
from erosiondesk.office.config import configure
from erosiondesk.office.core import officials
from erosiondesk.office.core.change import Progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.officials import Official
from erosiondesk.office.core.settings import Letterhead, Settings, Village
from erosiondesk.problems import Problem, Refused, refuse_if_any

_STEPS = (
    ("Your village", "Start from the nearest ordinance. Its rules can be amended later."),
    (
        "Your calendar",
        "Deadlines are counted on this calendar wherever the ordinance calls for it.",
    ),
    ("Your letters", "These go on what the office prints. You can add or change them later."),
    (
        "Figures left to the village",
        "Skip any you do not have. A skipped figure stays “not set”; it is never guessed.",
    ),
)
_SIGNERS = (officials.CLERK, officials.INSPECTOR, officials.ENGINEER)


class SetupPages(QStackedWidget):
    """The wizard's pages: the village, its calendar, its letters and its figures."""

    village: FieldSet
    file: QLineEdit
    browse_button: QPushButton
    pack_button: QPushButton
    schedule: OfficeHoursEditor
    hall: FieldSet
    officials: FieldSet
    figures_box: QVBoxLayout

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "setup", SetupPages)


class SetupForm(FormDialog):
    """A form of four steps that creates a new office."""

    #: The new office's `Desk`.
    office_created = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Set up a new office", _STEPS[0][1], width=700)
        self._packs = {name: load_pack(name) for name in shipped_packs()}
        self._file_is_chosen = False
        pages = SetupPages()
        self.pages = pages
        self.body.addWidget(pages)
        self._titles = {name: pack.title for name, pack in self._packs.items()}
        village = specs_of(Village)
        pages.village.add("name", village["name"])
        pages.village.add(
            "ordinance", FieldSpec("Ordinance", FieldType.CHOICE, "Choose…", choices=self._titles)
        )
        pages.village.add("numbering", village["numbering"])
        pages.village.add("prefix", village["prefix"], beside=True)
        pages.village.fill(Village(""))
        pages.schedule.fill(OfficeHours(holidays=COMMON_CLOSURES))
        self._add_letter_fields()
        self.figures = {name: figure_fields(pack) for name, pack in self._packs.items()}
        for fields in self.figures.values():
            pages.figures_box.addWidget(fields)
        pages.figures_box.addStretch()
        pages.file.textEdited.connect(self._mark_file_chosen)
        pages.browse_button.clicked.connect(self._browse)
        pages.pack_button.clicked.connect(lambda: self.attempt(self._choose_pack, checked=False))
        self.add_secondary_button("Back", lambda: self._show_step(pages.currentIndex() - 1))
        self._show_step(0)

    def follow_input(self) -> None:
        """Name the file after the village, unless the user has chosen a file."""
        if not self._file_is_chosen:
            name = re.sub(r"[^\w '-]", "", str(self.pages.village.editor("name").value()))[:60]
            folder = opening.usual_folder()
            self.pages.file.setText(
                str(folder / f"{name.strip() or 'Our village'}{opening.SUFFIX}")
            )

    def save(self) -> None:
        """Validate the steps so far and go to the next. On the last step, create the office."""
        step = self.pages.currentIndex()
        values = self.pages.village.values()
        ordinance = values.pop("ordinance")
        if ordinance is None:
            raise Refused(Problem("Choose the ordinance that your village enforces.", "ordinance"))
        path = Path(self.pages.file.text().strip()).expanduser()
        schedule = self.pages.schedule.schedule()
        must_be_new(path)
        if step > 0:
            refuse_if_any(configure.schedule_problems(schedule))
        if step < len(_STEPS) - 1:
            self._show_step(step + 1)
            return
        figures = Figures(**self.figures[ordinance].values())
        settings = Settings(
            Village(**values), self._packs[ordinance], Calendar((schedule,)), {}, figures
        )

        own_name, hall = self.pages.officials.value("own_name"), self.pages.hall.values()
        staff = officials.first_staff(self._signers(), own_name, opening.local_user())
        settings = replace(settings, letterhead=Letterhead(**hall), officials=staff)

        def create(progress: Progress) -> Desk:
            return opening.create(path, settings, opening.local_user())

        self.work("Creating the office…", create, self._finish)

    def _add_letter_fields(self) -> None:
        head, fields = specs_of(Letterhead), self.pages.officials
        self.pages.hall.add("address", replace(head["address"], label="The village hall's address"))
        self.pages.hall.add("phone", head["phone"], beside=True)
        fields.add("own_name", FieldSpec("Your own name", hint="Shown beside what you enter"))
        for position in _SIGNERS:
            title = officials.POSITIONS[position]
            fields.add(position, FieldSpec(title, hint="Who signs as this"))
            if position != officials.CLERK:
                number = FieldSpec(f"{title}'s certification number", hint="If any")
                fields.add(f"{position}_number", number, beside=True)

    def _signers(self) -> list[Official]:
        values = self.pages.officials.values()
        return [
            Official(name=values[x], position=x, certification=values.get(f"{x}_number", ""))
            for x in _SIGNERS
            if values[x]
        ]

    def _finish(self, desk: Desk) -> None:
        self.accept()
        self.office_created.emit(desk)

    def _show_step(self, step: int) -> None:
        self.pages.setCurrentIndex(step)
        ordinance = self.pages.village.editor("ordinance").value()
        is_last = step == len(_STEPS) - 1
        # Hide the figures until the last step, or they would make every page as tall as theirs.
        for name, fields in self.figures.items():
            fields.setVisible(is_last and name == ordinance)
        title, intro = _STEPS[step]
        self.heading.setText(title)
        self.intro.setText(f"Step {step + 1} of {len(_STEPS)}. {intro}")
        self.message.show_text("")
        self.other_button.setVisible(step > 0)
        self.save_button.setText("Open the office" if is_last else "Next")
        if self.isVisible():
            self.grow_to_fit()
            next(stop for stop in stops_in(self.pages) if stop.isVisible()).setFocus()

    def _choose_pack(self) -> None:
        if not (path := files.choose_to_open(self, "Choose a rule pack", files.PACK)):
            return
        name = str(path)
        pack = load_pack(name)
        choice = self.pages.village.editor("ordinance")
        self._packs[name] = pack
        self._titles[name] = f"{pack.title} ({path.name})"
        if name not in self.figures:
            self.figures[name] = figure_fields(pack)
            self.pages.figures_box.insertWidget(0, self.figures[name])
        assert isinstance(choice, Choice)
        choice.offer(self._titles.items())
        choice.set_value(name)
        self.message.show_text("\n".join(map(str, rule_ids.missing_from(pack))), Tone.WARNING)

    def _mark_file_chosen(self) -> None:
        self._file_is_chosen = True

    def _browse(self) -> None:
        file_filter = f"ErosionDesk office (*{opening.SUFFIX})"
        if path := files.choose_to_save(
            self, "Where to keep the records", self.pages.file.text(), file_filter
        ):
            self.pages.file.setText(str(path))
            self._mark_file_chosen()
