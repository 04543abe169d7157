"""The City of Alder Falls, which has figures and facts of its own."""

from decimal import Decimal

import pytest

from erosiondesk.law import events as ev
from erosiondesk.law.rules.applicability import determine
from erosiondesk.office.cases import cases
from erosiondesk.office.cases.timeline import Irregular
from erosiondesk.office.money import fees
from erosiondesk.office.weather import rain
from erosiondesk.reports.enforcement import forfeiture_sheets
from tests.gui.municipalities.setting_up import (
    COST,
    DEADLINE,
    SLOPE,
    TRIGGER,
    WAIT,
    assert_no_trace,
    due_of,
    period,
    said,
    site,
)
from tests.gui.settings.rules_tab import (
    add_fact,
    add_fees,
    add_rule,
    amend_rule,
    set_up,
)
from tests.letters import assert_in_order, printed
from tests.offices import apply, d, noon, record, summary_of, unpermitted


def set_up_alder_falls(clerk, folder):
    place = {
        "Name": "City of Alder Falls",
        "State": "Minnesota",
        "What letters call it": "Chapter 14",
    }
    forfeiture = {"Minimum": "100", "Maximum": "500", "Months after conviction": "12"}
    answers = {
        "Is a permit needed": {"Area disturbed": "5,000 sq ft", "Citation": "§ 14-2(a)"},
        "From some amount": {"Cut and fill, cu yd": "1000"},
        "From some slope": {"Steepest slope, %": "15"},
        "How long does the office": period(21, "Business"),
        "If it does not decide": period(20, "Business"),
        "How long is a permit": period(1, "Years"),
        "Does a permit need a surety": {"": "Yes"},
        "After a notice or order": period(10, "Calendar"),
        "How long after its notice": period(14, "Calendar"),
        "Does the ordinance set a range": forfeiture
        | {
            "Minimum for a repeat": "250",
            "Maximum for a repeat": "1,000",
            "Each day is an offense": True,
        },
        "figures": {"Interest, %": "1", "Interest is per": "A month or part"},
    }
    desk = set_up(clerk, folder, place, answers, "§ 14-9")
    for name in (
        "Ditch, ft",
        "Driveway, ft",
        "Distance to a stream, ft",
        "Distance to a wetland, ft",
    ):
        add_fact(clerk, name)
    for name in ("Includes a building", "Public work"):
        add_fact(clerk, name, "Yes or no")
    amend_rule(clerk, "excavation fill", {}, when=[("Cut and fill", "is over", "1,000")])
    amend_rule(clerk, "disturbs a slope", {}, when=[(SLOPE, "is over", "15")])
    cite = {"Citation": "§ 14-2(b)"}
    add_rule(clerk, TRIGGER, cite, when=[("Includes a building", "is", "Yes")])
    lengths = [("Ditch", "is at least", "100"), ("Driveway", "is at least", "125")]
    add_rule(clerk, TRIGGER, cite, when=lengths, join="Any of")
    near = [
        ("Distance to a stream", "is at most", "300"),
        ("Distance to a wetland", "is at most", "75"),
    ]
    add_rule(clerk, TRIGGER, cite, when=near, join="Any of")
    add_rule(clerk, TRIGGER, cite, when=[("Cut and fill", "is at least, per acre", "20")])
    needs_surety = [(COST, "is over", "10,000"), ("Public work", "is", "No")]
    amend_rule(clerk, "surety must be on file", {}, when=needs_surety)
    amend_rule(
        clerk,
        "permit is valid for",
        {"Its date is": "Set for each permit", "What it says": "Each permit states its last day."},
    )
    ask = {"Its date is": "A period before", "Before": "Permit expires"} | period(10, "Working")
    ask |= {"Is the last day for": "Extension requested"} | said("Ask for an extension")
    add_rule(clerk, "A last day to ask for something", ask)
    storm = {"Starts with": "Rain", "Is met by": "City inspection"} | period(2, "Business")
    add_rule(
        clerk,
        DEADLINE,
        storm | said("Inspect after rain"),
        when=[("Rain: Inches", "is at least", "0.5")],
    )
    intent = {"Starts with": "Stop-work order", "Comes before": "Notice of intent"}
    add_rule(clerk, WAIT, intent | period(10, "Calendar") | said("Intent may be given"))
    add_rule(
        clerk,
        "A way of collecting on the tax roll",
        {"What it says": "Special assessment", "Citation": "§ 14-12"},
    )
    add_fees(
        clerk, [{"For": "Surety", "Plus a rate on": "Percent of", "Rate": "110"}, *needs_surety]
    )
    return desk


def check_who_needs_a_permit_in_alder_falls(clerk, desk):
    none = {"disturbed_sq_ft": 4356, "cut_fill_cu_yd": 1, "slope_percent": 15}
    none |= {"own_ditch_ft": 99, "own_driveway_ft": 124, "own_includes_a_building": "No"}
    none |= {"own_distance_to_a_stream_ft": 301, "own_distance_to_a_wetland_ft": 76}
    assert determine(desk.rules, site(desk, **none), desk.today).answer == "no"
    for change in (
        {"disturbed_sq_ft": 5000},
        {"slope_percent": Decimal("15.1")},
        {"own_includes_a_building": "Yes"},
        {"own_ditch_ft": 100},
        {"own_driveway_ft": 125},
        {"own_distance_to_a_stream_ft": 300},
        {"own_distance_to_a_wetland_ft": 75},
        {"cut_fill_cu_yd": 2},  # on a tenth of an acre
    ):
        assert determine(desk.rules, site(desk, **none | change), desk.today).answer == "yes"
    for cu_yd, holds in ((1000, False), (1001, True)):
        grounds = determine(desk.rules, site(desk, cut_fill_cu_yd=cu_yd), desk.today).every_ground
        assert [x.holds for x in grounds if x.text == "Cut and fill is over 1,000 cu yd."] == [
            holds
        ]
    clerk.press("Today")
    clerk.press("Do I need a permit?")
    clerk.fill({"Ditch, ft": "40"})
    clerk.sees(
        "Not known yet",
        "Ditch is at least 100 ft or driveway is at least 125 ft.",
        "Missing: driveway, ft",
    )
    clerk.fill({"Driveway, ft": "130"})
    clerk.sees("Yes, a permit is needed.")
    clerk.submit({"Site address": "2 Birch St"})


def check_alder_falls_permits(clerk, desk):
    def apply_with(cost, is_public):
        values = {"disturbed_sq_ft": 6000, "estimated_cost": cost, "own_public_work": is_public}
        case_id = apply(desk, "6/1", site=site(desk, **values))
        assert due_of(desk, case_id, "Decide on the application") == [d("6/30")]
        assert due_of(desk, case_id, "Deemed approval") == [d("6/29")]
        record(desk, case_id, ev.Approved(on=d("6/2")))
        return case_id

    permit = ev.PermitIssued(on=d("6/3"), expires_on=d("9/10"))
    record(desk, apply_with(10_000, "No"), permit)
    with pytest.raises(Irregular, match=r"No surety is on file.* Not known: public work"):
        record(desk, apply_with(10_001, None), permit)
    private = site(desk, estimated_cost=20_000, own_public_work="No")
    assert fees.quote(desk.settings, "surety", private, desk.today).total == 22_000
    public = apply_with(50_000, "Yes")
    clerk.window.open_case(public)
    clerk.press("Issue the permit")
    clerk.submit({"Issued on": "6/3/27", "The permit's last day": "9/10/27"})
    desk.clock = noon("6/3")
    assert "through September 10, 2027" in printed(desk, public, "permit")
    desk.clock = noon("12/15")
    assert due_of(desk, public, "Ask for an extension") == [d("8/26")]  # Labor Day is skipped.
    record(desk, public, ev.WorkStarted(on=d("6/7")), ev.PermitExtended(on=d("8/20"), days=30))
    assert due_of(desk, public, "Ask for an extension") == [d("8/26"), d("9/27")]
    for day, inches in (("6/25", "0.49"), ("7/1", "0.5")):
        rain.record(desk, rain.DailyRain(on=d(day), inches=Decimal(inches)))
    assert due_of(desk, public, "Inspect after rain") == [d("7/6")]
    record(desk, public, ev.NoticeOfViolation(on=d("6/10")))
    assert due_of(desk, public, "The permit may be revoked") == [d("6/20")]
    assert summary_of(desk, apply(desk, "6/1")).status == "deemed_approved"


def check_alder_falls_enforcement(desk):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.StopWorkPosted(on=d("6/2"), served="posted"))
    with pytest.raises(Irregular, match="not allowed until Sat, Jun 12, 2027"):
        record(desk, case_id, ev.NoticeOfIntent(on=d("6/11")))
    record(desk, case_id, ev.NoticeOfIntent(on=d("6/12"), served="mailed"))
    with pytest.raises(Irregular, match="not allowed until Sat, Jun 26, 2027"):
        record(desk, case_id, ev.VillageWork(on=d("6/25"), amount=Decimal(1000)))
    record(desk, case_id, ev.VillageWork(on=d("6/26"), amount=Decimal(1000)))
    record(desk, case_id, ev.Violation(on=d("6/1"), provision="Plan", convicted_on=d("6/4/26")))
    case = cases.get(desk, case_id)
    assert case.village_work(d("7/27")).interest == 20  # one month and part of a second
    found = case.assessment.result.forfeitures(d("6/10"))
    usual, repeat = ((e.least, e.most) for e in (found.exposure([v]) for v in found.violations))
    assert (usual, repeat) == ((1000, 5000), (4 * 250 + 6 * 100, 4 * 1000 + 6 * 500))
    record(
        desk, case_id, ev.NoticeOfViolation(on=d("6/3")), ev.BillSent(on=d("7/1"), pay_by=d("8/1"))
    )
    assert (
        "After the conviction of June 4, 2026, the range is $250 to $1,000 for an offense through "
        "June 4, 2027."
    ) in printed(desk, case_id, "notice_of_violation")
    notes = [" ".join(sheet.notes) for sheet in forfeiture_sheets(desk, case, d("6/10"))]
    assert ["the range is $250 to $1,000" in each for each in notes] == [False, True]
    bill = printed(desk, case_id, "bill")
    assert_in_order(bill, "The city did work", "§ 14-9 of the city code", "assessment (§ 14-12)")
    assert "State of Minnesota" in printed(desk, case_id, "affidavit")


def test_a_city_with_its_own_figures_and_facts(clerk, tmp_path):
    desk = set_up_alder_falls(clerk, tmp_path)
    check_who_needs_a_permit_in_alder_falls(clerk, desk)
    check_alder_falls_permits(clerk, desk)
    check_alder_falls_enforcement(desk)
    assert_no_trace(desk, "[Vv]illage", "Wis")
