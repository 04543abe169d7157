"""What a money action would do. The action itself is run and rolled back, so this cannot differ."""

from collections.abc import Callable, Iterator
from decimal import Decimal

from erosiondesk import formatting
from erosiondesk.law.events import ZERO
from erosiondesk.law.money.account import account_of
from erosiondesk.law.status import IN_FORCE
from erosiondesk.municipality import worded
from erosiondesk.office.core import case_loading
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import fees, ledger, sureties


def of(desk: Desk, action: Callable[[], object]) -> list[str]:
    """A sentence for each case whose balances would change. It raises what the action would."""
    with desk.rehearsal() as change:
        action()
        after = list(case_loading.load(change.db, desk.rules, sorted(change.touched)))
    with desk.read() as db:
        before = list(case_loading.load(db, desk.rules, [case.id for case in after]))
    pairs = list(zip(before, after, strict=True))
    lines = [
        f"{old.plain_title}: {'; '.join(changes)}."
        for old, new in pairs
        if (changes := list(_changes(_balances(desk, old), _balances(desk, new))))
    ]
    lines += (
        f"{new.details.number}: {warning}"
        for old, new in pairs
        for warning in _warnings(desk, old, new)
    )
    days = (entry.on for old, new in pairs for entry in new.ledger[len(old.ledger) :])
    return [*lines, *filter(None, [ledger.booking_note(desk, min(days, default=None))])]


def _warnings(desk: Desk, old: Case, new: Case) -> Iterator[str]:
    """What the action would leave the case without."""
    if not fees.review_without_fee(old, desk.today):
        yield from filter(None, [fees.review_without_fee(new, desk.today)])
    was_short, is_short = (sureties.still_needed(desk, case)[0] or ZERO for case in (old, new))
    if is_short > was_short and new.assessment.result.summary_on(desk.today).status in IN_FORCE:
        short = formatting.dollars(is_short)
        yield f"Its permit is in force, and its surety would be {short} short."


def _balances(desk: Desk, case: Case) -> dict[str, Decimal]:
    account = account_of(case.ledger)
    work = case.village_work(desk.today)
    return {
        "fees owed": account.owed,
        "credit": max(account.credit, ZERO),
        "surety held": account.surety_held,
        worded("village work unpaid"): work.balance,
        worded("village work overpaid"): max(work.credit, ZERO),
        "refunds to pay": sum((each.left for each in account.open_refunds), ZERO),
        "demanded of a surety": sum((each.left for each in account.open_demands), ZERO),
    }


def _changes(before: dict[str, Decimal], after: dict[str, Decimal]) -> Iterator[str]:
    for name, amount in after.items():
        if amount != before[name]:
            yield f"{name} from {formatting.dollars(before[name])} to {formatting.dollars(amount)}"
