"""The auditor's reports, yearly counts and the parcel statement."""

from decimal import Decimal as D

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.money import adjustments, corrections, payments
from erosiondesk.office.money.receipts import Receipt
from erosiondesk.reports import statements
from tests.money import adopt, take
from tests.offices import d, issue, noon, record, set_figures, unpermitted

FIRST, LAST = d("6/1/26"), d("5/31")


def test_receipts_of_another_month_are_not_missing_however_many(desk):
    adopt(desk)
    for number in (*range(101, 126), 127):
        on = d("5/31" if number in (101, 127) else "6/1")
        receipt = Receipt(amount=D(450), on=on, payer="Ann", number=str(number))
        case = cases.get(desk, take(desk))
        payments.take(desk, case, receipt, list(payments.debts_of(case)))
    tables = {table.title: table for table in statements.auditors_set(desk, d("5/1"), d("5/31"))}
    rows = tables["Receipts in sequence"].rows
    assert [(row[0], row[-1]) for row in rows] == [("101", ""), ("126", "Not on file"), ("127", "")]


def test_receipts_skipped_between_two_periods_are_missing_from_the_later(desk):
    adopt(desk)
    for number, on in (("101", "5/5"), ("103", "6/1")):
        case = cases.get(desk, take(desk))
        receipt = Receipt(amount=D(450), on=d(on), payer="Ann", number=number)
        payments.take(desk, case, receipt, list(payments.debts_of(case)))
    tables = {table.title: table for table in statements.auditors_set(desk, d("6/1"), d("6/9"))}
    assert [row[0] for row in tables["Receipts in sequence"].rows] == ["102", "103"]


def test_a_charge_that_is_certified_again_is_told_from_the_one_that_was_taken_off(desk):
    def bill_and_certify(sent, due, cut_off):
        desk.clock = noon(cut_off)
        bill = ev.BillSent(on=d(sent), served="mailed", amount=D(1000), pay_by=d(due))
        record(desk, case_id, bill, because="A test")
        charge = tax_roll.charge_on(desk, cases.get(desk, case_id), d(cut_off))
        tax_roll.certify(desk, d(cut_off), [(charge, "12-345")], "")

    case_id = unpermitted(desk, "2/1")
    record(desk, case_id, ev.VillageWork(on=d("3/1"), amount=D(1000)), because="A test")
    bill_and_certify("3/2", "4/2", "4/5")
    desk.clock = noon("4/21")
    appeal = ev.AppealFiled(on=d("4/7"), against="bill_sent")
    record(desk, case_id, appeal, ev.AppealDecided(on=d("4/20"), outcome="reversed"), because="So")
    tax_roll.correct(desk, cases.get(desk, case_id), on=d("4/21"), reason="Reversed")
    bill_and_certify("4/22", "5/22", "6/1")
    rows = tax_roll.batch(desk, d("1/1"), d("6/1")).rows()
    assert [(cells[6], cells[-1]) for _, cells in rows] == [
        (0, "Corrected from $1,000.00"),
        (1000, ""),
    ]


def test_the_auditor_sees_missing_voided_and_returned_receipts(desk):
    adopt(desk)
    for number in ("101", "102", "104"):
        case = cases.get(desk, take(desk))
        receipt = Receipt(amount=D(450), on=d("5/5"), payer="Ann", number=number)
        last = payments.take(desk, case, receipt, list(payments.debts_of(case)))
    corrections.bounce(desk, cases.get(desk, 3), last, on=d("5/9"))
    case = cases.get(desk, 2)
    adjustments.reverse(desk, case, case.ledger[-1].order, on=d("5/6"), reason="Slip")
    tables = {table.title: table for table in statements.auditors_set(desk, FIRST, LAST)}
    receipts = tables["Receipts in sequence"]
    assert [(row[0], row[-1]) for row in receipts.rows] == [
        ("101", ""),
        ("102", "Voided"),
        ("103", "Not on file"),
        ("104", "Check returned"),
    ]
    assert list(receipts.totals.values()) == [1350, 450]
    assert [row[2] for row in tables["Reversals and waivers"].rows] == [
        "Reversed: payment",
        "Check returned",
    ]


def test_a_years_counts_leave_out_what_was_voided(desk):
    case_id = issue(desk)
    record(
        desk,
        case_id,
        ev.WorkStarted(on=d("5/17")),
        *(ev.VillageInspection(on=d("5/20"), visit=v) for v in ("rain", "rain", "final")),
    )
    case = cases.get(desk, case_id)
    timeline.void(desk, case, case.entries[-1].id, "Wrong case")
    counts = {what: n for _, what, n in statements.counts(desk, FIRST, LAST).rows}
    assert [
        counts[n]
        for n in ("By the village: after rain", "By the village, in all", "Active at any time")
    ] == [2, 2, 1]


def test_a_site_that_started_again_is_active(desk):
    case_id = issue(desk)
    stable = ev.FinalStabilization(on=d("5/20"), cover_percent=D(80))
    steps = ev.WorkStarted(on=d("5/17")), stable, ev.WorkStarted(on=d("5/25"))
    record(desk, case_id, *steps, because="It was opened again")
    counts = {what: n for _, what, n in statements.counts(desk, d("6/1"), d("6/9")).rows}
    assert counts["Active at any time"] == 1


def test_the_parcel_statement(desk):
    set_figures(desk, interest_percent=D(12), interest_per="year")
    case_id = unpermitted(desk, "2/1")
    record(
        desk,
        case_id,
        ev.StopWorkPosted(on=d("2/1")),
        ev.NoticeOfIntent(on=d("2/2")),
        ev.VillageWork(on=d("3/1"), amount=D(1000)),
    )
    statement = statements.parcel_statement(desk, "12 345", d("5/13"))
    assert [row[1] for row in statement.rows] == [
        "Permit",
        "Stop-work order",
        "Open violation",
        "Village work",
    ]
    assert list(statement.totals.values()) == [1024, 0]
    assert "No erosion control case" in statements.parcel_statement(desk, "99", LAST).notes[0]
