"""Gates: the checks that refuse an event or warn about it."""

from decimal import Decimal

import pytest

from erosiondesk.law import events as ev
from tests.law.assessing import G, W, assessed
from tests.law.replay.histories import COMPLETE, INFO_REQUESTED, ISSUED, last_step
from tests.offices import d


@pytest.mark.parametrize(
    ("rules", "history", "cite"),
    [
        (W, (COMPLETE, ev.PermitIssued(on=d("5/5"))), "250-9A"),
        (W, (*ISSUED[:2], ev.SuretyRequired(on=d("5/12")), ISSUED[2]), "250-9D"),
        (W, (COMPLETE, ev.Disapproved(on=d("5/5"), reasons=" ")), "250-9C(3)"),
        (W, (*ISSUED, ev.PermitExtended(on=d("6/1"), days=181)), "250-9G"),
        (W, (COMPLETE, ev.PermitExtended(on=d("6/1"), days=1)), "Office policy"),
        (W, (*ISSUED, ev.WorkStarted(on=d("11/11"))), "250-9A"),
        (W, (*ISSUED, ev.PlanAmended(on=d("6/1"))), "250-9E(3)"),
        (
            W,
            (*ISSUED, ev.AmendmentPermitted(on=d("6/1")), *[ev.PlanAmended(on=d("6/2"))] * 2),
            "250-9E(3)",
        ),
        (W, (*ISSUED, ev.FinalStabilization(on=d("9/1"), cover_percent=Decimal(69))), "250-6"),
        (
            W,
            (*ISSUED, ev.FinalStabilization(on=d("9/1"), equivalent=True, work_done=False)),
            "250-6",
        ),
        (G, (COMPLETE, ev.InformationRequested(on=d("5/5"), in_writing=False)), "Permits, C"),
        (G, (COMPLETE, ev.BuildingPermitCleared(on=d("5/5"))), "Permits, C(3)"),
        (
            G,
            (ev.SuretyPosted(on=d("5/3"), amount=Decimal(5), surety=1), ev.Closed(on=d("5/5"))),
            "Office policy",
        ),
    ],
)
def test_a_gate_refuses_with_its_citation(rules, history, cite):
    [refusal] = last_step(assessed(rules, *history)).refusals
    assert cite in refusal.citation


def test_a_second_request_for_information_is_warned_of_but_not_refused():
    again = (ev.InformationReceived(on=d("5/20")), ev.InformationRequested(on=d("5/25")))
    step = last_step(assessed(W, *INFO_REQUESTED, *again))
    assert not step.refusals
    assert "250-9C(4)" in step.warnings[0].citation


def test_a_permit_issued_after_withdrawal_is_irregular_but_takes_effect():
    found = assessed(W, COMPLETE, ev.Withdrawn(on=d("5/5")), ev.PermitIssued(on=d("5/10")))
    summary = found.result.summary_on(d("6/1"))
    assert (summary.status, summary.expires) == ("issued", d("11/6"))
    assert last_step(found).refusals


def test_marking_complete_again_does_not_undo_an_approval():
    found = assessed(W, *ISSUED[:2], ev.ApplicationComplete(on=d("5/13")), ISSUED[2])
    assert not last_step(found).refusals


def test_issuing_twice_points_to_an_extension():
    assert "extend it" in last_step(assessed(W, *ISSUED, ev.PermitIssued(on=d("12/1")))).no_effect
