"""Opening offices, and switching from one to another."""

from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from erosiondesk import formatting, scratch
from erosiondesk.bundled import shipped_packs
from erosiondesk.gui.preferences import keep, preferences
from erosiondesk.gui.shell import recent_offices
from erosiondesk.gui.shell.welcome import Welcome
from erosiondesk.gui.shell.window import Window
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.background import in_background, is_busy
from erosiondesk.office import opening
from erosiondesk.office.backups import backup_folder
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.opening import DEMO_ORDINANCE
from erosiondesk.office_location import OfficeLocation, Server, parse_location
from erosiondesk.problems import Damaged, Refused, SecretNeeded
from erosiondesk.progress import Progress

_LAST_OFFICE = "last_office"


class Session:
    """One run of the program. It owns the top-level window and the open office."""

    def __init__(self, *, backs_up: bool = False) -> None:
        """With `backs_up`, each real office is backed up automatically, and its clock checked."""
        self.window: Window | Welcome | None = None
        self._cleanup = ExitStack()
        scratch.sweep()
        self._backs_up = backs_up
        #: The office last requested. If it would not open, it is the one to restore.
        self._requested: OfficeLocation | None = None

    def start(self, location: OfficeLocation | None = None) -> None:
        """Open the office at `location`, or else the last one used, or else the welcome screen."""
        last = preferences().value(_LAST_OFFICE)
        if not location and last:
            location = parse_location(str(last))
        if not location:
            self.welcome()
            return
        desk = None
        if isinstance(location, Path):
            desk = opening.open_if_ready(location, opening.local_user())
        if desk:
            self.show_office(desk)
        else:
            self.welcome()
            self._open(location)

    def raise_window(self, location: OfficeLocation | None) -> None:
        """Raise the window. If it is idle and `location` is another office, open that office."""
        assert self.window
        self.window.setWindowState(self.window.windowState() & ~Qt.WindowState.WindowMinimized)
        self.window.raise_()
        self.window.activateWindow()
        is_idle = not (QApplication.activeModalWidget() or is_busy(self.window))
        if location and location != self._requested and is_idle:
            self._open(location)

    def welcome(self) -> None:
        welcome = Welcome()
        welcome.new_button.clicked.connect(self.set_up)
        welcome.open_button.clicked.connect(self.choose_office)
        welcome.server_button.clicked.connect(self.choose_server)
        welcome.restore_button.clicked.connect(self.restore)
        welcome.demo_button.clicked.connect(partial(self.open_demo, DEMO_ORDINANCE))
        self._switch_to(welcome)

    def show_office(self, desk: Desk, message: str = "") -> None:
        """Replace the current window with one for this office, and show any `message`."""
        self._cleanup.callback(desk.close)
        window = Window(desk)
        window.destroyed.connect(desk.close)  # or its file could not be restored over
        window.new_office.triggered.connect(self.set_up)
        window.open_office.triggered.connect(self.choose_office)
        window.recent_menu.aboutToShow.connect(
            lambda: recent_offices.fill_menu(window.recent_menu, self._go_to, self._show_due)
        )
        window.open_server.triggered.connect(self.choose_server)
        window.restore.triggered.connect(self.restore)
        window.restore_wanted.connect(self._restore_from)
        window.move_to_server.triggered.connect(self.move_to_server)
        window.move_to_server.setEnabled(isinstance(desk.location, Path))
        for name in shipped_packs():
            window.demo_menu.addAction(
                f"Under {name.capitalize()}'s ordinance", partial(self.open_demo, name)
            )
        window.leave_demo.triggered.connect(partial(self.start, None))
        window.leave_demo.setVisible(desk.settings.is_demo)
        self._requested = (
            desk.location.resolve() if isinstance(desk.location, Path) else desk.location
        )
        if not desk.settings.is_demo:
            keep(_LAST_OFFICE, str(self._requested))
            recent_offices.remember(self._requested, desk.settings.village.name)
            if self._backs_up:
                self._cleanup.callback(window.backup_scheduler.back_up_on_close)
                window.backup_scheduler.start()
                window.clock_question.start()
        self._switch_to(window)
        window.current.setFocus()
        if message:
            messages.tell(window, message)
        if desk.settings.has_unseen_upgrade(desk.user):
            from erosiondesk.gui.reports.upgrade_changes import UpgradeChanges
            from erosiondesk.office import upgrading

            dialog = UpgradeChanges(window, desk, unseen_only=True)
            dialog.finished.connect(lambda: upgrading.mark_seen(desk))
            dialog.open()

    def set_up(self) -> None:
        from erosiondesk.gui.settings.setup import SetupForm

        assert self.window
        form = SetupForm(self.window)
        form.office_created.connect(self.show_office)
        form.start()

    def choose_office(self) -> None:
        from erosiondesk.gui.widgets import files

        assert self.window
        kinds = f"ErosionDesk office (*{opening.SUFFIX} *.db *.sqlite);;All files (*)"
        path = files.choose_to_open(self.window, "Open an office", kinds, opening.usual_folder())
        if path:
            self._open(path)

    def choose_server(self) -> None:
        from erosiondesk.gui.backups.server_forms import ServerForm

        assert self.window
        ServerForm(self.window, None, self.show_office).start()

    def move_to_server(self) -> None:
        from erosiondesk.gui.backups.server_forms import MoveForm

        assert isinstance(self.window, Window)
        MoveForm(self.window, self.window.desk, self.show_office).start()

    def restore(self) -> None:
        from erosiondesk.gui.backups.restore_form import choose_backup

        assert self.window
        desk = self.window.desk if isinstance(self.window, Window) else None
        is_demo = desk is not None and desk.settings.is_demo
        choose_backup(self.window, None if is_demo else self._requested, desk, self.show_office)

    def open_demo(self, ordinance: str) -> None:
        assert self.window
        folder = self._cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))

        def build(progress: Progress) -> Desk:
            from erosiondesk.law.packs.loading import load_pack
            from erosiondesk.office.demo import create_cases

            path = Path(folder) / f"Demo{opening.SUFFIX}"
            pack = load_pack(ordinance)
            return create_cases(path, pack, opening.local_user(), progress=progress)

        def finish(desk: Desk, progress: Progress) -> None:
            from erosiondesk.office.demo import add_map
            from erosiondesk.reports.demo import add_paper

            add_map(desk)
            add_paper(desk)

        def show(desk: Desk) -> None:
            """Today needs no map, letters or reports, so they are made behind it."""
            self.show_office(desk)
            assert self.window
            work = partial(finish, desk)
            in_background(self.window, "Writing its letters…", work, lambda _: None, quietly=True)

        in_background(self.window, "Building the sample village…", build, show)

    def close(self) -> None:
        self._cleanup.close()

    def _restore_from(self, backup: Path) -> None:
        from erosiondesk.gui.backups.restore_form import RestoreForm

        assert isinstance(self.window, Window)
        desk = self.window.desk
        RestoreForm(self.window, backup, desk.location, desk, self.show_office).start()

    def _show_due(self) -> None:
        from erosiondesk.gui.shell.due_everywhere import show_due

        assert isinstance(self.window, Window)
        show_due(self.window, self.window.desk, self._go_to)

    def _go_to(self, location: OfficeLocation, case_id: int | None) -> None:
        def open_case() -> None:
            if case_id and isinstance(self.window, Window):
                self.window.open_case(case_id)

        if location == self._requested:
            open_case()
        else:
            self._open(location, open_case)

    def _open(self, location: OfficeLocation, then: Callable[[], object] = lambda: None) -> None:
        assert self.window
        if isinstance(self.window, Welcome):
            self._requested = location

        def open_it(progress: Progress) -> Desk:
            return opening.open_office(location, opening.local_user(), progress=progress)

        def opened(desk: Desk) -> None:
            self.show_office(desk)
            then()

        refused = partial(self._handle_refusal, location)
        in_background(self.window, f"Opening {location.name}…", open_it, opened, refused)

    def _handle_refusal(self, location: OfficeLocation, refusal: Refused) -> None:
        """Show why an office would not open, or ask for the server's password if it is needed."""
        from erosiondesk.gui.backups.server_forms import ServerForm

        if self.window and isinstance(location, Server) and isinstance(refusal, SecretNeeded):
            ServerForm(self.window, location, self.show_office).start()
            return
        if isinstance(self.window, Welcome):
            last = backup_folder.last_backup(location, datetime.now())
            text = str(refusal)
            if last and isinstance(refusal, Damaged):
                text += f" The last good backup is of {formatting.full_date(last)}."
            self.window.message.show_text(text, Tone.DANGER)
        else:
            messages.tell(self.window, str(refusal))

    def _switch_to(self, window: Window | Welcome) -> None:
        old = self.window
        self.window = window
        window.show()
        window.activateWindow()
        if old:
            # It stays open until any quiet job of its own has ended.
            old.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            old.close()
