"""The auditor's reports, yearly counts and the parcel statement."""

from decimal import Decimal as D

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.money import adjustments, corrections, payments
from erosiondesk.office.money.receipts import Receipt
from erosiondesk.reports import statements
from tests.money import adopt, take
from tests.offices import d, issue, record, set_figures, unpermitted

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
