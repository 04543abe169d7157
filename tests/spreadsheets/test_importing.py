"""Round trips through the importer: rejected rows, and our own exports."""

import json
from decimal import Decimal

import openpyxl
import pytest

from erosiondesk.cli.main import main
from erosiondesk.office.cases import cases
from tests.imports import (
    PERMITS,
    run_import,
)
from tests.offices import dump


def test_rejected_rows_are_saved_fixed_and_imported(desk, save_csv, tmp_path, capsys):
    def run(path, *more):
        assert (
            main(["import", "permits", str(path), "--db", str(desk.location), "--json", *more]) == 0
        )
        return json.loads(capsys.readouterr().out)

    rejects = tmp_path / "rejects.xlsx"
    assert run(save_csv(PERMITS + "007,=1+1,soon\n"), "--rejects", str(rejects))["added"] == 2
    workbook = openpyxl.load_workbook(rejects)
    assert list(workbook.active.values)[1] == (
        "Row 4: Issued: “soon” is not a date.",
        "007",
        "=1+1",
        "soon",
    )
    workbook.active["C2"] = "Cy"
    workbook.active["D2"] = "6/1/2020"
    workbook.save(rejects)
    assert run(rejects)["added"] == 1
    assert cases.by_number(desk, "007").extra == {}


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_our_own_exports_import_back(demo, offices, tmp_path, ending):
    with offices.open("waterford") as empty:
        for kind in ("permits", "violations", "sureties"):
            path = tmp_path / f"{kind}.{ending}"
            assert main(["export", kind, "--db", str(demo.location), "--out", str(path)]) == 0
            same, new = run_import(demo, kind, path), run_import(empty, kind, path)
            assert (same.added, same.rejected, new.rejected) == ([], [], [])
            assert len(new.added) == len(same.unchanged) > 0
        held = (
            sum((row.held for row in dump(each)["ledger"]), Decimal(0)) for each in (demo, empty)
        )
        assert len(set(held)) == 1
