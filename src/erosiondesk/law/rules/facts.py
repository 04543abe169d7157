"""Every fact that a condition can test, and a condition in words."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.law import own_values
from erosiondesk.law.own_values import NO, YES, OwnValue
from erosiondesk.law.rules.conditions import Condition
from erosiondesk.law.rules.pack import SITE, Fact, Pack
from erosiondesk.law.rules.situation import RECORDED
from erosiondesk.law.site import Site

Specs = dict[str, FieldSpec]
NUMBERS = (FieldType.NUMBER, FieldType.WHOLE, FieldType.MONEY, FieldType.AREA)
_TESTABLE = (*NUMBERS, FieldType.FLAG, FieldType.CHOICE)
#: Only the desk knows this one, since it depends on other cases. Only a gate can ask for it.
DEVELOPMENT_IN_VIOLATION = "development_in_violation"
#: The states of a case: how each reads when it is so, and when it is not.
_STATES = {
    "at_work": ("Work is under way", "no work is under way"),
    "site_inactive": ("The site is marked inactive", "the site is not marked inactive"),
    "may_need_permit": ("The site may need a permit", "the site needs no permit"),
    "amendment_required": ("A plan amendment is due", "no plan amendment is due"),
    "violation_open": ("A violation is open", "no violation is open"),
    "stop_work": ("A stop-work order is in force", "no stop-work order is in force"),
    DEVELOPMENT_IN_VIOLATION: (
        "Some part of its subdivision is out of compliance",
        "all of its subdivision is in compliance",
    ),
}
OF_THE_CASE: Specs = {
    **{name: FieldSpec(so, FieldType.FLAG) for name, (so, _) in _STATES.items()},
    "fees_owed": FieldSpec("Fees owed", FieldType.MONEY),
    "surety_held": FieldSpec("Surety held", FieldType.MONEY),
    "deposit_held": FieldSpec("Deposit for review costs held", FieldType.MONEY),
}
_DERIVED: Specs = {"largest_known_sq_ft": FieldSpec("Largest area known", FieldType.AREA)}
COMPARISON_WORDS = {"over": "over", "at_least": "at least", "under": "under", "at_most": "at most"}


def own_facts(pack: Pack, about: str = SITE, *, retired_too: bool = False) -> list[Fact]:
    """The office's own facts about a site, or about that kind of event."""
    return [each for each in pack.fact if each.about == about and (retired_too or not each.off)]


def own_specs(pack: Pack, about: str = SITE) -> Specs:
    return {fact.id: fact.spec for fact in own_facts(pack, about)}


def site_specs(pack: Pack) -> Specs:
    """Every fact that a site can have under this pack."""
    return specs_of(Site) | own_specs(pack)


def site_values(site: Site) -> dict[str, Any]:
    built_in = {name: getattr(site, name) for name in specs_of(Site)}
    return built_in | {each.id: each.value for each in site.own}


def own_values_in(pack: Pack, values: Mapping[str, Any]) -> list[OwnValue]:
    """Those of a form's values that are the office's own facts, blank ones included."""
    return [fact.with_value(values[fact.id]) for fact in pack.fact if fact.id in values]


def site_with(site: Site, pack: Pack, values: Mapping[str, Any]) -> Site:
    """The site with those of a form's values that are its facts."""
    built_in = {name: values[name] for name in specs_of(Site) if name in values}
    built_in["site_type"] = built_in.get("site_type", site.site_type) or ""
    return replace(site, **built_in, own=own_values.updated(site.own, own_values_in(pack, values)))


def of_a_site(pack: Pack) -> Specs:
    """What a rule about a site alone can test."""
    own = {fact.id: fact.spec for fact in own_facts(pack, retired_too=True)}
    return _testable(own | specs_of(Site)) | {"site_type": specs_of(Site)["site_type"]} | _DERIVED


def of_events(pack: Pack, kinds: Collection[str]) -> Specs:
    """The fields of those kinds of event, the office's own first."""
    known, specs = pack.kinds, {}
    for name in (name for name in kinds if name in known):
        own = {fact.id: fact.spec for fact in own_facts(pack, name, retired_too=True)}
        built_in = {f"{name}.{k}": spec for k, spec in pack.specs_of(known[name]).items()}
        for fact, spec in _testable(own | built_in).items():
            specs[fact] = replace(spec, label=f"{known[name].label}: {spec.label}")
    return specs


def of_a_case(pack: Pack, kinds: Collection[str] | None = None) -> Specs:
    """What a clock or a gate can test. Of built-in fields, it has only those of `kinds`."""
    every = pack.kinds
    own = of_events(pack, {fact.about: None for fact in pack.fact})
    recorded = {
        f"{name}.{RECORDED}": FieldSpec(f"“{kind.label}” is on record", FieldType.FLAG)
        for name, kind in sorted(every.items(), key=lambda pair: pair[1].label)
        if kind.action
    }
    return (
        of_events(pack, every if kinds is None else kinds)
        | {name: spec for name, spec in own.items() if "." not in name}
        | of_a_site(pack)
        | OF_THE_CASE
        | recorded
    )


def _testable(specs: Specs) -> Specs:
    return {name: spec for name, spec in specs.items() if spec.field_type in _TESTABLE}


def named(names: Collection[str], specs: Mapping[str, FieldSpec]) -> str:
    """The facts as a list in a sentence."""
    return formatting.listed(formatting.lower_first(specs[name].label) for name in names)


def sentence(condition: Condition, specs: Mapping[str, FieldSpec]) -> str:
    text = in_words(condition, specs)
    return formatting.sentence(text[:1].upper() + text[1:])


def in_words(condition: Condition, specs: Mapping[str, FieldSpec]) -> str:
    """The condition as a clause. It is empty if the condition always holds."""
    if condition.fact:
        return _test_in_words(condition, specs[condition.fact], is_negated=False)
    if (inner := condition.negates) and inner.fact:
        return _test_in_words(inner, specs[inner.fact], is_negated=True)
    if inner:
        return f"it is not so that {_part_in_words(inner, specs)}"
    parts = condition.parts
    if len(parts) == 1:
        return in_words(parts[0], specs)
    return (" or " if condition.any else " and ").join(_part_in_words(x, specs) for x in parts)


def _part_in_words(part: Condition, specs: Mapping[str, FieldSpec]) -> str:
    return f"({in_words(part, specs)})" if len(part.parts) > 1 else in_words(part, specs)


def _test_in_words(test: Condition, spec: FieldSpec, *, is_negated: bool) -> str:
    verb = "is not" if is_negated else "is"
    if isinstance(test.equals, bool) or test.equals in (YES, NO):
        is_so = (test.equals in (True, YES)) != is_negated
        if test.fact in _STATES:
            return formatting.lower_first(_STATES[test.fact][not is_so])
        if test.fact.endswith(f".{RECORDED}"):
            return spec.label if is_so else spec.label.replace("” is on", "” is not on")
        return f"the answer to “{spec.label}” is {'yes' if is_so else 'no'}"
    if test.equals is not None:
        return f"“{spec.label}” {verb} “{spec.format(test.equals) or test.equals}”"
    what, unit = re.fullmatch(r"(.*?)(?:, ([^,]{1,8}))?", spec.label, re.DOTALL).groups("")  # type: ignore[union-attr]
    bounds = (f"{COMPARISON_WORDS[k]} {_amount(n, spec, unit)}" for k, n in test.bounds.items())
    per_acre = " per acre disturbed" * test.per_acre
    subject = f"“{what}”" if ":" in what else formatting.lower_first(what)
    return f"{subject} {verb} {' and '.join(bounds) or 'past a figure that is not set'}{per_acre}"


def _amount(number: Decimal, spec: FieldSpec, unit: str) -> str:
    return f"{spec.format(number)}{'' if unit == '%' else ' '}{unit}".strip()
