"""The results of the search box."""

from PySide6.QtWidgets import QLabel, QPushButton

from erosiondesk import formatting
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.routes import CaseTab, Route, ToCase, ToParty, ToPermits, ToSearch
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.office.cases import search
from erosiondesk.office.cases.search import Result
from erosiondesk.office.core.desk import Desk

_NO_MATCH = "Nothing matches. Try fewer words, or just part of a name or a number."


class SearchScreen(Screen):
    """The cases, developments and people that match, best first."""

    help_topic = HelpTopic.SEARCH

    total: QLabel
    list_button: QPushButton
    results: LineList

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "search", SearchScreen)
        self._typed = ""
        self.results.opened.connect(self.go)
        self.list_button.clicked.connect(lambda: self.go(ToPermits(self._typed)))
        self.setFocusProxy(self.results)

    @property
    def way_back(self) -> Route:
        return ToSearch(self._typed)

    def follow_route(self, route: Route) -> None:
        assert isinstance(route, ToSearch)
        if route.typed != self._typed:
            self.results.show_lines([])  # so that the best match is picked, not an earlier one
        self._typed = route.typed

    def refresh(self) -> None:
        found = search.find(self.desk, self._typed)
        self.retitled.emit("Search", f"“{self._typed}”")
        self.results.show_lines(list(map(_line, found.best)), _NO_MATCH, pick=True)
        counts = {"case": found.case_count, "name": found.party_count}
        total = formatting.listed(_counted(n, noun) for noun, n in counts.items() if n)
        is_cut = sum(counts.values()) > len(found.best)
        self.total.setText(f"The best {len(found.best)} of {total}" if is_cut else total)
        self.list_button.setEnabled(bool(found.case_count))

    def open_picked(self) -> None:
        if route := self.results.value:
            self.go(route)


def _counted(count: int, noun: str) -> str:
    is_all = count <= search.MOST_RANKED
    return "over " * (not is_all) + formatting.counted(min(count, search.MOST_RANKED), noun)


def _line(result: Result) -> Line:
    if not (result.case_id and result.status):
        page = ToParty(result.party_id or 0)
        reach = "" if result.reach in result.why else result.reach
        return Line(result.title, "Person or firm", result.why, trail=reach, value=page)
    lots = formatting.counted(result.lot_count, "lot") if result.lot_count else ""
    return Line(
        result.title,
        "Development" if lots else "Case",
        result.why,
        trail=formatting.dotted(lots, result.status.label),
        value=ToCase(result.case_id, CaseTab.LOTS if lots else CaseTab.TIMELINE),
    )
