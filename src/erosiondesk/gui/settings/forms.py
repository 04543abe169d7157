"""The forms that change a setting. Each shows the deadlines that it would move before it saves."""

from collections.abc import Collection
from datetime import date
from functools import partial

from msgspec.structs import asdict, replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.settings.office_hours_editor import OfficeHoursEditor
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.law.calendar.calendar import Closure
from erosiondesk.law.rules.figures import Figures, open_figures
from erosiondesk.law.rules.pack import Pack
from erosiondesk.law.rules.readings import Reading, Ruling
from erosiondesk.office.config import configure
from erosiondesk.office.config.configure import CaseConsequence
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import AccountingSettings, Settings, Village

_MOST_MOVES_SHOWN = 200
_CLOSURE_KINDS = {
    "holiday": "A holiday, which extends deadlines counted across it",
    "unplanned": "Unplanned, like a snow day, which changes no deadlines",
}


def figure_fields(pack: Pack, only: Collection[str] = ()) -> FieldSet:
    fields = FieldSet()
    for place, figure in enumerate(
        each for each in open_figures(pack) if each.id in only or not only
    ):
        note = f"{figure.summary} ({figure.citation})"
        fields.add(figure.id, specs_of(Figures)[figure.id], note=note, beside=place % 2 == 1)
    return fields


class SettingForm(FormDialog):
    """The first press of Save stops to show what moves, if anything does."""

    verb = "Save"

    def __init__(self, parent: QWidget, desk: Desk, heading: str, intro: str = "") -> None:
        super().__init__(parent, heading, intro, width=680)
        self.desk, self.seen = desk, desk.settings
        self.consequences = LineList(self)
        self.consequences.setAccessibleName("Deadlines that would change")
        self.consequences.setMinimumHeight(200)

    def edited(self) -> Settings:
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
                self._show,
            )
        else:
            self._commit()

    def _show(self, consequences: list[CaseConsequence]) -> None:
        if not consequences:
            self._commit()
            return
        total = formatting.counted(len({each.case for each in consequences}), "case")
        lines = [
            Line(each.case, detail=str(each.move)) for each in consequences[:_MOST_MOVES_SHOWN]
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
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "The village")
        self.fields = self.add_fields()
        self.fields.add_all(specs_of(Village))
        self.fields.fill(self.seen.village)

    def edited(self) -> Settings:
        return replace(self.seen, village=Village(**self.fields.values()))


class AccountingForm(SettingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(
            parent, desk, "Receipts and accounts", "A fee's account is in its schedule."
        )
        self.fields = self.add_fields()
        self.fields.add_all(specs_of(AccountingSettings))
        self.fields.fill(self.seen.books)

    def edited(self) -> Settings:
        return replace(self.seen, books=AccountingSettings(**self.fields.values()))


class FiguresForm(SettingForm):
    def __init__(self, parent: QWidget, desk: Desk, only: Collection[str] = ()) -> None:
        super().__init__(
            parent, desk, "Figures left to the village", "A figure left blank stays “not set”."
        )
        self.fields = figure_fields(self.seen.pack, only)
        self.body.addWidget(self.fields)
        self.fields.fill(self.seen.figures)
        self.dated = self.add_fields()
        note = (
            "Earlier costs and offenses keep the figures they had. "
            "Clear this date to correct a mistake."
        )
        self.dated.add(
            "since", FieldSpec("A change applies from", FieldType.DATE, "Always"), desk, note=note
        )
        self._is_dated = False

    def follow_input(self) -> None:
        """Filling a blank reaches back, but changing a figure should not."""
        super().follow_input()
        was = asdict(self.seen.figures)
        is_altered = any(was[k] not in (None, v) for k, v in self.fields.read()[0].items())
        if is_altered and not self._is_dated:
            self._is_dated = True
            self.dated.fill({"since": self.desk.today})

    def edited(self) -> Settings:
        figures = replace(self.seen.figures, **self.fields.values())
        if figures == self.seen.figures:
            return self.seen
        return self.seen.with_figures(figures, self.dated.values()["since"])


class OfficeHoursForm(SettingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Open days and yearly holidays")
        self.editor = OfficeHoursEditor()
        self.editor.fill(self.seen.calendar.schedules[-1])
        self.editor.changed.connect(self.note_edit)
        self.body.addWidget(self.editor)
        self.fields = self.add_fields()
        note = (
            "Earlier days keep the calendar they had. "
            "Clear this date to correct a mistake made at set-up."
        )
        self.fields.add(
            "since", FieldSpec("Applies from", FieldType.DATE, "Always"), desk, note=note
        )
        self.fields.fill({"since": max(desk.today, self.seen.calendar.schedules[-1].since)})

    def edited(self) -> Settings:
        schedule = replace(self.editor.schedule(), since=self.fields.values()["since"] or date.min)
        return replace(self.seen, calendar=self.seen.calendar.with_schedule(schedule))


class AddClosureForm(SettingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Add a closed day")
        self.fields = self.add_fields()
        self.fields.add("on", FieldSpec("Date", FieldType.DATE, required=True, upcoming=True), desk)
        self.fields.add("name", FieldSpec("Closed for", required=True), beside=True)
        self.fields.add(
            "kind", FieldSpec("Delivery", FieldType.CHOICE, required=True, choices=_CLOSURE_KINDS)
        )

    def edited(self) -> Settings:
        values, calendar = self.fields.values(), self.seen.calendar
        closure = Closure(values["on"], values["name"], planned=values["kind"] == "holiday")
        return replace(self.seen, calendar=calendar.with_closures([*calendar.closures, closure]))


class RemoveClosureForm(SettingForm):
    verb = "Remove"

    def __init__(self, parent: QWidget, desk: Desk, closure: Closure) -> None:
        intro = f"{closure.name}, {formatting.full_date(closure.on)}"
        super().__init__(parent, desk, "Remove a closed day", intro)
        self._closure = closure

    def edited(self) -> Settings:
        rest = [each for each in self.seen.calendar.closures if each != self._closure]
        return replace(self.seen, calendar=self.seen.calendar.with_closures(rest))


class RulingForm(SettingForm):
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
        self.fields.fill(self.seen.rulings.get(reading.id, {"on": desk.today}))

    def edited(self) -> Settings:
        ruling = Ruling(**self.fields.values())
        return replace(self.seen, rulings=self.seen.rulings | {self._reading.id: ruling})
