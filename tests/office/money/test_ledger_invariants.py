"""After any sequence of money actions, the books balance and a closed month is unchanged."""

from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from datetime import date, timedelta
from decimal import Decimal as D

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.money.account import account_of, unreversed
from erosiondesk.office.agenda import today
from erosiondesk.office.backups import verifying
from erosiondesk.office.cases import cases
from erosiondesk.office.config import configure
from erosiondesk.office.money import (
    adjustments,
    corrections,
    fees,
    payments,
    receipts,
    refunds,
    releases,
    sureties,
)
from erosiondesk.office.money.receipts import State
from erosiondesk.office.treasury import accounts, audit, deposits, journal, months, reports
from erosiondesk.problems import Refused
from tests.money import adopt, pay, post, take
from tests.offices import assert_derived_rows_are_fresh, d

FIRST, MIDDLE, LAST = d("5/1"), d("5/20"), d("6/10")
MAY = months.Month(FIRST)
PAYERS = ("Ann Able", "Bo Builder")
money = st.sampled_from([D(30), D(450), D(500)]) | st.integers(1, 60_000).map(
    lambda n: D(n).scaleb(-2)
)
days = st.integers(4, 40).map(lambda n: FIRST + timedelta(n))
which = st.integers(0, 99)


class Treasurer(RuleBasedStateMachine):
    """Random money actions, with a tally of the cash that is independent of the ledger."""

    def __init__(self, offices):
        super().__init__()
        self._cleanup = ExitStack()
        self.desk = desk = self._cleanup.enter_context(offices.open("grantsburg"))
        adopt(desk)
        self.ids = [take(desk), take(desk)]
        #: The amount of each receipt, and the ids of those that the village still has.
        self.amounts = {pay(desk, self.ids[0], 1500, escrow=D(500), check="1"): D(1500)}
        self.standing = set(self.amounts)
        post(desk, self.ids[1], 700)
        self.paid_out = D(0)
        self.closed_may = None

    def teardown(self):
        assert_derived_rows_are_fresh(self.desk)
        assert verifying.find_problems(self.desk) == []
        self._cleanup.close()

    def case(self, n):
        return cases.get(self.desk, self.ids[n % 2])

    def receipt(self, n):
        return self.pick(receipts.of_case(self.desk, self.case(n)).values(), n)

    def attempt(self, on, action, /, *args, **more):
        """Try an action, and return whether it was allowed. The day before `on` must not change."""
        before = on and self.balances(on - timedelta(1))
        allowed = False
        with suppress(Refused):
            action(self.desk, *args, **more)
            allowed = True
        assert not on or self.balances(on - timedelta(1)) == before
        return allowed

    def balances(self, on):
        listings = reports.receivables(self.desk, on), reports.register(self.desk, FIRST, on)
        return [each.totals() for each in listings]

    def reports_of_may(self):
        period = self.desk, FIRST, MAY.last
        listings = reports.entries(self.desk, "", *period[1:]), audit.fees_by_account(*period)
        return (
            months.reconcile(self.desk, MAY),
            journal.lines(*period),
            [deposits.slip(self.desk, each) for each in deposits.made(*period)],
            [each.totals() for each in (*listings, audit.receipts(*period))],
            self.balances(MAY.last),
        )

    def same_check(self, receipt):
        """The ids of the receipts that the bank treats as one with this one, before a change."""
        with self.desk.read() as db:
            return {each.id for each in receipts.of_same_check(db, receipt, receipt.state)} | {
                receipt.id
            }

    @staticmethod
    def pick(things, n):
        things = list(things)
        return things[n // 2 % len(things)] if things else None

    @rule(n=which, on=days, amount=money)
    def charge(self, n, on, amount):
        self.attempt(on, fees.charge_by_hand, self.case(n), "other", on, amount, "x", "200")

    @rule(
        n=which,
        on=days,
        amount=money,
        escrow=st.just(D(0)) | money,
        check=st.sampled_from(["", "1", "2"]),
    )
    def take_payment(self, n, on, amount, escrow, check):
        case = self.case(n)
        toward = [
            *payments.split(amount, payments.debts(self.desk, case)),
            payments.escrow(case, escrow),
        ]
        receipt = receipts.Receipt(
            amount=amount + escrow, on=on, payer=self.pick(PAYERS, n), check_number=check
        )
        with suppress(Refused):
            made = payments.take(self.desk, case, receipt, toward, confirmed=True)
            self.amounts[made] = receipt.amount
            self.standing.add(made)

    @rule(n=which, on=days)
    def return_a_check_or_undo_that(self, n, on):
        if not (receipt := self.receipt(n)):
            return
        parts = self.same_check(receipt)
        if receipt.state is not State.RETURNED:
            if self.attempt(on, corrections.bounce, self.case(n), receipt.id, on=on):
                self.standing -= parts
        elif self.attempt(on, corrections.undo_return, self.case(n), receipt.id, on=on, reason="x"):
            with self.desk.read() as db:
                self.standing |= {
                    x for x in parts if receipts.get(db, x).deposit_id == receipt.deposit_id
                }

    @rule(n=which, to=which)
    def move(self, n, to):
        if receipt := self.receipt(n):
            self.attempt(receipt.on, corrections.move, self.case(n), receipt.id, self.case(to))

    @rule(n=which, payer=st.sampled_from(PAYERS), check=st.sampled_from(["1", "2"]))
    def correct(self, n, payer, check):
        if receipt := self.receipt(n):
            self.attempt(
                None, corrections.correct, receipt, method="check", check_number=check, payer=payer
            )

    @rule(n=which, to=which, on=days, amount=st.none() | money)
    def use_credit(self, n, to, on, amount):
        case = self.case(n)
        shares = receipts.credit_on(self.desk, case)
        assert sum(x for _, x in shares) == max(account_of(case.ledger).credit, 0) or not shares
        if share := self.pick(shares, n):
            debt = self.pick(payments.on_case(self.desk, self.case(to)), to)
            self.attempt(on, adjustments.use_credit, case, share[0].id, debt, on=on, amount=amount)

    @rule(n=which, on=days, amount=st.none() | money)
    def request_a_refund(self, n, on, amount):
        if what := self.pick(refunds.refundable(self.desk, self.case(n)), n):
            self.attempt(
                on, refunds.request, self.case(n), what, on=on, amount=amount, payee="x", reason="x"
            )

    @rule(n=which, on=days)
    def approve_and_pay_a_refund(self, n, on):
        if each := self.pick(refunds.of_case(self.case(n)), n):
            on = max(on, each.request.on)
            self.attempt(on, refunds.approve, [each], on=on, authority="x")
            if self.attempt(
                on, refunds.pay, self.case(n), each.request.order, on=on, check_number="9"
            ):
                self.paid_out += each.request.amount

    @rule(
        n=which,
        on=days,
        amount=st.none() | money,
        kind=st.sampled_from([ev.FeeWaived, ev.WrittenOff]),
    )
    def forgive(self, n, on, amount, kind):
        case = self.case(n)
        charge = self.pick([*account_of(case.ledger).charges, None], n)
        why = {"reason": "x", "authority": "x"}
        self.attempt(on, adjustments.forgive, case, kind, charge, on=on, amount=amount, **why)

    @rule(
        n=which,
        on=days,
        amount=money,
        action=st.sampled_from([releases.release, releases.draw, releases.demand]),
    )
    def take_from_surety(self, n, on, amount, action):
        case = self.case(n)
        share = self.pick(account_of(case.ledger).shares.values(), n)
        self.attempt(on, action, case, share.surety, on=on, amount=amount, reason="x")

    @rule(n=which, on=days, amount=money)
    def share(self, n, on, amount):
        case, other = self.case(n), self.case(n + 1)
        surety = self.pick(account_of(case.ledger).shares, n)
        self.attempt(on, sureties.share, case, surety, other, on=on, amount=amount)

    @rule(n=which, on=days)
    def reverse(self, n, on):
        case = self.case(n)
        entry = self.pick(case.ledger, n)
        if not self.attempt(on, adjustments.reverse, case, entry.order, on=on, reason="x"):
            return
        if entry.receipt and not entry.is_moved_credit:
            self.standing.remove(entry.receipt)
        elif isinstance(entry, ev.PaidOut) and entry.request:
            self.paid_out -= entry.amount

    @rule(on=days)
    def deposit(self, on):
        self.attempt(
            on, deposits.make, [x for x in deposits.waiting(self.desk) if x.first.on <= on], on=on
        )

    @rule(n=which)
    def undo_a_deposit(self, n):
        if deposit := self.pick(deposits.made(self.desk), n):
            self.attempt(None, deposits.undo, deposit, "x")

    @rule()
    def close_may(self):
        if self.attempt(None, months.close, MAY):
            self.closed_may = self.reports_of_may()

    @rule(code=st.sampled_from(["1", "2"]))
    def change_the_codes(self, code):
        books = replace(self.desk.settings.books, bank_account=code, escrow_account=code * 2)
        configure.save(self.desk, replace(self.desk.settings, books=books))

    @property
    def cash(self):
        return sum(self.amounts[each] for each in self.standing) - self.paid_out

    @invariant()
    def no_cent_appears_or_vanishes(self):
        found = [account_of(self.case(n).ledger) for n in (0, 1)]
        charges = [charge for account in found for charge in account.charges.values()]
        kinds = ev.FeeWaived | ev.WrittenOff | ev.WorkWrittenOff
        forgiven = [e for n in (0, 1) for e in self.case(n).ledger if isinstance(e, kinds)]
        draws = [e for n in (0, 1) for e in self.case(n).ledger if isinstance(e, ev.SuretyDraw)]
        expected = {
            accounts.FEES: sum(c.paid for c in charges),
            accounts.CREDITS: sum(a.credit for a in found),
            accounts.ESCROW: reports.register(self.desk, FIRST, LAST, cash=True).totals()[
                "Closing"
            ],
            accounts.WORK: sum(e.amount for e in unreversed(draws) if e.type == ev.CASH),
            accounts.LOSSES: -sum(e.amount for e in forgiven if e.charge is None),
        }
        assert (
            sum(expected.values())
            == self.cash
            == reports.entries(self.desk).totals()["Cash in or out"]
        )
        assert all(c.amount == c.owed + c.paid + c.waived + c.written_off for c in charges)
        assert reports.receivables(self.desk, LAST).totals()["Total"] == sum(a.owed for a in found)
        by_number, by_account = defaultdict(D), defaultdict(D)
        for line in journal.lines(self.desk, date.min, date.max):
            by_number[line.number] += line.amount
            by_account[line.account_name] += line.amount
        assert not any(by_number.values())
        assert {name: -by_account[name] for name in expected} == expected
        waiting = sum(each.amount for each in deposits.waiting(self.desk))
        assert by_account[accounts.CASH_ON_HAND] == waiting

    @invariant()
    def each_tender_is_in_at_most_one_deposit(self):
        slips = [deposits.slip(self.desk, each) for each in deposits.made(self.desk)]
        listed = Counter(
            number for slip in slips for item in slip.items for number in item.receipts
        )
        assert set(listed.values()) <= {1}
        for slip in slips:
            assert (
                sum(x.amount for x in slip.items)
                == sum(slip.by_account.values())
                == slip.deposit.amount
            )
        with self.desk.read() as db:
            for receipt in (receipts.get(db, each) for each in self.standing):
                parts = receipts.of_same_check(db, receipt, State.STANDS)
                assert {part.deposit_id for part in parts} <= {receipt.deposit_id}

    @invariant()
    def each_month_reconciles_and_a_closed_one_never_changes(self):
        for month in (MAY, months.Month(d("6/1"))):
            assert months.reconcile(self.desk, month).difference == 0
        assert self.closed_may is None or self.closed_may == self.reports_of_may()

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
                assert all(request.left >= 0 for request in account.requests.values())
            assert account_of(ledger).credit >= 0 or any(entry.bounced for entry in ledger)


def test_the_books_balance(offices):
    run_state_machine_as_test(
        lambda: Treasurer(offices), settings=settings(max_examples=10, stateful_step_count=25)
    )
