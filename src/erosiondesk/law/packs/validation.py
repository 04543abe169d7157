"""The faults for which a rule pack is refused."""

from collections.abc import Collection, Iterable, Iterator
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from erosiondesk.fields import FieldType, specs_of
from erosiondesk.law.events import KINDS, REVIEWERS, SURETY_TYPES
from erosiondesk.law.replay.gates import CHECKS
from erosiondesk.law.replay.state_clocks.permits import PERMIT_STATES
from erosiondesk.law.replay.state_clocks.updating import COUNTED_STATES
from erosiondesk.law.review.plan_checks import PLAN_CHECKS
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.conditions import CONDITIONS
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.pack import Pack
from erosiondesk.law.rules.readings import READINGS
from erosiondesk.toml_files import unknown

_MOST_WARN_DAYS = 3650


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
    borrowed = (clock.period_of for clock in pack.clock if clock.period_of)
    yield from _unknown("`period_of`", borrowed, [clock.id for clock in pack.clock])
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
        [*PERMIT_STATES, *COUNTED_STATES],
    )
    if any(not 0 <= (clock.warn_days or 0) <= _MOST_WARN_DAYS for clock in pack.clock):
        yield f"`warn_days` must be between 0 and {_MOST_WARN_DAYS:,}."
    if any(rule.limit is not None and not rule.limit.is_finite() for rule in rules):
        yield "`limit` must be a number."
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
            rule_ids.RAIN_TIMING,
        )
        has_last_day = (
            clock.period or clock.period_of or clock.figure or clock.due_field or clock.during
        )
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
