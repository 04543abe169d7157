"""The question at the counter, "Do I need a permit?", answered as the facts are typed."""

from uuid import uuid4

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.law.review.applicability import determine, facts_asked
from erosiondesk.law.site import Site
from erosiondesk.office.cases import determinations
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.money import fees
from erosiondesk.problems import Refused
from erosiondesk.spreadsheets.values import split_list

_ANSWERS = {
    "yes": ("Yes, a permit is needed.", Tone.INFO),
    "no": ("No permit is needed.", Tone.GOOD),
    "unknown": ("Not known yet: more facts are needed.", Tone.WARNING),
}
_TONES = {"Applies": Tone.INFO, "Exempt": Tone.GOOD, "Unknown": Tone.WARNING, "No": Tone.NEUTRAL}


class QuestionPanel(QWidget):
    facts: FieldSet
    answer: Banner
    grounds: LineList
    who: FieldSet

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "permit_question", QuestionPanel)


class PermitQuestion(FormDialog):
    help_topic = HelpTopic.PERMIT_QUESTION

    kept = Signal(int)
    #: The particulars, for an application that starts from them.
    applying = Signal(object)

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        intro = "A number left blank counts as unknown, not zero."
        super().__init__(
            parent, "Do I need a permit?", intro, "Save as a determination", width=1000
        )
        self.desk, self._token, self.panel = desk, uuid4().hex, QuestionPanel()
        self.body.addWidget(self.panel)
        specs = {name: specs_of(Site)[name] for name in facts_asked(desk.rules.pack)}
        for place, (name, spec) in enumerate(specs.items()):
            self.panel.facts.add(
                name, spec, beside=place % 2 == 1 and spec.field_type is not FieldType.FLAG
            )
        self.panel.who.add("applicant", FieldSpec("Who is asking", FieldType.PARTY), desk)
        self.panel.who.add("address", specs_of(CaseDetails)["address"], beside=True)
        self.panel.who.add("parcels", FieldSpec("Parcel numbers"), beside=True)
        self.offer_also("Make it an application", self._apply)

    def follow_input(self) -> None:
        site, rules, today = self._particulars().site, self.desk.rules, self.desk.today
        found = determine(rules, site, today)
        text, tone = _ANSWERS[found.answer]
        if found.answer != "no":
            plan = rules.plan(site, today)
            needs = (
                f"{plan.wording} ({plan.citation})"
                if plan
                else "The kind of plan depends on the area."
            )
            fee = fees.quote(self.desk.settings, "application", site, today)
            text += " If one is needed:" if found.answer == "unknown" else ""
            text = "\n".join(
                [
                    text,
                    needs,
                    str(fee)
                    if fee.total is None
                    else f"The fee is {formatting.dollars(fee.total)}.",
                ]
            )
        self.panel.answer.show_text(text, tone)
        in_order = sorted(found.every_ground, key=lambda ground: ground not in found.grounds)
        lines = [
            Line(
                g.text,
                g.verdict,
                formatting.dotted("Exemption" if g.is_exemption else "", g.note, g.citation),
                tone=_TONES[g.verdict],
            )
            for g in in_order
        ]
        self.panel.grounds.show_lines(lines)

    def save(self) -> None:
        case_id = determinations.keep(self.desk, self._particulars(), self.desk.today, self._token)
        self.accept()
        self.kept.emit(case_id)

    def _particulars(self) -> CaseDetails:
        who, (facts, problems) = self.panel.who.read()[0], self.panel.facts.read()
        site = Site(
            **{
                name: value
                for name, value in facts.items()
                if name not in {p.field for p in problems}
            }
        )
        parties = {"applicant": Party(who["applicant"])}
        return CaseDetails(
            address=who["address"], parcels=split_list(who["parcels"]), site=site, parties=parties
        )

    def _apply(self) -> None:
        try:
            self.check_fields()
        except Refused as refusal:
            self.show_refusal(refusal)
            return
        details = self._particulars()
        self.accept()
        self.applying.emit(details)
