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


def test_withdrawing_a_second_application_leaves_the_first_approval(desk):
    case_id = apply(desk)
    second = ev.ApplicationReceived(on=d("5/14"), missing="the plan")
    record(desk, case_id, ev.Approved(on=d("5/12")), second, ev.Withdrawn(on=d("5/17")))
    assert summary_of(desk, case_id).status is Status.APPROVED
    record(desk, case_id, ev.PermitIssued(on=d("5/18")))
    assert summary_of(desk, case_id).expires == d("11/14")  # 180 days from May 18
    result = cases.get(desk, case_id).assessment.result
    first, withdrawn = result.applications
    assert [result.application_on(d(day)) for day in ("5/14", "5/18")] == [withdrawn, first]


def test_a_second_withdrawal_is_of_the_first_application(desk):
    case_id = apply(desk)
    second = ev.ApplicationReceived(on=d("5/14"), missing="the plan")
    withdrawals = ev.Withdrawn(on=d("5/17")), ev.Withdrawn(on=d("5/18"))
    record(desk, case_id, ev.Approved(on=d("5/12")), second, *withdrawals)
    assert summary_of(desk, case_id).status is Status.WITHDRAWN


def test_a_permit_expires_though_its_renewal_was_disapproved(desk):
    case_id = issue(desk)
    desk.clock = noon("12/1")
    record(desk, case_id, ANOTHER, DISAPPROVED)
    assert summary_of(desk, case_id).status is Status.EXPIRED


@pytest.mark.parametrize(
    ("applied", "status"), [("11/22", Status.STABILIZED), ("11/30", Status.ISSUED)]
)
def test_a_site_stabilized_during_its_renewal_stays_stabilized(desk, applied, status):
    case_id = issue(desk)
    desk.clock = noon("12/3")
    stable = ev.FinalStabilization(on=d("11/24"), work_done=True, cover_percent=D(80))
    renewal = ev.ApplicationComplete(on=d(applied), is_new=True)
    granted = ev.Approved(on=d("12/1")), ev.PermitIssued(on=d("12/2"))
    record(desk, case_id, ev.WorkStarted(on=d("5/20")), renewal, stable, *granted)
    assert summary_of(desk, case_id).status is status
