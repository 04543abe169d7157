"""The forms that amend a rule, name the ordinance, and answer a question about a rule."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.settings.forms import SettingForm
from erosiondesk.law.packs import rule_fields
from erosiondesk.law.packs.amendments import amended, withdrawn
from erosiondesk.law.packs.rule_book import TABLES, ListedRule
from erosiondesk.law.rules.pack import Rule
from erosiondesk.law.rules.readings import RuleAnswer
from erosiondesk.law.rules.rules import QUOTED_FIGURE
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import Settings

#: The fields that share a row with the one before.
_BESIDE = ("met_by", "unit", "plans", "max", "repeat_max", "repeat_months", "source")
_PLACEHOLDERS = {
    "count": "{period} is filled in with the period.",
    "limit": "{limit} is filled in with the threshold.",
}


class AmendForm(SettingForm):
    """A form to add or amend a rule, or to withdraw a version that has not taken effect."""

    help_topic = HelpTopic.RULES

    def __init__(self, parent: QWidget, desk: Desk, table: str, rule: Rule) -> None:
        super().__init__(parent, desk, "Amend a rule" if rule.id else "Add a rule", TABLES[table])
        self._table = table
        self._rule = rule
        self.fields = self.add_fields()
        specs = rule_fields.specs_for(rule)
        placeholders = " ".join(note for name, note in _PLACEHOLDERS.items() if name in specs)
        if QUOTED_FIGURE.search(rule.summary):
            placeholders += " A figure in braces comes from the rule that it names."
        for name, spec in specs.items():
            note = placeholders if name == "summary" else ""
            self.fields.add(name, spec, desk, beside=name in _BESIDE, note=note)
        self.fields.fill(rule_fields.values_of(rule))
        self.effective_date = self.add_fields()
        note = "Earlier events keep the rule that they had. Clear this date to correct a mistake."
        self.effective_date.add(
            "since", FieldSpec("Takes effect on", FieldType.DATE, "Always"), desk, note=note
        )
        self.effective_date.fill({"since": max(desk.today, rule.since)})
        self.effective_date.add(
            "withdraw",
            FieldSpec("Withdraw this version, which has not taken effect yet", FieldType.FLAG),
        )
        self.effective_date.set_shown("withdraw", rule.since > desk.today)

    def edited(self) -> Settings:
        if self.effective_date.values()["withdraw"]:
            return replace(
                self.original, pack=withdrawn(self.original.pack, self._table, self._rule)
            )
        new = rule_fields.with_values(self._rule, self.fields.values())
        since = self.effective_date.values()["since"]
        return replace(
            self.original, pack=amended(self.original.pack, self._table, self._rule, new, since)
        )


class OrdinanceForm(SettingForm):
    """A form for the ordinance's name, as letters and reports print it."""

    help_topic = HelpTopic.RULES

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Name the ordinance", "Letters and reports use this name.")
        self.fields = self.add_fields()
        self.fields.add(
            "title", FieldSpec("Ordinance", hint="Our village, chapter 12", required=True)
        )
        self.fields.fill(self.original.pack)

    def edited(self) -> Settings:
        title = self.fields.values()["title"]
        pack = replace(self.original.pack, title=title, name=title.partition(",")[0])
        return replace(self.original, pack=pack)


class AnswerForm(SettingForm):
    """A form that records the answer to an open question about a rule."""

    help_topic = HelpTopic.RULES

    def __init__(self, parent: QWidget, desk: Desk, rule: ListedRule) -> None:
        question = f"{formatting.dotted(rule.title, rule.rule.citation)}\n{rule.wording}"
        intro = f"{question}\nIf the answer changes the rule, amend it under Rules as well."
        super().__init__(parent, desk, "Record the answer", intro)
        self._key = rule.key
        self.fields = self.add_fields()
        self.fields.add_all(specs_of(RuleAnswer), desk)
        self.fields.fill(self.original.answers.get(rule.key, {"on": desk.today}))

    def edited(self) -> Settings:
        answer = RuleAnswer(**self.fields.values())
        return replace(self.original, answers=self.original.answers | {self._key: answer})
