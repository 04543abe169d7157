"""What stays on Today until someone deals with it."""

from erosiondesk.law import events as ev
from erosiondesk.office.cases import records_requests
from erosiondesk.office.cases.records_requests import RecordsRequest
from tests.offices import d, record, unpermitted


def test_a_court_date_that_has_passed_and_an_unanswered_records_request(clerk, desk):
    case_id = unpermitted(desk, "5/3")
    record(desk, case_id, ev.Citation(on=d("5/10"), to="Olive Owner", court_date=d("6/2")))
    request = RecordsRequest(
        requester="Lou Yer", received_on=d("6/3"), asked_for="All", case_ids=(case_id,)
    )
    records_requests.save(desk, request, None)
    clerk.open_office(desk)
    clerk.sees("Overdue · Court date")
    clerk.click_line("What is due", "Since Jun 3 · Answer the records request from Lou Yer")
    assert clerk.window.current.requests_tab.isVisible()
