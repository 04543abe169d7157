"""A later application that is withdrawn or disapproved, beside an earlier permit or work."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.status import Status
from erosiondesk.office.cases import applications, cases
from tests.offices import apply, d, due, issue, noon, record, summary_of

ANOTHER = ev.ApplicationComplete(on=d("7/1"), is_new=True)
DISAPPROVED = ev.Disapproved(on=d("7/8"), reasons="No silt fence")


def test_a_stabilized_site_can_be_closed_after_a_later_disapproval(desk):
    case_id = issue(desk)
    desk.clock = noon("10/2")
    stable = ev.FinalStabilization(on=d("10/1"), work_done=True, cover_percent=D(80))
    record(desk, case_id, ev.WorkStarted(on=d("5/20")), ANOTHER, DISAPPROVED, stable)
    assert summary_of(desk, case_id).status is Status.STABILIZED
    assert "close_allowed" in due(desk, case_id)


@pytest.mark.parametrize("ending", [DISAPPROVED, ev.Withdrawn(on=d("7/8"))])
def test_a_deemed_permit_is_written_out_after_a_later_application_ends(desk, ending):
    case_id = apply(desk)
    desk.clock = noon("7/12")
    record(desk, case_id, ANOTHER, ending, ev.PermitIssued(on=d("7/12")))
    assert summary_of(desk, case_id).expires == d("12/13")  # 180 days from June 16


def test_unpermitted_work_is_still_under_way_after_a_withdrawal(desk):
    case_id = apply(desk)
    record(desk, case_id, ev.WorkStarted(on=d("5/4")), because="They did not wait")
    record(desk, case_id, ev.Withdrawn(on=d("5/10")), ev.ApplicationComplete(on=d("5/17")))
    record(desk, case_id, ev.Approved(on=d("5/20")), ev.PermitIssued(on=d("5/21")))
    assert due(desk, case_id)["weekly_inspection"] == d("5/28")


def test_what_an_application_lacks_goes_by_date_and_not_by_entry(desk):
    details = cases.get(desk, apply(desk)).details
    received = ev.ApplicationReceived(on=d("5/5"), missing="the fee")
    case_id = cases.open_case(desk, replace(details, number=""), [received])
    record(desk, case_id, ev.ApplicationReceived(on=d("5/1"), missing="the plan and the fee"))
    assert applications.lacks_only_the_fee(cases.get(desk, case_id), d("5/10"))
