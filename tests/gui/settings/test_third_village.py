"""A village with a different ordinance is configured entirely in Settings."""

from decimal import Decimal

import pytest

from erosiondesk.law import events as ev
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.rules.applicability import determine
from erosiondesk.law.site import Site
from erosiondesk.office.cases import cases
from erosiondesk.office.cases.timeline import Irregular
from erosiondesk.office.money import fees
from erosiondesk.reports.enforcement import forfeiture_sheets
from tests.gui.settings.rules_tab import amend_rule, open_rules
from tests.letters import printed
from tests.offices import apply, d, due, noon, record, summary_of, unpermitted


def add_rule(clerk, what, values):
    clerk.press("Add", what)
    clerk.submit(values | {"Takes effect on": ""})


def set_up_fernhollow(clerk, desk):
    open_rules(clerk, desk)
    clerk.press("Name the ordinance…")
    clerk.submit({"Ordinance": "Fernhollow, chapter 9"})
    amend_rule(clerk, "acre or more decide", {"Period": "21", "Counted in": "Business"})
    amend_rule(clerk, "smaller site decide", {"Period": "30", "Counted in": "Calendar"})
    deemed = {"Period": "20", "Counted in": "Business", "Citation": "§ 9-4"}
    amend_rule(clerk, "Deemed approval", deemed | {"This rule is in force": True})
    for search, limit in {
        "disturbs 4000": "5,000",
        "excavation fill": "1000",
        "slope 12%": "15",
    }.items():
        amend_rule(clerk, search, {"Threshold": limit})
    amend_rule(clerk, "permit may be revoked", {"Period": "10", "Counted in": "Calendar"})
    amend_rule(clerk, "village may do the work", {"Period": "14", "Counted in": "Calendar"})
    wait = {"Starts with": "Stop-work order", "Comes before": "Notice of intent", "Period": "10"}
    wording = {"Title": "Intent may be given", "What it says": "It waits {period} after the order."}
    add_rule(clerk, "A waiting period between two events", wait | wording)
    usual = {"Minimum": "100", "Maximum": "500", "This rule is in force": True}
    repeat = {"Minimum for a repeat": "250", "Maximum for a repeat": "1,000"}
    amend_rule(
        clerk, "offense subject forfeiture", usual | repeat | {"Months after conviction": "12"}
    )
    amend_rule(clerk, "Every permit requires a surety bond", {"This rule is in force": False})
    clerk.tab("Questions")
    clerk.click_line("Questions", "Interest, %")
    clerk.press("Record the answer…")
    clerk.submit({"Interest, %": "1", "Interest is per": "A month or part"})
    clerk.press("Fees and ledger")
    clerk.press("New…")
    for percent, band in (("110", {"And below": "1 acre"}), ("125", {"Only sites from": "1 acre"})):
        clerk.press("Add a line…")
        clerk.submit({"For": "Surety", "Plus a rate on": "Percent of", "Rate": percent} | band)
    clerk.submit({"In force from": "1/1/27", "Board resolution": "Resolution 1"})
    clerk.press("Settings")
    clerk.tab("Rules")


def check_fernhollows_permits(desk):
    small = Site(disturbed_sq_ft=Decimal(6000), estimated_cost=Decimal(10_000))
    large = Site(disturbed_sq_ft=Decimal(50_000), estimated_cost=Decimal(10_000))
    first, second = apply(desk, "6/1", site=large), apply(desk, "6/1", site=small)
    # From Tue, Jun 1, 2027, no holiday falls before July 5.
    assert due(desk, first) == {"review_decision": d("6/30"), "deemed_approval": d("6/29")}
    assert due(desk, second)["review_decision"] == d("7/1")
    record(desk, second, ev.Approved(on=d("6/2")), ev.PermitIssued(on=d("6/2")))  # with no surety
    quotes = (fees.quote(desk.settings, "surety", site, desk.today) for site in (small, large))
    assert [quote.total for quote in quotes] == [11_000, 12_500]
    below = {"disturbed_sq_ft": 4999, "cut_fill_cu_yd": 999, "slope_percent": 14, "pipe_ft": 0}
    assert determine(desk.rules, Site(**below), desk.today).answer == "no"
    for fact in list(below)[:3]:
        site = Site(**below | {fact: below[fact] + 1})
        assert determine(desk.rules, site, desk.today).answer == "yes"
    desk.clock = noon("6/30")
    assert summary_of(desk, first).status == "deemed_approved"
    record(desk, second, ev.NoticeOfViolation(on=d("6/10")))
    assert due(desk, second)["revocation_allowed"] == d("6/20")


def check_fernhollows_enforcement(desk):
    desk.clock = noon("9/1")
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.StopWorkPosted(on=d("6/2")))
    with pytest.raises(Irregular, match="not allowed until Sat, Jun 12, 2027"):
        record(desk, case_id, ev.NoticeOfIntent(on=d("6/11")))
    record(desk, case_id, ev.NoticeOfIntent(on=d("6/12"), served="mailed"))
    with pytest.raises(Irregular, match="not allowed until Sat, Jun 26, 2027"):
        record(desk, case_id, ev.VillageWork(on=d("6/25"), amount=Decimal(1000)))
    record(desk, case_id, ev.VillageWork(on=d("6/26"), amount=Decimal(1000)))
    again = ev.Violation(on=d("6/1"), provision="Mud", convicted_on=d("6/4/26"))
    record(desk, case_id, again)
    case = cases.get(desk, case_id)
    assert case.village_work(d("7/27")).interest == 20  # one month and part of a second
    found = case.assessment.result.forfeitures(d("6/10"))
    usual, repeat = ((e.least, e.most) for e in (found.exposure([v]) for v in found.violations))
    assert (usual, repeat) == ((1000, 5000), (4 * 250 + 6 * 100, 4 * 1000 + 6 * 500))
    record(desk, case_id, ev.NoticeOfViolation(on=d("6/3")))
    assert (
        "After the conviction of June 4, 2026, the range is $250 to $1,000 for an offense through "
        "June 4, 2027."
    ) in printed(desk, case_id, "notice_of_violation")
    notes = [" ".join(sheet.notes) for sheet in forfeiture_sheets(desk, case, d("6/10"))]
    assert ["the range is $250 to $1,000" in each for each in notes] == [False, True]


def test_a_third_village_is_set_up_in_the_settings_alone(clerk, grantsburg, tmp_path):
    set_up_fernhollow(clerk, grantsburg)
    check_fernhollows_permits(grantsburg)
    check_fernhollows_enforcement(grantsburg)

    path = tmp_path / "fernhollow.toml"
    clerk.will_choose_file(path)
    clerk.press("Export the pack…")
    clerk.press("Done")
    assert load_pack(str(path)) == grantsburg.rules.pack
