"""A rule pack: one ordinance's periods, gates and citations, as dated data."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import Literal, TypeVar, get_args, get_origin, get_type_hints

from dateutil.relativedelta import relativedelta
from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law.calendar.counting import Period, StateRule
from erosiondesk.law.status import Status

Source = Literal["ordinance", "state_law", "office_policy"]
Owner = Literal["village", "permittee", "responsible_party", "aggrieved_person"]
#: A deadline has a last day. So has a window, but it then lapses and is never overdue. A wait gives
#: the earliest time to act. A task waits to be done; an allowance says what may now be done.
ClockKind = Literal["deadline", "window", "wait", "task", "allowance"]
PlanKind = Literal["full", "statement"]
NOT_SET = "not set"


class Rule(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One version of one rule, with its summary and citation."""

    summary: str
    cite: str = ""
    #: A caveat for staff. Unlike the summary and the citation, no letter prints it.
    note: str = ""
    source: Source = "ordinance"
    #: The first day on which this version applies. Versions of a rule share its id.
    since: date = date.min
    #: From then on there is no such rule.
    off: bool = False
    #: A condition on the site, named in `conditions`, and the figure it compares with.
    when: str = ""
    limit: Decimal | None = None
    #: A figure of the office's that stands for `limit`, or in a clock for its number of days.
    figure: str = ""
    id: str

    @property
    def wording(self) -> str:
        """The summary with its own figures filled in. `Rules.quoted` fills in other rules'."""
        limit = self.limit or Decimal(0)
        text = self.summary.replace("{area}", formatting.area(limit))
        return text.replace("{limit}", formatting.number(limit))

    @property
    def for_staff(self) -> str:
        return f"{self.wording} {self.note}".strip()

    @property
    def citation(self) -> str:
        source = self.source.replace("_", " ").capitalize()
        return f"{source}, {self.cite}" if self.cite else source


class Clock(Rule, frozen=True, kw_only=True):
    """A rule for a deadline, waiting period or task: what starts it, and what ends it.

    The review clocks and the permit's term have no `starts_with`: `PermitState` runs them.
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
    from_service: bool = False  # for a notice, it runs from the service and not from the date
    same_field: str = ""  # an event that fills this in meets only the one started with the same
    same_day_counts: bool = False  # what meets it may be entered first, if it is not earlier
    may_come_first: bool = False  # the event that meets it may precede the one that starts it
    repeats: bool = False  # meeting it starts the next one
    warn_days: int | None = None  # how long before it falls due Today shows it, if not always
    routine: bool = False  # the village only learns of it by looking, so Today groups it

    @property
    def wording(self) -> str:
        return super().wording.replace("{period}", str(self.period))

    @property
    def is_dated(self) -> bool:
        return self.kind in ("deadline", "window", "wait")

    @property
    def is_permission(self) -> bool:
        return self.kind in ("wait", "allowance")

    @property
    def owner(self) -> str:
        return self.owed_by.replace("_", " ").capitalize()


class Gate(Rule, frozen=True, kw_only=True):
    """A requirement that an action must meet. The id names a check in `replay.gates`."""

    action: str | tuple[str, ...]
    warn_only: bool = False

    @property
    def actions(self) -> tuple[str, ...]:
        return (self.action,) if isinstance(self.action, str) else self.action


class PlanRule(Rule, frozen=True, kw_only=True):
    """A rule that says which kind of plan a site files."""

    plan: PlanKind


class Trigger(Rule, frozen=True, kw_only=True):
    """A ground on which a site needs a permit."""

    unless: str = ""  # a condition that rules this ground out


class Requirement(Rule, frozen=True, kw_only=True):
    """An item of the review checklist."""

    plans: tuple[PlanKind, ...] = ("full", "statement")
    group: str
    check: str = ""  # names a check in `plan_checks` that calculates it from figures


class OpenFigure(Rule, frozen=True, kw_only=True):
    """A figure that the ordinance leaves to the village. The id names a field of `Figures`."""


class Provision(Rule, frozen=True, kw_only=True):
    """Something that can be violated. The id is how a violation names it."""

    title: str
    #: The permittee's deadlines that violate it when they are missed.
    clocks: tuple[str, ...] = ()
    unpermitted: bool = False  # violating it is working without a permit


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


class Pack(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One ordinance as tables of rules. Each field is a key of the pack's TOML file."""

    format: Literal[1]
    name: str
    title: str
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


def in_force(rules: Iterable[R], on: date) -> Iterator[R]:
    """Each rule's newest version on that day. Variants of one version keep the pack's order."""
    begun = [rule for rule in rules if rule.since <= on]
    newest: dict[str, date] = {}
    for rule in begun:
        newest[rule.id] = max(rule.since, newest.get(rule.id, date.min))
    return (rule for rule in begun if rule.since == newest[rule.id] and not rule.off)
