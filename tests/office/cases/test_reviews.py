"""Plan review rounds, the review queue and permit determinations."""

from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.review.checklist import Marking
from erosiondesk.law.review.plan_checks import PlanFigures
from erosiondesk.law.site import Site
from erosiondesk.office.cases import cases, determinations, reviews
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.core.records import CaseDetails
from erosiondesk.problems import Refused
from tests.offices import SITE, apply, d, record


def rounds(desk, case_id):
    return reviews.rounds(desk, cases.get(desk, case_id))


class TestReview:
    def mark(self, desk, case_id, index, *marking):
        current = rounds(desk, case_id)[-1]
        reviews.mark(desk, case_id, current.key, current.items[index], Marking(*marking))

    def test_a_new_round_carries_over_what_was_met_and_the_old_one_stays_as_it_was(self, desk):
        case_id = apply(desk, "6/1")
        self.mark(desk, case_id, 0, "met")
        self.mark(desk, case_id, 1, "not_met", "No map")
        assert rounds(desk, case_id)[0].reasons.endswith("Our comment: No map.")
        assert "does not meet § 250-10A(3)(b)" in rounds(desk, case_id)[0].reasons
        record(
            desk, case_id, ev.InformationRequested(on=d("6/2")), ev.InformationReceived(on=d("6/8"))
        )
        first, second = rounds(desk, case_id)
        assert [(i.mark, i.is_carried_over) for i in second.items[:2]] == [
            ("met", True),
            (None, False),
        ]
        self.mark(desk, case_id, 1, "met")
        assert rounds(desk, case_id)[0].items[1].mark == "not_met"
        with pytest.raises(Refused, match="over"):
            reviews.mark(desk, case_id, first.key, first.items[1], Marking("met"))
        assert reviews.usual_comments(desk, first.items[1].requirement.id) == ["No map"]

    def test_approving_with_an_unmet_item_needs_a_reason(self, desk):
        case_id = apply(desk, "6/1")
        stale = rounds(desk, case_id)[0]
        self.mark(desk, case_id, 0, "not_met")
        with pytest.raises(StaleForm):
            reviews.mark(desk, case_id, stale.key, stale.items[0], Marking("met"))
        with pytest.raises(Refused, match="1 item not met"):
            record(desk, case_id, ev.Approved(on=d("6/2")))
        record(desk, case_id, ev.Approved(on=d("6/2"), despite="It came by phone"))

    def test_an_item_not_met_last_round_still_counts_until_it_is_marked(self, desk):
        case_id = apply(desk, "6/1")
        self.mark(desk, case_id, 0, "not_met")
        record(
            desk, case_id, ev.InformationRequested(on=d("6/2")), ev.InformationReceived(on=d("6/3"))
        )
        with pytest.raises(Refused, match="1 item not met"):
            record(desk, case_id, ev.Approved(on=d("6/4")))

    def test_the_reviewer_can_fail_an_item_that_its_figures_pass(self, grantsburg):
        case_id = apply(grantsburg)
        self.mark(
            grantsburg, case_id, -2, "not_met", "No fence", PlanFigures(pile_distance_ft=D(40))
        )
        assert rounds(grantsburg, case_id)[0].items[-2].remarks.endswith("40 ft away. No fence")
        assert len(rounds(grantsburg, case_id)[0].unmet) == 1

    def test_the_checklist_follows_the_kind_of_plan_and_where_runoff_goes(self, grantsburg):
        case_id = apply(grantsburg, site=Site(D(9000), no_runoff_leaves=True))
        marks = {
            item.requirement.cite.split(", ", 1)[1]: item.mark
            for item in rounds(grantsburg, case_id)[0].items
        }
        assert "Permits, B(8)" in marks
        assert "Permits, A(2)" not in marks
        assert [marks[f"Required controls, B(6)({x})"] for x in "ef"] == ["not_applicable", None]

    def test_the_queue_is_ordered_by_the_last_safe_day(self, desk):
        later, asked = apply(desk, "5/20"), apply(desk, "5/3")
        record(
            desk, asked, ev.InformationRequested(on=d("5/14")), ev.InformationReceived(on=d("6/7"))
        )
        record(desk, later, ev.ReviewAssigned(on=d("5/21"), reviewer="engineer"))
        found = [(q.case.id, q.last_safe_day, q.reviewer) for q in reviews.queue(desk)]
        assert found == [(asked, d("6/15"), "inspector"), (later, d("6/18"), "engineer")]


def test_a_determination_gets_a_permit_number_only_if_it_becomes_an_application(desk):
    case_id = determinations.keep(
        desk, CaseDetails(address="1 Elm St", site=replace(SITE, state_agency=True)), d("6/1")
    )
    [kept] = cases.get(desk, case_id).events
    assert (cases.get(desk, case_id).details.number, kept.answer) == ("D-2027-001", "no")
    assert "§ 250-5C" in kept.reasons
    record(desk, case_id, ev.ApplicationComplete(on=d("6/2")))
    assert cases.get(desk, case_id).details.number == "EC-2027-001"
