"""Fee schedules, and the calculation of a site's fee from them."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import ROUND_CEILING, ROUND_HALF_UP, Decimal
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, validate
from erosiondesk.law.events import CENT, CHARGE_PURPOSES, ZERO, Event
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.conditions import ALWAYS, Condition
from erosiondesk.law.rules.situation import Situation
from erosiondesk.law.site import Site
from erosiondesk.problems import Problem

#: Lines for this purpose are not a fee: they are the office's formula for the surety it requires.
SURETY = "surety"
#: Lines for this purpose are charged when an event of the kind in their `step` is recorded.
STEP = "step"
PURPOSES = {k: v for k, v in CHARGE_PURPOSES.items() if k not in ("engineer", "other")} | {
    SURETY: "Surety required"
}
MEASURES = {
    "sq_ft": "Square feet disturbed",
    "acres": "Acres disturbed",
    "cost": "Percent of estimated cost",
    "months": "Months",
}
_SMALLEST = Decimal("0.0001")


class FeeLine(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One line of a fee schedule.

    It is `base + rate × units`, held between `min` and `max`, then multiplied if work began early.
    """

    purpose: Annotated[str, FieldSpec("For", FieldType.CHOICE, required=True, choices=PURPOSES)] = (
        "application"
    )
    name: Annotated[str, FieldSpec("Fee name", hint="If it has its own name")] = ""
    account: Annotated[str, FieldSpec("Account code")] = ""
    base: Annotated[Decimal, FieldSpec("Flat amount", FieldType.MONEY)] = ZERO
    measure: Annotated[
        str, FieldSpec("Plus a rate on", FieldType.CHOICE, "Nothing", choices=MEASURES)
    ] = "sq_ft"
    rate: Annotated[Decimal, FieldSpec("Rate", FieldType.NUMBER, "Dollars, or percent")] = ZERO
    per: Annotated[Decimal, FieldSpec("For each", FieldType.NUMBER, "1", minimum=_SMALLEST)] = (
        Decimal(1)
    )
    included: Annotated[Decimal, FieldSpec("After the first", FieldType.NUMBER, "0")] = ZERO
    or_part: Annotated[bool, FieldSpec("Round a partial unit up", FieldType.FLAG)] = False
    min: Annotated[Decimal | None, FieldSpec("At least", FieldType.MONEY)] = None
    max: Annotated[Decimal | None, FieldSpec("At most", FieldType.MONEY)] = None
    from_sq_ft: Annotated[
        Decimal | None, FieldSpec("Only sites from", FieldType.AREA, "Any area")
    ] = None
    below_sq_ft: Annotated[Decimal | None, FieldSpec("And below", FieldType.AREA, "Any area")] = (
        None
    )
    site_type: Annotated[str, FieldSpec("Only this type of site", hint="Any type")] = ""
    multiplier: Annotated[
        Decimal | None,
        FieldSpec(
            "Multiplier for starting without a permit",
            FieldType.NUMBER,
            "1",
            minimum=1,
            maximum=100,
        ),
    ] = None
    is_deposit: Annotated[
        bool,
        FieldSpec("It is a deposit for review costs, and what is left goes back", FieldType.FLAG),
    ] = False
    step: str = ""
    when: Condition = ALWAYS
    #: The condition as a clause, and the labels of its facts, as of when the schedule was adopted.
    when_in_words: str = ""
    fact_labels: tuple[tuple[str, str], ...] = ()

    def labeled(self, specs: Mapping[str, FieldSpec]) -> "FeeLine":
        labels = tuple((name, facts.named([name], specs)) for name in self.when.facts)
        return replace(self, when_in_words=facts.in_words(self.when, specs), fact_labels=labels)

    def problems(self) -> Iterator[Problem]:
        found = validate(self)
        yield from found
        if found:
            return
        if self.min is not None and self.max is not None and self.min > self.max:
            yield Problem("“At most” cannot be below “At least”.", "max")
        if self.below_sq_ft is not None and self.below_sq_ft <= (self.from_sq_ft or 0):
            yield Problem("The upper area limit must be greater than the lower one.", "below_sq_ft")
        if (self.purpose == STEP) != bool(self.step):
            yield Problem("Choose the step. Only a fee for a step has one.", "step")
        if self.step and not self.name:
            yield Problem("A fee for a step needs a name.", "name")
        if self.is_deposit and self.purpose != "application":
            yield Problem("A deposit is taken with the application.", "is_deposit")

    @property
    def formula(self) -> str:
        if not self.multiplier:
            return self._plain_formula
        times = formatting.number(self.multiplier)
        return f"{self._plain_formula}, times {times} for starting without a permit"

    @property
    def _plain_formula(self) -> str:
        parts = [formatting.dollars(self.base)] if self.base or not self.rate else []
        if self.rate and self.measure == "cost":
            over = f" over {formatting.dollars(self.included)}" if self.included else ""
            parts.append(f"{formatting.number(self.rate)}% of the estimated cost{over}")
        elif self.rate:
            each = self._quantity(self.per).removeprefix("1 ") + (
                " or part" if self.or_part else ""
            )
            after = f" after the first {self._quantity(self.included)}" if self.included else ""
            parts.append(f"{formatting.price(self.rate)} for each {each}{after}")
        limits = {"at least": self.min, "at most": self.max}
        phrases = [
            f"{name} {formatting.dollars(limit)}"
            for name, limit in limits.items()
            if limit is not None
        ]
        return ", ".join([" plus ".join(parts), *phrases]).replace("first 1 ", "first ")

    @property
    def scope(self) -> str:
        band = {"from": self.from_sq_ft, "below": self.below_sq_ft}
        phrases = [f"{name} {formatting.area(sq_ft)}" for name, sq_ft in band.items() if sq_ft]
        when = self.when_in_words and f"if {self.when_in_words}"
        return ", ".join(filter(None, [self.site_type, *phrases, when]))

    @property
    def facts(self) -> list[str]:
        """The fields of a site that it reads, beyond the area and the type."""
        read = {"cost": ["estimated_cost"], "months": ["months"]}.get(self.measure, [])
        early = ["began_early"] if self.multiplier else []
        return (read if self.rate else []) + early + self.when.facts

    def lacks(self, at: Situation) -> str | None:
        """The unknown fact that this line needs, unless a known one rules the line out."""
        has_band = self.from_sq_ft or self.below_sq_ft
        site = at.site
        if not self.may_cover(at):
            return None
        if missing := self.when.missing(at):
            return f"“{dict(self.fact_labels).get(missing[0], missing[0])}”"
        if self.site_type and not site.site_type:
            return "the type of site"
        if site.disturbed_sq_ft is None and (has_band or (self.rate and self._is_by_area)):
            return "the area disturbed"
        if self.rate and self._measured(site) is None:
            return "the estimated cost" if self.measure == "cost" else "the months of work"
        return None

    def may_cover(self, at: Situation) -> bool:
        site = at.site
        if self.when.holds(at) is False or (
            self.step and not (at.event and at.event.kind == self.step)
        ):
            return False
        if (
            self.site_type
            and site.site_type
            and self.site_type.casefold() != site.site_type.casefold()
        ):
            return False
        sq_ft, below = site.disturbed_sq_ft, self.below_sq_ft
        return sq_ft is None or (
            sq_ft >= (self.from_sq_ft or 0) and (below is None or sq_ft < below)
        )

    def calculate(self, site: Site) -> tuple[Decimal, str]:
        """The exact amount, not yet rounded, and how it was calculated."""
        amount = self.base
        steps = []
        if self.rate:
            # Acres are counted in square feet, and divided last, so that nothing is rounded early.
            size = formatting.SQ_FT_PER_ACRE if self.measure == "acres" else 1
            measured = self._measured(site) or ZERO
            excess = max(measured - self.included * size, ZERO)
            unit = Decimal(100) if self.measure == "cost" else self.per * size
            if self.or_part and self.measure != "cost":
                excess = (excess / unit).to_integral(ROUND_CEILING) * unit
            amount += self.rate * excess / unit
            steps.append(self._sum(measured, excess / unit, amount))
        if self.min is not None and amount < self.min:
            amount = self.min
            steps.append(f"raised to {formatting.dollars(amount)}")
        if self.max is not None and amount > self.max:
            amount = self.max
            steps.append(f"capped at {formatting.dollars(amount)}")
        if self.multiplier and site.began_early:
            amount *= self.multiplier
            steps.append(f"work started without a permit, so {formatting.price(amount)}")
        scope = f" ({self.scope})" if self.scope else ""
        formula = self.formula if site.began_early else self._plain_formula
        return amount, f"{formula}{scope}" + (f": {'; '.join(steps)}." if steps else ".")

    @property
    def _is_by_area(self) -> bool:
        return self.measure in ("sq_ft", "acres")

    def _measured(self, site: Site) -> Decimal | None:
        if self._is_by_area:
            return site.disturbed_sq_ft
        return site.estimated_cost if self.measure == "cost" else site.months

    def _quantity(self, count: Decimal) -> str:
        if self.measure == "sq_ft":
            return f"{formatting.number(count)} sq ft"
        return formatting.counted(round(count, 4), self.measure.removesuffix("s"))

    def _sum(self, measured: Decimal, units: Decimal, amount: Decimal) -> str:
        base = f"{formatting.dollars(self.base)} + " if self.base else ""
        if self.measure == "cost":
            product = f"{formatting.number(self.rate)}% of {formatting.dollars(units * 100)}"
            return f"{base}{product} = {formatting.price(amount)}"
        fact = formatting.area(measured) if self._is_by_area else self._quantity(measured)
        product = f"{formatting.number(round(units, 4))} × {formatting.price(self.rate)}"
        return f"for {fact}, {base}{product} = {formatting.price(amount)}"


class FeeSchedule(Struct, frozen=True, kw_only=True):
    """The fees that one board resolution set, from a date on."""

    since: Annotated[date, FieldSpec("In force from", FieldType.DATE, required=True)]
    resolution: Annotated[str, FieldSpec("Board resolution", hint="Its number", required=True)]
    lines: tuple[FeeLine, ...] = ()
    id: int = 0

    @property
    def citation(self) -> str:
        return f"{self.resolution}, in force from {formatting.short_date(self.since)}"


class FeePart(Struct, frozen=True):
    """What becomes one charge: the lines that share a name and account, rounded together."""

    name: str
    account: str
    amount: Decimal
    calculation: str
    is_deposit: bool = False


class Quote(Struct, frozen=True):
    """The fee that a schedule gives for one site and purpose."""

    purpose: str
    schedule: FeeSchedule | None
    parts: tuple[FeePart, ...] = ()
    #: The facts that the schedule needs and the site lacks.
    lacking: tuple[str, ...] = ()

    @property
    def total(self) -> Decimal | None:
        """The whole fee, or None if it is not set."""
        return sum((part.amount for part in self.parts), ZERO) if self.parts else None

    @property
    def without_deposits(self) -> "Quote":
        return replace(self, parts=tuple(part for part in self.parts if not part.is_deposit))

    @property
    def is_open(self) -> bool:
        """Whether no schedule line applies, so that staff may type an amount."""
        return not (self.parts or self.lacking)

    @property
    def calculation(self) -> str:
        return " ".join(part.calculation for part in self.parts)

    def __str__(self) -> str:
        what = PURPOSES[self.purpose] + ("" if self.purpose == SURETY else " fee")
        if self.purpose == STEP:
            what = self.parts[0].name if self.parts else "The fee for this step"
        if self.schedule is None:
            return f"{what}: not set. No fee schedule is in force on that date."
        if self.lacking:
            return f"{what}: not set until {formatting.listed(self.lacking)} is known."
        if self.total is None:
            return f"{what}: not set. No line of {self.schedule.resolution} applies."
        if len(self.parts) == 1:
            total = f"{formatting.dollars(self.total)}. "  # A flat fee's calculation repeats this.
            return f"{what}: {total}{self.calculation.removeprefix(total)}"
        parts = (
            f"•  {p.name}, {formatting.dollars(p.amount)}: {p.calculation}" for p in self.parts
        )
        return "\n".join(
            [f"{PURPOSES[self.purpose]}: {formatting.dollars(self.total)} total.", *parts]
        )


def schedule_on(schedules: Iterable[FeeSchedule], on: date) -> FeeSchedule | None:
    """The schedule in force that day. Of two that start on one day, the later entry wins."""
    return max((s for s in schedules if s.since <= on), key=lambda s: (s.since, s.id), default=None)


def quote(
    schedule: FeeSchedule | None, purpose: str, site: Site, event: Event | None = None
) -> Quote:
    if schedule is None:
        return Quote(purpose, None)
    at = Situation(site, event)
    lines = [line for line in schedule.lines if line.purpose == purpose and line.may_cover(at)]
    if lacking := dict.fromkeys(fact for line in lines if (fact := line.lacks(at))):
        return Quote(purpose, schedule, lacking=tuple(lacking))
    parts = []
    keys = [(line.name, line.account, line.is_deposit) for line in lines]
    for name, account, is_deposit in dict.fromkeys(keys):
        same = (x for x, key in zip(lines, keys, strict=True) if key == (name, account, is_deposit))
        calculated = [line.calculate(site) for line in same]
        exact = sum((amount for amount, _ in calculated), ZERO)
        amount = exact.quantize(CENT, ROUND_HALF_UP)
        rounded = [] if amount == exact else [f"Rounded to {formatting.dollars(amount)}."]
        steps = [
            *(calculation for _, calculation in calculated),
            *rounded,
            f"({schedule.citation})",
        ]
        usual = "Deposit for review costs" if is_deposit else f"{PURPOSES[purpose]} fee"
        parts.append(FeePart(name or usual, account, amount, " ".join(steps), is_deposit))
    return Quote(purpose, schedule, tuple(parts))
