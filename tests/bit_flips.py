"""Flips random bits in an office's file, and counts those that go unnoticed.

python -m tests.bit_flips 200
"""

import random
import shutil
import sqlite3
import sys
from collections import Counter
from contextlib import closing, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from erosiondesk.cli.main import main
from erosiondesk.store import tables as t
from tests.offices import OfficeMaker


def records_in(path):
    """Every row that is not derived, read without the program. None if that cannot be done."""
    names = [table.name for table in t.metadata.sorted_tables if table not in t.DERIVED]
    try:
        with closing(sqlite3.connect(path)) as db:
            db.text_factory = bytes
            return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in names}
    except (sqlite3.Error, UnicodeDecodeError):
        return None


def run(office, folder, flips, seed=0):
    original = office.read_bytes()
    records = records_in(office)
    chance = random.Random(seed)
    outcomes = Counter()
    for number in range(flips):
        place = chance.randrange(len(original))
        while original[place : place + 16] == bytes(16):  # Unused space proves nothing.
            place = chance.randrange(len(original))
        damaged = bytearray(original)
        damaged[place] ^= 1 << chance.randrange(8)
        path = folder / str(number) / "office.db"
        path.parent.mkdir()
        path.write_bytes(damaged)
        is_changed = records_in(path) != records
        verified, said = _command("verify", "--db", path)
        backed_up, said_too = _command("backup", "--db", path, "--out", path.with_suffix(".zip"))
        outcomes["changed a record"] += is_changed
        outcomes["noticed by verify"] += not verified
        outcomes["missed by verify"] += is_changed and verified
        # A damaged attachment is left out and reported, so that the rest is still backed up.
        outcomes["backed up as good"] += is_changed and backed_up and "Damaged" not in said_too
        outcomes["unexpected errors"] += "unexpected" in said + said_too
        shutil.rmtree(path.parent)
    return outcomes


def _command(*arguments):
    """Whether the command succeeded, and what it printed."""
    with redirect_stdout(StringIO()) as said, redirect_stderr(said):
        return main([str(each) for each in arguments]) == 0, said.getvalue()


if __name__ == "__main__":
    with (
        TemporaryDirectory() as scratch,
        OfficeMaker(Path(scratch)).open("waterford", True) as desk,
    ):
        (Path(scratch) / "flips").mkdir()
        counts = run(desk.location, Path(scratch, "flips"), *map(int, sys.argv[1:]))
    print(dict(counts))
    sys.exit(bool(counts["missed by verify"] or counts["backed up as good"]))
