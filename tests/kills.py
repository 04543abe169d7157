"""Killing a process at a random moment. `python -m tests.kills 1000` does that many rounds."""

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
from erosiondesk.store.engine import once
from tests.imports import imported
from tests.offices import OfficeMaker, d, dump, noon

SAVES, ROWS = 12, 300
# A forked child starts at once, so that the kill lands in the work and not in Python's start-up.
PROCESSES = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def office(path):
    return closing(opening.open_office(path, "Pat", noon("6/10")))


def pay_and_apply(desk, name):
    """One save: a case, its event, a charge, a receipt and a payment."""
    paid = Application(d("6/1"), has_plan=True, fee="cash", amount=Decimal(100))
    return applications.take(desk, CaseDetails(name=name, parties={"applicant": Party(name)}), paid)


def saves(path, confirm):
    with office(path) as desk:
        for number in range(SAVES):
            pay_and_apply(desk, f"Job {number}")
            confirm()


def an_import(path, confirm):
    (log := path.with_name("log.csv")).write_text(
        "Permit,Owner,Issued\n" + "".join(f"P-{n},Owner {n},5/20/2027\n" for n in range(ROWS))
    )
    with office(path) as desk:
        imported(desk, "permits", log)
        confirm()


def a_backup(path, confirm):
    backups.make(path)
    confirm()


def a_migration(path, confirm):
    with office(path):
        confirm()


WORK = (saves, an_import, a_backup, a_migration)


def _child(work, path, pipe):
    tempfile.tempdir = str(path.parent)
    work(path, lambda: pipe.send(1))


class Rounds:
    def __init__(self, folder):
        self.folder, self._took = folder, {}
        with OfficeMaker(folder).open("waterford") as desk:
            pay_and_apply(desk, "First")
            self.masters = dict.fromkeys(WORK, desk.location) | {
                a_migration: self._old_format(desk.location)
            }

    def _old_format(self, current):
        (path := self.folder / "old.db").touch()
        schema.upgrade(path, "0003")
        with once(path, writes=True, foreign_keys=False) as db:
            db.exec_driver_sql(f"ATTACH '{current}' AS new")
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
                names = ", ".join(
                    f'"{c.name}"' for c in db.exec_driver_sql(f"PRAGMA main.table_info({table})")
                )
                db.exec_driver_sql(f"INSERT INTO main.{table} SELECT {names} FROM new.{table}")
            db.exec_driver_sql("UPDATE main.settings SET value = '1' WHERE name = 'derivation'")
        return path

    def kill(self, work, random):
        """Whether the kill came before the work was over."""
        if work not in self._took:
            self._took[work] = self._run(work, None)[1]
        return self._run(work, random.uniform(0, self._took[work]))[0]

    def _run(self, work, after):
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            path = Path(shutil.copy(self.masters[work], Path(folder, "office.db")))
            ours, theirs = PROCESSES.Pipe(duplex=False)
            child = PROCESSES.Process(target=_child, args=(work, path, theirs))
            start = time.monotonic()
            child.start()
            child.join(after)
            child.kill()
            child.join()
            took, confirmed = time.monotonic() - start, 0
            while ours.poll():
                confirmed += ours.recv()
            assert child.exitcode != 1
            _check(work, path, confirmed)
            return child.exitcode != 0, took


def _check(work, path, confirmed):
    made = list(backup_folder.backups_in(backup_folder.folder_of(path)).values())
    with office(path) as desk:
        assert verifying.find_problems(desk) == []
        rows = {table: len(found) for table, found in dump(desk).items()}
    if work is saves:
        assert rows["cases"] - 1 in (confirmed, confirmed + 1)
    else:
        added = ROWS * (work is an_import)
        assert rows["cases"] - 1 in ((added,) if confirmed else (0, added))
    paid = rows["cases"] if work is saves else 1
    assert (rows["events"], rows["receipts"], rows["ledger"]) == (rows["cases"], paid, 2 * paid)
    assert made or not confirmed or work is saves
    for backup in made:  # Whatever bears a backup's name is a whole one.
        restoring.restore(backup, copy := path.with_name("restored.db"))
        with office(copy) as desk:
            assert verifying.find_problems(desk) == []


def main(count):
    random, cut_short = Random(count), Counter()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["EROSIONDESK_HOME"] = folder
        rounds = Rounds(Path(folder))
        for work in islice(cycle(WORK), count):
            cut_short[work.__name__] += rounds.kill(work, random)
    print(f"{count:,} rounds passed. Killed before the work was over: {dict(cut_short)}")


if __name__ == "__main__":
    main(int(sys.argv[1]))
