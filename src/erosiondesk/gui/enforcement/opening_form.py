"""The form that opens an enforcement case."""

from typing import Any
from uuid import uuid4

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.intake.parcel_lookup import OWNERS_ADDRESS, ParcelLookup
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.law import events as ev
from erosiondesk.law.rules.pack import in_force
from erosiondesk.law.status import ENDED
from erosiondesk.office.cases import cases, related
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import ROLES, CaseDetails, Party
from erosiondesk.office.enforcement import opening
from erosiondesk.spreadsheets.values import split_list

_SOURCES = {"complaint": "A complaint", "finding": "Our own finding at the site"}
_ROLES = ("owner", "contractor")
_MAX_EARLIER_CASES = 5


class OpeningForm(FormDialog):
    """A form for a complaint or a finding, at a site that may have no permit and no case."""

    help_topic = HelpTopic.ENFORCEMENT

    opened = Signal(int)

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        intro = "The site does not need to have a permit. One can be added to the same case later."
        super().__init__(parent, "New complaint or finding", intro, "Record it", width=860)
        self.desk = desk
        self._token = uuid4().hex
        self._target = Choice()
        self.site = FieldSet()
        self.report = FieldSet()
        self.earlier = Banner()
        lookup = ParcelLookup(desk)
        self.site.add("address", specs_of(CaseDetails)["address"], editor=lookup.address)
        self.site.add("parcels", FieldSpec("Parcel numbers"), editor=lookup.numbers, beside=True)
        for role in _ROLES:
            self.site.add(
                role, FieldSpec(ROLES[role], FieldType.PARTY), desk, beside=role != _ROLES[0]
            )
        self.site.add("owner_address", OWNERS_ADDRESS)
        lookup.fill_in(self.site.editor("owner"), self.site.editor("owner_address"))
        self.site.add("target", FieldSpec("Add it to", FieldType.LIST), editor=self._target)
        provisions = {
            p.id: desk.rules.provision_name(p.id)
            for p in in_force(desk.rules.pack.provision, desk.today)
        }
        complaint = ev.own_specs(ev.Complaint)
        self.report.add(
            "source", FieldSpec("Source", FieldType.CHOICE, required=True, choices=_SOURCES)
        )
        self.report.add("on", specs_of(ev.Event)["on"], desk, beside=True)
        self.report.add(
            "provision", FieldSpec("Provision", FieldType.CHOICE, required=True, choices=provisions)
        )
        self.report.add("about", replace(complaint["about"], label="What was seen", required=True))
        for name in ("complainant", "contact"):
            self.report.add(name, complaint[name], beside=name == "contact")
        self.report.fill({"on": desk.today})
        columns = QHBoxLayout()
        columns.setSpacing(24)
        for widgets in ((self.site, self.earlier), (self.report,)):
            column = QVBoxLayout()
            columns.addLayout(column, 1)
            for widget in widgets:
                column.addWidget(widget)
            column.addStretch()
        self.body.addLayout(columns)
        self._offered_case_ids: list[int] | None = None

    def follow_input(self) -> None:
        is_complaint = self.report.read()[0]["source"] == "complaint"
        self.report.set_shown("provision", not is_complaint)
        for name in ("complainant", "contact"):
            self.report.set_shown(name, is_complaint)
        earlier = related.related_cases(self.desk, self._case_details())
        notes = [
            f"•  {formatting.dotted(each.title, each.about)}"
            for each in earlier[:_MAX_EARLIER_CASES]
        ]
        notes += map(str, related.overdue_forfeitures(self.desk, self._case_details()))
        self.earlier.show_text("\n".join(["Earlier cases", *notes]) if notes else "", Tone.INFO)
        open_cases = {
            e.case_id: e.title for e in earlier if e.is_same_site and e.status not in ENDED
        }
        self.site.set_shown("target", bool(open_cases))
        if self._offered_case_ids != list(open_cases):
            self._offered_case_ids = list(open_cases)
            self._target.offer([*open_cases.items(), (None, "A new case")])
            self._target.setCurrentIndex(0)

    def save(self) -> None:
        details = self._case_details()
        case_id = self._target.value()
        target = cases.get(self.desk, case_id) if case_id else None
        events = opening.events_of(_report(self.report.values()), details, target)
        if target:
            opening.add_to(self.desk, target, details, events)
        else:
            case_id = opening.open_case(self.desk, details, events, self._token)
        self.accept()
        self.opened.emit(case_id)

    def _case_details(self) -> CaseDetails:
        values = self.site.read()[0]
        parties = {role: Party.named(values[role]) for role in _ROLES}
        parties["owner"] = Party.named(values["owner"], address=values["owner_address"])
        return CaseDetails(
            address=values["address"], parcels=split_list(values["parcels"]), parties=parties
        )


def _report(values: dict[str, Any]) -> ev.Complaint | opening.Finding:
    on, about = values["on"], values["about"]
    if values["source"] == "finding":
        return opening.Finding(on, values["provision"], about)
    return ev.Complaint(
        on=on, about=about, complainant=values["complainant"], contact=values["contact"]
    )
