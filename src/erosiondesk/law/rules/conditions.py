"""Conditions that a pack can name in a rule's `when`. None means that a fact is unknown."""

from collections.abc import Callable, Iterable
from decimal import Decimal

from msgspec import Struct

from erosiondesk.fields import FieldType, specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import is_past
from erosiondesk.law.rules.pack import R
from erosiondesk.law.site import Site


class Situation(Struct, frozen=True):
    """What a condition is tested against: a site and, for a clock, the event and the work."""

    site: Site
    event: ev.Event | None = None
    #: What started the work, until final stabilization.
    work: ev.Event | None = None
    inactive: bool = False
    #: Whether the village has asked for an amendment of the plan that has not been made yet.
    amendment_required: bool = False
    #: Gives False only where the ordinance is known not to apply. Few rules ask, so it is a call.
    may_need_permit: Callable[[], bool] = lambda: True


class Condition(Struct, frozen=True):
    """A test that a rule can name in `when`."""

    holds: Callable[[Situation, Decimal | None], bool | None]
    #: The fields of a site that it reads. If it is unknown, the first is what is missing.
    facts: tuple[str, ...] = ()


def _flag(name: str) -> Condition:
    return Condition(lambda at, limit: bool(getattr(at.site, name)), (name,))


def _at_least(*names: str) -> Condition:
    """A condition that any of these facts reaches the limit. Only the first must be known."""

    def holds(at: Situation, limit: Decimal | None) -> bool | None:
        values = [getattr(at.site, name) for name in names]
        if limit is None:
            return None
        if any(value is not None and value >= limit for value in values):
            return True
        return None if values[0] is None else False

    return Condition(holds, names)


def _small_maintenance(at: Situation, limit: Decimal | None) -> bool | None:
    is_large = CONDITIONS["area_at_least"].holds(at, limit)
    return at.site.routine_maintenance and (None if is_large is None else not is_large)


def _finding_only(at: Situation, limit: Decimal | None) -> bool:
    return at.site.village_finding and not CONDITIONS["development_at_least"].holds(at, limit)


def _rain_at_work(at: Situation, limit: Decimal | None) -> bool:
    rain = at.event
    if not isinstance(rain, ev.Rain) or at.work is None or is_past(rain.when, at.work.when):
        return False
    return rain.inches >= (limit or 0)


def _runoff_while_active(at: Situation, limit: Decimal | None) -> bool:
    ran_off = isinstance(at.event, ev.Rain) and at.event.runoff
    return ran_off and not at.inactive and _rain_at_work(at, limit)


CONDITIONS: dict[str, Condition] = {
    "": Condition(lambda at, limit: True),
    **{
        name: _flag(name)
        for name, spec in specs_of(Site).items()
        if spec.field_type is FieldType.FLAG
    },
    "area_at_least": _at_least("disturbed_sq_ft"),
    "development_at_least": _at_least("disturbed_sq_ft", "common_plan_sq_ft"),
    "cut_fill_at_least": _at_least("cut_fill_cu_yd"),
    "pipe_at_least": _at_least("pipe_ft"),
    "slope_at_least": _at_least("slope_percent"),
    "maintenance_under": Condition(_small_maintenance, ("disturbed_sq_ft", "routine_maintenance")),
    "finding_under": Condition(_finding_only, ("village_finding",)),
    "may_need_permit": Condition(lambda at, limit: at.may_need_permit()),
    "amendment_required": Condition(lambda at, limit: at.amendment_required),
    "for_cease_and_desist": Condition(
        lambda at, limit: (
            isinstance(at.event, ev.ReferredToAttorney)
            and at.event.purpose == ev.CeaseAndDesist.kind
        )
    ),
    "only_farming": Condition(
        lambda at, limit: (at.site.agricultural or at.site.forestry) and not at.site.building,
        ("agricultural", "forestry", "building"),
    ),
    "runoff_leaves": Condition(
        lambda at, limit: not at.site.no_runoff_leaves, ("no_runoff_leaves",)
    ),
    "at_work": Condition(lambda at, limit: at.work is not None),
    "rain_at_work": Condition(_rain_at_work),
    "runoff_while_active": Condition(_runoff_while_active),
    "after_a_storm": Condition(
        lambda at, limit: isinstance(at.event, ev.SedimentFound) and at.event.storm
    ),
}


def first_that_fits(variants: Iterable[R], at: Situation) -> tuple[R | None, bool]:
    """The first variant whose condition holds, and whether a missing fact might change that."""
    unsure = False
    for rule in variants:
        holds = CONDITIONS[rule.when].holds(at, rule.limit)
        if holds:
            return rule, unsure
        unsure = unsure or holds is None
    return None, unsure
