"""A second application, a transfer, an amendment, an extension and a change in the site's facts."""

from decimal import Decimal as D

from erosiondesk.law import events as ev
from erosiondesk.law.site import Site
from erosiondesk.office.cases import cases
from tests.letters import draft, printed
from tests.money import account, adopt, pay, take
from tests.offices import apply, d, due, issue, record, summary_of


def test_a_second_application_has_its_own_fee_and_clocks(clerk, desk):
    adopt(desk)
    case_id = take(desk, on="3/1", fee="cash")
    record(desk, case_id, ev.Approved(on=d("3/15")), ev.PermitIssued(on=d("3/15")))
    clerk.open_office(desk, case_id)
    clerk.record_step("Mark complete")
    clerk.fill({"Date the form, plan and fee were all received": "5/3"})
    clerk.press("Record")
    clerk.sees("Say whether this is a new application.")
    clerk.submit({"This case already has a decision. What is complete now?": "A new application"})
    clerk.sees("A new application is under review", "$450.00 owed")
    assert (due(desk)["deemed_approval"], due(desk)["permit_expiry"]) == (d("6/15"), d("9/11"))

    pay(desk, case_id, 450)
    record(desk, case_id, ev.Approved(on=d("6/1")), ev.PermitIssued(on=d("6/1")))
    assert (account(desk, case_id).owed, due(desk)["permit_expiry"]) == (0, d("11/28"))
    clerk.tab("Details")
    clerk.sees("An earlier permit", "Mar 15, 2027")


def test_after_a_transfer_the_permit_and_a_notice_name_the_buyer(clerk, desk):
    case_id = issue(desk)
    clerk.open_office(desk, case_id)
    clerk.record_step("Transfer to a new owner or permittee")
    clerk.submit({"Date": "6/1", "New owner": "Bo Buyer", "New permittee": "Bo's Builder"})
    assert "Ann Able" not in printed(desk, case_id, "permit")
    assert draft(desk, case_id, "permit").addressee == "Bo's Builder"
    clerk.record_step("Issue a notice of violation")
    assert clerk.field("Addressed to").text() == "Bo's Builder"


def test_an_amendment_is_submitted_and_refused(clerk, desk):
    case_id = issue(desk)
    clerk.open_office(desk, case_id)
    clerk.record_step("Receive a plan amendment")
    clerk.submit({"Received on": "6/1"})
    assert due(desk)["amendment_review"] == d("6/29")
    clerk.record_step("Refuse a plan amendment")
    clerk.field("Reasons").setPlainText("It drops the basin.")
    clerk.submit()
    assert "amendment_review" not in due(desk)
    assert "It drops the basin." in printed(desk, case_id, "amendment_refusal")


def test_a_request_for_an_extension_is_a_task_until_it_is_answered(clerk, desk):
    case_id = issue(desk)
    clerk.open_office(desk, case_id)
    clerk.record_step("Receive a request for an extension")
    clerk.submit({"Days asked for": "30"})
    assert (due(desk)["extension_request"], due(desk)["permit_expiry"]) == (d("6/10"), d("11/10"))
    clerk.record_step("Extend the permit")
    clerk.submit()
    assert summary_of(desk, case_id).expires == d("12/10")
    assert "extension_request" not in due(desk)


def test_editing_a_fact_asks_whether_it_was_a_mistake_or_has_changed(clerk, grantsburg):
    desk = grantsburg
    case_id = apply(desk, "6/1", site=Site(disturbed_sq_ft=D(20_000)))
    clerk.open_office(desk, case_id)
    clerk.press("Edit details")
    clerk.fill({"Area disturbed": "2 acres"})
    clerk.press("Save")
    clerk.sees("Say whether it was a mistake or has changed.")
    clerk.submit({"The earlier value": "Was right, but has changed", "Changed on": "6/7"})
    assert due(desk)["review_decision"] == d("6/15")
    assert cases.get(desk, case_id).site.disturbed_sq_ft == 87_120

    clerk.press("Edit details")
    clerk.fill({"Area disturbed": "3 acres", "The earlier value": "Was right, but has changed"})
    clerk.fill({"Changed on": "last spring"})  # Once it is hidden, it stops nothing.
    clerk.submit({"The earlier value": "Was a mistake"})
    case = cases.get(desk, case_id)
    assert (case.details.site.disturbed_sq_ft, case.site.disturbed_sq_ft) == (20_000, 130_680)


def test_the_clerk_can_change_the_order_of_a_days_entries(clerk, desk):
    case_id = apply(desk)
    record(desk, case_id, ev.PermitIssued(on=d("5/12")), ev.Approved(on=d("5/12")), because="Slip")
    clerk.open_office(desk, case_id)
    clerk.click_line("What has happened", "Plan approved")
    clerk.press("Correct…")
    clerk.submit({"Place in its day": "First", "Why": "It came first"})
    steps = cases.get(desk, case_id).assessment.result.steps_through(desk.today)
    assert [(step.event.kind, step.refusals) for step in steps[1:]] == [
        ("approved", ()),
        ("permit_issued", ()),
    ]


def test_a_corrected_area_says_what_the_fee_lacks_until_it_is_charged(clerk, desk):
    adopt(desk)
    case_id = take(desk, fee="cash")
    clerk.open_office(desk, case_id)
    clerk.press("Edit details")
    clerk.fill({"Area disturbed": "80,000 sq ft", "The earlier value": "Was a mistake"})
    clerk.sees("The application fee is $150.00 too low")
    clerk.submit()
    clerk.press("Charge or credit the difference…")
    clerk.submit()
    assert account(desk, case_id).owed == 150
    assert "too low" not in clerk.text()


def test_each_decision_keeps_its_letter_on_offer(clerk, desk):
    case_id = issue(desk)
    clerk.open_office(desk, case_id)
    for event in (ev.AmendmentRefused(on=d("6/1")), ev.AmendmentPermitted(on=d("6/1"))):
        record(desk, case_id, event)
        clerk.wait()
    clerk.sees("Refusal of a plan amendment…", "Permission to amend the plan…")
