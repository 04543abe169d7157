"""Files that are too large are refused before they are laid out in memory."""

import struct
import zipfile

import pytest
import xlsxwriter

from erosiondesk.problems import Refused
from erosiondesk.spreadsheets.files import extents
from erosiondesk.spreadsheets.files.sheets import read_sheets


def zipped(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return path


def write_workbook(path, stray, value):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["Permit", "A-1"])
        sheet.write(stray, value, workbook.add_format({"bold": True}))
    return path


@pytest.mark.parametrize("stray", ["XFD1048576", "A600000", "XFD5000"])
def test_a_distant_stray_cell_is_refused(tmp_path, stray):
    with pytest.raises(Refused, match="over the limit"):
        read_sheets(write_workbook(tmp_path / "log.xlsx", stray, "x"))


def test_a_far_cell_that_is_only_formatted_does_no_harm(tmp_path):
    [sheet] = read_sheets(write_workbook(tmp_path / "log.xlsx", "XFD1048576", None))
    assert sheet.rows == [["Permit"], ["A-1"]]


def test_a_stray_cell_in_an_ods_or_xls_file(tmp_path):
    content = (
        '<table:table><table:table-row table:number-rows-repeated="900000"/><table:table-row>'
        '<table:table-cell office:value-type="string"/></table:table-row></table:table>'
    )
    with pytest.raises(Refused, match="row 900,001"):
        read_sheets(zipped(tmp_path / "log.ods", {"content.xml": content}))
    start = struct.pack("<4H12x", 0x809, 16, 0x600, 0x10)
    number = struct.pack("<5Hd", 0x203, 14, 65_535, 255, 0, 1.0)
    assert list(extents.of_xls(start + number)) == [(65_536, 256)]


def test_a_zip_that_unpacks_too_large_is_refused(tmp_path):
    with pytest.raises(Refused, match="unpacks to 60 MB"):
        read_sheets(zipped(tmp_path / "log.xlsx", {"xl/sharedStrings.xml": bytes(60_000_000)}))


def test_an_encrypted_ods_file(tmp_path):
    parts = {"content.xml": b"\x91\x07", "META-INF/manifest.xml": "<manifest:encryption-data/>"}
    with pytest.raises(Refused, match="has a password"):
        read_sheets(zipped(tmp_path / "log.ods", parts))


def test_too_many_rows_of_text(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("a,b\n" * 500_001)
    with pytest.raises(Refused, match="500,000 rows"):
        read_sheets(path)
