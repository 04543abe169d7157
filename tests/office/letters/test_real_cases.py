"""What letters say when a case has two permits, orders, bills or parties."""

from decimal import Decimal as D

from erosiondesk.law import events as ev
from erosiondesk.law.site import Site
from erosiondesk.office.cases import cases
from erosiondesk.office.letters.available import letters_for
from erosiondesk.office.money import payments, receipts
from erosiondesk.reports.enforcement import forfeiture_sheets
from tests.letters import draft, printed
from tests.offices import d, due, issue, record, set_figures, unpermitted


def offered(desk, case_id):
    return [(each.kind.id, each.to) for each in letters_for(desk, cases.get(desk, case_id))]


def test_a_permit_keeps_the_area_that_was_approved(desk):
    case_id = issue(desk)
    larger = ev.ChangedFact.of("disturbed_sq_ft", Site(disturbed_sq_ft=D(435_600)))
    record(desk, case_id, ev.SiteChanged(on=d("6/1"), facts=(larger,)))
    assert "10 acres" not in printed(desk, case_id, "permit")
    assert "review_site_change" in due(desk, case_id)


def test_when_a_neighbor_wins_the_permittee_is_told_to_stop(desk):
    case_id = issue(desk)
    record(
        desk,
        case_id,
        ev.PermitExtended(on=d("5/20"), days=30),
        ev.AppealFiled(on=d("5/21"), appellant="Ned Neighbor", against="approved"),
        ev.AppealDecided(on=d("6/1"), outcome="reversed"),
    )
    letters = offered(desk, case_id)
    assert letters[:2] == [("appeal_decision", "Ned Neighbor"), ("appeal_decision", "Ann Able")]
    assert {"approval", "extension", "permit"}.isdisjoint(kind for kind, _ in letters)
    assert "No land may be disturbed." in draft(desk, case_id, "appeal_decision", 1).text


def test_a_reversal_names_its_order_and_the_one_that_stands(desk):
    case_id = unpermitted(desk, "5/3")
    record(
        desk,
        case_id,
        ev.StopWorkPosted(on=d("5/4"), ground="other", message="Mud in the creek"),
        ev.StopWorkPosted(on=d("5/10")),
        ev.AppealFiled(on=d("5/11"), against="stop_work_posted"),
        ev.AppealDecided(on=d("6/1"), outcome="reversed"),
    )
    text = draft(desk, case_id, "appeal_decision").text
    assert "concerning the stop-work order of May 10, 2027" in text
    assert "Work must remain stopped under the stop-work order of May 4, 2027." in text
    assert "Reason: Mud in the creek." in draft(desk, case_id, "stop_work").text


def test_bills_tell_of_each_other_of_payments_and_of_the_other_party(desk):
    set_figures(desk, days_to_appeal=10)
    case_id = unpermitted(desk, "2/1")
    record(
        desk,
        case_id,
        ev.VillageWork(on=d("3/1"), amount=D(1000)),
        ev.BillSent(on=d("3/2"), pay_by=d("4/1"), to="Olive Owner", also_to=("Carl Contractor",)),
        ev.VillageWork(on=d("6/1"), amount=D(500)),
        ev.BillSent(on=d("6/2"), pay_by=d("7/2"), to="Olive Owner"),
        because="It happened",
    )
    case = cases.get(desk, case_id)
    receipt = receipts.Receipt(amount=D(300), on=d("6/7"), payer="Olive Owner")
    payments.take(desk, case, receipt, [payments.Debt(case, None, "", D(300), True)])
    first_bill = draft(desk, case_id, "bill", 1).text
    assert "The balance now is $1,200.00." in first_bill
    assert "The same bill is addressed to Carl Contractor." in first_bill
    assert "The last day to do so is June 20, 2027." in first_bill
    reminder = draft(desk, case_id, "tax_roll_warning").text
    assert "$700.00 is past due" in reminder
    assert "A further $500.00" in reminder


def test_a_forfeiture_sheet_tells_of_a_citation_that_was_dismissed(desk):
    case_id = unpermitted(desk, "5/3")
    record(
        desk,
        case_id,
        ev.Citation(on=d("5/10"), to="Olive Owner", number="C-1"),
        ev.CitationDismissed(on=d("6/1"), without_prejudice=True),
    )
    [sheet] = forfeiture_sheets(desk, cases.get(desk, case_id), desk.today)
    assert any("Citation number: C-1" in note for note in sheet.notes)
    assert any(note.startswith("Citation dismissed") for note in sheet.notes)
