"""Which office is open, and moving from one to another."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from erosiondesk.bundled import shipped_packs
from erosiondesk.gui.preferences import preferences
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.welcome import Welcome
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.window import Window
from erosiondesk.office import opening
from erosiondesk.office.change import Progress
from erosiondesk.office.desk import Desk
from erosiondesk.office.opening import DEMO_ORDINANCE
from erosiondesk.problems import Refused

_LAST_OFFICE = "last_office"


class Session:
    def __init__(self) -> None:
        self.window: Window | Welcome | None = None
        self._cleanup = ExitStack()

    def start(self, path: Path | None = None) -> None:
        """With no path, the office last used; failing that, the welcome screen."""
        last = preferences().value(_LAST_OFFICE)
        if not (path := path or (Path(str(last)) if last else None)):
            self.welcome()
        elif desk := opening.open_if_ready(path, opening.local_user()):
            self.show_office(desk)
        else:
            self.welcome()
            self._open(path)

    def welcome(self) -> None:
        welcome = Welcome()
        welcome.new_button.clicked.connect(self.set_up)
        welcome.open_button.clicked.connect(self.choose_office)
        welcome.demo_button.clicked.connect(partial(self.open_demo, DEMO_ORDINANCE))
        self._switch_to(welcome)

    def show_office(self, desk: Desk) -> None:
        self._cleanup.callback(desk.close)
        window = Window(desk)
        window.new_office.triggered.connect(self.set_up)
        window.open_office.triggered.connect(self.choose_office)
        for name in shipped_packs():
            window.demo_menu.addAction(
                f"Under {name.capitalize()}'s ordinance", partial(self.open_demo, name)
            )
        window.leave_demo.triggered.connect(partial(self.start, None))
        window.leave_demo.setVisible(desk.settings.is_demo)
        if not desk.settings.is_demo:
            preferences().setValue(_LAST_OFFICE, str(desk.path.resolve()))
        self._switch_to(window)
        window.current.setFocus()

    def set_up(self) -> None:
        from erosiondesk.gui.settings.setup import SetupForm

        assert self.window
        form = SetupForm(self.window)
        form.made.connect(self.show_office)
        form.start()

    def choose_office(self) -> None:
        from erosiondesk.gui.widgets import files

        assert self.window
        kinds = f"ErosionDesk office (*{opening.SUFFIX} *.db *.sqlite);;All files (*)"
        if path := files.choose_to_open(
            self.window, "Open an office", kinds, opening.usual_folder()
        ):
            self._open(path)

    def open_demo(self, ordinance: str) -> None:
        assert self.window
        folder = self._cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))

        def build(progress: Progress) -> Desk:
            from erosiondesk.law.pack_files import load_pack
            from erosiondesk.reports.demo import create_demo

            path, pack = Path(folder) / f"Demo{opening.SUFFIX}", load_pack(ordinance)
            return create_demo(path, pack, opening.local_user(), progress=progress)

        in_background(self.window, "Building the sample village…", build, self.show_office)

    def close(self) -> None:
        self._cleanup.close()

    def _open(self, path: Path) -> None:
        assert self.window

        def open_it(progress: Progress) -> Desk:
            return opening.open_office(path, opening.local_user(), progress=progress)

        in_background(
            self.window, f"Opening {path.name}…", open_it, self.show_office, self._explain
        )

    def _explain(self, refusal: Refused) -> None:
        if isinstance(self.window, Welcome):
            self.window.message.say(str(refusal), Tone.DANGER)
        else:
            messages.tell(self.window, str(refusal))

    def _switch_to(self, window: Window | Welcome) -> None:
        old, self.window = self.window, window
        window.show()
        if old:
            old.close()
            old.deleteLater()
