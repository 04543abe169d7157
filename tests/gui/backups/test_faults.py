"""What the window does about records that have faults, and about a clock that looks wrong."""

from erosiondesk.gui.shell.session import Session
from erosiondesk.office.backups import backups, verifying
from erosiondesk.office.cases import cases
from tests.offices import apply, dump, noon, run_sql


def back_up_then_tamper(clerk, desk):
    apply(desk)
    backups.make(desk.location)
    run_sql(desk, "UPDATE cases SET address = '2 Elm St'")
    clerk.open_office(desk)
    clerk.press("Backups")


def test_a_backup_that_finds_faults_says_so_and_offers_the_last_good_one(clerk, desk):
    back_up_then_tamper(clerk, desk)
    clerk.press("Back up now")
    clerk.sees("The records have 2 faults", "The last good backup is of")
    assert "EC-2027-001: the case itself" in clerk.field("Faults").toPlainText()
    assert "the records have faults" in clerk.window.warning.text()
    clerk.press("Restore that backup…")
    clerk.press("Restore")
    clerk.press("OK")
    assert cases.get(clerk.window.desk, 1).details.address == "1 Elm St"
    assert "faults" not in clerk.text()


def test_the_clerk_keeps_the_records_with_a_reason(clerk, desk):
    back_up_then_tamper(clerk, desk)
    clerk.press("Check the records")
    clerk.press("Keep the records…")
    clerk.submit({"Reason": "The new address is right"})
    assert verifying.find_problems(desk) == []
    assert "failed" not in clerk.text()
    clerk.press("Check the records")
    clerk.sees("No problems were found", "Pat kept the records in spite of 2 faults")


def test_the_history_is_compared_with_a_backup_kept_elsewhere(clerk, desk, grantsburg, tmp_path):
    backups.make_file(desk.location, tmp_path / "ours.zip")
    backups.make_file(grantsburg.location, tmp_path / "theirs.zip")
    clerk.open_office(desk)
    clerk.press("Backups")
    for name, said, close in (
        ("ours.zip", "includes everything in that backup", "OK"),
        ("theirs.zip", "It is of another office", "Cancel"),
    ):
        clerk.will_choose_file(tmp_path / name)
        clerk.press("Compare…")
        clerk.press("Compare")
        clerk.sees(said)
        clerk.press(close)


def test_a_clock_ten_years_ahead_numbers_nothing_until_it_is_confirmed(clerk, desk):
    desk.clock = noon("6/10/37")
    clerk.session = Session(backs_up=True)
    clerk.open_office(desk)
    clerk.sees("today is Wed, Jun 10, 2037", "made on Thu, Jun 10, 2027")
    clerk.press("I will set the clock")
    clerk.press("New application")
    clerk.fill({"Site address": "4 Mill St"})
    clerk.press("Take the application")
    assert dump(desk)["cases"] == []
    clerk.press("The date is right")
    clerk.submit()
    assert dump(desk)["cases"][0].number == "EC-2037-001"
