"""The demo's weather, site visits and determinations."""

from datetime import date, time, timedelta
from decimal import Decimal
from functools import partial
from random import Random
from typing import Any

from msgspec.structs import replace

from erosiondesk.bundled import RESOURCES
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.replay.bmps import USUAL_BMPS
from erosiondesk.law.site import Site
from erosiondesk.office.cases import determinations
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.office.demo import people
from erosiondesk.office.demo.script import DemoCase, DemoScript
from erosiondesk.office.documents import photos
from erosiondesk.office.weather import rain
from erosiondesk.scratch import scratch_folder

#: Inches, by how many days ago they fell.
_STORMS = {1: "0.82", 12: "0.55", 33: "1.40", 58: "0.64", 59: "0.91", 84: "2.05"}
#: EXIF's first four GPS tags. No real site is there.
_IN_LAKE_MICHIGAN = ("N", (43, 0, 0), "W", (87, 18, 0))
_PHASES = ("Stripping topsoil", "Rough grading", "Utilities", "Foundations", "Final grading")


def weather(script: DemoScript) -> None:
    random = Random(7)
    readings = []
    for days_ago in range(120, 0, -1):
        shower = Decimal(random.randint(2, 42)).scaleb(-2) if random.random() < 0.22 else Decimal(0)
        inches = Decimal(_STORMS.get(days_ago, shower))
        if days_ago not in range(70, 75):  # the gauge was not read that week
            day = script.today - timedelta(days_ago)
            reading = rain.DailyRain(day, inches, source="Hall gauge")
            if days_ago == max(_STORMS):
                reading = replace(reading, at=time(7), is_gauge_total=True)
            readings.append(reading)
    script.on(script.today, lambda: rain.import_days(script.desk, readings, "the hall's gauge"))


def plan_bmps(demo_case: DemoCase) -> None:
    demo_case.record(ev.PracticesPlanned(on=demo_case.day, practices="\n".join(USUAL_BMPS)))


def routine_inspections(demo_case: DemoCase, logged_until: int) -> None:
    """Add the village's monthly inspections, and the permittee's weekly and after-storm ones.

    The permittee's log stops `logged_until` days ago.
    """
    script = demo_case.script
    start = demo_case.day
    last = script.today - timedelta(logged_until)
    weekly = {start + 7 * n * DAY for n in range(1, (last - start).days // 7 + 1)}
    after_rain = {
        script.today - timedelta(days_ago) for days_ago in _STORMS if days_ago > 2 * logged_until
    }
    for day in sorted(day for day in weekly | after_rain if start < day <= last):
        demo_case.record(
            ev.SelfInspection(on=day, inspector="The foreman", phase=_phase(start, day))
        )
    findings = (ev.Finding(USUAL_BMPS[0], "good"),)
    day = script.open_day(start + 27 * DAY, -DAY)
    while day < script.today - 10 * DAY:
        demo_case.record(visit(day, phase=_phase(start, day), findings=findings))
        day = script.open_day(day + 27 * DAY, -DAY)


def find_deficiency(demo_case: DemoCase, day: date) -> None:
    findings = (
        ev.Finding(USUAL_BMPS[0], "deficient", "Sagging at the low corner"),
        ev.Finding(USUAL_BMPS[1], "good"),
    )
    comply_by = demo_case.script.open_day(demo_case.script.today + 4 * DAY)
    found = visit(day, time(9, 30), visit="complaint", findings=findings, comply_by=comply_by)
    demo_case.record(found)
    photograph(demo_case, found, "The fence at the low corner, facing south", USUAL_BMPS[0])


def visit(day: date, at: time | None = None, **details: Any) -> ev.VillageInspection:
    """A visit by the demo's inspector, who saw all of the site."""
    usual: dict[str, Any] = {
        "inspector": people.INSPECTOR_NAME,
        "weather": "Cloudy",
        "site_seen": "all",
    }
    return ev.VillageInspection(on=day, at=at, **usual | details)


def photograph(
    demo_case: DemoCase, shown: ev.VillageInspection, caption: str, bmp: str = ""
) -> None:
    """Give the visit that was just recorded a photo, whose EXIF data has its time."""

    def attach(desk: Desk, case: Case) -> None:
        from PIL import ExifTags, Image

        exif = Image.Exif()
        taken = f"{shown.when:%Y:%m:%d %H:%M:%S}"
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
        exif.get_ifd(ExifTags.IFD.GPSInfo).update(enumerate(_IN_LAKE_MICHIGAN, 1))
        with (
            scratch_folder() as folder,
            Image.open(RESOURCES / "demo" / "sagging-fence.jpg") as photo,
        ):
            path = folder / f"IMG_{shown.on:%m%d}.jpg"
            photo.save(path, exif=exif)
            photos.save(desk, case.id, case.next_order - 1, [photos.PhotoEntry(path, caption, bmp)])

    demo_case.do(shown.on, attach, people.INSPECTOR)


def make_determinations(script: DemoScript) -> None:
    for days_ago, address, site in (
        (
            20,
            "14 Iris Ln",
            Site(Decimal(900), Decimal(20), pipe_ft=Decimal(0), slope_percent=Decimal(3)),
        ),
        (8, "2 Mill St", Site(Decimal(90_000), agricultural=True, pipe_ft=Decimal(0))),
    ):
        details = CaseDetails(
            address=address, site=site, parties={"applicant": people.OWNERS[days_ago % 9]}
        )
        script.on(
            script.days_ago(days_ago),
            partial(determinations.keep, script.desk, details, script.days_ago(days_ago)),
        )


def _phase(start: date, day: date) -> str:
    return _PHASES[min((day - start).days // 30, len(_PHASES) - 1)]
