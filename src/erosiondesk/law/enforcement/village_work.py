"""What is owed for work that the village did: cost, plus simple interest, less what came in.

Neither ordinance gives a method, so this one is office policy. Nothing here is stored, so a payment
entered late or a check that bounces changes the interest as if it had been known all along.
"""

from collections.abc import Iterable
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from dateutil.relativedelta import relativedelta
from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.enforcement.state import EnforcementState
from erosiondesk.law.events import CENT, ZERO
from erosiondesk.law.money.account import unreversed
from erosiondesk.law.rules.rules import Rules

METHOD = (
    "Simple interest runs on unpaid cost from the date of the cost. What comes in goes first to "
    "interest, then to the oldest cost. Unpaid interest earns none. (Office policy)"
)
_Settling = ev.Payment | ev.SuretyDraw | ev.WorkWrittenOff


class StatementLine(Struct, frozen=True):
    """One line of the account. `amount` is what it adds to the balance."""

    on: date
    what: str
    calculation: str
    amount: Decimal
    balance: Decimal


class _Cost(Struct):
    work: ev.VillageWork
    unpaid: Decimal
    percent: Decimal | None
    by_month: bool
    #: The cut-off with which it was certified, where its interest stops.
    cut_off: date | None

    def interest(self, after: date, through: date) -> tuple[Decimal, str]:
        """Exact, and how it was reached."""
        after, through = max(after, self.work.on), min(through, self.cut_off or through)
        if not (self.percent and self.unpaid and after < through):
            return ZERO, ""
        base, each = (
            f"{formatting.dollars(self.unpaid)} × {formatting.number(self.percent)}%",
            self.percent / 100,
        )
        dates = f"{formatting.short_date(after + DAY, through)} to {formatting.short_date(through)}"
        if not self.by_month:
            days = (through - after).days
            return self.unpaid * each * days / 365, f"{base} × {days} ÷ 365 days ({dates})"
        months = self._months_begun(through) - self._months_begun(after)
        text = f"{base} × {formatting.counted(months, 'month')} begun ({dates})"
        return self.unpaid * each * months, text if months else ""

    def _months_begun(self, day: date) -> int:
        """A month ends on the cost's day of the month, or on its own last day if it has none."""
        start = self.work.on
        whole = (day.year - start.year) * 12 + day.month - start.month
        return whole + (start + relativedelta(months=whole) < day)


class VillageWorkAccount:
    """The costs, interest and bills for a case's village work as of one date."""

    def __init__(self, events: Iterable[ev.Event], rules: Rules, on: date) -> None:
        known = sorted(unreversed([e for e in events if e.on <= on]), key=ev.chronological)
        self.on, self.rules = on, rules
        self.works = [event for event in known if isinstance(event, ev.VillageWork)]
        self.bills = [event for event in known if isinstance(event, ev.BillSent)]
        self.certified = [event for event in known if isinstance(event, ev.TaxRollCertified)]
        corrections = (event for event in known if isinstance(event, ev.TaxRollCorrected))
        #: What the county has been told.
        self.on_roll = sum((entry.amount for entry in (*self.certified, *corrections)), ZERO)
        self.rows: list[StatementLine] = []
        self.accrued = self.credit = ZERO
        self._costs: list[_Cost] = []
        #: Unpaid interest, by whether its cost is certified.
        self._interest = {True: ZERO, False: ZERO}
        self._counted_through = date.min
        #: The bills that stand, each with its costs, by how many those are. Another bill for the
        #: same costs takes the place of the one before.
        self._billed: dict[int, tuple[ev.BillSent, tuple[int, ...]]] = {}
        self._is_past_certifying = False
        first = min((entry.order for entry in self.certified), default=None)
        self._is_paid_since = any(
            first and isinstance(e, ev.Payment) and e.order > first for e in known
        )
        if self.works:
            self._lifted = [a.order for a in EnforcementState.of(known).appeals if a.lifts_order]
            for event in known:
                self._take(event)
            self._charge_interest(on)

    @property
    def cost(self) -> Decimal:
        return sum((work.amount for work in self.works), ZERO)

    @property
    def lacks_a_rate(self) -> bool:
        return any(cost.percent is None for cost in self._costs)

    @property
    def interest(self) -> Decimal | None:
        """All that has accrued, paid or not. None is "not set"."""
        rates = [c.percent for c in self._costs] or [
            self.rules.figures_on(self.on).interest_percent
        ]
        return None if all(rate is None for rate in rates) else self.accrued

    @property
    def certified_interest(self) -> Decimal:
        """The part of what is unpaid on the tax roll that is interest."""
        return self._interest[True]

    @property
    def owed(self) -> Decimal:
        """At the desk: what is on the tax roll is the county's to collect."""
        return self._unpaid(certified=False)

    @property
    def balance(self) -> Decimal:
        return self.owed + self._unpaid(certified=True)

    @property
    def roll_error(self) -> Decimal:
        """What the roll must change by, after a late payment, a returned check or a correction."""
        return self._unpaid(certified=True) - self.on_roll

    @property
    def roll_warning(self) -> str:
        if not (error := self.roll_error):
            return ""
        cause = (
            "Paid after certification"
            if error < 0 and self._is_paid_since
            else "Changed since it was certified"
        )
        how = f"{formatting.dollars(abs(error))} too {'low' if error > 0 else 'high'}"
        return f"{cause}. The tax roll is {how}: tell the county treasurer."

    @property
    def bill(self) -> ev.BillSent | None:
        """The latest bill, if it covers every cost that is still owed at the desk."""
        bill, costs = self._billed[max(self._billed)] if self._billed else (None, ())
        unpaid = (cost.work.order for cost in self._costs if not cost.cut_off and cost.unpaid)
        return bill if self.owed and all(order in costs for order in unpaid) else None

    def past_due(self, cut_off: date) -> tuple[ev.BillSent | None, tuple[int, ...]]:
        """The fullest bill that was past due by then, and its costs that are not certified."""
        due = [billed for billed in self._billed.values() if billed[0].pay_by < cut_off]
        bill, costs = due[-1] if due else (None, ())
        left = tuple(c.work.order for c in self._costs if c.work.order in costs and not c.cut_off)
        return (bill, left) if left else (None, ())

    def _unpaid(self, *, certified: bool) -> Decimal:
        costs = (cost.unpaid for cost in self._costs if bool(cost.cut_off) == certified)
        return sum(costs, self._interest[certified])

    def _take(self, event: ev.Event) -> None:
        if isinstance(event, ev.VillageWork):
            self._add_cost(event)
        elif isinstance(event, _Settling):
            self._charge_interest(event.on)
            self.credit += event.amount
            self._add_row(event, self._settle(), -event.amount)
        elif isinstance(event, ev.WorkRefunded):
            self._charge_interest(event.on)
            self.credit -= event.amount
            self._add_row(event, event.payee, event.amount)
        elif isinstance(event, ev.BillSent):
            self._add_bill(event)
        elif isinstance(event, ev.TaxRollCertified):
            self._is_past_certifying = True

    def _add_bill(self, bill: ev.BillSent) -> None:
        """One that the board reversed does not stand, nor one for less than was really owed."""
        running = sum(
            c.interest(self._counted_through, bill.on)[0] for c in self._costs if not c.cut_off
        )
        is_enough = bill.amount is None or self.owed + running < bill.amount + CENT
        if is_enough and bill not in self._lifted:
            self._billed[len(self._costs)] = bill, tuple(cost.work.order for cost in self._costs)
        else:
            self._billed.pop(len(self._costs), None)

    def _add_cost(self, work: ev.VillageWork) -> None:
        figures = self.rules.figures_on(work.on)
        covering = (entry.cut_off for entry in self.certified if work.order in entry.costs)
        by_month = figures.interest_per == "month_or_part"
        self._costs.append(
            _Cost(work, work.amount, figures.interest_percent, by_month, next(covering, None))
        )
        if self.credit > 0:  # Nothing else is unpaid, so no interest is running.
            self._settle()
        self._add_row(work, formatting.dotted(work.work, work.done_by), work.amount)

    def _charge_interest(self, through: date) -> None:
        """Interest is rounded when money comes in, and for the payoff."""
        exact, steps = {True: ZERO, False: ZERO}, []
        for cost in self._costs:
            amount, text = cost.interest(self._counted_through, through)
            exact[bool(cost.cut_off)] += amount
            steps += [text] if text else []
        self._counted_through = through
        rounded = {key: amount.quantize(CENT, ROUND_HALF_UP) for key, amount in exact.items()}
        for key, amount in rounded.items():
            self._interest[key] += amount
        if total := sum(rounded.values(), ZERO):
            self.accrued += total
            self.rows.append(StatementLine(through, "Interest", "; ".join(steps), total, self._net))

    def _settle(self) -> str:
        """Spend the credit, and say on what."""
        text = {"to interest": ZERO, "to cost": ZERO}
        # What is on the tax roll is the county's to collect, so anything else is paid before it.
        for pools in ([False], [True]) if self._is_past_certifying else ([True, False],):
            for pool in pools:
                part = min(max(self.credit, ZERO), self._interest[pool])
                self._interest[pool] -= part
                self.credit -= part
                text["to interest"] += part
            for cost in (cost for cost in self._costs if bool(cost.cut_off) in pools):
                part = min(max(self.credit, ZERO), cost.unpaid)
                cost.unpaid -= part
                self.credit -= part
                text["to cost"] += part
        text["over"] = self.credit
        return ", ".join(f"{formatting.dollars(n)} {what}" for what, n in text.items() if n > 0)

    @property
    def _net(self) -> Decimal:
        return self.balance - self.credit

    def _add_row(self, event: ev.Event, calculation: str, amount: Decimal) -> None:
        self.rows.append(StatementLine(event.on, event.label, calculation, amount, self._net))
