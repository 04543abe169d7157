"""The main window: the sidebar, the search box, and one screen at a time."""

from functools import partial
from importlib import import_module

from PySide6.QtCore import QByteArray, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QMainWindow,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QVBoxLayout,
)

from erosiondesk import __version__, collector
from erosiondesk.gui import tasks
from erosiondesk.gui.paper.offer_bar import OfferBar
from erosiondesk.gui.preferences import preferences
from erosiondesk.gui.safekeeping.keeper import Keeper
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import background, messages
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.keyboard import follow_layout, show_help
from erosiondesk.gui.widgets.labels import Banner, ElidedLabel, label
from erosiondesk.office import today
from erosiondesk.office.desk import Desk
from erosiondesk.places import Server, why_unsafe
from erosiondesk.problems import Refused

#: In the sidebar's order. A screen is imported and built when it is first wanted.
SCREENS = {
    "Today": "due.today.TodayScreen",
    "Calendar": "due.calendar.CalendarScreen",
    "Permits": "permits.PermitsScreen",
    "Review desk": "review.desk_screen.ReviewDeskScreen",
    "Sites and rain": "sites.screen.SitesScreen",
    "Enforcement": "enforcement.screen.EnforcementScreen",
    "Fees and ledger": "money.ledger_screen.LedgerScreen",
    "Sureties": "money.sureties_screen.SuretiesScreen",
    "Charts": "charts.screen.ChartsScreen",
    "Reports": "paper.reports_screen.ReportsScreen",
    "People": "people.PeopleScreen",
    "Safekeeping": "safekeeping.screen.SafekeepingScreen",
    "Settings": "settings.screen.SettingsScreen",
}
_ALL_SCREENS = SCREENS | {"Case": "case.screen.CaseScreen", "Review": "review.screen.ReviewScreen"}
#: A 1366-pixel screen at 150% is 911 wide.
_ROOMY = 1100
_UNSAFE = (
    "This office's file is {}, where it can be damaged. Keep it on this PC's own disk. To share "
    "it, choose File, Move this office to a server."
)
_ABOUT = (
    f"ErosionDesk {__version__}\n\nPermits and deadlines for a construction-site erosion control "
    "ordinance. It is a record-keeping aid, not legal advice."
)


class _Place(QPushButton):
    """A button of the sidebar. They close up on a short screen."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setMinimumHeight(22)

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), 32)


class Window(QMainWindow):
    #: Carries the desk's news of a commit to this thread, from whichever made it.
    changed = Signal()

    sidebar: QFrame
    village: QLabel
    navigation: QVBoxLayout
    footer: QLabel
    back_button: QPushButton
    title: ElidedLabel
    search: QLineEdit
    new_button: QPushButton
    warning: Banner
    offer: OfferBar
    stack: QStackedWidget
    go_menu: QMenu
    new_application: QAction
    new_complaint: QAction
    ask_permit: QAction
    record_rain: QAction
    import_rain: QAction
    new_reminder: QAction
    import_log: QAction
    undo_import: QAction
    export_list: QAction
    back_up: QAction
    restore: QAction
    move_to_server: QAction
    open_office: QAction
    open_server: QAction
    new_office: QAction
    demo_menu: QMenu
    leave_demo: QAction
    quit: QAction
    find_case: QAction
    go_back: QAction
    manual: QAction
    about: QAction

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        load_form(self, "window", Window)
        self.desk = desk
        self._screens: dict[str, Screen] = {}
        self._name = self._last_list = "Today"
        self.keeper = Keeper(self, desk, self._refresh)
        self._unsafe, self._cut_off = why_unsafe(desk.place), ""
        self.offer.follow(desk)
        self._add_navigation()
        self._connect()
        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.size().boundedTo(self.screen().availableSize()))
        self.go("Today")
        QTimer.singleShot(1000, self, self._settle_in)
        self._refresh_frame()

    @property
    def current(self) -> Screen:
        return self._screens[self._name]

    def go(self, name: str, wanted: dict[str, object] | None = None) -> None:
        self._build(name)
        if self._name in self._screens:
            self.current.leave()
        self._name = name
        if name in SCREENS:
            self._last_list = name
            self.buttons[name].setChecked(True)
        if wanted is not None:
            self.current.show_only(**wanted)
            if name == "Permits" and self.search.text().strip() != wanted.get("search", ""):
                with QSignalBlocker(self.search):
                    self.search.setText(str(wanted.get("search", "")))
        with self.desk.one_look():
            self.current.refresh()
        self.stack.setCurrentWidget(self.current)
        self.export_list.setEnabled(self.current.can_export)
        self.go_back.setEnabled(name not in SCREENS)
        self.back_button.setVisible(name not in SCREENS)

    def open_case(self, case_id: int) -> None:
        self.go("Case", {"case_id": case_id})
        self.current.setFocus()

    def focusNextPrevChild(self, forwards: bool, /) -> bool:
        follow_layout(self.current)
        return super().focusNextPrevChild(forwards)

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self.sidebar.setFixedWidth(184 if self.width() >= _ROOMY else 152)

    def closeEvent(self, event: QCloseEvent, /) -> None:
        if jobs := background.running(self):
            if jobs[0].is_quiet:  # The clerk had no way to know, so wait for it and then close.
                jobs[0].hold_the_window()
                jobs[0].over.connect(self.close)
            event.ignore()
            return
        self.current.leave()
        preferences().setValue("geometry", self.saveGeometry())
        self._ticker.stop()
        self.desk.listeners.clear()
        super().closeEvent(event)

    def _settle_in(self) -> None:
        """What can wait until Today is being read. A case is what is opened next."""
        self._build("Case")
        self.keeper.keep_up()

    def _build(self, name: str) -> None:
        if name in self._screens:
            return
        module, _, class_name = _ALL_SCREENS[name].rpartition(".")
        with collector.paused():
            kind: type[Screen] = getattr(import_module(f"erosiondesk.gui.{module}"), class_name)
            screen = kind(self.desk)
        screen.retitled.connect(self.title.say)
        screen.case_wanted.connect(self.open_case)
        screen.screen_wanted.connect(self.go)
        screen.action_wanted.connect(lambda action: getattr(self, action).trigger())
        self.stack.addWidget(screen)
        self._screens[name] = screen

    def _add_navigation(self) -> None:
        self.buttons: dict[str, QPushButton] = {}
        for number, name in enumerate(SCREENS, 1):
            button = self.buttons[name] = _Place(name)
            button.clicked.connect(partial(self._visit, name))
            self.navigation.addWidget(button)
            keys = QKeySequence(f"Ctrl+{number}" if number < 10 else "")
            self.go_menu.addAction(name, keys, partial(self._visit, name))
        self.badge = label(role="badge")
        beside = QHBoxLayout(self.buttons["Today"])
        beside.addStrut(32)
        beside.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        beside.setContentsMargins(0, 0, 8, 0)
        beside.addWidget(
            self.badge, alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        )

    def _connect(self) -> None:
        self.desk.listeners.append(self.changed.emit)
        # Queued, so that a failure in drawing can never look like a failure in saving.
        self.changed.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        self.search.textChanged.connect(lambda text: self.go("Permits", {"search": text.strip()}))
        self.search.returnPressed.connect(self._open_found)
        down = QShortcut(
            QKeySequence("Down"), self.search, context=Qt.ShortcutContext.WidgetShortcut
        )
        down.activated.connect(self._focus_the_screen)
        self.new_button.clicked.connect(self.new_application.trigger)
        for name, action in {
            "take_application": self.new_application,
            "open_enforcement": self.new_complaint,
            "add_reminder": self.new_reminder,
            "ask_permit": self.ask_permit,
            "record_rain": self.record_rain,
            "import_rain": self.import_rain,
            "import_log": self.import_log,
            "undo_import": self.undo_import,
        }.items():
            action.triggered.connect(partial(self._start, name))
        self.back_up.triggered.connect(self.keeper.back_up)
        self.export_list.triggered.connect(self._export)
        self.find_case.triggered.connect(self._start_search)
        self.go_back.triggered.connect(lambda: self._visit(self._last_list))
        self.back_button.clicked.connect(self.go_back.trigger)
        self.manual.triggered.connect(lambda: show_help(self.current))
        self.about.triggered.connect(lambda: messages.tell(self, _ABOUT))
        self.quit.triggered.connect(self.close)
        # The window is often left open overnight, and a deadline in hours passes by the minute.
        self._seen = today.fingerprint(self.desk)
        self._ticker = QTimer(self, interval=self._pace())
        self._ticker.timeout.connect(self.keep_up)
        self._ticker.start()

    def keep_up(self) -> None:
        """Refresh if a day has begun, a deadline has passed or another program has saved."""
        is_idle = not (QApplication.activeModalWidget() or QApplication.activePopupWidget())
        if not is_idle or background.is_busy(self):
            return
        was_cut_off, self._cut_off = self._cut_off, ""
        try:
            if was_cut_off or today.fingerprint(self.desk) != self._seen:
                self._refresh()
            self.keeper.keep_up()
        except Refused as refusal:
            self._cut_off = f"{refusal} What you see may be out of date. Trying again shortly."
            self.warning.say(self._cut_off, Tone.DANGER)
        self._ticker.setInterval(self._pace())

    def _pace(self) -> int:
        """In ms. Each try at a server that is down holds the window up, so those are few."""
        return 20_000 if self._cut_off else 2_000 if isinstance(self.desk.place, Server) else 60_000

    def _visit(self, name: str) -> None:
        self.offer.hide()
        is_searching = name == "Permits" and self._name == "Case"
        if self.search.text() and not is_searching:
            self.search.clear()
        self.go(name)
        self.current.setFocus()

    def _refresh(self) -> None:
        with self.desk.one_look():
            self._seen = today.fingerprint(self.desk)
            try:
                self.current.refresh()
            except Refused:
                if self._name in SCREENS:
                    raise
                self.go(self._last_list)  # The case's import has been undone.
            self.offer.catch_up(self.current.case)
            self._refresh_frame()

    def _refresh_frame(self) -> None:
        settings = self.desk.settings
        self.setWindowTitle(f"{settings.village.name} – ErosionDesk")
        self.village.setText(settings.village.name)
        backed_up, complaint = self.keeper.standing()
        self.footer.setText(
            "Demo: nothing here is real, or kept."
            if settings.is_demo
            else f"{self.desk.user}\n{backed_up}"
        )
        unsafe = self._unsafe and _UNSAFE.format(self._unsafe)
        self.warning.say("\n".join(filter(None, (unsafe, complaint))), Tone.WARNING)
        pressing = today.pressing(self.desk)
        self.badge.setText(f"{pressing:,}")
        self.badge.setVisible(bool(pressing))
        self.buttons["Today"].setAccessibleDescription(f"{pressing} pressing" if pressing else "")

    def _focus_the_screen(self) -> None:
        self.current.setFocus()

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _open_found(self) -> None:
        if self._name != "Permits":
            self.go("Permits", {"search": self.search.text().strip()})
        else:
            self.current.open_picked()

    def _export(self) -> None:
        self.current.export()

    def _start(self, task: str) -> None:
        getattr(tasks, task)(self.current)
