"""A rule pack: one ordinance's periods, gates and citations, as dated data."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from dateutil.relativedelta import relativedelta
from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import Period, StateRule
from erosiondesk.law.calendar.seasons import DayOfYear, Season
from erosiondesk.law.own_values import FIELD_TYPES, NO, YES, FactType, OwnValue
from erosiondesk.law.rules.conditions import Condition, When, condition_of
from erosiondesk.law.status import Status
from erosiondesk.municipality import Kind, worded

Source = Literal["ordinance", "state_law", "office_policy"]
Owner = Literal["village", "permittee", "responsible_party", "aggrieved_person"]
#: A deadline has a last day. So has a window, but it then lapses and is never overdue. A wait gives
#: the earliest time to act. A task waits to be done; an allowance says what may now be done.
ClockKind = Literal["deadline", "window", "wait", "task", "allowance"]
PlanKind = Literal["full", "statement"]
NOT_SET = "not set"
SITE = "site"
WISCONSIN = "Wisconsin"


def section_in(cite: str) -> str:
    """The section that a citation names, whether the rule is in it or only follows it."""
    return cite.removeprefix("following ")


class Rule(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One version of one rule, with its summary and citation."""

    summary: str
    cite: str = ""
    #: A caveat for staff. Unlike the summary and the citation, no letter prints it.
    note: str = ""
    source: Source = "ordinance"
    #: The state whose law it is, on a rule that comes with the program.
    state: str = ""
    #: The first day on which this version applies. Versions of a rule share its id.
    since: date = date.min
    #: From then on there is no such rule.
    off: bool = False
    #: Its figure is still to be filled in. Until then it is not in force.
    blank: bool = False
    #: A condition, and the figure that a named one compares with.
    when: When = ""
    limit: Decimal | None = None
    #: A figure of the office's that stands for `limit`, or in a clock for its number of days.
    figure: str = ""
    id: str

    @property
    def condition(self) -> Condition:
        return condition_of(self.when, self.limit)

    @property
    def threshold(self) -> Decimal | None:
        """Its `limit`, or else the first number in its condition."""
        numbers = (n for test in self.condition.tests() for n in test.bounds.values())
        return next(numbers, None) if self.limit is None else self.limit

    @property
    def wording(self) -> str:
        """The summary with its own figures filled in. `Rules.quoted` fills in other rules'."""
        if "{" not in self.summary:
            return self.summary
        if self.blank:
            return re.sub(r"\{(limit|area|period)\}", "___", self.summary)
        limit = self.threshold or Decimal(0)
        text = self.summary.replace("{area}", formatting.area(limit))
        return text.replace("{limit}", formatting.number(limit))

    @property
    def for_staff(self) -> str:
        return f"{self.wording} {self.note}".strip()

    @property
    def citation(self) -> str:
        source = f"{self.state} law" if self.state else self.source.replace("_", " ").capitalize()
        return f"{source}, {self.cite}" if self.cite else source


class Clock(Rule, frozen=True, kw_only=True):
    """A rule for a deadline, waiting period or task: what starts it, and what ends it.

    The review clocks and the permit's term have no `starts_with`: the replay runs them.
    """

    title: str
    kind: ClockKind = "deadline"
    owed_by: Owner
    period: Period | None = None
    state_rule: StateRule = "applies"
    starts_with: tuple[str, ...] = ()
    during: str = ""  # instead of events: it runs during a state named in `replay.state_clocks`
    only_while: tuple[Status, ...] = ()  # the statuses in which it can start; empty for any
    met_by: tuple[str, ...] = ()
    stopped_by: tuple[str, ...] = ()
    due_field: str = ""  # instead of a period: the field of its event that gives the last day
    period_of: str = ""  # instead of a period: the clock whose first period on the case it takes
    period_fact: str = ""  # the fact that gives the period's count, such as the months paid for
    by: DayOfYear | None = None  # instead of a period: it is due on the next such day
    before: str = ""  # instead of events: its period is counted back from that clock's last day
    season: Season | None = None  # it is owed only then. With no period, it is due by its end
    times: int = 1  # how often it is owed in each season
    own_term_only: bool = False  # for the permit's term: a building permit does not lengthen it
    from_service: bool = False  # for a notice, it runs from the service and not from the date
    same_field: str = ""  # an event that fills this in meets only the one started with the same
    same_day_counts: bool = False  # what meets it may be entered first, if it is not earlier
    may_come_first: bool = False  # the event that meets it may precede the one that starts it
    repeats: bool = False  # meeting it starts the next one
    warn_days: int | None = None  # how long before it falls due Today shows it, if not always
    routine: bool = False  # the village only learns of it by looking, so Today groups it

    @property
    def wording(self) -> str:
        return super().wording.replace("{period}", self.timing)

    @property
    def timing(self) -> str:
        """Its period, or whatever else gives its last day."""
        if self.period_fact and self.period and not self.period.count:
            return f"the {self.period.unit.replace('_', ' ')} given for the case"
        return str(self.period or self.by or self.season or "")

    @property
    def is_dated(self) -> bool:
        return self.kind in ("deadline", "window", "wait")

    @property
    def is_permission(self) -> bool:
        return self.kind in ("wait", "allowance")

    @property
    def is_office_duty(self) -> bool:
        return self.owed_by == "village" and not self.is_permission

    @property
    def owner(self) -> str:
        return worded(self.owed_by.replace("_", " ").capitalize())


class Gate(Rule, frozen=True, kw_only=True):
    """A requirement that an action must meet. The id names a check in `replay.gates`.

    One with `requires` needs no such check: it is met when that condition holds.
    """

    action: str | tuple[str, ...]
    requires: Condition | None = None
    warn_only: bool = False

    @property
    def actions(self) -> tuple[str, ...]:
        return (self.action,) if isinstance(self.action, str) else self.action


class PlanRule(Rule, frozen=True, kw_only=True):
    """A rule that says which kind of plan a site files."""

    plan: PlanKind


class Trigger(Rule, frozen=True, kw_only=True):
    """A ground on which a site needs a permit."""

    unless: When = ""  # a condition that rules this ground out


class Requirement(Rule, frozen=True, kw_only=True):
    """An item of the review checklist."""

    plans: tuple[PlanKind, ...] = ("full", "statement")
    group: str
    check: str = ""  # names a check in `plan_checks` that calculates it from figures

    @property
    def short_name(self) -> str:
        return self.cite or f"“{self.wording.rstrip('.')}”"


class OpenFigure(Rule, frozen=True, kw_only=True):
    """A figure that the ordinance leaves to the village. The id names a field of `Figures`."""


class Provision(Rule, frozen=True, kw_only=True):
    """Something that can be violated. The id is how a violation names it."""

    title: str
    #: The permittee's deadlines that violate it when they are missed.
    clocks: tuple[str, ...] = ()
    unpermitted: bool = False  # violating it is working without a permit
    against_an_order: bool = False  # it can be violated only while a stop-work order is in force


class Fact(Rule, frozen=True, kw_only=True):
    """A fact that the office has added. Its summary is the hint in its empty box."""

    summary: str = ""
    title: str
    type: FactType
    choices: tuple[str, ...] = ()
    #: The site, or a kind of event.
    about: str = SITE
    #: For a fact about an event: whether the event cannot be recorded without it.
    required: bool = False
    #: For a distance in feet: the map's layer that can measure it.
    measured_to: Literal["", "water", "wetlands"] = ""

    @property
    def spec(self) -> FieldSpec:
        choices = {name: name for name in ((YES, NO) if self.type == "yes_no" else self.choices)}
        hint = self.summary or ("Not known" if choices else "")
        return FieldSpec(
            self.title, FIELD_TYPES[self.type], hint, choices=choices, is_open=bool(choices)
        )

    def with_value(self, value: Any) -> OwnValue:
        text = f"{value.normalize():f}" if isinstance(value, Decimal) else str(value or "")
        return OwnValue(self.id, self.title, self.type, text)


class Step(Rule, frozen=True, kw_only=True):
    """A kind of event that the office has added."""

    summary: str = ""
    title: str
    #: Who its letter is addressed to, if it has one. With "others", the clerk names them.
    letter_to: Literal["", "permittee", "owner", "responsible_party", "others"] = ""


class Service(Rule, frozen=True, kw_only=True):
    """A way of serving a notice. One that the office adds has its first wording as its id."""

    by_mail: bool = False


def range_in_words(least: Decimal | None, most: Decimal | None) -> str:
    if least is None or most is None:
        return NOT_SET
    return " to ".join(
        formatting.dollars(n).removesuffix(".00") for n in dict.fromkeys((least, most))
    )


class Forfeiture(Rule, frozen=True, kw_only=True):
    """The range of the forfeiture for an offense."""

    min: Decimal
    max: Decimal
    each_day: bool = True
    #: The range for an offense within so many months after a conviction.
    repeat_min: Decimal | None = None
    repeat_max: Decimal | None = None
    repeat_months: int | None = None

    def repeat_ends(self, convicted: date) -> date:
        """The last day of the higher range."""
        return convicted + relativedelta(months=self.repeat_months or 0)

    def after(self, convicted: date | None, day: date) -> "Forfeiture":
        """The range for an offense on `day` by someone who was last convicted on `convicted`."""
        if not (convicted and convicted < day <= self.repeat_ends(convicted)):
            return self
        return replace(self, min=self.repeat_min, max=self.repeat_max)


class Pack(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, dict=True):
    """One ordinance as tables of rules. Each field is a key of the pack's TOML file."""

    format: Literal[1]
    name: str
    title: str
    #: Whose ordinance it is, as in "Village of Waterford".
    municipality: str = ""
    kind: Kind = "village"
    state: str = WISCONSIN
    #: False if the rules that are marked as Wisconsin's are turned off, as later ones will be.
    wisconsin_law: bool = True
    time_zone: str
    readings: tuple[str, ...] = ()
    surety_types: tuple[str, ...]
    plan: tuple[PlanRule, ...]
    clock: tuple[Clock, ...]
    reviewers: tuple[str, ...] = ("inspector",)
    trigger: tuple[Trigger, ...] = ()
    exemption: tuple[Rule, ...] = ()
    requirement: tuple[Requirement, ...] = ()
    gate: tuple[Gate, ...] = ()
    permit_condition: tuple[Rule, ...] = ()
    open_figure: tuple[OpenFigure, ...] = ()
    provision: tuple[Provision, ...] = ()
    #: The steps of enforcement, in order. Each id is a kind of event.
    rung: tuple[Rule, ...] = ()
    forfeiture: tuple[Forfeiture, ...] = ()
    #: The ways in which an unpaid bill can go on the tax roll, the usual one first.
    collection: tuple[Rule, ...] = ()
    #: Other sections that letters cite or quote. `ids` lists them.
    reference: tuple[Rule, ...] = ()
    fact: tuple[Fact, ...] = ()
    step: tuple[Step, ...] = ()
    #: The grounds for a stop-work order. One that the office adds has its first wording as its id.
    ground: tuple[Rule, ...] = ()
    service: tuple[Service, ...] = ()

    @cached_property
    def kinds(self) -> dict[str, type[ev.Event]]:
        """Every kind of event by its stored name, with the office's own steps last."""
        return ev.KINDS | {step.id: ev.own_step(step.id, step.title) for step in self.step}

    def choices(self, table: str, on: date | None = None) -> dict[str, str]:
        """The grounds or ways of service in force that day, or else all that there ever were."""
        rules = self.rules_in(table)
        return {rule.id: rule.summary for rule in (in_force(rules, on) if on else rules)}

    def specs_of(self, kind: type[ev.Event], on: date | None = None) -> dict[str, FieldSpec]:
        """The built-in fields of a kind of event, with the office's own lists as their choices."""
        specs = dict(ev.own_specs(kind))
        for name, spec in specs.items():
            if spec.is_open:
                table = "ground" if name == "ground" else "service"
                others = {k: v for k, v in spec.choices.items() if k not in self.choices(table)}
                specs[name] = replace(spec, choices=self.choices(table, on) | others)
        return specs

    @property
    def rules(self) -> Iterator[Rule]:
        return (rule for table in TABLE_NAMES for rule in self.rules_in(table))

    def rules_in(self, table: str) -> tuple[Rule, ...]:
        """The rules of one table, named as it is in the pack's file."""
        rules: tuple[Rule, ...] = getattr(self, table)
        return rules


#: The fields of a pack that hold rules.
TABLE_NAMES = tuple(
    name
    for name, hint in get_type_hints(Pack).items()
    if get_origin(hint) is tuple and issubclass(get_args(hint)[0], Rule)
)

R = TypeVar("R", bound=Rule)


def in_force(rules: Iterable[R], on: date, *, blank_too: bool = False) -> Iterator[R]:
    """Each rule's newest version on that day. Variants of one version keep the pack's order."""
    begun = [rule for rule in rules if rule.since <= on]
    newest: dict[str, date] = {}
    for rule in begun:
        newest[rule.id] = max(rule.since, newest.get(rule.id, date.min))
    current = (rule for rule in begun if rule.since == newest[rule.id])
    return (rule for rule in current if not rule.off and (blank_too or not rule.blank))
