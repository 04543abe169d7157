"""Reading and writing a rule pack, and refusing a faulty one."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
import tomli_w
from msgspec.structs import replace

from erosiondesk.bundled import RESOURCES, shipped_packs
from erosiondesk.fields import FieldType, specs_of
from erosiondesk.law.events import KINDS, REVIEWERS, SURETY_TYPES
from erosiondesk.law.packs.amendments import identity
from erosiondesk.law.packs.rewording import with_present_wording
from erosiondesk.law.replay.gates import CHECKS
from erosiondesk.law.replay.state_clocks.enforcement import ENFORCEMENT_STATES
from erosiondesk.law.replay.state_clocks.permits import PERMIT_STATES
from erosiondesk.law.review.plan_checks import PLAN_CHECKS
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.conditions import CONDITIONS
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.pack import Pack
from erosiondesk.law.rules.readings import READINGS
from erosiondesk.problems import Problem, Refused, refuse_if_any
from erosiondesk.toml_files import convert, read_toml, unknown


def load_pack(name_or_path: str, beside: Path = Path()) -> Pack:
    shipped = shipped_packs()
    path = shipped.get(name_or_path.strip().lower(), beside / name_or_path)
    if path.suffix.lower() != ".toml":
        choices = ", ".join(shipped)
        raise Refused(
            f"There is no ordinance `{name_or_path}`. Use {choices} or a pack's .toml file."
        )
    pack = convert(read_toml(path), Pack, str(path))
    pack = _filled_from(with_present_wording(pack), _office_policy(pack))
    refuse_if_any(Problem(f"{path}: {problem}") for problem in validate_pack(pack))
    return pack


def as_toml(pack: Pack) -> str:
    """The pack as TOML, with every version of every rule."""
    plain = msgspec.to_builtins(pack, builtin_types=(date, Decimal))
    return tomli_w.dumps(plain)


def upgraded(pack: Pack) -> Pack:
    """An office's pack, with the shipped rules that it has never had and the present wording.

    No period, figure or citation changes, and neither does any text that the office has edited.
    """
    pack = with_present_wording(pack)
    for shipped in map(load_pack, shipped_packs()):
        if shipped.title == pack.title:
            return _filled_from(pack, shipped)
    return _filled_from(pack, _office_policy(pack))


def _office_policy(pack: Pack) -> Pack:
    path = RESOURCES / "office-policy.toml"
    policy = read_toml(path)
    heading = {name: getattr(pack, name) for name in ("format", "name", "title", "time_zone")}
    return convert(policy | heading | {"surety_types": (), "plan": ()}, Pack, str(path))


def _filled_from(pack: Pack, source: Pack) -> Pack:
    added = {}
    for table in ("clock", "gate", "open_figure", "reference"):
        own = pack.rules_in(table)
        known = set(map(identity, own))
        added[table] = (*own, *(r for r in source.rules_in(table) if identity(r) not in known))
    # Each of these is one whole, so a pack that has its own takes none of the other's.
    for table in ("provision", "rung", "forfeiture", "collection"):
        added[table] = pack.rules_in(table) or source.rules_in(table)
    return replace(pack, **added)


def validate_pack(pack: Pack) -> Iterator[str]:
    try:
        ZoneInfo(pack.time_zone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        yield f"unknown time_zone `{pack.time_zone}`."
    kinds = [kind for c in pack.clock for kind in (*c.starts_with, *c.met_by, *c.stopped_by)]
    kinds += [action for gate in pack.gate for action in gate.actions]
    yield from _unknown("event kind", kinds + [rung.id for rung in pack.rung], KINDS)
    yield from _unknown("gate id", (gate.id for gate in pack.gate), CHECKS)
    rules = (*pack.clock, *pack.gate, *pack.plan, *pack.trigger, *pack.exemption, *pack.requirement)
    yield from _unknown(
        "`when`", [r.when for r in rules] + [t.unless for t in pack.trigger], CONDITIONS
    )
    yield from _unknown("`figure`", (r.figure for r in rules if r.figure), specs_of(Figures))
    yield from _unknown("`check`", (r.check for r in pack.requirement if r.check), PLAN_CHECKS)
    yield from _unknown("reviewer", pack.reviewers, REVIEWERS)
    for clock in (clock for clock in pack.clock if clock.due_field):
        for kind in (KINDS[name] for name in clock.starts_with if name in KINDS):
            dates = [
                name for name, spec in specs_of(kind).items() if spec.field_type is FieldType.DATE
            ]
            yield from _unknown("`due_field`", [clock.due_field], dates)
    yield from _unknown("reading", pack.readings, READINGS)
    yield from _unknown("surety type", pack.surety_types, SURETY_TYPES)
    yield from _unknown("open figure", (f.id for f in pack.open_figure), specs_of(Figures))
    for needed in (rule_ids.REVIEW_DECISION, rule_ids.PERMIT_EXPIRY):
        if all(clock.id != needed for clock in pack.clock):
            yield f"the clock `{needed}` is missing."
        if any(clock.id == needed and clock.off for clock in pack.clock):
            yield f"the clock `{needed}` cannot be `off`."
    yield from _unknown(
        "`during`",
        (c.during for c in pack.clock if c.during),
        [*PERMIT_STATES, *ENFORCEMENT_STATES],
    )
    if any(not 0 <= rule.min <= rule.max for rule in pack.forfeiture):
        yield "a forfeiture's `min` must be between 0 and its `max`."
    for rule in pack.forfeiture:
        repeat = rule.repeat_min, rule.repeat_max, rule.repeat_months
        least, most, months = repeat
        if repeat != (None,) * 3 and not (
            least is not None and most and 0 <= least <= most and 0 < (months or 0) <= 1200
        ):
            yield "a forfeiture's `repeat_min`, `repeat_max` and `repeat_months` go together."
    for clock in pack.clock:
        is_built_in = clock.id in (
            rule_ids.REVIEW_DECISION,
            rule_ids.DEEMED_APPROVAL,
            rule_ids.PERMIT_EXPIRY,
            rule_ids.SURETY_EXPIRY,
            rule_ids.COMPLY_BY,
        )
        has_last_day = clock.period or clock.figure or clock.due_field or clock.during
        if (
            clock.kind in ("deadline", "window")
            and not has_last_day
            and clock.id != rule_ids.SURETY_EXPIRY
        ):
            yield f"the deadline `{clock.id}` needs a `period`."
        elif (
            (is_built_in or clock.id == rule_ids.LIMITATION)
            and clock.period
            and clock.period.unit == "hours"
        ):
            yield f"the `period` of `{clock.id}` cannot be in hours."
        if is_built_in == bool(clock.starts_with or clock.during):
            yield f"`{clock.id}` {'cannot have' if is_built_in else 'needs'} `starts_with`."


def _unknown(what: str, names: Iterable[str], known: Collection[str]) -> Iterator[str]:
    return (unknown(what, name, known) for name in dict.fromkeys(names) if name not in known)
