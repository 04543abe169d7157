"""A rule as the fields of a form, and back."""

from collections.abc import Iterator, Mapping
from typing import Any, get_args

from msgspec.structs import asdict, replace

from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import Period, Unit
from erosiondesk.law.review.plan_checks import PLAN_CHECKS
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.conditions import CONDITIONS
from erosiondesk.law.rules.pack import (
    Clock,
    Forfeiture,
    Owner,
    Provision,
    Requirement,
    Rule,
    Source,
    Trigger,
)
from erosiondesk.law.site import Site
from erosiondesk.problems import Problem, refuse_if_any

_FLAGS = {
    name: spec.label for name, spec in specs_of(Site).items() if spec.field_type is FieldType.FLAG
}
_MEASURES = {
    name: f"{specs_of(Site)[each.facts[0]].label} reaches the threshold"
    for name, each in CONDITIONS.items()
    if name.endswith("_at_least") and len(each.facts) == 1
}
_EVENTS = {
    name: kind.label
    for name, kind in sorted(ev.KINDS.items(), key=lambda pair: pair[1].label)
    if kind.action and not issubclass(kind, ev.LedgerEntry)
}
_PLANS = {"any": "Every plan", "full": "A full plan", "statement": "A statement"}
_REPEAT = ("repeat_min", "repeat_max", "repeat_months")


def _one_of(label: str, names: Any, **labels: str) -> FieldSpec:
    choices = {name: name.replace("_", " ").capitalize() for name in get_args(names)}
    return FieldSpec(label, FieldType.CHOICE, required=True, choices=choices | labels)


def specs_for(rule: Rule) -> dict[str, FieldSpec]:
    """The fields of the form that edits a rule. A new rule, which has no id, has more of them."""
    specs = (
        {"title": FieldSpec("Title", required=True)} if isinstance(rule, Clock | Provision) else {}
    )
    if isinstance(rule, Clock):
        specs |= _clock_specs(rule)
    if isinstance(rule, Trigger) and not rule.id:
        specs["when"] = FieldSpec(
            "It applies when", FieldType.CHOICE, required=True, choices=_MEASURES | _FLAGS
        )
    if isinstance(rule, Requirement) and not rule.id:
        checks = {name: check.label for name, check in PLAN_CHECKS.items()}
        specs["check"] = FieldSpec("Calculation", FieldType.CHOICE, "None", choices=checks)
    if rule.limit is not None or specs.keys() & {"when", "check"}:
        specs["limit"] = FieldSpec("Threshold", FieldType.NUMBER, required=bool(rule.id))
    if isinstance(rule, Requirement):
        specs["group"] = FieldSpec("Under the heading", required=True)
        specs["plans"] = FieldSpec("Required in", FieldType.CHOICE, required=True, choices=_PLANS)
    if isinstance(rule, Forfeiture):
        specs["min"] = FieldSpec("Minimum", FieldType.MONEY, required=True)
        specs["max"] = FieldSpec("Maximum", FieldType.MONEY, required=True, minimum=ev.CENT)
        specs["repeat_min"] = FieldSpec("Minimum for a repeat", FieldType.MONEY, "No higher")
        specs["repeat_max"] = FieldSpec("Maximum for a repeat", FieldType.MONEY, "No higher")
        specs["repeat_months"] = FieldSpec(
            "Months after conviction", FieldType.WHOLE, minimum=1, maximum=1200
        )
        specs["each_day"] = FieldSpec("Each day is an offense", FieldType.FLAG)
    specs["summary"] = FieldSpec(
        "What it says", FieldType.LONG_TEXT, "In your own words", required=True
    )
    if rule.note:
        specs["note"] = FieldSpec("Note for staff", hint="No letter prints it")
    specs |= {"cite": FieldSpec("Citation"), "source": _one_of("Source", Source)}
    if rule.id not in ("", rule_ids.REVIEW_DECISION, rule_ids.PERMIT_EXPIRY):
        specs["in_force"] = FieldSpec("This rule is in force", FieldType.FLAG)
    return specs


def _clock_specs(clock: Clock) -> dict[str, FieldSpec]:
    specs = {}
    if not clock.id:
        ends = "Comes before" if clock.kind == "wait" else "Is met by"
        specs["starts_with"] = FieldSpec(
            "Starts with", FieldType.CHOICE, required=True, choices=_EVENTS
        )
        specs["met_by"] = FieldSpec(ends, FieldType.CHOICE, required=True, choices=_EVENTS)
        specs["owed_by"] = _one_of("Owed by", Owner)
    is_dated_otherwise = (
        clock.figure
        or clock.due_field
        or clock.period_of
        or clock.id in (rule_ids.COMPLY_BY, rule_ids.SURETY_EXPIRY)
    )
    may_have_none = clock.kind == "wait" and bool(clock.during)
    if (
        clock.period
        or may_have_none
        or (clock.is_dated and not (is_dated_otherwise or clock.during))
    ):
        specs["count"] = FieldSpec(
            "Period", FieldType.WHOLE, required=not may_have_none, maximum=3650
        )
        specs["unit"] = _one_of("Counted in", Unit, days="Calendar days")
    return specs


def values_of(rule: Rule) -> dict[str, Any]:
    values = asdict(rule) | {"in_force": not rule.off}
    if isinstance(rule, Clock):
        values |= asdict(rule.period) if rule.period else {"unit": "days"}
    if isinstance(rule, Requirement):
        values["plans"] = "any" if len(rule.plans) > 1 else rule.plans[0]
    return {
        name: value for name, value in values.items() if name in specs_for(rule) and value != ()
    }


def with_values(rule: Rule, values: Mapping[str, Any]) -> Rule:
    refuse_if_any(_problems(rule, values))
    changes = dict(values)
    changes["off"] = not changes.pop("in_force", True)
    if "count" in changes:
        count, unit = changes.pop("count"), changes.pop("unit")
        changes["period"] = None if count is None else Period(count, unit)
    if "starts_with" in changes:
        is_enforcement = issubclass(ev.KINDS[changes["starts_with"]], ev.EnforcementEvent)
        ends = (ev.Compliance.kind, ev.StopWorkRetracted.kind) if is_enforcement else ()
        changes |= {name: (changes[name],) for name in ("starts_with", "met_by")}
        changes["stopped_by"] = ends if isinstance(rule, Clock) and rule.kind == "wait" else ()
    if "check" in changes:
        changes["check"] = changes["check"] or ""
    if "plans" in changes:
        changes["plans"] = (
            ("full", "statement") if changes["plans"] == "any" else (changes["plans"],)
        )
    return replace(rule, **changes)


def _problems(rule: Rule, values: Mapping[str, Any]) -> Iterator[Problem]:
    if "met_by" in values and values["met_by"] == values["starts_with"]:
        yield Problem("Choose two different kinds of event.", "met_by")
    check = PLAN_CHECKS.get(values.get("check", ""))
    needs_limit = values.get("when") in _MEASURES or (check and check.has_limit)
    if needs_limit and values["limit"] is None:
        yield Problem("Enter the threshold.", "limit")
    if (
        rule.id
        in (
            rule_ids.REVIEW_DECISION,
            rule_ids.DEEMED_APPROVAL,
            rule_ids.PERMIT_EXPIRY,
            rule_ids.LIMITATION,
        )
        and values.get("unit") == "hours"
    ):
        yield Problem("This period cannot be counted in hours.", "unit")
    if values.get("unit") == "years" and (values["count"] or 0) > 50:
        yield Problem("A period cannot be more than 50 years.", "count")
    if isinstance(rule, Forfeiture):
        if 0 < len(blank := [name for name in _REPEAT if values[name] is None]) < len(_REPEAT):
            yield Problem("Enter both ends of the higher range, and the months.", blank[0])
        for least, most in (("min", "max"), _REPEAT[:2]):
            if None not in (values[least], values[most]) and values[least] > values[most]:
                yield Problem("The maximum cannot be below the minimum.", most)
