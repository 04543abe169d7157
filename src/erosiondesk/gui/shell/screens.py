"""The sidebar's entries, and the class of each screen, imported when it is first opened."""

from typing import assert_never

from erosiondesk.gui.routes import ScreenId
from erosiondesk.gui.screen import Screen
from erosiondesk.office.core.settings import Part

#: The sidebar's groups, each with the label of its screens. Other screens are opened from these.
GROUPS = {
    "": {ScreenId.TODAY: "Today", ScreenId.CALENDAR: "Calendar", ScreenId.OUTBOX: "Outbox"},
    "Cases": {
        ScreenId.PERMITS: "Permits",
        ScreenId.REVIEW_DESK: "Review desk",
        ScreenId.SITES: "Sites and rain",
        ScreenId.ENFORCEMENT: "Enforcement",
        ScreenId.PEOPLE: "People",
    },
    "Money": {ScreenId.LEDGER: "Fees and ledger", ScreenId.SURETIES: "Sureties"},
    "Office": {
        ScreenId.REPORTS: "Reports",
        ScreenId.CHARTS: "Charts",
        ScreenId.BACKUPS: "Backups",
        ScreenId.SETTINGS: "Settings",
    },
}
SIDEBAR = {screen: name for group in GROUPS.values() for screen, name in group.items()}
#: The screens that are left out when the office does not use that part of the program.
PART_OF: dict[ScreenId, Part] = {
    ScreenId.REVIEW_DESK: "reviews",
    ScreenId.SITES: "sites",
    ScreenId.SURETIES: "sureties",
    ScreenId.CHARTS: "charts",
}


def screen_class(screen_id: ScreenId) -> type[Screen]:
    match screen_id:
        case ScreenId.TODAY:
            from erosiondesk.gui.agenda.today import TodayScreen

            return TodayScreen
        case ScreenId.CALENDAR:
            from erosiondesk.gui.agenda.calendar import CalendarScreen

            return CalendarScreen
        case ScreenId.PERMITS:
            from erosiondesk.gui.permits import PermitsScreen

            return PermitsScreen
        case ScreenId.REVIEW_DESK:
            from erosiondesk.gui.review.desk_screen import ReviewDeskScreen

            return ReviewDeskScreen
        case ScreenId.SITES:
            from erosiondesk.gui.sites.screen import SitesScreen

            return SitesScreen
        case ScreenId.ENFORCEMENT:
            from erosiondesk.gui.enforcement.screen import EnforcementScreen

            return EnforcementScreen
        case ScreenId.LEDGER:
            from erosiondesk.gui.treasury.ledger_screen import LedgerScreen

            return LedgerScreen
        case ScreenId.SURETIES:
            from erosiondesk.gui.money.sureties_screen import SuretiesScreen

            return SuretiesScreen
        case ScreenId.OUTBOX:
            from erosiondesk.gui.letters.outbox_screen import OutboxScreen

            return OutboxScreen
        case ScreenId.CHARTS:
            from erosiondesk.gui.charts.screen import ChartsScreen

            return ChartsScreen
        case ScreenId.REPORTS:
            from erosiondesk.gui.reports.screen import ReportsScreen

            return ReportsScreen
        case ScreenId.PEOPLE:
            from erosiondesk.gui.people.list_screen import PeopleScreen

            return PeopleScreen
        case ScreenId.BACKUPS:
            from erosiondesk.gui.backups.screen import BackupsScreen

            return BackupsScreen
        case ScreenId.SETTINGS:
            from erosiondesk.gui.settings.screen import SettingsScreen

            return SettingsScreen
        case ScreenId.CASE:
            from erosiondesk.gui.case.screen import CaseScreen

            return CaseScreen
        case ScreenId.REVIEW:
            from erosiondesk.gui.review.screen import ReviewScreen

            return ReviewScreen
        case ScreenId.PARTY:
            from erosiondesk.gui.people.party_screen import PartyScreen

            return PartyScreen
        case ScreenId.SEARCH:
            from erosiondesk.gui.search import SearchScreen

            return SearchScreen
    assert_never(screen_id)
