"""Amending a pack. An amendment is a new version of a rule, so earlier events keep the old one."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import chain, count
from typing import Any

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.events import ZERO
from erosiondesk.law.own_values import OWN
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.conditions import ALWAYS
from erosiondesk.law.rules.pack import (
    Clock,
    Fact,
    Forfeiture,
    Gate,
    Pack,
    Provision,
    Requirement,
    Rule,
    Service,
    Step,
    Trigger,
)
from erosiondesk.law.rules.readings import INFORMATION_REQUEST
from erosiondesk.problems import Problem, Refused

_ISSUE = ev.PermitIssued.kind
_SURETY = Gate(
    id=rule_ids.SURETY_ON_FILE, action=_ISSUE, summary="Every permit needs a surety.", off=True
)
#: Rules that an ordinance may lack, by table. They are listed as off, ready to be turned on.
OPTIONAL: dict[str, Rule] = {
    "clock": Clock(
        id=rule_ids.DEEMED_APPROVAL,
        title="Deemed approval",
        owed_by="village",
        summary="If the applicant is not notified of a decision within {period}, "
        "the plan is deemed approved.",
        off=True,
    ),
    "gate": _SURETY,
    "forfeiture": Forfeiture(
        id=rule_ids.FORFEITURE,
        min=ZERO,
        max=ZERO,
        summary="Each offense is subject to a forfeiture in this range.",
        off=True,
    ),
}
#: What can be added: its table, and a blank to start from.
NEW_RULES: dict[str, tuple[str, Rule]] = {
    "A fact about a site or an event": ("fact", Fact(id="", title="", type="number")),
    "A step of our own": ("step", Step(id="", title="")),
    "A deadline between two events": (
        "clock",
        Clock(id="", title="", summary="", owed_by="village"),
    ),
    "A waiting period between two events": (
        "clock",
        Clock(id="", title="", summary="", owed_by="village", kind="wait"),
    ),
    "A last day to ask for something": (
        "clock",
        Clock(id="", title="", summary="", owed_by="permittee", kind="window"),
    ),
    "A task with no date": (
        "clock",
        Clock(id="", title="", summary="", owed_by="village", kind="task"),
    ),
    "A requirement before a step": ("gate", Gate(id="", summary="", action=(), requires=ALWAYS)),
    "A ground for needing a permit": ("trigger", Trigger(id="", summary="")),
    "An exemption": ("exemption", Rule(id="", summary="")),
    "An item of the checklist": ("requirement", Requirement(id="", summary="", group="")),
    "A condition of every permit": ("permit_condition", Rule(id="", summary="")),
    "A provision that can be violated": ("provision", Provision(id="", summary="", title="")),
    "A ground for a stop-work order": ("ground", Rule(id="", summary="")),
    "A way of serving a notice": ("service", Service(id="", summary="")),
    "A way of collecting on the tax roll": ("collection", Rule(id="", summary="")),
}
#: The tables that only name things. Their rules have no dated versions.
UNDATED = ("fact", "step")
_WRITE_OUT = Clock(
    id=rule_ids.DEEMED_PERMIT,
    title="Deemed approved: issue the written permit",
    kind="task",
    owed_by="village",
    starts_with=("deemed_approved",),
    met_by=(_ISSUE,),
    stopped_by=("final_stabilization", "permit_expired"),
    summary="The applicant may already proceed. "
    "Issuing the written permit gives them its conditions.",
    source="office_policy",
)


def identity(rule: Rule) -> object:
    """The key that all versions and variants of one rule share."""
    return rule.id, rule.actions if isinstance(rule, Gate) else ()


def amended(
    pack: Pack, table: str, old: Rule, new: Rule, since: date | None, *, as_exception: bool = False
) -> Pack:
    """The pack with `old` replaced by `new` from a date on. A rule with no id is added.

    With no date, the rule is corrected as if it had always read that way. An exception does not
    replace `old`, but goes before it, and so applies wherever its own condition holds.
    """
    rules: list[Rule] = list(pack.rules_in(table))
    instead = [new, old] if as_exception else [new]
    if old not in rules:
        new = replace(new, id=new.id or _free_id(pack, table, new), since=since or date.min)
        rules.append(new)
    elif since in (None, old.since):
        place = rules.index(old)
        rules[place : place + 1] = instead
    elif since and new != old:
        versions = [rule for rule in rules if identity(rule) == identity(old)]
        if (latest := max(rule.since for rule in versions)) > min(since, old.since):
            advice = "Amend that version or, if it has not taken effect yet, withdraw it."
            raise Refused(
                Problem(
                    f"This rule has a version from {formatting.full_date(latest)}. {advice}",
                    "since",
                )
            )
        current = (rule for rule in versions if rule.since == old.since)
        variants = (each for rule in current for each in (instead if rule == old else [rule]))
        after_them = rules.index(versions[-1]) + 1
        rules[after_them:after_them] = [replace(rule, since=since) for rule in variants]
    changes: dict[str, Any] = {table: tuple(rules)}
    return _with_what_it_needs(replace(pack, **changes), new)


def withdrawn(pack: Pack, table: str, rule: Rule) -> Pack:
    """The pack without that version of a rule, in any of its variants."""
    version = identity(rule), rule.since
    rest: dict[str, Any] = {
        table: tuple(r for r in pack.rules_in(table) if (identity(r), r.since) != version)
    }
    return replace(pack, **rest)


def deleted(pack: Pack, table: str, rule: Rule) -> Pack:
    """The pack without that variant of a rule or, if it is the only one, without the whole rule."""
    rules = pack.rules_in(table)
    has_others = any((r.id, r.since) == (rule.id, rule.since) and r != rule for r in rules)
    rest: dict[str, Any] = {
        table: tuple(r for r in rules if (r != rule if has_others else r.id != rule.id))
    }
    pack = replace(pack, **rest)
    needed = {identity(gate) for each in pack.rules for gate in _gates_for(each)}
    unused = {(identity(x), x.summary) for x in _gates_for(rule) if identity(x) not in needed}
    return replace(pack, gate=tuple(x for x in pack.gate if (identity(x), x.summary) not in unused))


def _free_id(pack: Pack, table: str, new: Rule) -> str:
    taken = {rule.id for rule in pack.rules}
    if isinstance(new, Fact | Step):
        name = OWN + ("_".join(re.findall("[a-z0-9]+", new.title.lower()))[:40].strip("_") or "x")
        return next(x for x in chain([name], (f"{name}_{n}" for n in count(2))) if x not in taken)
    if isinstance(new, Provision):
        label = new.cite.removeprefix("§").strip()
        if not label or label in taken:
            raise Refused(Problem("A provision needs a citation that no other has.", "cite"))
        return label
    if table in ("ground", "service"):
        if new.summary in taken:
            raise Refused(Problem("That is already in the list.", "summary"))
        return new.summary
    return next(f"{OWN}{n}" for n in count(1) if f"{OWN}{n}" not in taken)


def _with_what_it_needs(pack: Pack, rule: Rule) -> Pack:
    known = set(map(identity, (*pack.gate, *pack.clock)))
    gates = [gate for gate in _gates_for(rule) if identity(gate) not in known]
    pack = replace(pack, gate=(*pack.gate, *gates))
    if rule.id == rule_ids.DEEMED_APPROVAL and not rule.off and identity(_WRITE_OUT) not in known:
        readings = tuple(dict.fromkeys([*pack.readings, INFORMATION_REQUEST.id]))
        pack = replace(pack, clock=(*pack.clock, _WRITE_OUT), readings=readings)
    return pack


def _gates_for(rule: Rule) -> Iterator[Gate]:
    cited: dict[str, Any] = {"cite": rule.cite, "source": rule.source}
    if identity(rule) == identity(_SURETY) and (rule.off or rule.when):
        summary = "The office made a surety a condition of this permit."
        yield Gate(id=rule_ids.SURETY_IF_REQUIRED, action=_ISSUE, summary=summary, **cited)
    if isinstance(rule, Clock) and rule.kind == "window" and rule.id.startswith(OWN):
        summary = "The office decides whether to accept it late."
        for action in rule.met_by:
            yield Gate(
                id=rule_ids.WINDOW_OPEN, action=action, summary=summary, warn_only=True, **cited
            )
    if isinstance(rule, Clock) and rule.kind == "wait" and rule.timing:
        for action in rule.met_by:
            yield Gate(
                id=rule_ids.WAIT_OVER,
                action=action,
                summary="The waiting period must end first.",
                **cited,
            )
            if rule.period and rule.period.unit == "hours":
                yield Gate(
                    id=rule_ids.TIME_GIVEN,
                    action=action,
                    summary="The waiting period is counted in hours.",
                    **cited,
                )
