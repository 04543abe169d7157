"""The forms that change a setting. Each previews the deadlines it would move before it saves."""

from collections.abc import Collection
from datetime import date
from functools import partial

from msgspec.structs import asdict, replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import CheckBoxList
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.settings.office_hours_editor import OfficeHoursEditor
from erosiondesk.gui.settings.place_fields import PlaceFields
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.law.calendar.calendar import Closure
from erosiondesk.law.rules.figures import Figures, open_figures
from erosiondesk.law.rules.pack import Pack
from erosiondesk.law.rules.readings import Reading, Ruling
from erosiondesk.office.config import configure
from erosiondesk.office.config.configure import CaseConsequence
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import PARTS, AccountingSettings, Settings

_MAX_CONSEQUENCES_SHOWN = 200
_CLOSURE_KINDS = {
    "holiday": "A holiday, which extends deadlines counted across it",
    "unplanned": "Unplanned, like a snow day, which changes no deadlines",
}


def figure_fields(pack: Pack, only: Collection[str] = ()) -> FieldSet:
    """The fields for the figures that the pack leaves to the village: all, or those in `only`."""
    fields = FieldSet()
    figures = [each for each in open_figures(pack) if each.id in only or not only]
    for index, figure in enumerate(figures):
        note = f"{figure.summary} ({figure.citation})"
        fields.add(figure.id, specs_of(Figures)[figure.id], note=note, beside=index % 2 == 1)
    return fields


class SettingForm(FormDialog):
    """The base of the settings forms. A subclass overrides `edited`.

    If the change would move any deadlines, the first press of Save lists them, and the second
    saves.
    """

    verb = "Save"

    def __init__(
        self, parent: QWidget, desk: Desk, heading: str, intro: str = "", width: int = 680
    ) -> None:
        super().__init__(parent, heading, intro, width=width)
        self.desk = desk
        #: The settings as they were when the form opened.
        self.original = desk.settings
        self.consequences = LineList(self)
        self.consequences.setAccessibleName("Deadlines that would change")
        self.consequences.setMinimumHeight(200)

    def edited(self) -> Settings:
        """The settings with this form's changes applied."""
        raise NotImplementedError

    def start(self) -> None:
        self.body.addWidget(self.consequences, 1)
        self.body.addStretch()
        super().start()

    def follow_input(self) -> None:
        self.consequences.hide()
        self.save_button.setText(self.verb)

    def save(self) -> None:
        new = self.edited()
        if self.consequences.isHidden():
            self.work(
                "Checking which deadlines change…",
                partial(configure.preview, self.desk, new),
                self._show_consequences,
            )
        else:
            self._commit()

    def _show_consequences(self, consequences: list[CaseConsequence]) -> None:
        if not consequences:
            self._commit()
            return
        total = formatting.counted(len({each.case for each in consequences}), "case")
        lines = [
            Line(each.case, detail=str(each.consequence))
            for each in consequences[:_MAX_CONSEQUENCES_SHOWN]
        ]
        self.consequences.show_lines([heading(f"This changes {total}"), *lines])
        self.consequences.show()
        self.save_button.setText(f"{self.verb} and change these deadlines")
        self.grow_to_fit()
        self.scroller.ensureWidgetVisible(self.consequences)

    def _commit(self) -> None:
        save = partial(configure.save, self.desk, self.edited())
        self.work("Saving…", save, lambda _: self.accept())


class VillageForm(SettingForm):
    """A form for the village's name, kind, place and permit numbering."""

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "The office")
        self.fields = PlaceFields(self.original.village, self.original.pack)
        self.body.addWidget(self.fields)

    def edited(self) -> Settings:
        pack = self.fields.applied_to(self.original.pack)
        rulings = {k: v for k, v in self.original.rulings.items() if k in pack.readings}
        return replace(self.original, village=self.fields.village(), pack=pack, rulings=rulings)


class PartsForm(SettingForm):
    """A form that hides the parts of the program that the office has no use for."""

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        intro = (
            "What you uncheck is hidden. Nothing is deleted, and Today still shows every deadline."
        )
        super().__init__(parent, desk, "What we use", intro, width=480)
        self._boxes = CheckBoxList()
        self._boxes.offer(PARTS)
        self._boxes.set_value(filter(self.original.uses, PARTS))
        self.add_fields().add("parts", FieldSpec("We use", FieldType.LIST), editor=self._boxes)

    def edited(self) -> Settings:
        used = self._boxes.value()
        return replace(self.original, unused=tuple(part for part in PARTS if part not in used))


class AccountingForm(SettingForm):
    """A form for receipt numbering and account codes."""

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(
            parent, desk, "Receipts and accounts", "A fee's account is in its schedule."
        )
        self.fields = self.add_fields()
        self.fields.add_compactly(specs_of(AccountingSettings), short=36)
        self.fields.fill(self.original.books)

    def edited(self) -> Settings:
        return replace(self.original, books=AccountingSettings(**self.fields.values()))


class FiguresForm(SettingForm):
    """A form for the figures that the ordinance leaves to the village."""

    def __init__(self, parent: QWidget, desk: Desk, only: Collection[str] = ()) -> None:
        super().__init__(
            parent,
            desk,
            "Figures that we set",
            "A figure left blank stays “not set”.",
        )
        self.fields = figure_fields(self.original.pack, only)
        self.body.addWidget(self.fields)
        self.fields.fill(self.original.figures)
        self.effective_date = self.add_fields()
        note = (
            "Earlier costs and offenses keep the figures they had. "
            "Clear this date to correct a mistake."
        )
        self.effective_date.add(
            "since", FieldSpec("A change applies from", FieldType.DATE, "Always"), desk, note=note
        )
        self._has_default_date = False

    def follow_input(self) -> None:
        """Default the effective date to today the first time an existing figure is changed.

        Filling in a blank figure applies to the past too, but changing a figure should not.
        """
        super().follow_input()
        before = asdict(self.original.figures)
        is_altered = any(before[k] not in (None, v) for k, v in self.fields.read()[0].items())
        if is_altered and not self._has_default_date:
            self._has_default_date = True
            self.effective_date.fill({"since": self.desk.today})

    def edited(self) -> Settings:
        figures = replace(self.original.figures, **self.fields.values())
        if figures == self.original.figures:
            return self.original
        return self.original.with_figures(figures, self.effective_date.values()["since"])


class OfficeHoursForm(SettingForm):
    """A form for the days the village hall is open, and its yearly holidays."""

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Open days and yearly holidays")
        self.editor = OfficeHoursEditor()
        self.editor.fill(self.original.calendar.schedules[-1])
        self.editor.changed.connect(self.note_edit)
        self.body.addWidget(self.editor)
        self.fields = self.add_fields()
        note = (
            "Earlier days keep the calendar they had. "
            "Clear this date to correct a mistake made during setup."
        )
        self.fields.add(
            "since", FieldSpec("Applies from", FieldType.DATE, "Always"), desk, note=note
        )
        self.fields.fill({"since": max(desk.today, self.original.calendar.schedules[-1].since)})

    def edited(self) -> Settings:
        schedule = replace(self.editor.schedule(), since=self.fields.values()["since"] or date.min)
        return replace(self.original, calendar=self.original.calendar.with_schedule(schedule))


class AddClosureForm(SettingForm):
    """A form that adds one closed day to the calendar."""

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Add a closed day")
        self.fields = self.add_fields()
        self.fields.add("on", FieldSpec("Date", FieldType.DATE, required=True, upcoming=True), desk)
        self.fields.add("name", FieldSpec("Closed for", required=True), beside=True)
        self.fields.add(
            "kind",
            FieldSpec("Type of closure", FieldType.CHOICE, required=True, choices=_CLOSURE_KINDS),
        )

    def edited(self) -> Settings:
        values = self.fields.values()
        calendar = self.original.calendar
        closure = Closure(values["on"], values["name"], planned=values["kind"] == "holiday")
        return replace(
            self.original, calendar=calendar.with_closures([*calendar.closures, closure])
        )


class RemoveClosureForm(SettingForm):
    """A form that removes one closed day from the calendar."""

    verb = "Remove"

    def __init__(self, parent: QWidget, desk: Desk, closure: Closure) -> None:
        intro = f"{closure.name}, {formatting.full_date(closure.on)}"
        super().__init__(parent, desk, "Remove a closed day", intro)
        self._closure = closure

    def edited(self) -> Settings:
        rest = [each for each in self.original.calendar.closures if each != self._closure]
        return replace(self.original, calendar=self.original.calendar.with_closures(rest))


class RulingForm(SettingForm):
    """A form that records how the village interprets an ambiguous part of the ordinance."""

    def __init__(self, parent: QWidget, desk: Desk, reading: Reading) -> None:
        super().__init__(parent, desk, "Record our choice", reading.question)
        self._reading = reading
        self.fields = self.add_fields()
        self.fields.add(
            "choice",
            FieldSpec(
                "Our interpretation", FieldType.CHOICE, required=True, choices=reading.choices
            ),
        )
        self.fields.add_all(specs_of(Ruling), desk)
        self.fields.fill(self.original.rulings.get(reading.id, {"on": desk.today}))

    def edited(self) -> Settings:
        ruling = Ruling(**self.fields.values())
        return replace(self.original, rulings=self.original.rulings | {self._reading.id: ruling})
