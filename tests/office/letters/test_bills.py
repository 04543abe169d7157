"""Bills for village work that are corrected, repeated or paid with a bad check."""

from decimal import Decimal

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, suggestions, timeline
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.letters import outbox
from erosiondesk.office.money import corrections, payments, receipts
from erosiondesk.reports.board.summary import summary
from tests.letters import assert_in_order, printed, send, warnings
from tests.money import adopt, pay, pay_toward_work
from tests.offices import d, record, set_figures, unpermitted, work


def test_a_bill_does_not_contradict_its_account_in_silence(desk):
    work(desk, case_id := unpermitted(desk, "6/1"), "6/2", 3650)
    record(desk, case_id, ev.BillSent(on=d("6/3"), pay_by=d("7/3")))
    case = cases.get(desk, case_id)
    cost = next(each for each in case.entries if isinstance(each.event, ev.VillageWork))
    lower = replace(cost.event, amount=Decimal(3560))
    timeline.correct(desk, case, cost.id, lower, reason="Typo", irregular_because="A test")
    assert "asks for $3,650.00, but as corrected its account comes to $3,560.00" in warnings(
        desk, case_id, "bill"
    )


def test_a_second_bill_does_not_put_a_forgotten_cost_on_the_first(desk):
    work(desk, case_id := unpermitted(desk, "6/1"), "6/2", 3000)
    record(desk, case_id, ev.BillSent(on=d("6/4"), pay_by=d("7/4")))
    work(desk, case_id, "6/3", 500)
    record(desk, case_id, ev.BillSent(on=d("6/10"), pay_by=d("7/10")))
    assert "replaces our bill of June 4, 2027 for $3,000.00" in printed(desk, case_id, "bill")


@pytest.mark.parametrize("cost", [3560, 3700])
def test_a_bill_that_corrects_another_replaces_it_and_has_one_due_date(desk, cost):
    work(desk, case_id := unpermitted(desk, "6/1"), "6/2", 3650)
    record(desk, case_id, ev.BillSent(on=d("6/3"), pay_by=d("7/3")))
    case = cases.get(desk, case_id)
    entry = next(each for each in case.entries if isinstance(each.event, ev.VillageWork))
    corrected = replace(entry.event, amount=Decimal(cost))
    timeline.correct(desk, case, entry.id, corrected, reason="Typo", irregular_because="A test")
    record(desk, case_id, ev.BillSent(on=d("6/10"), pay_by=d("7/10")))
    text = printed(desk, case_id, "bill")
    assert_in_order(
        text, f"${cost:,}.00", "July 10", "replaces our bill of June 3, 2027 for $3,650"
    )
    assert "July 3" not in text
    account = cases.get(desk, case_id).village_work(d("7/11"))
    assert [bill.state for bill in account.bills] == [
        "Replaced on Jun 10, 2027",
        f"${cost:,}.00 unpaid",
    ]
    assert [len(account.past_due(d(day))) for day in ("7/10", "7/11")] == [0, 1]


@pytest.mark.parametrize(("served", "is_named"), [("mailed", True), ("", False)])
def test_a_bill_says_that_it_replaces_another_only_to_someone_who_got_that(desk, served, is_named):
    work(desk, case_id := unpermitted(desk, "6/1"), "6/2", 3000)
    record(
        desk, case_id, ev.BillSent(on=d("6/4"), pay_by=d("7/4"), to="Olive Owner", served=served)
    )
    work(desk, case_id, "6/3", 500)
    record(desk, case_id, ev.BillSent(on=d("6/10"), pay_by=d("7/10"), to="Olive Owner"))
    assert ("replaces our bill" in printed(desk, case_id, "bill")) == is_named


def test_a_bill_that_was_paid_in_part_before_it_went_out_is_a_warning(desk):
    work(desk, case_id := unpermitted(desk, "6/1"), "6/2", 3000)
    record(desk, case_id, ev.BillSent(on=d("6/4"), pay_by=d("7/4"), to="Olive Owner"))
    assert "The balance is now" not in warnings(desk, case_id, "bill")
    pay_toward_work(desk, case_id, 1000, "6/7")
    assert "The balance is now $2,000.00." in warnings(desk, case_id, "bill")


def test_a_bill_that_only_repeats_another_gives_no_more_time(desk):
    work(desk, case_id := unpermitted(desk, "6/1"), "6/2", 3650)
    record(desk, case_id, ev.BillSent(on=d("6/3"), pay_by=d("7/3")))
    record(desk, case_id, ev.BillSent(on=d("6/10"), pay_by=d("7/10")))
    assert "replaces" not in printed(desk, case_id, "bill")
    assert len(cases.get(desk, case_id).village_work(d("7/4")).past_due(d("7/4"))) == 1


def test_money_that_was_left_as_a_credit_is_pointed_out_before_a_bill_or_the_tax_roll(desk):
    work(desk, case_id := unpermitted(desk, "6/1"), "6/2", 3650)
    record(desk, case_id, ev.BillSent(on=d("6/3"), pay_by=d("6/5"), to="Olive Owner"))
    receipt = receipts.Receipt(amount=Decimal(500), on=d("6/4"), payer="Olive Owner")
    payments.take(desk, cases.get(desk, case_id), receipt, [])
    again = ev.BillSent(on=d("6/9"), pay_by=d("7/9"))
    assert (
        "credit of $500.00" in timeline.preview(desk, cases.get(desk, case_id), again).warnings[-1]
    )
    warning = "Olive Owner has a credit of $500.00. Apply it first."
    assert warning in warnings(desk, case_id, "bill")
    assert warning in warnings(desk, case_id, "tax_roll_warning")
    assert warning in tax_roll.charges(desk, d("6/9"))[0].warnings


def test_a_returned_check_does_not_bring_back_a_replaced_bill_and_its_fee_is_its_writers(desk):
    adopt(desk)
    work(desk, case_id := unpermitted(desk, "6/1"), "6/2", 3650)
    bill = ev.BillSent(on=d("6/3"), pay_by=d("6/7"), to="Bo Builder", also_to=("Olive Owner",))
    record(desk, case_id, bill)
    check = pay(desk, case_id, 3650, "6/4", payer="Olive Owner")
    case = cases.get(desk, case_id)
    entry = next(each for each in case.entries if isinstance(each.event, ev.VillageWork))
    higher = replace(entry.event, amount=Decimal(4000))
    timeline.correct(desk, case, entry.id, higher, reason="Typo", irregular_because="A test")
    record(desk, case_id, replace(bill, on=d("6/5"), pay_by=d("7/5")))
    corrections.bounce(desk, cases.get(desk, case_id), check, on=d("6/9"))
    case = cases.get(desk, case_id)
    assert [each.event.on for each in case.village_work(desk.today).unpaid_bills] == [d("6/5")]
    assert case.fees_owed() == {"Olive Owner": 30}


def test_the_notice_of_a_returned_check_asks_for_the_interest_on_village_work(desk):
    set_figures(desk, interest_percent=Decimal(10), interest_per="year")
    work(desk, case_id := unpermitted(desk, "5/1"), "5/11", 3650)
    check = pay_toward_work(desk, case_id, 3650, "5/11")
    corrections.bounce(desk, cases.get(desk, case_id), check, on=d("5/20"))
    # $1 a day, from May 11 to June 10.
    assert_in_order(printed(desk, case_id, "returned_check"), "$3,650.00", "$30.00", "$3,680.00")
    assert "tax roll" not in printed(desk, case_id, "returned_check")
    assert "$3,680.00 is now unpaid" in printed(desk, case_id, "returned_check")
    record(desk, case_id, ev.BillSent(on=d("5/21"), pay_by=d("5/25")))
    tax_roll.certify(desk, d("5/31"), [(tax_roll.charges(desk, d("5/31"))[0], "12-345")], "")
    text = printed(desk, case_id, "returned_check")
    assert_in_order(text, "$20.00", "$3,670.00", "at 9 Oak St is also on the tax roll")


def test_a_reminder_tells_a_buyer_of_the_bill_but_is_not_service_of_it(desk):
    work(desk, case_id := unpermitted(desk, "4/1"), "4/2", 1000)
    bill = ev.BillSent(on=d("4/3"), pay_by=d("5/3"), to="Olive Owner", served="mailed")
    record(desk, case_id, bill, ev.Transferred(on=d("5/1"), new_owner="Bea Buyer"))
    assert list(cases.get(desk, case_id).parties) == ["owner"]

    def is_told():
        return "has not been told" not in " ".join(tax_roll.charges(desk, d("6/9"))[0].warnings)

    assert not is_told()
    assert "was addressed to Olive Owner" in printed(desk, case_id, "tax_roll_warning")
    send(desk, case_id, "tax_roll_warning")
    assert is_told()
    assert not [e for e in cases.get(desk, case_id).events if isinstance(e, ev.NoticeServed)]
    assert "tax_roll_warning" not in [each.kind.id for each in outbox.waiting(desk)]


def test_a_correction_of_the_roll_reaches_the_county_the_owner_and_the_board(desk):
    work(desk, case_id := unpermitted(desk, "4/1"), "4/2", 1000)
    record(desk, case_id, ev.BillSent(on=d("4/3"), pay_by=d("5/3"), served="mailed"))
    [charge] = tax_roll.charges(desk, d("6/1"))
    tax_roll.certify(desk, d("6/1"), [(charge, "12-345")], "")
    pay_toward_work(desk, case_id, 400, "6/10")
    tax_roll.correct(desk, cases.get(desk, case_id), on=desk.today, reason="Paid in part")
    assert tax_roll.batch(desk, d("6/1"), d("6/1")).totals()["Amount"] == 600
    figures = {each.header: values for each, values in summary(desk, d("6/1"), d("6/30")).figures}
    assert figures["Certified to the tax roll"][0] == 600
    assert "tax roll is now $600.00" in printed(desk, case_id, "tax_roll_correction")
    waiting = [each.kind.id for each in outbox.waiting(desk) if "roll" in each.kind.id]
    assert waiting == ["tax_roll_correction"]
    pay(desk, case_id, 600, "6/10", payer="Olive Owner")
    tax_roll.correct(desk, cases.get(desk, case_id), on=desk.today, reason="Paid")
    text = printed(desk, case_id, "tax_roll_correction")
    assert "has been removed" in text
    assert "will be collected" not in text


@pytest.mark.parametrize(("office", "is_billed"), [("desk", True), ("grantsburg", False)])
def test_a_contractor_is_billed_only_where_the_ordinance_allows(request, office, is_billed):
    desk = request.getfixturevalue(office)
    case_id = unpermitted(desk, "6/1")
    order = ev.StopWorkPosted(on=d("6/2"), to="Kemp")
    violation = ev.Violation(on=d("6/1"), provision="Tracking", responsible="Kemp")
    record(desk, case_id, violation, order, because="A test")
    case = cases.get(desk, case_id)
    intent = suggestions.dependent_values(case, ev.NoticeOfIntent, d("6/3"), [order])
    assert (intent["to"], intent["also_to"]) == ("Kemp", ("Olive Owner",))
    record(desk, case_id, ev.NoticeOfIntent(on=d("6/3"), **intent), because="A test")
    work(desk, case_id, "6/9", 800)
    case = cases.get(desk, case_id)
    assert case.to_bill(d("6/9")) == ["Kemp"] * is_billed + ["Olive Owner"]
    found = timeline.preview(desk, case, ev.BillSent(on=d("6/9"), pay_by=d("7/9"), to="Kemp"))
    assert ("Kemp is not the permittee" in " ".join(found.warnings)) != is_billed


def test_a_sale_entered_after_certifying_reaches_the_county_and_the_buyer(desk):
    work(desk, case_id := unpermitted(desk, "4/1"), "4/2", 1000)
    record(desk, case_id, ev.BillSent(on=d("4/3"), pay_by=d("5/3"), served="mailed"))
    tax_roll.certify(desk, d("6/1"), [(tax_roll.charges(desk, d("6/1"))[0], "12-345")], "")
    send(desk, case_id, "tax_roll_notice")

    def waiting():
        return [x.addressee for x in outbox.waiting(desk) if x.kind.id == "tax_roll_notice"]

    assert waiting() == []
    record(desk, case_id, ev.Transferred(on=d("5/20"), new_owner="Nina New"))
    [(_, cells)] = tax_roll.batch(desk, d("6/1"), d("6/1")).rows()
    assert (cells[1], cells[-1]) == ("Nina New", "Certified in the name of Olive Owner")
    assert waiting() == ["Nina New"]
