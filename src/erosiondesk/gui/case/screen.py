"""The case screen: what has happened, what is coming, and the likely next step."""

from collections.abc import Iterator

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QPushButton, QScrollArea, QTabWidget

from erosiondesk import formatting
from erosiondesk.gui.agenda import reminders
from erosiondesk.gui.agenda.explanation_dialog import ExplanationDialog
from erosiondesk.gui.case import lines
from erosiondesk.gui.case.tabs import TITLES, TabPage
from erosiondesk.gui.case.warnings import warnings
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.recording.step_button import StepButton
from erosiondesk.gui.routes import CaseTab, EnforcementView, Route, ToCase, ToParty
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import press_on_ctrl_enter
from erosiondesk.gui.widgets.labels import Banner, ElidedLabel
from erosiondesk.gui.widgets.line_list import LineList
from erosiondesk.gui.widgets.notices import Notice, Notices
from erosiondesk.law import events as ev
from erosiondesk.law.explain.next_steps import DECISIONS, next_steps, to_offer
from erosiondesk.office.cases import cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, Entry
from erosiondesk.office.lots import lots
from erosiondesk.office.money import fee_differences, fees


class CaseScreen(Screen):
    """The screen for one case: its status, warnings, next step and tabs."""

    help_topic = HelpTopic.CASE

    status: Banner
    owed: Banner
    summary: ElidedLabel
    edit_button: QPushButton
    case_button: QPushButton
    record_button: QPushButton
    next_button: StepButton
    notices: Notices
    scroller: QScrollArea
    tabs: QTabWidget
    timeline: LineList
    note_button: QPushButton
    correct_button: QPushButton
    void_button: QPushButton
    coming: LineList
    remind_button: QPushButton
    people: LineList

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "case", CaseScreen)
        self.case_id = self._lot_count = 0
        self._view: EnforcementView | None = None
        self._pages = {tab: TabPage(self, tab) for tab in TITLES}
        for tab, page in self._pages.items():
            self.tabs.addTab(page, TITLES[tab])
        for pill in (self.status, self.owed):
            pill.setWordWrap(False)
        press_on_ctrl_enter(self.next_button)
        self.record_menu = QMenu(self)
        self.record_menu.aboutToShow.connect(self._fill_record_menu)
        self.record_button.setMenu(self.record_menu)
        self.case_menu = QMenu(self)
        self.case_menu.aboutToShow.connect(self._fill_case_menu)
        self.case_button.setMenu(self.case_menu)
        QShortcut(QKeySequence("Ctrl+J"), self).activated.connect(self._find_a_step)
        self.edit_button.clicked.connect(self._edit)
        self.note_button.clicked.connect(lambda: self._record(ev.Note))
        self.remind_button.clicked.connect(lambda: reminders.add(self, desk, self.case))
        self.correct_button.clicked.connect(lambda: self._correct(self.timeline.value))
        self.void_button.clicked.connect(self._void)
        self.timeline.opened.connect(self._correct)
        self.timeline.picked.connect(self._enable_corrections)
        self.coming.clicked.connect(self._show_explanation)
        self.coming.opened.connect(self._show_explanation)
        self.people.opened.connect(lambda party: self.go(ToParty(party.id)))
        self.tabs.currentChanged.connect(self._fill_tab)
        # On a short screen, the focus moving into a page would scroll the tabs out of sight.
        self.tabs.currentChanged.connect(lambda: self.scroller.verticalScrollBar().setValue(0))
        self.setFocusProxy(self.timeline)

    @property
    def case(self) -> Case:
        return self._case

    @property
    def way_back(self) -> Route:
        return ToCase(self.case_id, self._tab)

    @property
    def _tab(self) -> CaseTab:
        return list(CaseTab)[self.tabs.currentIndex()]

    def follow_route(self, route: Route) -> None:
        assert isinstance(route, ToCase)
        self.case_id = route.case_id
        self._view = route.view
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(list(CaseTab).index(route.tab))

    def refresh(self) -> None:
        self._case = case = cases.get(self.desk, self.case_id)
        today = self.desk.today
        self.retitled.emit(case.plain_title, "")
        self.status.show_text(*lines.status(case, today))
        self.summary.show_text(lines.summary(case))
        steps = next_steps(case.assessment, today)
        if steps != DECISIONS:
            due = fees.uncharged(self.desk.settings, case, today)
            if due and due.total:
                steps = (ev.FeeCharged,)
        owed = case.assessment.result.account(today).owed + case.village_work(today).owed
        self.owed.show_text(f"{formatting.dollars(owed)} owed" if owed else "")
        self.next_button.offer_events(self.desk, case.id, to_offer(steps))
        found = (Notice(text, tone) for text, tone in warnings(self.desk, case))
        self.notices.show_notices([*self._fee_notice(), *found])
        self._show_the_tabs_in_use()
        self._fill_tab()

    def _fee_notice(self) -> Iterator[Notice]:
        case = self.case
        is_over = case.is_over(self.desk.today)
        found = () if is_over else fee_differences.of_case(self.desk.settings, case)
        if text := " ".join(map(str, found)):
            yield Notice(text, button="Charge or credit the difference…", action=self._settle_fee)

    def _settle_fee(self) -> None:
        from erosiondesk.gui.money import account_forms

        account_forms.settle_fee(self, self.desk, self.case)

    def _show_the_tabs_in_use(self) -> None:
        """A tab that is in view stays, since a route may have led to it."""
        settings, result = self.desk.settings, self.case.assessment.result
        self._lot_count = len(lots.of_development(self.desk, lots.developer_of(self.case).id))
        has_applied = any(application.applied for application in result.applications)
        in_use = {
            CaseTab.REVIEW: (settings.uses("reviews") and has_applied)
            or self._tab is CaseTab.REVIEW,
            CaseTab.SITE: settings.uses("sites") or self._tab is CaseTab.SITE,
            CaseTab.LOTS: bool(self._lot_count),
        }
        with QSignalBlocker(self.tabs):
            for tab, is_used in in_use.items():
                self.tabs.setTabVisible(self.tabs.indexOf(self._pages[tab]), is_used)
            self.tabs.setTabText(list(CaseTab).index(CaseTab.LOTS), f"Lots ({self._lot_count})")

    def _fill_tab(self) -> None:
        """Fill the current tab. The others are filled when they are opened."""
        desk, case = self.desk, self.case
        if self._tab is CaseTab.ENFORCEMENT:
            view, self._view = self._view, None
            self._pages[self._tab].show_case(case, view)
        elif self._tab is not CaseTab.TIMELINE:
            self._pages[self._tab].show_case(case)
        else:
            self.timeline.show_lines(lines.timeline(desk, case), "Nothing is recorded yet.")
            coming = lines.deadline_lines(desk, case, finished_too=False)
            self.coming.show_lines([replace(x, trail="why?") for x in coming], "Nothing is due.")
            self.people.show_lines(lines.people(case), "Nobody is named yet. Use Edit details.")

    def _edit(self) -> None:
        from erosiondesk.gui.intake.details_form import DetailsForm

        DetailsForm(self, self.desk, self.case).start()

    def _fill_case_menu(self) -> None:
        from erosiondesk.gui.case import case_menu

        case_menu.fill_menu(self.case_menu, self, self.case, has_lots=bool(self._lot_count))

    def _fill_record_menu(self) -> None:
        from erosiondesk.gui.case import record_menu

        record_menu.fill_menu(self.record_menu, self, self.desk, self.case)

    def _find_a_step(self) -> None:
        from erosiondesk.gui.case.record_menu import FindStepForm

        FindStepForm(self, self.desk, self.case).start()

    def _record(self, kind: type[ev.Event]) -> None:
        record_event(self.desk, self.case_id, kind, self)

    def _enable_corrections(self, entry: Entry | None) -> None:
        for button in (self.correct_button, self.void_button):
            button.setEnabled(entry is not None)
            button.setToolTip(
                "" if entry else "Select an event below. Money is reversed on the Money tab."
            )

    def _correct(self, entry: Entry) -> None:
        record_event(self.desk, self.case_id, type(entry.event), self, entry)

    def _void(self) -> None:
        from erosiondesk.gui.recording.event_form import VoidForm

        VoidForm(self, self.desk, self.case_id, self.timeline.value).start()

    def _show_explanation(self) -> None:
        dialogs = self.window().findChildren(ExplanationDialog)
        if self.coming.value and not any(dialog.isVisible() for dialog in dialogs):
            ExplanationDialog(self, self.desk, self.coming.value, on_its_case=True).open()
