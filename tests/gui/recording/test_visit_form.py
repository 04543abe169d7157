"""Writing up a visit, and its photos as evidence."""

import hashlib

from msgspec.structs import replace
from PySide6.QtGui import QDesktopServices

from erosiondesk.gui.recording.visit_form import FindingsEditor
from erosiondesk.law import events as ev
from erosiondesk.law.replay.bmps import Bmp
from erosiondesk.office.cases import cases
from erosiondesk.office.config import configure
from erosiondesk.office.core.officials import Official
from erosiondesk.office.documents import documents, photos
from tests.drawings import exif, photo, saved
from tests.letters import assert_in_order, printed, text_of
from tests.offices import d, due, issue, record, unpermitted

GPS = ("N", (42, 45, 36), "W", (88, 12, 54))


def at_work(desk):
    case_id = issue(desk)
    record(
        desk,
        case_id,
        ev.WorkStarted(on=d("5/20")),
        ev.BmpInstalled(on=d("5/20"), practice="Silt fence"),
    )
    return case_id


def test_a_clean_visit_takes_three_presses_and_nothing_is_chosen_beforehand(clerk, desk):
    inspector = Official(id=1, name="Ida Spector", position="inspector")
    configure.save(desk, replace(desk.settings, officials=(inspector,)))
    case_id = at_work(desk)
    clerk.open_office(desk, case_id)
    clerk.tab("Site")
    clerk.press("Write up a visit")
    assert not any(value for name, value in clerk.front.fields.read()[0].items() if name != "on")
    clerk.press("All in order")
    clerk.submit()
    assert cases.get(desk, case_id).events[-1] == ev.VillageInspection(
        on=d("6/10"),
        inspector="Ida Spector",
        site_seen="all",
        sediment_left="no",
        plan_on_site="yes",
        log_on_site="yes",
        findings=(ev.Finding("Silt fence", "good"),),
        order=cases.get(desk, case_id).next_order - 1,
    )


def test_all_in_order_keeps_what_was_entered_and_asks_who_inspected(clerk, desk):
    case_id = at_work(desk)
    clerk.open_office(desk, case_id)
    clerk.record_step("Write up a visit")
    clerk.fill({"Log on site": "No", "Silt fence: result": "Needs repair"})
    clerk.press("All in order")
    clerk.press("Record")
    clerk.sees("“Inspector” is required.")
    clerk.submit({"Inspector": "Con Tractor"})
    visit = cases.get(desk, case_id).events[-1]
    assert (visit.log_on_site, visit.findings[0].result) == ("no", "deficient")
    assert_in_order(
        printed(desk, case_id, "inspection_report"), "Log on site No", "Sincerely, Con Tractor"
    )


def test_a_visit_that_saw_nothing_meets_no_deadline(clerk, desk):
    case_id = at_work(desk)
    record(desk, case_id, ev.VillageInspection(on=d("6/1"), comply_by=d("6/9")))
    clerk.open_office(desk, case_id)
    clerk.record_step("Write up a visit")
    clerk.fill(
        {
            "Kind": "Follow-up",
            "Inspector": "Ida",
            "Site seen": "None",
            "Silt fence: result": "In order",
        }
    )
    clerk.press("Record")
    clerk.sees("If none of the site was seen, there can be no findings.")
    clerk.submit({"Silt fence: result": "Not looked at"})
    assert (due(desk)["comply_by"], due(desk)["follow_up_visit"]) == (d("6/9"), d("6/9"))


def test_sediment_off_the_site_leads_to_the_cleanup_deadline(clerk, grantsburg):
    clerk.open_office(grantsburg, unpermitted(grantsburg, "6/1"))
    clerk.record_step("Write up a visit")
    clerk.submit(
        {"Kind": "Routine", "Inspector": "Ida", "Site seen": "All", "Sediment left the site": "Yes"}
    )
    clerk.press("Record the sediment")
    clerk.sees("Record sediment off the site")


def test_photos_go_from_the_form_to_the_notice_the_evidence_sheet_and_the_exhibit(
    clerk, desk, tmp_path
):
    case_id = unpermitted(desk, "6/1")
    files = [
        photo(tmp_path / "fence.jpg", "2027:06:07 14:05:09", GPS),
        photo(tmp_path / "old.jpg", "2026:12:03 09:00:00", color="white"),
        photo(tmp_path / "pad.jpg", color="gray"),
        photo(tmp_path / "mistake.jpg", color="black"),
    ]
    clerk.open_office(desk, case_id)
    clerk.record_step("Write up a visit")
    clerk.fill({"Date": "6/7", "Kind": "Complaint", "Inspector": "Ida Spector"})
    clerk.fill({"Other: result": "In order", "Other: BMP": "Tracking pad"})
    clerk.will_choose_file(*files)
    clerk.press("Add photos…")
    clerk.sees("old.jpg: It was taken on Dec 3, 2026, but the visit was on Jun 7, 2027.")
    clerk.press("View photo 1")
    clerk.sees("Taken on Mon, Jun 7, 2027 at 2:05 PM, at 42.76000° N, 88.21500° W.")
    assert clerk.field("The page").is_drawn
    clerk.front.close()
    clerk.press("Take off photo 4")
    clerk.fill(
        {
            "Photo 1: caption": "#Bare soil",
            "Photo 2: taken by": "A. Neighbor",
            "Photo 3: finding": "Tracking pad",
        }
    )
    clerk.front.fields.fill({"concerns": [1]})
    clerk.submit()
    notice = ev.NoticeOfViolation(
        on=d("6/8"), to="Olive Owner", comply_by=d("6/20"), remedy="Stop."
    )
    record(desk, case_id, notice)

    report, notice = (
        printed(desk, case_id, kind) for kind in ("inspection_report", "notice_of_violation")
    )
    assert_in_order(
        report, "Photo 1: #Bare soil", "Photo 2", "(not the day of the visit)", "Photo 3"
    )
    assert ("Photo 1: #Bare soil" in notice, "Photo 3" in notice) == (True, False)
    clerk.tab("Enforcement")
    clerk.press("Forfeitures")
    assert clerk.rows()[6][-2:] == ["Ida Spector", "Photos 1 and 2 (taken on another day)"]

    clerk.tab("Documents")
    clerk.press("More", "Print the photo exhibit…")
    assert_in_order(
        text_of(clerk.front.pages.pdf).replace(" ", ""),
        *("Photo1", "Jun7,2027at2:05PM", "42.76000°N", "IdaSpector"),
        hashlib.sha256(files[0].read_bytes()).hexdigest(),
        *("Photo2", "Dec3,2026", "A.Neighbor", "Photo3", "Trackingpad:inorder"),
    )


def test_photos_are_added_later_moved_between_visits_and_keep_their_numbers(clerk, desk, tmp_path):
    case_id = at_work(desk)
    record(desk, case_id, *(ev.VillageInspection(on=d(day)) for day in ("6/1", "6/8")))
    clerk.open_office(desk, case_id)
    clerk.tab("Site")
    clerk.click_line("Inspections", "Jun 8")
    clerk.press("Photos…")
    clerk.will_choose_file(
        photo(tmp_path / "a.jpg", "2027:06:01 10:00:00"), photo(tmp_path / "b.jpg")
    )
    clerk.press("Add photos…")
    clerk.submit()
    clerk.sees("Photos 1 (taken on another day) and 2")
    clerk.tab("Documents")
    clerk.press("More", "Tie this photo to a visit…")
    clerk.submit({"Visit": "Tue, Jun 1"})
    clerk.tab("Site")
    clerk.press("Photos…")
    clerk.press("Take off photo 2")
    clerk.submit()
    [kept] = photos.of_case(desk, cases.get(desk, case_id))
    assert (kept.document.title, kept.visit.on, kept.warning) == ("Photo 1: a.jpg", d("6/1"), "")
    assert len(documents.of_case(desk, case_id)) == 2


def test_a_heic_photo_is_kept_with_its_time_and_says_when_nothing_opens_it(
    clerk, desk, tmp_path, monkeypatch
):
    case_id = at_work(desk)
    heic = b"\0\0\0\x18ftypheic" + exif("2027:06:07 14:05:09").tobytes()
    documents.attach(desk, case_id, [saved(tmp_path / "IMG_1.HEIC", heic)])
    assert documents.of_case(desk, case_id)[0].capture.taken_at.date() == d("6/7")
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: False)
    clerk.open_office(desk, case_id)
    clerk.tab("Documents")
    clerk.press("Open")
    clerk.sees("This PC has no program that opens HEIC files.")


def test_a_violation_from_a_finding_has_the_visits_that_made_it(clerk, desk):
    case_id = at_work(desk)
    down = (ev.Finding("Silt fence", "deficient", "Down"),)
    record(
        desk,
        case_id,
        ev.VillageInspection(on=d("6/1"), findings=down, comply_by=d("6/3")),
        ev.VillageInspection(on=d("6/4"), site_seen="none"),
        ev.VillageInspection(on=d("6/7"), findings=down),
    )
    assert_in_order(
        printed(desk, case_id, "inspection_report", which=1),
        "still need to be corrected",
        "Silt fence: needs repair (Down)",
        "They were to be corrected by June 3, 2027.",
    )
    clerk.open_office(desk, case_id)
    clerk.record_step("Record a violation")
    clerk.fill({"Based on": "Silt fence"})
    assert (
        "Jun 4"
        not in clerk.text().partition("Seen on the visits of")[2].partition("What follows")[0]
    )
    clerk.submit()
    violation = cases.get(desk, case_id).events[-1]
    assert (violation.on, violation.visits) == (d("6/1"), (d("6/1"), d("6/7")))


def test_two_findings_on_one_bmp_both_come_back_for_a_correction(qtbot):
    findings = (ev.Finding("Wattle", "deficient", "North"), ev.Finding("Wattle", "good", "South"))
    editor = FindingsEditor([Bmp("Wattle")])
    qtbot.addWidget(editor)
    editor.set_value(findings)
    assert editor.value() == findings
