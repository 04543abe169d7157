"""A site with no permit, from a complaint to the tax roll."""

import openpyxl

from tests.gui.year.walk import GRAVEL_PIT
from tests.letters import text_of

_OWNER = "Logan Nonesuch"
_PARCEL = "000-00-909"


def a_complaint_and_a_stop_work_order(walk):
    walk.on("7/6")
    walk.press("Enforcement")
    walk.press("New complaint or finding")
    walk.fill({"Site address": GRAVEL_PIT, "Parcel numbers": _PARCEL, "Owner": _OWNER})
    walk.fill({"Owner's mailing address": "PO Box 9, Nowhere, WI"})
    walk.submit({"What was seen": "A bulldozer on the hill", "Reported by": "Pat Nextdoor"})

    walk.on("7/7")
    walk.press("Write up a visit")
    walk.submit({"Kind": "Complaint", "Inspector": "Ida", "Phase of work": "Stripping topsoil"})
    walk.press("Violation…")
    walk.submit({"First day": "7/6", "Provision": "Work without a permit", "Evidence": "Grading"})
    walk.press("Issue a notice of violation")
    walk.submit({"Time": "11am", "Comply by": "7/14", "What must be done": "Stop, and apply"})
    notice = walk.letter("Notice of violation")
    assert walk.either("$500 to $1,000 for each violation", "the penalties that") in notice
    assert "Nextdoor" not in notice
    walk.climb("Post a stop-work order")
    walk.submit({"Time": "11am", "What must be done": "Apply for a permit"})
    # Grantsburg gives them 24 hours to stop. Waterford need not wait.
    [referral] = [
        line for line in walk.lines("Enforcement steps") if "Refer to the attorney" in line
    ]
    assert walk.either("Allowed now", "Allowed from Thu, Jul 8, 2027 at 11:00 AM") in referral
    assert "August 6, 2027" in walk.letter("Stop-work placard")  # 30 days to appeal


def the_owner_applies_but_brings_no_plan(walk):
    walk.on("7/12")
    walk.press("Edit details")
    walk.submit({"Area disturbed": "1.5 acres"})
    walk.record("Receive an application")
    walk.sees("EC-2027-003")
    walk.tab("Money")
    walk.sees("Owed · $600.00")  # $250 + $50, doubled because work began first
    walk.press("Add", "A bond or letter of credit…")
    walk.submit({"Amount": "2,000", "Kind": "Bond", "Issuer": "Unreal Surety Co."})


def an_appeal(walk):
    walk.on("7/13")
    walk.open("V-2027-001", "Enforcement")
    walk.press("Appeals")
    walk.press("Record an appeal or variance request")
    walk.fill({"What is appealed": "Stop-work order"})
    # Only Grantsburg cites § 68.11, with its hearing within 15 days.
    assert ("Wed, Jul 28, 2027" in walk.text()) == walk.either(False, True)
    walk.submit({"Grounds, or the hardship": "It is only farm drainage"})
    walk.sees("may stay (put on hold) enforcement")
    walk.pick_from(walk.find_menu("Set the hearing"), "Set the hearing")
    walk.submit({"Hearing on": "7/27", "Hearing at": "6:30 pm", "Place": "Village Hall"})

    walk.on("7/28")
    walk.press("Today")
    walk.click_line("What is due", "Appeal hearing")
    walk.press("Record the hearing")
    walk.submit({"Date": "yesterday"})


def the_board_affirms(walk):
    walk.on("8/5")
    walk.open(GRAVEL_PIT)
    walk.record_step("Record the board's decision")
    # The 30th day is Sat, Sep 4, and the Monday is Labor Day.
    walk.sees("Last day for court review: Tue, Sep 7, 2027")
    walk.submit({"Decision": "Affirmed"})
    walk.sees("Stop-work order in force")


def the_village_does_the_work(walk):
    walk.on("8/12")
    walk.record_step("Issue a notice of intent")
    walk.fill({"Served": "Mailed"})
    # The same day; or after 3 working days, Friday, Monday and Tuesday.
    walk.sees(f"may do the work: {walk.either('Thu, Aug 12', 'Tue, Aug 17')}, 2027")
    walk.submit({"The work to be done": "Regrade, seed and fence"})

    walk.on("8/17")
    walk.record_step("Record village work")
    walk.fill({"Date of the cost": "8/16", "Cost": "7,300"})
    assert ("Record as irregular" in walk.text()) == walk.either(False, True)
    walk.submit({"Date of the cost": "today"})
    walk.record("Record compliance")
    walk.sees("has been corrected, but the order is still in force.")
    walk.record("Retract the stop-work order")
    walk.tab("Enforcement")
    walk.press("Forfeitures")
    if not walk.is_waterford:
        assert walk.button("Open exposure (possible, not owed), 43 days: not set")
        walk.press("Set the range…")
        walk.fill({"Minimum forfeiture": "50", "Maximum forfeiture": "200"})
        walk.fill({"A forfeiture is for": "Each day"})
        walk.press("Save")
        walk.press("Save and change these deadlines")
    # 26 days of July and 17 of August, at $500 to $1,000 or at $50 to $200.
    amounts = walk.either("$21,500 to $43,000", "$2,150 to $8,600")
    assert walk.button(f"Open exposure (possible, not owed), 43 days: {amounts}")


def the_surety_and_the_bill(walk):
    walk.on("9/1")
    walk.open(GRAVEL_PIT)
    # Grantsburg bills only what the surety does not cover.
    assert walk.button(walk.either("Send the bill", "Demand payment on a surety"))
    walk.record_step("Demand payment on a surety")
    walk.submit({"Reason": "Regrading"})  # It offers all $2,000.
    assert "demands payment of $2,000.00" in walk.letter("Demand for payment")
    walk.record_step("Draw on the surety")
    walk.submit({"Check number": "88"})
    # $7,300 at 12% is $2.40 a day, and it has been 15 days.
    walk.press("Send the bill")
    walk.sees("The bill is for: $5,336.00")
    walk.submit()
    bill = walk.letter("Bill for corrective work")
    assert "$5,336.00" in bill
    assert "October 1, 2027" in bill  # 30 days to pay


def the_bill_goes_unpaid(walk):
    walk.on("10/4")
    walk.press("Outbox")
    walk.click_line("Letters to send", "Unpaid bill and the tax roll")
    walk.press("Open…")
    assert f"Dear {_OWNER}" in text_of(walk.send_as_pdf(walk.folder / "Reminder.pdf"))


def the_tax_roll(walk):
    walk.on("11/2")
    walk.press("Enforcement")
    walk.tab("Tax roll")
    walk.press("Review and certify…")
    # Only Waterford may also collect it as a special assessment.
    assert walk.field("Collect them as").count() == walk.either(2, 1)
    walk.submit()
    sheet = openpyxl.load_workbook(walk.save_as(walk.folder / "Roll.xlsx", "Export")).active
    # $5,336 × 12% × 61 ÷ 365 to November 1. The $600 fee never goes on the roll.
    charge = (_PARCEL, _OWNER, GRAVEL_PIT, "EC-2027-003", 5336, 107.01, 5443.01)
    assert charge in [row[:7] for row in sheet.values]
