"""Whole tasks, through the real widgets and a real database."""

from datetime import datetime

import openpyxl
from PySide6.QtCore import Qt

from erosiondesk.law import events as ev
from erosiondesk.law.rules.figures import Figures
from erosiondesk.office.cases import cases, lists
from tests.offices import apply, d, due, issue, noon, record, summary_of


def test_set_up_import_and_export(clerk, tmp_path):
    clerk.session.start()
    clerk.press("Set up a new office")
    clerk.fill({"Village name": "Village of Nowhere"})
    clerk.press("Next")
    assert "Choose the ordinance" in clerk.text()
    clerk.fill(
        {"Ordinance": "Waterford", "Where the records are kept": str(tmp_path / "o.erosiondesk")}
    )
    clerk.press("Next")
    clerk.button("Fri").setChecked(False)
    clerk.button("Good Friday").setChecked(True)
    clerk.press("Next")
    clerk.press("Open the office")
    rules = clerk.window.desk.rules
    assert (rules.calendar.schedules[0].open_days, rules.figures) == ((0, 1, 2, 3), Figures())
    assert rules.calendar.holiday(d("3/26")) == "Good Friday"

    (log := tmp_path / "log.csv").write_text("Ref,Issued,Address\nA-1,1/20/2021,=1+1\nA-2,soon,\n")
    clerk.will_choose_file(log)
    clerk.press("Permits")
    clerk.press("Import…")
    assert "Choose the column that holds the permit number" in clerk.text()
    clerk.fill({"Permit number": "Ref"})
    assert "Row 3 · Issued: “soon” is not a date." in clerk.text()
    clerk.press("Import 1 permit")
    clerk.press("OK")
    assert [row[0] for row in clerk.rows()] == ["A-1"]

    clerk.will_choose_file(tmp_path / "out.xlsx")
    clerk.press("Columns", "Parcel")
    clerk.press("Export to Excel")
    header, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert header[:5] == ("Permit number", "Applicant", "Address", "Applied", "Issued")
    assert row[:5] == ("A-1", None, "=1+1", None, datetime(2021, 1, 20))

    clerk.press("Done")
    clerk.session.start()
    clerk.press("Permits")
    assert len(clerk.rows()[0]) == len(header)  # the office and its columns are remembered


def test_an_application_from_the_counter_to_a_closed_permit(clerk, grantsburg):
    clerk.sit_at(grantsburg)
    clerk.press("New application")
    clerk.fill({"Site address": "4 Mill St", "Area disturbed": "0.5 acres", "Received on": "5/3"})
    assert "The application is incomplete without the plan and the fee" in clerk.text()
    clerk.submit({"Applicant": "Zoë <b>&", "Phone": "555-0100", "Fee": "$1,200"})
    assert "EC-2027-001 · 4 Mill St" in clerk.text()

    clerk.press("Take a payment")
    clerk.submit({"Received on": "5/4"})
    clerk.press("OK")
    clerk.press("Mark complete")
    clerk.submit({"Date the form, plan and fee were all received": "5/4"})
    assert due(grantsburg) == {"review_decision": d("5/18")}
    clerk.press("Record the decision", "Request information")
    clerk.submit({"Applicant notified on": "5/6", "What is needed": "A map"})
    clerk.press("Receive information")
    clerk.submit({"Received on": "5/7"})
    clerk.press("Record the decision", "Disapprove the plan")
    clerk.press("Record")
    assert "No reasons are given" in clerk.text()
    clerk.submit({"Applicant notified on": "5/10", "Reasons": "No fence"})
    clerk.press("Mark complete")
    clerk.submit({"Date the form, plan and fee were all received": "5/11"})
    clerk.press("Record the decision", "Approve the plan")
    clerk.submit({"Applicant notified on": "5/12"})
    clerk.press("Record a surety")
    clerk.submit({"Received on": "5/13", "Kind": "Bond", "Issuer": "A bank", "Amount": "2,500"})
    clerk.press("Issue the permit")
    clerk.submit({"Issued on": "5/14", "Added conditions": "Sweep daily"})
    assert due(grantsburg)["permit_expiry"] == d("11/10")

    clerk.press("Record the start of work")
    clerk.submit({"Date": "5/28", "Time": "10am"})
    assert due(grantsburg)["start_notice"] == d("6/2")
    clerk.press("Receive the start-of-work notice")
    clerk.submit({"Date": "6/1"})
    for topic, action, values in (
        ("Permit", "Clear for a building permit", {}),
        ("Work on site", "Record an installed BMP", {"BMP": "Silt fence"}),
        ("Work on site", "Receive the BMP notice", {}),
        ("Permit", "Permit a plan amendment", {}),
        ("Permit", "Record the amended plan", {}),
        ("Permit", "Extend the permit", {"Days added": "30"}),
        ("Permit", "Transfer to a new owner", {"New owner": "Bo Buyer"}),
        ("Work on site", "Record final stabilization", {}),
    ):
        clerk.press("Record", topic, action)
        clerk.submit(values)
    assert "Bo Buyer · Owner" in clerk.lines("People")
    clerk.press("Record controls removed")
    clerk.submit()
    clerk.press("Release the surety")
    clerk.submit()
    clerk.press("Close the case")
    clerk.submit()
    end = summary_of(grantsburg, 1)
    assert (end.status, end.expires, due(grantsburg)) == ("closed", d("12/10"), {})
    assert "irregular" not in clerk.text()
    clerk.tab("Details")
    assert "Sweep daily" in clerk.text()


def test_intake_reuses_what_is_known_and_warns_of_a_duplicate(clerk, demo):
    known = cases.get(demo, next(lists.permits(demo, "Fictive Storage").rows())[0])
    clerk.sit_at(demo)
    clerk.press("New application")
    clerk.fill(
        {
            "Parcel numbers": known.details.parcels[0].replace("-", ""),
            "Applicant": "sample builders llc",
        }
    )
    assert clerk.field("Site address").text() == known.details.address
    assert clerk.field("Phone").text() == "555-0110"
    assert "This may be a duplicate" in clerk.text()
    assert known.title in clerk.text()


def test_today_explains_approval_by_silence_and_takes_the_decision(clerk, desk):
    case_id = apply(desk)
    clerk.sit_at(desk)
    assert clerk.lines("What is due")[1].startswith(
        "3 business days · Deemed approved after Jun 15"
    )
    assert "Ordinance, § 250-9C(5)" in clerk.text()
    days = clerk.window.current.panel.days
    assert (days.numbers[d("6/15")], d("5/31") in days.numbers) == (30, False)
    clerk.press("Record the decision", "Approve the plan")
    clerk.submit()
    assert summary_of(desk, case_id).status == "approved"
    assert "Issue the permit" in clerk.lines("What is due")[1]


def test_a_window_left_open_overnight_shows_the_new_day(clerk, desk):
    apply(desk)
    clerk.sit_at(desk)
    desk.clock = noon("6/16")
    clerk.window.keep_up()
    assert "Deemed approved: issue the written permit" in clerk.lines("What is due")[1]


def test_unlogged_inspections_take_one_line_until_opened(clerk, desk):
    for _ in range(3):
        record(
            desk, issue(desk), ev.StartNoticeReceived(on=d("5/20")), ev.WorkStarted(on=d("5/20"))
        )
    clerk.sit_at(desk)
    assert len(clerk.lines("What is due")) == 2
    clerk.click_line("What is due", "3 sites")
    assert len(clerk.lines("What is due")) == 5


def test_correct_and_void_with_a_preview(clerk, desk):
    clerk.sit_at(desk, apply(desk))
    clerk.click_line("What has happened", "Application complete")
    clerk.press("Correct…")
    clerk.fill({"Date the form, plan and fee were all received": "5/4"})
    assert "Tue, Jun 15, 2027 → Wed, Jun 16, 2027" in clerk.text()
    clerk.submit({"Why": "Stamp misread"})
    assert "date was Mon, May 3, 2027): Stamp misread" in clerk.text()
    clerk.click_line("What has happened", "Application complete")
    clerk.press("Void…")
    assert "no longer applies" in clerk.text()
    clerk.submit({"Why": "Wrong case"})
    assert (due(desk), "Voided by Pat: Wrong case" in clerk.text()) == ({}, True)
    clerk.tab("Changes")
    assert "Reason: Stamp misread" in clerk.lines("Changes")[1]


def test_the_calendar_writes_deadlines_in_their_days_and_leads_to_the_case(clerk, desk):
    apply(desk)
    record(desk, issue(desk), ev.BmpInstalled(on=d("6/1")))
    clerk.sit_at(desk)
    clerk.press("Calendar")
    grid = clerk.window.current.grid

    def day(text):
        return next(each for each in grid.days if each.date == d(text))

    assert (day("5/31").closure, day("6/12").is_closed, day("6/11").is_closed) == (
        "Memorial Day",
        True,
        False,
    )
    assert [x.title for x in day("6/15").lines] == [
        "Deemed approval",
        "Notice of BMP installation",
    ]
    clerk.fill({"Who owes it": "By others"})
    assert (day("6/15").total, day("6/1").total) == (1, 0)
    clerk.press("Agenda")
    assert len(clerk.lines("Agenda")) == 2
    clerk.press("Week")
    clerk.press("Later")
    [(rect, _)] = grid.slots(grid.days.index(day("6/15")))
    clerk.bot.mouseClick(grid, Qt.MouseButton.LeftButton, pos=rect.center())
    assert clerk.window.title.text().startswith("EC-2027-002")
    clerk.click_line("Coming up", "Permit expires")
    assert "Counting 180 days gives Wed, Nov 10, 2027" in clerk.text()


def test_search_sort_and_copy(clerk, desk, qapp):
    for name in ("Zoë Young", "Al Able", "Zoe Old"):
        apply(desk, applicant=name)
    clerk.sit_at(desk)
    assert clerk.window.find_case.shortcut().toString() == "Ctrl+K"
    clerk.bot.keyClicks(clerk.window.search, "ZOE")
    table = clerk.window.current.table
    table.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    assert [row[1] for row in clerk.rows()] == ["Zoë Young", "Zoe Old"]
    clerk.bot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert qapp.clipboard().text().splitlines()[1].startswith("EC-2027-001\tZoë Young\t1 Elm St")
    clerk.bot.keyClick(clerk.window.search, Qt.Key.Key_Return)
    assert clerk.window.title.text().startswith("EC-2027-001")


def test_reminders_notes_and_people(clerk, desk):
    clerk.sit_at(desk, issue(desk))
    clerk.press("Add a note")
    clerk.submit({"Note": "<i>Called</i> twice"})
    assert "<i>Called</i> twice" in clerk.lines("What has happened")[0]
    clerk.press("Add a reminder")
    clerk.submit({"Remind us to": "Drive by", "Date": "tomorrow"})
    clerk.press("Today")
    assert clerk.lines("What is due")[1].startswith("Tomorrow · Drive by · EC-2027-001")
    clerk.press("Mark done or change", "Mark done")
    assert clerk.lines("What is due") == []
    clerk.press("People")
    clerk.press("Edit…")
    clerk.submit({"Phone": "555-0199"})
    assert "555-0199" in clerk.rows()[0]


def test_a_holiday_shows_what_it_moves_before_it_is_saved(clerk, desk):
    apply(desk)
    clerk.sit_at(desk)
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


def test_the_demo_opens_apart_from_real_records_and_leads_back_to_them(clerk, desk):
    clerk.sit_at(desk)
    clerk.pick_from(clerk.window.demo_menu, "Under Grantsburg's ordinance")
    assert "Stabilize inactive disturbed ground" in clerk.text()
    clerk.window.leave_demo.trigger()
    assert clerk.window.desk.location == desk.location


def test_enter_opens_the_case_that_was_searched_for_however_the_list_was_sorted(clerk, desk):
    wanted, other = apply(desk, applicant="Zoe Zed"), apply(desk, applicant="Ann Able")
    record(desk, other, ev.Note(on=d("5/4"), text="Shares a bond with EC-2027-001"))
    clerk.sit_at(desk)
    clerk.press("Permits")
    clerk.window.current.table.sortByColumn(2, Qt.SortOrder.AscendingOrder)
    clerk.bot.keyClicks(clerk.window.search, "EC-2027-001")
    assert len(clerk.rows()) == 2
    clerk.bot.keyClick(clerk.window.search, Qt.Key.Key_Return)
    assert clerk.window.current.case.id == wanted
