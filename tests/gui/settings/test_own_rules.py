"""Adding to a shipped ordinance: what is refused, what a fact reaches, and the sample case."""

from decimal import Decimal

import openpyxl

from erosiondesk.cli.main import main
from erosiondesk.law import events as ev
from erosiondesk.law.packs.loading import as_toml
from erosiondesk.office.cases import cases
from tests.drawings import saved
from tests.fillable.test_round_trip import ANSWERS, blank_application
from tests.gui.settings.rules_tab import (
    add_fact,
    add_rule,
    add_step,
    fill_rule,
    open_rules,
    show_rules,
)
from tests.maps import load_village
from tests.messages import filled_by_pypdf
from tests.offices import apply, d, record

GATE, TRIGGER = "A requirement before a step", "A ground for needing a permit"
CITED = {"What it says": "So it says.", "Citation": "§ 1"}
WATER = "Distance to water, ft"


def refused(clerk, *phrases):
    form = clerk.front
    form.save_button.click()
    clerk.wait()
    assert clerk.front is form
    clerk.sees(*phrases)
    form.discard()


def test_nonsense_is_refused_in_the_form(clerk, desk):
    open_rules(clerk, desk)
    clerk.press("Add", TRIGGER)
    fill_rule(clerk, CITED, [("Steepest", "is over", "20"), ("Steepest", "is under", "10")])
    refused(clerk, "can never be met")
    clerk.press("Add", TRIGGER)
    fill_rule(clerk, CITED, [("Steepest", "is over", "99999999999999")])
    refused(clerk, "Steepest slope")
    for name in ("Site walked", "Notice posted"):
        add_step(clerk, name)
    add_rule(clerk, GATE, CITED | {"Before": "Site walked"}, requires=[("“Notice posted”", "Yes")])
    clerk.press("Add", GATE)
    fill_rule(clerk, CITED | {"Before": "Notice posted"}, requires=[("“Site walked”", "Yes")])
    refused(clerk, "require each other")


def test_a_step_in_use_is_retired_instead_of_deleted(clerk, desk):
    open_rules(clerk, desk)
    for name in ("Site walked", "Entered by mistake"):
        add_step(clerk, name)
    record(desk, case_id := apply(desk), desk.rules.pack.kinds["own_site_walked"](on=d("6/1")))
    clerk.fill({"Find a rule": "Entered by mistake"})
    clerk.press("More", "Delete this rule…")
    clerk.submit()
    clerk.fill({"Find a rule": "Site walked"})
    clerk.press("More", "Delete this rule…")
    refused(clerk, "“Site walked” is still used by 1 case.")
    clerk.press("Amend…")
    clerk.submit({"It is in use": False})
    assert [(step.title, step.off) for step in desk.rules.pack.step] == [("Site walked", True)]
    clerk.window.open_case(case_id)
    clerk.sees("Site walked")


def test_an_amendment_is_tried_on_a_sample_case_before_it_is_saved(clerk, desk):
    open_rules(clerk, desk)
    before = desk.settings
    clerk.fill({"Find a rule": "Deemed approval 30 business"})
    clerk.press("Amend…")
    clerk.fill({"Period": "20"})
    clerk.press("Try it on a sample case…")
    clerk.fill({"The day": "5/3/27"})
    clerk.sees("Amended: Tue, Jun 1, 2027", "Now: Tue, Jun 15, 2027")
    clerk.press("Back to the rule")
    assert (clerk.field("Period").text(), desk.settings) == ("20", before)


def test_a_fact_reaches_every_place_that_has_a_sites_facts(clerk, desk, tmp_path, import_csv):
    load_village(desk, tmp_path)
    open_rules(clerk, desk)
    add_fact(clerk, WATER, also={"The map can measure it, in feet to": "The nearest water"})
    add_rule(clerk, TRIGGER, CITED, when=[("Distance to water", "is at most", "300")])

    clerk.press("New application")
    clerk.fill({"Parcel numbers": "101-0"})
    clerk.press(f"Measure {WATER}")
    clerk.sees("Mud <Creek>", "not a survey")
    clerk.press("Use 250 ft")
    clerk.submit()
    import_csv("permits", f'Permit No,Issued,"{WATER}"\nA-1,5/14/2027,"1,200"\n')
    form = filled_by_pypdf(blank_application(desk), ANSWERS | {"own_distance_to_water_ft": "75"})
    path = saved(tmp_path / "filled.pdf", form)
    assert main(["import", "forms", str(path), "--db", str(desk.location)]) == 0
    feet = [cases.get(desk, n).site.value_of("own_distance_to_water_ft") for n in (1, 2, 3)]
    assert feet == [250, 1200, 75]

    out = tmp_path / "permits.xlsx"
    assert main(["export", "permits", "--db", str(desk.location), "--out", str(out)]) == 0
    header, *rows = openpyxl.load_workbook(out).active.values
    assert sorted(row[header.index(WATER)] for row in rows) == [75, 250, 1200]

    pack = saved(tmp_path / "ours.toml", as_toml(desk.rules.pack).encode())
    for feet, answer in (("own_distance_to_water_ft = 300", "yes"), ("", "unknown")):
        text = f"""
            title = "By the water"
            ordinance = '{pack}'
            as_of = 2027-06-01
            [site]
            disturbed_sq_ft = 100
            {feet}
            [expect]
            permit_required = "{answer}"
        """
        assert main(["rules", "try", str(saved(tmp_path / "case.toml", text.encode()))]) == 0


def test_a_fact_about_an_event_is_asked_with_it_and_survives_a_correction(clerk, desk):
    open_rules(clerk, desk)
    add_fact(clerk, "Plan sheets", also={"It is about": "Plan approved"})
    clerk.window.open_case(case_id := apply(desk))
    clerk.press("Record the decision", "Approve the plan")
    clerk.submit({"Plan sheets": "12"})
    clerk.click_line("What has happened", "Plan approved")
    clerk.press("Correct…")
    clerk.submit({"Applicant notified on": "6/9/27", "Why": "Wrong day"})
    [approval] = [e for e in cases.get(desk, case_id).events if isinstance(e, ev.Approved)]
    assert (approval.on, approval.value_of("own_plan_sheets")) == (d("6/9"), Decimal(12))
    show_rules(clerk)
    clerk.fill({"Find a rule": "Plan sheets"})
    clerk.press("More", "Delete this rule…")
    refused(clerk, "still used by 1 case")
