"""A case file's money as ledger entries: finds the charge or surety that each amount is for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.money import fees
from erosiondesk.law.money.account import Account, allocate
from erosiondesk.law.replay.replay import replay
from erosiondesk.law.replay.step_fees import step_fees
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.problems import Refused

#: The kinds of ledger entry that a case file can hold.
LEDGER_KINDS = (
    *(ev.FeeCharged, ev.FeePaid, ev.FeeWaived, ev.Payment),
    *(ev.SuretyPosted, ev.SuretyRenewed, ev.SuretyReleased, ev.SuretyDraw),
)


def with_ledger(
    events: Sequence[ev.Event], schedules: Sequence[fees.FeeSchedule], site: Site, rules: Rules
) -> list[ev.Event]:
    """The events with their fees charged, and each amount tied to its charge or surety.

    The file's own events keep their orders. An entry that is added shares its cause's place.
    """
    charges = _charges_by_cause(events, schedules, site, rules)
    new_orders = count(len(events) + 1)
    account = Account()
    timeline: list[ev.Event] = []

    def add(entry: ev.LedgerEntry, cause: ev.Event, shift: float) -> None:
        entry = replace(entry, order=next(new_orders), moved_to=cause.order + shift)
        if isinstance(entry, ev.FeeCharged):
            entry = replace(entry, charge=entry.order)
        if isinstance(entry, ev.SuretyPosted):
            entry = replace(entry, surety=entry.order)
        account.apply(entry)
        timeline.append(entry)

    for event in ev.in_order(events):
        for charge in charges.get(event.order, ()):
            add(charge, event, -0.5)
        if isinstance(event, ev.LedgerEntry):
            for part in list(_applied(event, account)):
                add(part, event, 0)
        else:
            timeline.append(event)
    return timeline


def _charges_by_cause(
    events: Sequence[ev.Event], schedules: Sequence[fees.FeeSchedule], site: Site, rules: Rules
) -> dict[int, list[ev.FeeCharged]]:
    """The fees, by the order of their step. The first goes with a payment that is ahead of it."""
    steps = [event for event in events if not isinstance(event, ev.LedgerEntry)]
    due = list(step_fees(replay(site, steps, rules, rules.choices), schedules))
    charges: dict[int, list[ev.FeeCharged]] = defaultdict(list)
    for number, fee in enumerate(due):
        cause = fee.event
        if number == 0 and fee.quote.purpose == "application":
            paying = (event for event in events if isinstance(event, ev.FeePaid | ev.FeeWaived))
            cause = min([cause, *paying], key=ev.chronological)
        charges[cause.order] += [
            ev.FeeCharged(
                on=cause.on,
                amount=part.amount,
                purpose=fee.quote.purpose,
                calculation=part.calculation,
                for_event=fee.event.order,
                is_deposit=part.is_deposit,
            )
            for part in fee.quote.parts
        ]
    return charges


def _applied(event: ev.LedgerEntry, account: Account) -> Iterator[ev.LedgerEntry]:
    """An entry split over its charges or sureties, oldest first. No amount means all of it."""
    match event:
        case ev.FeePaid() | ev.FeeWaived():
            owed = {order: charge.owed for order, charge in account.charges.items() if charge.owed}
            parts = list(allocate(event.amount or account.owed, owed.values()))
            yield from (
                replace(event, amount=n, charge=c) for c, n in zip(owed, parts, strict=True) if n
            )
            # With no fee set there is nothing to overpay.
            over = event.amount - sum(parts) if account.charges else ev.ZERO
            if isinstance(event, ev.FeePaid) and over > 0:
                yield replace(event, amount=over)
        case ev.SuretyRenewed():
            yield from (
                replace(event, amount=ev.ZERO, surety=s.surety) for s in account.live_shares
            )
        case ev.SuretyReleased() | ev.SuretyDraw():
            held, shares = account.surety_held, account.live_shares
            if event.amount > held:
                left = f"the {formatting.dollars(held)} that is left"
                raise Refused(f"the `{event.kind}` of {event.on} is more than {left}.")
            parts = list(allocate(event.amount or held, (share.held for share in shares)))
            for share, part in zip(shares, parts, strict=True):
                yield replace(event, amount=part, surety=share.surety, type=share.type)
        case _:
            yield event
