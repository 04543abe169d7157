"""What is owed for work that the village did: cost, plus simple interest, less what came in.

Neither ordinance gives a method, so this one is office policy. Nothing here is stored, so a payment
entered late or a check that bounces changes the interest as if it had been known all along.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import NEVER
from erosiondesk.law.enforcement.interest import Cost, TimeOnRoll
from erosiondesk.law.enforcement.notices import IssuedNotice
from erosiondesk.law.enforcement.state import EnforcementState
from erosiondesk.law.events import CENT, ZERO
from erosiondesk.law.money.account import unreversed

METHOD = (
    "The village charges simple interest on each unpaid cost, from the date of that cost. It "
    "applies a payment first to interest, and then to the oldest cost."
)
_Settling = ev.PaidForWork | ev.WorkWrittenOff


class StatementLine(Struct, frozen=True):
    """One line of the account. `amount` is what it adds to the balance."""

    on: date
    what: str
    calculation: str
    amount: Decimal
    balance: Decimal


class Bill(Struct):
    """A bill for village work, with the costs that no earlier bill covers."""

    notice: IssuedNotice
    event: ev.BillSent
    costs: list[Cost]
    #: The due date of the first bill that asked for its costs in full: usually its own. None if it
    #: asked for too little, as when a cost was corrected upward, until a later bill covers it all.
    stated_due: date | None
    #: Whether its amount differs from the account on its date, as the account now stands.
    is_mistaken: bool = False
    #: The later bill that put a mistaken one right, and took over its costs.
    replaced_by: ev.BillSent | None = None

    @property
    def unpaid(self) -> Decimal:
        """What the village itself has yet to collect on it."""
        if self.notice.lifted_by:
            return ZERO
        return sum((cost.balance for cost in self.costs if not cost.is_certified), ZERO)

    @property
    def state(self) -> str:
        if self.notice.lifted_by:
            return "Reversed on appeal"
        if self.replaced_by:
            return f"Replaced on {formatting.short_date(self.replaced_by.on)}"
        if not self.costs:
            return "Repeats an earlier balance"
        if self.unpaid:
            return f"{formatting.dollars(self.unpaid)} unpaid"
        return "On the tax roll" if any(cost.balance for cost in self.costs) else "Paid"


class VillageWorkAccount:
    """The costs, interest and bills for a case's village work as of one date.

    For a date in the future, it is the payoff on that date.
    """

    def __init__(self, state: EnforcementState, ledger: Iterable[ev.Event], on: date) -> None:
        """`state` is the case's enforcement as of that date."""
        entries = ev.in_order(unreversed([entry for entry in ledger if entry.on <= on]))
        self.on = on
        self.rules = state.rules
        self.works = list(state.costs)
        self.bills: list[Bill] = []
        self.certified = [entry for entry in entries if isinstance(entry, ev.TaxRollCertified)]
        self._corrections = [entry for entry in entries if isinstance(entry, ev.TaxRollCorrected)]
        #: What the county has been told.
        self.on_roll = sum((entry.amount for entry in (*self.certified, *self._corrections)), ZERO)
        self.rows: list[StatementLine] = []
        self.accrued = ZERO
        self.credit = ZERO
        self._notices = {bill.event.order: bill for bill in state.bills}
        self._costs: dict[int, Cost] = {}
        self._counted_through = date.min
        self._is_past_certifying = False
        first = min((entry.order for entry in self.certified), default=None)
        self._is_paid_since = any(
            first and isinstance(e, ev.Payment) and e.order > first for e in entries
        )
        #: What opened the account. Money that came in outlasts a cost that is voided.
        paid = (entry for entry in entries if isinstance(entry, ev.PaidForWork))
        self.first: ev.Event | None = next(iter((*self.works, *paid)), None)
        if self.first:
            bills = (bill.event for bill in state.bills)
            for event in ev.in_order([*self.works, *bills, *entries]):
                self._take(event)
            self._charge_interest(on)

    @property
    def cost(self) -> Decimal:
        return sum((work.amount for work in self.works), ZERO)

    @property
    def lacks_a_rate(self) -> bool:
        return any(cost.percent is None for cost in self._costs.values())

    @property
    def interest(self) -> Decimal | None:
        """All the interest that has accrued, paid or not. None is "not set"."""
        rates = [cost.percent for cost in self._costs.values()]
        rates = rates or [self.rules.figures_on(self.on).interest_percent]
        return None if all(rate is None for rate in rates) else self.accrued

    @property
    def owed(self) -> Decimal:
        """What is owed to the village itself. The county collects what is on the tax roll."""
        return self._unpaid(certified=False)

    @property
    def balance(self) -> Decimal:
        return self.owed + self._unpaid(certified=True)

    @cached_property
    def unpaid_bills(self) -> list[Bill]:
        """Oldest first."""
        return [bill for bill in self.bills if bill.unpaid]

    @property
    def uncertified(self) -> list[ev.VillageWork]:
        """The costs that are not on the tax roll."""
        return [cost.work for cost in self._those(certified=False)]

    @property
    def owed_since(self) -> date:
        """The date of the oldest cost in what is `owed`."""
        unpaid = (cost.work.on for cost in self._those(certified=False) if cost.balance)
        return min(unpaid, default=self.on)

    @cached_property
    def unbilled(self) -> list[ev.VillageWork]:
        """The unpaid costs that no standing bill has asked for in full."""
        standing = (bill for bill in self.unpaid_bills if bill.stated_due)
        billed = {cost.work.order for bill in standing for cost in bill.costs}
        owed = (cost.work for cost in self._those(certified=False) if cost.balance)
        return [work for work in owed if work.order not in billed]

    @property
    def roll_error(self) -> Decimal:
        """What the roll must change by, after a payment, a reversal or a correction."""
        return self._unpaid(certified=True) - self.on_roll

    @property
    def roll_warning(self) -> str:
        if not (error := self.roll_error):
            return ""
        cause = "Changed since it was certified"
        if error < 0 and any(cost.times_on_roll for cost in self._those(certified=False)):
            cause = "The bill was reversed on appeal"
        elif error < 0 and self._is_paid_since:
            cause = "Paid after certification"
        how = f"{formatting.dollars(abs(error))} too {'low' if error > 0 else 'high'}"
        return f"{cause}. The tax roll is {how}: tell the county treasurer."

    def is_replaced(self, event: ev.Event | None) -> bool:
        """Whether that is a bill that a later one has put right."""
        return any(bill.replaced_by for bill in self.bills if bill.event == event)

    def on_roll_for(self, certified: ev.TaxRollCertified) -> Decimal:
        """What stands of one certification. A correction is to the latest one before it."""
        left: dict[int, Decimal] = {}
        for entry in sorted([*self.certified, *self._corrections], key=lambda each: each.order):
            change = entry.amount
            if isinstance(entry, ev.TaxRollCertified):
                left[entry.order] = ZERO
            for order in reversed(left):
                part = max(change, -left[order])
                left[order] += part
                change -= part
        return left[certified.order]

    def unpaid_interest(self, *, certified: bool) -> Decimal:
        """The interest in what is unpaid on the tax roll, or else in what is `owed`."""
        return sum((cost.unpaid_interest for cost in self._those(certified=certified)), ZERO)

    def past_due(self, cut_off: date) -> list[Bill]:
        """The unpaid bills that asked for their costs in full, and were past due by then."""
        return [b for b in self.unpaid_bills if b.stated_due and b.stated_due < cut_off]

    def _those(self, *, certified: bool) -> list[Cost]:
        return [cost for cost in self._costs.values() if cost.is_certified == certified]

    def _unpaid(self, *, certified: bool) -> Decimal:
        return sum((cost.balance for cost in self._those(certified=certified)), ZERO)

    def _take(self, event: ev.Event) -> None:
        if isinstance(event, ev.VillageWork):
            self._add_cost(event)
        elif isinstance(event, _Settling):
            self._charge_interest(event.on)
            self.credit += event.amount
            self._add_row(event, self._spend_credit(), -event.amount)
        elif isinstance(event, ev.WorkRefunded):
            self._charge_interest(event.on)
            self.credit -= event.amount
            self._owe_what_was_over_refunded()
            self._add_row(event, event.payee, event.amount)
        elif isinstance(event, ev.BillSent):
            self._add_bill(event)
        elif isinstance(event, ev.TaxRollCertified):
            self._is_past_certifying = True

    def _owe_what_was_over_refunded(self) -> None:
        """A cost can be corrected upward, or a check be returned, after a refund has gone out."""
        if self.credit < 0 and (
            costs := self._those(certified=False) or self._those(certified=True)
        ):
            costs[-1].unpaid -= self.credit
            self.credit = ZERO

    def _add_bill(self, event: ev.BillSent) -> None:
        notice = self._notices[event.order]
        costs = [self._costs[work.order] for work in notice.costs if work.order in self._costs]
        running = sum(
            amount
            for cost in self._those(certified=False)
            if not cost.times_on_roll
            for amount, _ in cost.interest(self._counted_through, event.on)
        )
        excess = ZERO if event.amount is None else event.amount - self.owed - running
        new = Bill(notice, event, costs, None, is_mistaken=abs(excess) >= CENT)
        is_a_correction = not (costs or notice.lifted_by)
        for old in self.bills:
            if is_a_correction and old.is_mistaken and old.unpaid:
                new.costs, old.costs, old.replaced_by = [*new.costs, *old.costs], [], event
        self.bills.append(new)
        if excess > -CENT and not notice.lifted_by:
            for bill in self.bills:
                bill.stated_due = bill.stated_due or event.pay_by

    def _add_cost(self, work: ev.VillageWork) -> None:
        figures = self.rules.figures_on(work.on)
        by_month = figures.interest_per == "month_or_part"
        self._costs[work.order] = Cost(
            work, work.amount, figures.interest_percent, by_month, list(self._times_on_roll(work))
        )
        if self.credit > 0:  # Nothing else is unpaid, so no interest is running.
            self._spend_credit()
        self._add_row(work, formatting.dotted(work.work, work.done_by), work.amount)

    def _times_on_roll(self, work: ev.VillageWork) -> Iterator[TimeOnRoll]:
        """Each certification of that cost. It lasts until the bill behind it is reversed."""
        for entry in (entry for entry in self.certified if work.order in entry.costs):
            bills = [
                n for n in self._notices.values() if work in n.costs and n.event.on <= entry.on
            ]
            reversal = bills[-1].lifted_by if bills else None
            yield TimeOnRoll(entry.cut_off, reversal.on if reversal else NEVER)

    def _charge_interest(self, through: date) -> None:
        """Add the interest through that day. It is rounded when money comes in, and for a payoff.

        The total is rounded, not each cost's share, so the shares are taken from a running total.
        """
        steps: list[str] = []
        total = ZERO
        for certified in (True, False):
            exact = rounded = ZERO
            for cost in self._those(certified=certified):
                for amount, text in cost.interest(self._counted_through, through):
                    exact += amount
                    steps.append(text)
                share = exact.quantize(CENT, ROUND_HALF_UP) - rounded
                cost.unpaid_interest += share
                rounded += share
            total += rounded
        self._counted_through = through
        if total:
            self.accrued += total
            self.rows.append(StatementLine(through, "Interest", "; ".join(steps), total, self._net))

    def _spend_credit(self) -> str:
        """Pay interest and then the oldest cost from the credit, and say how much went to each."""
        spent = {"toward interest": ZERO, "toward the cost": ZERO}
        groups = [list(self._costs.values())]
        if self._is_past_certifying:
            # What is on the tax roll is the county's to collect, so anything else is paid first.
            groups = [self._those(certified=False), self._those(certified=True)]
        for costs in groups:
            for cost in costs:
                part = self._take_credit(cost.unpaid_interest)
                cost.unpaid_interest -= part
                spent["toward interest"] += part
            for cost in costs:
                part = self._take_credit(cost.unpaid)
                cost.unpaid -= part
                spent["toward the cost"] += part
        spent["overpaid"] = self.credit
        return ", ".join(f"{formatting.dollars(n)} {what}" for what, n in spent.items() if n > 0)

    def _take_credit(self, wanted: Decimal) -> Decimal:
        part = min(max(self.credit, ZERO), wanted)
        self.credit -= part
        return part

    @property
    def _net(self) -> Decimal:
        return self.balance - self.credit

    def _add_row(self, event: ev.Event, calculation: str, amount: Decimal) -> None:
        self.rows.append(StatementLine(event.on, event.label, calculation, amount, self._net))
