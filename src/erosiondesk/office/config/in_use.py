"""What still uses a fact or a step, so that it cannot be deleted."""

import re
from collections.abc import Iterator

from sqlalchemy import Connection, func, select, union

from erosiondesk import formatting
from erosiondesk.law.packs.validation import conditions_of
from erosiondesk.law.rules.conditions import condition_of
from erosiondesk.law.rules.pack import Clock, Fact, Gate, Rule, Step
from erosiondesk.office.core.settings import Settings
from erosiondesk.problems import Problem
from erosiondesk.store import tables as t

_INSTEAD = "To stop asking for it, uncheck “It is in use” instead."


def deleted_but_used(db: Connection, old: Settings, new: Settings) -> Iterator[Problem]:
    kept = {rule.id for rule in (*new.pack.fact, *new.pack.step)}
    own: list[Fact | Step] = [*old.pack.fact, *old.pack.step]
    for gone in (rule for rule in own if rule.id not in kept):
        users = [*_users(new, gone.id), *_cases_with(db, gone)]
        if users:
            used_by = formatting.listed(dict.fromkeys(users))
            yield Problem(f"“{gone.title}” is still used by {used_by}. {_INSTEAD}")
    clocks = {clock.id for clock in new.pack.clock}
    for clock in new.pack.clock:
        if clock.before and clock.before not in clocks:
            yield Problem(f"“{clock.title}” counts back from that deadline, so it must stay.")


def _users(settings: Settings, name: str) -> Iterator[str]:
    for rule in settings.pack.rules:
        if name in _names_in(rule):
            yield f"the rule “{getattr(rule, 'title', rule.wording).rstrip('.')}”"
    for schedule in settings.fee_schedules:
        if any(name in (line.step, *line.when.facts) for line in schedule.lines):
            yield f"the fee schedule of {schedule.resolution}"
    for kind, wording in settings.wording.items():
        if kind != name and re.search(rf"\{{\{{\s*{name}\s*\}}\}}", wording):
            yield f"the wording of the {kind.removeprefix('own_').replace('_', ' ')} letter"


def _names_in(rule: Rule) -> list[str]:
    conditions = map(condition_of, conditions_of(rule).values())
    names = [fact.partition(".")[0] for condition in conditions for fact in condition.facts]
    match rule:
        case Clock():
            names += [*rule.starts_with, *rule.met_by, *rule.stopped_by]
            names += [rule.due_field, rule.period_fact]
        case Gate():
            names += rule.actions
        case Fact():
            names.append(rule.about)
    return names


def _cases_with(db: Connection, rule: Fact | Step) -> list[str]:
    value = f'"id":"{rule.id}"'
    on_event = t.events.c.details.contains(value, autoescape=True) | (t.events.c.kind == rule.id)
    on_site = t.cases.c.site.contains(value, autoescape=True)
    ids = union(select(t.events.c.case_id).where(on_event), select(t.cases.c.id).where(on_site))
    count = db.scalar(select(func.count()).select_from(ids.subquery()))
    return [formatting.counted(count, "case")] if count else []
