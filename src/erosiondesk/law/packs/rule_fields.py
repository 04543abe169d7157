"""A rule as the fields of a form, and back."""

from collections.abc import Iterator, Mapping
from typing import Any, get_args

from msgspec.structs import asdict, replace

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.packs import clock_fields
from erosiondesk.law.packs.condition_checks import fault_in
from erosiondesk.law.packs.validation import (
    CONDITIONAL,
    conditions_of,
    date_fields,
    facts_for,
    kinds_with_facts,
    timing_faults,
)
from erosiondesk.law.review.plan_checks import PLAN_CHECKS
from erosiondesk.law.rules import facts
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.conditions import ALWAYS, condition_of
from erosiondesk.law.rules.pack import (
    SITE,
    Clock,
    Fact,
    Forfeiture,
    Gate,
    Pack,
    PlanRule,
    Provision,
    Requirement,
    Rule,
    Service,
    Source,
    Step,
    Trigger,
)
from erosiondesk.law.rules.rules import rain_threshold
from erosiondesk.problems import Problem, refuse_if_any

#: The fields whose values are conditions.
CONDITIONS = ("when", "unless", "requires")
_PLANS = {"full": "A full plan", "statement": "A statement"}
_REPEAT = ("repeat_min", "repeat_max", "repeat_months")
_FACT_TYPES = {
    "number": "A number",
    "money": "An amount of money",
    "yes_no": "Yes or no",
    "choice": "One of several choices",
    "date": "A date",
    "text": "Text",
}
_LAYERS = {"water": "The nearest water", "wetlands": "The nearest wetland"}
_ADDRESSEES = {
    "permittee": "To the applicant or permittee",
    "owner": "To the owner",
    "responsible_party": "To the responsible party",
    "others": "To people that we name each time",
}
FORFEITURE = {
    "min": FieldSpec("Minimum", FieldType.MONEY, required=True),
    "max": FieldSpec("Maximum", FieldType.MONEY, required=True, minimum=ev.CENT),
    "repeat_min": FieldSpec("Minimum for a repeat", FieldType.MONEY, "No higher"),
    "repeat_max": FieldSpec("Maximum for a repeat", FieldType.MONEY, "No higher"),
    "repeat_months": FieldSpec("Months after conviction", FieldType.WHOLE, minimum=1, maximum=1200),
    "each_day": FieldSpec("Each day is an offense", FieldType.FLAG),
}
#: The field of the form that each key of a timing fault is shown under.
_SHOWN_UNDER = {"period": "count", "season": "last"}


def _one_of(label: str, choices: Mapping[str, str]) -> FieldSpec:
    return FieldSpec(label, FieldType.CHOICE, required=True, choices=choices)


def _limit_is_in_condition(rule: Rule) -> bool:
    return condition_of(rule.when, ev.CENT) != condition_of(rule.when, None)


def specs_for(pack: Pack, table: str, rule: Rule) -> dict[str, FieldSpec]:
    """The fields of the form that edits a rule. A new rule, which has no id, has more of them."""
    specs = {}
    if isinstance(rule, Clock | Provision):
        specs["title"] = FieldSpec("Title", required=True)
    specs |= _own_specs(pack, rule)
    if table in CONDITIONAL and not (rule.figure and _limit_is_in_condition(rule)):
        specs["when"] = FieldSpec("It applies when", FieldType.LIST)
    if isinstance(rule, Trigger) and rule.unless:
        specs["unless"] = FieldSpec("Unless", FieldType.LIST)
    has_limit = rule.limit is not None or (rule.blank and "{limit}" in rule.summary)
    if "check" in specs or (has_limit and not _limit_is_in_condition(rule)):
        specs["limit"] = FieldSpec("Threshold", FieldType.NUMBER, required=bool(rule.id))
    if isinstance(rule, Fact):
        specs["summary"] = FieldSpec("Hint", hint="Shown while it is blank")
    else:
        can_write_itself = table in ("trigger", "exemption") or isinstance(rule, Step)
        hint = (
            "Blank, to use its condition"
            if table in ("trigger", "exemption")
            else "In your own words"
        )
        specs["summary"] = FieldSpec(
            "What it says", FieldType.LONG_TEXT, hint, required=not can_write_itself
        )
    if rule.note:
        specs["note"] = FieldSpec("Note for staff", hint="No letter prints it")
    sources = {name: name.replace("_", " ").capitalize() for name in get_args(Source)}
    specs |= {"cite": FieldSpec("Citation"), "source": _one_of("Source", sources)}
    if rule.id not in ("", rule_ids.REVIEW_DECISION, rule_ids.PERMIT_EXPIRY):
        text = "It is in use" if isinstance(rule, Fact | Step) else "This rule is in force"
        specs["in_force"] = FieldSpec(text, FieldType.FLAG)
    return specs


def _own_specs(pack: Pack, rule: Rule) -> dict[str, FieldSpec]:
    """The fields that only this sort of rule has."""
    match rule:
        case Clock():
            return clock_fields.specs_for(pack, rule)
        case Gate():
            specs = {
                "warn_only": FieldSpec("Only warn, and do not mark it irregular", FieldType.FLAG)
            }
            if not rule.id:
                steps = clock_fields.event_choices(pack)
                choices = {name: label for name, label in steps.items() if pack.kinds[name].action}
                specs = {"action": FieldSpec("Before", FieldType.LIST, choices=choices)} | specs
            if rule.requires:
                specs["requires"] = FieldSpec("It requires that", FieldType.LIST)
            return specs
        case PlanRule():
            return {"plan": _one_of("The site files", _PLANS)}
        case Requirement():
            checks = {name: check.label for name, check in PLAN_CHECKS.items()}
            check = FieldSpec("Calculation", FieldType.CHOICE, "None", choices=checks)
            return ({} if rule.id else {"check": check}) | {
                "group": FieldSpec("Under the heading", required=True),
                "plans": _one_of("Required in", {"any": "Every plan"} | _PLANS),
            }
        case Forfeiture():
            return FORFEITURE
        case Fact():
            return _fact_specs(pack, rule)
        case Step():
            return {
                "title": FieldSpec("Name", hint="Notice sent to neighbors", required=True),
                "letter_to": FieldSpec("Its letter", FieldType.CHOICE, "None", choices=_ADDRESSEES),
            }
        case Service():
            return {"by_mail": FieldSpec("It needs a mailing address", FieldType.FLAG)}
    return {}


def _fact_specs(pack: Pack, fact: Fact) -> dict[str, FieldSpec]:
    """Cases hold a fact's values, so what it is about and its type are fixed once it is added."""
    possible = kinds_with_facts(pack)
    about = {SITE: "The site"} | {
        k: v for k, v in clock_fields.event_choices(pack).items() if k in possible
    }
    types = _FACT_TYPES
    if fact.id:
        about, types = {fact.about: about[fact.about]}, {fact.type: types[fact.type]}
    return {
        "title": FieldSpec("Name", hint="Distance to a stream, ft", required=True),
        "about": _one_of("It is about", about),
        "type": _one_of("It is", types),
        "choices": FieldSpec("Choices", FieldType.LONG_TEXT, "One per line"),
        "measured_to": FieldSpec(
            "The map can measure it, in feet to", FieldType.CHOICE, "Nothing", choices=_LAYERS
        ),
        "required": FieldSpec("The entry cannot be recorded without it", FieldType.FLAG),
    }


def unused(rule: Rule, values: Mapping[str, Any]) -> set[str]:
    """The fields that have no bearing, given the values of the others."""
    if isinstance(rule, Fact):
        is_of_site = values["about"] == SITE
        is_used = {
            "choices": values["type"] == "choice",
            "measured_to": is_of_site and values["type"] == "number",
            "required": not is_of_site,
        }
        return {name for name, used in is_used.items() if not used}
    return clock_fields.unused(values)


def events_named(rule: Rule, values: Mapping[str, Any]) -> tuple[str, ...]:
    """The kinds of event whose own fields this rule's conditions can test."""
    usual = rule.actions if isinstance(rule, Gate) else ()
    used = (
        n.partition(".")[0] for x in conditions_of(rule).values() for n in condition_of(x).facts
    )
    return tuple(dict.fromkeys([*values.get("starts_with", values.get("action", usual)), *used]))


def values_of(rule: Rule) -> dict[str, Any]:
    values = asdict(rule) | {"in_force": not rule.off, "when": rule.condition}
    if isinstance(rule, Clock):
        values |= clock_fields.values_of(rule)
    if isinstance(rule, Trigger):
        values["unless"] = condition_of(rule.unless)
    if isinstance(rule, Requirement):
        values["plans"] = "any" if len(rule.plans) > 1 else rule.plans[0]
    if isinstance(rule, Fact):
        values["choices"] = "\n".join(rule.choices)
    if isinstance(rule, Forfeiture) and rule.blank:
        values |= {"min": None, "max": None}
    return values


def with_values(pack: Pack, table: str, rule: Rule, values: Mapping[str, Any]) -> Rule:
    """The rule as its form now has it. Raises `Refused`, by field, if that is nonsense."""
    hidden = unused(rule, values)
    changes = {name: value for name, value in values.items() if name not in hidden}
    if not changes.pop("in_force", True):
        return replace(rule, off=True, blank=False)
    if isinstance(rule, Clock):
        changes |= clock_fields.changes(rule, changes)
    for name in changes.keys() & {"check", "letter_to", "measured_to"}:
        changes[name] = changes[name] or ""
    if "plans" in changes:
        changes["plans"] = tuple(_PLANS) if changes["plans"] == "any" else (changes["plans"],)
    if "choices" in changes:
        changes["choices"] = tuple(filter(None, map(str.strip, changes["choices"].splitlines())))
    if isinstance(rule, Trigger) and changes.get("unless") == condition_of(rule.unless):
        del changes["unless"]
    if changes.get("when", rule.condition) == rule.condition and not rule.blank:
        changes.pop("when", None)
    elif "when" in changes:
        changes["when"] = "" if changes["when"] == ALWAYS else changes["when"]
        changes |= {"limit": None} if _limit_is_in_condition(rule) else {}
    new = replace(rule, **changes, off=False, blank=False)
    refuse_if_any(problems(pack, table, new))
    return _with_its_own_words(pack, rule, new) if table in ("trigger", "exemption") else new


def _with_its_own_words(pack: Pack, old: Rule, new: Rule) -> Rule:
    """A summary that is blank, or that a new condition has outdated, is written from that."""
    specs = facts.of_a_site(pack)
    shapes = [
        [(x.fact, x.per_acre, *x.bounds) for x in rule.condition.tests()] for rule in (old, new)
    ]
    is_outdated = new.summary == old.summary and old.condition != new.condition
    if new.summary and not (is_outdated and (shapes[0] != shapes[1] or "{" not in old.summary)):
        return new
    return replace(new, summary=facts.sentence(new.condition, specs))


def problems(pack: Pack, table: str, rule: Rule) -> Iterator[Problem]:
    for key, when in conditions_of(rule).items():
        if not isinstance(when, str) and (fault := fault_in(when, facts_for(pack, rule))):
            yield Problem(fault[:1].upper() + fault[1:], key)
    if table in ("trigger", "exemption") and not rule.when:
        yield Problem("Say when it applies.", "when")
    match rule:
        case Clock():
            yield from _clock_problems(pack, rule)
        case Gate():
            if not rule.actions:
                yield Problem("Choose the step.", "action")
            if rule.requires == ALWAYS:
                yield Problem("Say what it requires.", "requires")
        case Requirement():
            if rule.check and PLAN_CHECKS[rule.check].has_limit and rule.limit is None:
                yield Problem("Enter the threshold.", "limit")
        case Forfeiture():
            yield from forfeiture_problems(asdict(rule))
        case Fact():
            if rule.type == "choice" and not 1 < len({x.casefold() for x in rule.choices}) == len(
                rule.choices
            ):
                yield Problem("Enter two or more different choices.", "choices")
            built_in = facts.of_a_site(pack) if rule.about == SITE else {}
            others = [x.title for x in pack.fact if x.about == rule.about and x.id != rule.id]
            yield from _name_problems(
                rule, [*others, *(s.label for n, s in built_in.items() if n != rule.id)]
            )
        case Step():
            yield from _name_problems(
                rule, [k.label for n, k in pack.kinds.items() if n != rule.id]
            )


def _name_problems(rule: Fact | Step, taken: list[str]) -> Iterator[Problem]:
    if rule.title.casefold() in map(str.casefold, taken):
        yield Problem("That name is already in use.", "title")
    if len(rule.title) > 80:
        yield Problem("A name can have at most 80 characters.", "title")


def _clock_problems(pack: Pack, clock: Clock) -> Iterator[Problem]:
    if not (clock.starts_with or clock.during or clock.before or clock.id in rule_ids.BUILT_IN):
        yield Problem("Choose what starts it.", "starts_with")
    is_owed = clock.kind in ("deadline", "task", "wait") and (clock.starts_with or clock.before)
    if is_owed and not clock.met_by:
        yield Problem("Choose at least one, or it could never end.", "met_by")
    if not clock.id and not clock.repeats and set(clock.starts_with) & set(clock.met_by):
        yield Problem("Choose two different kinds of event.", "met_by")
    if set(clock.met_by) & set(clock.stopped_by):
        yield Problem("One kind of event cannot both meet it and call it off.", "stopped_by")
    if ev.Rain.kind in clock.starts_with and rain_threshold(clock) is None:
        yield Problem("Say how many inches of rain start it.", "when")
        return
    if any(clock.due_field not in ("", *date_fields(pack, kind)) for kind in clock.starts_with):
        yield Problem("The entry that starts it has no such date.", "due_field")
    for key, fault in timing_faults(pack, clock):
        yield Problem(fault[:1].upper() + fault[1:].replace("`", ""), _SHOWN_UNDER.get(key, key))


def forfeiture_problems(values: Mapping[str, Any]) -> Iterator[Problem]:
    if 0 < len(blank := [name for name in _REPEAT if values[name] is None]) < len(_REPEAT):
        yield Problem("Enter both ends of the higher range, and the months.", blank[0])
    for least, most in (("min", "max"), _REPEAT[:2]):
        if None not in (values[least], values[most]) and values[least] > values[most]:
            yield Problem("The maximum cannot be below the minimum.", most)
