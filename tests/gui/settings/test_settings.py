"""The Settings screen: holidays, amending and adding rules, and the attorney's questions."""

from decimal import Decimal

from erosiondesk.law import events as ev
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.weather import rain
from tests.gui.settings.rules_tab import amend_rule, open_rules
from tests.letters import text_of
from tests.offices import apply, d, due, issue, record


def test_a_holiday_previews_the_deadlines_it_moves(clerk, desk):
    apply(desk)
    clerk.open_office(desk)
    clerk.press("Settings")
    assert "not set · Area that needs a permit" in clerk.text()
    clerk.tab("Calendar")
    clerk.press("Add…")
    clerk.fill({"Date": "6/11", "Closed for": "Village fair"})
    clerk.press("Save")
    assert "Tue, Jun 15, 2027 → Wed, Jun 16, 2027" in clerk.text()
    assert due(desk)["deemed_approval"] == d("6/15")
    clerk.press("Save and change these deadlines")
    assert due(desk)["deemed_approval"] == d("6/16")
    clerk.click_line("Other closed days", "Village fair")
    clerk.press("Remove…")
    clerk.press("Remove")
    clerk.press("Remove and change these deadlines")
    assert due(desk)["deemed_approval"] == d("6/15")
    clerk.tab("Questions")
    clerk.press("Record the answer…")
    clerk.submit({"Our interpretation": "The state's rule", "Decided by": "The attorney"})
    assert desk.rules.choices["time_computation"] == "state"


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
    [changed] = set(
        audit_trail.history(desk, None)[0].after.items()
        - audit_trail.history(desk, None)[0].before.items()
    )
    assert changed[1].endswith("20 business days · Ordinance, § 250-9C(5) · From Jun 1, 2027")
    clerk.press("Amend…")
    clerk.fill({"Period": "25", "Takes effect on": "5/1"})
    clerk.press("Save")
    assert "has a version from Tue, Jun 1, 2027" in clerk.text()


def test_an_added_deadline_runs_between_its_events(clerk, desk):
    case_id = issue(desk)
    open_rules(clerk, desk)
    between = {"Starts with": "Permit issued", "Is met by": "Work started", "Owed by": "Permittee"}
    wording = {
        "Title": "Break ground",
        "What it says": "Work starts within {period}.",
        "Period": "60",
    }
    clerk.press("Add", "A deadline between two events")
    clerk.fill(between | wording | {"Takes effect on": "1/1"})
    clerk.press("Save")
    clerk.press("Save and change these deadlines")
    assert due(desk)["own_1"] == d("7/13")
    record(desk, case_id, ev.WorkStarted(on=d("6/1")))
    assert "own_1" not in due(desk)


def test_a_lower_rain_threshold_applies_to_rain_already_recorded(clerk, desk):
    rain.import_days(desk, [rain.DailyRain(on=d("6/9"), inches=Decimal("0.3"))], "The gauge")
    open_rules(clerk, desk)
    amend_rule(clerk, "Inspection after rain", {"It applies when, value 1": "0.25"})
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


def test_a_future_version_of_a_rule_can_be_withdrawn(clerk, desk):
    before = desk.rules.pack
    open_rules(clerk, desk)
    amend_rule(clerk, "not notified of a decision", {"Period": "20"}, since="1/1/2099")
    amend_rule(
        clerk, "notified 2099", {"Withdraw this version, which has not taken effect yet": True}
    )
    assert desk.rules.pack == before
