"""The Town of Birch Hollow, which has steps and a calendar of its own."""

from decimal import Decimal

import pytest

from erosiondesk.law import events as ev
from erosiondesk.law.rules.applicability import determine
from erosiondesk.office.cases import applications, cases
from erosiondesk.office.cases.applications import Application
from erosiondesk.office.cases.timeline import Irregular
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.money import fees
from tests.gui.municipalities.setting_up import (
    AREA,
    DEADLINE,
    GATE,
    SLOPE,
    TRIGGER,
    WAIT,
    assert_no_trace,
    due_of,
    period,
    said,
    site,
    step,
)
from tests.gui.settings.rules_tab import (
    add_exception,
    add_fact,
    add_fees,
    add_rule,
    add_step,
    amend_rule,
    set_up,
)
from tests.letters import draft
from tests.offices import d, due, record, summary_of


def set_up_birch_hollow(clerk, folder):
    place = {"Name": "Town of Birch Hollow", "What letters call it": "Ordinance 7"}
    answers = {
        "Below some area": {"Area disturbed": "20,000 sq ft"},
        "How long does the office": period(30, "Calendar"),
        "How long is a permit": period(6, "Months"),
        "Must they inspect the site": period(1, "Weeks"),
    }
    desk = set_up(clerk, folder, place, answers, "§ 7.04")
    add_fact(clerk, "Distance to water, ft")
    add_fact(clerk, "In a setback", "Yes or no")
    add_step(clerk, "Neighbors notified", {"Its letter": "To people", "Citation": "§ 7.06"})
    add_step(clerk, "State permit received")
    add_step(clerk, "Cleared for occupancy")
    shore = [(AREA, "is over", "500 sq ft"), ("Distance to water", "is at most", "25")]
    add_rule(clerk, TRIGGER, {"Citation": "§ 7.02"}, when=shore)
    small = [(AREA, "is under", "20,000 sq ft"), (SLOPE, "is under", "6")]
    amend_rule(
        clerk,
        "files a plan statement",
        {"What it says": "A small, flat site has a simplified permit."},
        when=small,
    )
    add_exception(clerk, "has to decide counted", period(10, "Calendar"), small)
    in_setback = [("In a setback", "is", "Yes")]
    wait = {"Starts with": "Neighbors notified", "Comes before": "Plan approved"} | period(
        3, "Weeks"
    )
    add_rule(clerk, WAIT, wait | said("The plan may be approved"), when=in_setback)
    for action, when, requires in (
        ("Plan approved", in_setback, ("“Neighbors notified” is on", "Yes")),
        ("Permit issued", [(AREA, "is over", "1 acre")], ("“State permit received” is on", "Yes")),
        ("Cleared for occupancy", [], ("A violation is open", "No")),
    ):
        values = {"Before": action, "What it says": "So the ordinance says.", "Citation": "§ 7.07"}
        add_rule(clerk, GATE, values, when=when, requires=[requires])
    paid_months = {"Its date is": "A period that is a fact", "The number is": "Months of work"}
    amend_rule(clerk, "permit is valid for", paid_months | {"Counted in": "Months"})
    amend_rule(
        clerk, "under way inspect at least every", {"Only from": "March 1", "Through": "Oct 21"}
    )
    on_site = {
        "Starts with": "Work started",
        "Is called off by": "Site finally",
        "Owed by": "Permittee",
    }
    winter = {"Its date is": "The end of a season", "Only from": "11/1", "Through": "2/29"}
    winter |= {"Times in the season": "2", "Meeting it starts the next one": True}
    add_rule(
        clerk,
        DEADLINE,
        on_site | {"Is met by": "Permittee's inspection"} | winter | said("Winter inspection"),
    )
    seed = {
        "Is met by": "Idle ground stabilized",
        "Its date is": "A fixed day",
        "Day of the year": "October 15",
    }
    add_rule(clerk, DEADLINE, on_site | seed | said("Seed the site"))
    back = {"Starts with": "Site finally", "Is met by": "Refund"} | period(5, "Business")
    add_rule(
        clerk,
        DEADLINE,
        back | said("Pay back the deposit"),
        when=[("Deposit for review", "is over", "0")],
    )
    deposit = "It is a deposit for review costs, and what is left goes back"
    add_fees(
        clerk,
        [{"Plus a rate on": "Months", "Rate": "40"}],
        [{"Flat amount": "500", "Account code": "100-23000", deposit: True}],
        [{"For": "A step", "The step": "Transferred", "Flat amount": "75"}],
        [{"For": "A step", "The step": "Neighbors notified", "Flat amount": "20"}, *in_setback],
        [{"For": "Surety", "Plus a rate on": "Percent of", "Rate": "125"}],
    )
    return desk


def take(desk, **values):
    details = CaseDetails(
        address="3 Ash Ln",
        site=site(desk, months=4, **values),
        parties={"applicant": Party("Ann Able")},
    )
    return applications.take(desk, details, Application(d("6/1"), has_plan=True, fee="cash"))


def check_birch_hollows_reviews(clerk, desk):
    for sq_ft, feet, answer in (
        (501, 25, "yes"),
        (500, 25, "no"),
        (501, 26, "no"),
        (501, None, "unknown"),
    ):
        shore = site(desk, disturbed_sq_ft=sq_ft, own_distance_to_water_ft=feet)
        assert determine(desk.rules, shore, desk.today).answer == answer
    for sq_ft, slope, plan, last in (
        (19_999, 5, "statement", "6/11"),
        (19_999, 6, "full", "7/1"),
        (20_000, 5, "full", "7/1"),
    ):
        case = cases.get(desk, take(desk, disturbed_sq_ft=sq_ft, slope_percent=slope))
        assert (
            desk.rules.plan(case.site, desk.today).plan,
            due(desk, case.id)["review_decision"],
        ) == (plan, d(last))
    clerk.window.open_case(unsure := take(desk, disturbed_sq_ft=900))
    assert due(desk, unsure)["review_decision"] == d("6/11")  # the safer of the two
    clerk.sees("Not known: steepest slope, %.")
    record(desk, take(desk, disturbed_sq_ft=900, own_in_a_setback="No"), ev.Approved(on=d("6/2")))
    quote = fees.quote(desk.settings, "surety", site(desk, estimated_cost=10_000), desk.today)
    assert quote.total == 12_500


def check_birch_hollows_steps(clerk, desk):
    case_id = take(desk, disturbed_sq_ft=43_561, slope_percent=2, own_in_a_setback="Yes")
    with pytest.raises(Irregular, match="only when “Neighbors notified” is on record"):
        record(desk, case_id, ev.Approved(on=d("6/2")))
    clerk.window.open_case(case_id)
    clerk.record_step("Neighbors notified")
    clerk.submit({"Date": "6/2/27"})
    clerk.press("Settings")
    clerk.tab("Letters")
    clerk.click_line("Standard wording", "Neighbors notified")
    clerk.press("Edit…")
    clerk.submit(
        {
            "Standard wording": "In a setback: {{ own_in_a_setback }}. Write by "
            "{{ step_due }} ({{ authority }})."
        }
    )
    assert draft(desk, case_id, "own_neighbors_notified").text == (
        "In a setback: Yes. Write by June 23, 2027 (§ 7.06 of the town code)."
    )
    with pytest.raises(Irregular, match="not allowed until Wed, Jun 23, 2027"):
        record(desk, case_id, ev.Approved(on=d("6/22")))
    record(desk, case_id, ev.Approved(on=d("6/23")))
    with pytest.raises(Irregular, match="only when “State permit received” is on record"):
        record(desk, case_id, ev.PermitIssued(on=d("6/24")))
    clerk.window.open_case(case_id)
    clerk.press("State permit received")  # It is the next step.
    clerk.submit({"Date": "6/28/27"})
    record(
        desk,
        case_id,
        ev.PermitIssued(on=d("6/30")),
        ev.Transferred(on=d("7/1"), new_owner="Bo Buyer"),
    )
    assert summary_of(desk, case_id).expires == d("10/30")  # four months, at $40
    charges = cases.get(desk, case_id).assessment.result.account(desk.today).charges.values()
    assert [(each.amount, each.owed) for each in charges] == [
        (160, 0),
        (500, 0),
        (20, 20),
        (75, 75),
    ]
    record(desk, case_id, ev.Violation(on=d("7/5"), provision="Plan"))
    with pytest.raises(Irregular, match="only when no violation is open"):
        record(desk, case_id, step(desk, "own_cleared_for_occupancy", "7/6"))
    record(
        desk, case_id, ev.Compliance(on=d("7/7")), step(desk, "own_cleared_for_occupancy", "7/8")
    )


def check_birch_hollows_seasons_and_deposit(clerk, desk):
    case_id = take(desk, disturbed_sq_ft=900, slope_percent=2, own_in_a_setback="No")
    fees.charge_by_hand(
        desk, cases.get(desk, case_id), "engineer", d("6/5"), Decimal(180), "Review", ""
    )
    record(
        desk,
        case_id,
        ev.Approved(on=d("6/8")),
        ev.PermitIssued(on=d("9/1")),
        ev.WorkStarted(on=d("10/4")),
    )
    record(
        desk, case_id, *(ev.SelfInspection(on=d(day)) for day in ("10/11", "10/18", "11/3", "12/1"))
    )
    assert due_of(desk, case_id, "Regular inspection") == [d("10/11"), d("10/18"), d("3/7/28")]
    assert due_of(desk, case_id, "Winter inspection") == [d("2/29/28"), d("2/29/28"), d("2/28/29")]
    assert due_of(desk, case_id, "Seed the site") == [d("10/15")]
    record(desk, case_id, ev.FinalStabilization(on=d("12/14")))
    assert due_of(desk, case_id, "Pay back the deposit") == [d("12/21")]
    clerk.window.open_case(case_id)
    clerk.press("Request a refund")
    clerk.fill({"Which": "Deposit for review costs · $320.00"})
    clerk.submit({"Reason": "The work is done"})
    account = cases.get(desk, case_id).assessment.result.account(desk.today)
    assert (account.deposit_held, account.owed, account.application_fee) == (0, 0, 160)
    assert [refund.left for refund in account.open_refunds] == [320]


def test_a_town_with_its_own_steps_and_calendar(clerk, tmp_path):
    desk = set_up_birch_hollow(clerk, tmp_path)
    check_birch_hollows_reviews(clerk, desk)
    check_birch_hollows_steps(clerk, desk)
    check_birch_hollows_seasons_and_deposit(clerk, desk)
    assert_no_trace(desk, "[Vv]illage")
