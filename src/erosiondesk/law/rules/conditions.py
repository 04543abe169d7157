"""The conditions of rules: tests on facts, joined by all, any and not.

A result of None means that a missing fact could decide it either way.
"""

import operator
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

from msgspec import Struct, field

from erosiondesk.formatting import SQ_FT_PER_ACRE

AREA = "disturbed_sq_ft"
INCHES = "rain.inches"
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "over": operator.gt,
    "at_least": operator.ge,
    "under": operator.lt,
    "at_most": operator.le,
}
#: Gives a fact's value by its name, or None if it is not known.
Facts = Callable[[str], Any]


class _NotHere:
    """The value of a field of some other kind of event. No test on it holds."""


NOT_HERE = _NotHere()


class Condition(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A test on one fact, or a group of conditions. With neither, it always holds."""

    all: tuple["Condition", ...] = ()
    any: tuple["Condition", ...] = ()
    negates: "Condition | None" = field(default=None, name="not")

    fact: str = ""
    equals: bool | str | None = field(default=None, name="is")
    over: Decimal | None = None
    at_least: Decimal | None = None
    under: Decimal | None = None
    at_most: Decimal | None = None
    #: Whether the number is for each acre disturbed.
    per_acre: bool = False

    @property
    def bounds(self) -> dict[str, Decimal]:
        """The number that it compares with, by the comparison's name."""
        return {name: n for name in COMPARISONS if (n := getattr(self, name)) is not None}

    @property
    def parts(self) -> tuple["Condition", ...]:
        return (self.negates,) if self.negates else self.all + self.any

    def tests(self) -> Iterator["Condition"]:
        """Its tests on single facts, at any depth."""
        if self.fact:
            yield self
        for part in self.parts:
            yield from part.tests()

    @property
    def facts(self) -> list[str]:
        named = ((test.fact, AREA) if test.per_acre else (test.fact,) for test in self.tests())
        return list(dict.fromkeys(name for names in named for name in names))

    def holds(self, facts: Facts) -> bool | None:
        return self.decide(lambda test: test.passes(facts))

    def decide(self, passes: Callable[["Condition"], bool | None]) -> bool | None:
        """Whether it holds, given the result of each of its tests."""
        if self.fact:
            return passes(self)
        if self.negates:
            return None if (inner := self.negates.decide(passes)) is None else not inner
        deciding = bool(self.any)
        result: bool | None = not deciding
        for part in self.parts:
            if (each := part.decide(passes)) is deciding:
                return deciding
            if each is None:
                result = None
        return result

    def passes(self, facts: Facts) -> bool | None:
        value = facts(self.fact)
        if value is None or value is NOT_HERE:
            return None if value is None else False
        if self.equals is not None:
            if isinstance(self.equals, str):
                return str(value).casefold() == self.equals.casefold()
            return bool(value) is self.equals
        acres = 1
        if self.per_acre:  # Both sides are multiplied, so that nothing is rounded.
            value, acres = value * SQ_FT_PER_ACRE, facts(AREA)
        if acres is None or not self.bounds:
            return None
        return all(COMPARISONS[name](value, n * acres) for name, n in self.bounds.items())

    def missing(self, facts: Facts) -> list[str]:
        """The facts that are not known, and that could still decide it."""
        if self.holds(facts) is not None:
            return []
        if self.fact:
            return [name for name in self.facts if facts(name) is None]
        return list(dict.fromkeys(name for part in self.parts for name in part.missing(facts)))


ALWAYS = Condition()
#: A condition, or the name of one in `NAMED`.
When = Condition | str


def all_of(*parts: Condition) -> Condition:
    return Condition(all=parts)


def any_of(*parts: Condition) -> Condition:
    return Condition(any=parts)


def is_so(fact: str, value: bool | str = True) -> Condition:
    return Condition(fact=fact, equals=value)


def _at_least(fact: str) -> Callable[[Decimal | None], Condition]:
    return lambda limit: Condition(fact=fact, at_least=limit)


def _finding_under(limit: Decimal | None) -> Condition:
    is_small = [Condition(fact="largest_known_sq_ft", under=limit)] * (limit is not None)
    return all_of(is_so("village_finding"), *is_small)


def _rain(limit: Decimal | None, *more: Condition) -> Condition:
    return all_of(Condition(fact=INCHES, at_least=limit or Decimal(0)), is_so("at_work"), *more)


#: Conditions by name, each given the rule's `limit`. Saved packs hold these names, so none may
#: change. The name of any fact that is simply so or not is a condition too.
NAMED: dict[str, Callable[[Decimal | None], Condition]] = {
    "": lambda limit: ALWAYS,
    "area_at_least": _at_least(AREA),
    "area_under": lambda limit: Condition(fact=AREA, under=limit),
    "development_at_least": lambda limit: any_of(
        _at_least(AREA)(limit), _at_least("common_plan_sq_ft")(limit)
    ),
    "cut_fill_at_least": _at_least("cut_fill_cu_yd"),
    "pipe_at_least": _at_least("pipe_ft"),
    "slope_at_least": _at_least("slope_percent"),
    "maintenance_under": lambda limit: all_of(
        is_so("routine_maintenance"), Condition(fact=AREA, under=limit)
    ),
    "finding_under": _finding_under,
    "for_cease_and_desist": lambda limit: is_so("referred_to_attorney.purpose", "cease_and_desist"),
    "only_farming": lambda limit: all_of(
        any_of(is_so("agricultural"), is_so("forestry")), is_so("building", False)
    ),
    "runoff_leaves": lambda limit: is_so("no_runoff_leaves", False),
    "rain_at_work": _rain,
    "runoff_while_active": lambda limit: _rain(
        limit, is_so("rain.runoff"), is_so("site_inactive", False)
    ),
    "after_a_storm": lambda limit: is_so("sediment_found.storm"),
}


@lru_cache(maxsize=1024)
def _named(name: str, limit: Decimal | None) -> Condition:
    return NAMED[name](limit) if name in NAMED else is_so(name)


def condition_of(when: When, limit: Decimal | None = None) -> Condition:
    return _named(when, limit) if isinstance(when, str) else when
