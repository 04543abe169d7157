"""The board packet for each month, made on the first of the next."""

import openpyxl

from tests.letters import text_of


def figures(walk):
    """Each figure for January through December."""
    return {
        "Applications": [0, 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0],
        "Permits issued": [0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0],
        "Plans deemed approved": [0, 0, walk.either(1, 0), 0, 0, 0, 0, 0, 0, 0, 0, 0],
        "Village inspections": [0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0],
        "Stop-work orders": [0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0],
        # 26 days in July and 17 in August. Grantsburg enters its range in August.
        "Forfeiture exposure accrued, least (not owed)": walk.either(
            [*[0] * 6, 26 * 500, 17 * 500, 0, 0, 0, 0], [*["not set"] * 7, 17 * 50, 0, 0, 0, 0]
        ),
        # In February $650 came in and went back, and then $680 came in.
        "Fees collected": [0, 680, 0, 0, 0, 0, 0, 0, 40, 0, 0, 0],
        "Certified to the tax roll": [*[0] * 10, 5443.01, 0],
        # The $600 fee; with $7,300 and 14 days at $2.40; with $5,336 and 29, then 60, days at 12%.
        "Owed to the village at the end": [*[0] * 6, 600, 7933.60, 5986.87, 6041.26, 600, 600],
        # $3,000 from April, $2,000 in July and August, and Grantsburg's $2,000 March to August.
        "Surety held at the end": walk.either(
            [0, 0, 0, 3000, 3000, 3000, 5000, 5000, 3000, 3000, 3000, 0],
            [0, 0, 2000, 5000, 5000, 5000, 7000, 7000, 3000, 3000, 3000, 0],
        ),
    }


def check_monthly_packet(walk, month):
    walk.on(f"{month + 1}/1" if month < 12 else "1/1/28")
    walk.press("Reports")
    walk.tab("Board packet")
    expected = {name: by_month[month - 1] for name, by_month in figures(walk).items()}
    assert _in_the_workbook(walk, expected) == expected
    walk.press("Keep as presented…")
    walk.submit()
    kept = walk.field("Packets as presented")
    assert (len(kept.lines), kept.value.first_day.month) == (month, month)


def check_annual_packet(walk):
    walk.fill({"Period": "Last year"})
    expected = {"Applications": 3, "Permits issued": 2, "Fees collected": 680 + 40}
    assert _in_the_workbook(walk, expected) == expected
    # The packet for July stays as the board saw it, before Grantsburg had a range.
    walk.click_line("Packets as presented", "July 2027")
    walk.press("PDF")
    july = text_of(walk.field("Preview").pdf)
    assert ("possible forfeitures were $13,000 to $26,000" in july) == walk.is_waterford
    assert ("possible forfeitures" in july) == walk.is_waterford
    assert "Under a stop-work order: EC-2027-003" in july
    walk.press("Close")


def _in_the_workbook(walk, names):
    path = walk.save_as(walk.folder / "Packet.xlsx", "Create the workbook…")
    rows = openpyxl.load_workbook(path)["Summary"].values
    return {row[0]: row[1] for row in rows if row[0] in names}
