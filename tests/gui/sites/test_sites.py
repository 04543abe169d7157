"""Site visits, BMPs, rain and the permittee's inspection log."""

from datetime import datetime

import pytest

from erosiondesk.bundled import RESOURCES
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from tests.offices import d, due, issue, record

PHOTO = RESOURCES / "demo" / "sagging-fence.jpg"


@pytest.fixture
def site(desk):
    case_id = issue(desk)
    record(desk, case_id, ev.StartNoticeReceived(on=d("5/20")), ev.WorkStarted(on=d("5/20")))
    return case_id


def test_a_visit_with_a_photo_and_its_follow_up(clerk, desk, site):
    clerk.open_office(desk, site)
    clerk.tab("Site")
    clerk.record_step("List the planned BMPs")
    clerk.submit({"Date": "5/20"})
    clerk.press("Write up a visit")
    clerk.fill(
        {"Date": "6/7", "Tracking pad: result": "Needs repair", "Tracking pad: note": "Full of mud"}
    )
    for chosen in (PHOTO, None):  # canceling the second time loses nothing
        clerk.will_choose_file(chosen)
        clerk.press("Add photos…")
    clerk.submit({"Kind": "Routine", "Inspector": "Ida", "Comply by": "6/14"})
    assert (due(desk)["comply_by"], due(desk)["follow_up_visit"]) == (d("6/14"), d("6/14"))
    assert "Photo 1" in clerk.text()
    assert clerk.lines("BMPs")[0] == "Needs repair · Tracking pad · Full of mud · Installed Jun 7"

    clerk.press("Sites and rain")
    clerk.press("Write up a visit")
    assert "Still open from an earlier visit. Tracking pad" in clerk.text()
    clerk.submit({"Kind": "Follow-up", "Inspector": "Ida", "Tracking pad: result": "In order"})
    assert not {"comply_by", "follow_up_visit"} & due(desk).keys()


def test_recording_rain_then_entering_several_lines_of_the_permittees_log(clerk, desk, site):
    clerk.open_office(desk)
    clerk.press("Record rain")
    assert clerk.front.focusWidget() is clerk.field("Inches")
    clerk.fill({"Date": "1.2"})
    clerk.sees("“1.2” is not a date.")
    clerk.submit({"Date": "6/8", "Inches": "0.82", "Time it ended": "4:30 pm"})
    assert due(desk)["rain_inspection"] == datetime(2027, 6, 9, 16, 30)
    clerk.press("Sites and rain")
    assert "Not logged with us: 2 weeks and 1 storm" in clerk.lines("Sites at work")[0]
    assert "violation" not in clerk.text().lower()
    clerk.press("Enter the permittee's log")
    clerk.fill(
        {"Date 1": "5/26", "Inspected by 1": "The foreman", "Date 2": "6/2", "Date 3": "6/4"}
    )
    clerk.submit({"Date 4": "6/9", "Repairs 4": "Fence"})
    assert "Their log is up to date" in clerk.lines("Sites at work")[0]
    assert cases.get(desk, site).events[-1].inspector == "The foreman"


def test_a_rain_import_asks_for_the_station_and_unit_and_is_charted(clerk, desk, tmp_path):
    path = tmp_path / "rain.csv"
    path.write_text("STATION,DATE,PRCP\nA1,5/20/2027,25.4\nB2,5/20/2027,3\nA1,5/21/2027,0\n")
    clerk.open_office(desk)
    clerk.press("Sites and rain")
    clerk.tab("Rain")
    clerk.will_choose_file(path)
    clerk.press("Import…")
    assert "does not specify the station and unit" in clerk.text()
    clerk.fill({"Station": "A1", "Unit of rainfall": "Millimeters"})
    clerk.press("Import 2 days")
    clerk.press("OK")
    assert clerk.window.current.chart.bars == {d("5/20"): 1.0}
    path.write_text("DATE,PRCP\n2027-04,5\n2027-05,6\n")
    clerk.press("Import…")
    assert "monthly totals" in clerk.text()


def test_a_removed_bmp_is_chosen_from_those_installed(clerk, desk):
    installed = (ev.BmpInstalled(on=d("6/1"), practice=name) for name in ("Silt fence", "Basin"))
    case_id = issue(desk)
    record(desk, case_id, *installed)
    clerk.open_office(desk, case_id)
    for _ in range(2):
        clerk.record_step("Record a removed BMP")
        clerk.submit()
    clerk.tab("Site")
    assert [line.split(" · ")[0] for line in clerk.lines("BMPs")] == ["Removed", "Removed"]
