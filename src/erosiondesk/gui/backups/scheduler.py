"""The backups that nobody has to remember."""

from collections.abc import Callable
from datetime import date, datetime

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.background import in_background, is_busy
from erosiondesk.local_files import log_error
from erosiondesk.office.backups import backup_folder
from erosiondesk.office.core.change import Progress, no_progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Refused


class BackupScheduler:
    def __init__(self, window: QWidget, desk: Desk, finished: Callable[[], object]) -> None:
        self._window, self._desk, self._finished = window, desk, finished
        #: The day on which the daily backup was last tried. None until it is started.
        self._tried: date | None = None
        #: Where there is no keyring. It is forgotten when the program closes.
        self._typed: str | None = None

    def start(self) -> None:
        """From now on, `keep_up` makes the daily backup."""
        self._tried = date.min

    def keep_up(self) -> None:
        if self._tried not in (None, date.today()) and not is_busy(self._window):
            self._tried = date.today()
            if backup_folder.is_due(self._desk.location, datetime.now()):
                self.back_up(quietly=True)

    def standing(self) -> tuple[str, str]:
        """The age of the last backup, and any complaint about it."""
        said, is_bad = backup_folder.describe_status(self._desk.location, datetime.now())
        is_tried = self._tried == date.today() or said != backup_folder.NONE_YET
        return (
            said,
            f"{said}. See Backups."
            if is_bad and is_tried and not self._desk.settings.is_demo
            else "",
        )

    def back_up(self, *, quietly: bool = False) -> None:
        if (
            backup_folder.read_status(self._desk.location).key
            and not self._typed
            and self._must_ask()
        ):
            from erosiondesk.gui.backups.backup_forms import PassphraseForm

            form = PassphraseForm(self._window, self._desk)
            form.finished.connect(lambda: self._run(form.passphrase, quietly))
            form.start()
        else:
            self._run(self._typed, quietly)

    def back_up_on_leaving(self) -> None:
        """The window is gone by now. A failure shows in the backup's age at the next start."""
        from erosiondesk.office.backups import backups

        try:
            if backups.has_changed(self._desk):
                self._make(no_progress)
        except Refused as refusal:
            log_error(refusal)

    def _must_ask(self) -> bool:
        from erosiondesk.office.backups import backups

        return backups.must_ask(self._desk.location)

    def _run(self, typed: str | None, quietly: bool) -> None:
        def failed(refusal: Refused) -> None:
            messages.tell(self._window, f"No backup was made. {refusal}")
            self._finish()

        self._typed = typed
        in_background(
            self._window,
            "Backing up…",
            self._make,
            lambda _: self._finish(),
            failed,
            quietly=quietly,
        )

    def _finish(self) -> None:
        if not is_busy(
            self._window
        ):  # The next job, such as a restore, may need the file to itself.
            self._finished()

    def _make(self, progress: Progress) -> None:
        from erosiondesk.office.backups import backups

        backups.make(self._desk.location, progress, offsite_too=True, passphrase=self._typed)
