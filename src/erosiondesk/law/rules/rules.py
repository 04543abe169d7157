"""The rules of one office: its ordinance, and what the ordinance leaves to the village."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from zoneinfo import ZoneInfo

from msgspec import Struct, field
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law.calendar import counting
from erosiondesk.law.calendar.calendar import Calendar
from erosiondesk.law.calendar.counting import CountedPeriod, Period, StateRule
from erosiondesk.law.events import PermitIssued, Rain
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.conditions import Situation, first_that_fits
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
from erosiondesk.law.site import Site

_MAX_REMEMBERED = 4096
#: In a summary: a clock's period or threshold, as in {period:start_notice}, or the forfeiture.
QUOTED_FIGURE = re.compile(r"\{(?P<what>period|limit):(?P<clock>\w+)\}|\{forfeiture\}")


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

    def surety_is_mandatory(self, on: date) -> bool:
        return any(gate.id == rule_ids.SURETY_ON_FILE for gate in self.gates(PermitIssued.kind, on))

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

    def provision(self, label: str) -> Provision | None:
        return self._provisions.get(label_key(label))

    @cached_property
    def _provisions(self) -> dict[str, Provision]:
        """The latest version of each."""
        return {label_key(provision.id): provision for provision in self.pack.provision}

    def provision_name(self, label: str) -> str:
        provision = self.provision(label)
        return f"{provision.title} ({provision.id})" if provision else label

    def for_case(self, case_id: int) -> "Rules":
        closures = [each for each in self.calendar.closures if case_id not in each.spares]
        if len(closures) == len(self.calendar.closures):
            return self
        return replace(self, calendar=self.calendar.with_closures(closures))

    def clock(self, clock_id: str, at: Situation, on: date) -> tuple[Clock | None, bool]:
        """The clock as it stood on that day for that site, and whether a fact was missing."""
        clock, unsure = first_that_fits(self._clocks_in_force(clock_id, on), at)
        if clock and clock.figure:
            days = getattr(self.figures_on(on), clock.figure)
            return (replace(clock, period=Period(int(days), "days")) if days else None), unsure
        return clock, unsure

    @cached_property
    def least_storm(self) -> Decimal | None:
        """The inches of rain that call for an inspection."""
        limits = (clock.limit for clock in self.pack.clock if Rain.kind in clock.starts_with)
        return min((limit for limit in limits if limit is not None), default=None)

    def is_office_window(self, clock_id: str) -> bool:
        """Whether it is a window whose length the office sets."""
        return any(c.kind == "window" and c.figure for c in self._versions.get(clock_id, ()))

    def clocks_started_by(self, kind: str) -> list[str]:
        return self._started_by.get(kind, [])

    def gates(self, kind: str, on: date) -> list[Gate]:
        return list(in_force(self._gates[kind], on)) if kind in self._gates else []

    def permit_conditions(self, issued: date, on: date) -> list[Rule]:
        """The conditions of a permit issued on one day, with the figures that apply on another."""
        return [self.quoted(rule, on) for rule in in_force(self.pack.permit_condition, issued)]

    def quoted(self, rule: R, on: date) -> R:
        """The rule, with each figure that its summary takes from another rule filled in."""

        def figure(found: re.Match[str]) -> str:
            if not found["clock"]:
                amounts = self.forfeiture(on)
                return range_in_words(amounts.min, amounts.max) if amounts else "the amount set"
            clocks = self._clocks_in_force(found["clock"], on)
            if found["what"] == "limit":
                limits = (formatting.number(each.limit) for each in clocks if each.limit)
                return next(limits, "the amount set")
            return next((str(each.period) for each in clocks if each.period), "the time allowed")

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
        rule, unsure = first_that_fits(variants, Situation(site))
        return None if unsure else rule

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
