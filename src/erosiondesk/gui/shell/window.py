"""The main window: the sidebar, the search box, and one screen at a time."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import (
    QLineEdit,
    QMainWindow,
    QMenu,
    QPushButton,
    QStackedWidget,
)

from erosiondesk import __version__
from erosiondesk.gui.backups.scheduler import BackupScheduler
from erosiondesk.gui.help.shortcut import show_help
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.letters.offer_bar import OfferBar
from erosiondesk.gui.preferences import preferences
from erosiondesk.gui.routes import Command, Route, ScreenId, ToCase, ToSearch
from erosiondesk.gui.screen import Screen
from erosiondesk.gui.shell import tasks
from erosiondesk.gui.shell.clock_question import ClockQuestion
from erosiondesk.gui.shell.screens import SIDEBAR, screen_class
from erosiondesk.gui.shell.sidebar import Sidebar
from erosiondesk.gui.shell.watcher import Watcher
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import background, messages
from erosiondesk.gui.widgets.background import is_busy
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.drops import dropped_files
from erosiondesk.gui.widgets.first_paint import after_first_paint
from erosiondesk.gui.widgets.keyboard import follow_layout
from erosiondesk.gui.widgets.labels import Banner, ElidedLabel
from erosiondesk.office.agenda import today
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office_location import why_unsafe
from erosiondesk.problems import Refused

#: A window narrower than this gets a narrow sidebar. A 1366-pixel screen at 150% is 911 wide.
_WIDE_WINDOW = 1100
_BETWEEN_SCREENS_MS = 20
_UNSAFE = (
    "This office's file is {}, where it can be damaged. Keep it on this PC's own disk. To share "
    "it, choose File, Move this office to a server."
)
_DEMO = "Demo: nothing here is real or saved."
_ABOUT = (
    f"ErosionDesk {__version__}\n\nPermits, inspections, money and enforcement under an erosion "
    "control ordinance. It is a record-keeping aid, not legal advice."
)


class Window(QMainWindow):
    """The main window of an open office. It builds each screen on first use."""

    #: Emitted after each commit, from any thread, so that the window refreshes on its own thread.
    changed = Signal()
    #: The user wants the backup at this path restored.
    restore_wanted = Signal(Path)

    side_panel: Sidebar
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
    file_arrivals: QAction
    blank_application: QAction
    ask_permit: QAction
    record_rain: QAction
    import_rain: QAction
    new_reminder: QAction
    import_log: QAction
    undo_import: QAction
    complete_parcels: QAction
    export_list: QAction
    back_up: QAction
    restore: QAction
    move_to_server: QAction
    open_office: QAction
    open_server: QAction
    new_office: QAction
    recent_menu: QMenu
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
        desk.hurry_this_thread()
        self._screens: dict[ScreenId, Screen] = {}
        self._shown = self._last_list = ScreenId.TODAY
        #: The pages that Back returns through, before it reaches the last list.
        self._trail: list[Route] = []
        self.backup_scheduler = BackupScheduler(self, desk, self._refresh, self.restore_wanted.emit)
        self._unsafe_reason = why_unsafe(desk.location)
        self.watcher = Watcher(self, desk)
        self.clock_question = ClockQuestion(self, desk)
        self.offer.follow(desk)
        self.go_menu.addActions(list(self.side_panel.commands.values()))
        self._connect()
        self.setAcceptDrops(True)
        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.size().boundedTo(self.screen().availableSize()))
        self.go(ScreenId.TODAY)
        self._show_office()
        after_first_paint(self, self._show_alerts)
        QTimer.singleShot(1000, self, self._finish_startup)

    @property
    def current(self) -> Screen:
        return self._screens[self._shown]

    def go(self, where: ScreenId | Route, *, remember: bool = True) -> None:
        """Show a screen, and apply the route's filters or case if there is a route."""
        screen_id = where.screen if isinstance(where, Route) else where
        self._build(screen_id)
        if self._shown in self._screens:
            self.current.leave()
            left = self.current.way_back
            if remember and left and isinstance(where, Route) and not left.is_same_page(where):
                self._trail.append(left)
        self._shown = screen_id
        if screen_id in SIDEBAR:
            self._last_list = screen_id
            self._trail.clear()
            self.side_panel.mark(screen_id)
        if isinstance(where, Route):
            self.current.follow_route(where)
        typed = where.typed if isinstance(where, ToSearch) else ""
        if (typed or screen_id in SIDEBAR) and self.search.text().strip() != typed:
            self.search.textChanged.disconnect(self._follow_search)
            self.search.setText(typed)
            self.search.textChanged.connect(self._follow_search)
        with self.desk.read_snapshot():
            self.current.refresh()
        self.stack.setCurrentWidget(self.current)
        self.export_list.setEnabled(self.current.can_export)
        self.go_back.setEnabled(screen_id not in SIDEBAR)
        self.back_button.setVisible(screen_id not in SIDEBAR)

    def open_case(self, case_id: int) -> None:
        self._follow(ToCase(case_id))

    def print_new_letters(self) -> None:
        self._refresh()  # That offers them.
        self.offer.print_letters()

    def focusNextPrevChild(self, forwards: bool, /) -> bool:
        follow_layout(self.current)
        return super().focusNextPrevChild(forwards)

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self.side_panel.setFixedWidth(184 if self.width() >= _WIDE_WINDOW else 152)

    def dragEnterEvent(self, event: QDragEnterEvent, /) -> None:
        event.setAccepted(bool(dropped_files(event)))

    def dropEvent(self, event: QDropEvent, /) -> None:
        """The files are read afterward, so that the program they came from is not kept waiting."""
        QTimer.singleShot(0, self, partial(tasks.file_arrivals, self.current, dropped_files(event)))

    def closeEvent(self, event: QCloseEvent, /) -> None:
        if jobs := background.running(self):
            # The user cannot see a quiet job, so wait for it and then close.
            if jobs[0].is_quiet:
                jobs[0].block_window()
                jobs[0].completed.connect(self.close)
            event.ignore()
            return
        self.current.leave()
        preferences().setValue("geometry", self.saveGeometry())
        self.watcher.stop()
        self.desk.listeners.clear()
        self.desk.preconditions.clear()
        super().closeEvent(event)

    def _finish_startup(self) -> None:
        """Do the startup work that can wait until Today is shown. A case is usually opened next."""
        self._build(ScreenId.CASE)
        self._load_screens(list(SIDEBAR))

    def _load_screens(self, waiting: list[ScreenId]) -> None:
        """Import the screens one at a time, between events. Then start the daily backup."""
        if waiting:
            if not is_busy(self):  # Beside a job's thread, an import would freeze the window.
                screen_class(waiting.pop(0))
            QTimer.singleShot(_BETWEEN_SCREENS_MS, self, partial(self._load_screens, waiting))
        else:
            self.backup_scheduler.poll()

    def _build(self, screen_id: ScreenId) -> None:
        if screen_id in self._screens:
            return
        screen = screen_class(screen_id)(self.desk)
        screen.retitled.connect(self.title.show_text)
        screen.case_wanted.connect(self.open_case)
        screen.screen_wanted.connect(self._follow)
        screen.command_wanted.connect(self._run)
        self.stack.addWidget(screen)
        self._screens[screen_id] = screen

    def _connect(self) -> None:
        self.desk.listeners.append(self.changed.emit)
        # Queued, so that a failure in drawing can never look like a failure in saving.
        self.changed.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        self.side_panel.chosen.connect(self._navigate)
        self.search.textChanged.connect(self._follow_search)
        self.search.setMaxLength(keys.LONGEST_SEARCH)
        too_long = f"A search takes up to {keys.LONGEST_SEARCH} characters. The rest was left off."
        self.search.inputRejected.connect(lambda: self.warning.show_text(too_long))
        self.search.returnPressed.connect(self._open_search_result)
        down = QShortcut(
            QKeySequence("Down"), self.search, context=Qt.ShortcutContext.WidgetShortcut
        )
        down.activated.connect(self._focus_the_screen)
        self.new_button.clicked.connect(self.new_application.trigger)
        for action, task in (
            (self.new_application, tasks.take_application),
            (self.new_complaint, tasks.open_enforcement),
            (self.new_reminder, tasks.add_reminder),
            (self.file_arrivals, tasks.file_arrivals),
            (self.blank_application, tasks.show_blank_application),
            (self.ask_permit, tasks.ask_permit),
            (self.record_rain, tasks.record_rain),
            (self.import_rain, tasks.import_rain),
            (self.import_log, tasks.import_log),
            (self.undo_import, tasks.undo_import),
            (self.complete_parcels, tasks.complete_parcels),
        ):
            action.triggered.connect(partial(self._start, task))
        self.back_up.triggered.connect(self.backup_scheduler.back_up)
        self.export_list.triggered.connect(self._export)
        self.find_case.triggered.connect(self._start_search)
        self.go_back.triggered.connect(self._go_back)
        self.back_button.clicked.connect(self.go_back.trigger)
        self.manual.triggered.connect(lambda: show_help(self.current))
        self.about.triggered.connect(lambda: messages.tell(self, _ABOUT))
        self.quit.triggered.connect(self.close)
        self.watcher.outdated.connect(self._refresh)
        self.watcher.idle.connect(self.backup_scheduler.poll)
        self.watcher.failed.connect(self._show_out_of_date)

    def _show_out_of_date(self, reason: str) -> None:
        self.warning.show_text(f"{reason} What you see may be out of date.", Tone.DANGER)

    def _follow(self, where: ScreenId | Route) -> None:
        messages.clear_mention(self)
        self.go(where)
        self.current.setFocus()

    def _navigate(self, screen_id: ScreenId) -> None:
        """Go to a screen from the sidebar, the Go menu or Back."""
        # If the server does not answer, the sidebar stays on the screen that is showing.
        self.side_panel.mark(self._last_list)
        with self.desk.read():
            self.offer.hide()
        self._follow(screen_id)

    def _go_back(self) -> None:
        self.offer.hide()
        while self._trail:
            with suppress(Refused):  # That page's case or party has been removed.
                self.go(self._trail.pop(), remember=False)
                self.current.setFocus()
                return
        self._navigate(self._last_list)

    def _refresh(self) -> None:
        try:
            with self.desk.read_snapshot():
                self.watcher.mark_current()
                self._refresh_screen()
                self.offer.offer_new_letters(self.current.case)
                self._show_office()
                self._show_alerts()
        except Refused as refusal:
            self._show_out_of_date(str(refusal))

    def _refresh_screen(self) -> None:
        try:
            self.current.refresh()
        except Refused:
            if self._shown in SIDEBAR:
                raise
            self.go(self._last_list)  # What it showed has been removed.

    def _show_office(self) -> None:
        self.setWindowTitle(f"{self.desk.settings.village.name} – ErosionDesk")
        self.side_panel.show_office(self.desk.settings)

    def _show_alerts(self) -> None:
        """Show the badge, the footer with the age of the backup, and the warning banner."""
        settings = self.desk.settings
        backup_age, backup_warning = self.backup_scheduler.status_texts()
        footer = _DEMO if settings.is_demo else f"{settings.name_of(self.desk.user)}\n{backup_age}"
        self.side_panel.show_status(today.urgent_count(self.desk), footer)
        unsafe = _UNSAFE.format(self._unsafe_reason) if self._unsafe_reason else ""
        warnings = self.clock_question.warning(), unsafe, backup_warning
        self.warning.show_text("\n".join(filter(None, warnings)), Tone.WARNING)

    def _focus_the_screen(self) -> None:
        self.current.setFocus()

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _follow_search(self, text: str) -> None:
        if typed := text.strip():
            self.go(ToSearch(typed))
        elif self._shown is ScreenId.SEARCH:
            self._go_back()
            self.search.setFocus()

    def _open_search_result(self) -> None:
        if self._shown is ScreenId.SEARCH:
            self.current.open_picked()
        else:
            self._follow_search(self.search.text())

    def _export(self) -> None:
        self.current.export()

    def _start(self, task: Callable[[Screen], None]) -> None:
        task(self.current)

    def _run(self, command: Command) -> None:
        if command is Command.CHECK_RECORDS:
            self.backup_scheduler.check_records()
            return
        if command is Command.FIRST_HOUR:
            show_help(self.current, HelpTopic.FIRST_HOUR)
            return
        actions = {
            Command.NEW_APPLICATION: self.new_application,
            Command.NEW_COMPLAINT: self.new_complaint,
            Command.NEW_REMINDER: self.new_reminder,
            Command.ASK_PERMIT: self.ask_permit,
            Command.RECORD_RAIN: self.record_rain,
            Command.IMPORT_RAIN: self.import_rain,
            Command.IMPORT_RECORDS: self.import_log,
            Command.BACK_UP: self.back_up,
            Command.RESTORE: self.restore,
            Command.MOVE_TO_SERVER: self.move_to_server,
        }
        actions[command].trigger()
