"""Measures speed at each size, side by side, and says which targets are met."""

import argparse
import compileall
import os
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

import erosiondesk
from erosiondesk.office import opening
from tests.benchmarks import (
    actions,
    exporting,
    first_shown,
    freezes,
    importing,
    long_case,
    mapping,
    plans,
    presses,
    starting,
    targets,
    verifying,
)
from tests.benchmarks.generate import generate

#: Each takes an office's file and its number of cases. Those that change it most come last.
PARTS = {
    "start": starting.measure,
    "demo": starting.demo,
    "first-shown": first_shown.measure,
    "presses": presses.measure,
    "actions": actions.everyday,
    "charts": actions.charts,
    "long-case": long_case.measure,
    "paper": exporting.measure,
    "plans": plans.measure,
    "map": mapping.measure,
    "verify": verifying.measure,
    "holiday": actions.holiday,
    "amendment": actions.amendment,
    "freezes": freezes.measure,
    "import": importing.measure,
}


def office_of(size, keep, scratch):
    master = keep / f"{size}.erosiondesk"
    if not master.exists():
        print(f"Generating {size:,} cases…", file=sys.stderr)
        keep.mkdir(parents=True, exist_ok=True)
        generate(master, size)
    opening.open_office(master, "Benchmark").close()  # A kept office may need upgrading.
    return Path(shutil.copy(master, scratch / f"{size}-in-use.erosiondesk"))


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[5_000, 50_000])
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--keep", type=Path, help="a folder to keep the generated offices in")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["EROSIONDESK_HOME"] = scratch
        # As on a user's PC, both sides start from bytecode, whatever installed them.
        for folder in (sysconfig.get_path("purelib"), Path(erosiondesk.__file__).parent):
            compileall.compile_dir(folder, quiet=2)
        offices = {n: office_of(n, args.keep or Path(scratch), Path(scratch)) for n in args.sizes}
        columns = {size: {} for size in args.sizes}
        for part in args.only:
            for size, path in offices.items():
                print(f"Measuring {part} at {size:,}…", file=sys.stderr)
                columns[size] |= PARTS[part](path, size)
    print(*targets.report(columns), sep="\n")


main()
