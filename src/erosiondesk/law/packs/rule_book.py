"""An office's rules as people read them, and the questions that they leave open."""

import re
from collections.abc import Iterator
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.packs.amendments import OPTIONAL, identity
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.pack import (
    NOT_SET,
    Clock,
    Forfeiture,
    Gate,
    Pack,
    Provision,
    Requirement,
    Rule,
)
from erosiondesk.law.rules.rules import Rules

#: The tables of a pack that can be amended, in the order in which they are read.
TABLES = {
    "clock": "Deadlines, waits and tasks",
    "trigger": "Who needs a permit",
    "exemption": "Exemptions",
    "plan": "Which plan is filed",
    "gate": "What each step needs",
    "permit_condition": "Conditions of every permit",
    "forfeiture": "Forfeitures",
    "provision": "Provisions that can be violated",
    "rung": "Steps of enforcement",
    "collection": "The tax roll",
    "requirement": "The review checklist",
    "reference": "Cited in letters",
}
_DOUBTED = re.compile(r"to be confirmed|confirm (it|with)", re.IGNORECASE)


class ListedRule(Struct, frozen=True):
    """A rule as Settings lists it, with its current value."""

    table: str
    rule: Rule
    value: str
    #: The rule's summary, with the figures that it takes from other rules.
    summary: str

    @property
    def key(self) -> str:
        return f"{self.table}:{self.rule.id}"

    @property
    def title(self) -> str:
        rule = self.rule
        if isinstance(rule, Gate):
            return "Before: " + formatting.listed(
                (ev.KINDS[a].label.lower() for a in rule.actions), "or"
            )
        if self.table == "rung":
            return ev.KINDS[rule.id].label
        if isinstance(rule, Requirement):
            return rule.group
        return rule.title if isinstance(rule, Clock | Provision) else ""

    @property
    def wording(self) -> str:
        rule, summary = self.rule, self.summary
        if rule.figure:
            summary = re.sub(r"\{limit\}( sq ft)?", "the village's threshold", summary)
        if isinstance(rule, Clock) and rule.period_of:
            summary = summary.replace("{period}", "the period that applied to the application")
        elif not (isinstance(rule, Clock) and rule.period):
            summary = summary.replace("{period}", "the time that the village sets")
        return replace(rule, summary=summary).for_staff

    @property
    def since(self) -> str:
        return (
            "" if self.rule.since == date.min else f"From {formatting.short_date(self.rule.since)}"
        )

    @property
    def citation(self) -> str:
        return "Not in this ordinance" if self.rule in OPTIONAL.values() else self.rule.citation

    def __str__(self) -> str:
        return formatting.dotted(self.title, self.wording, self.value, self.citation, self.since)


def list_rules(rules: Rules, on: date) -> list[ListedRule]:
    """Each rule as it stands on that day, those that are off, and versions still to come."""
    found = []
    for table in TABLES:
        own: list[Rule] = list(rules.pack.rules_in(table))
        if table in OPTIONAL and identity(OPTIONAL[table]) not in map(identity, own):
            own.insert(0, OPTIONAL[table])
        newest = {identity(r): r.since for r in sorted(own, key=lambda r: r.since) if r.since <= on}
        current = (r for r in own if r.since >= newest.get(identity(r), on))
        for rule in current:
            summary = rules.quoted(rule, max(on, rule.since)).summary
            found.append(ListedRule(table, rule, _value(rule, rules.figures_on(on)), summary))
    return found


def to_be_confirmed(rules: Rules, on: date) -> Iterator[ListedRule]:
    """The rules whose own words say that they are to be confirmed."""
    return (
        each for each in list_rules(rules, on) if not each.rule.off and _DOUBTED.search(str(each))
    )


def differences(ours: Pack, theirs: Pack) -> dict[str, str]:
    """The text of each rule that `ours` has and `theirs` lacks, for the audit trail."""
    texts = {"Ordinance": ours.title} if ours.title != theirs.title else {}
    for table, heading in TABLES.items():
        only = [rule for rule in ours.rules_in(table) if rule not in theirs.rules_in(table)]
        for number, rule in enumerate(only, 1):
            name = f"{heading} ({number})" if len(only) > 1 else heading
            texts[name] = str(ListedRule(table, rule, _value(rule, Figures()), rule.summary))
    return texts


def _value(rule: Rule, figures: Figures) -> str:
    if rule.off:
        return "Off"
    if rule.figure:
        return specs_of(Figures)[rule.figure].format(getattr(figures, rule.figure)) or NOT_SET
    if isinstance(rule, Forfeiture):
        usual = f"{formatting.dollars(rule.min)} to {formatting.dollars(rule.max)}" + (
            " a day" if rule.each_day else ""
        )
        if rule.repeat_min is None or rule.repeat_max is None:
            return usual
        return (
            f"{usual}; repeat {formatting.dollars(rule.repeat_min)} to "
            f"{formatting.dollars(rule.repeat_max)}"
        )
    if isinstance(rule, Clock):
        return str(rule.period or "")
    return "" if rule.limit is None else formatting.number(rule.limit)
