"""Setting up a new office."""

from datetime import datetime

import openpyxl

from erosiondesk.law.packs.loading import as_toml
from erosiondesk.law.rules.figures import Figures
from tests.offices import d


def test_set_up_import_and_export(clerk, tmp_path):
    clerk.session.start()
    clerk.press("Set up a new office")
    clerk.fill({"Name": "Village of Nowhere"})
    clerk.press("Next")
    assert "Choose the ordinance" in clerk.text()
    clerk.fill(
        {
            "Ordinance": "Waterford",
            "What letters call it": "Chapter 9",
            "Where the records are kept": str(tmp_path / "o.erosiondesk"),
        }
    )
    clerk.press("Next")
    clerk.button("Fri").setChecked(False)
    clerk.button("Good Friday").setChecked(True)
    clerk.press("Next")
    clerk.fill({"The office's address": "1 Hall St", "Your own name": "Pat Clerk"})
    clerk.fill({"Clerk": "Pat Clerk", "Building Inspector": "Ivy Spect"})
    clerk.press("Next")
    clerk.press("Next")
    clerk.press("Open the office")
    settings = clerk.window.desk.settings
    assert [str(x) for x in settings.officials] == [
        "Pat Clerk, Village Clerk",
        "Ivy Spect, Building Inspector",
    ]
    assert (settings.letterhead.address, settings.name_of(clerk.window.desk.user)) == (
        "1 Hall St",
        "Pat Clerk",
    )
    rules = clerk.window.desk.rules
    assert (rules.calendar.schedules[0].open_days, rules.figures) == ((0, 1, 2, 3), Figures())
    assert rules.calendar.holiday(d("3/26")) == "Good Friday"

    log = tmp_path / "log.csv"
    log.write_text("Ref,Issued,Address\nA-1,1/20/2021,=1+1\nA-2,soon,\n")
    clerk.will_choose_file(log)
    clerk.press("Permits")
    clerk.press("Import…")
    assert "Choose the column that holds the permit number" in clerk.text()
    clerk.fill({"Permit number": "Ref"})
    assert "Row 3 · Issued: “soon” is not a date." in clerk.text()
    clerk.press("Import 1 permit")
    clerk.press("OK")
    assert [row[0] for row in clerk.rows()] == ["A-1"]

    clerk.will_choose_file(tmp_path / "out.xlsx")
    clerk.press("Columns", "Issued")
    clerk.press("Export to Excel")
    header, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert header[:5] == ("Permit number", "Applicant", "Site", "Applied", "Issued")
    assert row[:5] == ("A-1", None, "=1+1", None, datetime(2021, 1, 20))

    clerk.press("Done")
    clerk.session.start()
    clerk.press("Permits")
    assert len(clerk.rows()[0]) == len(header)  # the office and its columns are remembered


def test_a_new_office_starts_from_a_pack_and_an_invalid_one_is_refused(clerk, tmp_path, desk):
    text = as_toml(desk.rules.pack).replace("Waterford, chapter 250", "Fernhollow")
    clerk.session.start()
    clerk.press("Set up a new office")
    path = tmp_path / "ours.toml"
    clerk.will_choose_file(path)
    path.write_text(text.replace('"business_days"', '"fortnights"'), encoding="utf-8")
    clerk.press("Use another office's rule pack…")
    assert "'fortnights' at `clock[0].period.unit`" in clerk.text()
    path.write_text(text, encoding="utf-8")
    clerk.press("Use another office's rule pack…")
    clerk.fill({"What letters call it": "Fernhollow"})
    clerk.fill({"Name": "Town of Fernhollow", "Where the records are kept": str(tmp_path / "f.db")})
    for button in ("Next", "Next", "Next", "Next", "Open the office"):
        clerk.press(button)
    assert clerk.window.desk.rules.pack.title == "Fernhollow"
