"""Setting up the office, importing old permits, adopting fees, and restoring on a new PC."""

from datetime import date

import openpyxl

from erosiondesk.gui.shell.session import Session
from tests.gui.year.walk import GRAVEL_PIT

_PASSPHRASE = "seven silt fences standing"
_OLD_SHEET = [
    ["Erosion permits (made up)"],
    ["Permit #", "Applicant", "Site Address", "Issue Date", "Fee"],
    ["25-07", "Notional Homes", "5 Pretend St", date(2025, 6, 2), 200],
    ["26-03", "Fictive Paving", "6 Pretend St", date(2026, 10, 1), 200],
    ["26-04", "Mockup Grading", "7 Pretend St", "ask Pat", 200],
    ["Total", None, None, None, 600],
]


def set_up(walk):
    walk.session.start()
    walk.press("Set up a new office")
    walk.fill({"Name": f"Village of {walk.ordinance}", "Ordinance": walk.ordinance})
    walk.fill({"Where the records are kept": str(walk.folder / "Nowhere.erosiondesk")})
    walk.press("Next")
    walk.press("Fri")  # The hall is closed on Fridays.
    walk.press("Next")
    walk.fill({"The office's address": "1 Hall St", "Phone": "555-0100"})
    walk.press("Next")
    # Waterford's text omits its threshold. Grantsburg's forfeitures are in another chapter.
    walk.sees(walk.either("Area that needs a permit", "Minimum forfeiture"))
    assert walk.either("Minimum forfeiture", "Area that needs a permit") not in walk.text()
    walk.fill(walk.either({"Area that needs a permit": "1 acre"}, {}))
    walk.fill({"Interest, %": "12", "Interest is per": "A year"})
    walk.fill({"Tax roll cutoff, month": "November", "Tax roll cutoff, day": "1"})
    walk.fill({"Days to pay a bill": "30", "Days to appeal": "30"})
    walk.press("Open the office")
    walk.on("1/4")
    walk.sees(f"Village of {walk.ordinance}")


def import_the_old_sheet(walk):
    walk.on("1/5")
    workbook = openpyxl.Workbook()
    for row in _OLD_SHEET:
        workbook.active.append(row)
    path = walk.folder / "Old permits.xlsx"
    workbook.save(path)
    walk.will_choose_file(path)
    walk.choose("File", "Import old records…")
    walk.sees("“ask Pat” is not a date")
    walk.press("Import 2 permits")
    walk.press("OK")
    walk.press("Permits")
    # 180 days from Jun 2, 2025 and from Oct 1, 2026.
    assert {row[0]: row[4:6] for row in walk.rows()} == {
        "25-07": ["Nov 29, 2025", "Expired"],
        "26-03": ["Mar 30, 2027", "Issued"],
    }


def adopt_fees(walk):
    walk.on("1/12")
    walk.press("Fees and ledger")
    walk.press("New…")
    by_the_acre = {"Plus a rate on": "Acres", "Round a partial unit up": True}
    application = {"Flat amount": "250", **by_the_acre, "Rate": "50", "After the first": "1"}
    for line in (
        {"For": "Application", **application, "Multiplier for starting without a permit": "2"},
        {"For": "Extension", "Flat amount": "40"},
        {"For": "Returned check", "Flat amount": "30"},
        {"For": "Surety required", **by_the_acre, "Rate": "1,000"},
    ):
        walk.press("Add a line…")
        walk.submit(line)
    walk.submit({"In force from": "today", "Board resolution": "Resolution 27-1"})
    assert walk.lines("Fee schedules") == ["In force · Resolution 27-1 · From Tue, Jan 12, 2027"]


def restore_on_a_new_pc(walk, monkeypatch, keyring):
    stick = walk.folder / "USB stick"
    stick.mkdir()
    walk.press("Backups")
    walk.press("Off-site backup…")
    walk.fill({"Folder": str(stick), "Encrypt the backups": True})
    walk.submit({"Passphrase": _PASSPHRASE, "Passphrase again": _PASSPHRASE})
    walk.press("Close")
    before = _visible_records(walk)
    walk.close()

    new_pc = walk.folder / "New PC"
    new_pc.mkdir()
    monkeypatch.setenv("EROSIONDESK_HOME", str(new_pc))
    keyring.clear()
    walk.session = Session()
    walk.session.start()
    [backup] = stick.glob("*/Backup *.zip")
    walk.will_choose_file(backup)
    walk.press("Restore from a backup")
    walk.fill({"Passphrase": _PASSPHRASE, "Restore to": str(new_pc / "Nowhere.erosiondesk")})
    walk.sees(f"Village of {walk.ordinance}", "5 cases")
    walk.press("Restore")
    walk.press("OK")
    walk.on("1/1/28")
    assert _visible_records(walk) == before
    walk.press("Backups")
    walk.press("Check the records")
    walk.sees("No problems were found")


def _visible_records(walk):
    records = [walk.on_today()]
    walk.press("Permits")
    records.append(walk.rows())
    walk.press("Fees and ledger")
    walk.tab("Ledger")
    records.append(walk.rows())
    walk.press("Reports")
    walk.tab("Board packet")
    records.append(walk.lines("Packets as presented"))
    walk.open(GRAVEL_PIT)
    records.append(walk.lines("What has happened"))
    walk.tab("Documents")
    records.append(walk.lines("Letters sent"))
    assert all(records)
    return records
