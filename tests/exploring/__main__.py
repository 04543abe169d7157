"""Explores for longer than the tests do: python -m tests.exploring STEPS [FIRST_SEED]"""

import os
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from erosiondesk.gui.shell.application import application
from tests.exploring.run import STEPS, explore
from tests.offices import OfficeMaker


def main(steps, first_seed=0):
    allowed = Counter()
    failed = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"EROSIONDESK_HOME": folder, "QT_QPA_PLATFORM": "offscreen"}
        offices = OfficeMaker(Path(folder))
        for seed in range(first_seed, first_seed + steps // STEPS):
            try:
                allowed += explore(application(), offices, seed)
            except Exception:
                failed.append(seed)
                print(f"Seed {seed} failed.\n{traceback.format_exc()}", flush=True)
    print(f"{steps:,} steps. Allowed: {dict(allowed)}. Failed seeds: {failed}")
    return bool(failed)


sys.exit(main(*map(int, sys.argv[1:])))
