"""Routes that take the user to a screen, and the window commands that a screen can run."""

from enum import Enum, auto
from typing import ClassVar

from msgspec import Struct

from erosiondesk.law.status import Status


class ScreenId(Enum):
    """The id of each screen. Going to one by its id alone leaves its filters as they were."""

    TODAY = auto()
    CALENDAR = auto()
    PERMITS = auto()
    REVIEW_DESK = auto()
    SITES = auto()
    ENFORCEMENT = auto()
    LEDGER = auto()
    SURETIES = auto()
    CHARTS = auto()
    OUTBOX = auto()
    REPORTS = auto()
    PEOPLE = auto()
    BACKUPS = auto()
    SETTINGS = auto()
    CASE = auto()
    REVIEW = auto()
    PARTY = auto()
    SEARCH = auto()


class CalendarView(Enum):
    """A layout of the calendar screen."""

    MONTH = auto()
    WEEK = auto()
    AGENDA = auto()


class CaseTab(Enum):
    """The tabs of the case screen, in order."""

    TIMELINE = auto()
    LOTS = auto()
    REVIEW = auto()
    SITE = auto()
    ENFORCEMENT = auto()
    MONEY = auto()
    DOCUMENTS = auto()
    DETAILS = auto()


class EnforcementView(Enum):
    """A page of a case's Enforcement tab."""

    LADDER = auto()
    FORFEITURES = auto()
    VILLAGE_WORK = auto()
    APPEALS = auto()


class Route(Struct, frozen=True):
    """The base of a route: a screen, plus what it should show."""

    screen: ClassVar[ScreenId]

    def is_same_page(self, other: "Route") -> bool:
        """Whether the two differ only in a tab or a filter, so that Back need not stop at both."""
        return self.screen is other.screen


class ToCalendar(Route, frozen=True):
    """A route to one view of the calendar, starting at today."""

    screen = ScreenId.CALENDAR
    view: CalendarView


class ToPermits(Route, frozen=True):
    """A route to the list of cases, with a search and a status filter."""

    screen = ScreenId.PERMITS
    search: str = ""
    statuses: tuple[Status, ...] = ()


class ToCase(Route, frozen=True):
    """A route to one tab of a case."""

    screen = ScreenId.CASE
    case_id: int
    tab: CaseTab = CaseTab.TIMELINE
    view: EnforcementView = EnforcementView.LADDER

    def is_same_page(self, other: Route) -> bool:
        return isinstance(other, ToCase) and other.case_id == self.case_id


class ToParty(Route, frozen=True):
    """A route to the page of a person or firm."""

    screen = ScreenId.PARTY
    party_id: int


class ToSearch(Route, frozen=True):
    """A route to the results of a search."""

    screen = ScreenId.SEARCH
    typed: str


class ToRecordsRequests(Route, frozen=True):
    """A route to the log of records requests."""

    screen = ScreenId.REPORTS


class ToRain(Route, frozen=True):
    """A route to the rain record."""

    screen = ScreenId.SITES


class ToReview(Route, frozen=True):
    """A route to one round of a case's plan review."""

    screen = ScreenId.REVIEW
    case_id: int
    #: The key of a round of review. By default, the latest round.
    round_key: int = -1


class Command(Enum):
    """Something that the window does at a screen's request."""

    NEW_APPLICATION = auto()
    FIRST_HOUR = auto()
    NEW_COMPLAINT = auto()
    NEW_REMINDER = auto()
    ASK_PERMIT = auto()
    RECORD_RAIN = auto()
    IMPORT_RAIN = auto()
    IMPORT_RECORDS = auto()
    CHECK_RECORDS = auto()
    BACK_UP = auto()
    RESTORE = auto()
    MOVE_TO_SERVER = auto()
