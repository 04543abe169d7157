"""A clock's own fields in the form that amends it: what starts and ends it, and its last day."""

from collections.abc import Mapping
from typing import Any, get_args

from msgspec.structs import replace

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import MOST_COUNTED, Period, Unit
from erosiondesk.law.calendar.seasons import DayOfYear, Season
from erosiondesk.law.packs.validation import MOST_TIMES, date_fields
from erosiondesk.law.rules import facts
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Clock, Owner, Pack
from erosiondesk.municipality import worded
from erosiondesk.problems import Problem, Refused

_TIMINGS = {
    "period": "A period after it starts",
    "by": "A fixed day of the year",
    "season": "The end of a season",
    "before": "A period before another deadline",
    "due_field": "A date in the entry that starts it",
    "period_fact": "A period that is a fact of the case",
}
_TERMS = {name: _TIMINGS[name] for name in ("period", "by", "period_fact")} | {
    "set": "Set for each permit, when it is issued"
}
#: The fields that each way of giving the last day uses.
_USES = {
    "period": {"count", "unit", "first", "last"},
    "by": {"by"},
    "season": {"first", "last", "times"},
    "before": {"count", "unit", "before"},
    "due_field": {"due_field"},
    "period_fact": {"period_fact", "unit"},
    "set": set(),
}
_FROM_SERVICE = FieldSpec("For a notice, it runs from the service", FieldType.FLAG)
_LAST_DAY_SET = "expires_on"
_UNITS = {name: name.replace("_", " ").capitalize() for name in get_args(Unit)}
PERIOD = {
    "count": FieldSpec("Period", FieldType.WHOLE, required=True, maximum=MOST_COUNTED),
    "unit": FieldSpec(
        "Counted in", FieldType.CHOICE, required=True, choices=_UNITS | {"days": "Calendar days"}
    ),
}


def event_choices(pack: Pack) -> dict[str, str]:
    """The kinds of event that a rule can name, the office's own first."""
    by_time = (ev.Rain, ev.DeemedApproved, ev.PermitExpired)
    kinds = [kind for kind in pack.kinds.values() if kind.action or kind in by_time]
    kinds.sort(key=lambda kind: (not issubclass(kind, ev.OwnStep), kind.label))
    return {kind.kind: kind.label for kind in kinds}


def _choice(label: str, choices: Mapping[str, str]) -> FieldSpec:
    return FieldSpec(label, FieldType.CHOICE, "Choose one", choices=choices)


def _is_tied_to_events(clock: Clock) -> bool:
    return not (clock.during or clock.id in rule_ids.BUILT_IN)


def _timings(clock: Clock) -> dict[str, str]:
    """The ways in which this clock's last day can be given."""
    if clock.id == rule_ids.PERMIT_EXPIRY:
        return _TERMS
    is_free = _is_tied_to_events(clock) and not (clock.figure or clock.period_of)
    if not (is_free and clock.is_dated):
        return {}
    return {k: v for k, v in _TIMINGS.items() if k != "season" or clock.kind == "deadline"}


def specs_for(pack: Pack, clock: Clock) -> dict[str, FieldSpec]:
    specs = {}
    if _is_tied_to_events(clock):
        labels = {"wait": "Comes before", "window": "Is the last day for"}
        for name, label in (
            ("starts_with", "Starts with"),
            ("met_by", labels.get(clock.kind, "Is met by")),
            ("stopped_by", "Is called off by"),
        ):
            specs[name] = FieldSpec(label, FieldType.LIST, choices=event_choices(pack))
        owners = {name: worded(name.replace("_", " ").capitalize()) for name in get_args(Owner)}
        specs["owed_by"] = FieldSpec("Owed by", FieldType.CHOICE, required=True, choices=owners)
    if timings := _timings(clock):
        specs["timing"] = FieldSpec("Its date is", FieldType.CHOICE, required=True, choices=timings)
        specs |= _timing_specs(pack, clock)
    elif clock.kind == "wait" and clock.during:
        specs |= PERIOD | {"count": replace(PERIOD["count"], required=False)}
        specs["from_service"] = _FROM_SERVICE
    elif clock.period or clock.id in (rule_ids.REVIEW_DECISION, rule_ids.DEEMED_APPROVAL):
        specs |= PERIOD
    return specs


def _timing_specs(pack: Pack, clock: Clock) -> dict[str, FieldSpec]:
    numbers = {
        n: s.label for n, s in facts.of_a_site(pack).items() if s.field_type is FieldType.NUMBER
    }
    specs = {
        "count": PERIOD["count"],
        "period_fact": _choice("The number is", numbers),
        "unit": PERIOD["unit"],
        "by": FieldSpec("Day of the year", hint="October 15", required=True),
    }
    if clock.id == rule_ids.PERMIT_EXPIRY:
        longer = "It lasts as long as the building permit, if that is longer"
        return specs | {"with_building_permit": FieldSpec(longer, FieldType.FLAG)}
    others = {
        c.id: c.title for c in pack.clock if c.is_dated and not (c.before or c.id == clock.id)
    }
    dates = {k: v for kind in pack.kinds for k, v in date_fields(pack, kind).items() if k != "on"}
    specs |= {"before": _choice("Before", others), "due_field": _choice("The date is", dates)}
    if clock.kind == "deadline":
        specs |= {
            "first": FieldSpec("Only from", hint="All year"),
            "last": FieldSpec("Through", hint="All year"),
            "times": FieldSpec(
                "Times in the season", FieldType.WHOLE, "1", minimum=1, maximum=MOST_TIMES
            ),
            "repeats": FieldSpec("Meeting it starts the next one", FieldType.FLAG),
        }
    return specs | {"from_service": _FROM_SERVICE}


def unused(values: Mapping[str, Any]) -> set[str]:
    """The fields that have no bearing, given the way that the last day is given."""
    if "timing" not in values:
        return set()
    hidden = set().union(*_USES.values()) - _USES[values["timing"]]
    if values["timing"] == "before":
        hidden |= {"starts_with", "repeats"}
    starts = (ev.KINDS.get(name, ev.Event) for name in values.get("starts_with", ()))
    is_served = "starts_with" not in hidden and any(issubclass(kind, ev.Notice) for kind in starts)
    return hidden if is_served else hidden | {"from_service"}


def values_of(clock: Clock) -> dict[str, Any]:
    period, season = clock.period, clock.season
    timing = next(
        (x for x in ("by", "before", "period_fact", "due_field") if getattr(clock, x)), ""
    )
    if clock.id == rule_ids.PERMIT_EXPIRY and clock.due_field:
        timing = "set"
    return {
        "timing": timing or ("season" if season and not period else "period"),
        "count": period.count if period else None,
        "unit": period.unit if period else "days",
        "by": str(clock.by or ""),
        "first": str(season.first) if season else "",
        "last": str(season.last) if season else "",
        "with_building_permit": not clock.own_term_only,
    }


def changes(clock: Clock, values: dict[str, Any]) -> dict[str, Any]:
    """Take the form's own fields out of `values`, and give the clock's fields for them."""
    found: dict[str, Any] = {}
    timing, count, unit = (values.pop(name, None) for name in ("timing", "count", "unit"))
    if timing:
        for name in ("before", "period_fact", "due_field"):
            found[name] = values.pop(name, None) or ""
            if timing == name and not found[name]:
                raise Refused(Problem("Choose one.", name))
        first, last, by = (_day_of_year(values, name) for name in ("first", "last", "by"))
        if bool(first) != bool(last) or (timing == "season" and not first):
            raise Refused(Problem("Enter both ends of the season.", "last" if first else "first"))
        found |= {"by": by, "season": Season(first, last) if first and last else None}
        found |= {"times": values.pop("times", None) or 1, "period": None}
        found |= {"due_field": _LAST_DAY_SET} if timing == "set" else {}
        found |= {"starts_with": (), "repeats": False} if timing == "before" else {}
    if unit:
        count = 0 if timing == "period_fact" else count
        found["period"] = None if count is None else Period(count, unit)
    if "with_building_permit" in values:
        found["own_term_only"] = not values.pop("with_building_permit")
    starts = values.get("starts_with", ())
    if not clock.id and ev.Rain.kind in starts:
        found["same_day_counts"] = True
    if not clock.id and clock.kind == "wait" and not values["stopped_by"]:
        is_enforcement = any(
            issubclass(ev.KINDS.get(x, ev.Event), ev.EnforcementEvent) for x in starts
        )
        found["stopped_by"] = (ev.Compliance.kind, ev.StopWorkRetracted.kind) * is_enforcement
    return found


def _day_of_year(values: dict[str, Any], name: str) -> DayOfYear | None:
    try:
        return DayOfYear.parse(text) if (text := values.pop(name, "")) else None
    except ValueError as error:
        raise Refused(Problem(f"{error}.", name)) from None
