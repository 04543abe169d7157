"""The forms that act on several lots at once, and the one that makes a case a lot."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec import NODEFAULT
from msgspec.structs import fields, replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.gui.forms.editors import TextEdit
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.money.money_form import act_on_one
from erosiondesk.gui.money.surety_forms import in_words
from erosiondesk.gui.widgets import messages
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, search
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.lots import lots
from erosiondesk.office.lots.lots import LotSummary
from erosiondesk.office.money import sureties
from erosiondesk.office.money.ledger import AMOUNT, ON
from erosiondesk.problems import Problem, Refused

Lots = Sequence[LotSummary]
#: Opens a form for the chosen lots of a developer's case.
LotsForm = Callable[[QWidget, Desk, Case, Lots], None]
_MOST_NAMED = 12


def record(
    kind: type[ev.Event], parent: QWidget, desk: Desk, developer: Case, chosen: Lots
) -> None:
    def save(values: dict[str, Any]) -> None:
        lots.record_on_each(desk, chosen, kind(**values))

    specs = {"on": replace(ON, label=kind.date_label), **ev.own_specs(kind)}
    values = {f.name: f.default for f in fields(kind) if f.default is not NODEFAULT}
    RecordForm(
        parent,
        desk,
        kind.action.replace("this lot", "the lots"),
        specs,
        save,
        values=values | {"on": desk.today},
        intro=_named(chosen),
        verb="Record",
    ).start()


def share_out(parent: QWidget, desk: Desk, developer: Case, chosen: Lots) -> None:
    held = (each for each in sureties.of_case(desk, developer) if each.share.held)
    act_on_one(
        parent,
        desk,
        "Share out a surety",
        options=[(each, in_words(each)) for each in held],
        if_none=f"No surety is held on {developer.plain_title}. Record it on its Money tab.",
        specs={"amount": replace(AMOUNT, label="Each lot's share")},
        save=lambda holding, values: lots.share_out(desk, holding, chosen, **values),
        intro=f"{_named(chosen)}. Each share is moved from the developer's case.",
    )


def take_out(parent: QWidget, desk: Desk, developer: Case, chosen: Lots) -> None:
    question = (
        f"Take {_named(chosen)} out of {developer.plain_title}?\n\n"
        "A lot on which nothing has been recorded is removed. Any other stays as a case of "
        "its own, and no longer counts as ever having been under the developer's permit."
    )
    messages.ask(
        parent.window(), question, "Take out", "Cancel", partial(lots.take_out, desk, chosen)
    )


#: What can be done with the selected lots, by menu label.
ON_LOTS: dict[str, LotsForm] = {
    "Sell to a builder…": partial(record, ev.Transferred),
    "Put under the developer's permit…": partial(record, ev.PutUnderDevelopersPermit),
    "Share out a surety…": share_out,
    "Record the start of work…": partial(record, ev.WorkStarted),
    "Record final stabilization…": partial(record, ev.FinalStabilization),
    "Take out of the development…": take_out,
}


class AttachForm(FormDialog):
    """The form that makes an existing case a lot, or that moves or renumbers a lot."""

    help_topic = HelpTopic.LOTS

    def __init__(self, parent: QWidget, desk: Desk, case: Case) -> None:
        super().__init__(parent, "Make it a lot of a development", case.title)
        self._desk = desk
        self._case = case
        self.fields = self.add_fields()
        spec = FieldSpec("The developer's case", hint="Type its name or number", required=True)
        self.fields.add("development", spec, editor=TextEdit(spec.hint, self._suggest))
        self.fields.add("label", FieldSpec("Lot", hint="7, or Outlot A", required=True))
        self.body.addStretch()
        if lot := case.lot:
            self.fields.fill({"development": lot.developer.plain_title, "label": lot.label})

    def save(self) -> None:
        values = self.fields.values()
        number = values["development"].partition(" · ")[0]
        if not (developer := cases.by_number(self._desk, number)):
            raise Refused(
                Problem("Pick the case from the list, or type its number.", "development")
            )
        lots.attach(self._desk, self._case, developer, values["label"])
        self.accept()

    def _suggest(self, typed: str) -> list[str]:
        found = search.find(self._desk, typed).best
        return [
            r.title[r.title.index(r.number) :]
            for r in found
            if r.case_id not in (None, self._case.id)
        ]


def _named(chosen: Lots) -> str:
    if len(chosen) > _MOST_NAMED:
        return formatting.counted(len(chosen), "lot")
    return formatting.listed(lot.label for lot in chosen)
