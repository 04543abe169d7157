"""The forms that change a setting. Each shows the deadlines that it would move before it saves."""

from collections.abc import Collection
from datetime import date
from functools import partial

from msgspec.structs import asdict, replace
from PySide6.QtWidgets import QWidget

from erosiondesk.gui.settings.schedule_editor import ScheduleEditor
from erosiondesk.gui.widgets.field_set import FieldSet
from erosiondesk.gui.widgets.form_dialog import FormDialog
from erosiondesk.gui.widgets.line_list import Line, LineList, heading
from erosiondesk.law import words
from erosiondesk.law.asks import Ask, Shape, asks_of
from erosiondesk.law.calendar import Closure
from erosiondesk.law.figures import Figures, open_figures
from erosiondesk.law.pack import Pack
from erosiondesk.law.readings import Reading, Ruling
from erosiondesk.office import configure
from erosiondesk.office.configure import CaseMove
from erosiondesk.office.desk import Desk
from erosiondesk.office.settings import Books, Settings, Village

_MOST_MOVES_SHOWN = 200
_CLOSURE_KINDS = {
    "holiday": "A holiday: it moves the deadlines that count across it",
    "unplanned": "Unplanned, like a snow day: it moves nothing",
}


def figure_fields(pack: Pack, only: Collection[str] = ()) -> FieldSet:
    fields = FieldSet()
    for place, figure in enumerate(
        each for each in open_figures(pack) if each.id in only or not only
    ):
        note = f"{figure.summary} ({figure.citation})"
        fields.add(figure.id, asks_of(Figures)[figure.id], note=note, beside=place % 2 == 1)
    return fields


class SettingForm(FormDialog):
    """The first press of Save stops to show what moves, if anything does."""

    verb = "Save"

    def __init__(self, parent: QWidget, desk: Desk, heading: str, intro: str = "") -> None:
        super().__init__(parent, heading, intro, width=680)
        self.desk, self.seen = desk, desk.settings
        self.moves = LineList(self)
        self.moves.setAccessibleName("What this moves")
        self.moves.setMinimumHeight(200)

    def edited(self) -> Settings:
        raise NotImplementedError

    def start(self) -> None:
        self.body.addWidget(self.moves, 1)
        self.body.addStretch()
        super().start()

    def follow_input(self) -> None:
        self.moves.hide()
        self.save_button.setText(self.verb)

    def save(self) -> None:
        new = self.edited()
        if self.moves.isHidden():
            self.work(
                "Checking what moves…", partial(configure.preview, self.desk, new), self._show
            )
        else:
            self._commit()

    def _show(self, moves: list[CaseMove]) -> None:
        if not moves:
            self._commit()
            return
        total = words.counted(len({each.case for each in moves}), "case")
        lines = [Line(each.case, detail=str(each.move)) for each in moves[:_MOST_MOVES_SHOWN]]
        self.moves.show_lines([heading(f"This changes {total}"), *lines])
        self.moves.show()
        self.save_button.setText(f"{self.verb} and move these")
        self.grow_to_fit()
        self.scroller.ensureWidgetVisible(self.moves)

    def _commit(self) -> None:
        save = partial(configure.save, self.desk, self.edited())
        self.work("Saving…", save, lambda _: self.accept())


class VillageForm(SettingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "The village")
        self.fields = self.add_fields()
        self.fields.add_all(asks_of(Village))
        self.fields.fill(self.seen.village)

    def edited(self) -> Settings:
        return replace(self.seen, village=Village(**self.fields.values()))


class BooksForm(SettingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(
            parent, desk, "Receipts and accounts", "A fee's account is in its schedule."
        )
        self.fields = self.add_fields()
        self.fields.add_all(asks_of(Books))
        self.fields.fill(self.seen.books)

    def edited(self) -> Settings:
        return replace(self.seen, books=Books(**self.fields.values()))


class FiguresForm(SettingForm):
    def __init__(self, parent: QWidget, desk: Desk, only: Collection[str] = ()) -> None:
        super().__init__(
            parent, desk, "Figures left to the village", "One left blank stays “not set”."
        )
        self.fields = figure_fields(self.seen.pack, only)
        self.body.addWidget(self.fields)
        self.fields.fill(self.seen.figures)
        self.dated = self.add_fields()
        note = "Earlier costs and offenses keep the figures they had. Clear this to mend a mistake."
        self.dated.add("since", Ask("A change applies from", Shape.DATE, "Always"), desk, note=note)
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


class ScheduleForm(SettingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Open days and yearly holidays")
        self.editor = ScheduleEditor()
        self.editor.fill(self.seen.calendar.schedules[-1])
        self.editor.changed.connect(self.note_edit)
        self.body.addWidget(self.editor)
        self.fields = self.add_fields()
        note = (
            "Earlier days keep the calendar they had. Clear this to mend a mistake made at set-up."
        )
        self.fields.add("since", Ask("Applies from", Shape.DATE, "Always"), desk, note=note)
        self.fields.fill({"since": max(desk.today, self.seen.calendar.schedules[-1].since)})

    def edited(self) -> Settings:
        schedule = replace(self.editor.schedule(), since=self.fields.values()["since"] or date.min)
        return replace(self.seen, calendar=self.seen.calendar.with_schedule(schedule))


class AddClosureForm(SettingForm):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Add a closed day")
        self.fields = self.add_fields()
        self.fields.add("on", Ask("Date", Shape.DATE, required=True, ahead=True), desk)
        self.fields.add("name", Ask("Closed for", required=True), beside=True)
        self.fields.add("kind", Ask("It is", Shape.CHOICE, required=True, choices=_CLOSURE_KINDS))

    def edited(self) -> Settings:
        values, calendar = self.fields.values(), self.seen.calendar
        closure = Closure(values["on"], values["name"], planned=values["kind"] == "holiday")
        return replace(self.seen, calendar=calendar.with_closures([*calendar.closures, closure]))


class RemoveClosureForm(SettingForm):
    verb = "Remove"

    def __init__(self, parent: QWidget, desk: Desk, closure: Closure) -> None:
        intro = f"{closure.name}, {words.full_date(closure.on)}"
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
            "choice", Ask("We read it as", Shape.CHOICE, required=True, choices=reading.choices)
        )
        self.fields.add_all(asks_of(Ruling), desk)
        self.fields.fill(self.seen.rulings.get(reading.id, {"on": desk.today}))

    def edited(self) -> Settings:
        ruling = Ruling(**self.fields.values())
        return replace(self.seen, rulings=self.seen.rulings | {self._reading.id: ruling})
