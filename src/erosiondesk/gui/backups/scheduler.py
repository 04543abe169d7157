"""Backups and checks of the records: on request, once a day, and when the program closes."""

from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.background import in_background, is_busy
from erosiondesk.local_files import log_error
from erosiondesk.office.backups import backup_folder
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Damaged, Refused
from erosiondesk.progress import Progress, no_progress


class BackupScheduler:
    """Runs an office's backups: daily, on request and on closing.

    The `backups` module is imported on first use, because it loads the encryption library.
    """

    def __init__(
        self,
        window: QWidget,
        desk: Desk,
        finished: Callable[[], object],
        restore: Callable[[Path], object],
    ) -> None:
        self._restore = restore
        self._window = window
        self._desk = desk
        self._finished = finished
        #: The day on which the daily backup was last tried. None until `start` is called.
        self._last_tried: date | None = None
        #: The passphrase as typed, on a PC with no keyring. It is kept only in memory.
        self._passphrase: str | None = None

    def start(self) -> None:
        """Enable the daily backup, which `poll` makes."""
        self._last_tried = date.min

    def poll(self) -> None:
        """Start the daily backup quietly, if it is due and has not been tried today."""
        if self._last_tried not in (None, date.today()) and not is_busy(self._window):
            self._last_tried = date.today()
            if backup_folder.is_due(self._desk.location, datetime.now()):
                self.back_up(quietly=True)

    def status_texts(self) -> tuple[str, str]:
        """The age of the last backup, and a warning about it or an empty string."""
        status, is_bad = backup_folder.describe_status(
            self._desk.location, datetime.now(), wants_offsite=self._desk.settings.wants_offsite
        )
        is_tried = self._last_tried == date.today() or status != backup_folder.NONE_YET
        if is_bad and is_tried and not self._desk.settings.is_demo:
            return status, f"{status}. See Backups."
        return status, ""

    def back_up(self, *, quietly: bool = False) -> None:
        """Back up in the background, first asking for the passphrase if it is needed."""
        if (
            backup_folder.read_status(self._desk.location).key
            and not self._passphrase
            and self._must_ask()
        ):
            from erosiondesk.gui.backups.backup_forms import PassphraseForm

            form = PassphraseForm(self._window, self._desk)
            form.finished.connect(lambda: self._run(form.passphrase, quietly))
            form.start()
        else:
            self._run(self._passphrase, quietly)

    def check_records(self) -> None:
        from erosiondesk.office.backups import verifying

        def check(progress: Progress) -> tuple[list[str], list[str]]:
            faults = verifying.find_problems(self._desk, progress)
            return faults, [] if faults else verifying.history_notes(self._desk)

        def report(faults: list[str], notes: list[str]) -> None:
            if faults:
                self._show_faults(faults)
            else:
                all_well = f"No problems were found in {verifying.CHECKED}."
                messages.tell(self._window, "\n\n".join([all_well, *notes]))

        in_background(self._window, "Checking…", check, lambda found: report(*found))

    def back_up_on_close(self) -> None:
        """Back up if anything has changed since the last backup.

        The window has closed, so a failure is only logged. The window says so at the next start.
        """
        from erosiondesk.office.backups import backups

        try:
            if backups.has_changed(self._desk):
                self._make(no_progress)
        except Refused as refusal:
            log_error(refusal)

    def _show_faults(self, faults: list[str]) -> None:
        from erosiondesk.gui.backups.faults import FaultsDialog
        from erosiondesk.office.backups import backups

        in_background(
            self._window,
            "Looking for the last good backup…",
            lambda _: backups.last_good(self._desk.location),
            lambda last: FaultsDialog(
                self._window, self._desk, faults, last, self._restore, self.back_up
            ).open(),
        )

    def _must_ask(self) -> bool:
        from erosiondesk.office.backups import backups

        return backups.needs_passphrase(self._desk.location)

    def _run(self, passphrase: str | None, quietly: bool) -> None:
        def failed(refusal: Refused) -> None:
            self._finish()
            if isinstance(refusal, Damaged):
                self._show_faults([str(problem) for problem in refusal.problems])
            else:
                messages.tell(self._window, f"No backup was made. {refusal}")

        self._passphrase = passphrase
        in_background(
            self._window,
            "Backing up…",
            self._make,
            lambda _: self._finish(),
            failed,
            quietly=quietly,
        )

    def _finish(self) -> None:
        # The next job, such as a restore, may need the file to itself.
        if not is_busy(self._window):
            self._finished()

    def _make(self, progress: Progress) -> None:
        from erosiondesk.office.backups import backups

        backups.make(self._desk.location, progress, offsite_too=True, passphrase=self._passphrase)
