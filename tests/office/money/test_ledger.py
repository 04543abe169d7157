"""Fees, payments, refunds and returned checks."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.money.fees import FeeLine
from erosiondesk.law.site import Site
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.config import configure
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.core.settings import AccountingSettings
from erosiondesk.office.money import (
    adjustments,
    corrections,
    fees,
    payments,
    receipts,
    schedules,
)
from erosiondesk.office.treasury import deposits, reports
from erosiondesk.problems import Refused
from tests.money import account, adopt, pay, refund, states, take
from tests.offices import SITE, d, due, dump, record, summary_of

APPROVE = ev.Approved(on=d("5/12"))
ISSUE = ev.PermitIssued(on=d("5/14"))


@pytest.fixture(autouse=True)
def schedule(desk):
    adopt(desk)


def issued(desk):
    case_id = take(desk, fee="check", check_number="1001")
    record(desk, case_id, APPROVE, ISSUE)
    return case_id


class TestBugsReportedByOtherOffices:
    def test_a_fee_paid_twice_a_minute_apart(self, desk):
        opened = cases.get(desk, take(desk))
        receipt = receipts.Receipt(amount=D(450), on=d("5/5"), payer="Ann")
        debts = payments.debts(desk, opened)
        first = payments.take(desk, opened, receipt, debts, form_token="one form")
        assert payments.take(desk, opened, receipt, debts, form_token="one form") == first
        with pytest.raises(StaleForm):  # a second form, opened before the first was saved
            payments.take(desk, opened, receipt, debts, confirmed=True)
        with pytest.raises(receipts.RepeatedPayment, match="R-2027-0001"):  # or after
            pay(desk, opened.id, 450)
        assert len(dump(desk)["receipts"]) == 1
        pay(desk, opened.id, 450, confirmed=True)
        assert (account(desk, opened.id).credit, states(desk, opened.id)) == (450, ["Paid"])

    @pytest.mark.parametrize(
        ("waived_by", "state", "owed"), [("", "Refunded, owed", 450), ("The board", "Refunded", 0)]
    )
    def test_a_refunded_fee_still_reading_as_paid(self, desk, waived_by, state, owed):
        case = cases.get(desk, take(desk, fee="cash"))
        refund(desk, case.id, d("5/6"), 1, waived_by=waived_by)
        assert (states(desk, case.id), account(desk, case.id).owed) == ([state], owed)

    def test_fees_duplicated_when_a_step_is_undone_and_redone(self, desk):
        case_id = issued(desk)
        extension = ev.PermitExtended(on=d("6/1"), days=30)
        record(desk, case_id, extension)
        pay(desk, case_id, 50, on="6/1")
        for entry in (-1, 0):  # the extension, and marking complete
            case = cases.get(desk, case_id)
            timeline.void(desk, case, case.entries[entry].id, "Undone")
            record(desk, case_id, case.entries[entry].event, because="Redone")
        found = account(desk, case_id)
        assert states(desk, case_id) == ["Paid", "Reversed", "Paid"]
        assert sum(c.amount for c in found.charges.values()) == 500
        assert found.owed == 0
        assert found.credit == 0

    def test_a_waived_fee_leaving_no_trace(self, desk):
        with pytest.raises(Refused, match="Reason"):
            take(desk, fee="waived")
        assert dump(desk)["cases"] == []
        case_id = take(desk, fee="waived", reason="Village project", authority="The board")
        charged, waived = cases.get(desk, case_id).ledger
        assert charged.amount == 450
        assert waived.amount == 450
        assert waived.remarks == "Village project"
        assert waived.authority == "The board"
        record(desk, case_id, APPROVE, ISSUE)

    def test_last_years_amount_charged_after_a_resolution(self, desk):
        before = take(desk, "5/2")
        adopt(desk, FeeLine(base=D(600)), since="5/3")
        assert [
            summary_of(desk, n).fee for n in (before, take(desk, "5/3"), take(desk, "5/2"))
        ] == [
            450,
            600,
            450,
        ]

    def test_a_check_that_bounces_after_the_permit_is_issued(self, desk):
        case_id = issued(desk)
        corrections.bounce(desk, cases.get(desk, case_id), 1, on=d("5/20"))
        assert summary_of(desk, case_id).status == "issued"
        assert states(desk, case_id) == ["Check returned", "Unpaid"]
        assert not any(step.refusals for step in cases.get(desk, case_id).assessment.result.steps)
        assert "returned_check" in due(desk)
        with pytest.raises(timeline.Irregular, match=r"\$480.00 is still owed"):
            record(desk, case_id, ev.Closed(on=d("6/1")))
        with pytest.raises(Refused, match="already"):
            corrections.bounce(desk, cases.get(desk, case_id), 1, on=d("5/21"))
        pay(desk, case_id, 480, on="6/2")
        assert "returned_check" not in due(desk)


def test_an_assessed_fee_never_changes_and_its_schedule_is_never_altered(desk):
    case = cases.get(desk, take(desk))
    [used] = desk.settings.fee_schedules
    cases.edit(desk, case, replace(case.details, site=Site(D(90_000))))
    assert summary_of(desk, case.id).fee == 450
    with pytest.raises(Refused, match="supersedes"):
        schedules.save(desk, desk.settings, replace(used, lines=(FeeLine(base=D(1)),)))
    with pytest.raises(Refused, match="supersedes"):
        schedules.remove(desk, desk.settings, used)


def test_a_fee_that_could_not_be_set_at_intake_still_blocks_the_permit(desk):
    case = cases.get(desk, take(desk, site=Site()))
    adopt(desk, FeeLine(base=D(999)), since="5/10")
    cases.edit(desk, case, replace(case.details, site=SITE))
    record(desk, case.id, APPROVE)
    with pytest.raises(timeline.Irregular, match="has not been charged"):
        record(desk, case.id, ISSUE)
    fees.charge(desk, cases.get(desk, case.id), "application", d("5/12"))
    with pytest.raises(timeline.Irregular, match=r"\$450.00 of the fee is unpaid"):
        record(desk, case.id, ISSUE)
    with pytest.raises(Refused, match="already charged"):
        fees.charge(desk, cases.get(desk, case.id), "application", d("5/12"))


def test_a_resubmittal_is_charged_with_its_step(desk):
    case_id = take(desk, fee="cash")
    record(
        desk,
        case_id,
        ev.Disapproved(on=d("5/5"), reasons="No map"),
        ev.ApplicationComplete(on=d("5/7")),
    )
    assert account(desk, case_id).owed == 75


def test_the_engineers_costs_are_billed_under_a_developers_agreement_and_cannot_be_waived(desk):
    invoice = ("engineer", d("5/9"), D("612.50"), "Invoice 7", "468")
    with pytest.raises(Refused, match="developer's agreement"):
        fees.charge_by_hand(desk, cases.get(desk, take(desk)), *invoice)
    why = {"reason": "The agreement", "authority": "The board"}
    case_id = take(desk, site=replace(SITE, developers_agreement=True), fee="waived", **why)
    fees.charge_by_hand(desk, cases.get(desk, case_id), *invoice)
    record(desk, case_id, APPROVE, ISSUE)
    case = cases.get(desk, case_id)
    charge = max(account(desk, case_id).charges)
    with pytest.raises(Refused, match="still billed"):
        adjustments.forgive(desk, case, ev.FeeWaived, charge, on=d("6/1"), **why)
    adjustments.forgive(desk, case, ev.WrittenOff, charge, on=d("6/1"), amount=D("12.50"), **why)
    assert account(desk, case_id).owed == 600


def test_one_check_covers_two_cases_an_escrow_and_a_credit_and_bounces_as_one(grantsburg):
    desk = grantsburg
    adopt(desk)
    configure.save(
        desk,
        replace(
            desk.settings, books=AccountingSettings(escrow_account="231", credit_account="239")
        ),
    )
    first, second = take(desk), take(desk)
    receipt = pay(desk, first, 3425, payer="Bo Builder", escrow=D(2500))
    deposit = deposits.make(desk, deposits.waiting(desk), on=d("5/5"))
    shares = deposits.slip(desk, deposit).shares
    assert [(x.account, x.amount) for x in shares] == [
        ("100", 450),
        ("100", 450),
        ("231", 2500),
        ("239", 25),
    ]
    corrections.bounce(desk, cases.get(desk, first), receipt, on=d("5/10"))
    assert [reports.credits_held(desk, d(day)) for day in ("5/9", "5/10")] == [25, 0]
    one, two = account(desk, first), account(desk, second)
    assert (one.owed, one.credit, one.surety_held, two.owed) == (480, 0, 0, 450)
    assert (deposits.slip(desk, deposit).shares, deposits.waiting(desk)) == (shares, [])


def test_a_check_that_bounces_after_its_overpayment_was_refunded_leaves_that_owed_too(desk):
    case_id = take(desk)
    pay(desk, case_id, 500)
    refund(desk, case_id, d("5/6"))
    corrections.bounce(desk, cases.get(desk, case_id), 1, on=d("5/10"))
    assert (
        account(desk, case_id).owed
        == reports.receivables(desk, desk.today).totals()["Total"]
        == 530
    )
    pay(desk, case_id, 530, on="6/1")
    assert (account(desk, case_id).owed, account(desk, case_id).credit) == (0, 0)


def test_a_charge_paid_from_a_bounced_credit_is_unpaid_again(desk):
    case_id = take(desk)
    pay(desk, case_id, 500)
    fees.charge_by_hand(desk, cases.get(desk, case_id), "other", d("5/6"), D(50), "Copies", "")
    assert states(desk, case_id) == ["Paid", "Paid"]
    corrections.bounce(desk, cases.get(desk, case_id), 1, on=d("5/10"))
    assert states(desk, case_id) == ["Check returned", "Check returned", "Unpaid"]


def test_a_voided_receipt_keeps_its_number_and_is_in_no_deposit(desk):
    case = cases.get(desk, take(desk, fee="cash"))
    adjustments.reverse(desk, case, case.ledger[1].order, on=d("5/3"), reason="Wrong case")
    pay(desk, case.id, 450, on="5/3")
    assert [(x.numbers, x.amount) for x in deposits.waiting(desk)] == [(["R-2027-0002"], 450)]
    assert "Wrong case" in "".join(row.summary for row in audit_trail.history(desk, case.id))


def test_the_offices_own_receipt_numbers_are_needed_and_used_once(desk):
    configure.save(desk, replace(desk.settings, books=AccountingSettings(numbering="own")))
    with pytest.raises(Refused, match="receipt book"):
        take(desk, fee="cash")
    take(desk, fee="cash", receipt_number="4471")
    with pytest.raises(Refused, match="already been used"):
        take(desk, fee="cash", receipt_number="4471")


@pytest.mark.parametrize(
    ("amount", "on", "message"),
    [
        ("-5", "5/5", "at least"),
        ("450.001", "5/5", "whole cents"),
        ("450", "6/11", "future"),
        ("450", "5/2", "Only"),
    ],
)
def test_an_invalid_payment_is_refused(desk, amount, on, message):
    case_id = take(desk)
    with pytest.raises(Refused, match=message):
        pay(desk, case_id, amount, on)
    assert dump(desk)["receipts"] == []


def test_who_owes_what_by_age(desk):
    for on in ("5/11", "5/10", "3/12", "3/11"):  # 30, 31, 90 and 91 days before June 10
        take(desk, on)
    assert list(reports.receivables(desk, desk.today).totals().values()) == [
        450,
        450,
        450,
        450,
        1800,
    ]
    pay(desk, 1, 1800, on="6/10")
    assert reports.receivables(desk, desk.today).count() == 0
    assert reports.receivables(desk, d("5/10")).totals()["Total"] == 1350


def test_redoing_a_step_later_invents_no_past_debt(desk):
    case_id = issued(desk)
    extension = ev.PermitExtended(on=d("6/1"), days=30)
    record(desk, case_id, extension)
    pay(desk, case_id, 50, on="6/1")
    case = cases.get(desk, case_id)
    timeline.void(desk, case, case.entries[-1].id, "Undone")
    record(desk, case_id, extension)
    assert [reports.receivables(desk, d(day)).count() for day in ("6/5", "6/10")] == [0, 0]


def test_correcting_an_extensions_days_recalculates_its_fee(desk):
    case_id = issued(desk)
    adopt(desk, FeeLine(purpose="extension", measure="months", rate=D(25)), since="6/1")
    record(desk, case_id, ev.PermitExtended(on=d("6/1"), days=30))
    case = cases.get(desk, case_id)
    timeline.correct(
        desk, case, case.entries[-1].id, ev.PermitExtended(on=d("6/1"), days=180), "Typo"
    )
    assert account(desk, case_id).owed == 150


def test_a_reversed_fee_does_not_let_the_permit_issue_free(desk):
    case = cases.get(desk, take(desk))
    adjustments.reverse(desk, case, 1, on=d("5/4"), reason="Wrong")
    record(desk, case.id, APPROVE)
    with pytest.raises(timeline.Irregular, match="has not been charged"):
        record(desk, case.id, ISSUE)


def test_one_check_entered_on_two_cases_is_flagged_as_a_duplicate(desk):
    take(desk, fee="check", check_number="101")
    with pytest.raises(Refused, match="looks like a duplicate of receipt R-2027-0001"):
        take(desk, fee="check", check_number="101")
