"""After any sequence of money actions, the ledger balances and earlier reports are unchanged."""

from contextlib import suppress
from datetime import timedelta
from decimal import Decimal as D

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.money.account import account_of, allocate
from erosiondesk.office.agenda import today
from erosiondesk.office.cases import cases
from erosiondesk.office.money import adjustments, fees, payments, reports, sureties
from erosiondesk.problems import Refused
from tests.money import adopt, pay, post, take
from tests.offices import assert_derived_rows_are_fresh, d

FIRST, MIDDLE, LAST = d("5/1"), d("5/20"), d("6/10")
money = st.integers(1, 60_000).map(lambda cents: D(cents).scaleb(-2))
days = st.integers(4, 40).map(lambda n: FIRST + timedelta(n))
which = st.integers(0, 99)


class Counter(RuleBasedStateMachine):
    """Random money actions, with a tally of cash on hand that is independent of the ledger."""

    def __init__(self, offices):
        super().__init__()
        self._open = offices.open("grantsburg")
        self.desk = desk = self._open.thing
        adopt(desk)
        self.ids = [take(desk), take(desk)]
        self.receipts = {pay(desk, self.ids[0], 1500, escrow=D(500)): D(1500)}
        post(desk, self.ids[1], 700)
        self.cash, self.cash_drawn = D(1500), D(0)

    def teardown(self):
        assert_derived_rows_are_fresh(self.desk)
        self.desk.close()

    def case(self, n):
        return cases.get(self.desk, self.ids[n % 2])

    def attempt(self, on, action):
        """Try an action, and return whether it was allowed. The previous day must not change."""
        before = self.reports(on - timedelta(1))
        allowed = False
        with suppress(Refused):
            action()
            allowed = True
        assert self.reports(on - timedelta(1)) == before
        return allowed

    def reports(self, on):
        listings = reports.receivables(self.desk, on), reports.register(self.desk, FIRST, on)
        return [list(each.rows()) for each in listings], reports.deposit(self.desk, on)

    @staticmethod
    def pick(things, n):
        things = list(things)
        return things[n // 2 % len(things)] if things else None

    @rule(n=which, on=days, amount=money)
    def charge(self, n, on, amount):
        self.attempt(
            on, lambda: fees.charge_by_hand(self.desk, self.case(n), "other", on, amount, "x", "")
        )

    @rule(n=which, on=days, amount=money, escrow=st.just(D(0)) | money)
    def take_payment(self, n, on, amount, escrow):
        case = self.case(n)
        debts = payments.debts(self.desk, case)
        toward = [
            replace(x, amount=part)
            for x, part in zip(debts, allocate(amount, [x.amount for x in debts]), strict=True)
        ]
        receipt = payments.Receipt(amount=amount + escrow, on=on, payer="Ann Able")

        def action():
            made = payments.take(self.desk, case, receipt, toward, escrow=escrow, confirmed=True)
            self.receipts[made] = receipt.amount

        if self.attempt(on, action):
            self.cash += receipt.amount

    @rule(n=which, on=days)
    def bounce(self, n, on):
        receipt = self.pick(self.receipts, n)
        if self.attempt(on, lambda: payments.bounce(self.desk, self.case(n), receipt, on=on)):
            self.cash -= self.receipts[receipt]

    @rule(n=which, on=days, amount=money)
    def refund(self, n, on, amount):
        case = self.case(n)
        charge = self.pick([None, *account_of(case.ledger).charges], n)
        details = {"payee": "x", "reason": "x"}
        if self.attempt(
            on, lambda: adjustments.refund(self.desk, case, charge, on=on, amount=amount, **details)
        ):
            self.cash -= amount

    @rule(
        n=which,
        on=days,
        amount=st.none() | money,
        kind=st.sampled_from([ev.FeeWaived, ev.WrittenOff]),
    )
    def forgive(self, n, on, amount, kind):
        case = self.case(n)
        details = {"reason": "x", "authority": "x"}
        charge = self.pick(account_of(case.ledger).charges, n)
        self.attempt(
            on,
            lambda: adjustments.forgive(
                self.desk, case, kind, charge, on=on, amount=amount, **details
            ),
        )

    @rule(n=which, on=days, amount=money, action=st.sampled_from([sureties.release, sureties.draw]))
    def take_from_surety(self, n, on, amount, action):
        case = self.case(n)
        share = self.pick(account_of(case.ledger).shares.values(), n)
        allowed = self.attempt(
            on, lambda: action(self.desk, case, share.surety, on=on, amount=amount, reason="x")
        )
        if allowed and share.type == ev.CASH:
            if action is sureties.release:
                self.cash -= amount
            else:
                self.cash_drawn += amount

    @rule(n=which, on=days, amount=money)
    def share(self, n, on, amount):
        case, other = self.case(n), self.case(n + 1)
        surety = self.pick(account_of(case.ledger).shares, n)
        self.attempt(
            on, lambda: sureties.share(self.desk, case, surety, other, on=on, amount=amount)
        )

    @rule(n=which, on=days)
    def reverse(self, n, on):
        case = self.case(n)
        entry = self.pick(case.ledger, n)
        if not self.attempt(
            on, lambda: adjustments.reverse(self.desk, case, entry.order, on=on, reason="x")
        ):
            return
        is_cash = getattr(entry, "type", "") == ev.CASH
        if entry.receipt:
            self.cash -= self.receipts[entry.receipt]
        elif isinstance(entry, ev.Refunded) or (is_cash and isinstance(entry, ev.SuretyReleased)):
            self.cash += entry.amount
        elif is_cash and isinstance(entry, ev.SuretyDraw):
            self.cash_drawn -= entry.amount

    @invariant()
    def all_cash_is_accounted_for(self):
        accounts = [account_of(self.case(n).ledger) for n in (0, 1)]
        charges = [charge for account in accounts for charge in account.charges.values()]
        escrow = reports.register(self.desk, FIRST, LAST, cash=True).totals()["Closing"]
        accounted_for = (
            sum(c.paid for c in charges)
            + sum(a.credit for a in accounts)
            + escrow
            + self.cash_drawn
        )
        assert accounted_for == self.cash == reports.entries(self.desk).totals()["Cash in or out"]
        assert all(c.amount == c.owed + c.paid + c.waived + c.written_off for c in charges)
        assert reports.receivables(self.desk, LAST).totals()["Total"] == sum(
            a.owed for a in accounts
        )

    @invariant()
    def the_roll_forward_ties_out_and_no_balance_is_ever_short(self):
        opening, posted, released, drawn, closing = (
            reports.register(self.desk, MIDDLE, LAST).totals().values()
        )
        assert opening + posted - released - drawn == closing == today.surety_held(self.desk)
        for ledger in (self.case(n).ledger for n in (0, 1)):
            for account in (account_of(ledger, day) for day in {entry.on for entry in ledger}):
                assert all(min(c.owed, c.paid) >= 0 for c in account.charges.values())
                assert all(share.held >= 0 for share in account.shares.values())
                assert account.credit >= 0 or any(entry.bounced for entry in ledger)


def test_the_books_balance(offices):
    run_state_machine_as_test(
        lambda: Counter(offices), settings=settings(max_examples=12, stateful_step_count=20)
    )
