"""Kills a process at a random moment, then checks the office: `python -m tests.kills ROUNDS`."""

import multiprocessing
import os
import shutil
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from decimal import Decimal
from itertools import cycle, islice
from pathlib import Path
from random import Random

from erosiondesk.office import opening
from erosiondesk.office.backups import backup_folder, backups, restoring, verifying
from erosiondesk.office.cases import applications
from erosiondesk.office.cases.applications import Application
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.store import schema
from erosiondesk.store.engine import single_transaction
from tests.imports import run_import
from tests.offices import OfficeMaker, d, dump, noon

SAVES = 12
ROWS = 300
# A forked child starts at once, so that the kill lands in the work and not in Python's start-up.
PROCESSES = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def open_office(path):
    return closing(opening.open_office(path, "Pat", noon("6/10")))


def pay_and_apply(desk, name):
    """One save: a case, its event, a charge, a receipt and a payment."""
    paid = Application(d("6/1"), has_plan=True, fee="cash", amount=Decimal(100))
    return applications.take(desk, CaseDetails(name=name, parties={"applicant": Party(name)}), paid)


def save_cases(path, confirm):
    with open_office(path) as desk:
        for number in range(SAVES):
            pay_and_apply(desk, f"Job {number}")
            confirm()


def import_permits(path, confirm):
    log = path.with_name("log.csv")
    log.write_text(
        "Permit,Owner,Issued\n" + "".join(f"P-{n},Owner {n},5/20/2027\n" for n in range(ROWS))
    )
    with open_office(path) as desk:
        run_import(desk, "permits", log)
        confirm()


def make_backup(path, confirm):
    backups.make(path)
    confirm()


def migrate(path, confirm):
    with open_office(path):
        confirm()


WORK = (save_cases, import_permits, make_backup, migrate)


def _child(work, path, pipe):
    tempfile.tempdir = str(path.parent)
    work(path, lambda: pipe.send(1))


class KillRounds:
    """Runs each kind of work in a child process, on a fresh copy of an office, and kills it."""

    def __init__(self, folder):
        self.folder = folder
        self._durations = {}
        with OfficeMaker(folder).open("waterford") as desk:
            pay_and_apply(desk, "First")
            self.masters = dict.fromkeys(WORK, desk.location) | {
                migrate: self._old_format(desk.location)
            }

    def _old_format(self, current):
        path = self.folder / "old.db"
        path.touch()
        schema.upgrade(path, "0007")
        with single_transaction(path, writes=True, foreign_keys=False) as db:
            db.exec_driver_sql(f"ATTACH '{current}' AS new")
            db.exec_driver_sql(
                "CREATE TEMP VIEW receipts AS "
                "SELECT * FROM new.receipts JOIN new.tenders ON receipt_id = id"
            )
            for table in (
                "settings",
                "cases",
                "parties",
                "case_parties",
                "events",
                "receipts",
                "ledger",
                "audit",
            ):
                source = "temp" if table == "receipts" else "new"
                old, new = (
                    {
                        f'"{c.name}"'
                        for c in db.exec_driver_sql(f"PRAGMA {name}.table_info({table})")
                    }
                    for name in ("main", source)
                )
                names = ", ".join(old & new)
                db.exec_driver_sql(
                    f"INSERT INTO main.{table} ({names}) SELECT {names} FROM {source}.{table}"
                )
            db.exec_driver_sql("UPDATE main.settings SET value = '1' WHERE name = 'derivation'")
        return path

    def kill(self, work, random):
        """Run one round. Return whether the kill came before the work finished."""
        if work not in self._durations:
            self._durations[work] = self._run(work, None)[1]
        return self._run(work, random.uniform(0, self._durations[work]))[0]

    def _run(self, work, kill_after):
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            path = Path(shutil.copy(self.masters[work], Path(folder, "office.db")))
            ours, theirs = PROCESSES.Pipe(duplex=False)
            child = PROCESSES.Process(target=_child, args=(work, path, theirs))
            start = time.monotonic()
            child.start()
            child.join(kill_after)
            child.kill()
            child.join()
            duration = time.monotonic() - start
            confirmed = 0
            while ours.poll():
                confirmed += ours.recv()
            assert child.exitcode != 1
            _check(work, path, confirmed)
            return child.exitcode != 0, duration


def _check(work, path, confirmed):
    backup_files = list(backup_folder.backups_in(backup_folder.folder_of(path)).values())
    with open_office(path) as desk:
        assert verifying.find_problems(desk) == []
        rows = {table: len(found) for table, found in dump(desk).items()}
    if work is save_cases:
        assert rows["cases"] - 1 in (confirmed, confirmed + 1)
    else:
        added = ROWS if work is import_permits else 0
        assert rows["cases"] - 1 in ((added,) if confirmed else (0, added))
    paid = rows["cases"] if work is save_cases else 1
    assert (rows["events"], rows["receipts"], rows["ledger"]) == (rows["cases"], paid, 2 * paid)
    assert backup_files or not confirmed or work is save_cases
    for backup in backup_files:  # Every file named as a backup must be complete.
        copy = path.with_name("restored.db")
        restoring.restore(backup, copy)
        with open_office(copy) as desk:
            assert verifying.find_problems(desk) == []


def main(count):
    random = Random(count)
    interrupted = Counter()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["EROSIONDESK_HOME"] = folder
        rounds = KillRounds(Path(folder))
        for work in islice(cycle(WORK), count):
            interrupted[work.__name__] += rounds.kill(work, random)
    print(f"{count:,} rounds passed. Killed before the work finished: {dict(interrupted)}")


if __name__ == "__main__":
    main(int(sys.argv[1]))
