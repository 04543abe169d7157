"""Complaints, violations, orders, appeals and the tax roll."""

import openpyxl

from erosiondesk.law import events as ev
from tests.money import post, take
from tests.offices import d, due, issue, record, unpermitted


def test_from_a_complaint_to_a_judgment(clerk, desk, tmp_path):
    clerk.open_office(desk)
    clerk.press("Enforcement")
    clerk.press("New complaint or finding")
    clerk.submit(
        {"Site address": "9 Oak St", "Owner": "Zoë <b>", "Date": "6/1", "What was seen": "Mud"}
    )
    clerk.press("Write up a visit")
    clerk.submit(
        {"Date": "6/2", "Kind": "Complaint", "Inspector": "Ida", "Phase of work": "Clearing"}
    )
    clerk.press("Violation…")
    clerk.fill({"First day": "6/1", "Provision": "Work without a permit"})
    assert "10 days, $5,000 to $10,000" in clerk.text()
    clerk.submit({"Wed, Jun 2, 2027: complaint visit": True, "Evidence": "=Two acres"})
    clerk.climb("Post a stop-work order")
    clerk.submit({"Date": "6/3", "Time": "3pm"})
    assert "Stop-work order in force since Thu, Jun 3, 2027 at 3:00 PM." in clerk.text()
    assert "Posted at the site · Zoë <b>" in clerk.step_line("In force")
    clerk.press("Service or return…")
    clerk.submit({"How": "Returned"})
    assert "came back undelivered" in clerk.text()

    clerk.press("Forfeitures")
    clerk.pick_from(clerk.find_menu("Record a citation"), "Record a citation")
    clerk.submit({"Date": "6/4", "Last day cited": "6/2", "Forfeiture asked": "1,000"})
    clerk.pick_from(clerk.find_menu("Enter a judgment"), "Enter a judgment")
    clerk.submit({"Date": "6/9", "Forfeiture": "$800", "Costs of prosecution": "75"})
    assert [row[1] for row in clerk.rows()[:2]] == ["Presumed", "Observed: complaint visit"]
    for label in (
        "Open exposure (possible, not owed), 8 days: $4,000 to $8,000",
        "Cited, 1 citation: $1,000.00",
        "Adjudged: $875.00",
        "Paid: $0.00",
    ):
        assert clerk.button(label)
    clerk.will_choose_file(tmp_path / "sheet.xlsx")
    clerk.press("Export")
    clerk.press("Done")
    rows = list(openpyxl.load_workbook(tmp_path / "sheet.xlsx", data_only=True).active.values)
    assert next(row for row in rows if row[0] == "Total")[2:4] == (5000, 10000)

    clerk.press("Permits")
    assert "STOP WORK · 9 Oak St" in clerk.rows()[0]
    clerk.press("Today")
    assert "STOP WORK · V-2027-001" in clerk.text()
    clerk.press("New application")
    clerk.fill({"Contractor": "zoe <b>"})
    assert "has an overdue forfeiture: $875.00" in clerk.text()


def test_from_a_stop_work_order_through_the_surety_to_the_tax_roll(clerk, grantsburg, tmp_path):
    desk = grantsburg
    case_id = unpermitted(desk, "2/1")
    post(desk, case_id, amount=2500, on="2/1")
    record(
        desk,
        case_id,
        ev.StopWorkPosted(on=d("2/1")),
        ev.NoticeOfIntent(on=d("2/24"), served="mailed"),
    )
    clerk.open_office(desk, case_id)
    clerk.tab("Enforcement")
    clerk.climb("Record village work")
    clerk.fill({"Date of the cost": "2/26", "Cost": "$3,500"})
    assert "not allowed until Mon, Mar 1, 2027" in clerk.text()
    clerk.submit({"Date of the cost": "3/1"})
    clerk.press("Village work")
    assert "Interest · not set" in clerk.lines("What is owed")
    clerk.press("Set the rate…")
    clerk.fill({"Interest, %": "12", "Interest is per": "A year"})
    clerk.press("Save")
    clerk.submit()
    clerk.pick_from(clerk.find_menu("Draw on the surety"), "Draw on the surety")
    clerk.submit({"Date": "3/1", "Amount": "2500", "Check number": "31"})
    clerk.pick_from(clerk.find_menu("Send the bill"), "Send the bill")
    clerk.fill({"Date": "3/1", "Pay by": "4/1/27", "Served": "Mailed"})
    assert "The bill is for: $1,000.00" in clerk.text()
    clerk.submit()
    clerk.fill({"If paid on": "7/25"})
    assert "Payoff on Jul 25, 2027 · $1,048.00" in clerk.lines("What is owed")

    clerk.press("Enforcement")
    clerk.tab("Tax roll")
    assert "The cutoff is not set" in clerk.text()
    clerk.fill({"Unpaid as of": "5/13"})
    clerk.press("Review and certify…")
    assert "1 bill, $1,024.00" in clerk.text()
    clerk.submit()
    clerk.will_choose_file(tmp_path / "roll.xlsx")
    clerk.press("Export")
    clerk.press("Done")
    rows = list(openpyxl.load_workbook(tmp_path / "roll.xlsx").active.values)
    assert rows[4][:7] == ("12-345", "Olive Owner", "9 Oak St", "V-2027-001", 1000, 24, 1024)
    clerk.press("File for the county…")
    clerk.press("Set our own columns…")
    clerk.fill({"Column 1": "Parcel"})
    clerk.submit({"Column 2": "Amount"})
    for_county = clerk.save_as(tmp_path / "roll.csv", "Save as…")
    assert for_county.read_text().splitlines()[1] == "12-345,1024.00"

    clerk.window.open_case(case_id)
    clerk.record_step("Take a payment")
    assert "the county must be notified" in clerk.text()
    clerk.submit()
    clerk.press("OK")
    assert "The tax roll is $1,024.00 too high" in clerk.text()
    clerk.record_step("Record that the roll was corrected")
    clerk.submit({"Who was notified, and how": "The county treasurer, by phone"})
    assert "roll_correction" not in due(desk, case_id)


def test_an_appeal_that_reverses_the_order(clerk, desk):
    case_id = unpermitted(desk, "5/3")
    record(desk, case_id, ev.StopWorkPosted(on=d("5/4")))
    clerk.open_office(desk, case_id)
    clerk.tab("Enforcement")
    clerk.press("Appeals")
    assert "not set · Last day to appeal" in clerk.text()
    clerk.press("Record an appeal or variance request")
    clerk.submit({"Filed on": "5/10"})
    assert "may stay (put on hold) enforcement" in clerk.text()
    clerk.pick_from(clerk.find_menu("Set the hearing"), "Record the board's decision")
    clerk.submit({"Written decision filed on": "6/4", "Decision": "Reversed"})
    assert "It is lifted, with any notice of intent" in clerk.text()
    assert "in force" not in clerk.text()
    assert "Jul 6, 2027 · Last day for court review" in clerk.text()


def test_a_missed_duty_and_unpermitted_work_each_lead_to_a_violation(clerk, desk):
    record(desk, issue(desk), ev.WorkStarted(on=d("6/4")))
    clerk.open_office(desk)
    clerk.click_line("What is due", "Notice that work has started")
    clerk.press("Record it as a violation…")
    assert clerk.field("Provision").currentText() == "Start of work not reported (250-9E(1))"
    clerk.submit()

    clerk.window.open_case(take(desk))
    clerk.record_step("Record the start of work")
    clerk.submit({"If it really happened this way, say why": "Seen from the road"})
    clerk.press("Record a violation")
    clerk.submit({"Based on": "Work started without a permit"})
    clerk.press("Enforcement")
    clerk.tab("Violations")
    assert [row[2] for row in clerk.rows()] == ["250-9A", "250-9E(1)"]


def test_a_complaint_about_a_known_site_goes_on_its_case(clerk, desk):
    case_id = issue(desk)
    clerk.open_office(desk)
    clerk.window.new_complaint.trigger()
    clerk.fill({"Site address": "1 elm street", "What was seen": "Mud"})
    assert "EC-2027-001 · 1 Elm St · Same site · Issued" in clerk.text()
    clerk.submit()
    assert "complaint" in due(desk, case_id)


def test_an_unconfirmed_old_violation_does_not_hide_the_court(clerk, desk):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.Violation(on=d("1/4"), provision="Mud", imported_on=d("6/1")))
    clerk.open_office(desk, case_id)
    clerk.tab("Enforcement")
    clerk.press("Forfeitures")
    clerk.pick_from(clerk.find_menu("Confirm an old violation"), "Record a citation")
    clerk.submit({"Forfeiture asked": "5,000"})
    assert clerk.button("Cited, 1 citation: $5,000.00")
