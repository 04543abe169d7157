"""An import of permits, compared with python-calamine reading the same workbook."""

import subprocess
import sys
import time
from contextlib import suppress
from datetime import date, timedelta
from random import Random
from statistics import median

import psutil
import xlsxwriter

from tests.benchmarks.targets import Figure

HEADERS = (
    "Permit No",
    "Applicant",
    "Owner",
    "Contractor",
    "Address",
    "Parcel",
    "Project",
    "Description",
    "Applied",
    "Issued",
    "Expires",
    "Status",
    "Fee",
    "Acres",
    "Ward",
)
CALAMINE = """import sys, python_calamine
python_calamine.load_workbook(sys.argv[1]).get_sheet_by_index(0).to_python()"""


def write_log(path, size):
    """Ten years of permits. No two rows are alike, so caching cannot help."""
    random = Random(size)
    with xlsxwriter.Workbook(path, {"default_date_format": "m/d/yyyy"}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, HEADERS)
        for n in range(1, size + 1):
            people = (f"Applicant {n % 9000}", f"Owner {n}", f"Builder {n % 300}")
            site = (f"{n} Sample St", f"000-{n:08}", f"Lot {n}", "New house")
            applied = date(2010, 1, 1) + timedelta(n * 3650 // size)
            issued = applied + timedelta(random.randint(1, 30))
            days = applied, issued, issued + timedelta(180)
            status = random.choice(["Closed"] * 9 + ["Issued"])
            figures = random.randint(10, 90) * 10, random.randint(10, 999) / 100, n % 7
            sheet.write_row(n, 0, (f"P-{n}", *people, *site, *days, status, *figures))


def run(*args):
    """Run Python with these arguments. Return the seconds taken and the peak memory in MiB."""
    start = time.perf_counter()
    peak = 0
    process = psutil.Popen([sys.executable, *map(str, args)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 2**20


def measure(office, size):
    log = office.with_suffix(".log.xlsx")
    runs = []
    write_log(log, size)
    for number in range(5):
        db = office.with_suffix(f".import{number}")
        run("-m", "erosiondesk", "init", db, "--ordinance", "waterford")
        reading = median(run("-c", CALAMINE, log)[0] for _ in range(3))
        runs.append((reading, *run("-m", "erosiondesk", "import", "permits", log, "--db", db)))
        db.unlink()
    reading, took, peak = map(median, zip(*runs, strict=True))
    return {
        "Import as many rows of 15 columns": Figure(took, "s"),
        "python-calamine, reading only": Figure(reading, "s"),
        "Import, against python-calamine": Figure(took / reading, "×"),
        "Most memory in the import": Figure(peak, "MiB"),
    }
