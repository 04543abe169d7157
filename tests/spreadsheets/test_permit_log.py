"""Importing a permit log."""

from datetime import date
from decimal import Decimal

import openpyxl
import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, lists
from erosiondesk.problems import Refused
from erosiondesk.reports.output.export import write_tables
from erosiondesk.reports.output.table import table_of
from tests.imports import run_import
from tests.offices import d, due, dump, noon, record, summary_of

LOG = """\
,Permit#,Kind,Address,Work Description,Issue Date,Expiration Date
7,LD21-01,Grading,12 Rue Zoë,"Pad, and drive",11/24/2020,11/24/2020
8,LD21-02,Grading,,Pond,01/12/2021,07/12/2021
"""


@pytest.fixture
def import_log(desk, tmp_path):
    def run(content, into=desk, chosen=None):
        path = tmp_path / "log.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run_import(into, "permits", path, chosen)

    return run


def test_old_permits_keep_their_own_dates_and_stay_off_today(desk, import_log):
    assert len(import_log(LOG).added) == 2
    first, second = summary_of(desk, 1), summary_of(desk, 2)
    assert (first.issued, first.expires, first.status) == (d("11/24/20"), d("11/24/20"), "expired")
    assert (second.issued, second.expires) == (d("1/12/21"), d("7/12/21"))
    assert cases.get(desk, 1).extra == {"Kind": "Grading"}
    assert due(desk) == {}


def test_a_second_import_changes_nothing_even_after_the_case_has_moved_on(desk, import_log):
    import_log(LOG)
    record(desk, 2, ev.PermitExtended(on=d("7/1/21"), days=30))
    assert summary_of(desk, 2).expires == d("8/11/21")
    before = dump(desk)
    again = import_log(LOG)
    assert (len(again.added), len(again.unchanged), again.rejected) == (0, 2, [])
    assert dump(desk) == before


def test_a_changed_row_is_reported_and_not_overwritten(desk, import_log):
    import_log(LOG)
    [note] = import_log(LOG.replace("07/12/2021", "08/12/2021")).rejected
    assert note.row == 3
    assert "Expires is Thu, Aug 12, 2021 in the row but Mon, Jul 12, 2021 on file" in note.reason
    assert summary_of(desk, 2).expires == d("7/12/21")


@pytest.mark.parametrize("status", ["", "Pending", "With the engineer"])
def test_a_missing_decision_date_never_means_deemed_approval(desk, import_log, status):
    result = import_log(f"Permit No,Applied,Issued,Status\nA-1,5/20/2027,,{status}\n")
    desk.clock = noon("12/1")
    assert (summary_of(desk, 1).issued, due(desk)) == (None, {})
    assert any("no clock is started" in notice for notice in result.notices)


def test_an_old_permit_still_in_force_gets_an_expiration_deadline(desk, import_log):
    import_log("Permit No,Issued,Expires\nA-1,5/20/2027,7/20/2027\n")
    assert due(desk) == {"permit_expiry": d("7/20")}


@pytest.mark.parametrize(
    "content",
    [
        LOG.encode("utf-8-sig"),
        LOG.encode("utf-16"),
        LOG.encode("cp1252"),
        LOG.replace("\n", "\r"),
        LOG.replace(",", "\t").replace("Pad\t", "Pad,"),
        "sep=;\n" + LOG.replace(",", ";").replace("Pad;", "Pad,"),
        "Permit report\n\n" + LOG + ",,,,,,\n,Total,2,,,,\n",
        LOG.replace("11/24/2020", "44159").replace("01/12/2021", "12-Jan-21"),
        LOG.replace("11/24/2020", "24/11/2020")
        .replace("01/12/", "12/01/")
        .replace("07/12/", "12/07/"),
        ",Permit,,Site,Work,Issue,Expiration\n,#,Kind,Address,Description,Date,Date\n"
        + LOG.partition("\n")[2],
    ],
)
def test_the_same_log_saved_another_way(import_log, content):
    result = import_log(content)
    found = [
        (p.details.address, p.details.description, p.event.issued, p.event.expires)
        for p in result.added
    ]
    assert found == [
        ("12 Rue Zoë", "Pad, and drive", d("11/24/20"), d("11/24/20")),
        ("", "Pond", d("1/12/21"), d("7/12/21")),
    ]
    assert result.rejected == []


def test_every_row_is_accounted_for(desk, import_log):
    result = import_log(
        "Permit Id,Parcel,Date Issued,Valuation,Fee\n"
        "HOUSES,,,,\n"
        'A-1,004,1/20/2021,"$90,000","$1,200.00"\n'
        'A-1,005,1/20/2021,"$90,000","$1,200.00"\n'
        "A-1,006,1/21/2021,,\n"
        "A-2,4.22E+15,1/22/2021,,(45.00)\n"
        "A-3,,4/20/215,,\n"
        ",007,1/23/2021,,\n"
        "A-4,1,1/24/2021,90,000,5\n"
        ',,,"$180,000",\n'
    )
    assert [(p.row, p.details.parcels, p.event.fee) for p in result.added] == [
        (3, ("004", "005"), Decimal(1200)),
        (6, (), Decimal(-45)),
    ]
    assert [note.row for note in result.rejected] == [5, 7, 8, 9]
    assert [note.row for note in result.set_aside] == [2, 4, 10]
    assert "parcel number into scientific notation" in result.notices[-1]
    assert (summary_of(desk, 1).fee, dump(desk)["ledger"]) == (1200, [])


@pytest.mark.parametrize(
    ("dates", "notice"),
    [(("1/2/21", "3/4/21"), "month first or day first"), (("1/20/21", "20/1/21"), "mixes")],
)
def test_the_order_of_day_and_month_is_never_guessed_silently(import_log, dates, notice):
    result = import_log("Permit,Issued\nA1,{}\nA2,{}\n".format(*dates))
    assert notice in result.notices[0]
    assert result.added[0].event.issued.month == 1


def test_a_column_can_be_named_by_header_or_letter(import_log):
    result = import_log("Ref,When\nA1,2021-01-20\n", chosen={"Permit number": "ref", "issued": "B"})
    assert result.added[0].event.issued == d("1/20/21")


def test_a_workbook_with_typed_cells_on_its_second_sheet(import_log, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me"])
    sheet = workbook.create_sheet("Log")
    for row in (
        [],
        ["Permit #", "Issued", "Acres", "Fee"],
        [17239, date(2021, 1, 2), 1.5, 0.1 + 0.2],
    ):
        sheet.append(row)
    workbook.save(tmp_path / "log.xlsx")
    [permit] = import_log((tmp_path / "log.xlsx").read_bytes()).added
    assert (permit.row, permit.details.number, permit.event.issued) == (3, "17239", d("1/2/21"))
    assert (permit.details.site.disturbed_sq_ft, permit.event.fee) == (65340, Decimal("0.30"))


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_our_own_export_imports_back(demo, import_log, tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    write_tables(table_of(lists.permits(demo)), path)
    same = import_log(path.read_bytes(), into=demo)
    assert (same.added, same.rejected) == ([], [])
    assert len(import_log(path.read_bytes()).added) == lists.permits(demo).count()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7 ...", "not a spreadsheet"),
        (b"PK\x03\x04 cut off", "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"Station,Rain\nA,1\n", "permit number"),
        (LOG.replace('drive"', "drive"), "Row 2 .* quotation mark"),
    ],
)
def test_a_wrong_file_is_refused_with_the_reason(import_log, content, message):
    with pytest.raises(Refused, match=message):
        import_log(content)


def test_a_log_that_says_denied_or_pending_issues_no_permit(desk, import_log):
    result = import_log(
        "Permit No,Date,Status\nA1,5/20/2027,Denied\nA2,5/20/2027,Pending\nTotal,2,\n"
    )
    assert [summary_of(desk, n).status for n in (1, 2)] == ["disapproved", "under_review"]
    assert (due(desk), len(result.added)) == ({}, 2)
    assert "“Date” is taken as the issue date." in result.notices


def test_an_undated_row_comes_before_whatever_is_recorded_later(desk, import_log):
    import_log("Permit No,Status\nA1,Under review\n")
    record(
        desk,
        1,
        ev.ApplicationComplete(on=d("5/3")),
        ev.Approved(on=d("5/12")),
        ev.PermitIssued(on=d("5/14")),
    )
    assert summary_of(desk, 1).status == "issued"


def test_an_open_quotation_mark_in_a_narrow_file_loses_no_rows(import_log):
    with pytest.raises(Refused, match="quotation mark"):
        import_log('Permit No,Notes\nA1,"silt fence\nA2,x\nA3,y\n')
    assert len(import_log('Permit No,Notes\nA1,6" pipe\nA2,"two\nlines"\n').added) == 2


def test_a_changed_note_is_reported(import_log):
    import_log("Permit No,Notes\nA1,Fence\n")
    assert "Basin" in import_log("Permit No,Notes\nA1,Basin\n").rejected[0].reason


@pytest.mark.parametrize(
    ("column", "cell", "reason"),
    [
        ("Address", "x" * 20_001, "Address is longer than 20,000 characters."),
        ("Owner", "x" * 20_001, "Owner is longer than 20,000 characters."),
        ("Acres", "30000", "“Area disturbed” cannot be more than 999,999,999."),
        ("Fee", "1000000000", "“Fee” cannot be more than 999,999,999."),
    ],
    ids=["address", "owner", "area", "fee"],
)
def test_a_cell_beyond_its_fields_limit_rejects_only_its_row(import_log, column, cell, reason):
    result = import_log(f"Permit No,Issued,{column}\nA-1,1/20/21,{cell}\nA-2,1/20/21,2\n")
    assert [(note.row, note.reason) for note in result.rejected] == [(2, reason)]
    assert [permit.row for permit in result.added] == [3]
