"""The commands' output, exit codes and error messages."""

import json
import os
import subprocess
import sys

import icalendar
import openpyxl
import pytest

from erosiondesk.cli import records
from erosiondesk.cli.main import main
from erosiondesk.law import events as ev
from tests.letters import text_of
from tests.offices import apply, d, issue, record
from tests.paths import EXAMPLES

DEEMED = EXAMPLES / "permits/w-deemed-approved.toml"


@pytest.fixture
def run(capsys):
    def call(*args):
        try:
            code = main([str(arg) for arg in args])
        except SystemExit as usage:
            code = usage.code
        return code, *capsys.readouterr()

    return call


def run_process(*args, **env):
    no_display = {
        k: v
        for k, v in os.environ.items()
        if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-m", "erosiondesk", *map(str, args)]
    return subprocess.run(
        command, env=no_display | env, capture_output=True, text=True, timeout=120, check=False
    )


def test_init_import_and_export(run, tmp_path):
    db = tmp_path / "our office.db"
    log = tmp_path / "log.csv"
    out = tmp_path / "out.csv"
    log.write_text("Permit #,Issued\nA-1,1/20/2021\nA-2,never\n")
    assert run("init", db, "--ordinance", "grantsburg")[0] == 0
    for flags, added, unchanged in ((["--dry-run"], 1, 0), ([], 1, 0), ([], 0, 1)):
        code, text, _ = run("import", "permits", log, "--db", db, "--json", *flags)
        result = json.loads(text)
        assert (code, result["added"], result["unchanged"]) == (0, added, unchanged)
        assert result["rejected"] == [{"row": 3, "reason": "Issued: “never” is not a date."}]
    assert run("export", "permits", "--db", db, "--out", out)[0] == 0
    assert "A-1,,,,,,,,2021-01-20,2021-07-19,Expired," in out.read_text("utf-8-sig")


def test_init_never_overwrites(run, tmp_path):
    db = tmp_path / "a.db"
    db.write_text("precious")
    code, out, err = run("init", db, "--ordinance", "waterford")
    assert (code, out, db.read_text()) == (1, "", "precious")
    assert "already exists" in err


def test_due_as_json(run, desk):
    apply(desk)
    review, deemed = json.loads(
        run("due", "--db", desk.location, "--as-of", "2027-06-10", "--json")[1]
    )
    assert {
        "case": "EC-2027-001",
        "rule": "review_decision",
        "due": "2027-06-01",
        "owed_by": "village",
    }.items() <= review.items()
    assert (review["overdue"], deemed["overdue"], deemed["due"]) == (True, False, "2027-06-15")
    assert "250-9C(5)" in deemed["cite"]
    assert "Memorial Day" in deemed["working"]


def test_a_calendar_entry_keeps_its_id_when_its_date_moves(run, desk, tmp_path):
    def entry():
        run("due", "--db", desk.location, "--as-of", "2027-06-10", "--out", tmp_path / "due.ics")
        events = icalendar.Calendar.from_ical((tmp_path / "due.ics").read_bytes()).events
        [found] = (each for each in events if each["status"] == "CONFIRMED")
        return found

    case_id = issue(desk, name="A; B, END:VEVENT")
    first = entry()
    record(desk, case_id, ev.PermitExtended(on=d("6/1"), days=30))
    assert (first.start, entry().start, entry().uid) == (d("11/10"), d("12/10"), first.uid)
    assert first["summary"].endswith("A; B, END:VEVENT")


def test_rules_try_prints_one_json_line_per_file_and_fails_on_a_mismatch(run, tmp_path):
    wrong = tmp_path / "wrong.toml"
    wrong.write_text(DEEMED.read_text().replace("2027-12-13", "2027-12-12"))
    assert run("rules", "try", DEEMED)[0] == 0
    code, out, err = run("rules", "try", DEEMED, wrong, "--json")
    assert [json.loads(line)["due"]["permit_expiry"] for line in out.splitlines()] == [
        "2027-12-13"
    ] * 2
    assert code == 1
    assert "wrong.toml: due.permit_expiry: expected 2027-12-12, found 2027-12-13" in err


@pytest.mark.parametrize(
    "args", [["dew"], ["due"], ["due", "--db", "x", "--as-of", "soon"], ["rules", "try"]]
)
def test_wrong_usage_exits_2(run, args):
    assert run(*args)[:2] == (2, "")


def test_an_unexpected_error_is_logged_not_dumped(run, home, monkeypatch):
    monkeypatch.setattr(records, "due", lambda args: 1 / 0)
    code, _, err = run("due", "--db", "x")
    assert code == 1
    assert "Traceback" not in err
    assert "ZeroDivisionError" in (home / "errors.log").read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a screen")
@pytest.mark.parametrize("env", [{}, {"QT_QPA_PLATFORM": "no-such-platform"}])
def test_with_no_screen_it_says_what_to_do(env):
    result = run_process("demo", **env)
    assert result.returncode == 1
    assert result.stderr.startswith("ErosionDesk cannot open its window")


def test_with_a_qt_library_missing_it_says_what_to_do(tmp_path):
    (tmp_path / "PySide6.py").write_text("raise ImportError('libEGL.so.1: cannot open')")
    result = run_process("demo", QT_QPA_PLATFORM="offscreen", PYTHONPATH=str(tmp_path))
    assert result.returncode == 1
    assert "libEGL.so.1" in result.stderr
    assert "Traceback" not in result.stderr


def test_self_test_opens_everything_without_a_screen(tmp_path):
    result = run_process("self-test", "--screenshots", tmp_path / "pictures")
    assert result.returncode == 0, result.stderr
    assert {"today", "calendar", "case", "form-intake"} <= {
        p.stem for p in (tmp_path / "pictures").iterdir()
    }


def test_the_ledger_and_the_sureties_export_with_money_as_numbers(run, demo, tmp_path):
    totals = {}
    for what, header in (("ledger", "Change in held"), ("sureties", "Closing")):
        assert run("export", what, "--db", demo.location, "--out", tmp_path / "out.xlsx")[0] == 0
        headers, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
        totals[what] = sum(row[headers.index(header)] for row in rows)
    assert totals["ledger"] == totals["sureties"] > 0


def test_self_test_checks_a_copy_of_an_office_and_writes_its_letters(desk, tmp_path):
    case_id = apply(desk, "5/3/24")
    notice = ev.NoticeOfViolation(on=d("5/6/24"), to="Ann Able", also_to=("Carl Contractor",))
    record(desk, case_id, notice)
    before = desk.location.read_bytes()
    letters = tmp_path / "letters"
    command = ["self-test", "--db", str(desk.location), "--letters", str(letters)]
    subprocess.run([sys.executable, "-m", "erosiondesk", *command], check=True)
    second_copy = letters / "EC-2024-001-notice_of_violation-2.pdf"
    assert "Carl Contractor" in text_of(second_copy.read_bytes())
    assert desk.location.read_bytes() == before


def test_find_puts_the_exact_match_first_and_says_why(run, desk):
    apply(desk, address="2 Elm St")
    apply(desk, address="12 Elm St")
    code, out, _ = run("find", "2 elm street", "--db", desk.location, "--json")
    found = json.loads(out)
    assert (code, [each["case"] for each in found]) == (0, ["EC-2027-001", "EC-2027-002"])
    assert found[0]["why"] == "Address: 2 Elm St"
    assert run("find", "nowhere", "--db", desk.location)[:2] == (0, "Nothing matches.\n")
    assert "up to" in run("find", "x" * 5000, "--db", desk.location)[2]
