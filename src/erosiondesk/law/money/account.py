"""A case's account. Its balances are never stored: they follow from the ledger's entries."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple, TypeVar

from msgspec import Struct, field

from erosiondesk.law import events as ev
from erosiondesk.law.events import ZERO

#: The fees that must be paid or waived before a permit is issued.
PERMIT_FEES = ("application", "resubmittal")

#: A balance that an entry can take from, with the charge or surety that it belongs to.
BalanceKey = tuple[Literal["owed", "paid", "credit", "held"], int | None]
CREDIT: BalanceKey = ("credit", None)

E = TypeVar("E", bound=ev.Event)


class Effect(NamedTuple):
    """What an entry adds to each balance. `cash` is money in over the counter, or paid out."""

    owed: Decimal = ZERO
    paid: Decimal = ZERO
    credit: Decimal = ZERO
    held: Decimal = ZERO
    cash: Decimal = ZERO


def effect_of(entry: ev.LedgerEntry) -> Effect:
    amount, on_charge = entry.amount, entry.charge is not None
    match entry:
        case ev.FeeCharged():
            return Effect(owed=amount)
        case ev.FeePaid() | ev.Refunded():
            cash = amount if isinstance(entry, ev.FeePaid) else -amount
            return Effect(-cash, cash, cash=cash) if on_charge else Effect(credit=cash, cash=cash)
        case ev.CreditUsed():
            return Effect(-amount, amount, credit=-amount)
        case ev.FeeWaived() | ev.WrittenOff():
            return Effect(owed=-amount) if on_charge else Effect(credit=amount)
        case ev.SuretyPosted() | ev.SuretyReleased():
            held = amount if isinstance(entry, ev.SuretyPosted) else -amount
            is_cash = entry.type == ev.CASH and not entry.is_history
            return Effect(held=held, cash=held if is_cash else ZERO)
        case ev.SuretyShared():
            return Effect(held=amount)
        case ev.SuretyDraw():
            return Effect(held=-amount, cash=amount if entry.receipt else ZERO)
        case ev.Payment() | ev.WorkRefunded():  # `VillageWorkAccount` computes what is owed
            return Effect(cash=amount if isinstance(entry, ev.Payment) else -amount)
    return Effect()


def balance_changes(entry: ev.LedgerEntry) -> dict[BalanceKey, Decimal]:
    """What an entry adds to each balance that it changes."""
    effect = effect_of(entry)
    changes: dict[BalanceKey, Decimal] = {
        ("owed", entry.charge): effect.owed,
        ("paid", entry.charge): effect.paid,
        CREDIT: effect.credit,
        ("held", entry.surety): effect.held,
    }
    return {key: amount for key, amount in changes.items() if amount}


class Charge(Struct):
    """One fee, and how much of it is paid, waived, written off and still owed."""

    entry: ev.FeeCharged
    amount: Decimal = ZERO
    owed: Decimal = ZERO
    paid: Decimal = ZERO
    waived: Decimal = ZERO
    written_off: Decimal = ZERO
    refunded: Decimal = ZERO
    bounced: bool = False

    @property
    def state(self) -> str:
        if not self.amount:
            return "None left" if self.entry.is_deposit else "Reversed"
        if self.owed:
            return self._why_owed
        if self.refunded and self.waived:
            return "Part refunded" if self.paid else "Refunded"
        if self.waived:
            return "Part waived" if self.paid else "Waived"
        if self.written_off:
            return "Part written off" if self.paid else "Written off"
        return "Paid"

    @property
    def _why_owed(self) -> str:
        if self.bounced:
            return "Check returned"
        if self.refunded:
            return "Refunded, owed"
        return "Part paid" if self.paid else "Unpaid"


class SuretyShare(Struct):
    """What one surety holds for this case."""

    surety: int
    type: str
    held: Decimal = ZERO
    expires: date | None = None
    renews: bool = False
    is_from_old_log: bool = False

    def ends_before(self, day: date) -> bool:
        return not self.renews and self.expires is not None and self.expires < day


class Refund(Struct):
    """A refund that was requested. It is open until it is paid or withdrawn."""

    entry: ev.RefundRequested
    left: Decimal = ZERO
    approval: ev.RefundApproved | None = None

    @property
    def balance(self) -> BalanceKey | None:
        """The balance that it comes out of. None for village work, which has its own account."""
        if self.entry.surety is not None:
            return "held", self.entry.surety
        if self.entry.charge is not None:
            return "paid", self.entry.charge
        return None if self.entry.is_for_work else CREDIT


class Demand(Struct):
    """A demand on a surety's issuer. It is open until it is paid or withdrawn."""

    entry: ev.SuretyDemanded
    left: Decimal = ZERO


class Account(Struct):
    """The fees, credit and sureties of one case."""

    charges: dict[int, Charge] = field(default_factory=dict)
    #: Below zero only when a check is returned after its money was spent or paid out.
    credit: Decimal = ZERO
    shares: dict[int, SuretyShare] = field(default_factory=dict)
    #: Below zero if it was posted again, and the check then turned out to be good.
    _escrow_lost: Decimal = ZERO
    requests: dict[int, Refund | Demand] = field(default_factory=dict)

    def apply(self, entry: ev.LedgerEntry) -> None:
        effect = effect_of(entry)
        self.credit += effect.credit
        if entry.charge is not None:
            self._apply_to_charge(entry, effect, entry.charge)
        if entry.request is not None:
            self._apply_to_request(entry, entry.request)
        if isinstance(entry, ev.SuretyEntry) and entry.surety is not None:
            share = self.shares.setdefault(entry.surety, SuretyShare(entry.surety, entry.type))
            share.held += effect.held
            share.is_from_old_log |= entry.is_history
            if entry.expires:
                share.expires, share.renews = entry.expires, entry.renews
            if entry.bounced:
                self._escrow_lost -= effect.held
            elif effect.held > 0:
                self._escrow_lost = max(self._escrow_lost - effect.held, ZERO)

    @property
    def escrow_returned(self) -> Decimal:
        """Escrow that a returned check took away, and that has not been posted again."""
        return max(self._escrow_lost, ZERO)

    @property
    def shortfall(self) -> Decimal:
        return max(-self.credit, ZERO)

    @property
    def owed(self) -> Decimal:
        return sum((charge.owed for charge in self.charges.values()), self.shortfall)

    @property
    def permit_fees_owed(self) -> Decimal:
        fees = (c.owed for c in self.charges.values() if c.entry.purpose in PERMIT_FEES)
        return sum(fees, self.shortfall)

    @property
    def application_fee(self) -> Decimal | None:
        charges = (c for c in self.charges.values() if not c.entry.is_deposit)
        fees = [c.amount for c in charges if c.entry.purpose == "application"]
        return sum(fees, ZERO) if fees else None

    @property
    def deposits(self) -> list[Charge]:
        """The deposits for review costs that have something paid and unspent."""
        return [c for c in self.charges.values() if c.entry.is_deposit and c.paid]

    @property
    def deposit_held(self) -> Decimal:
        return sum((charge.paid for charge in self.deposits), ZERO)

    @property
    def live_shares(self) -> list[SuretyShare]:
        return [share for share in self.shares.values() if share.held]

    @property
    def surety_held(self) -> Decimal:
        return sum((share.held for share in self.shares.values()), ZERO)

    @property
    def open_refunds(self) -> list[Refund]:
        return [each for each in self.requests.values() if isinstance(each, Refund) and each.left]

    @property
    def open_demands(self) -> list[Demand]:
        return [each for each in self.requests.values() if isinstance(each, Demand) and each.left]

    def promised(self, balance: BalanceKey | None) -> Decimal:
        """How much of a balance is to go out in refunds that are not yet paid."""
        return sum((each.left for each in self.open_refunds if each.balance == balance), ZERO)

    def promised_from(self, receipt: int, charge: int | None = None) -> Decimal:
        """How much of a receipt's share of a charge, or else of the credit, is to be refunded."""
        same = (
            x for x in self.open_refunds if (x.entry.charge, x.entry.source) == (charge, receipt)
        )
        return sum((each.left for each in same), ZERO)

    def demanded(self, surety: int) -> Decimal:
        """What has been demanded of a surety's issuer and is not yet paid."""
        return sum((each.left for each in self.open_demands if each.entry.surety == surety), ZERO)

    @property
    def unpromised_credit(self) -> Decimal:
        return max(self.credit - self.promised(CREDIT), ZERO)

    def unpromised(self, surety: int) -> Decimal:
        """What a surety holds, less any cash whose refund has been requested."""
        return max(self.shares[surety].held - self.promised(("held", surety)), ZERO)

    @property
    def unpromised_surety(self) -> Decimal:
        return sum(map(self.unpromised, self.shares), ZERO)

    def surety_good_on(self, day: date) -> Decimal:
        """The surety that is held, has not been released, and has not expired by that day."""
        good = (share for share in self.live_shares if not share.ends_before(day))
        return sum((self.unpromised(share.surety) for share in good), ZERO)

    def _apply_to_request(self, entry: ev.LedgerEntry, order: int) -> None:
        if isinstance(entry, ev.RefundRequested):
            self.requests.setdefault(order, Refund(entry)).left += entry.amount
        elif isinstance(entry, ev.SuretyDemanded):
            self.requests.setdefault(order, Demand(entry)).left += entry.amount
        elif not isinstance(entry, ev.RefundApproved):
            self.requests[order].left -= entry.amount
        elif isinstance(refund := self.requests[order], Refund):
            refund.approval = None if entry.reverses else entry

    def _apply_to_charge(self, entry: ev.LedgerEntry, effect: Effect, order: int) -> None:
        if isinstance(entry, ev.FeeCharged):
            self.charges.setdefault(order, Charge(entry)).amount += entry.amount
        charge = self.charges[order]
        charge.owed += effect.owed
        charge.paid += effect.paid
        charge.bounced = bool(charge.owed) and (charge.bounced or entry.bounced)
        match entry:
            case ev.FeeWaived():
                charge.waived += entry.amount
            case ev.WrittenOff():
                charge.written_off += entry.amount
            case ev.Refunded():
                charge.refunded += entry.amount


def account_of(entries: Iterable[ev.LedgerEntry], on: date = date.max) -> Account:
    account = Account()
    for entry in sorted(entries, key=ev.chronological):
        if entry.on <= on:
            account.apply(entry)
    return account


def surety_required(events: Iterable[ev.Event], on: date) -> ev.SuretyRequired | None:
    """The latest requirement of a surety that had been made by that day."""
    made = (e for e in events if isinstance(e, ev.SuretyRequired) and e.on <= on)
    return max(made, key=ev.chronological, default=None)


def return_behind(fee: ev.FeeCharged, entries: Sequence[ev.LedgerEntry]) -> ev.LedgerEntry | None:
    """For a returned-check fee, the last entry that a return made before the fee was charged."""
    returns = (e for e in reversed(entries) if e.receipt and e.bounced and not e.restores)
    earlier = (entry for entry in returns if entry.order < fee.order)
    return next(earlier, None) if fee.purpose == "returned_check" else None


def reversed_orders(events: Iterable[ev.Event]) -> set[int]:
    """The orders of the entries that are reversed. One whose reversal was reversed stands again."""
    reversals = {
        e.order: e.reverses for e in events if isinstance(e, ev.LedgerEntry) and e.reverses
    }
    undone: set[int] = set()
    for order in sorted(reversals, reverse=True):
        if order not in undone:
            undone.add(reversals[order])
    return undone


def unreversed(events: Collection[E]) -> list[E]:
    """The events without reversed entries, such as a returned check, and without reversals."""
    undone = reversed_orders(events)
    return [
        event
        for event in events
        if not (event.order in undone or (isinstance(event, ev.LedgerEntry) and event.reverses))
    ]


def available(entries: Sequence[ev.LedgerEntry], key: BalanceKey, on: date) -> Decimal:
    """The most that an entry of that date can take from a balance, leaving no later day short."""
    changes = [
        (entry.on, amount) for entry in entries if (amount := balance_changes(entry).get(key))
    ]
    days = {on, *(day for day, _ in changes if day > on)}
    balances = (sum((n for when, n in changes if when <= day), ZERO) for day in days)
    return max(min(balances), ZERO)


def is_covered(refund: Refund, entries: Sequence[ev.LedgerEntry], work_credit: Decimal) -> bool:
    """Whether its money is still there. A returned check or a corrected cost can take it."""
    there = available(entries, refund.balance, date.max) if refund.balance else work_credit
    standing = {None, *(entry.receipt for entry in unreversed(entries))}
    return there >= refund.left and refund.entry.source in standing


def allocate(amount: Decimal, limits: Iterable[Decimal]) -> Iterator[Decimal]:
    """Fill each limit in turn for as long as the amount lasts."""
    for limit in limits:
        part = min(amount, limit)
        yield part
        amount -= part
