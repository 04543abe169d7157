"""The board packet and its summary."""

from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest

from erosiondesk.office.board import packets
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import blobs
from erosiondesk.office.enforcement import lists as enforcement
from erosiondesk.office.treasury import reports as money
from erosiondesk.problems import Refused
from erosiondesk.reports.board import packet
from erosiondesk.reports.board.summary import summary, year_before
from erosiondesk.reports.charts.permits import fees_collected
from tests.letters import text_of
from tests.offices import apply, d, issue, unpermitted

FIRST, LAST = d("6/1/26"), d("5/31")


def totals(sheet):
    rows = list(sheet.values)
    return dict(zip(rows[3], next(row for row in rows if row[0] == "Total"), strict=True))


def figures(desk, first=FIRST, last=LAST):
    return {
        column.header: (now, before) for column, now, before in summary(desk, first, last).figures
    }


def test_the_packets_totals_match_the_screens(demo, tmp_path):
    path = tmp_path / "packet.xlsx"
    packet.write(demo, FIRST, LAST, path)
    workbook = openpyxl.load_workbook(path, data_only=True)
    summary_figures = figures(demo)
    summary_sheet = {row[0]: row[1] for row in workbook["Summary"].values}
    collected = fees_collected(demo, FIRST, LAST).totals()["Fees collected"]
    owed = money.receivables(demo, LAST).totals()["Total"]
    held = money.register(demo, FIRST, LAST).totals()["Closing"]
    for on_screen, sheet, column, figure in (
        (collected, "Fees", "Collected", "Fees collected"),
        (owed, "Receivables", "Total", "Owed to the village at the end"),
        (held, "Sureties", "Closing", "Surety held at the end"),
    ):
        assert totals(workbook[sheet])[column] == summary_sheet[figure] == float(on_screen) > 0
    for name, total in enforcement.cases(demo, on=LAST).totals().items():
        assert totals(workbook["Forfeitures"])[name] == float(total)
    assert (
        totals(workbook["Daily forfeitures"])["Exposure, most"]
        == summary_figures["Forfeiture exposure accrued, most (not owed)"][0]
    )
    assert (
        sum(list(totals(workbook["Violations by month"]).values())[1:])
        == summary_figures["Violations begun"][0]
    )
    assert workbook["Review times"].max_row - 5 == summary_figures["Reviews ended"][0]
    assert (
        openpyxl.load_workbook(path)["Fees"]
        .cell(workbook["Fees"].max_row, 3)
        .value.startswith("=SUBTOTAL")
    )
    with ZipFile(path) as archive:
        assert sum(name.startswith("xl/charts/chart") for name in archive.namelist()) == 2
        assert not any(b"Nextdoor" in archive.read(name) for name in archive.namelist())
    assert f"{owed:,.2f}" in text_of(packet.as_pdf(demo, FIRST, LAST))


def test_the_summary_compares_with_last_year_and_puts_board_items_first(desk):
    apply(desk, "5/4/26")
    issue(desk)
    issue(desk)
    assert figures(desk, d("5/1"), d("5/31"))["Applications"] == (2, 1)
    assert (
        summary(desk, d("6/1/26"), d("6/30/26"))
        .attention_items[0]
        .startswith("Deemed approved, because")
    )
    assert year_before(d("2/1/29"), d("2/28/29")) == (d("2/1/28"), d("2/29/28"))


def test_users_text_is_never_a_formula_and_a_range_not_set_is_never_zero(grantsburg, tmp_path):
    unpermitted(grantsburg, "5/1", owner="=1+1")
    path = tmp_path / "packet.xlsx"
    packet.write(grantsburg, FIRST, LAST, path)
    workbook = openpyxl.load_workbook(path)
    formulas = [
        c.value for sheet in workbook for row in sheet.rows for c in row if c.data_type == "f"
    ]
    assert all(formula.startswith("=SUBTOTAL(") for formula in formulas)
    assert totals(workbook["Forfeitures"])["Exposure, least"] == "not set"
    assert figures(grantsburg)["Forfeiture exposure accrued, least (not owed)"][0] == "not set"


def test_future_days_of_a_period_are_not_counted(desk, tmp_path):
    unpermitted(desk, "6/1")
    assert (
        figures(desk, d("6/1"), d("12/31"))["Forfeiture exposure accrued, least (not owed)"][0]
        == 5000
    )
    packet.write(desk, d("1/1/30"), d("1/31/30"), tmp_path / "later.xlsx")
    assert "There were none" in text_of(packet.as_pdf(desk, d("1/1/30"), d("1/31/30")))


def test_a_kept_packet_reopens_unchanged_after_a_correction(desk):
    case = cases.get(desk, issue(desk))
    packet.keep(desk, d("5/1"), d("5/31"), desk.today)
    timeline.void(desk, case, case.entries[-1].id, "Never issued")
    kept = openpyxl.load_workbook(BytesIO(blobs.read(desk, packets.saved(desk)[0].workbook)))
    assert {row[0]: row[1] for row in kept["Summary"].values}["Permits issued"] == 1
    assert figures(desk)["Permits issued"][0] == 0


def test_a_target_that_cannot_be_written_is_left_as_it_was(desk, tmp_path):
    path = tmp_path / "packet.xlsx"
    path.write_text("old")
    path.chmod(0o444)
    for target, message in ((path, "read-only"), (tmp_path / "gone" / "x.pdf", "no folder")):
        with pytest.raises(Refused, match=message):
            packet.write(desk, FIRST, LAST, target)
    assert [each.name for each in tmp_path.iterdir()] == ["packet.xlsx"]
    assert path.read_text() == "old"


def test_what_the_board_has_yet_to_set_is_named_in_full(grantsburg):
    assert summary(grantsburg, FIRST, LAST).attention_items == [
        "For the board to set: the forfeitures; the interest on village work; the fee schedule."
    ]


@pytest.mark.parametrize(
    ("first", "names", "unit"),
    [("5/1", "May 1 May 8 May 15 May 22 May 29", b"days"), ("6/1/26", "Jul 2026 Sep", b"months")],
)
def test_the_daily_chart_names_weeks_or_months(desk, tmp_path, first, names, unit):
    unpermitted(desk, "5/3")
    assert names in text_of(packet.as_pdf(desk, d(first), LAST)).partition("each day")[2]
    path = tmp_path / "packet.xlsx"
    packet.write(desk, d(first), LAST, path)
    with ZipFile(path) as archive:
        axis = archive.read("xl/charts/chart2.xml").partition(b"<c:dateAx>")[2]
    assert b'<c:majorTimeUnit val="' + unit in axis
