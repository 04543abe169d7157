"""One builder's two sites, from the counter to a closed case.

The hall is open Monday to Thursday. So a week has four of Waterford's business days, and five of
Grantsburg's working days, which do not depend on the hall's hours.
"""

from tests.gui.year.walk import MILL_POND, QUARRY

_BUILDER = "Placeholder Homes"


def two_applications_and_one_check(walk):
    walk.on("2/1")
    # $250, and $50 for each acre or part after the first.
    for address, area, fee in ((MILL_POND, "1.2 acres", "$300"), (QUARRY, "2.5 acres", "$350")):
        walk.press("New application")
        walk.fill({"Site address": address, "Area disturbed": area, "Applicant": _BUILDER})
        walk.sees(f"Application fee: {fee}.00")
        assert ("required before the permit" in walk.text()) == walk.either(False, True)
        walk.submit({"The erosion control plan is in": True})
    walk.press("Take a payment")
    walk.fill({"Amount": "650", "Check number": "1001"})
    walk.sees("The amounts applied equal the payment.", "Mark EC-2027-001 complete")
    walk.submit()
    walk.press("OK")
    assert "$650.00" in walk.letter("Receipt")
    # From Mon, Feb 1: 20 business days are 5 weeks, and 30 working days are 6.
    assert len(walk.on_today(f"Mar {walk.either(8, 15)} · Decide on the application")) == 2
    # 30 business days are 7 weeks and 2 days. Grantsburg has no deemed approval.
    deemed = [line.split(" · ")[0] for line in walk.on_today("Deemed approved")]
    assert deemed == walk.either(["Mar 24", "Mar 24"], [])
    walk.press("Fees and ledger")
    walk.tab("Deposits")
    walk.press("Make a deposit…")
    walk.sees(f"Check 1001 · $650.00 · {_BUILDER}")
    walk.submit()
    walk.press("Close")


def the_check_bounces(walk):
    walk.on("2/8")
    walk.open(QUARRY, "Money")
    walk.press("More", "Record a returned check")
    walk.submit({"The bank's reason": "Insufficient funds"})
    assert len(walk.on_today("Collect on a returned check")) == 2
    walk.press("Fees and ledger")
    walk.tab("Who owes what")
    # Both fees are owed again, and the $30 for the check is charged once.
    assert {row[2]: row[-1] for row in walk.rows()} == {QUARRY: "$380.00", MILL_POND: "$300.00"}

    walk.on("2/10")
    walk.press("Today")
    walk.click_line("What is due", "Collect on a returned check")
    walk.press("Take a payment")
    walk.submit({"Amount": "680", "Paid by": "Cash"})
    walk.press("OK")
    assert walk.on_today("returned check") == []


def a_request_for_information(walk):
    walk.on("2/16")
    walk.open(QUARRY, "Plan review")
    walk.press("Open the checklist")
    walk.press("Met (M)")
    walk.press("Not met (N)")
    walk.fill({"Comment": "The creek is not shown"})
    walk.press("Record the decision", "Request information")
    walk.submit()
    assert "The creek is not shown" in walk.letter("Request for information")
    assert walk.on_today("Decide on the application", QUARRY) == []


def a_wrong_date_corrected(walk):
    walk.on("3/2")
    walk.open(QUARRY)
    walk.press("Receive information")
    walk.submit()
    walk.click_line("What has happened", "Information received")
    walk.press("Correct…")
    walk.fill({"Received on": "3/1"})
    # The clock restarts: 5 weeks, or 6, from Tue, Mar 2 and then from Mon, Mar 1.
    walk.sees(
        walk.either("Tue, Apr 6, 2027 → Mon, Apr 5, 2027", "Tue, Apr 13, 2027 → Mon, Apr 12, 2027")
    )
    walk.submit({"Why": "It is stamped March 1"})
    walk.sees("date was Tue, Mar 2, 2027): It is stamped March 1")


def nobody_decides(walk):
    walk.on("3/24")
    assert walk.on_today("Overdue · Decide on the application", MILL_POND)
    assert bool(walk.on_today("Last day · Deemed approved")) == walk.either(True, False)

    walk.on("3/25")
    walk.open(MILL_POND)
    if walk.is_waterford:
        walk.sees("The applicant may proceed as of Thu, Mar 25, 2027")
    else:
        walk.sees("Under review")
        walk.press("Record the decision", "Approve the plan")
        walk.submit()
        walk.press("Record a surety")
        assert walk.field("Amount").text() == "$2,000.00"  # $1,000 for each acre or part
        walk.submit({"Kind": "Bond", "Issuer": "Unreal Surety Co."})
    walk.press("Issue the permit")
    walk.submit()
    # 180 days: 6 in March, 153 from April through August, and 21.
    assert "September 21, 2027" in walk.letter("Erosion control permit")


def issue_with_a_surety(walk):
    walk.on("4/1")
    walk.open(QUARRY)
    walk.press("Record the decision", "Approve the plan")
    walk.submit({"Why approve with items not met": "The new sheet shows the creek"})
    if walk.is_waterford:  # It may require a surety. Grantsburg must.
        walk.record("Require a surety")
    walk.record_step("Issue the permit")
    walk.sees(walk.either("§ 250-9D", "Permits, D(2)"), "Record as irregular")
    walk.cancel_form()

    walk.on("4/5")
    walk.tab("Money")
    walk.press("Record a surety")
    assert ("It is cash escrow…" in walk.text()) == walk.either(False, True)
    if walk.is_waterford:
        walk.submit({"Kind": "Letter of credit", "Issuer": "First Fictional Bank"})
    else:
        walk.press("It is cash escrow…")
        walk.submit({"Check number": "1002"})
        walk.press("OK")
    assert walk.lines("Sureties")[0].endswith("$3,000.00")  # 2.5 acres count as 3
    walk.press("Issue the permit")
    walk.submit({"Added conditions": "Sweep the lane daily"})
    # 180 days: 25 in April, 153 from May through September, and 2.
    permit = walk.letter("Erosion control permit")
    assert "October 2, 2027" in permit
    assert "Sweep the lane daily" in permit
    walk.sees("Site placard…")  # The placard is still offered, but the permit is not.
    assert "Erosion control permit…" not in walk.text()


def work_starts(walk):
    walk.on("5/27")
    walk.open(QUARRY)
    walk.press("Record the start of work")
    walk.fill({"Time": "10am"})
    # From a Thursday: 48 hours; or 2 working days, Friday and the Tuesday after Memorial Day.
    walk.sees(f"has started: {walk.either('Sat, May 29, 2027 at 10:00 AM', 'Tue, Jun 1, 2027')}")
    walk.submit()
    walk.press("Receive the start-of-work notice")
    walk.submit()
    walk.record_step("Record an installed BMP")
    # 14 days, or the next working day.
    walk.sees(f"BMP installation: {walk.either('Thu, Jun 10', 'Fri, May 28')}, 2027")
    walk.submit({"BMP": "Silt fence"})
    walk.press("Receive the BMP notice")
    walk.submit()


def a_storm(walk):
    def rain(day, values):
        walk.on(day)
        walk.press("Today")
        walk.press("Record rain")
        walk.submit({"Time it ended": "6am", **values})
        walk.open(QUARRY)
        return [line for line in walk.lines("Coming up") if "after rain" in line]

    # Only Waterford's duty depends on runoff.
    assert len(rain("6/3", {"Inches": "0.6", "It caused runoff": False})) == walk.either(0, 1)
    assert rain("6/9", {"Inches": "1.4"})[-1].startswith("Tomorrow 6:00 AM")  # 24 hours
    walk.tab("Site")
    walk.press("Enter the permittee's log")
    walk.submit({"Date 1": "6/3", "Inspected by 1": "The foreman", "Date 2": "6/9"})
    walk.press("Write up a visit")
    walk.press("All in order")
    walk.submit({"Inspector": "Ida", "Phase of work": "Grading"})
    walk.tab("Overview")
    assert not any("after rain" in line for line in walk.lines("Coming up"))
    walk.click_line("What has happened", "storm")
    walk.sees("0.6 inches fell. It caused no runoff.")
    walk.sees("Jun 16 · Weekly inspection")  # 7 days from the last one


def an_extension(walk):
    walk.on("9/20")
    walk.press("Today")
    walk.click_line("What is due", "Oct 2 · Permit expires")
    walk.press("Choose the step", "Extend the permit")
    walk.fill({"Days added": "181"})
    walk.sees("180 days", walk.either("§ 250-9G", "Permits, D(1)"), "Record as irregular")
    walk.fill({"Days added": "60"})
    walk.sees("Sat, Oct 2, 2027 → Wed, Dec 1, 2027", "fee: $40.00. (Resolution 27-1")  # 29 + 30 + 1
    walk.submit()
    assert "December 1, 2027" in walk.letter("Extension of the permit")
    walk.open(QUARRY, "Money")
    walk.press("Take a payment")
    walk.submit({"Check number": "1003"})
    walk.press("OK")


def a_permit_expires_unused(walk):
    walk.on("9/22")
    walk.open(MILL_POND)
    walk.sees("Expired")
    if not walk.is_waterford:
        values = {"Amount": "2,000", "Go ahead anyway": True}
        walk.record("Release the surety", values=values)
    walk.press("Today")
    walk.click_line("What is due", "Permit expires · Last day: Sep 21")
    walk.press("Choose the step", "Close the case")
    walk.submit()
    walk.open(MILL_POND)
    assert walk.lines("What has happened")[0] == "Sep 22 · Case closed"  # and not “late”
    assert walk.on_today(MILL_POND) == []


def stabilization(walk):
    walk.on("11/15")
    walk.open(QUARRY)
    walk.record_step("Record final stabilization")
    walk.fill({"Percent perennial cover": "60"})
    # Only Waterford names a figure: 70%.
    assert ("Record as irregular" in walk.text()) == walk.either(True, False)
    walk.submit({"Percent perennial cover": "80"})
    walk.sees("Stabilized")


def release_and_close(walk):
    walk.on("12/6")
    walk.open(QUARRY)
    walk.sees("Stabilized")  # and so it did not expire on December 1
    if not walk.is_waterford:  # Required controls, B(6)(f)
        walk.press("Record controls removed")
        walk.submit()
    walk.press("Release the surety")
    walk.submit({"Amount": "3,000"})
    if not walk.is_waterford:  # It is cash, so the board approves it and a check is written.
        walk.press("Record a refund's approval")
        walk.submit()
        walk.press("Pay a refund")
        walk.submit({"Our check number": "5012"})
    assert "$3,000.00" in walk.letter("Release of a surety")
    walk.press("Close the case")
    walk.submit()
    assert "irregular" not in walk.text()
    assert walk.on_today(QUARRY) == []
