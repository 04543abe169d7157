"""The map and the round, in the window."""

from decimal import Decimal

import pytest
from PySide6.QtCore import QPoint, Qt

from erosiondesk.geo.place import Place
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, parcels
from erosiondesk.office.documents import photos
from erosiondesk.office.mapping import atlas, layers
from erosiondesk.office.weather import rain
from erosiondesk.office.weather.rain import DailyRain
from tests import maps
from tests.drawings import saved
from tests.letters import pages_of
from tests.offices import apply, d, issue, record, unpermitted


@pytest.fixture
def village(desk, tmp_path):
    maps.load_village(desk, tmp_path)
    return desk


def open_map(clerk, desk):
    clerk.open_office(desk)
    clerk.press("Sites and rain")
    clerk.tab("Map")


def click(clerk, x, y):
    view = clerk.field("Map")
    pixel = view.view.pixel_of(Place(*reversed(maps.degrees(x, y))))
    clerk.bot.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(*map(round, pixel)))
    clerk.wait()


def at_work(desk, lot):
    case_id = issue(desk, address=f"{lot + 1} Elm St", parcels=(f"101-{lot}",))
    record(desk, case_id, ev.WorkStarted(on=d("6/1")))
    return case_id


def test_a_layer_is_loaded_and_a_parcel_starts_an_application(clerk, desk, tmp_path):
    apply(desk, parcels=("101-0",))
    open_map(clerk, desk)
    clerk.sees("State Cartographer's Office")
    clerk.will_choose_file(maps.parcels(tmp_path))
    clerk.press("Layers", "Load a layer…")
    clerk.submit()
    clerk.sees("11 shapes added to the map.", "10 added")
    clerk.press("OK")
    assert clerk.field("Map").is_drawn
    click(clerk, 30, 30)
    clerk.sees("Parcel 101-0", "1 Elm St · Owner A", "EC-2027-001 · 1 Elm St")
    click(clerk, 700, 100)
    clerk.press("New application here…")
    clerk.submit()
    case = clerk.window.current.case
    assert (case.details.parcels, case.name_of("owner")) == (("101-3",), "Owner D")

    clerk.press("Sites and rain")
    assert [each.symbol.label for each in clerk.field("Map").markers] == ["Applied"] * 2
    clerk.fill({"Sites shown": "Stop-work order"})
    assert clerk.field("Map").markers == []
    clerk.will_choose_file(maps.geojson(tmp_path / "roads.json", (maps.lot(0), {"PIN": "5-5"})))
    clerk.press("Layers", "Load a layer…")
    clerk.fill({"It holds": "Parcels"})
    clerk.press("Load")
    clerk.sees("“roads” sounds like roads, not parcels.", "takes the place of 11 shapes")
    assert ([x.shape_count for x in layers.sources(desk)], parcels.listed(desk, "5-5")) == (
        [11],
        [],
    )
    clerk.submit({"Load it anyway": True})
    clerk.press("OK")
    clerk.press("Layers", "Remove a layer…")
    clerk.submit({"Layer": "Parcels: roads.json, loaded Jun 10, 2027"})
    assert layers.sources(desk) == []


def test_the_keyboard_moves_the_map(clerk, village):
    open_map(clerk, village)
    view = clerk.field("Map")
    before = view.view
    for key in (Qt.Key.Key_Plus, Qt.Key.Key_Right, Qt.Key.Key_Return):
        clerk.bot.keyClick(view, key)
    assert view.view.feet_per_pixel < before.feet_per_pixel
    assert before.center.feet_to(view.view.center) == pytest.approx(60 * view.view.feet_per_pixel)
    assert clerk.button("Pin a site here…").isEnabled()


def test_a_site_with_no_parcel_is_pinned_and_unpinned(clerk, village):
    case_id = apply(village, parcels=())
    open_map(clerk, village)
    click(clerk, 0, 300)
    clerk.press("Pin a site here…")
    clerk.submit({"Case number": "EC-2027-001"})
    clerk.window.open_case(case_id)
    clerk.tab("Site")
    clerk.press("Waters and neighbors…")
    clerk.sees("Distances are from its pin", "Nearest water: Mud <Creek>, about 250 ft away")
    clerk.press("Take off its pin")
    clerk.sees("This site is not on the map.")
    assert atlas.sites(village) == []


def test_a_case_shows_its_waters_area_and_neighbors(clerk, village, tmp_path):
    case_id = apply(village, parcels=("101-1", "7-7"))
    before = cases.get(village, case_id).details
    clerk.open_office(village, case_id)
    clerk.tab("Site")
    clerk.press("Waters and neighbors…")
    clerk.sees(
        "Waters within a mile: Mud <Creek>, about 450 ft away; Fox River, about 3,000 ft away",
        "From waters.geojson, loaded Jun 10, 2027",
        "Nearest wetland: Not known",
        "About 40,000 sq ft",
        "Not on the map: 7-7",
    )
    clerk.fill({"Neighbors within": "Neighbors within 300 ft"})
    clerk.save_as(tmp_path / "neighbors.csv", "Export the mailing list…")
    rows = (tmp_path / "neighbors.csv").read_text("utf-8-sig").splitlines()[1:]
    assert sorted(row.partition(",")[0] for row in rows) == ["Owner A", "Owner C", "Owner D"]
    assert cases.get(village, case_id).details == before


def test_a_round_is_ranked_with_reasons_and_printed(clerk, village):
    visited, by_the_creek = at_work(village, 5), at_work(village, 0)
    issue(village, address="Not started")
    site = unpermitted(village, "6/7")
    record(village, site, ev.Violation(on=d("6/7"), provision="no_permit"))
    record(village, visited, ev.VillageInspection(on=d("6/9"), inspector="Ida"))
    rain.record(village, DailyRain(d("6/8"), Decimal("1.25")))
    clerk.open_office(village)
    clerk.press("Sites and rain")
    clerk.press("The round", "Plan a round…")
    clerk.sees("In violation: ", "No permit in force", "Water about 250 ft away")
    titles = [cases.get(village, n).plain_title for n in (site, by_the_creek, visited)]
    assert sorted(titles, key=clerk.text().rindex) == titles
    assert "Not started" not in clerk.text()
    clerk.fill({titles[2]: False})
    clerk.submit()
    first, *sheets = pages_of(clerk.front.pages.pdf)
    for words in ("1.25 in of storm rain since Jun 1", "Applicant: Ann Able", "Not on the map: 1."):
        assert words in first
    assert [
        sum(f"field sheet for {x.split()[0]}" in page for page in sheets) > 0 for x in titles
    ] == [True, True, False]
    assert "Location of the site." in sheets[-1]


def test_a_folder_of_photos_becomes_draft_visits(clerk, village, tmp_path):
    first, second = at_work(village, 0), at_work(village, 6)
    (folder := tmp_path / "Camera").mkdir()
    for name, when, at in (
        ("b.jpg", "09:00", (1300, -40)),  # From the street.
        ("c.jpg", "09:04", None),
        ("a.jpg", "09:30", (100, 100)),
        ("lunch.jpg", "12:00", (9000, 0)),
        ("indoors.jpg", "15:00", None),
    ):
        maps.phone_photo(folder / name, when, at)
    saved(folder / "notes.txt", b"x")
    saved(folder / "b (1).jpg", (folder / "b.jpg").read_bytes())
    maps.phone_photo(folder / "old.jpg", "09:00", (100, 100), year=2019)
    clerk.open_office(village)
    clerk.drop(folder)
    clerk.sees("7 Elm St", "2 photos", "lunch.jpg", "indoors.jpg", "notes.txt")
    clerk.sees("before its case was opened, or after today · old.jpg", "another photo · b (1).jpg")
    clerk.submit()
    clerk.submit({"Kind": "After rain", "Inspector": "Ida"})
    clerk.sees("1 Elm St", "come from the photos")
    assert clerk.field("Inspector").text() == "Ida"
    clerk.front.discard()
    taken = [photos.of_case(village, cases.get(village, n)) for n in (first, second)]
    assert [[(x.document.name, f"{x.visit.when:%d %H:%M}") for x in each] for each in taken] == [
        [],
        [("b.jpg", "09 09:00"), ("c.jpg", "09 09:00")],
    ]
    clerk.drop(folder)
    clerk.sees("Already on its case", "b.jpg, c.jpg")
