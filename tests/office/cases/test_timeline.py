"""Recording, correcting and voiding events."""

from contextlib import closing
from datetime import datetime

import pytest

from erosiondesk.law import events as ev
from erosiondesk.office import opening
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core.change import StaleForm
from erosiondesk.problems import Refused
from tests.offices import (
    apply,
    d,
    due,
    dump,
    issue,
    noon,
    record,
    summary_of,
    unpermitted,
)


def test_a_refused_action_changes_nothing_and_a_reason_records_it_as_irregular(desk):
    case_id = apply(desk)
    early = ev.PermitIssued(on=d("5/5"))
    before = dump(desk)
    with pytest.raises(timeline.Irregular, match="250-9A"):
        record(desk, case_id, early)
    assert dump(desk) == before
    record(desk, case_id, early, because="Handed over by mistake")
    assert summary_of(desk, case_id).status == "issued"
    assert cases.get(desk, case_id).entries[-1].irregular_because == "Handed over by mistake"


def test_a_future_date_is_refused_even_with_a_reason(desk):
    with pytest.raises(Refused, match="in the future"):
        record(desk, apply(desk), ev.Approved(on=d("6/11")), because="Trust me")


def test_a_correction_previews_its_consequences_and_keeps_the_original(desk):
    case = cases.get(desk, apply(desk))
    entry = case.entries[0]
    corrected = ev.ApplicationComplete(on=d("5/4"))
    assert [str(each) for each in timeline.preview(desk, case, corrected, entry).consequences] == [
        "Decide on the application: Tue, Jun 1, 2027 → Wed, Jun 2, 2027",
        "Deemed approval: Tue, Jun 15, 2027 → Wed, Jun 16, 2027",
    ]
    with pytest.raises(Refused, match="Enter the reason"):
        timeline.correct(desk, case, entry.id, corrected, " ")
    timeline.correct(desk, case, entry.id, corrected, "Stamp misread")
    assert due(desk) == {"review_decision": d("6/2"), "deemed_approval": d("6/16")}
    assert cases.get(desk, case.id).entries[0].earlier.event.on == d("5/3")
    audit = audit_trail.history(desk, case.id)[0]
    assert audit.who == "Pat"
    assert audit.at == datetime(2027, 6, 10, 12)
    assert audit.reason == "Stamp misread"
    assert (audit.before["Date"], audit.after["Date"]) == ("Mon, May 3, 2027", "Tue, May 4, 2027")


def test_a_correction_keeps_its_place_among_the_events_of_its_day(desk):
    case_id = apply(desk)
    record(desk, case_id, ev.Approved(on=d("5/12")), ev.PermitIssued(on=d("5/14")))
    case = cases.get(desk, case_id)
    timeline.correct(desk, case, case.entries[1].id, ev.Approved(on=d("5/14")), "Same day")
    assert not any(step.refusals for step in cases.get(desk, case_id).assessment.result.steps)


def test_voiding_an_approval_warns_that_the_permit_becomes_irregular(desk):
    case = cases.get(desk, issue(desk))
    consequences = timeline.preview(desk, case, None, case.entries[1]).consequences
    assert "Permit issued on May 14, 2027: becomes irregular" in map(str, consequences)


def test_voiding_a_transfer_restores_the_previous_owner(desk):
    case_id = issue(desk)
    record(desk, case_id, ev.Transferred(on=d("6/1"), new_owner="Bo Buyer"))
    case = cases.get(desk, case_id)
    assert case.name_of("owner") == "Bo Buyer"
    timeline.void(desk, case, case.entries[-1].id, "The sale fell through")
    case = cases.get(desk, case_id)
    assert (case.name_of("owner"), case.entries[-1].is_void) == ("", True)


def test_a_form_opened_before_a_colleagues_change_is_refused(desk):
    opened = cases.get(desk, apply(desk))
    with closing(opening.open_office(desk.location, "Sam", noon("6/10"))) as other:
        record(other, opened.id, ev.Approved(on=d("6/1")))
    with pytest.raises(StaleForm):
        timeline.record(desk, opened, ev.Disapproved(on=d("6/1"), reasons="No map"))
    assert summary_of(desk, opened.id).status == "approved"


@pytest.mark.parametrize("was_broken", [True, False])
def test_a_broken_stop_work_order_supports_a_referral_once_its_cause_is_cured(desk, was_broken):
    """Waterford's § 250-13C asks only that a stop-work order was violated."""
    case_id = unpermitted(desk, "5/3")
    record(desk, case_id, ev.StopWorkPosted(on=d("5/4"), served="posted", ground="no_permit"))
    record(desk, case_id, ev.Compliance(on=d("5/5")))
    if was_broken:
        [provision] = (each.id for each in desk.rules.pack.provision if each.against_an_order)
        record(desk, case_id, ev.Violation(on=d("5/6"), through=d("5/7"), provision=provision))
    referral = ev.ReferredToAttorney(on=d("5/10"), finding="Work went on.")
    refusals = timeline.preview(desk, cases.get(desk, case_id), referral).refusals
    assert bool(refusals) is not was_broken
