"""Backups, restores and the shared server, from the window."""

import csv
import subprocess
import sys
import threading
from contextlib import closing
from datetime import datetime, timedelta

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from erosiondesk.gui.routes import ScreenId
from erosiondesk.gui.shell import self_test
from erosiondesk.gui.shell.one_window import OneWindow
from erosiondesk.gui.shell.session import Session
from erosiondesk.office import opening
from erosiondesk.office.backups import backup_folder, backups, restoring
from erosiondesk.office.cases import cases
from tests import postgres
from tests.letters import text_of
from tests.offices import apply, dump

PHRASE = "seven silt fences standing"


def backups_of(desk):
    return list(backup_folder.backups_in(backup_folder.folder_of(desk.location)).values())


def test_backups_are_made_daily_and_on_closing_after_changes(clerk, desk):
    clerk.session = Session(backs_up=True)
    clerk.sit_at(desk)
    clerk.bot.waitUntil(lambda: "Backed up today" in clerk.text(), timeout=30_000)
    clerk.session.close()
    assert len(backups_of(desk)) == 1
    clerk.sit_at(desk)
    apply(desk)
    clerk.session.close()
    assert ["1 case" in restoring.contents(each) for each in backups_of(desk)] == [True, False]


def test_the_window_complains_of_an_old_backup_and_a_synced_folder(clerk, desk, tmp_path):
    (folder := tmp_path / "OneDrive").mkdir()
    (path := folder / "office.db").write_bytes(desk.location.read_bytes())
    backup_folder.folder_of(path).mkdir()
    backups.make_file(
        path,
        backup_folder.folder_of(path)
        / (datetime.now() - timedelta(9)).strftime(backup_folder.NAME),
    )
    clerk.session.start(path)
    assert "Backed up 9 days ago. See Backups." in clerk.text()
    assert "in a synced folder" in clerk.text()


def test_an_encrypted_backup_restores_an_office_that_will_not_open(
    clerk, desk, tmp_path, no_keyring
):
    apply(desk)
    (drive := tmp_path / "drive").mkdir()
    clerk.sit_at(desk)
    clerk.press("Backups")
    clerk.press("Off-site backup…")
    clerk.submit(
        {
            "Folder": str(drive),
            "Encrypt the backups": True,
            "Passphrase": PHRASE,
            "Passphrase again": PHRASE,
        }
    )
    assert PHRASE in text_of(clerk.field("Preview").pdf)
    clerk.press("Close")
    clerk.fill({"Passphrase": "not the right one"})
    clerk.press("Back up")
    assert "not the passphrase on the recovery sheet" in clerk.text()
    clerk.submit({"Passphrase": PHRASE})
    [backup] = drive.glob("*/Backup *.zip")

    desk.close()
    desk.location.write_bytes(damaged := desk.location.read_bytes()[:20_000])
    clerk.session.start(desk.location)
    clerk.wait()
    assert "Restore it from a backup" in clerk.text()
    clerk.will_choose_file(backup)
    clerk.press("Restore from a backup")
    clerk.fill({"Passphrase": "not the right one"})
    clerk.press("Restore")
    assert "not the passphrase" in clerk.text()
    assert desk.location.read_bytes() == damaged
    clerk.fill({"Passphrase": PHRASE})
    assert "1 case, 1 event" in clerk.text()
    clerk.press("Restore")
    assert cases.get(clerk.window.desk, 1).details.address == "1 Elm St"
    [aside] = desk.location.parent.glob(f"{desk.location.stem} (set aside*.db")
    assert aside.read_bytes() == damaged


def test_a_full_disk_leaves_the_form_as_it_was_filled(clerk, desk):
    def allow(pages):
        with desk.read() as db:
            db.exec_driver_sql(f"PRAGMA max_page_count = {pages}")

    clerk.sit_at(desk)
    clerk.press("New application")
    clerk.fill({"Site address": "4 Mill St", "The work": "Grading. " * 2000})
    allow(1)
    clerk.press("Take the application")
    assert "the disk is full" in clerk.text()
    allow(1_000_000)
    clerk.submit()
    assert cases.get(desk, 1).details.address == "4 Mill St"


def test_the_hand_over_folder(clerk, demo, tmp_path):
    clerk.sit_at(demo)
    clerk.press("Backups")
    clerk.will_choose_file(folder := tmp_path / "Hand-over")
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
    clerk.sit_at(desk)
    clerk.press("Backups")
    clerk.tab("Audit trail")
    assert len(clerk.rows()) == 5
    clerk.fill({"Person": "Lee"})
    assert {(row[1], row[2]) for row in clerk.rows()} == {("Lee", "EC-2027-002")}
    clerk.fill({"Person": "Anyone", "Case number": "2027-001", "Through": "6/10"})
    assert "Site address: 1 Elm St" in clerk.rows()[1][4]
    clerk.fill({"Through": "6/9"})
    assert clerk.rows() == []


def test_moving_to_a_server_and_working_there(clerk, demo, cluster, secrets):
    place, before = cluster.database(), dump(demo)
    clerk.sit_at(demo)
    clerk.window.move_to_server.trigger()
    login = {"Your login": "pat", "Password": postgres.PASSWORD, "Encryption": "Used if"}
    clerk.fill({"Server": place.host, "Port": str(place.port), "Database": place.name} | login)
    clerk.press("Move the office")
    clerk.press("OK")
    shared = clerk.window.desk
    shared.clock = demo.clock
    assert (dump(shared), demo.location.exists()) == (before, False)
    assert secrets == {str(shared.location): postgres.PASSWORD}
    clerk.press("Backups")
    clerk.tab("People")
    clerk.press("Add a person…")
    clerk.submit({"Login": "lee", "Role": "Inspector", "Password": "a long password"})
    assert "lee · Inspector" in clerk.lines("Who may use the office")

    clerk.press("Permits")
    with closing(opening.open_office(place, "", demo.clock)) as colleague:
        apply(colleague, "6/10", applicant="Newly Come")
    clerk.bot.waitUntil(lambda: any("Newly Come" in row for row in clerk.rows()), timeout=30_000)

    clerk.press("New application")
    clerk.fill({"Site address": "4 Mill St"})
    cluster.stop()
    try:
        clerk.press("Take the application")
        assert "cannot be reached" in clerk.text()
    finally:
        cluster.start()
    clerk.submit()
    assert dump(shared)["cases"][-1].address == "4 Mill St"


def test_every_screen_opens_on_a_server(qapp, offices, cluster, tmp_path):
    with offices.open("waterford", demo=True, cluster=cluster) as desk:
        seen = []
        self_test.look_at_everything(qapp, desk, tmp_path, None, seen.append)
        assert {"today", "charts", "backups-audit-trail", "form-restore"} <= set(seen)


def test_a_second_start_raises_the_open_window(qtbot, desk):
    wanted = []
    with closing(OneWindow(wanted.append)):
        second = subprocess.Popen([sys.executable, "-m", "erosiondesk", str(desk.location)])
        try:
            qtbot.waitUntil(lambda: bool(wanted) and second.poll() is not None, timeout=30_000)
        finally:
            second.kill()
    assert (wanted, second.returncode) == ([desk.location], 0)


def test_the_daily_backup_leaves_the_window_in_use_and_closing_waits_for_it(
    clerk, desk, monkeypatch
):
    may_finish, make = threading.Event(), backups.make
    monkeypatch.setattr(backups, "make", lambda *a, **k: may_finish.wait(30) and make(*a, **k))
    clerk.sit_at(desk)
    window = clerk.window
    window.backup_scheduler.start()
    window.backup_scheduler.keep_up()
    try:
        place = window.buttons[ScreenId.PERMITS]
        middle = place.mapTo(window, place.rect().center())
        QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=middle)
        assert "Permits" in window.title.text()
        assert not window.close()
    finally:
        may_finish.set()
    clerk.bot.waitUntil(window.isHidden, timeout=30_000)
    assert len(backups_of(desk)) == 1


def test_a_second_place_chosen_during_the_daily_backup_is_kept(clerk, desk, tmp_path, monkeypatch):
    has_read, may_finish, write = threading.Event(), threading.Event(), backup_folder.write_status

    def write_when_told(*args):
        if not has_read.is_set():
            has_read.set()
            may_finish.wait(30)
        write(*args)

    monkeypatch.setattr(backup_folder, "write_status", write_when_told)
    (drive := tmp_path / "drive").mkdir()
    clerk.sit_at(desk)
    clerk.press("Backups")
    clerk.press("Off-site backup…")
    clerk.fill({"Folder": str(drive)})
    clerk.window.backup_scheduler.back_up(quietly=True)
    assert has_read.wait(30)
    clerk.front.save_button.click()
    may_finish.set()
    clerk.wait()
    assert backup_folder.read_status(desk.location).offsite_folder.startswith(str(drive))
