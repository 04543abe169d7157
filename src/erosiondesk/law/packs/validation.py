"""The faults for which a rule pack is refused."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from erosiondesk import formatting
from erosiondesk.fields import FieldType, specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import MOST_DAYS
from erosiondesk.law.money.fees import FeeLine
from erosiondesk.law.own_values import OWN
from erosiondesk.law.packs.amendments import identity
from erosiondesk.law.packs.condition_checks import circle_in, fault_in
from erosiondesk.law.replay.gates import CHECKS
from erosiondesk.law.replay.state_clocks.permits import PERMIT_STATES
from erosiondesk.law.replay.state_clocks.updating import COUNTED_STATES
from erosiondesk.law.review.plan_checks import PLAN_CHECKS
from erosiondesk.law.rules import facts
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.conditions import ALWAYS, NAMED, Condition
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.pack import SITE, Clock, Fact, Gate, Pack, Rule, Step, Trigger
from erosiondesk.law.rules.readings import READINGS
from erosiondesk.law.rules.rules import rain_threshold
from erosiondesk.law.site import Site
from erosiondesk.problems import Problem
from erosiondesk.toml_files import unknown

MOST_OWN = 60
MOST_TIMES = 52
_MOST_WARN_DAYS = 3650
#: The tables whose rules can have a condition.
CONDITIONAL = ("clock", "gate", "plan", "trigger", "exemption", "requirement")
_BUILT_IN_FACTS = specs_of(Site) | facts.OF_THE_CASE
#: What `when` can be, other than a table.
CONDITION_NAMES = (
    *NAMED,
    *(name for name, spec in _BUILT_IN_FACTS.items() if spec.field_type is FieldType.FLAG),
)
#: These are entered in forms of their own, which have no place for more facts.
_WITHOUT_FACTS = (
    ev.LedgerEntry,
    ev.SelfInspection,
    ev.ApplicationReceived,
    ev.ApplicationComplete,
    ev.SiteChanged,
)


def validate_pack(pack: Pack) -> Iterator[str]:
    """Each stage relies on the names that the one before has checked."""
    for stage in ((_names, _own_rules, _figures), (_conditions, _clocks), (_circles,)):
        if found := [fault for check in stage for fault in check(pack)]:
            yield from found
            return


def facts_for(pack: Pack, rule: Rule, kinds: Collection[str] | None = None) -> facts.Specs:
    """The facts that a rule of this sort can test. See `facts.of_a_case` for `kinds`."""
    if not isinstance(rule, Clock | Gate):
        return facts.of_a_site(pack)
    specs = facts.of_a_case(pack, kinds)
    if isinstance(rule, Clock):
        del specs[facts.DEVELOPMENT_IN_VIOLATION]
    return specs


def fee_facts(pack: Pack, step: str) -> facts.Specs:
    """The facts that a fee line can test: the site's, and those of the step that it is for."""
    return facts.of_events(pack, [step]) | facts.of_a_site(pack)


def line_problems(pack: Pack, line: FeeLine) -> Iterator[Problem]:
    yield from line.problems()
    if line.step and line.step not in pack.kinds:
        yield Problem(f"A fee names an {unknown('step', line.step, pack.kinds)}", "step")
    elif line.when != ALWAYS and (fault := fault_in(line.when, fee_facts(pack, line.step))):
        yield Problem(f"In the condition of a fee, {formatting.lower_first(fault)}", "when")


def kinds_with_facts(pack: Pack) -> dict[str, type[ev.Event]]:
    """The kinds of event that an office can add facts to."""
    return {n: k for n, k in pack.kinds.items() if k.action and not issubclass(k, _WITHOUT_FACTS)}


def date_fields(pack: Pack, kind: str) -> dict[str, str]:
    """The label of each date that an event of that kind can have, by its field's name."""
    specs = specs_of(pack.kinds[kind]) | facts.own_specs(pack, kind)
    return {name: spec.label for name, spec in specs.items() if spec.field_type is FieldType.DATE}


def conditions_of(rule: Rule) -> dict[str, Condition | str]:
    """Each of the rule's conditions, by its key."""
    found = {"when": rule.when}
    if isinstance(rule, Trigger):
        found["unless"] = rule.unless
    if isinstance(rule, Gate) and rule.requires:
        found["requires"] = rule.requires
    return found


def _names(pack: Pack) -> Iterator[str]:
    try:
        ZoneInfo(pack.time_zone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        yield f"unknown time_zone `{pack.time_zone}`."
    kinds = [kind for c in pack.clock for kind in (*c.starts_with, *c.met_by, *c.stopped_by)]
    kinds += [action for gate in pack.gate for action in gate.actions]
    yield from _unknown("event kind", kinds + [rung.id for rung in pack.rung], pack.kinds)
    yield from _unknown("gate id", (gate.id for gate in pack.gate if not gate.requires), CHECKS)
    yield from _unknown("`figure`", (r.figure for r in pack.rules if r.figure), specs_of(Figures))
    yield from _unknown("`check`", (r.check for r in pack.requirement if r.check), PLAN_CHECKS)
    yield from _unknown("reviewer", pack.reviewers, ev.REVIEWERS)
    ids = [clock.id for clock in pack.clock]
    yield from _unknown("`period_of`", (c.period_of for c in pack.clock if c.period_of), ids)
    yield from _unknown("`before`", (c.before for c in pack.clock if c.before), ids)
    yield from _unknown("reading", pack.readings, READINGS)
    yield from _unknown("surety type", pack.surety_types, ev.SURETY_TYPES)
    yield from _unknown("open figure", (f.id for f in pack.open_figure), specs_of(Figures))
    states = [*PERMIT_STATES, *COUNTED_STATES]
    yield from _unknown("`during`", (c.during for c in pack.clock if c.during), states)
    yield from _unknown("`about`", (f.about for f in pack.fact), [SITE, *kinds_with_facts(pack)])
    for needed in (rule_ids.REVIEW_DECISION, rule_ids.PERMIT_EXPIRY):
        if needed not in ids:
            yield f"the clock `{needed}` is missing."
        if any(clock.id == needed and clock.off for clock in pack.clock):
            yield f"the clock `{needed}` cannot be `off`."


def _own_rules(pack: Pack) -> Iterator[str]:
    if max(len(pack.fact), len(pack.step)) > MOST_OWN:
        yield f"there can be at most {MOST_OWN} facts, and as many steps."
    own: list[Fact | Step] = [*pack.fact, *pack.step]
    for rule in own:
        if not re.fullmatch(rf"{OWN}[a-z0-9_]{{1,60}}", rule.id):
            yield f"the `id` `{rule.id}` must be `{OWN}` and then lower-case letters, digits or _."
        if not 0 < len(rule.title.strip()) <= 80:
            yield f"the `title` of `{rule.id}` must have 1 to 80 characters."
    for name, times in Counter(rule.id for rule in own).items():
        if times > 1:
            yield f"two facts or steps have the `id` `{name}`."
    for fact in pack.fact:
        choices = {choice.strip().casefold() for choice in fact.choices} - {""}
        if (len(choices) > 1) != (fact.type == "choice") or len(choices) < len(fact.choices):
            yield f"`{fact.id}`: a choice, and no other fact, has two or more different `choices`."


def _conditions(pack: Pack) -> Iterator[str]:
    for table in CONDITIONAL:
        rules = pack.rules_in(table)
        specs = facts_for(pack, rules[0]) if rules else {}
        unconditional = set()
        for rule in rules:
            for key, when in conditions_of(rule).items():
                if isinstance(when, str):
                    yield from _unknown("`when`", [when], CONDITION_NAMES)
                elif fault := fault_in(when, specs):
                    yield f"{table} `{rule.id}`, `{key}`: {fault}"
            version = identity(rule), rule.since
            is_variant = table in ("clock", "plan") and not isinstance(rule.when, str)
            if is_variant and version in unconditional:
                yield f"{table} `{rule.id}`: this variant comes after one that always applies."
            if rule.when in ("", ALWAYS) and not rule.off:
                unconditional.add(version)


def _figures(pack: Pack) -> Iterator[str]:
    if any(not 0 <= (clock.warn_days or 0) <= _MOST_WARN_DAYS for clock in pack.clock):
        yield f"`warn_days` must be between 0 and {_MOST_WARN_DAYS:,}."
    if any(rule.limit is not None and not rule.limit.is_finite() for rule in pack.rules):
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


def _clocks(pack: Pack) -> Iterator[str]:
    numbers = [n for n, spec in facts.of_a_case(pack).items() if spec.field_type in facts.NUMBERS]
    for clock in pack.clock:
        for kind in clock.starts_with if clock.due_field else ():
            yield from _unknown("`due_field`", [clock.due_field], date_fields(pack, kind))
        yield from _unknown("`period_fact`", filter(None, [clock.period_fact]), numbers)
        is_built_in = clock.id in rule_ids.BUILT_IN
        if is_built_in == bool(clock.starts_with or clock.during or clock.before):
            yield f"`{clock.id}` {'cannot have' if is_built_in else 'needs'} `starts_with`."
        if not (clock.blank or clock.off):
            yield from (
                f"`{clock.id}`, `{key}`: {text}" for key, text in timing_faults(pack, clock)
            )


def timing_faults(pack: Pack, clock: Clock) -> Iterator[tuple[str, str]]:
    """What keeps a clock from giving a date: each fault's key, and a sentence on it."""
    period, season = clock.period, clock.season
    ways = (period, clock.period_of, clock.figure, clock.due_field, clock.during, clock.by, season)
    is_dated = clock.kind in ("deadline", "window") and clock.id != rule_ids.SURETY_EXPIRY
    if (is_dated and not any(ways)) or (not period and (clock.before or clock.period_fact)):
        yield "period", "the deadline needs a `period`."
    is_whole_days = clock.id in (*rule_ids.BUILT_IN, rule_ids.LIMITATION) or clock.before
    if period and period.unit == "hours" and is_whole_days:
        yield "unit", "this `period` cannot be in hours."
    if period and period.about_days > MOST_DAYS:
        yield "period", "a period cannot be more than 50 years."
    if clock.by and (period or season):
        yield "by", "a fixed day cannot also have a period or a season."
    if not 1 <= clock.times <= MOST_TIMES or (clock.times > 1 and (period or not season)):
        yield "times", f"it can be owed 1 to {MOST_TIMES} times, in a season with no period."
    if season and (clock.before or not clock.starts_with or clock.kind != "deadline"):
        yield "season", "only a deadline that an event starts can have a season."
    elif season and period:
        first, last = season.at_or_after(season.first.in_year(2001))
        if period.about_days > (last - first).days + 1:
            yield "season", "the period is longer than the season, so it could never fall due."
    if clock.before:
        anchors = [each for each in pack.clock if each.id == clock.before]
        if clock.starts_with or any(each.before or not each.is_dated for each in anchors):
            yield "before", "it counts back from a deadline that is itself counted forward."
    is_own_rain = ev.Rain.kind in clock.starts_with and not isinstance(clock.when, str)
    if is_own_rain and rain_threshold(clock) is None:
        yield "when", "say how many inches of rain start it."


def _circles(pack: Pack) -> Iterator[str]:
    return filter(None, [circle_in(pack, facts.of_a_case(pack))])


def _unknown(what: str, names: Iterable[str], known: Collection[str]) -> Iterator[str]:
    return (unknown(what, name, known) for name in dict.fromkeys(names) if name not in known)
