"""Who needs a permit: yes, no or unknown, with every reason and its citation."""

from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.law.rules.conditions import CONDITIONS, Situation
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.pack import Pack, Rule, Trigger, in_force
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site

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
    figures = rules.figures_on(on)
    triggers = [_ground(rule, figures, site) for rule in in_force(rules.pack.trigger, on)]
    exemptions = [_ground(rule, figures, site) for rule in in_force(rules.pack.exemption, on)]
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
    """The fields of a site that decide whether it needs a permit, in their declared order."""
    named = [rule.when for rule in (*pack.trigger, *pack.exemption)]
    named += [trigger.unless for trigger in pack.trigger]
    read = {fact for name in named for fact in CONDITIONS[name].facts}
    return [name for name in specs_of(Site) if name in read]


def _ground(rule: Rule, figures: Figures, site: Site) -> Ground:
    at = Situation(site)
    condition = CONDITIONS[rule.when]
    is_exemption = not isinstance(rule, Trigger)
    if rule.figure:
        if (figure := getattr(figures, rule.figure)) is None:
            text = rule.summary.replace("{limit} sq ft", "the village's threshold")
            note = f"“{specs_of(Figures)[rule.figure].label}” is not set in Settings"
            return Ground(text, rule.citation, is_exemption, None, note)
        rule = replace(rule, limit=figure)
    if isinstance(rule, Trigger) and rule.unless and CONDITIONS[rule.unless].holds(at, None):
        note = _FARMING if rule.unless == "only_farming" else ""
        return Ground(rule.wording, rule.citation, is_exemption=False, holds=False, note=note)
    holds = condition.holds(at, rule.limit)
    missing = [formatting.lower_first(specs_of(Site)[fact].label) for fact in condition.facts[:1]]
    note = f"Missing: {missing[0]}" if holds is None and missing else ""
    return Ground(rule.wording, rule.citation, is_exemption, holds, note)


def facts_in_use(pack: Pack) -> list[str]:
    """The facts that an office under this pack records: all but those of other ordinances."""
    in_use = {*facts_asked(pack), *_ALWAYS_IN_USE}
    return [name for name in specs_of(Site) if name in in_use]
