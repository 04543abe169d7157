"""Photos, scales, pins and revisions in the records."""

from contextlib import closing
from datetime import datetime
from decimal import Decimal

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law.review.checklist import Marking, Pin, PlanRevision
from erosiondesk.office import opening
from erosiondesk.office.backups import verifying
from erosiondesk.office.cases import cases, lists, reviews, sites, timeline
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.documents import documents, photos, scales
from erosiondesk.office.documents.photos import PhotoEntry
from erosiondesk.pages.exif import Capture
from erosiondesk.problems import Refused
from tests.drawings import pdf, photo, saved
from tests.formats import released
from tests.offices import apply, d, issue


def photos_of(desk, case_id):
    return photos.of_case(desk, cases.get(desk, case_id))


def test_a_photo_follows_its_visit_through_a_correction_and_a_void(desk, tmp_path):
    case_id = issue(desk)
    path = photo(tmp_path / "a.jpg", "2027:06:07 14:05:09", ("N", (42, 45, 36), "W", (88, 12, 54)))
    visit = ev.VillageInspection(on=d("6/8"), inspector="Ida")
    sites.record_inspection(desk, cases.get(desk, case_id), visit, [PhotoEntry(path)])
    [taken] = photos_of(desk, case_id)
    assert taken.document.capture == Capture(datetime(2027, 6, 7, 14, 5, 9), 42.76, -88.215)
    assert taken.warning

    case = cases.get(desk, case_id)
    corrected = replace(case.entries[-1].event, on=d("6/7"), inspector="Ike")
    timeline.correct(desk, case, case.entries[-1].id, corrected, "Misread")
    [taken] = photos_of(desk, case_id)
    assert (taken.warning, taken.photographer) == ("", "Ike")

    case = cases.get(desk, case_id)
    timeline.void(desk, case, case.entries[-1].id, "Wrong case")
    assert (photos_of(desk, case_id), len(documents.of_case(desk, case_id))) == ([], 1)
    with pytest.raises(Refused, match="voided"):
        photos.save(desk, case_id, corrected.order, [PhotoEntry(path)])
    assert verifying.find_problems(desk) == []


def test_the_same_picture_twice_saves_nothing(desk, tmp_path):
    case = cases.get(desk, issue(desk))
    twice = [PhotoEntry(photo(tmp_path / name)) for name in ("a.jpg", "b.jpg")]
    with pytest.raises(Refused, match=r"b\.jpg is the same picture"):
        sites.record_inspection(desk, case, ev.VillageInspection(on=d("6/8")), twice)
    assert cases.get(desk, case.id).events == case.events


def test_two_reviewers_get_different_pin_numbers_and_cannot_overwrite_the_plan(desk, tmp_path):
    case = cases.get(desk, apply(desk, "6/1"))
    documents.attach(desk, case.id, [saved(tmp_path / "plan.pdf", pdf(""))])
    [plan] = documents.of_case(desk, case.id)
    [loaded] = reviews.rounds(desk, case)
    pin = Pin(number=0, document_id=plan.id, page=0, x=9, y=9, sheet="1", comment="Here")
    for item in loaded.items[:2]:
        reviews.mark(desk, case.id, loaded.key, item, Marking(pins=(pin,)), plan)
    scales.save(desk, plan, 0, Decimal(40))
    [now] = reviews.rounds(desk, case)
    assert [each.number for each in now.pins] == [1, 2]
    assert now.revision == PlanRevision(title="plan", document_id=plan.id)
    assert scales.of_case(desk, case.id) == {(plan.id, 0): 40}
    with pytest.raises(StaleForm):
        reviews.name_plan(desk, case.id, loaded, PlanRevision(title="Another"))
    assert verifying.find_problems(desk) == []


@pytest.mark.sqlite_only
def test_the_photos_of_the_first_release_are_numbered(tmp_path):
    with closing(opening.open_office(released.copy_of(released.DEMO, tmp_path), "Pat")) as desk:
        ids = [case_id for case_id, _ in lists.permits(desk).rows()]
        [kept] = [each for case_id in ids for each in photos_of(desk, case_id)]
        assert kept.document.title == "Photo 1: sagging-fence.jpg"
        assert kept.facts()["Photographer"] == "Not recorded"
