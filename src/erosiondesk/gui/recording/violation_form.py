"""Recording a violation, from a finding or a missed duty if there is one."""

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import CheckBoxList, Choice
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.recording.event_form import EventForm
from erosiondesk.law import events as ev
from erosiondesk.law.explain.ladder import PossibleViolation, possible_violations
from erosiondesk.office.cases import suggestions


class ViolationForm(EventForm):
    help_topic = HelpTopic.ENFORCEMENT

    wide = 600

    def add_own_fields(self) -> None:
        specs = ev.own_specs(self.kind)
        provisions = {"": "Choose one"} | suggestions.choices(self.desk, self.case, self.kind)[
            "provision"
        ]
        self.fields.add("through", specs["through"], self.desk, beside=True)
        self.fields.add(
            "provision",
            replace(specs["provision"], field_type=FieldType.CHOICE, choices=provisions),
        )
        self.fields.add("responsible", specs["responsible"], self.desk, beside=True)
        self.fields.add(
            "convicted_on",
            specs["convicted_on"],
            self.desk,
            note="A recent conviction raises the forfeiture range.",
        )
        self.fields.set_shown(
            "convicted_on", any(r.repeat_months for r in self.desk.rules.pack.forfeiture)
        )
        self.fields.add("evidence", specs["evidence"])
        self._visits, self._ticks = (
            [e for e in self.case.events if isinstance(e, ev.VillageInspection)],
            CheckBoxList(),
        )
        self._ticks.offer({visit.on: _said(visit) for visit in self._visits})
        self._ticks.set_value([v.on for v in self._visits if _found_fault(v)])
        self.fields.add("visits", specs["visits"], editor=self._ticks)
        self._leads, self._source = (
            [] if self.entry else possible_violations(self.case.assessment, self.desk.now),
            Choice(),
        )
        self._source.offer([(None, "Something else"), *((lead, lead.text) for lead in self._leads)])
        self._source.changed.connect(self._follow_lead)
        self.body.insertWidget(0, sources := FieldSet())
        sources.add("source", FieldSpec("Based on", FieldType.LIST), editor=self._source)
        sources.setVisible(bool(self._leads))

    def start_from(self, wanted: PossibleViolation | str) -> None:
        """From that lead, or from the newest missed duty of that clock."""
        self._source.set_value(
            next((each for each in self._leads if wanted in (each, each.clock)), None)
        )
        self.start()

    def follow_input(self) -> None:
        values = self.fields.read()[0]
        first, last = values.get("on") or self.desk.today, values.get("through") or self.desk.today
        during = {visit.on: _said(visit) for visit in self._visits if first <= visit.on <= last}
        self._ticks.offer(during)
        self.fields.set_shown("visits", bool(during))
        super().follow_input()

    def _follow_lead(self) -> None:
        if lead := self._source.value():
            said = {"on": lead.first, "through": lead.through, "provision": lead.provision}
            self.fields.fill(said | {"evidence": f"{lead.text}."})


def _said(visit: ev.VillageInspection) -> str:
    return f"{formatting.full_date(visit.on)}: {ev.VISITS[visit.visit].lower()} visit"


def _found_fault(visit: ev.VillageInspection) -> bool:
    return any(finding.result != "good" for finding in visit.findings)
