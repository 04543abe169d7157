"""Who needs a permit: yes, no or unknown, with every reason and its citation."""

from collections.abc import Iterable
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk.fields import specs_of
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.conditions import Condition, all_of, condition_of
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.pack import Pack, Rule, Trigger, in_force
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.rules.situation import Situation
from erosiondesk.law.site import Site
from erosiondesk.municipality import worded

_FARMING = "Farming, gardens and tree harvest do not count"

_ALWAYS_IN_USE = (
    "disturbed_sq_ft",
    "estimated_cost",
    "months",
    "site_type",
    "began_early",
    "developers_agreement",
    "no_runoff_leaves",
)


class Ground(Struct, frozen=True):
    """One trigger or exemption, as it stands for a site."""

    text: str
    citation: str
    is_exemption: bool
    holds: bool | None
    #: The fact or figure that is missing; or why a trigger does not count.
    note: str = ""

    @property
    def verdict(self) -> str:
        if self.holds is None:
            return "Unknown"
        return ("Exempt" if self.is_exemption else "Applies") if self.holds else "No"

    def __str__(self) -> str:
        note = f" {self.note}." if self.note else ""
        return f"{self.verdict}: {self.text}{note} ({self.citation})"


class Applicability(Struct, frozen=True):
    """Whether a site needs a permit, and on what grounds."""

    answer: str  # a key of `events.ANSWERS`
    #: What decides it: the exemptions or triggers that hold, or else those that are unknown.
    grounds: list[Ground]
    every_ground: list[Ground]


def determine(rules: Rules, site: Site, on: date) -> Applicability:
    pack, figures = rules.pack, rules.figures_on(on)
    triggers = [
        _ground(x, rules, figures, site) for x in in_force(pack.trigger, on, blank_too=True)
    ]
    exemptions = [_ground(x, rules, figures, site) for x in in_force(pack.exemption, on)]
    every = [*triggers, *exemptions]
    if exempt := [ground for ground in exemptions if ground.holds]:
        return Applicability("no", exempt, every)
    if triggers and all(ground.holds is False for ground in triggers):
        return Applicability("no", triggers, every)
    applying = [ground for ground in triggers if ground.holds]
    unknown = [ground for ground in (exemptions if applying else every) if ground.holds is None]
    if unknown or not applying:
        return Applicability("unknown", unknown, every)
    return Applicability("yes", applying, every)


def facts_asked(pack: Pack) -> list[str]:
    """The facts that decide whether a site needs a permit and which plan, in their usual order."""
    rules = [rule for rule in (*pack.trigger, *pack.exemption, *pack.plan) if not rule.off]
    conditions = [rule.condition for rule in rules]
    conditions += [condition_of(rule.unless) for rule in rules if isinstance(rule, Trigger)]
    read = {fact for condition in conditions for fact in condition.facts}
    return [name for name in facts.site_specs(pack) if name in read]


def facts_in_use(pack: Pack, fee_facts: Iterable[str] = ()) -> list[str]:
    """The facts that an office under this pack records: all but those of other ordinances."""
    rules = (*pack.clock, *pack.gate, *pack.requirement)
    in_use = {*facts_asked(pack), *_ALWAYS_IN_USE, *facts.own_specs(pack), *fee_facts}
    in_use.update(fact for rule in rules for fact in rule.condition.facts)
    in_use.update(fact for gate in pack.gate if gate.requires for fact in gate.requires.facts)
    return [name for name in facts.site_specs(pack) if name in in_use]


def _ground(rule: Rule, rules: Rules, figures: Figures, site: Site) -> Ground:
    at = Situation(site)
    is_exemption = not isinstance(rule, Trigger)
    if rule.blank:
        return Ground(rule.wording, rule.citation, is_exemption, None, "It is not set in Settings")
    if rule.figure:
        if (figure := getattr(figures, rule.figure)) is None:
            text = rule.summary.replace("{limit} sq ft", worded("the village's threshold"))
            note = f"“{specs_of(Figures)[rule.figure].label}” is not set in Settings"
            return Ground(text, rule.citation, is_exemption, None, note)
        rule = replace(rule, limit=figure)
    condition = rule.condition
    if isinstance(rule, Trigger) and rule.unless:
        unless = condition_of(rule.unless)
        if unless.holds(at):
            because = f"It does not count, since {facts.in_words(unless, rules.facts)}"
            note = _FARMING if rule.unless == "only_farming" else because
            return Ground(rule.wording, rule.citation, is_exemption=False, holds=False, note=note)
        condition = all_of(condition, Condition(negates=unless))
    missing = condition.missing(at)
    note = f"Missing: {facts.named(missing, rules.facts)}" if missing else ""
    return Ground(rule.wording, rule.citation, is_exemption, condition.holds(at), note)
