"""The "Do I need a permit?" form."""

from uuid import uuid4

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import TextEdit
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.intake.distances import offer_distances
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.law.own_values import OWN
from erosiondesk.law.rules.applicability import determine, facts_asked
from erosiondesk.law.rules.conditions import AREA
from erosiondesk.law.rules.facts import site_specs, site_with
from erosiondesk.law.site import Site
from erosiondesk.office.cases import determinations
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.money import fees, schedules
from erosiondesk.spreadsheets.values import split_list

_ANSWERS = {
    "yes": ("Yes, a permit is needed.", Tone.INFO),
    "no": ("No permit is needed.", Tone.GOOD),
    "unknown": ("Not known yet: more facts are needed.", Tone.WARNING),
}
_TONES = {"Applies": Tone.INFO, "Exempt": Tone.GOOD, "Unknown": Tone.WARNING, "No": Tone.NEUTRAL}


class QuestionPanel(QWidget):
    """The body of the form: the site's facts beside the answer and its grounds."""

    facts: FieldSet
    answer: Banner
    grounds: LineList
    who: FieldSet

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "permit_question", QuestionPanel)


class PermitQuestion(FormDialog):
    """A form that says whether a site needs a permit, updating as the facts are typed."""

    help_topic = HelpTopic.PERMIT_QUESTION

    #: The id of the case that was saved as a determination.
    determination_saved = Signal(int)
    #: The `CaseDetails` entered so far, to start an application from.
    application_wanted = Signal(object)

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        intro = "A number left blank counts as unknown, not zero."
        super().__init__(
            parent, "Do I need a permit?", intro, "Save as a determination", width=1000
        )
        self.desk = desk
        self._token = uuid4().hex
        self.panel = QuestionPanel()
        self.body.addWidget(self.panel)
        pack, for_fees = desk.rules.pack, schedules.facts_used(desk.settings)
        asked = {AREA, *facts_asked(pack), *(name for name in for_fees if name.startswith(OWN))}
        specs = {name: spec for name, spec in site_specs(pack).items() if name in asked}
        for index, (name, spec) in enumerate(specs.items()):
            self.panel.facts.add(
                name, spec, beside=index % 2 == 1 and spec.field_type is not FieldType.FLAG
            )
        self.panel.who.add("applicant", FieldSpec("Who is asking", FieldType.PARTY), desk)
        self.panel.who.add("address", specs_of(CaseDetails)["address"], beside=True)
        self.panel.who.add("parcels", FieldSpec("Parcel numbers"), beside=True)
        parcels = self.panel.who.editor("parcels")
        assert isinstance(parcels, TextEdit)
        offer_distances(desk, self.panel.facts, parcels)
        self.add_secondary_button(
            "Make it an application", lambda: self.attempt(self._start_application)
        )

    def follow_input(self) -> None:
        site = self._case_details().site
        rules = self.desk.rules
        today = self.desk.today
        determination = determine(rules, site, today)
        text, tone = _ANSWERS[determination.answer]
        if determination.answer != "no":
            plan = rules.plan(site, today)
            plan_text = (
                f"{plan.wording} ({plan.citation})"
                if plan
                else "The kind of plan depends on a fact that is not known yet."
            )
            fee = fees.quote(self.desk.settings, "application", site, today)
            if fee.total is None:
                fee_text = str(fee)
            else:
                fee_text = f"The fee is {formatting.dollars(fee.total)}."
            if determination.answer == "unknown":
                text += " If one is needed:"
            text = "\n".join([text, plan_text, fee_text])
        self.panel.answer.show_text(text, tone)
        deciding_first = sorted(
            determination.every_ground, key=lambda ground: ground not in determination.grounds
        )
        lines = [
            Line(
                ground.text,
                ground.verdict,
                formatting.dotted(
                    "Exemption" if ground.is_exemption else "", ground.note, ground.citation
                ),
                tone=_TONES[ground.verdict],
            )
            for ground in deciding_first
        ]
        self.panel.grounds.show_lines(lines)

    def save(self) -> None:
        case_id = determinations.keep(self.desk, self._case_details(), self.desk.today, self._token)
        self.accept()
        self.determination_saved.emit(case_id)

    def _case_details(self) -> CaseDetails:
        who = self.panel.who.read()[0]
        facts, problems = self.panel.facts.read()
        invalid = {problem.field for problem in problems}
        valid = {name: value for name, value in facts.items() if name not in invalid}
        site = site_with(Site(), self.desk.rules.pack, valid)
        parties = {"applicant": Party.named(who["applicant"])}
        return CaseDetails(
            address=who["address"], parcels=split_list(who["parcels"]), site=site, parties=parties
        )

    def _start_application(self) -> None:
        details = self._case_details()
        self.accept()
        self.application_wanted.emit(details)
