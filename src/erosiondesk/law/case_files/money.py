"""A case file's money as ledger entries: finds the charge or surety that each amount is for."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.violations import began_without_permit
from erosiondesk.law.money import fees
from erosiondesk.law.money.account import Account, allocate
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site
from erosiondesk.problems import Refused

#: The kinds of ledger entry that a case file can hold.
LEDGER_KINDS = (
    *(ev.FeeCharged, ev.FeePaid, ev.FeeWaived, ev.Payment),
    *(ev.SuretyPosted, ev.SuretyRenewed, ev.SuretyReleased, ev.SuretyDraw),
)


def application_fee(
    events: Sequence[ev.Event], schedules: Sequence[fees.FeeSchedule], site: Site, rules: Rules
) -> fees.Quote | None:
    applied = [
        e.on for e in events if isinstance(e, ev.ApplicationReceived | ev.ApplicationComplete)
    ]
    if not applied:
        return None
    began_early = began_without_permit(events, rules, min(applied))
    site = replace(site, began_early=site.began_early or began_early)
    return fees.quote(fees.schedule_on(schedules, min(applied)), "application", site)


def with_ledger(events: Sequence[ev.Event], fee: fees.Quote | None) -> list[ev.Event]:
    """The fee is charged with the application, or with a payment that comes ahead of it."""
    opens_the_account = (ev.ApplicationReceived, ev.ApplicationComplete, ev.FeePaid, ev.FeeWaived)
    account, uncharged = Account(), fee.parts if fee else ()
    timeline: list[ev.Event] = []

    def add(event: ev.Event) -> None:
        event = replace(event, order=len(timeline) + 1)
        if isinstance(event, ev.FeeCharged):
            event = replace(event, charge=event.order)
        if isinstance(event, ev.SuretyPosted):
            event = replace(event, surety=event.order)
        if isinstance(event, ev.LedgerEntry):
            account.apply(event)
        timeline.append(event)

    for event in sorted(events, key=ev.chronological):
        if isinstance(event, opens_the_account):
            for part in uncharged:
                add(ev.FeeCharged(on=event.on, amount=part.amount, calculation=part.calculation))
            uncharged = ()
        for each in list(_applied(event, account)):
            add(each)
    return timeline


def _applied(event: ev.Event, account: Account) -> Iterator[ev.Event]:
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
