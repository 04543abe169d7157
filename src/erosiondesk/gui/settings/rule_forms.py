"""Amending a rule, and answering a question about one."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.settings.forms import SettingForm
from erosiondesk.law import rule_fields, words
from erosiondesk.law.amendments import amended, withdrawn
from erosiondesk.law.asks import Ask, Shape, asks_of
from erosiondesk.law.pack import Rule
from erosiondesk.law.readings import Answer
from erosiondesk.law.rule_book import TABLES, Listed
from erosiondesk.office.desk import Desk
from erosiondesk.office.settings import Settings

#: The fields that share a row with the one before.
_BESIDE = ("met_by", "unit", "plans", "max", "repeat_max", "repeat_months", "source")
_PLACEHOLDERS = {
    "count": "{period} is filled in with the period.",
    "limit": "{limit} is filled in with the threshold.",
}


class AmendForm(SettingForm):
    help_topic = HelpTopic.RULES

    def __init__(self, parent: QWidget, desk: Desk, table: str, rule: Rule) -> None:
        super().__init__(parent, desk, "Amend a rule" if rule.id else "Add a rule", TABLES[table])
        self._table, self._rule = table, rule
        self.fields, asks = self.add_fields(), rule_fields.asks_for(rule)
        placeholders = " ".join(note for name, note in _PLACEHOLDERS.items() if name in asks)
        for name, ask in asks.items():
            note = placeholders if name == "summary" else ""
            self.fields.add(name, ask, desk, beside=name in _BESIDE, note=note)
        self.fields.fill(rule_fields.values_of(rule))
        self.dated = self.add_fields()
        note = "Earlier events keep the rule that they had. Clear this to mend a mistake."
        self.dated.add("since", Ask("Takes effect on", Shape.DATE, "Always"), desk, note=note)
        self.dated.fill({"since": max(desk.today, rule.since)})
        self.dated.add("withdraw", Ask("Withdraw this version, which is still to come", Shape.FLAG))
        self.dated.set_shown("withdraw", rule.since > desk.today)

    def edited(self) -> Settings:
        if self.dated.values()["withdraw"]:
            return replace(self.seen, pack=withdrawn(self.seen.pack, self._table, self._rule))
        new = rule_fields.with_values(self._rule, self.fields.values())
        since = self.dated.values()["since"]
        return replace(self.seen, pack=amended(self.seen.pack, self._table, self._rule, new, since))


class OrdinanceForm(SettingForm):
    help_topic = HelpTopic.RULES

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Name the ordinance", "Letters and reports use this name.")
        self.fields = self.add_fields()
        self.fields.add("title", Ask("Ordinance", hint="Our village, chapter 12", required=True))
        self.fields.fill(self.seen.pack)

    def edited(self) -> Settings:
        title = self.fields.values()["title"]
        pack = replace(self.seen.pack, title=title, name=title.partition(",")[0])
        return replace(self.seen, pack=pack)


class AnswerForm(SettingForm):
    help_topic = HelpTopic.RULES

    def __init__(self, parent: QWidget, desk: Desk, rule: Listed) -> None:
        asked = f"{words.dotted(rule.title, rule.rule.citation)}\n{rule.wording}"
        intro = f"{asked}\nIf the answer changes the rule, amend it under Rules as well."
        super().__init__(parent, desk, "Record the answer", intro)
        self._key = rule.key
        self.fields = self.add_fields()
        self.fields.add_all(asks_of(Answer), desk)
        self.fields.fill(self.seen.answers.get(rule.key, {"on": desk.today}))

    def edited(self) -> Settings:
        answer = Answer(**self.fields.values())
        return replace(self.seen, answers=self.seen.answers | {self._key: answer})
