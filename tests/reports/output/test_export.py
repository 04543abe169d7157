"""Exporting tables to Excel and CSV."""

import csv
from datetime import datetime
from decimal import Decimal

import openpyxl
import pytest

from erosiondesk.fields import FieldType
from erosiondesk.office.cases import lists
from erosiondesk.office.core.listing import Column
from erosiondesk.problems import Refused
from erosiondesk.reports.output.export import write_tables
from erosiondesk.reports.output.table import Table, table_of
from tests.offices import issue


def test_a_workbook_has_typed_cells_a_frozen_header_and_filters(desk, tmp_path):
    issue(desk, applicant="=1+1", parcels=("04270365884381749",))
    write_tables(table_of(lists.permits(desk)), tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    cells = {header.value: cell for header, cell in zip(sheet[1], sheet[2], strict=True)}
    assert (cells["Applicant"].value, cells["Applicant"].data_type) == ("=1+1", "s")
    assert cells["Parcel"].value == "04270365884381749"
    assert cells["Expires"].value == datetime(2027, 11, 10)
    assert (cells["Status"].value, cells["Fee"].value) == ("Issued", None)
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:Q2")


@pytest.mark.parametrize(
    "text", ["=1+1", "{=SUM(1)}", "+1", "@A1", "http://example.com", "<r>&</r>"]
)
def test_text_stays_text_and_money_is_a_number(tmp_path, text):
    table = Table(
        "T", [Column("Name"), Column("Fee", FieldType.MONEY)], [(text, Decimal("-450.01"))]
    )
    for name in ("out.xlsx", "out.csv"):
        write_tables(table, tmp_path / name)
    name, fee = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert name.value.strip() == text
    assert name.data_type == "s"
    assert name.hyperlink is None
    assert fee.value == -450.01
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        name, fee = list(csv.reader(file))[1]
    assert name.lstrip("'") == text
    assert name[0] not in "=+@"
    assert fee == "-450.01"


def test_a_canceled_export_leaves_the_old_file_and_no_temporary_file(tmp_path):
    def cancel(done, total):
        raise KeyboardInterrupt

    path = tmp_path / "out.xlsx"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_tables(Table("T", [Column("A")], [("x",)]), path, cancel)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize(
    ("name", "message"), [("gone/out.xlsx", "no folder"), ("out.doc", "must end in")]
)
def test_a_target_that_cannot_be_written(tmp_path, name, message):
    with pytest.raises(Refused, match=message):
        write_tables(Table("T", [Column("A")], []), tmp_path / name)
