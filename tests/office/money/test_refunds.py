"""Refunds, demands on a surety, fees that differ or are past due, and money left behind."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.explain.next_steps import next_steps
from erosiondesk.law.money.fees import FeeLine
from erosiondesk.law.site import Site
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.money import adjustments, fee_differences, fees, receipts, refunds, releases
from erosiondesk.office.treasury import deposits, reports
from erosiondesk.problems import Refused
from erosiondesk.reports.board.summary import summary
from tests.imports import run_import
from tests.money import account, adopt, pay, pay_out, post, states, take
from tests.offices import apply, d, due, issue, noon, record


def tasks(desk, case_id):
    open_now = cases.get(desk, case_id).assessment.open_deadlines(desk.today)
    return [each.clock.id for each in open_now if each.clock.kind == "task"]


def release(desk, case_id, amount, on="5/20"):
    releases.release(desk, cases.get(desk, case_id), 1, on=d(on), amount=D(amount))


def test_released_cash_stays_on_the_books_until_it_is_approved_and_paid(grantsburg):
    desk = grantsburg
    case_id = apply(desk)
    pay(desk, case_id, 1000, payer="Bo Builder", escrow=1000)
    record(desk, case_id, ev.Withdrawn(on=d("5/10")))
    assert tasks(desk, case_id) == ["surety_release"]
    release(desk, case_id, 1000)
    with pytest.raises(Refused, match=r"Only \$0.00 is left to refund"):
        release(desk, case_id, 1)
    assert tasks(desk, case_id) == ["refund_approval"]
    assert summary(desk, d("5/1"), d("5/31")).sections[0].lines[0] == (
        "Approve a refund of $1,000.00 to Bo Builder: cash escrow, 1 Elm St (EC-2027-001)."
    )
    [waiting] = refunds.of_office(desk, desk.today)

    def pay_it(on):
        refunds.pay(
            desk, cases.get(desk, case_id), waiting.request.order, on=d(on), check_number="88"
        )

    with pytest.raises(Refused, match="has not approved"):
        pay_it("6/2")
    refunds.approve(desk, [waiting], on=d("6/1"), authority="The board")
    assert tasks(desk, case_id) == ["refund_payment"]
    with pytest.raises(Refused, match="cannot come before"):
        pay_it("5/31")
    pay_it("6/2")
    with pytest.raises(Refused, match="already been paid"):
        pay_it("6/3")
    held = [reports.register(desk, d("5/1"), d(day)).totals()["Closing"] for day in ("6/1", "6/2")]
    assert (held, tasks(desk, case_id), refunds.of_office(desk, desk.today)) == ([1000, 0], [], [])


def test_a_refund_is_undone_one_step_at_a_time(grantsburg):
    desk = grantsburg
    case_id = apply(desk)
    pay(desk, case_id, 1000, escrow=1000)
    release(desk, case_id, 400)
    pay_out(desk, case_id, d("6/1"))
    _, request, approval, payment = cases.get(desk, case_id).ledger

    def reverse(entry):
        adjustments.reverse(desk, cases.get(desk, case_id), entry.order, on=d("6/5"), reason="Lost")
        return [each.stage for each in refunds.of_case(cases.get(desk, case_id))]

    with pytest.raises(Refused, match="Reverse its payment first"):
        reverse(request)
    assert [reverse(x) for x in (payment, approval, request)] == [
        ["Approved"],
        ["For the board"],
        [],
    ]
    assert account(desk, case_id).unpromised_surety == 1000


def test_a_credit_that_is_to_be_refunded_is_not_spent(desk):
    adopt(desk)
    case_id = take(desk)
    pay(desk, case_id, 500)
    case = cases.get(desk, case_id)
    credit = next(refunds.refundable(desk, case))
    refunds.request(desk, case, credit, on=d("5/6"), payee=credit.payer, reason="Overpaid")
    fees.charge_by_hand(desk, cases.get(desk, case_id), "other", d("5/7"), D(20), "Copies", "")
    assert (credit.amount, states(desk, case_id)) == (50, ["Paid", "Unpaid"])


def test_a_release_is_cautioned_until_the_site_is_stable_and_clear(desk):
    case_id = issue(desk)
    record(desk, case_id, ev.WorkStarted(on=d("5/20")), because="No notice")
    record(desk, case_id, ev.StopWorkPosted(on=d("5/25")), because="At once")
    record(desk, case_id, ev.VillageWork(on=d("6/1"), amount=D(300)), because="An emergency")
    site, order, work = releases.cautions(cases.get(desk, case_id), desk.today)
    assert ("not recorded as stabilized" in site, "order stands" in order) == (True, True)
    assert work == "$300.00 of village work is unpaid."
    done = issue(desk)
    record(desk, done, ev.FinalStabilization(on=d("6/1"), equivalent=True))
    assert list(releases.cautions(cases.get(desk, done), desk.today)) == []
    record(desk, done, ev.Violation(on=d("6/2"), provision="250-9A", responsible="Ann Able"))
    [violation] = releases.cautions(cases.get(desk, done), desk.today)
    assert violation.endswith("is not recorded as corrected.")


def test_a_demand_is_followed_until_its_issuer_has_paid(desk):
    case_id = issue(desk)
    surety = post(desk, case_id, 5000, expires="12/31")
    record(desk, case_id, ev.VillageWork(on=d("5/20"), amount=D(3000)), because="An emergency")

    def demand(amount):
        case = cases.get(desk, case_id)
        releases.demand(desk, case, surety, on=d("5/25"), amount=D(amount), reason="Basin")

    def collect(amount, on):
        paid = receipts.Receipt(amount=D(amount), on=d(on), payer="The Bank", method="transfer")
        releases.collect(desk, cases.get(desk, case_id), surety, paid)

    demand(3000)
    with pytest.raises(Refused, match=r"Only \$3,000.00 of cost"):
        demand(1)
    with pytest.raises(Refused, match="A demand on it is unpaid"):
        release(desk, case_id, 2001, "5/26")
    collect(1000, "6/1")
    assert ("surety_demand" in tasks(desk, case_id), account(desk, case_id).demanded(surety)) == (
        True,
        2000,
    )
    collect(2000, "6/8")
    assert "surety_demand" not in tasks(desk, case_id)
    assert cases.get(desk, case_id).village_work(desk.today).balance == 0
    assert (account(desk, case_id).surety_held, [x.amount for x in deposits.waiting(desk)]) == (
        2000,
        [1000, 2000],
    )


@pytest.mark.parametrize("status", ["Expired", "Closed", "Revoked", "Withdrawn"])
def test_escrow_on_an_imported_permit_that_is_over_is_on_today(grantsburg, tmp_path, status):
    log = tmp_path / "log.csv"
    log.write_text(
        f"Permit #,Issued,Expires,Status,Escrow\nA-1,1/20/2021,7/20/2021,{status},1000\n"
    )
    run_import(grantsburg, "permits", log)
    assert "surety_release" in due(grantsburg)
    assert next_steps(cases.get(grantsburg, 1).assessment, grantsburg.today)[0] is ev.SuretyReleased


def test_a_credit_on_a_withdrawn_case_is_on_today(desk):
    adopt(desk)
    case_id = take(desk)
    pay(desk, case_id, 500)
    assert "credit_refund" not in due(desk)
    record(desk, case_id, ev.Withdrawn(on=d("5/10")))
    assert "credit_refund" in due(desk)


def test_a_fee_is_past_due_after_thirty_days(desk):
    adopt(desk)
    case_id = take(desk, "5/3")
    for day, is_late in (("6/2", False), ("6/3", True)):
        desk.clock = noon(day)
        assert ("fee_past_due" in due(desk)) == is_late
    pay(desk, case_id, 450, on="6/3")
    assert "fee_past_due" not in due(desk)


class TestAFeeThatWouldNowDiffer:
    @staticmethod
    def resized(desk, area):
        adopt(desk)
        case = cases.get(desk, take(desk, fee="cash"))
        cases.edit(desk, case, replace(case.details, site=Site(D(area))))
        record(desk, case.id, ev.Approved(on=d("5/12")))
        return cases.get(desk, case.id)

    def test_a_larger_area_holds_up_the_permit_until_the_rest_is_charged_and_paid(self, desk):
        case = self.resized(desk, 500_000)
        with pytest.raises(timeline.Irregular, match=r"\$2,250.00 too low"):
            record(desk, case.id, ev.PermitIssued(on=d("5/14")))
        fee_differences.settle(desk, case, 1, on=d("5/13"))
        pay(desk, case.id, 2250, on="5/13")
        record(desk, case.id, ev.PermitIssued(on=d("5/14")))
        assert account(desk, case.id).application_fee == 2700

    def test_a_smaller_area_gives_a_credit_and_the_reduced_fee_can_still_be_reversed(self, desk):
        case = self.resized(desk, 10_000)
        fee_differences.settle(desk, case, 1, on=d("5/13"))
        assert (account(desk, case.id).application_fee, account(desk, case.id).credit) == (250, 200)
        adjustments.reverse(desk, cases.get(desk, case.id), 1, on=d("5/14"), reason="Exempt")
        assert (states(desk, case.id), account(desk, case.id).credit) == (["Reversed"], 450)

    def test_a_fee_that_is_left_alone_speaks_up_only_when_it_changes_again(self, desk):
        case = self.resized(desk, 60_000)
        fee_differences.keep(desk, case, 1, on=d("5/13"), reason="Quoted at the counter")
        case = cases.get(desk, case.id)
        assert list(fee_differences.of_case(desk.settings, case)) == []
        cases.edit(desk, case, replace(case.details, site=Site(D(70_000))))
        assert [
            x.amount for x in fee_differences.of_case(desk.settings, cases.get(desk, case.id))
        ] == [100]

    def test_a_back_dated_schedule_lists_the_cases_that_were_already_charged(self, desk):
        adopt(desk)
        _, after = take(desk, "5/3"), take(desk, "5/20")
        take(desk, "5/21", fee="waived", reason="Village project", authority="The board")
        adopt(desk, FeeLine(base=D(600), account="100"), since="5/10")
        found = fee_differences.under(desk, desk.settings.fee_schedules[-1])
        assert [(case.id, each.amount) for case, each in found] == [(after, 150)]


def test_the_task_for_past_due_fees_names_each_one(desk):
    adopt(desk)
    case_id = take(desk, "5/3")
    fees.charge_by_hand(desk, cases.get(desk, case_id), "other", d("5/9"), D(40), "Copies", "")
    *_, task = (
        x for x in cases.get(desk, case_id).assessment.deadlines if x.clock.id == "fee_past_due"
    )
    assert task.due == d("6/3")  # the day after the first fee has had its 30 days
    assert "$450.00 is unpaid. Copies: $40.00 is unpaid." in task.notes[0]


def test_an_overdrawn_bond_is_refunded_to_whoever_paid_on_it(desk):
    case_id = issue(desk)
    surety = post(desk, case_id, 1000)
    record(desk, case_id, ev.VillageWork(on=d("6/1"), amount=D(1000)), because="A test")
    paid = receipts.Receipt(amount=D(1000), on=d("6/2"), payer="The Bank", method="transfer")
    releases.collect(desk, cases.get(desk, case_id), surety, paid)
    case = cases.get(desk, case_id)
    work = case.entries[-1]
    less = replace(work.event, amount=D(600))
    said = map(str, timeline.preview(desk, case, less, work).consequences)
    assert "Overpaid for village work: $400.00" in said
    timeline.correct(desk, case, work.id, less, "A slip", "A test")
    [overpaid] = refunds.refundable(desk, cases.get(desk, case_id))
    assert (overpaid.payer, overpaid.amount) == ("The Bank", 400)
