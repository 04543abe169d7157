"""The faults for which a condition is refused, and gates that can never all be passed."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import count, pairwise
from typing import Any

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.conditions import COMPARISONS, Condition, all_of
from erosiondesk.law.rules.facts import NUMBERS
from erosiondesk.law.rules.pack import Gate, Pack, in_force
from erosiondesk.law.rules.situation import RECORDED
from erosiondesk.toml_files import unknown

MOST_TESTS = 20
MOST_DEPTH = 6
#: After this many tries, a condition is taken to be one that can be met.
_MOST_TRIES = 5000
#: The kind of event that each of these built-in gates needs first.
_NEEDS = {rule_ids.APPROVED_PLAN: ev.Approved.kind, rule_ids.PERMIT_IN_FORCE: ev.PermitIssued.kind}
Specs = Mapping[str, FieldSpec]
#: A fact, and whether it is taken per acre.
_Variable = tuple[str, bool]


def fault_in(condition: Condition, specs: Specs) -> str | None:
    """What is wrong with the condition, as a sentence that starts in lower case."""
    if fault := next(_faults(condition, specs, 1), None):
        return fault
    if len(list(condition.tests())) > MOST_TESTS:
        return f"a condition can have at most {MOST_TESTS} tests."
    return None if can_hold(condition, specs) else "this condition can never be met."


def _faults(condition: Condition, specs: Specs, depth: int) -> Iterator[str]:
    is_test = condition.equals is not None or condition.bounds or condition.per_acre
    if sum(map(bool, (condition.all, condition.any, condition.negates, condition.fact))) > 1:
        yield "a condition has only one of `all`, `any`, `not` and `fact`."
    elif condition.fact:
        yield from _faults_of_test(condition, specs)
    elif is_test or (depth > 1 and not condition.parts):
        yield "a test needs a `fact`."
    elif depth > MOST_DEPTH:
        yield f"groups can be at most {MOST_DEPTH} deep."
    for part in condition.parts:
        yield from _faults(part, specs, depth + 1)


def _faults_of_test(test: Condition, specs: Specs) -> Iterator[str]:
    if not (spec := specs.get(test.fact)):
        yield unknown("fact for this kind of rule,", test.fact, specs)
    elif spec.field_type in NUMBERS:
        if test.equals is not None or not test.bounds:
            yield f"“{spec.label}” needs a number to be over, at least, under or at most."
        problems = (spec.problem("", number) for number in test.bounds.values())
        yield from (problem.message for problem in problems if problem)
    elif test.bounds or test.per_acre or test.equals in (None, ""):
        yield f"“{spec.label}” is not a number, so say what it `is`."
    elif isinstance(test.equals, bool) != (spec.field_type is FieldType.FLAG):
        yield f"“{spec.label}” cannot be `{test.equals}`."
    elif spec.choices and test.equals not in spec.choices:
        yield f"“{spec.label}” has no choice “{test.equals}”."


def can_hold(condition: Condition, specs: Specs) -> bool:
    """Whether any values of its facts meet it. Each number is tried at and around its bounds."""
    tests: dict[_Variable, list[Condition]] = {}
    for test in condition.tests():
        tests.setdefault((test.fact, test.per_acre), []).append(test)
    values = [(key, _values(each, specs.get(key[0]))) for key, each in tests.items()]
    return _search(condition, values, {}, count())


def _values(tests: Sequence[Condition], spec: FieldSpec | None) -> list[Any]:
    if bounds := {n for test in tests for n in test.bounds.values()}:
        points = sorted({Decimal(0), *bounds, max(bounds) + 1})
        return [*points, *((low + high) / 2 for low, high in pairwise(points))]
    if any(isinstance(test.equals, bool) for test in tests):
        return [True, False]
    return list(spec.choices) if spec and spec.choices else [*(test.equals for test in tests), ""]


def _search(
    condition: Condition,
    left: Sequence[tuple[_Variable, list[Any]]],
    chosen: Mapping[_Variable, Any],
    tries: Iterator[int],
) -> bool:
    def passes(test: Condition) -> bool | None:
        if (value := chosen.get((test.fact, test.per_acre))) is None:
            return None
        if test.equals is not None:
            return bool(value == test.equals)
        return all(COMPARISONS[name](value, n) for name, n in test.bounds.items())

    if (holds := condition.decide(passes)) is not None or next(tries) > _MOST_TRIES:
        return holds is not False
    if not left:
        return True
    (key, values), *rest = left
    return any(_search(condition, rest, {**chosen, key: value}, tries) for value in values)


def circle_in(pack: Pack, specs: Specs) -> str | None:
    """A sentence on any steps that require each other, so that none of them can come first."""
    for day in {date.min, *(gate.since for gate in pack.gate)}:
        # Gates before different steps share ids, so each step's are versioned apart.
        gates = [
            gate
            for action in dict.fromkeys(name for each in pack.gate for name in each.actions)
            for gate in in_force((each for each in pack.gate if action in each.actions), day)
            if not gate.warn_only
        ]
        for gate in (gate for gate in gates if gate.requires):
            for action in gate.actions:
                if circle := _circle([action], [], gates, specs, count()):
                    names = [f"“{pack.kinds[name].label}”" for name in circle]
                    ending = "require each other" if names[1:] else "requires itself"
                    return f"{formatting.listed(names)} {ending}, so it could never be recorded."
    return None


def _circle(
    path: list[str],
    conditions: list[Condition],
    gates: Sequence[Gate],
    specs: Specs,
    tries: Iterator[int],
) -> list[str]:
    for gate in (gate for gate in gates if path[-1] in gate.actions):
        together = [*conditions, gate.condition]
        for needed in _needed_by(gate):
            if needed == path[0] and can_hold(all_of(*together), specs):
                return path
            is_new = needed not in path and next(tries) < _MOST_TRIES
            if is_new and (found := _circle([*path, needed], together, gates, specs, tries)):
                return found
    return []


def _needed_by(gate: Gate) -> Iterator[str]:
    """The kinds of event without which the gate cannot be passed."""
    if not (required := gate.requires):
        yield from filter(None, [_NEEDS.get(gate.id)])
        return
    for name in (name for name in required.facts if name.endswith(f".{RECORDED}")):
        without = {name: False}
        if required.holds(without.get) is False:
            yield name.removesuffix(f".{RECORDED}")
