"""Recording a violation, from a finding or a missed duty if there is one."""

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import CheckBoxList, Choice
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.recording.event_form import EventForm
from erosiondesk.law import events as ev
from erosiondesk.law.explain.possible_violations import PossibleViolation, possible_violations
from erosiondesk.office.cases import related, suggestions


class ViolationForm(EventForm):
    """The form for a violation. It can be filled in from a possible violation on record."""

    help_topic = HelpTopic.ENFORCEMENT

    form_width = 600

    def add_own_fields(self) -> None:
        specs = dict(ev.own_specs(self.kind))
        choices = suggestions.choices(self.desk, self.case, self.kind)
        provisions = {"": "Choose one"} | choices["provision"]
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
        self.fields.editor("responsible").changed.connect(self._follow_party)
        self.fields.add("evidence", specs["evidence"])
        visits = (e for e in self.case.events if isinstance(e, ev.VillageInspection))
        self._visits = [visit for visit in visits if not visit.saw_nothing]
        self._visit_boxes = CheckBoxList()
        self._visit_boxes.offer({visit.on: _visit_label(visit) for visit in self._visits})
        self.fields.add("visits", specs["visits"], editor=self._visit_boxes)
        self._candidates = (
            [] if self.entry else possible_violations(self.case.assessment, self.desk.now)
        )
        self._source = Choice()
        self._source.offer(
            [
                (None, "Something else"),
                *((candidate, candidate.text) for candidate in self._candidates),
            ]
        )
        self._source.changed.connect(self._fill_from_source)
        sources = FieldSet()
        self.body.insertWidget(0, sources)
        sources.add("source", FieldSpec("Based on", FieldType.LIST), editor=self._source)
        sources.setVisible(bool(self._candidates))

    def start_from(self, wanted: PossibleViolation | str) -> None:
        """Open the form, based on that possible violation or that clock's newest missed duty."""
        self._source.set_value(
            next((each for each in self._candidates if wanted in (each, each.clock)), None)
        )
        self.start()

    def _follow_party(self) -> None:
        """One party's conviction must not raise another's forfeiture."""
        if self.isVisible() and self.fields.is_shown("convicted_on"):
            party = self.fields.value("responsible")
            self.fields.fill({"convicted_on": related.last_judgment(self.desk, party)})

    def follow_input(self) -> None:
        values = self.fields.read()[0]
        first = values.get("on") or self.desk.today
        last = values.get("through") or self.desk.today
        during = {
            visit.on: _visit_label(visit) for visit in self._visits if first <= visit.on <= last
        }
        self._visit_boxes.offer(during)
        self.fields.set_shown("visits", bool(during))
        super().follow_input()

    def _fill_from_source(self) -> None:
        if candidate := self._source.value():
            self.fields.fill(
                {
                    "on": candidate.first,
                    "through": candidate.through,
                    "provision": candidate.provision,
                    "evidence": f"{candidate.text}.",
                    "visits": candidate.visits,
                }
            )


def _visit_label(visit: ev.VillageInspection) -> str:
    return f"{formatting.full_date(visit.on)}: {ev.VISITS[visit.visit].lower()} visit"
