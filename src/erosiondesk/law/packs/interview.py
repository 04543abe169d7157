"""The questions that set-up asks about the blank rules of a pack, and what the answers do."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk.bundled import RESOURCES
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law.calendar.counting import Period
from erosiondesk.law.packs import clock_fields, rule_fields
from erosiondesk.law.packs.amendments import amended
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.pack import Clock, Forfeiture, Pack, Rule
from erosiondesk.problems import Problem, refuse_if_any
from erosiondesk.toml_files import convert, read_toml


class Question(Struct, frozen=True):
    """A question about one rule."""

    table: str
    id: str
    text: str
    #: Whether every ordinance has such a rule, so that only its figure is asked.
    is_needed: bool = False

    def rule_in(self, pack: Pack) -> Rule | None:
        return next((r for r in pack.rules_in(self.table) if r.id == self.id and r.blank), None)


class Page(Struct, frozen=True):
    title: str
    question: tuple[Question, ...]


@cache
def _every_page() -> list[Page]:
    path = RESOURCES / "interview.toml"
    return convert(read_toml(path)["page"], list[Page], str(path))


def pages(pack: Pack) -> Iterator[Page]:
    """The pages with the questions that this pack leaves open."""
    for page in _every_page():
        if open_ones := tuple(each for each in page.question if each.rule_in(pack)):
            yield replace(page, question=open_ones)


def figure_specs(pack: Pack, rule: Rule) -> dict[str, FieldSpec]:
    """The fields for a blank rule's figures."""
    if isinstance(rule, Forfeiture):
        return rule_fields.FORFEITURE
    specs = {}
    if rule in pack.reference:
        specs["summary"] = FieldSpec("Its name", hint="Board of Appeals", required=True)
    if unset := [test.fact for test in rule.condition.tests() if test.equals is None]:
        specs["limit"] = replace(facts.of_a_case(pack)[unset[0]], required=True, hint="")
    elif "{limit}" in rule.summary:
        specs["limit"] = FieldSpec("How many", FieldType.NUMBER, required=True)
    return specs | clock_fields.PERIOD if isinstance(rule, Clock) and rule.is_dated else specs


def answered(pack: Pack, question: Question, values: Mapping[str, Any] | None) -> Pack:
    """The pack with that rule's figures and `cite`, or with the rule off if `values` is None."""
    if not (rule := question.rule_in(pack)):
        return pack
    changes = dict(values or {"off": True})
    if "count" in changes:
        changes["period"] = Period(changes.pop("count"), changes.pop("unit"))
    new = replace(rule, **changes, blank=False)
    if values:
        found = rule_fields.problems(pack, question.table, new)
        refuse_if_any(Problem(p.message, f"{question.id}.{p.field}") for p in found)
    return amended(pack, question.table, rule, new, None)
