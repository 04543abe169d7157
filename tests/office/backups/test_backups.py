"""Backups and restores, from either engine to either."""

import io
import shutil
import zipfile
from contextlib import closing
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
import pyzipper

from erosiondesk import municipality
from erosiondesk.cli.main import main
from erosiondesk.law import events as ev
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.office import opening
from erosiondesk.office.backups import backup_folder, backups, restoring, sharing, verifying
from erosiondesk.office.core import blobs
from erosiondesk.office.core.settings import Settings, Village
from erosiondesk.office.documents import documents
from erosiondesk.problems import Refused, SecretNeeded
from erosiondesk.store import copying
from tests.imports import run_import
from tests.offices import CALENDAR, apply, d, dump, noon, record, run_sql, unpermitted

PASSPHRASE = "seven silt fences standing"


def restored(backup, location, passphrase=None):
    restoring.restore(backup, location, passphrase)
    with closing(opening.open_office(location, "Pat")) as desk:
        assert verifying.find_problems(desk) == []
        return dump(desk)


def attach(desk, data):
    with desk.change("Attach") as change:
        change.audit(None, {}, {"File": blobs.store_bytes(change, data)})


def newest(folder):
    return next(iter(backup_folder.backups_in(folder).values()))


def test_one_file_restores_to_a_file_and_to_a_server(demo, tmp_path, request):
    backup = tmp_path / "backup.zip"
    backups.make_file(demo.location, backup)
    assert restored(backup, tmp_path / "new.db") == dump(demo)
    location = request.getfixturevalue("cluster").database()
    assert restored(backup, location) == dump(demo)
    with closing(opening.open_office(location, "Pat", demo.clock)) as desk:
        assert apply(desk) == len(dump(demo)["cases"]) + 1
    with pytest.raises(Refused, match="never overwritten"):
        restoring.restore(backup, location)


def test_an_attachment_is_copied_once_and_is_needed_to_restore(desk, tmp_path):
    attach(desk, bytes(range(256)) * 9000)
    backups.make(desk.location)
    folder = backup_folder.folder_of(desk.location)
    [kept] = folder.glob("Attachments/*")
    first = kept.stat()
    apply(desk)
    assert backups.has_changed(desk)
    backups.make(desk.location)
    assert (kept.stat().st_ino, backups.has_changed(desk)) == (first.st_ino, False)
    assert restored(newest(folder), tmp_path / "new.db") == dump(desk)
    kept.write_bytes(kept.read_bytes()[:100])
    assert "1 attachment" in restoring.restore(newest(folder), tmp_path / "lacking.db")
    backups.make_file(tmp_path / "lacking.db", tmp_path / "lacking.zip")
    assert "no good copy: 1 attachment" in restoring.contents(tmp_path / "lacking.zip")
    backups.make(desk.location)
    assert restored(newest(folder), tmp_path / "repaired.db") == dump(desk)
    shutil.rmtree(kept.parent)
    with pytest.raises(Refused, match="folder Attachments"):
        restoring.restore(newest(folder), tmp_path / "other.db")
    assert not (tmp_path / "other.db").exists()


def test_an_import_is_preceded_by_a_backup(desk, tmp_path):
    before = dump(desk)
    log = tmp_path / "log.csv"
    log.write_text("Permit,Issued\nA-1,1/20/2021\n")
    run_import(desk, "permits", log)
    assert restored(newest(backup_folder.folder_of(desk.location)), tmp_path / "new.db") == before


def test_the_offsite_backup_is_encrypted_and_its_passphrase_is_in_no_file(desk, tmp_path, secrets):
    attach(desk, b"A confidential photograph")
    drive = tmp_path / "drive"
    drive.mkdir()
    backups.set_offsite_folder(desk, drive, PASSPHRASE)
    backups.make(desk.location, offsite_too=True)
    [folder] = drive.iterdir()
    backup = newest(folder)
    assert list(secrets.values()) == [PASSPHRASE]
    for file in (*folder.rglob("*.zip"), backup_folder.folder_of(desk.location) / "shelf.json"):
        assert PASSPHRASE.encode() not in file.read_bytes()
    for file in folder.rglob("*.zip"):
        assert {(p.flag_bits & 1, p.compress_type) for p in zipfile.ZipFile(file).infolist()} == {
            (1, 99)
        }
    assert (
        pyzipper.AESZipFile(backup).read("office.sqlite", PASSPHRASE.encode()).startswith(b"SQLite")
    )
    for wrong in (None, "another phrase"):
        with pytest.raises(SecretNeeded):
            restoring.restore(backup, tmp_path / "new.db", wrong)
    assert restored(backup, tmp_path / "new.db", PASSPHRASE) == dump(desk)


def test_a_missing_drive_is_reported_and_blocks_nothing(desk, tmp_path):
    drive = tmp_path / "drive"
    drive.mkdir()
    backups.set_offsite_folder(desk, drive, None)
    drive.rmdir()
    backups.make(desk.location, offsite_too=True)
    assert "Is the drive plugged in?" in backup_folder.read_status(desk.location).offsite_error
    assert backup_folder.describe_status(desk.location, datetime.now()) == (
        "Backed up today, but not off-site",
        True,
    )
    assert not drive.exists()
    drive.mkdir()
    backups.make(desk.location, offsite_too=True)
    assert backup_folder.describe_status(desk.location, datetime.now()) == (
        "Backed up today",
        False,
    )
    assert backup_folder.describe_status(desk.location, datetime.now() + timedelta(5)) == (
        "Backed up 5 days ago",
        True,
    )


@pytest.mark.parametrize("text", [b"1 Elm St", b"A site plan"], ids=["records", "attachment"])
def test_a_backup_altered_inside_a_valid_zip_fails_its_hash_check(offices, tmp_path, text):
    with offices.open("waterford") as desk:
        apply(desk)
        attach(desk, b"A site plan")
        backup = tmp_path / "backup.zip"
        backups.make_file(desk.location, backup)
    altered = tmp_path / "altered.zip"
    with zipfile.ZipFile(backup) as original, zipfile.ZipFile(altered, "w") as copy:
        for name in original.namelist():
            copy.writestr(name, original.read(name).replace(text, text.upper()))
    with pytest.raises(Refused, match="cut off or damaged"):
        restoring.restore(altered, tmp_path / "new.db")
    assert not (tmp_path / "new.db").exists()


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b[:900] + bytes(50) + b[950:], lambda b: b""]
)
def test_restoring_a_damaged_backup_changes_nothing(offices, tmp_path, damage):
    with offices.open("waterford") as desk:
        backup = tmp_path / "backup.zip"
        backups.make_file(desk.location, backup)
    backup.write_bytes(damage(backup.read_bytes()))
    before = {path: path.is_file() and path.read_bytes() for path in desk.location.parent.iterdir()}
    with pytest.raises(Refused, match="cut off or damaged"):
        restoring.restore(backup, desk.location, replace_existing=True)
    assert {
        path: path.is_file() and path.read_bytes() for path in desk.location.parent.iterdir()
    } == before


@pytest.mark.parametrize("value", ["'{'", "CAST(x'ff' AS TEXT)"])
def test_an_office_with_damaged_settings_is_not_backed_up_but_can_be_restored(offices, value):
    with offices.open("waterford") as desk:
        for _ in range(10):
            backups.make(desk.location)
        run_sql(desk, f"UPDATE settings SET value = {value} WHERE name = 'pack'")
    *_, oldest = backup_folder.backups_in(backup_folder.folder_of(desk.location)).values()
    assert opening.open_if_ready(desk.location, "Pat") is None
    with pytest.raises(Refused, match="damaged"):
        backups.make(desk.location)
    for _ in range(2):
        assert "set aside" in restoring.restore(oldest, desk.location, replace_existing=True)
    assert (oldest.exists(), backup_folder.read_status(desk.location).last_change) == (True, 0)


def test_backups_are_thinned_by_day_week_and_month():
    twice_a_day = [datetime(2027, 12, 31, 17) - n * timedelta(hours=12) for n in range(730)]
    kept = {when.strftime("%m/%d %H") for when in backup_folder.to_keep(twice_a_day, datetime.max)}
    assert {"12/27 05", "12/18 17", "10/10 17", "01/31 17"} <= kept
    assert not kept & {"12/26 05", "12/17 17", "10/03 17", "01/30 17"}
    assert len(kept) == 10 + 9 + 10 + 10  # October 31 ends both a week and a month


@pytest.mark.parametrize(
    ("tampering", "message"),
    [
        (
            "UPDATE deadline_rows SET due_day = '2031-01-01' WHERE case_id = 35",
            "(deadline_rows)",
        ),
        ("DELETE FROM case_rows WHERE case_id = 2", "(case_rows)"),
        (
            "INSERT INTO receipts (number, number_key, day, booked, amount) "
            "VALUES ('X', 'x', '2027-01-01', '2027-01-01', 100)",
            "Receipt X is for $1.00",
        ),
        (
            "INSERT INTO events (case_id, position, kind, day, details, irregular_because, "
            "is_void, reason, entered_by, entered_at) "
            "VALUES (1, 999, 'closed', '2027-01-01', '{}', '', false, '', 'x', '2001-01-01')",
            "Nothing in the audit trail matches",
        ),
        ("INSERT INTO contents (sha256, size) VALUES ('abc', 1)", "has changed since it was saved"),
    ],
)
def test_verify_finds_direct_changes_to_the_database(demo, tampering, message):
    run_sql(demo, tampering)
    assert any(message in problem for problem in verifying.find_problems(demo))


def test_the_backup_restore_and_verify_commands(
    desk, engine, tmp_path, monkeypatch, capsys, no_keyring
):
    def run(*args):
        monkeypatch.setattr(
            "sys.stdin", io.StringIO(f"{desk.location.password}\n" if engine else "")
        )
        return main([str(arg) for arg in args])

    apply(desk)
    backup = tmp_path / "backup"
    new = tmp_path / "new.db"
    assert run("backup", "--db", desk.location, "--out", backup) == 0
    assert [run("restore", backup, "--db", new) for _ in range(2)] == [0, 1]
    assert run("verify", "--db", new) == 0
    workbook = tmp_path / "list.xlsx"
    zipfile.ZipFile(workbook, "w").close()
    assert [run("backup", "--db", new, "--out", out) for out in (new, workbook, backup)] == [
        1,
        1,
        0,
    ]
    assert "1 case, 1 event" in capsys.readouterr().out
    on_table = " ON events" if engine else ""
    run_sql(desk, f"DROP TRIGGER events_no_delete{on_table}")
    assert run("verify", "--db", desk.location) == 1
    assert "no longer guarded" in capsys.readouterr().err


def test_a_save_need_not_wait_for_a_snapshots_indexes(offices, tmp_path):
    with offices.open("waterford") as desk:

        def save_near_the_end(done, total):
            if done == total - 1:
                apply(desk)

        copying.snapshot(desk.location, tmp_path / "snapshot", save_near_the_end)
        assert len(dump(desk)["cases"]) == 1
    with closing(opening.open_office(tmp_path / "snapshot", "Pat")) as copy:
        assert (dump(copy)["cases"], verifying.find_problems(copy)) == ([], [])


def test_a_new_office_leaves_alone_the_backups_of_one_that_had_its_name(tmp_path):
    path = tmp_path / "Office.erosiondesk"
    settings = Settings(Village("Village of Test"), load_pack("waterford"), CALENDAR)
    opening.create(path, settings, "Pat").close()
    backups.set_offsite_folder(desk := opening.open_office(path, "Pat"), tmp_path, None)
    desk.close()
    backups.make(path)
    path.rename(tmp_path / "Old.erosiondesk")
    opening.create(path, settings, "Pat").close()
    assert (backups.last_good(path), backup_folder.read_status(path).offsite_folder) == (None, "")
    assert backup_folder.backups_in(tmp_path / "Office.erosiondesk backups, earlier office 1")


def test_a_lost_attachment_is_not_saved_empty_and_can_be_attached_again(desk, tmp_path):
    case_id = apply(desk)
    (plan := tmp_path / "plan.txt").write_text("The plan")
    documents.attach(desk, case_id, [plan])
    backups.make(desk.location)
    folder = backup_folder.folder_of(desk.location)
    next((folder / "Attachments").glob("*.zip")).unlink()
    restoring.restore(next(folder.glob("Backup*")), tmp_path / "restored")
    with closing(opening.open_office(tmp_path / "restored", "Pat", desk.clock)) as restored:
        [document] = documents.of_case(restored, case_id)
        with pytest.raises(Refused, match="attach it again"):
            documents.save_copy(restored, document, tmp_path / "copy.txt")
        documents.attach(restored, case_id, [plan])
        documents.save_copy(restored, document, tmp_path / "copy.txt")
    assert (tmp_path / "copy.txt").read_text() == "The plan"


@pytest.mark.sqlite_only
def test_a_renamed_office_asks_for_its_off_site_folder_again(desk, tmp_path):
    backups.set_offsite_folder(desk, tmp_path, None)
    renamed = shutil.copy(desk.location, tmp_path / "Renamed.erosiondesk")
    with closing(opening.open_office(renamed, "Clerk")) as moved:

        def status():
            backups.make(renamed)
            wanted = moved.settings.wants_offsite
            return backup_folder.describe_status(renamed, datetime.now(), wants_offsite=wanted)

        assert status() == ("Backed up today, but the off-site folder must be chosen again", True)
        backups.set_offsite_folder(moved, None, None)
        assert status() == ("Backed up today", False)


def test_a_town_is_backed_up_from_the_command_line(tmp_path):
    office = str(tmp_path / "town.erosiondesk")
    assert main(["init", office, "--ordinance", "waterford", "--kind", "town"]) == 0
    with closing(opening.open_office(Path(office), "Pat", noon("6/10"))) as town:
        work = ev.VillageWork(on=d("4/10"), amount=Decimal(500))
        record(
            town,
            unpermitted(town, "4/1"),
            work,
            ev.BillSent(on=d("4/11"), pay_by=d("5/11")),
            because="So",
        )
    municipality.use("village")
    assert main(["backup", "--db", office, "--out", str(tmp_path / "town.zip")]) == 0


@pytest.mark.sqlite_only
def test_an_office_that_is_restored_over_another_does_not_take_its_backups(desk, tmp_path):
    other = tmp_path / "other.erosiondesk"
    assert main(["init", str(other), "--ordinance", "grantsburg"]) == 0
    backups.make_file(other, tmp_path / "other.zip")
    backups.make(desk.location)
    desk.close()
    restoring.restore(tmp_path / "other.zip", desk.location, replace_existing=True)
    assert backups.last_good(desk.location) is None


@pytest.mark.sqlite_only
def test_a_windows_account_has_one_role_however_it_is_capitalized(desk):
    sharing.set_role(desk, "JSmith", "clerk")
    sharing.set_role(desk, "jsmith", "read_only")
    assert desk.settings.staff == {"JSmith": "read_only"}


def test_a_file_that_is_only_named_like_a_backup_is_not_one(tmp_path):
    for ending in (" 09.30.00", "", " 09.31", "T09.32.00", " 09.33.00 (2)"):
        (tmp_path / f"Backup 2027-06-10{ending}.zip").touch()
    assert list(backup_folder.backups_in(tmp_path)) == [datetime(2027, 6, 10, 9, 30)]
