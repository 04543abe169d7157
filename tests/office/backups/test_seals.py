"""The hash chain: an outside edit is noticed, named, and never backed up as good."""

import shutil
from contextlib import closing

import msgspec
import pytest

from erosiondesk.cli.main import main
from erosiondesk.office import opening
from erosiondesk.office.backups import (
    accepting,
    audit_trail,
    backup_folder,
    backups,
    restoring,
    verifying,
)
from erosiondesk.office.cases import cases
from erosiondesk.problems import Damaged, Refused
from erosiondesk.store import guards
from erosiondesk.store import tables as t
from erosiondesk.store.engine import single_transaction
from erosiondesk.store.seals import chain
from erosiondesk.store.seals.row_hashes import SEALED
from tests import bit_flips
from tests.offices import apply, dump, noon, run_sql


def tamper(desk, *statements):
    """Run SQL as someone with a database tool would, and put the guards back afterward."""
    with single_transaction(desk.location, writes=True, foreign_keys=False) as db:
        for name, (table, _) in guards.installed(db).items():
            guards.remove(db, name, table)
        for statement in statements:
            db.exec_driver_sql(statement)
        for guard in guards.expected(db):
            guards.install(db, guard)


def good_backups(desk):
    return backup_folder.backups_in(backup_folder.folder_of(desk.location))


def faults_of(desk):
    return "\n".join(verifying.find_problems(desk))


def test_cutting_a_charge_its_payment_and_its_receipt_alike_names_each_with_its_case(demo):
    rows = dump(demo)
    paid = next(r for r in rows["ledger"] if r.kind == "fee_paid" and r.amount > 50)
    number = cases.get(demo, paid.case_id).details.number
    tamper(
        demo,
        f"UPDATE ledger SET amount = amount - 5000, owed = owed - 5000 "
        f"WHERE case_id = {paid.case_id} AND position = {paid.charge}",
        f"UPDATE ledger SET amount = amount - 5000, owed = owed + 5000, cash = cash - 5000 "
        f"WHERE id = {paid.id}",
        f"UPDATE receipts SET amount = amount - 5000 WHERE id = {paid.receipt}",
    )
    faults = [each for each in verifying.find_problems(demo) if "outside ErosionDesk" in each]
    assert len(faults) == 3
    assert all(number in each for each in faults)
    assert f"a receipt (receipts {paid.receipt}) was changed" in "".join(faults)


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE events SET day = '2027-01-04' WHERE id = 1", "an event (events 1) was changed"),
        ("UPDATE events SET kind = 'nonsense' WHERE id = 1", "its records cannot be read"),
        ("UPDATE audit SET who = 'Lee' WHERE id = 3", "(audit 3) was changed"),
        ("DELETE FROM audit WHERE id = 3", "(audit 3) was removed"),
        ("DELETE FROM documents WHERE photo_number = 1", "a document (documents "),
        ("DELETE FROM rain", "The office: a rain reading"),
        ("UPDATE cases SET is_undone = true WHERE id = 1", "the case itself (cases 1) was changed"),
        ("UPDATE parties SET address = 'Elsewhere' WHERE id = 1", "a party (parties 1)"),
        ("UPDATE settings SET value = '{' WHERE name = 'wording'", "(settings wording)"),
        (
            "INSERT INTO reminders (id, due, text, added_on) VALUES (900, '2027-07-01', 'x', "
            "'2027-06-01')",
            "a reminder (reminders 900) was added",
        ),
        ("DELETE FROM seals WHERE number = 2", "missing between seal 1 and seal 3"),
        ("UPDATE seals SET made_at = '2020-01-01' WHERE number = 2", "Seal 2 has been altered"),
        ("DELETE FROM seals", "The first seal is missing"),
        ("DELETE FROM deadline_rows", "does not follow from its records (deadline_rows)"),
        ("UPDATE receipts SET amount = 1 WHERE id = 1", "It now reads: R-"),
        ("DROP TABLE reminders", "The table reminders is missing"),
        ("DROP INDEX ix_events_case_id", "The index ix_events_case_id is missing"),
        ("ALTER TABLE rain ADD COLUMN extra TEXT", "of the table rain have been changed"),
    ],
)
def test_an_outside_edit_is_named_and_is_not_backed_up_as_good(demo, statement, fault):
    tamper(demo, statement)
    assert fault in faults_of(demo)
    with pytest.raises(Damaged):
        backups.make(demo.location)
    assert good_backups(demo) == {}
    assert backup_folder.read_status(demo.location).is_damaged


@pytest.mark.sqlite_only
def test_every_table_that_is_not_derived_is_sealed(demo):
    unsealed = set(t.metadata.sorted_tables) - {*SEALED, *t.DERIVED}
    assert unsealed == {t.seals, t.content_chunks}
    filled = [table.name for table in SEALED if dump(demo)[table.name]]
    tamper(demo, *(f"DELETE FROM {name}" for name in filled if name != "settings"))
    faults = faults_of(demo)
    assert [name for name in filled if f"({name} " not in faults] == ["settings"]


@pytest.mark.sqlite_only
def test_replacing_a_receipt_or_emptying_a_guard_is_noticed(demo):
    columns = "id, number, number_key, day, booked, amount"
    changed = f"SELECT {columns} + 1 FROM receipts WHERE id = 1"
    tamper(demo, f"REPLACE INTO receipts ({columns}) {changed}")
    run_sql(demo, "DROP TRIGGER ledger_no_update")
    run_sql(demo, "CREATE TRIGGER ledger_no_update BEFORE UPDATE ON ledger BEGIN SELECT 1; END")
    run_sql(demo, "CREATE TRIGGER mine AFTER INSERT ON rain BEGIN SELECT 1; END")
    faults = faults_of(demo)
    assert "(receipts 1) was changed" in faults
    assert "The table ledger is no longer guarded" in faults
    assert "has a trigger, mine," in faults


def test_a_later_edit_in_the_program_does_not_seal_an_outside_one(desk):
    case_id = apply(desk)
    tamper(desk, "UPDATE cases SET description = 'Slipped in'")
    case = cases.get(desk, case_id)
    cases.edit(desk, case, msgspec.structs.replace(case.details, name="Renamed"))
    assert verifying.find_problems(desk) == [
        "EC-2027-001: the case itself (cases 1) was changed outside ErosionDesk."
    ]


def test_a_rewritten_chain_is_caught_against_the_backups(desk, tmp_path):
    apply(desk)
    backups.make(desk.location)
    backups.make_file(desk.location, tmp_path / "auditors.zip")
    assert verifying.compare_with(desk, tmp_path / "auditors.zip") == []
    tamper(desk, "UPDATE audit SET who = 'Lee'", "DELETE FROM seals")
    with single_transaction(desk.location, writes=True) as db:
        chain.add_baseline(db, "")
    assert "The history no longer includes the backup of" in faults_of(desk)
    with pytest.raises(Damaged, match="rewritten"):
        backups.make(desk.location)
    shutil.rmtree(backup_folder.folder_of(desk.location))
    [fault] = verifying.compare_with(desk, tmp_path / "auditors.zip")
    assert "does not include the backup" in fault


@pytest.mark.sqlite_only
def test_restoring_an_earlier_backup_is_no_fault_but_copying_an_old_file_back_is(desk, tmp_path):
    path = desk.location
    backups.make_file(path, tmp_path / "empty.zip")
    old_file = path.read_bytes()
    apply(desk)
    desk.close()
    restoring.restore(tmp_path / "empty.zip", path, replace_existing=True)
    with closing(opening.open_office(path, "Pat", noon("6/10"))) as restored:
        assert verifying.find_problems(restored) == []
        assert "was restored from the backup of" in verifying.history_notes(restored)[-1]
        backups.make(path)
    path.write_bytes(old_file)
    assert "replaced by an older copy" in faults_of(desk)


def test_a_clerk_can_keep_records_that_have_faults_and_that_is_never_forgotten(desk):
    apply(desk)
    backups.make(desk.location)
    tamper(desk, "UPDATE cases SET name = 'Slipped in'", "DROP INDEX ix_events_case_id")
    run_sql(desk, "DROP TRIGGER audit_no_update" + " ON audit" * ("@" in str(desk.location)))
    with pytest.raises(Damaged):
        backups.make(desk.location)
    [copy] = backup_folder.folder_of(desk.location).glob("Damaged *.zip")
    assert "Its records had" in restoring.contents(copy)
    assert backups.last_good(desk.location)[1] != copy

    accepting.accept(desk, "Checked against the paper file")
    apply(desk)
    assert verifying.find_problems(desk) == []
    backups.make(desk.location)
    assert len(good_backups(desk)) == 2
    assert "Pat kept the records in spite of 4 faults" in verifying.history_notes(desk)[-1]
    kept = audit_trail.history(desk, None)[0]
    assert "(cases 1) was changed" in kept.summary
    assert kept.reason == "Checked against the paper file"
    tamper(desk, "DELETE FROM seals WHERE number = 1")
    assert "a seal (seals 1) was removed" in faults_of(desk)


def test_records_that_cannot_be_read_cannot_be_kept(desk):
    apply(desk)
    tamper(desk, "UPDATE events SET kind = 'nonsense'")
    with pytest.raises(Refused, match="Restore a backup"):
        accepting.accept(desk, "Hoping")
    with pytest.raises(Damaged, match="Check the records"):
        cases.get(desk, 1)


@pytest.mark.sqlite_only
def test_verify_lists_the_faults_of_an_office_that_will_not_open(desk, capsys):
    apply(desk)
    tamper(desk, "UPDATE settings SET value = '{' WHERE name = 'pack'", "DELETE FROM events")
    assert main(["verify", "--db", str(desk.location)]) == 1
    said = capsys.readouterr().err
    assert "(settings pack) was changed" in said
    assert "EC-2027-001: an event (events 1) was removed" in said


@pytest.mark.sqlite_only
def test_no_bit_flip_that_changes_a_record_goes_unnoticed(demo, tmp_path):
    outcomes = bit_flips.run(demo.location, tmp_path, 12)
    assert outcomes["changed a record"] > 0
    assert outcomes["missed by verify"] == outcomes["backed up as good"] == 0
