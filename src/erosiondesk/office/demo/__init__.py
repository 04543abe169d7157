"""The demo: three years of fictional cases, made by the same functions as real ones."""

from datetime import datetime
from decimal import Decimal
from pathlib import Path

from msgspec import convert

from erosiondesk.law.calendar.calendar import Calendar, OfficeHours
from erosiondesk.law.calendar.holidays import COMMON_CLOSURES, USUAL_CLOSURES
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.pack import Pack
from erosiondesk.office import opening
from erosiondesk.office.core.desk import Desk, TimeSource
from erosiondesk.office.core.officials import Official
from erosiondesk.office.core.settings import AccountingSettings, Letterhead, Settings, Village
from erosiondesk.office.demo import own_rules, stories
from erosiondesk.office.demo.people import CLERK, INSPECTOR, INSPECTOR_NAME
from erosiondesk.office.demo.script import DemoScript
from erosiondesk.progress import Progress, no_progress

_SAMPLE_FIGURES = {
    "permit_threshold_sq_ft": Decimal(43_560),
    "forfeiture_min": Decimal(50),
    "forfeiture_max": Decimal(500),
    "forfeiture_per": "day",
    "interest_percent": Decimal(12),
    "interest_per": "year",
    "routine_visit_days": 45,
    "days_to_pay": 30,
    "days_to_appeal": 30,
    "cut_off_month": "november",
    "cut_off_day": 1,
}
_SAMPLE_ACCOUNTS = AccountingSettings(
    cash_account="100-11800",
    bank_account="100-11100",
    loss_account="100-51980",
    escrow_account="100-23160",
    credit_account="100-23190",
    engineer_account="100-46850",
    work_account="100-46860",
)
_LETTERHEAD = Letterhead(
    "Office of the Village Clerk",
    "1 Example Square, Sample Creek, WI 00000",
    "555-0100",
    "clerk@example.com",
)
_OFFICIALS = (
    Official(id=1, name="Casey Clerkwell", login=CLERK),
    Official(
        id=2,
        name=INSPECTOR_NAME,
        position="inspector",
        certification="000000",
        login=INSPECTOR,
    ),
    Official(id=3, name="Eden Gineer", position="engineer", title="Village Engineer, P.E."),
    Official(id=4, name="Atty. Lee Galfiction", position="attorney", email="attorney@example.com"),
    Official(id=5, name="Charlie Chairperson", position="appeals_chair"),
)
_ALSO_CLOSED = ("Good Friday", "Day after Thanksgiving", "Christmas Eve")


def create_demo(path: Path, pack: Pack, user: str, clock: TimeSource = datetime.now) -> Desk:
    desk = create_cases(path, pack, user, clock)
    add_map(desk)
    return desk


def add_map(desk: Desk) -> None:
    from erosiondesk.office.demo import village_map  # deferred: it loads Shapely

    with desk.change("Load the demo's map"):
        village_map.load_map(desk)


def create_cases(
    path: Path,
    pack: Pack,
    user: str,
    clock: TimeSource = datetime.now,
    progress: Progress = no_progress,
) -> Desk:
    """Create as much of the demo as Today shows."""

    def fill(desk: Desk) -> None:
        script = DemoScript(desk)
        stories.write(script)
        script.play(progress)

    holidays = tuple(h for h in USUAL_CLOSURES if h in COMMON_CLOSURES or h.name in _ALSO_CLOSED)
    calendar = Calendar((OfficeHours(holidays=holidays),))
    settings = Settings(
        Village("Village of Sample Creek"),
        own_rules.with_own_rules(pack),
        calendar,
        {},
        convert({f.id: _SAMPLE_FIGURES.get(f.id) for f in pack.open_figure}, Figures),
        books=_SAMPLE_ACCOUNTS,
        letterhead=_LETTERHEAD,
        officials=_OFFICIALS,
        is_demo=True,
    )
    return opening.create(path, settings, user, clock, fill)
