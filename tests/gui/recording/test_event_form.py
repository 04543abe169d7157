"""The form that records an event: double clicks, stale forms and objections."""

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from tests.offices import apply, d, issue, record, summary_of


def test_a_double_click_records_once(clerk, desk):
    case_id = issue(desk)
    clerk.open_office(desk, case_id)
    clerk.record_step("Extend the permit")
    clerk.fill({"Days added": "30"})
    button = clerk.button("Record")
    button.click()
    button.click()
    assert summary_of(desk, case_id).expires == d("12/10")


def test_a_stale_form_saves_nothing_and_keeps_its_input(clerk, desk):
    case_id = apply(desk)
    clerk.open_office(desk, case_id)
    clerk.press("Record the decision", "Disapprove the plan")
    clerk.fill({"Reasons": "No map"})
    record(desk, case_id, ev.Approved(on=d("6/1")))
    clerk.press("Record")
    assert "changed after this form was opened" in clerk.text()
    assert clerk.field("Reasons").value() == "No map"
    assert summary_of(desk, case_id).status == "approved"


def test_what_is_not_allowed_says_why_and_needs_a_reason(clerk, desk):
    clerk.open_office(desk, apply(desk))
    clerk.record_step("Record the start of work")
    assert "Land may not be disturbed without a valid permit. (Ordinance, § 250-9A)" in clerk.text()
    clerk.press("Record as irregular")
    assert len(cases.get(desk, 1).entries) == 1
    clerk.submit({"If it really happened this way, say why": "Seen from the road"})
    clerk.press("Not now")
    assert "Work started (irregular)" in clerk.text()


def test_on_a_short_screen_an_objection_is_fully_visible(clerk, desk):
    clerk.open_office(desk, issue(desk))
    clerk.window.resize(910, 470)
    clerk.wait()
    clerk.record_step("Issue a notice of intent")
    form = clerk.front
    assert "No stop-work order is in force" in form.objection.text()
    assert form.objection.visibleRegion().boundingRect() == form.objection.rect()
