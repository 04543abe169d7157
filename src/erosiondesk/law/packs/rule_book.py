"""An office's rules as people read them, and the questions that they leave open."""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.law.own_values import OWN
from erosiondesk.law.packs.amendments import OPTIONAL, identity
from erosiondesk.law.packs.localizing import with_each_rule
from erosiondesk.law.packs.validation import conditions_of
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.pack import (
    NOT_SET,
    Clock,
    Fact,
    Forfeiture,
    Gate,
    Pack,
    Provision,
    Requirement,
    Rule,
    Step,
)
from erosiondesk.law.rules.rules import QUOTED_FIGURE, Rules
from erosiondesk.municipality import worded

#: The tables of a pack that can be amended, in the order in which they are read.
TABLES = {
    "fact": "Our own facts",
    "step": "Our own steps",
    "clock": "Deadlines, waits and tasks",
    "trigger": "Who needs a permit",
    "exemption": "Exemptions",
    "plan": "Which plan is filed",
    "gate": "What each step needs",
    "permit_condition": "Conditions of every permit",
    "forfeiture": "Forfeitures",
    "provision": "Provisions that can be violated",
    "rung": "Steps of enforcement",
    "ground": "Grounds for a stop-work order",
    "service": "Ways of serving a notice",
    "collection": "The tax roll",
    "requirement": "The review checklist",
    "reference": "Cited in letters",
}
_ABOUT_THE_PACK = {
    "title": "Ordinance",
    "kind": "Kind of municipality",
    "state": "State",
    "time_zone": "Time zone",
    "surety_types": "Sureties accepted",
}
_DOUBTED = re.compile(r"to be confirmed|confirm (it|with)", re.IGNORECASE)


class ListedRule(Struct, frozen=True):
    """A rule as Settings lists it, with its current value."""

    table: str
    rule: Rule
    value: str
    #: The rule's summary, with the figures that it takes from other rules.
    summary: str
    #: The pack that it is in.
    pack: Pack
    #: Its conditions in words, where its summary is not simply that.
    conditions: str = ""

    @property
    def key(self) -> str:
        return f"{self.table}:{self.rule.id}"

    @property
    def title(self) -> str:
        rule = self.rule
        if isinstance(rule, Gate):
            return "Before: " + formatting.listed(
                (self.pack.kinds[a].label.lower() for a in rule.actions), "or"
            )
        if self.table == "rung":
            return self.pack.kinds[rule.id].label
        if isinstance(rule, Requirement):
            return rule.group
        return rule.title if isinstance(rule, Clock | Provision | Fact | Step) else ""

    @property
    def wording(self) -> str:
        rule, summary = self.rule, self.summary
        if rule.figure:
            summary = re.sub(r"\{limit\}( sq ft)?", worded("the village's threshold"), summary)
        if isinstance(rule, Clock) and rule.period_of:
            summary = summary.replace("{period}", "the period that applied to the application")
        elif not (rule.blank or (isinstance(rule, Clock) and rule.timing)):
            summary = summary.replace("{period}", worded("the time that the village sets"))
        return f"{replace(rule, summary=summary).for_staff} {self.conditions}".strip()

    @property
    def can_have_exceptions(self) -> bool:
        return self.table in ("clock", "plan") and not (self.rule.off or self.rule.blank)

    @property
    def can_be_deleted(self) -> bool:
        """Only what the office has added: its own rule, or an exception."""
        rule = self.rule
        same = [
            r for r in self.pack.rules_in(self.table) if (r.id, r.since) == (rule.id, rule.since)
        ]
        is_exception = self.table in ("clock", "plan") and rule in same[:-1]
        return rule.id.startswith(OWN) or (is_exception and not isinstance(rule.when, str))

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
            value, conditions = _value(rule, rules.figures_on(on)), _conditions(rule, rules.facts)
            if table == "permit_condition" and rules.quotes_no_rule(rule, max(on, rule.since)):
                summary, value = QUOTED_FIGURE.sub("___", rule.summary), "Not printed"
            found.append(ListedRule(table, rule, value, summary, rules.pack, conditions))
    return found


def _conditions(rule: Rule, specs: facts.Specs) -> str:
    """A named condition is one that the rule's summary already states."""
    openings = {
        "when": "It applies when",
        "unless": "It does not if",
        "requires": "It requires that",
    }
    return " ".join(
        f"{openings[key]} {facts.in_words(when, specs)}."
        for key, when in conditions_of(rule).items()
        if not isinstance(when, str) and facts.sentence(when, specs) != rule.summary
    )


def to_be_confirmed(rules: Rules, on: date) -> Iterator[ListedRule]:
    """The rules whose own words say that they are to be confirmed."""
    return (
        each for each in list_rules(rules, on) if not each.rule.off and _DOUBTED.search(str(each))
    )


def differences(ours: Pack, theirs: Pack) -> dict[str, str]:
    """The text of each rule that `ours` has and `theirs` lacks, for the audit trail."""
    texts = {
        label: str(getattr(ours, name))
        for name, label in _ABOUT_THE_PACK.items()
        if getattr(ours, name) != getattr(theirs, name)
    }
    specs = facts.of_a_case(ours)
    for table, heading in TABLES.items():
        only = [rule for rule in ours.rules_in(table) if rule not in theirs.rules_in(table)]
        for number, rule in enumerate(only, 1):
            name = f"{heading} ({number})" if len(only) > 1 else heading
            value, conditions = _value(rule, Figures()), _conditions(rule, specs)
            texts[name] = str(ListedRule(table, rule, value, rule.summary, ours, conditions))
    return texts


def _value(rule: Rule, figures: Figures) -> str:
    if rule.off:
        return "Off"
    if rule.blank:
        return NOT_SET
    if isinstance(rule, Fact):
        return formatting.listed(rule.spec.choices, "or") or rule.type.capitalize()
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
        back = " before" * bool(rule.before)
        season = f", {rule.season}" if rule.season and rule.period else ""
        times = f"{rule.times} times, " if rule.times > 1 else ""
        return f"{times}{rule.timing}{back}{season}"
    return "" if rule.threshold is None else formatting.number(rule.threshold)


class Cited(Struct, frozen=True):
    """A rule that should cite a section of the ordinance."""

    table: str
    rule: Rule
    text: str

    @property
    def is_optional(self) -> bool:
        """Whether it is only words, so that an ordinance may simply not have it."""
        return self.table in ("permit_condition", "requirement", "provision", "rung", "exemption")


def cited_rules(pack: Pack, on: date) -> Iterator[Cited]:
    """The rules in force that are the ordinance's, or that follow one of its sections."""
    found = [
        Cited(x.table, x.rule, formatting.dotted(TABLES[x.table], x.title, x.wording))
        for x in list_rules(Rules(pack), on)
    ]
    found += (Cited("open_figure", x, f"Figures · {x.summary}") for x in pack.open_figure)
    for each in (each for each in found if not (each.rule.off or each.rule.blank)):
        is_the_ordinances = each.rule.source == "ordinance" and each.table != "fact"
        if is_the_ordinances or (each.rule.cite and not each.rule.state):
            yield each


def with_citations(pack: Pack, cites: Mapping[Cited, str], off: Collection[Cited] = ()) -> Pack:
    """The pack with those citations corrected, in every version that had the old one."""
    new = {(x.table, identity(x.rule), x.rule.cite, x.rule.when): cite for x, cite in cites.items()}
    dropped = {(x.table, identity(x.rule)) for x in off}

    def corrected(table: str, rule: Rule) -> Rule:
        cite = new.get((table, identity(rule), rule.cite, rule.when), rule.cite)
        return replace(rule, cite=cite, off=rule.off or (table, identity(rule)) in dropped)

    return with_each_rule(pack, corrected)
