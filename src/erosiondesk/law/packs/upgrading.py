"""Bringing an office's rules up to date with the shipped ones, and keeping the office's edits.

It is a three-way merge. The office's pack is compared with the shipped rules that it came from, so
whatever is new or corrected since then arrives, except in a field that the office has changed.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from erosiondesk.law.packs import shipped
from erosiondesk.law.packs.amendments import identity
from erosiondesk.law.packs.localizing import with_each_rule, with_kind
from erosiondesk.law.packs.shipped import ShippedRules
from erosiondesk.law.rules.pack import TABLE_NAMES, WISCONSIN, Pack, Rule

#: Each of these tables is one whole, so a pack that has its own takes nothing from office policy.
_WHOLE_TABLES = ("provision", "rung", "forfeiture", "collection")


def upgraded(pack: Pack, origin: ShippedRules) -> Pack:
    """The pack with every change that was made to the shipped rules since `origin`."""
    kind, known = pack.kind, set(map(identity, pack.rules))
    pack = with_kind(pack, "village", [origin.policy, *origin.ordinances.values()])
    current = shipped.current()
    for name, former in origin.ordinances.items():
        if name in current.ordinances and _follows(pack, former):
            pack = _merged(pack, former, current.ordinances[name], TABLE_NAMES)
    from_policy = [
        table
        for table in TABLE_NAMES
        if table not in _WHOLE_TABLES or _cites(pack, [table]) == _cites(origin.policy, [table])
    ]
    pack = with_policy(_merged(pack, origin.policy, current.policy, from_policy))

    def unless_wisconsins(table: str, rule: Rule) -> Rule:
        is_new = rule.state == WISCONSIN and identity(rule) not in known
        return replace(rule, off=True) if is_new and not pack.wisconsin_law else rule

    return with_kind(with_each_rule(pack, unless_wisconsins), kind)


def with_policy(pack: Pack) -> Pack:
    """The pack with the rules of office policy that it has no version of."""
    policy = shipped.current().policy
    tables: dict[str, Any] = {}
    for table in TABLE_NAMES:
        own = pack.rules_in(table)
        known = set(map(identity, own))
        if not (own and table in _WHOLE_TABLES):
            tables[table] = (*own, *(r for r in policy.rules_in(table) if identity(r) not in known))
    return replace(pack, **tables)


def likely_origin(pack: Pack) -> ShippedRules:
    """For a pack with no record of its origin: the version that it has the most rules of."""
    own = set(pack.rules)

    def in_common(version: ShippedRules) -> int:
        packs = (version.policy, *version.ordinances.values())
        return len(own.intersection(rule for each in packs for rule in each.rules))

    return max(shipped.current(), shipped.first_release(), key=in_common)


def origin_from_now(pack: Pack) -> ShippedRules:
    """What an up-to-date office must keep of the shipped rules, for its next upgrade."""
    current = shipped.current()
    followed = {name: each for name, each in current.ordinances.items() if _follows(pack, each)}
    return replace(current, ordinances=followed)


def _follows(pack: Pack, ordinance: Pack) -> bool:
    """Whether the pack is that ordinance, whatever its title: most rules cite the same sections."""
    cites = _cites(ordinance, TABLE_NAMES)
    return 2 * len(cites & _cites(pack, TABLE_NAMES)) > len(cites)


def _cites(pack: Pack, tables: Iterable[str]) -> set[tuple[str, str, str]]:
    return {(table, rule.id, rule.cite) for table in tables for rule in pack.rules_in(table)}


def _merged(pack: Pack, former: Pack, current: Pack, tables: Iterable[str]) -> Pack:
    merged: dict[str, Any] = {}
    for table in tables:
        was, now = former.rules_in(table), current.rules_in(table)
        merged[table] = _with_new_rules(_corrected(pack.rules_in(table), was, now), was, now)
    return replace(pack, **merged)


def _corrected(own: Sequence[Rule], former: Sequence[Rule], current: Sequence[Rule]) -> list[Rule]:
    """Each version of each rule, with the current value in any field that it has as shipped."""
    was, now = _by_identity(former), _by_identity(current)
    corrected: list[Rule] = []
    for rule in own:
        key = identity(rule)
        variants = [each for each in own if (identity(each), each.since) == (key, rule.since)]
        place = _place_as_shipped(rule, variants, was[key])
        if place is not None and len(was[key]) == len(now[key]):
            old, new = asdict(was[key][place]), asdict(now[key][place])
            unedited = {name: new[name] for name, v in asdict(rule).items() if v == old[name]}
            corrected.append(replace(rule, **unedited))
        else:
            corrected.append(rule)
    return corrected


def _place_as_shipped(rule: Rule, own: Sequence[Rule], former: Sequence[Rule]) -> int | None:
    """Which of a shipped rule's variants, such as its periods for large and small sites, it is.

    They pair up in order, or by their conditions once the office has added or removed one.
    """
    if len(own) == len(former):
        return own.index(rule)
    return next((n for n, each in enumerate(former) if each.when == rule.when), None)


def _with_new_rules(
    own: list[Rule], former: Sequence[Rule], current: Sequence[Rule]
) -> tuple[Rule, ...]:
    """The rules with those that are newly shipped, each after the one that it follows there."""
    known = set(map(identity, (*own, *former)))
    place = 0
    for rule in current:
        key = identity(rule)
        if key not in known:
            own.insert(place, rule)
        place = max((n for n, each in enumerate(own, 1) if identity(each) == key), default=place)
    return tuple(own)


def _by_identity(rules: Iterable[Rule]) -> dict[object, list[Rule]]:
    variants: dict[object, list[Rule]] = defaultdict(list)
    for rule in rules:
        variants[identity(rule)].append(rule)
    return variants
