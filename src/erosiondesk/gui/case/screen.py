"""The case screen: what has happened, what is coming, and the likely next step."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QScrollArea, QTabWidget, QVBoxLayout, QWidget

from erosiondesk import formatting
from erosiondesk.gui.agenda import reminders
from erosiondesk.gui.agenda.item_panel import ExplanationDialog, ItemPanel
from erosiondesk.gui.agenda.lines import item_line
from erosiondesk.gui.case import lines
from erosiondesk.gui.documents.case_tab import DocumentsTab
from erosiondesk.gui.enforcement.case_tab import EnforcementTab
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.intake.completion_form import complete_case
from erosiondesk.gui.intake.details_form import DetailsForm, IntakeForm
from erosiondesk.gui.lots.add_form import AddLotsForm
from erosiondesk.gui.lots.case_tab import LotsTab
from erosiondesk.gui.lots.forms import AttachForm
from erosiondesk.gui.money import account_forms
from erosiondesk.gui.money.case_tab import MoneyTab
from erosiondesk.gui.recording.event_form import VoidForm
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.recording.step_button import StepButton
from erosiondesk.gui.review.case_tab import ReviewTab
from erosiondesk.gui.routes import CaseTab, Route, ToCase, ToParty, ToReview
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.sites.case_tab import SiteTab
from erosiondesk.gui.theme import STATUS_TONES
from erosiondesk.gui.widgets.audit_lines import audit_lines
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import add_mnemonics, press_on_ctrl_enter
from erosiondesk.gui.widgets.labels import Banner, ElidedLabel, tooltip
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.law import events as ev
from erosiondesk.law.explain.actions import Actions
from erosiondesk.law.explain.next_steps import DECISIONS, next_steps, to_offer
from erosiondesk.law.status import ENDED
from erosiondesk.office.agenda import agenda
from erosiondesk.office.agenda.agenda import AgendaFilter
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.cases import applications, cases, lots
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, Entry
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
    banners: QVBoxLayout
    scroller: QScrollArea
    tabs: QTabWidget
    overview: QWidget
    timeline: LineList
    note_button: QPushButton
    correct_button: QPushButton
    void_button: QPushButton
    coming: LineList
    remind_button: QPushButton
    people: LineList
    lots: LotsTab
    deadlines: LineList
    panel: ItemPanel
    review: ReviewTab
    site: SiteTab
    enforcement: EnforcementTab
    money: MoneyTab
    documents: DocumentsTab
    details: LineList
    conditions: LineList
    changes: LineList

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        load_form(self, "case", CaseScreen)
        self.case_id = self._lot_count = 0
        for pill in (self.status, self.owed):
            pill.setWordWrap(False)
        press_on_ctrl_enter(self.next_button)
        self.record_menu = QMenu(self, toolTipsVisible=True)
        self.record_menu.aboutToShow.connect(self._build_record_menu)
        self.record_button.setMenu(self.record_menu)
        self.case_menu = QMenu(self)
        self.case_menu.aboutToShow.connect(self._fill_case_menu)
        self.case_button.setMenu(self.case_menu)
        self.lots.case_wanted.connect(self.case_wanted)
        self.edit_button.clicked.connect(lambda: DetailsForm(self, desk, self.case).start())
        self.note_button.clicked.connect(lambda: self._record(ev.Note))
        self.remind_button.clicked.connect(lambda: reminders.add(self, desk, self.case))
        self.correct_button.clicked.connect(lambda: self._correct(self.timeline.value))
        self.void_button.clicked.connect(self._void)
        self.timeline.opened.connect(self._correct)
        self.timeline.picked.connect(self._enable_corrections)
        self.coming.clicked.connect(self._show_explanation)
        self.coming.opened.connect(self._show_explanation)
        self.people.opened.connect(lambda party: self.go(ToParty(party.id)))
        self.deadlines.picked.connect(
            lambda item: self.panel.show_item(desk, item, on_its_case=True)
        )
        self.review.wanted.connect(lambda key: self.go(ToReview(self.case_id, key)))
        self.enforcement.case_wanted.connect(self.case_wanted)
        self.documents.files_chosen.connect(self._attach)
        self.tabs.currentChanged.connect(self._fill_tab)
        # On a short screen, the focus moving into a page would scroll the tabs out of sight.
        self.tabs.currentChanged.connect(lambda: self.scroller.verticalScrollBar().setValue(0))
        self.setFocusProxy(self.timeline)

    @property
    def case(self) -> Case:
        return self._case

    @property
    def way_back(self) -> Route:
        tabs = {page: tab for tab, page in self._pages.items()}
        return ToCase(self.case_id, tabs.get(self.tabs.currentWidget(), CaseTab.TIMELINE))

    @property
    def _pages(self) -> dict[CaseTab, QWidget]:
        return {
            CaseTab.TIMELINE: self.overview,
            CaseTab.LOTS: self.lots,
            CaseTab.SITE: self.site,
            CaseTab.ENFORCEMENT: self.enforcement,
            CaseTab.DOCUMENTS: self.documents,
        }

    def follow_route(self, route: Route) -> None:
        assert isinstance(route, ToCase)
        self.case_id = route.case_id
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentWidget(self._pages[route.tab])
        self.enforcement.pick(route.view)

    def refresh(self) -> None:
        self._case = case = cases.get(self.desk, self.case_id)
        today = self.desk.today
        status = case.assessment.result.summary_on(today).status
        self.retitled.emit(case.plain_title, "")
        self.status.show_text(status.label, STATUS_TONES[status])
        self.summary.show_text(lines.summary(case))
        steps = next_steps(case.assessment, today)
        if steps != DECISIONS:
            due = fees.uncharged(self.desk.settings, case, today)
            if due and due.total:
                steps = (ev.FeeCharged,)
        owed = case.assessment.result.account(today).owed + case.village_work(today).owed
        self.owed.show_text(f"{formatting.dollars(owed)} owed" if owed else "")
        self.next_button.offer_events(self.desk, case.id, to_offer(steps))
        while (old := self.banners.takeAt(0)) and (widget := old.widget()):
            widget.hide()
            widget.deleteLater()
        for text, tone in lines.warnings(self.desk, case):
            banner = Banner(self)
            self.banners.addWidget(banner)
            banner.show_text(text, tone)
        if status not in ENDED and any(fee_differences.of_case(self.desk.settings, case)):
            self._offer_to_settle_fee()
        self._lot_count = len(lots.of_development(self.desk, lots.developer_of(case).id))
        with QSignalBlocker(self.tabs):
            self.tabs.setTabText(self.tabs.indexOf(self.lots), f"Lots ({self._lot_count})")
            self.tabs.setTabVisible(self.tabs.indexOf(self.lots), bool(self._lot_count))
        self._fill_tab()

    def _offer_to_settle_fee(self) -> None:
        button = QPushButton("Charge or credit the difference…", self)
        button.setProperty("role", "link")
        button.clicked.connect(lambda: account_forms.settle_fee(self, self.desk, self.case))
        self.banners.addWidget(button, alignment=Qt.AlignmentFlag.AlignLeft)

    def _attach(self, paths: list[Path]) -> None:
        from erosiondesk.gui.inbox.receiving import receive

        receive(self, paths)

    def _fill_tab(self) -> None:
        """Fill the current tab. The others are filled when they are opened."""
        case = self.case
        today = self.desk.today
        page = self.tabs.currentWidget()
        if page.isAncestorOf(self.timeline):
            self.timeline.show_lines(lines.timeline(self.desk, case), "Nothing is recorded yet.")
            coming = [
                replace(line, trail="why?") for line in self._deadline_lines(finished_too=False)
            ]
            self.coming.show_lines(coming, "Nothing is due.")
            self.people.show_lines(lines.people(case), "Nobody is named yet. Use Edit details.")
        elif page.isAncestorOf(self.deadlines):
            due = self._deadline_lines(finished_too=True)[::-1]
            self.deadlines.show_lines(due, "This case has no deadlines yet.", pick=True)
        elif isinstance(
            page, LotsTab | ReviewTab | SiteTab | EnforcementTab | MoneyTab | DocumentsTab
        ):
            page.show_case(self.desk, case)
        elif page.isAncestorOf(self.details):
            self.details.show_lines(lines.details(case, today))
            self.conditions.show_lines(lines.conditions(case, today))
        else:
            self.changes.show_lines(audit_lines(audit_trail.history(self.desk, case.id)))

    def _deadline_lines(self, *, finished_too: bool) -> list[Line]:
        now = self.desk.now
        agenda_filter = AgendaFilter(case_id=self.case_id, finished_too=finished_too)
        items = agenda.items(self.desk, agenda_filter, now.date())
        return [item_line(item, self.desk, now, with_case=False) for item in items]

    def _fill_case_menu(self) -> None:
        menu, desk, case = self.case_menu, self.desk, self.case
        menu.clear()
        menu.addAction("Copy this application…", self._copy_application)
        menu.addAction("Add lots…", self._add_lots)
        if case.lot or not self._lot_count:
            text = "Renumber or move this lot…" if case.lot else "Make it a lot of a development…"
            menu.addAction(text, lambda: AttachForm(self, desk, case).start())
        if bool(case.details.address) != bool(case.details.parcels):
            gap = "parcel" if case.details.address else "address"
            text = f"Fill in the {gap} from the county's list…"
            menu.addAction(text, lambda: complete_case(self, desk, case))
        add_mnemonics(menu)

    def _copy_application(self) -> None:
        form = IntakeForm(self, self.desk, applications.to_copy(self.case))
        form.taken.connect(self.case_wanted)
        form.start()

    def _add_lots(self) -> None:
        developer = lots.developer_of(self.case)
        form = AddLotsForm(self, self.desk, developer)
        form.accepted.connect(lambda: self.go(ToCase(developer.id, CaseTab.LOTS)))
        form.start()

    def _build_record_menu(self) -> None:
        for old in self.record_menu.findChildren(QMenu):
            old.deleteLater()
        self.record_menu.clear()
        retired = {step.id for step in self.desk.rules.pack.step if step.off}
        every = self.desk.rules.pack.kinds.values()
        recordable = (kind for kind in every if kind.action and kind.kind not in retired)
        for topic, kinds in groupby(recordable, key=lambda kind: kind.topic):
            menu = QMenu(topic, self.record_menu, toolTipsVisible=True)
            self.record_menu.addMenu(menu)
            menu.aboutToShow.connect(partial(self._fill_topic, menu, list(kinds)))
        add_mnemonics(self.record_menu)

    def _fill_topic(self, menu: QMenu, kinds: Sequence[type[ev.Event]]) -> None:
        """List every action of a topic. One that is not allowed is marked, with a reason."""
        menu.clear()
        actions = Actions(self.case.assessment.result, self.desk.now)
        for kind in kinds:
            if kind is ev.PutUnderDevelopersPermit and not self.case.lot:
                continue
            why = actions.why_not(kind)
            action = menu.addAction(f"{kind.action}\tnot now" if why else kind.action)
            action.setToolTip(tooltip(why or kind.action))
            action.triggered.connect(partial(self._record, kind))
        add_mnemonics(menu)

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
        VoidForm(self, self.desk, self.case_id, self.timeline.value).start()

    def _show_explanation(self) -> None:
        dialogs = self.window().findChildren(ExplanationDialog)
        if self.coming.value and not any(dialog.isVisible() for dialog in dialogs):
            ExplanationDialog(self, self.desk, self.coming.value, on_its_case=True).open()
