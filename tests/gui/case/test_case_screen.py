"""The case screen: a permit from start to finish, corrections, notes and reminders."""

from erosiondesk.gui.routes import ToReview
from erosiondesk.law import events as ev
from tests.offices import apply, d, due, issue, record, summary_of, unpermitted


def test_an_application_from_the_counter_to_a_closed_permit(clerk, grantsburg):
    clerk.open_office(grantsburg)
    clerk.press("New application")
    clerk.fill({"Site address": "4 Mill St", "Area disturbed": "0.5 acres", "Received on": "5/3"})
    assert "The application is incomplete without the plan and the fee" in clerk.text()
    clerk.submit({"Applicant": "Zoë <b>&", "Phone": "555-0100", "Fee": "$1,200"})
    assert "EC-2027-001 · 4 Mill St" in clerk.text()

    clerk.press("Take a payment")
    clerk.submit({"Received on": "5/4"})
    clerk.press("OK")
    clerk.press("Mark complete")
    clerk.submit({"Date the form, plan and fee were all received": "5/4"})
    assert due(grantsburg) == {"review_decision": d("5/18")}
    clerk.press("Record the decision", "Request information")
    clerk.submit({"Applicant notified on": "5/6", "What is needed": "A map"})
    clerk.press("Receive information")
    clerk.submit({"Received on": "5/7"})
    clerk.press("Record the decision", "Disapprove the plan")
    clerk.press("Record")
    assert "No reasons are given" in clerk.text()
    clerk.submit({"Applicant notified on": "5/10", "Reasons": "No fence"})
    clerk.press("Mark complete")
    clerk.submit({"Date the form, plan and fee were all received": "5/11"})
    clerk.press("Record the decision", "Approve the plan")
    clerk.submit({"Applicant notified on": "5/12"})
    clerk.press("Record a surety")
    clerk.submit({"Received on": "5/13", "Kind": "Bond", "Issuer": "A bank", "Amount": "2,500"})
    clerk.press("Issue the permit")
    clerk.submit({"Issued on": "5/14", "Added conditions": "Sweep daily"})
    assert due(grantsburg)["permit_expiry"] == d("11/10")

    clerk.press("Record the start of work")
    clerk.submit({"Date": "5/28", "Time": "10am"})
    assert due(grantsburg)["start_notice"] == d("6/2")
    clerk.press("Receive the start-of-work notice")
    clerk.submit({"Date": "6/1"})
    for action, values in (
        ("Clear for a building permit", {}),
        ("Record an installed BMP", {"BMP": "Silt fence"}),
        ("Receive the BMP notice", {}),
        ("Permit a plan amendment", {}),
        ("Record the amended plan", {}),
        ("Extend the permit", {"Days added": "30"}),
        ("Transfer to a new owner or permittee", {"New owner": "Bo Buyer"}),
        ("Record final stabilization", {}),
    ):
        clerk.record_step(action)
        clerk.submit(values)
    assert "Bo Buyer · Permittee and owner" in clerk.lines("People")
    clerk.press("Record controls removed")
    clerk.submit()
    clerk.press("Release the surety")
    clerk.submit({"Amount": "2,500"})
    clerk.press("Close the case")
    clerk.submit()
    end = summary_of(grantsburg, 1)
    assert (end.status, end.expires, due(grantsburg)) == ("closed", d("12/10"), {})
    assert "irregular" not in clerk.text()
    clerk.tab("Details")
    assert "Sweep daily" in clerk.text()


def test_correct_and_void_with_a_preview(clerk, desk):
    clerk.open_office(desk, apply(desk))
    clerk.click_line("What has happened", "Application complete")
    clerk.press("Correct…")
    clerk.fill({"Date the form, plan and fee were all received": "5/4"})
    assert "Tue, Jun 15, 2027 → Wed, Jun 16, 2027" in clerk.text()
    clerk.submit({"Why": "Stamp misread"})
    assert "date was Mon, May 3, 2027): Stamp misread" in clerk.text()
    clerk.click_line("What has happened", "Application complete")
    clerk.press("Void…")
    assert "no longer applies" in clerk.text()
    clerk.submit({"Why": "Wrong case"})
    assert due(desk) == {}
    assert "Voided by Pat: Wrong case" in clerk.text()
    clerk.tab("Details")
    clerk.press("Changes")
    assert "Reason: Stamp misread" in clerk.lines("Changes")[1]


def test_reminders_notes_and_people(clerk, desk):
    clerk.open_office(desk, issue(desk))
    clerk.press("Add a note")
    clerk.submit({"Note": "<i>Called</i> twice"})
    assert "<i>Called</i> twice" in clerk.lines("What has happened")[0]
    clerk.press("Add a reminder")
    clerk.submit({"Remind us to": "Drive by", "Date": "tomorrow"})
    clerk.press("Today")
    assert clerk.lines("What is due")[1].startswith("Tomorrow · Drive by · EC-2027-001")
    clerk.press("Mark done or change", "Mark done")
    assert clerk.lines("What is due") == []
    clerk.press("People")
    clerk.press("Open")
    clerk.press("Edit details")
    clerk.submit({"Phone": "555-0199"})
    clerk.window.go_back.trigger()
    assert "555-0199" in clerk.rows()[0]


def test_on_a_short_screen_a_cases_tabs_stay_visible(clerk, desk):
    clerk.open_office(desk, unpermitted(desk, "6/1"))
    record(desk, 1, ev.StopWorkPosted(on=d("6/2")), ev.AppealFiled(on=d("6/3")))
    clerk.window.resize(910, 470)
    scroll = clerk.window.current.scroller.verticalScrollBar()
    clerk.wait()
    scroll.setValue(scroll.maximum())
    assert clerk.window.height() == 470
    assert scroll.value() > 0
    clerk.tab("Enforcement")
    assert scroll.value() == 0


def test_back_returns_from_a_case_to_its_plan_review(clerk, desk):
    case_id = apply(desk)
    clerk.open_office(desk, case_id)
    clerk.window.go(ToReview(case_id))
    review = clerk.window.current
    review.case_button.click()
    clerk.window.go_back.trigger()
    assert clerk.window.current is review
