"""The forms that amend a rule, name the ordinance, and answer a question about a rule."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.atomic_files import write_atomically
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.condition_editor import ConditionEditor
from erosiondesk.gui.forms.editors import CheckBoxList
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.settings.forms import SettingForm
from erosiondesk.gui.settings.trial_form import TrialForm
from erosiondesk.gui.widgets import files
from erosiondesk.law import events as ev
from erosiondesk.law.packs import rule_fields
from erosiondesk.law.packs.amendments import UNDATED, amended, deleted, withdrawn
from erosiondesk.law.packs.condition_checks import circle_in
from erosiondesk.law.packs.rule_book import TABLES, ListedRule
from erosiondesk.law.packs.validation import CONDITIONAL, facts_for
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.pack import Rule
from erosiondesk.law.rules.readings import RuleAnswer
from erosiondesk.law.rules.rules import QUOTED_FIGURE
from erosiondesk.office.cases import lists
from erosiondesk.office.config import configure, pack_files
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import Settings
from erosiondesk.problems import Problem, Refused, refuse_if_any

#: The fields that share a row with the one before.
_BESIDE = (
    *("met_by", "stopped_by", "timing", "period_fact", "unit", "before", "last", "times"),
    *("type", "letter_to", "plans", "max", "repeat_max", "repeat_months", "source"),
)
_PLACEHOLDERS = {
    "count": "{period} is filled in with the period.",
    "when": "{limit} is filled in with the threshold.",
}


class AmendForm(SettingForm):
    """A form to add or amend a rule, or to withdraw a version that has not taken effect."""

    help_topic = HelpTopic.RULES

    def __init__(
        self, parent: QWidget, desk: Desk, table: str, rule: Rule, *, as_exception: bool = False
    ) -> None:
        heading = (
            "Add an exception" if as_exception else "Amend a rule" if rule.id else "Add a rule"
        )
        intro = "Where its condition holds, it takes the place of the rule." if as_exception else ""
        super().__init__(parent, desk, heading, intro or TABLES[table], width=800)
        self._table, self._rule, self._as_exception = table, rule, as_exception
        self._pack = self.original.pack
        self.fields = self.add_fields()
        self._add_rule_fields()
        self.effective_date = self.add_fields()
        note = "Earlier events keep the rule that they had. Clear this date to correct a mistake."
        self.effective_date.add(
            "since", FieldSpec("Takes effect on", FieldType.DATE, "Always"), desk, note=note
        )
        is_correction = table in UNDATED or rule.blank or not lists.years(desk)
        if not is_correction or rule.since > date.min:
            self.effective_date.fill({"since": max(desk.today, rule.since)})
        self.effective_date.set_shown("since", table not in UNDATED)
        self.effective_date.add(
            "withdraw",
            FieldSpec("Withdraw this version, which has not taken effect yet", FieldType.FLAG),
        )
        self.effective_date.set_shown("withdraw", rule.since > desk.today and not as_exception)
        if table in CONDITIONAL and table != "requirement":
            self.add_secondary_button("Try it on a sample case…", lambda: self.attempt(self._try))

    def _add_rule_fields(self) -> None:
        rule = self._rule
        self._specs = rule_fields.specs_for(self._pack, self._table, rule)
        if self._as_exception:
            self._specs.pop("in_force", None)
        placeholders = " ".join(note for name, note in _PLACEHOLDERS.items() if name in self._specs)
        if QUOTED_FIGURE.search(rule.summary):
            placeholders += " A figure in braces comes from the rule that it names."
        values = rule_fields.values_of(rule)
        self._conditions: list[ConditionEditor] = []
        for name, spec in self._specs.items():
            editor = None
            if name in rule_fields.CONDITIONS:
                if_empty = "Always." if name == "when" else ""
                editor = ConditionEditor(spec.label, self._facts(values), if_empty)
                self._conditions.append(editor)
            note = placeholders if name == "summary" else ""
            self.fields.add(name, spec, self.desk, editor=editor, beside=name in _BESIDE, note=note)
        self.fields.fill(values)

    def _facts(self, values: Mapping[str, Any]) -> dict[str, FieldSpec]:
        return facts_for(self._pack, self._rule, rule_fields.events_named(self._rule, values))

    def follow_input(self) -> None:
        super().follow_input()
        values = self.fields.read()[0]
        unused = rule_fields.unused(self._rule, values)
        for name in self._specs:
            is_shown = values.get("in_force", True) or name in ("in_force", "summary", "cite")
            self.fields.set_shown(name, is_shown and name not in unused)
        for editor in self._conditions:
            editor.offer(self._facts(values))

    def edited(self) -> Settings:
        table, old = self._table, self._rule
        dates = self.effective_date.values()
        if dates["withdraw"]:
            return replace(self.original, pack=withdrawn(self._pack, table, old))
        new = rule_fields.with_values(self._pack, table, old, self.fields.values())
        if self._as_exception and new.condition == old.condition:
            raise Refused(Problem("Say when the exception applies.", "when"))
        pack = amended(self._pack, table, old, new, dates["since"], as_exception=self._as_exception)
        if circle := circle_in(pack, facts.of_a_case(pack)):
            raise Refused(Problem(circle, "requires"))
        return replace(self.original, pack=pack)

    def _try(self) -> None:
        values = self.fields.values()
        edited = self.edited()
        refuse_if_any(configure.problems(edited))
        day = max(self.desk.today, self.effective_date.values()["since"] or date.min)
        TrialForm(
            self, self.desk, edited, rule_fields.events_named(self._rule, values), day
        ).start()


class DeleteRuleForm(SettingForm):
    """A form that deletes one of the office's own rules, or an exception."""

    help_topic = HelpTopic.RULES
    verb = "Delete"

    def __init__(self, parent: QWidget, desk: Desk, listed: ListedRule) -> None:
        advice = "This is for a rule entered by mistake. To repeal one, amend it and turn it off."
        super().__init__(parent, desk, "Delete a rule", f"{listed}\n\n{advice}")
        self._listed = listed

    def edited(self) -> Settings:
        pack = deleted(self.original.pack, self._listed.table, self._listed.rule)
        return replace(self.original, pack=pack)


class OrdinanceForm(SettingForm):
    """A form for the ordinance's name, as letters and reports print it."""

    help_topic = HelpTopic.RULES

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Name the ordinance", "Letters and reports use this name.")
        self.fields = self.add_fields()
        self.fields.add("title", FieldSpec("Ordinance", hint="Example, chapter 12", required=True))
        sureties = CheckBoxList()
        sureties.offer(ev.SURETY_TYPES)
        self.fields.add(
            "surety_types", FieldSpec("Sureties that it accepts", FieldType.LIST), editor=sureties
        )
        self.fields.fill(self.original.pack)

    def edited(self) -> Settings:
        values = self.fields.values()
        if not values["surety_types"]:
            raise Refused(Problem("Check at least one.", "surety_types"))
        pack = replace(self.original.pack, **values, name=values["title"].partition(",")[0])
        return replace(self.original, pack=pack)


class ExportPackForm(FormDialog):
    """A form that saves the rules as a file, with whatever else a neighbor should start from."""

    help_topic = HelpTopic.RULES

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        intro = "Another office can start from this file. It has no cases, names or account codes."
        super().__init__(parent, "Export the pack", intro, "Export…")
        self._desk = desk
        self._extras = pack_files.extras_of(desk)
        self._parts = CheckBoxList()
        self._parts.offer({name: pack_files.EXTRAS[name] for name in self._extras.parts})
        self._parts.set_value(self._extras.parts)
        self.add_fields().add(
            "parts", FieldSpec("With the rules, include", FieldType.LIST), editor=self._parts
        )

    def save(self) -> None:
        settings, window = self._desk.settings, self.parentWidget()
        content = pack_files.exported(settings, self._extras.only(self._parts.value()))
        self.accept()
        files.save_as(
            window or self,
            settings.pack.name,
            files.PACK,
            lambda path, _: write_atomically(path, content),
        )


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
