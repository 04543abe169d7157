"""The board packet and its summary."""

from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.board import packets
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import blobs
from erosiondesk.office.core.records import Party
from erosiondesk.office.enforcement import lists as enforcement
from erosiondesk.office.treasury import reports as money
from erosiondesk.problems import Refused
from erosiondesk.reports.board import packet
from erosiondesk.reports.board.figures import year_before
from erosiondesk.reports.board.summary import summary
from erosiondesk.reports.charts.permits import fees_collected, review_time
from tests.letters import assert_in_order, pages_of, text_of
from tests.money import adopt
from tests.offices import apply, d, issue, record, set_figures, unpermitted

FIRST, LAST = d("6/1/26"), d("5/31")


def totals(sheet):
    rows = list(sheet.values)
    return dict(zip(rows[3], next(row for row in rows if row[0] == "Total"), strict=True))


def figures(desk, first=FIRST, last=LAST):
    return {column.header: tuple(values) for column, values in summary(desk, first, last).figures}


def said(desk, first, last):
    """The report's sentences, by the start of their heading."""
    return {x.heading.partition(",")[0]: x.lines for x in summary(desk, first, last).sections}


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
        assert sum(name.startswith("xl/charts/chart") for name in archive.namelist()) == 4
        assert not any(b"Nextdoor" in archive.read(name) for name in archive.namelist())
    assert f"{owed:,.2f}" in text_of(packet.as_pdf(demo, FIRST, LAST))


def test_the_summary_compares_with_last_year_and_puts_board_items_first(desk):
    apply(desk, "5/4/26")
    issue(desk)
    issue(desk)
    assert figures(desk, d("5/1"), d("5/31"))["Applications"] == (2, 1, 2, 1)
    [deemed, *_] = said(desk, d("6/1/26"), d("6/30/26"))["For the board's attention"]
    assert deemed.startswith("Approved because no decision was made in time: EC-2026-001")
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
    assert "report to the board, January 2030" in text_of(
        packet.as_pdf(desk, d("1/1/30"), d("1/31/30"))
    )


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


def test_the_board_is_asked_to_set_only_what_is_not_set(grantsburg):
    [asked] = said(grantsburg, FIRST, LAST)["For the board to decide"]
    assert_in_order(
        asked, "Set the forfeitures", "the interest on village work", "the fee schedule"
    )
    set_figures(grantsburg, forfeiture_min=Decimal(50), forfeiture_max=Decimal(200))
    adopt(grantsburg)
    [asked] = said(grantsburg, FIRST, LAST)["For the board to decide"]
    assert "forfeitures" not in asked
    assert "fee schedule" not in asked


def test_overdue_reviews_count_as_late_in_the_report_and_the_chart(desk):
    for number in (1, 2, 3):
        apply(desk, address=f"{number} Elm St")  # Each is due on June 1.
    june = d("6/1"), d("6/30")
    assert figures(desk, *june)["Reviews past the legal limit"][0] == 3
    assert said(desk, *june)["For the board's attention"][0].count("Elm St (due Jun 1)") == 3
    totals = review_time(desk, *june).totals()
    assert (totals["Late"], totals["Decisions"]) == (3, 0)


def test_a_quiet_month_names_its_permit_and_prints_nothing_empty(desk, tmp_path):
    issue(desk, parties={"applicant": Party("Ann Able"), "contractor": Party("Dirt Co.")})
    [page] = pages_of(packet.as_pdf(desk, d("5/1"), LAST))
    assert_in_order(
        page,
        "For the board to decide",
        "May 14: 1 Elm St (EC-2027-001), to Ann Able, with Dirt Co. as contractor",
        "May 2027 2027 to date May 2026 All of 2026",
        "Permits issued 1 1 0 0",
    )
    assert [word for word in ("Enforcement", "Citations", "deemed", "$0.00") if word in page] == []
    packet.write(desk, d("5/1"), LAST, tmp_path / "packet.xlsx")
    states = {x.title: x.sheet_state for x in openpyxl.load_workbook(tmp_path / "packet.xlsx")}
    assert (states["Permits"], states["Tax roll"]) == ("visible", "hidden")


def test_a_busy_year_is_still_two_pages(demo):
    pages = pages_of(packet.as_pdf(demo, FIRST, LAST))
    assert len(pages) == 2
    assert_in_order(" ".join(pages), "to decide", "Permits issued", "Enforcement", "is not owed")


def test_a_printed_chart_labels_every_month(desk):
    unpermitted(desk, "5/3")
    chart = text_of(packet.as_pdf(desk, d("5/1"), LAST)).partition("Violations by month")[2]
    assert "Jun 2026 Jul Aug Sep Oct Nov Dec Jan 2027 Feb Mar Apr May" in chart
    assert "In all: work without a permit (250-9A) 1." in chart


@pytest.mark.parametrize(("first", "unit"), [("5/1", b"days"), ("6/1/26", b"months")])
def test_the_daily_chart_names_weeks_or_months(desk, tmp_path, first, unit):
    unpermitted(desk, "5/3")
    path = tmp_path / "packet.xlsx"
    packet.write(desk, d(first), LAST, path)
    with ZipFile(path) as archive:
        axis = archive.read("xl/charts/chart2.xml").partition(b"<c:dateAx>")[2]
    assert b'<c:majorTimeUnit val="' + unit in axis


def test_a_party_who_has_complied_is_not_reported_with_one_who_has_not(desk):
    case_id = unpermitted(desk, "5/3")
    provision = desk.rules.pack.provision[1].id
    theirs = ev.Violation(
        on=d("5/4"), through=d("5/6"), provision=provision, responsible="Dirt Co."
    )
    record(desk, case_id, theirs)
    text = " ".join(pages_of(packet.as_pdf(desk, d("5/1"), LAST)))
    assert_in_order(
        text, "by Olive Owner, since May 3, and not corrected;", "by Dirt Co., from May 4 to May 6"
    )


def test_a_revocation_and_the_villages_work_are_reported_however_many_steps_follow(desk):
    case_id = issue(desk)
    steps = ev.Revoked(on=d("5/20")), ev.VillageWork(on=d("5/21"), amount=Decimal(4200))
    later = (ev.WarningGiven(on=d(f"5/{day}")) for day in range(24, 28))
    record(desk, case_id, *steps, *later, because="A test")
    text = " ".join(pages_of(packet.as_pdf(desk, d("5/1"), LAST)))
    assert_in_order(text, "revoked (May 20)", "3 other steps", "cost $4,200.00", "still revoked")


def test_a_note_stays_with_its_own_period(desk):
    packets.save_note(desk, desk.settings, d("1/1"), d("1/28"), "Snow")
    notes = [
        packets.note_for(desk.settings, d("1/1"), d(last)) for last in ("2/3", "3/31", "12/31")
    ]
    assert notes == ["Snow", "", ""]


@pytest.mark.parametrize(("withdrawn", "late"), [("6/1", 0), ("6/4", 1)])
def test_a_review_that_was_overdue_when_the_applicant_withdrew_counts_as_late(
    desk, withdrawn, late
):
    record(desk, apply(desk), ev.Withdrawn(on=d(withdrawn)))  # It was due on June 1.
    assert figures(desk, d("6/1"), d("6/30"))["Reviews past the legal limit"][0] == late


def test_a_date_that_depends_on_an_open_interpretation_says_so(desk):
    record(desk, apply(desk, "4/5"), ev.InformationRequested(on=d("4/20"), needed="Contours"))
    [line] = said(desk, d("6/1"), d("6/30"))["For the board's attention"]
    assert "under one interpretation of the ordinance, so it may be too late" in line


def test_the_report_says_that_imported_fees_are_not_in_its_sums(desk, import_csv):
    def report():
        return " ".join(pages_of(packet.as_pdf(desk, d("5/1"), LAST)))

    assert "leaves out" not in report()
    import_csv("permits", "Permit No,Issued,Fee\nA-1,5/4/2026,250\n")
    assert "Fees collected leaves out those in the imported permit log." in report()
