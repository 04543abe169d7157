"""The rules of one office: its ordinance, and what the ordinance leaves to the village."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from math import ceil
from zoneinfo import ZoneInfo

from msgspec import Struct, field
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.law.calendar import counting
from erosiondesk.law.calendar.calendar import Calendar
from erosiondesk.law.calendar.counting import (
    MOST_COUNTED,
    MOST_DAYS,
    CountedPeriod,
    Period,
    StateRule,
)
from erosiondesk.law.events import PermitIssued, Rain
from erosiondesk.law.rules import facts
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.conditions import INCHES
from erosiondesk.law.rules.figures import Figures, PastFigures, open_figures
from erosiondesk.law.rules.pack import (
    Clock,
    Forfeiture,
    Gate,
    OpenFigure,
    Pack,
    PlanRule,
    Provision,
    R,
    Rule,
    in_force,
    range_in_words,
)
from erosiondesk.law.rules.readings import READINGS, Reading, Ruling
from erosiondesk.law.rules.situation import Situation, possible
from erosiondesk.law.site import Site

_MAX_REMEMBERED = 4096
#: In a summary: a clock's period or threshold, as in {period:start_notice}, or the forfeiture.
QUOTED_FIGURE = re.compile(r"\{(?P<what>period|limit):(?P<clock>\w+)\}|\{forfeiture\}")


def rain_threshold(clock: Clock) -> Decimal | None:
    tests = (test for test in clock.condition.tests() if test.fact == INCHES)
    least = (n for test in tests for n in (test.over, test.at_least) if n is not None)
    return min(least, default=None) if clock.limit is None else clock.limit


def label_key(label: str) -> str:
    """A provision's label, normalized for comparison: "§ 250-9A" becomes "250-9a"."""
    return "".join(label.replace("§", "").casefold().split())


class Rules(Struct, frozen=True, dict=True):
    """Everything that a replay needs from an office: its pack, calendar, figures and storms."""

    pack: Pack
    calendar: Calendar = field(default_factory=Calendar)
    rulings: dict[str, Ruling] = field(default_factory=dict)
    figures: Figures = field(default_factory=Figures)
    #: The village's rains of `least_storm` or more, oldest first.
    storms: tuple[Rain, ...] = ()
    past_figures: tuple[PastFigures, ...] = ()  # oldest first

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.pack.time_zone)

    @cached_property
    def choices(self) -> dict[str, str]:
        """The choice that applies for every reading: the office's, else the default."""
        defaults = {name: reading.default for name, reading in READINGS.items()}
        return defaults | {name: ruling.choice for name, ruling in self.rulings.items()}

    @cached_property
    def unsettled(self) -> list[Reading]:
        return [READINGS[name] for name in self.pack.readings if name not in self.rulings]

    @cached_property
    def state_clocks(self) -> dict[str, str]:
        return {clock.id: clock.during for clock in self.pack.clock if clock.during}

    @cached_property
    def count(self) -> Callable[[date, Period, StateRule], CountedPeriod]:
        """Counts a period on this calendar. It is cached, since many cases start on one day."""
        calendar, zone = self.calendar, self.zone

        @lru_cache(maxsize=_MAX_REMEMBERED, typed=True)
        def count(start: date, period: Period, state_rule: StateRule) -> CountedPeriod:
            return counting.count(start, period, calendar, zone, state_rule)

        return count

    @cached_property
    def facts(self) -> dict[str, FieldSpec]:
        return facts.of_a_case(self.pack)

    def surety_is_mandatory(self, site: Site, on: date) -> bool:
        """Whether that site's permit needs a surety, or may until some fact is known."""
        gates = (g for g in self.gates(PermitIssued.kind, on) if g.id == rule_ids.SURETY_ON_FILE)
        return bool(possible(gates, Situation(site))[0])

    def figures_on(self, day: date) -> Figures:
        return next((past.figures for past in self.past_figures if day < past.until), self.figures)

    def cut_off_after(self, day: date) -> date | None:
        """The first cutoff for the tax roll after that day, if the office has set one."""
        cut_offs = map(self.figures_on(day).cut_off_in, (day.year, day.year + 1))
        return next((cut_off for cut_off in cut_offs if cut_off and cut_off > day), None)

    def forfeiture(self, day: date) -> Forfeiture | None:
        """The range for an offense on that day: the pack's, or else the one the office set."""
        if rule := next(in_force(self.pack.forfeiture, day), None):
            return rule
        figures = self.figures_on(day)
        if (
            figures.forfeiture_min is None
            or figures.forfeiture_max is None
            or not figures.forfeiture_per
        ):
            return None
        return Forfeiture(
            id=rule_ids.FORFEITURE,
            summary="The range is the one that the office entered.",
            cite=next((f.cite for f in self.pack.open_figure if f.id == "forfeiture_min"), ""),
            min=figures.forfeiture_min,
            max=figures.forfeiture_max,
            each_day=figures.forfeiture_per == "day",
        )

    def reference(self, rule_id: str, on: date) -> Rule | None:
        return next((x for x in in_force(self.pack.reference, on) if x.id == rule_id), None)

    def provision(self, label: str) -> Provision | None:
        return self._provisions.get(label_key(label))

    @cached_property
    def _provisions(self) -> dict[str, Provision]:
        """The latest version of each."""
        return {label_key(provision.id): provision for provision in self.pack.provision}

    def provision_name(self, label: str) -> str:
        """Its title with its id, if that is short for its citation, or else with the citation."""
        if not (provision := self.provision(label)):
            return label
        short, full = (re.sub(r"\W", "", text) for text in (provision.id, provision.cite))
        return formatting.cited(provision.title, provision.id if short in full else provision.cite)

    def for_case(self, case_id: int) -> "Rules":
        closures = [each for each in self.calendar.closures if case_id not in each.spares]
        if len(closures) == len(self.calendar.closures):
            return self
        return replace(self, calendar=self.calendar.with_closures(closures))

    def clock(self, clock_id: str, at: Situation, on: date) -> tuple[Clock | None, list[str]]:
        """The clock as it stood on that day for that site, and the missing facts that bear on it.

        While one is missing, the village takes the safe side: its shortest deadline, or its longest
        wait. Anyone else has the usual variant, which is the last.
        """
        variants, missing = possible(self._clocks_in_force(clock_id, on), at)
        if not variants:
            return None, []
        clock = variants[-1]
        if missing and clock.owed_by == "village":
            safest = max if clock.kind == "wait" else min
            clock = safest(variants[::-1], key=lambda c: c.period.about_days if c.period else 0)
        if clock.figure:
            days = getattr(self.figures_on(on), clock.figure)
            return (replace(clock, period=Period(int(days), "days")) if days else None), missing
        if clock.period_fact and clock.period:
            if (count := at(clock.period_fact)) is None:
                return None, [*missing, clock.period_fact]
            most = min(MOST_COUNTED, int(MOST_DAYS / Period(1, clock.period.unit).about_days))
            clock = replace(clock, period=replace(clock.period, count=min(ceil(count), most)))
        return clock, missing

    @cached_property
    def counted_back(self) -> dict[str, set[str]]:
        """The clocks that count back from another, each with that other's id in every version."""
        ids = (clock.id for clock in self.pack.clock if clock.before)
        return {each: {c.before for c in self._versions[each] if c.before} for each in ids}

    def term(self, on: date) -> Clock | None:
        """The usual rule for a permit's term."""
        return next(reversed(self._clocks_in_force(rule_ids.PERMIT_EXPIRY, on)), None)

    @cached_property
    def least_storm(self) -> Decimal | None:
        """The least rain, in inches, that any rule asks about."""
        clocks = (c for c in self.pack.clock if Rain.kind in c.starts_with and not c.blank)
        return min(
            (n for clock in clocks if (n := rain_threshold(clock)) is not None), default=None
        )

    def is_office_window(self, clock_id: str) -> bool:
        """Whether it is a window whose length the office sets."""
        return any(c.kind == "window" and c.figure for c in self._versions.get(clock_id, ()))

    def clocks_started_by(self, kind: str) -> list[str]:
        return self._started_by.get(kind, [])

    def gates(self, kind: str, on: date) -> list[Gate]:
        return list(in_force(self._gates[kind], on)) if kind in self._gates else []

    def permit_conditions(self, issued: date, on: date) -> list[Rule]:
        """The conditions of a permit issued on one day, with the figures that apply on another."""
        rules = in_force(self.pack.permit_condition, issued)
        return [self.quoted(rule, on) for rule in rules if not self.quotes_no_rule(rule, on)]

    def quotes_no_rule(self, rule: Rule, on: date) -> bool:
        """Whether it states the figure of a clock that is blank or turned off."""
        quoted = (found["clock"] for found in QUOTED_FIGURE.finditer(rule.summary))
        return any(
            name in self._versions and not self._clocks_in_force(name, on) for name in quoted
        )

    def quoted(self, rule: R, on: date) -> R:
        """The rule, with each figure that its summary takes from another rule filled in."""

        def figure(found: re.Match[str]) -> str:
            if not found["clock"]:
                amounts = self.forfeiture(on)
                return range_in_words(amounts.min, amounts.max) if amounts else "the amount set"
            clocks = self._clocks_in_force(found["clock"], on)
            if found["what"] == "limit":
                limits = (formatting.number(n) for each in clocks if (n := each.threshold))
                return next(limits, "the amount set")
            return next((each.timing for each in clocks if each.timing), "the time allowed")

        return replace(rule, summary=QUOTED_FIGURE.sub(figure, rule.summary))

    def unset_figures(self, on: date) -> list[OpenFigure]:
        """The figures that the pack leaves to the village, and that nothing has set."""
        has_range = self.forfeiture(on) is not None
        return [
            figure
            for figure in open_figures(self.pack)
            if getattr(self.figures, figure.id) is None
            and not (has_range and figure.id.startswith("forfeiture"))
        ]

    def plan(self, site: Site, on: date) -> PlanRule | None:
        """The kind of plan the site files; None while a fact that decides it is unknown."""
        figures = self.figures_on(on)
        variants = (
            replace(rule, limit=getattr(figures, rule.figure)) if rule.figure else rule
            for rule in in_force(self.pack.plan, on)
        )
        found, _ = possible(variants, at := Situation(site))
        return found[0] if found and found[0].condition.holds(at) else None

    @cached_property
    def _gates(self) -> dict[str, list[Gate]]:
        kinds = {kind for gate in self.pack.gate for kind in gate.actions}
        return {kind: [gate for gate in self.pack.gate if kind in gate.actions] for kind in kinds}

    @cached_property
    def _versions(self) -> dict[str, list[Clock]]:
        versions: dict[str, list[Clock]] = {}
        for clock in self.pack.clock:
            versions.setdefault(clock.id, []).append(clock)
        return versions

    @cached_property
    def _clocks_in_force(self) -> Callable[[str, date], list[Clock]]:
        versions = self._versions

        @lru_cache(maxsize=_MAX_REMEMBERED)
        def on_the_day(clock_id: str, on: date) -> list[Clock]:
            return list(in_force(versions.get(clock_id, ()), on))

        return on_the_day

    @cached_property
    def _started_by(self) -> dict[str, list[str]]:
        started: dict[str, list[str]] = {}
        for kind, name in dict.fromkeys((k, c.id) for c in self.pack.clock for k in c.starts_with):
            started.setdefault(kind, []).append(name)
        return started
