"""Where a screen can send the user, and which of the window's commands it can ask for."""

from enum import Enum, auto
from typing import ClassVar

from msgspec import Struct

from erosiondesk.law.status import Status


class ScreenId(Enum):
    """Every screen. Going to one by its id alone leaves its filters as they were."""

    TODAY = auto()
    CALENDAR = auto()
    PERMITS = auto()
    REVIEW_DESK = auto()
    SITES = auto()
    ENFORCEMENT = auto()
    LEDGER = auto()
    SURETIES = auto()
    CHARTS = auto()
    REPORTS = auto()
    PEOPLE = auto()
    BACKUPS = auto()
    SETTINGS = auto()
    CASE = auto()
    REVIEW = auto()


class CalendarView(Enum):
    MONTH = auto()
    WEEK = auto()
    AGENDA = auto()


class CaseTab(Enum):
    """The tabs of a case that another screen can open it at."""

    TIMELINE = auto()
    SITE = auto()
    ENFORCEMENT = auto()


class EnforcementView(Enum):
    LADDER = auto()
    FORFEITURES = auto()
    VILLAGE_WORK = auto()
    APPEALS = auto()


class Route(Struct, frozen=True):
    """A screen, with what it should show."""

    screen: ClassVar[ScreenId]


class ToCalendar(Route, frozen=True):
    screen = ScreenId.CALENDAR
    view: CalendarView


class ToPermits(Route, frozen=True):
    screen = ScreenId.PERMITS
    search: str = ""
    statuses: tuple[Status, ...] = ()


class ToCase(Route, frozen=True):
    screen = ScreenId.CASE
    case_id: int
    tab: CaseTab = CaseTab.TIMELINE
    view: EnforcementView = EnforcementView.LADDER


class ToReview(Route, frozen=True):
    screen = ScreenId.REVIEW
    case_id: int
    #: The key of a round of review. By default, the latest round.
    round_key: int = -1


class Command(Enum):
    """The commands of the window's menus that a screen also has a button for."""

    NEW_COMPLAINT = auto()
    NEW_REMINDER = auto()
    ASK_PERMIT = auto()
    RECORD_RAIN = auto()
    IMPORT_RAIN = auto()
    IMPORT_RECORDS = auto()
    BACK_UP = auto()
    RESTORE = auto()
    MOVE_TO_SERVER = auto()
