"""A new village sets itself up, and brings in its old records, from the window alone."""

from decimal import Decimal

import pytest

from erosiondesk.law import events as ev
from erosiondesk.law.packs.loading import as_toml, load_pack
from erosiondesk.law.review.applicability import determine
from erosiondesk.law.site import Site
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.cases import cases
from erosiondesk.office.cases.timeline import Irregular
from erosiondesk.office.core import parties
from erosiondesk.office.money import fees
from erosiondesk.office.weather import rain
from erosiondesk.reports.enforcement import forfeiture_sheets
from tests.imports import imported
from tests.intake.test_old_records import PARCELS, VIOLATIONS
from tests.letters import printed, text_of
from tests.offices import apply, d, due, issue, noon, record, summary_of, unpermitted


def amend(clerk, words, values, since=""):
    clerk.fill({"Find a rule": words})
    clerk.press("Amend…")
    clerk.submit(values | {"Takes effect on": since})


def add(clerk, what, values):
    clerk.press("Add", what)
    clerk.submit(values | {"Takes effect on": ""})


def open_rules(clerk, desk):
    clerk.sit_at(desk)
    clerk.press("Settings")
    clerk.tab("Rules")


def set_up_fernhollow(clerk, desk):
    open_rules(clerk, desk)
    clerk.press("Name the ordinance…")
    clerk.submit({"Ordinance": "Fernhollow, chapter 9"})
    amend(clerk, "acre or more decide", {"Period": "21", "Counted in": "Business"})
    amend(clerk, "under an acre decide", {"Period": "30", "Counted in": "Calendar"})
    deemed = {"Period": "20", "Counted in": "Business", "Citation": "§ 9-4"}
    amend(clerk, "Deemed approval", deemed | {"This rule is in force": True})
    for words, limit in {
        "disturbs 4000": "5,000",
        "excavation fill": "1000",
        "slope 12%": "15",
    }.items():
        amend(clerk, words, {"Threshold": limit})
    amend(clerk, "permit may be revoked", {"Period": "10", "Counted in": "Calendar"})
    amend(clerk, "village may do the work", {"Period": "14", "Counted in": "Calendar"})
    wait = {"Starts with": "Stop-work order", "Comes before": "Notice of intent", "Period": "10"}
    said = {"Title": "Intent may be given", "What it says": "It waits {period} after the order."}
    add(clerk, "A waiting period between two events", wait | said)
    usual = {"Minimum": "100", "Maximum": "500", "This rule is in force": True}
    repeat = {"Minimum for a repeat": "250", "Maximum for a repeat": "1,000"}
    amend(clerk, "offense subject forfeiture", usual | repeat | {"Months after conviction": "12"})
    amend(clerk, "Every permit requires a surety bond", {"This rule is in force": False})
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
    record(desk, case_id, ev.NoticeOfIntent(on=d("6/12")))
    with pytest.raises(Irregular, match="not allowed until Sat, Jun 26, 2027"):
        record(desk, case_id, ev.VillageWork(on=d("6/25"), amount=Decimal(1000)))
    record(desk, case_id, ev.VillageWork(on=d("6/26"), amount=Decimal(1000)))
    again = ev.Violation(on=d("6/1"), provision="Mud", convicted_on=d("6/4/26"))
    record(desk, case_id, again)
    case = cases.get(desk, case_id)
    assert case.village_work(d("7/27")).interest == 20  # one month and part of a second
    found = case.assessment.result.forfeitures(d("6/10"))
    usual, repeat = ((e.least, e.most) for e in map(found.exposure, found.violations))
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

    clerk.will_choose_file(path := tmp_path / "fernhollow.toml")
    clerk.press("Export the pack…")
    clerk.press("Done")
    assert load_pack(str(path)) == grantsburg.rules.pack


def test_a_new_office_starts_from_a_pack_and_a_faulty_one_is_refused(clerk, tmp_path, desk):
    text = as_toml(desk.rules.pack).replace("Waterford, chapter 250", "Fernhollow")
    clerk.session.start()
    clerk.press("Set up a new office")
    clerk.will_choose_file(path := tmp_path / "ours.toml")
    path.write_text(text.replace('"business_days"', '"fortnights"'), encoding="utf-8")
    clerk.press("Use another village's rule pack…")
    assert "'fortnights' at `clock[0].period.unit`" in clerk.text()
    path.write_text(text, encoding="utf-8")
    clerk.press("Use another village's rule pack…")
    clerk.fill({"Village name": "Fernhollow", "Where the records are kept": str(tmp_path / "f.db")})
    for button in ("Next", "Next", "Open the office"):
        clerk.press(button)
    assert clerk.window.desk.rules.pack.title == "Fernhollow"


def test_an_amendment_previews_what_moves_and_spares_earlier_events(clerk, desk):
    early, late = apply(desk, "5/3"), apply(desk, "6/1")
    open_rules(clerk, desk)
    clerk.fill({"Find a rule": "not notified of a decision"})
    clerk.press("Amend…")
    clerk.fill({"Period": "20", "Takes effect on": "6/1"})
    clerk.press("Save")
    assert "Wed, Jul 14, 2027 → Tue, Jun 29, 2027" in clerk.text()
    clerk.press("Save and change these deadlines")
    assert [due(desk, n)["deemed_approval"] for n in (early, late)] == [d("6/15"), d("6/29")]
    [said] = set(
        audit_trail.history(desk, None)[0].after.items()
        - audit_trail.history(desk, None)[0].before.items()
    )
    assert said[1].endswith("20 business days · Ordinance, § 250-9C(5) · From Jun 1, 2027")
    clerk.press("Amend…")
    clerk.fill({"Period": "25", "Takes effect on": "5/1"})
    clerk.press("Save")
    assert "has a version from Tue, Jun 1, 2027" in clerk.text()


def test_an_added_deadline_runs_between_its_events(clerk, desk):
    case_id = issue(desk)
    open_rules(clerk, desk)
    between = {"Starts with": "Permit issued", "Is met by": "Work started", "Owed by": "Permittee"}
    said = {"Title": "Break ground", "What it says": "Work starts within {period}.", "Period": "60"}
    clerk.press("Add", "A deadline between two events")
    clerk.fill(between | said | {"Takes effect on": "1/1"})
    clerk.press("Save")
    clerk.press("Save and change these deadlines")
    assert due(desk)["own_1"] == d("7/13")
    record(desk, case_id, ev.WorkStarted(on=d("6/1")))
    assert "own_1" not in due(desk)


def test_a_lower_rain_threshold_reaches_rain_already_on_record(clerk, desk):
    rain.import_days(desk, [rain.DailyRain(on=d("6/9"), inches=Decimal("0.3"))], "The gauge")
    open_rules(clerk, desk)
    amend(clerk, "Inspection after rain", {"Threshold": "0.25"})
    assert [storm.on for storm in desk.rules.storms] == [d("6/9")]


def test_the_attorneys_questions_are_printed_and_answered(clerk, grantsburg):
    open_rules(clerk, grantsburg)
    clerk.tab("Questions")
    clerk.click_line("Questions", "Hold appeal hearing")
    clerk.press("Record the answer…")
    clerk.submit({"The answer": "It binds the board.", "Answered by": "A. Torney"})
    clerk.press("Print…")
    text = text_of(clerk.field("Preview").pdf)
    assert "It binds the board. · A. Torney · Jun 10, 2027" in text
    assert "Minimum forfeiture: what has the village set?" in text


def import_file(clerk, path, text, button):
    path.write_text(text, encoding="utf-8")
    clerk.will_choose_file(path)
    clerk.window.import_log.trigger()
    clerk.wait()
    clerk.wait()
    clerk.press(button)
    clerk.press("OK")


def test_parcels_fill_in_an_application(clerk, desk, tmp_path):
    clerk.sit_at(desk)
    import_file(clerk, tmp_path / "county.csv", PARCELS, "Import 1 parcel")
    clerk.press("New application")
    clerk.fill({"Site address": "4 Mill St"})
    assert clerk.field("Parcel numbers").text() == "012-345"
    clerk.fill({"Site address": "5 Mill St"})
    assert clerk.field("Parcel numbers").text() == clerk.field("Owner").text() == ""
    clerk.submit({"Site address": "", "Parcel numbers": "012345"})
    assert cases.get(desk, 1).details.address == "4 Mill Street"
    assert parties.find(desk, "Zoë Young and Al Young").address == "PO Box 1, Nowhere, WI"


def test_violations_are_imported_and_undone(clerk, desk, tmp_path):
    clerk.sit_at(desk)
    import_file(clerk, tmp_path / "old.csv", VIOLATIONS, "Import 3 violations")
    clerk.window.open_case(cases.by_number(desk, "V-OLD-70").id)
    clerk.window.undo_import.trigger()
    clerk.submit()
    assert (cases.by_number(desk, "V-OLD-70"), clerk.window.current.case) == (None, None)


def test_a_version_that_is_still_to_come_can_be_withdrawn(clerk, desk):
    before = desk.rules.pack
    open_rules(clerk, desk)
    amend(clerk, "not notified of a decision", {"Period": "20"}, since="1/1/2099")
    amend(clerk, "notified 2099", {"Withdraw this version, which has not taken effect yet": True})
    assert desk.rules.pack == before


def test_undoing_sureties_that_opened_their_own_cases_leaves_the_window_working(
    clerk, desk, tmp_path
):
    (path := tmp_path / "bonds.csv").write_text("Permit No,Amount,Posted on\nP-1,500,5/13/2027\n")
    imported(desk, "sureties", path)
    clerk.sit_at(desk)
    clerk.sees("Surety held", "$500")
    clerk.choose("File", "Undo an import…")
    clerk.submit()
    assert "$500" not in clerk.text()
