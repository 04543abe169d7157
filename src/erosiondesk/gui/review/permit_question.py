"""The question at the counter, "Do I need a permit?", answered as the facts are typed."""

from uuid import uuid4

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.field_set import FieldSet
from erosiondesk.gui.widgets.form_dialog import FormDialog
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.intake.values import split_list
from erosiondesk.law import words
from erosiondesk.law.applicability import determine, facts_asked
from erosiondesk.law.asks import Ask, Shape, asks_of
from erosiondesk.law.site import Site
from erosiondesk.office import determinations
from erosiondesk.office.desk import Desk
from erosiondesk.office.money import fees
from erosiondesk.office.records import Particulars, Party
from erosiondesk.problems import Refused

_ANSWERS = {
    "yes": ("Yes, a permit is needed.", Tone.INFO),
    "no": ("No permit is needed.", Tone.GOOD),
    "unknown": ("It cannot be told yet.", Tone.WARNING),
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
        intro = "A figure left blank is unknown, not zero."
        super().__init__(
            parent, "Do I need a permit?", intro, "Keep as a determination", width=1000
        )
        self.desk, self._token, self.panel = desk, uuid4().hex, QuestionPanel()
        self.body.addWidget(self.panel)
        asks = {name: asks_of(Site)[name] for name in facts_asked(desk.rules.pack)}
        for place, (name, ask) in enumerate(asks.items()):
            self.panel.facts.add(name, ask, beside=place % 2 == 1 and ask.shape is not Shape.FLAG)
        self.panel.who.add("applicant", Ask("Who is asking", Shape.PARTY), desk)
        self.panel.who.add("address", asks_of(Particulars)["address"], beside=True)
        self.panel.who.add("parcels", Ask("Parcel numbers"), beside=True)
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
                    str(fee) if fee.total is None else f"The fee is {words.dollars(fee.total)}.",
                ]
            )
        self.panel.answer.say(text, tone)
        in_order = sorted(found.every_ground, key=lambda ground: ground not in found.grounds)
        lines = [
            Line(
                g.text,
                g.verdict,
                words.dotted("Exemption" if g.is_exemption else "", g.note, g.citation),
                tone=_TONES[g.verdict],
            )
            for g in in_order
        ]
        self.panel.grounds.show_lines(lines)

    def save(self) -> None:
        case_id = determinations.keep(self.desk, self._particulars(), self.desk.today, self._token)
        self.accept()
        self.kept.emit(case_id)

    def _particulars(self) -> Particulars:
        who, (facts, problems) = self.panel.who.read()[0], self.panel.facts.read()
        site = Site(
            **{
                name: value
                for name, value in facts.items()
                if name not in {p.field for p in problems}
            }
        )
        parties = {"applicant": Party(who["applicant"])}
        return Particulars(
            address=who["address"], parcels=split_list(who["parcels"]), site=site, parties=parties
        )

    def _apply(self) -> None:
        try:
            self.check_fields()
        except Refused as refusal:
            self.show_refusal(refusal)
            return
        particulars = self._particulars()
        self.accept()
        self.applying.emit(particulars)
