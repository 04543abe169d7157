"""A rule as the fields of a form, and back."""

from collections.abc import Iterator, Mapping
from typing import Any, get_args

from msgspec.structs import asdict, replace

from erosiondesk.law import events as ev
from erosiondesk.law import rule_ids
from erosiondesk.law.asks import Ask, Shape, asks_of
from erosiondesk.law.conditions import CONDITIONS
from erosiondesk.law.counting import Period, Unit
from erosiondesk.law.pack import (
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

_FLAGS = {name: ask.label for name, ask in asks_of(Site).items() if ask.shape is Shape.FLAG}
_MEASURES = {
    name: f"{asks_of(Site)[each.facts[0]].label} reaches the threshold"
    for name, each in CONDITIONS.items()
    if name.endswith("_at_least") and len(each.facts) == 1
}
_EVENTS = {
    name: kind.label
    for name, kind in sorted(ev.KINDS.items(), key=lambda pair: pair[1].label)
    if kind.action and not issubclass(kind, ev.Money)
}
_PLANS = {"any": "Every plan", "full": "A full plan", "statement": "A statement"}
_REPEAT = ("repeat_min", "repeat_max", "repeat_months")


def _one_of(label: str, names: Any, **said: str) -> Ask:
    choices = {name: name.replace("_", " ").capitalize() for name in get_args(names)}
    return Ask(label, Shape.CHOICE, required=True, choices=choices | said)


def asks_for(rule: Rule) -> dict[str, Ask]:
    """A rule that is being added, and so has no id, is asked for more."""
    asks = {"title": Ask("Title", required=True)} if isinstance(rule, Clock | Provision) else {}
    if isinstance(rule, Clock):
        asks |= _clock_asks(rule)
    if isinstance(rule, Trigger) and not rule.id:
        asks["when"] = Ask(
            "It applies when", Shape.CHOICE, required=True, choices=_MEASURES | _FLAGS
        )
    if rule.limit is not None or "when" in asks:
        asks["limit"] = Ask("Threshold", Shape.NUMBER, required=bool(rule.id))
    if isinstance(rule, Requirement):
        asks["group"] = Ask("Under the heading", required=True)
        asks["plans"] = Ask("Asked of", Shape.CHOICE, required=True, choices=_PLANS)
    if isinstance(rule, Forfeiture):
        asks["min"] = Ask("Minimum", Shape.MONEY, required=True)
        asks["max"] = Ask("Maximum", Shape.MONEY, required=True, least=ev.CENT)
        asks["repeat_min"] = Ask("Minimum for a repeat", Shape.MONEY, "No higher")
        asks["repeat_max"] = Ask("Maximum for a repeat", Shape.MONEY, "No higher")
        asks["repeat_months"] = Ask("Months after conviction", Shape.WHOLE, least=1, most=1200)
        asks["each_day"] = Ask("Each day is an offense", Shape.FLAG)
    asks["summary"] = Ask("What it says", Shape.LONG_TEXT, "In your own words", required=True)
    asks |= {"cite": Ask("Citation"), "source": _one_of("Source", Source)}
    if rule.id not in ("", rule_ids.REVIEW_DECISION, rule_ids.PERMIT_EXPIRY):
        asks["in_force"] = Ask("This rule is in force", Shape.FLAG)
    return asks


def _clock_asks(clock: Clock) -> dict[str, Ask]:
    asks = {}
    if not clock.id:
        ends = "Comes before" if clock.kind == "wait" else "Is met by"
        asks["starts_with"] = Ask("Starts with", Shape.CHOICE, required=True, choices=_EVENTS)
        asks["met_by"] = Ask(ends, Shape.CHOICE, required=True, choices=_EVENTS)
        asks["owed_by"] = _one_of("Owed by", Owner)
    is_dated_otherwise = (
        clock.figure or clock.due_field or clock.id in (rule_ids.COMPLY_BY, rule_ids.SURETY_EXPIRY)
    )
    may_have_none = clock.kind == "wait" and bool(clock.during)
    if (
        clock.period
        or may_have_none
        or (clock.is_dated and not (is_dated_otherwise or clock.during))
    ):
        asks["count"] = Ask("Period", Shape.WHOLE, required=not may_have_none, most=3650)
        asks["unit"] = _one_of("Counted in", Unit, days="Calendar days")
    return asks


def values_of(rule: Rule) -> dict[str, Any]:
    values = asdict(rule) | {"in_force": not rule.off}
    if isinstance(rule, Clock):
        values |= asdict(rule.period) if rule.period else {"unit": "days"}
    if isinstance(rule, Requirement):
        values["plans"] = "any" if len(rule.plans) > 1 else rule.plans[0]
    return {name: value for name, value in values.items() if name in asks_for(rule) and value != ()}


def with_values(rule: Rule, values: Mapping[str, Any]) -> Rule:
    refuse_if_any(_problems(rule, values))
    changes = dict(values)
    changes["off"] = not changes.pop("in_force", True)
    if "count" in changes:
        count, unit = changes.pop("count"), changes.pop("unit")
        changes["period"] = None if count is None else Period(count, unit)
    if "starts_with" in changes:
        is_enforcement = issubclass(ev.KINDS[changes["starts_with"]], ev.Enforcing)
        ends = (ev.Compliance.kind, ev.StopWorkRetracted.kind) if is_enforcement else ()
        changes |= {name: (changes[name],) for name in ("starts_with", "met_by")}
        changes["stopped_by"] = ends if isinstance(rule, Clock) and rule.kind == "wait" else ()
    if "plans" in changes:
        changes["plans"] = (
            ("full", "statement") if changes["plans"] == "any" else (changes["plans"],)
        )
    return replace(rule, **changes)


def _problems(rule: Rule, values: Mapping[str, Any]) -> Iterator[Problem]:
    if "met_by" in values and values["met_by"] == values["starts_with"]:
        yield Problem("Choose two different kinds of event.", "met_by")
    if values.get("when") in _MEASURES and values["limit"] is None:
        yield Problem("Give the threshold.", "limit")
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
            yield Problem("Give both ends of the higher range, and the months.", blank[0])
        for least, most in (("min", "max"), _REPEAT[:2]):
            if None not in (values[least], values[most]) and values[least] > values[most]:
                yield Problem("The maximum cannot be below the minimum.", most)
