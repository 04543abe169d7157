"""The inspector's desk, through the real widgets."""

import struct
from datetime import datetime

import pytest
from PySide6.QtCore import QBuffer, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDropEvent, QImage

from erosiondesk.bundled import RESOURCES
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, documents, reviews
from tests.offices import apply, d, due, issue, record, summary_of

PLAN, PHOTO = (RESOURCES / "demo" / name for name in ("site-plan.pdf", "sagging-fence.jpg"))


@pytest.fixture
def site(desk):
    case_id = issue(desk)
    record(desk, case_id, ev.StartNoticeReceived(on=d("5/20")), ev.WorkStarted(on=d("5/20")))
    return case_id


def type_keys(clerk, *keys):
    """To whatever has the focus, as a keyboard does."""
    clerk.window.activateWindow()
    clerk.wait()
    for key in keys:
        (clerk.bot.keyClicks if isinstance(key, str) else clerk.bot.keyClick)(
            clerk.window.focusWidget(), key
        )
        clerk.wait()


def test_the_permit_question_is_answered_as_it_is_typed_and_kept_or_applied_for(clerk, grantsburg):
    clerk.sit_at(grantsburg)
    clerk.press("Do I need a permit?")
    clerk.fill(
        {"Area disturbed": "3,999", "Cut and fill, cu yd": "10", "Underground pipe, ft": "0"}
    )
    assert clerk.lines("Why")[0].startswith("Unknown · The work disturbs a slope of 12% or more")
    clerk.fill({"Steepest slope, %": "5"})
    assert "No permit is needed." in clerk.text()
    clerk.submit({"Site address": "4 Mill St"})
    assert "D-2027-001 · 4 Mill St" in clerk.text()
    assert "Permit needed: No" in clerk.lines("What has happened")[0]

    clerk.window.ask_permit.trigger()
    clerk.fill(
        {
            "Area disturbed": "4,000",
            "Street, road or bridge work": True,
            "Who is asking": "Ann Able",
        }
    )
    assert "requires a plan statement" in clerk.text()
    clerk.press("Make it an application")
    clerk.submit()
    applied = cases.get(grantsburg, 2)
    assert (applied.details.site.disturbed_sq_ft, applied.details.site.road_work) == (
        4000,
        True,
    )
    assert applied.name_of("applicant") == "Ann Able"


def test_a_review_by_keyboard_through_a_request_and_a_second_round(clerk, desk):
    case_id = apply(desk, "5/13")
    apply(desk, "6/9")
    clerk.sit_at(desk)
    clerk.press("Review desk")
    assert [line.split(" · ")[0] for line in clerk.lines("Review queue")] == [
        *(
            "Due before my next visit, Thu, Jun 17, 2027",
            "1 business day left",
            "Can wait",
            "19 business days left",
        )
    ]
    clerk.press("Open the checklist")
    type_keys(clerk, "m", "a", "n", "No dates given", Qt.Key.Key_Return)
    clerk.click_line("Checklist", "sediment load is reduced by 80%")
    type_keys(clerk, "c", "30", Qt.Key.Key_Return, "7")
    clerk.press("Record the decision", "Request information")
    needed = clerk.field("What is needed").value()
    assert "No dates given (§ 250-10A(3)(c))" in needed
    assert "1 − 7 ÷ 30 = 76.66%, short of 80%" in needed
    clerk.submit()
    assert "1 met · 2 not met · 1 not applicable" in clerk.text()

    clerk.press("Open case")
    clerk.press("Receive information")
    clerk.submit()
    clerk.tab("Plan review")
    clerk.press("Open the checklist")
    assert "Carried over" in clerk.lines("Checklist")[1]
    clerk.click_line("Checklist", "Not met last round. No dates given")
    clerk.press("Usual comments", "No dates given")
    clerk.press("Not met (N)")
    clerk.press("Record the decision", "Approve the plan")
    clerk.press("Record")
    assert "2 items not met" in clerk.text()
    clerk.submit({"Why approve with items not met": "The dates came by phone"})
    assert summary_of(desk, case_id).status == "approved"
    clerk.fill({"Round": "Round 1"})
    assert clerk.lines("Checklist")[3].startswith("Not met")


def test_a_comment_being_typed_is_saved_on_leaving(clerk, desk):
    case_id = apply(desk)
    clerk.sit_at(desk)
    clerk.press("Review desk")
    clerk.press("Open the checklist")
    type_keys(clerk, "c", "Half a thought")
    clerk.press("Today")
    assert (
        reviews.rounds(desk, cases.get(desk, case_id))[0].items[0].marking.comment
        == "Half a thought"
    )


def test_the_plan_is_read_beside_the_checklist(clerk, desk, tmp_path):
    apply(desk)
    clerk.sit_at(desk)
    clerk.press("Review desk")
    clerk.press("Open the checklist")
    clerk.will_choose_file(PLAN)
    clerk.press("Attach…")
    sheet = clerk.window.current.viewer.sheet
    first = sheet.pixmap().toImage()
    clerk.press("Next page")
    assert ("2 of 2" in clerk.text(), sheet.pixmap().toImage() == first) == (True, False)
    clerk.press("Zoom in")
    assert sheet.pixmap().width() > first.width() * 1.4
    (broken := tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 and then nothing")
    clerk.will_choose_file(broken)
    clerk.press("Attach…")
    assert "damaged or has a password" in clerk.text()
    assert len(documents.of_case(desk, 1)) == 2


def test_a_visit_with_a_photo_and_its_follow_up(clerk, desk, site):
    clerk.sit_at(desk, site)
    clerk.tab("Site")
    clerk.press("Record", "Work on site", "List the planned BMPs")
    clerk.submit({"Date": "5/20"})
    clerk.press("Write up a visit")
    clerk.fill(
        {"Date": "6/7", "Tracking pad: result": "Needs repair", "Tracking pad: note": "Full of mud"}
    )
    for chosen in (PHOTO, None):  # cancelling the second time loses nothing
        clerk.will_choose_file(chosen)
        clerk.press("Add photos…")
    clerk.submit({"Comply by": "6/14"})
    assert (due(desk)["comply_by"], due(desk)["follow_up_visit"]) == (d("6/14"), d("6/14"))
    assert "1 photo" in clerk.text()
    assert clerk.lines("BMPs")[0] == "Needs repair · Tracking pad · Full of mud"

    clerk.press("Sites and rain")
    clerk.press("Write up a visit")
    assert "Still open from an earlier visit. Tracking pad" in clerk.text()
    clerk.submit({"Kind": "Follow-up", "Tracking pad: result": "In order"})
    assert not {"comply_by", "follow_up_visit"} & due(desk).keys()


def test_rain_then_the_permittees_log_several_lines_at_a_go(clerk, desk, site):
    clerk.sit_at(desk)
    clerk.press("Record rain")
    clerk.submit({"Date": "6/8", "Inches": "0.82", "Time it ended": "4:30 pm"})
    assert due(desk)["rain_inspection"] == datetime(2027, 6, 9, 16, 30)
    clerk.press("Sites and rain")
    assert "Not logged with us: 2 weeks and 1 storm" in clerk.lines("Sites at work")[0]
    assert "violation" not in clerk.text().lower()
    clerk.press("Enter their log")
    clerk.fill(
        {"Date 1": "5/26", "Inspected by 1": "The foreman", "Date 2": "6/2", "Date 3": "6/4"}
    )
    clerk.submit({"Date 4": "6/9", "Repairs 4": "Fence"})
    assert "Their log is up to date" in clerk.lines("Sites at work")[0]
    assert cases.get(desk, site).events[-1].inspector == "The foreman"


def test_a_rain_file_asks_for_what_it_does_not_settle_and_is_charted(clerk, desk, tmp_path):
    (path := tmp_path / "rain.csv").write_text(
        "STATION,DATE,PRCP\nA1,5/20/2027,25.4\nB2,5/20/2027,3\nA1,5/21/2027,0\n"
    )
    clerk.sit_at(desk)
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


def test_a_dropped_photo_is_the_right_way_up_captioned_and_opened(
    clerk, desk, tmp_path, monkeypatch
):
    wide, jpeg = QImage(400, 200, QImage.Format.Format_RGB32), QBuffer()
    wide.fill(0)
    wide.save(jpeg, "JPEG")
    turn_right = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, 6, 0)
    data = bytes(jpeg.data().data())
    (path := tmp_path / "phone.jpg").write_bytes(
        data[:2] + b"\xff\xe1" + struct.pack(">H", len(turn_right) + 2) + turn_right + data[2:]
    )
    clerk.sit_at(desk, case_id := apply(desk))
    dropped, opened = QMimeData(), []
    dropped.setUrls([QUrl.fromLocalFile(str(path))])
    how = (
        Qt.DropAction.CopyAction,
        dropped,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    clerk.window.current.dropEvent(QDropEvent(QPointF(), *how))
    clerk.wait()
    small = QImage.fromData(documents.of_case(desk, case_id)[0].thumbnail)
    assert small.height() == 2 * small.width()
    clerk.press("More", "Caption…")
    clerk.submit({"Caption": "North fence"})
    assert clerk.field("Documents").item(0).text() == "North fence"
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    clerk.press("Open")
    assert opened[0].toLocalFile().endswith("phone.jpg")


def test_a_removed_practice_is_chosen_among_the_sites_own(clerk, desk):
    installed = (ev.BmpInstalled(on=d("6/1"), practice=name) for name in ("Silt fence", "Basin"))
    record(desk, case_id := issue(desk), *installed)
    clerk.sit_at(desk, case_id)
    for _ in range(2):
        clerk.press("Record", "Work on site", "Record a removed BMP")
        clerk.submit()
    clerk.tab("Site")
    assert [line.split(" · ")[0] for line in clerk.lines("BMPs")] == ["Removed", "Removed"]
