"""The Backups screen: backups, restores, the full export and the audit trail."""

import csv
import threading
from datetime import datetime, timedelta

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from erosiondesk.gui.shell.session import Session
from erosiondesk.office.backups import backup_folder, backups, restoring
from erosiondesk.office.cases import cases
from tests.letters import text_of
from tests.offices import apply, dump

PASSPHRASE = "seven silt fences standing"


def backups_of(desk):
    return list(backup_folder.backups_in(backup_folder.folder_of(desk.location)).values())


def test_backups_are_made_daily_and_on_closing_after_changes(clerk, desk):
    clerk.session = Session(backs_up=True)
    clerk.open_office(desk)
    clerk.bot.waitUntil(lambda: "Backed up today" in clerk.text(), timeout=30_000)
    clerk.session.close()
    assert len(backups_of(desk)) == 1
    clerk.open_office(desk)
    apply(desk)
    clerk.session.close()
    assert ["1 case" in restoring.contents(each) for each in backups_of(desk)] == [True, False]


def test_the_window_warns_of_an_old_backup_and_a_synced_folder(clerk, desk, tmp_path):
    folder = tmp_path / "OneDrive"
    folder.mkdir()
    path = folder / "office.db"
    path.write_bytes(desk.location.read_bytes())
    backup_folder.folder_of(path).mkdir()
    backups.make_file(
        path,
        backup_folder.folder_of(path)
        / (datetime.now() - timedelta(9)).strftime(backup_folder.NAME),
    )
    clerk.session.start(path)
    clerk.wait()
    assert "Backed up 9 days ago. See Backups." in clerk.text()
    assert "in a synced folder" in clerk.text()


def test_an_encrypted_backup_restores_an_office_that_will_not_open(
    clerk, desk, tmp_path, no_keyring
):
    apply(desk)
    drive = tmp_path / "drive"
    drive.mkdir()
    clerk.open_office(desk)
    clerk.press("Backups")
    clerk.press("Off-site backup…")
    clerk.submit(
        {
            "Folder": str(drive),
            "Encrypt the backups": True,
            "Passphrase": PASSPHRASE,
            "Passphrase again": PASSPHRASE,
        }
    )
    assert PASSPHRASE in text_of(clerk.field("Preview").pdf)
    clerk.press("Close")
    clerk.fill({"Passphrase": "not the right one"})
    clerk.press("Back up")
    assert "not the passphrase on the recovery sheet" in clerk.text()
    clerk.submit({"Passphrase": PASSPHRASE})
    [backup] = drive.glob("*/Backup *.zip")

    desk.close()
    damaged = desk.location.read_bytes()[:20_000]
    desk.location.write_bytes(damaged)
    clerk.session.start(desk.location)
    clerk.wait()
    assert "Restore it from a backup" in clerk.text()
    clerk.will_choose_file(backup)
    clerk.press("Restore from a backup")
    clerk.fill({"Passphrase": "not the right one"})
    clerk.press("Restore")
    assert "not the passphrase" in clerk.text()
    assert desk.location.read_bytes() == damaged
    clerk.fill({"Passphrase": PASSPHRASE})
    assert "1 case, 1 event" in clerk.text()
    clerk.press("Restore")
    assert cases.get(clerk.window.desk, 1).details.address == "1 Elm St"
    [set_aside] = desk.location.parent.glob(f"{desk.location.stem} (set aside*.db")
    assert set_aside.read_bytes() == damaged


def test_export_everything_writes_the_handover_folder(clerk, demo, tmp_path):
    clerk.open_office(demo)
    clerk.press("Backups")
    folder = tmp_path / "Hand-over"
    clerk.will_choose_file(folder)
    clerk.press("Export everything…")
    rows = dump(demo)
    with (folder / "Tables" / "ledger.csv").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == len(rows["ledger"])
    files = len(rows["documents"]) + len(rows["letters"]) + 2 * len(rows["packets"])
    assert len(list(folder.glob("Documents/*/*"))) == files > 0
    assert "Restore from a backup" in text_of((folder / "Read this first.pdf").read_bytes())
    assert "Sample Creek" in restoring.contents(folder / "Backup.zip")


def test_the_audit_trail_is_filtered_by_person_date_and_case(clerk, desk):
    apply(desk)
    desk.user = "Lee"
    apply(desk)
    clerk.open_office(desk)
    clerk.press("Backups")
    clerk.tab("Audit trail")
    assert len(clerk.rows()) == 5
    clerk.fill({"Person": "Lee"})
    assert {(row[1], row[2]) for row in clerk.rows()} == {("Lee", "EC-2027-002")}
    clerk.fill({"Person": "Anyone", "Case number": "2027-001", "Through": "6/10"})
    assert "Site address: 1 Elm St" in clerk.rows()[1][4]
    clerk.fill({"Through": "6/9"})
    assert clerk.rows() == []


def test_the_window_is_usable_during_the_daily_backup_and_closing_waits_for_it(
    clerk, desk, monkeypatch
):
    may_finish = threading.Event()
    make = backups.make

    def make_when_told(*args, **kwargs):
        assert may_finish.wait(30)
        return make(*args, **kwargs)

    monkeypatch.setattr(backups, "make", make_when_told)
    clerk.open_office(desk)
    window = clerk.window
    window.backup_scheduler.start()
    window.backup_scheduler.poll()
    try:
        button = clerk.button("Permits")
        middle = button.mapTo(window, button.rect().center())
        QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=middle)
        assert "Permits" in window.title.text()
        assert not window.close()
    finally:
        may_finish.set()
    clerk.bot.waitUntil(window.isHidden, timeout=30_000)
    assert len(backups_of(desk)) == 1


def test_an_offsite_folder_chosen_during_the_daily_backup_is_kept(
    clerk, desk, tmp_path, monkeypatch
):
    has_read = threading.Event()
    may_finish = threading.Event()
    write = backup_folder.write_status

    def write_when_told(*args):
        if not has_read.is_set():
            has_read.set()
            may_finish.wait(30)
        write(*args)

    monkeypatch.setattr(backup_folder, "write_status", write_when_told)
    drive = tmp_path / "drive"
    drive.mkdir()
    clerk.open_office(desk)
    clerk.press("Backups")
    clerk.press("Off-site backup…")
    clerk.fill({"Folder": str(drive)})
    clerk.window.backup_scheduler.back_up(quietly=True)
    assert has_read.wait(30)
    clerk.front.save_button.click()
    may_finish.set()
    clerk.wait()
    assert backup_folder.read_status(desk.location).offsite_folder.startswith(str(drive))
