"""Restoring a backup, whether or not any office is open."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.secret_field import SecretEdit
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.office import opening
from erosiondesk.office.backups import backup_folder, restoring
from erosiondesk.office.core.desk import Desk
from erosiondesk.office_location import OfficeLocation
from erosiondesk.problems import Refused, SecretNeeded
from erosiondesk.progress import Progress

#: Opens the main window for an office, and shows a message unless it is empty.
ShowOffice = Callable[[Desk, str], object]


def choose_backup(
    parent: QWidget, location: OfficeLocation | None, desk: Desk | None, show_office: ShowOffice
) -> None:
    """Ask for a backup file, then open the form that restores it."""
    start = backup_folder.folder_of(location) if location else None
    if backup := files.choose_to_open(parent, "Choose a backup", files.BACKUP, start):
        RestoreForm(parent, backup, location, desk, show_office).start()


class RestoreForm(FormDialog):
    """The form that shows what a backup contains, restores it to a file and opens that office."""

    help_topic = HelpTopic.RESTORING

    def __init__(
        self,
        parent: QWidget,
        backup: Path,
        location: OfficeLocation | None,
        desk: Desk | None,
        show_office: ShowOffice,
    ) -> None:
        super().__init__(parent, "Restore from a backup", backup.name, "Restore", width=640)
        self._backup = backup
        self._desk = desk
        self._show_office = show_office
        self.summary = Banner()
        self.body.addWidget(self.summary)
        self.fields = self.add_fields()
        self.fields.add(
            "passphrase", FieldSpec("Passphrase"), editor=SecretEdit("From the recovery sheet")
        )
        self.fields.set_shown("passphrase", False)
        note = "If a file is already there, it is renamed and kept, never overwritten."
        self.fields.add("path", FieldSpec("Restore to", required=True), note=note)
        usual = opening.usual_folder() / f"Restored office{opening.SUFFIX}"
        self.fields.fill({"path": str(location if isinstance(location, Path) else usual)})

    def follow_input(self) -> None:
        try:
            self.summary.show_text(restoring.contents(self._backup, self._passphrase), Tone.INFO)
        except SecretNeeded:
            self.fields.set_shown("passphrase", True)
            self.summary.show_text(
                "This backup is encrypted. Enter its passphrase to see what it contains."
            )
        except Refused as refusal:
            self.summary.show_text(str(refusal), Tone.DANGER)

    def save(self) -> None:
        path = Path(self.fields.values()["path"]).expanduser()
        passphrase = self._passphrase

        def restore(progress: Progress) -> tuple[Desk, str]:
            if self._desk:
                self._desk.close()  # Windows cannot rename a file that is open.
            message = restoring.restore(
                self._backup, path, passphrase, progress, replace_existing=True
            )
            return opening.open_office(path, opening.local_user()), message

        self.work("Restoring…", restore, lambda result: self._finish(*result))

    @property
    def _passphrase(self) -> str | None:
        return str(self.fields.editor("passphrase").value()) or None

    def _finish(self, desk: Desk, message: str) -> None:
        self.accept()
        self._show_office(desk, f"The backup is restored. {message}".strip())
