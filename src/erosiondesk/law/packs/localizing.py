"""Making a pack one municipality's own: its kind, its state and its citations."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from erosiondesk.formatting import folded
from erosiondesk.law.packs import shipped
from erosiondesk.law.rules.pack import TABLE_NAMES, WISCONSIN, Pack, Rule, section_in
from erosiondesk.law.rules.readings import TIME_COMPUTATION
from erosiondesk.municipality import KINDS, Kind, worded_for

_TEXTS = ("title", "summary", "note")


def with_each_rule(pack: Pack, change: Callable[[str, Rule], Rule]) -> Pack:
    """The pack with each rule as `change` gives it, from its table's name and the rule."""
    tables: dict[str, Any] = {
        table: tuple(change(table, rule) for rule in pack.rules_in(table)) for table in TABLE_NAMES
    }
    return replace(pack, **tables)


def with_kind(pack: Pack, kind: Kind, also_shipped: Iterable[Pack] = ()) -> Pack:
    """The pack with our own texts worded for that kind. What an office wrote stays as it is."""
    if kind == pack.kind:
        return pack
    current = shipped.current()
    ours = (current.policy, shipped.general(), *current.ordinances.values(), *also_shipped)
    texts = (text for each in ours for rule in each.rules for text in _texts_of(rule).values())
    new = {worded_for(pack.kind, text): worded_for(kind, text) for text in texts}

    def reworded(table: str, rule: Rule) -> Rule:
        return replace(rule, **{name: new.get(x, x) for name, x in _texts_of(rule).items()})

    return replace(with_each_rule(pack, reworded), kind=kind)


def with_wisconsin_law(pack: Pack, applies: bool) -> Pack:
    """The pack with all the rules that are marked as Wisconsin's turned on, or off."""
    if applies == pack.wisconsin_law:
        return pack
    readings = [name for name in pack.readings if name != TIME_COMPUTATION.id]
    return replace(
        with_each_rule(
            pack, lambda _, r: replace(r, off=not applies) if r.state == WISCONSIN else r
        ),
        wisconsin_law=applies,
        readings=(*[TIME_COMPUTATION.id] * applies, *readings),
    )


def is_ordinance_of(name: str, municipality: str) -> bool:
    """Whether an office of that name is that municipality. Either may leave out "Village of"."""
    pattern = rf"(?:({'|'.join(KINDS)}) of )?(.*?)(?:,.*)?"
    found = (re.fullmatch(pattern, folded(text)) for text in (name, municipality))
    (kind, place), (other_kind, other_place) = (each.groups() for each in found if each)
    return place == other_place and (kind == other_kind or None in (kind, other_kind))


def borrowed_from(pack: Pack) -> dict[str, str]:
    """The pack's title and its ordinance's citations, each with the municipality that it is of."""
    if (whose := pack.municipality or pack.name) == shipped.general().name:
        return {}
    cites = (section_in(rule.cite) for rule in pack.rules if rule.source != "state_law")
    return dict.fromkeys(filter(None, [pack.title, *cites]), whose)


def _texts_of(rule: Rule) -> dict[str, Any]:
    return {name: getattr(rule, name) for name in _TEXTS if name in rule.__struct_fields__}
