"""The journal as a file, in each layout."""

import csv
from datetime import date

import pytest
from msgspec.structs import replace

from erosiondesk.cli.main import main
from erosiondesk.office.config import configure
from erosiondesk.office.core.settings import Layout, LayoutColumn
from erosiondesk.reports.treasury import layouts
from tests.money import fill_may, pay
from tests.offices import d


@pytest.fixture
def desk(grantsburg):
    return fill_may(grantsburg)


def export(desk, path, *more):
    period = ["--from", "2027-05-01", "--to", "2027-05-06"]
    return main(
        ["export", "journal", "--db", str(desk.location), *period, "--out", str(path), *more]
    )


@pytest.mark.parametrize(
    ("layout", "header", "first"),
    [
        (
            "plain",
            "Date,Account,Debit,Credit,Reference,Description,"
            "Account name,Journal number,Signed amount",
            "2027-05-05,118,1500.00,,R-2027-0001,Ann Able,Cash on hand,E270505-1,1500.00",
        ),
        (
            "caselle",
            "Account,Date,Reference,Description,Amount",
            "118,05/05/2027,R-2027-0001,Ann Able,1500.00",
        ),
        (
            "quickbooks-online",
            "Journal No.,Journal Date,Account Name,Description,Debits,Credits",
            "E270505-1,05/05/2027,118,Ann Able,1500.00,",
        ),
    ],
)
def test_the_standard_layouts(desk, tmp_path, layout, header, first):
    assert export(desk, tmp_path / "j.csv", "--layout", layout) == 0
    lines = (tmp_path / "j.csv").read_text("utf-8-sig").splitlines()
    assert (lines[:2], len(lines)) == ([header, first], 5)


def test_an_iif_file_keeps_a_name_in_its_own_cell(desk, tmp_path):
    pay(desk, 1, 5, on="5/6", payer='"Zoë"\t=1+1')
    assert export(desk, tmp_path / "j.iif") == 0
    rows = list(csv.reader((tmp_path / "j.iif").read_text("cp1252").splitlines(), delimiter="\t"))
    assert [row[0] for row in rows] == [
        *(
            "!TRNS",
            "!SPL",
            "!ENDTRNS",
            "TRNS",
            "SPL",
            "SPL",
            "SPL",
            "ENDTRNS",
            "TRNS",
            "SPL",
            "ENDTRNS",
        )
    ]
    assert rows[0][1:] == [
        "TRNSID",
        "TRNSTYPE",
        "DATE",
        "ACCNT",
        "CLASS",
        "AMOUNT",
        "DOCNUM",
        "MEMO",
    ]
    assert rows[4][2:7] == ["GENERAL JOURNAL", "05/05/2027", "100", "", "-450.00"]
    assert rows[8][-1] == "R-2027-0003: 'Zoë' =1+1"


def test_the_offices_own_layout(desk, tmp_path, capsys):
    path = tmp_path / "j.csv"
    for more in (["--layout", "own"], ["--layout", "sage"], ["--layout", "quickbooks-desktop"]):
        assert export(desk, path, *more) == 1
    assert "has not set its own columns" in capsys.readouterr().err
    columns = (
        LayoutColumn("", text="JE"),
        LayoutColumn("", "Date"),
        LayoutColumn("", "Signed amount"),
    )
    own = {"journal": Layout(columns, "%Y%m%d", has_header=False)}
    configure.save(desk, replace(desk.settings, layouts=own))
    assert layouts.write(desk, "journal", date.min, d("5/5"), "own", path) == 4
    assert path.read_bytes().splitlines()[:2] == [b"JE,20270505,1500.00", b"JE,20270505,-450.00"]
