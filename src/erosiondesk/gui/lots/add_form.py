"""The form that adds many lots at once."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import CompoundEditor, TextEdit
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.office.cases import parcels
from erosiondesk.office.cases.parcels import Parcel
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.lots import new_lots
from erosiondesk.office.lots.new_lots import NewLot, Shared
from erosiondesk.office.money import schedules
from erosiondesk.problems import Problem, Refused

_LABELS = FieldSpec("Lots", hint="1-12, 14, Outlot A")
_PARCELS = FieldSpec("Their parcels, if the county has listed them", FieldType.LIST)
_MOST_PREVIEWED = 4


class ParcelPicker(CompoundEditor):
    """A search of the county's list, with a check box for each parcel that it finds."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._shown: list[Parcel] = []
        self._box = TextEdit("Find by owner, street or number")
        self._box.setAccessibleName("Find parcels")
        self._list = QListWidget()
        self._list.setAccessibleName("Parcels found")
        self._list.setFixedHeight(132)
        self._list.hide()
        check_all = QPushButton("Check all")
        top = QHBoxLayout()
        top.addWidget(self._box, 1)
        top.addWidget(check_all)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(top)
        column.addWidget(self._list)
        self._box.changed.connect(lambda: self.set_value(self.value()))
        self._list.itemChanged.connect(self.changed)
        check_all.clicked.connect(lambda: self.set_value(self._shown))

    def value(self) -> list[Parcel]:
        """The checked parcels, in the order of their numbers."""
        states = (self._list.item(row).checkState() for row in range(len(self._shown)))
        return [
            p
            for p, state in zip(self._shown, states, strict=True)
            if state is Qt.CheckState.Checked
        ]

    def set_value(self, value: Any) -> None:
        """List what the search finds. What is checked stays listed, whatever is searched for."""
        checked = list(value)
        typed = self._box.value()
        found = parcels.matching(self._desk, typed, new_lots.MOST_AT_ONCE) if typed else []
        self._shown = sorted({*checked, *found}, key=lambda parcel: keys.sort_key(parcel.number))
        with QSignalBlocker(self._list):
            self._list.clear()
            for parcel in self._shown:
                text = formatting.dotted(parcel.number, parcel.address, parcel.owner)
                state = Qt.CheckState.Checked if parcel in checked else Qt.CheckState.Unchecked
                QListWidgetItem(text, self._list).setCheckState(state)
        self._list.setVisible(bool(self._shown))
        self.changed.emit()


class AddLotsForm(FormDialog):
    """The form that adds lots to a development, from a range or from the county's parcels."""

    help_topic = HelpTopic.LOTS

    def __init__(self, parent: QWidget, desk: Desk, developer: Case) -> None:
        intro = f"{developer.plain_title}. Each lot gets a case, with this case's people."
        super().__init__(parent, "Add lots", intro, "Add the lots", width=700)
        self._desk = desk
        self._developer = developer
        self.fields = self.add_fields()
        self.fields.add("labels", _LABELS)
        self.fields.add("parcels", _PARCELS, editor=ParcelPicker(desk))
        self.fields.set_shown("parcels", parcels.is_loaded(desk))
        specs = dict(specs_of(Shared))
        site_types = {name: name for name in schedules.site_types(desk.settings)}
        specs["site_type"] = FieldSpec(
            "Type of site", FieldType.CHOICE, "Not known", choices=site_types
        )
        for name, spec in specs.items():
            beside = name in ("on", "description", "site_type", "common_plan_sq_ft")
            self.fields.add(name, spec, desk, beside=beside)
        self.fields.set_shown("site_type", bool(site_types))
        self.fields.fill({"on": desk.today, "common_plan_sq_ft": new_lots.whole_area(developer)})
        self.follows = Banner()
        self.duplicates = Banner()
        self._checked: list[Parcel] = []
        self.aside.addWidget(self.duplicates)
        self.aside.addWidget(self.follows)
        self.aside.addStretch()

    def follow_input(self) -> None:
        permit = self.fields.value("permit")
        for name in ("on", "has_plan"):
            self.fields.set_shown(name, permit == "application")
        self._warn_of_cases_on(self.fields.value("parcels"))
        try:
            new = self._new_lots()
        except Refused:
            new = []
        names = [
            formatting.dotted(x.label, *([x.parcel.number, x.parcel.address] if x.parcel else []))
            for x in new
        ]
        if len(names) > _MOST_PREVIEWED:
            names[_MOST_PREVIEWED - 1 : -1] = ["…"]
        lines = [f"This adds {formatting.counted(len(new), 'lot')}:", *names]
        if permit == "application":
            lines.append("Each is charged its own fee, and its review starts when that is paid.")
        self.follows.show_text("\n".join(lines) if new else "", Tone.INFO)

    def save(self) -> None:
        values = self.fields.values()
        shared = {name: values[name] for name in specs_of(Shared)}
        shared["on"] = shared["on"] if self.fields.is_shown("on") else self._desk.today
        shared["site_type"] = shared["site_type"] or ""
        new = self._new_lots()
        self.work(
            "Adding the lots…",
            lambda _: new_lots.add(self._desk, self._developer, new, Shared(**shared)),
            lambda _: self.accept(),
        )

    def _warn_of_cases_on(self, chosen: list[Parcel]) -> None:
        if chosen != self._checked:
            self._checked = chosen
            found = new_lots.already_on_file(self._desk, self._developer, chosen)
            advice = "To avoid a second case, leave that lot out here, and make its case a lot."
            self.duplicates.show_text(
                "\n".join([*found[:_MOST_PREVIEWED], advice]) if found else ""
            )

    def _new_lots(self) -> list[NewLot]:
        try:
            labels = new_lots.labels_in(self.fields.value("labels"))
        except ValueError as error:
            raise Refused(Problem(str(error), "labels")) from error
        return new_lots.paired(labels, self.fields.value("parcels"))
