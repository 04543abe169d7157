"""The tabs of the case screen after its first. Each is imported and built when it is opened."""

from functools import partial
from pathlib import Path
from typing import Protocol, assert_never

from PySide6.QtWidgets import QVBoxLayout, QWidget

from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.routes import CaseTab, EnforcementView, ToReview
from erosiondesk.gui.screen import Screen
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case

TITLES = {
    CaseTab.LOTS: "Lots",
    CaseTab.REVIEW: "Plan review",
    CaseTab.SITE: "Site",
    CaseTab.ENFORCEMENT: "Enforcement",
    CaseTab.MONEY: "Money",
    CaseTab.DOCUMENTS: "Documents",
    CaseTab.DETAILS: "Details",
}


class _ShowsACase(Protocol):
    help_topic: HelpTopic

    def show_case(self, desk: Desk, case: Case) -> None: ...


class TabPage(QWidget):
    """The place of one tab."""

    def __init__(self, screen: Screen, tab: CaseTab) -> None:
        super().__init__()
        self._screen, self._tab = screen, tab
        self._content: _ShowsACase | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)

    @property
    def help_topic(self) -> HelpTopic:
        return self._content.help_topic if self._content else HelpTopic.CASE

    def show_case(self, case: Case, view: EnforcementView | None = None) -> None:
        if not self._content:
            self._content = content = self._build()
            assert isinstance(content, QWidget)
            self._column.addWidget(content)
        if view and (pick := getattr(self._content, "pick", None)):
            pick(view)
        self._content.show_case(self._screen.desk, case)

    def _build(self) -> _ShowsACase:
        screen = self._screen
        match self._tab:
            case CaseTab.LOTS:
                from erosiondesk.gui.lots.case_tab import LotsTab

                lots = LotsTab()
                lots.case_wanted.connect(screen.case_wanted)
                return lots
            case CaseTab.REVIEW:
                from erosiondesk.gui.review.case_tab import ReviewTab

                review = ReviewTab()
                review.wanted.connect(partial(_open_review, screen))
                return review
            case CaseTab.SITE:
                from erosiondesk.gui.sites.case_tab import SiteTab

                return SiteTab()
            case CaseTab.ENFORCEMENT:
                from erosiondesk.gui.enforcement.case_tab import EnforcementTab

                enforcement = EnforcementTab()
                enforcement.case_wanted.connect(screen.case_wanted)
                return enforcement
            case CaseTab.MONEY:
                from erosiondesk.gui.money.case_tab import MoneyTab

                return MoneyTab()
            case CaseTab.DOCUMENTS:
                from erosiondesk.gui.documents.case_tab import DocumentsTab

                documents = DocumentsTab()
                documents.files_chosen.connect(partial(_attach, screen))
                return documents
            case CaseTab.DETAILS | CaseTab.TIMELINE:
                from erosiondesk.gui.case.details_tab import DetailsTab

                return DetailsTab()
        assert_never(self._tab)


def _open_review(screen: Screen, key: int) -> None:
    assert screen.case
    screen.go(ToReview(screen.case.id, key))


def _attach(screen: Screen, paths: list[Path]) -> None:
    from erosiondesk.gui.inbox.receiving import receive

    receive(screen, paths)
