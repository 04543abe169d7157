"""The forms for the off-site backup folder and its passphrase, and for comparing with a backup."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QPushButton, QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.secret_field import SecretEdit
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import messages
from erosiondesk.office.backups import backup_folder, backups, verifying
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Problem, Refused
from erosiondesk.progress import Progress


class OffsiteBackupForm(FormDialog):
    """The form that sets the off-site backup folder and whether its backups are encrypted."""

    help_topic = HelpTopic.BACKUPS

    def __init__(self, parent: QWidget, desk: Desk, then: Callable[[str | None], object]) -> None:
        """`then` is given the new passphrase, if there is one."""
        intro = "A USB drive, a network folder or a cloud folder, in case this PC is lost."
        super().__init__(parent, "Off-site backup", intro, width=620)
        self.desk = desk
        self._then = then
        status = backup_folder.read_status(desk.location)
        self.folder_fields = self.add_fields()
        self.folder_fields.add("folder", FieldSpec("Folder", hint="Blank for none"))
        if status.offsite_folder:
            self.folder_fields.fill({"folder": str(Path(status.offsite_folder).parent)})
        browse = QPushButton("Choose a folder…", autoDefault=False)
        self.body.addWidget(browse, 0, Qt.AlignmentFlag.AlignLeft)
        browse.clicked.connect(self._browse)
        self.fields = self.add_fields()
        note = "Existing backups keep the passphrase they were made with."
        self.fields.add(
            "encrypted",
            FieldSpec("Encrypt the backups", FieldType.FLAG),
            note=note if status.key else "",
        )
        self.fields.add(
            "passphrase", FieldSpec("Passphrase", required=True), editor=SecretEdit("Several words")
        )
        self.fields.add("again", FieldSpec("Passphrase again"), editor=SecretEdit(), beside=True)
        self.fields.fill({"encrypted": bool(status.key)})

    def follow_input(self) -> None:
        is_encrypted = bool(
            self.fields.editor("encrypted").value() and self.folder_fields.editor("folder").value()
        )
        for name in ("passphrase", "again"):
            self.fields.set_shown(name, is_encrypted)

    def save(self) -> None:
        folder = self.folder_fields.values()["folder"]
        values = self.fields.values()
        passphrase = values["passphrase"] if self.fields.is_shown("passphrase") else None
        if passphrase not in (None, values["again"]):
            raise Refused(Problem("The two entries do not match.", "again"))
        path = Path(folder).expanduser() if folder else None
        # Run as a job, so that it waits for any running backup, which would restore the old folder.
        self.work(
            "Saving…",
            lambda _: backups.set_offsite_folder(self.desk, path, passphrase),
            lambda _: self._finish(passphrase),
        )

    def _finish(self, passphrase: str | None) -> None:
        self.accept()
        self._then(passphrase)

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Where the backups go"):
            self.folder_fields.fill({"folder": str(Path(folder))})


class PassphraseForm(FormDialog):
    """The form that asks for the backup passphrase. `passphrase` stays None if canceled."""

    help_topic = HelpTopic.BACKUPS

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        intro = "It is on the recovery sheet. If you cancel, the backup is made on this PC only."
        super().__init__(parent, "Backup passphrase", intro, "Back up")
        self._status = backup_folder.read_status(desk.location)
        self.passphrase: str | None = None
        self.fields = self.add_fields()
        self.fields.add("passphrase", FieldSpec("Passphrase", required=True), editor=SecretEdit())

    def save(self) -> None:
        typed = self.fields.values()["passphrase"]
        if not backups.is_passphrase(self._status, typed):
            raise Refused(
                Problem("That is not the passphrase on the recovery sheet.", "passphrase")
            )
        self.passphrase = typed
        self.accept()


class CompareForm(FormDialog):
    """The form that checks the office's history against a backup that was kept elsewhere."""

    help_topic = HelpTopic.FAULTS

    def __init__(self, parent: QWidget, desk: Desk, backup: Path) -> None:
        intro = f"This checks that the history still includes everything in {backup.name}."
        super().__init__(parent, "Compare with a backup", intro, "Compare")
        self._desk = desk
        self._backup = backup
        self.fields = self.add_fields()
        editor = SecretEdit("Only if the backup is encrypted")
        self.fields.add("passphrase", FieldSpec("Passphrase"), editor=editor)

    def save(self) -> None:
        passphrase = self.fields.values()["passphrase"] or None

        def compare(progress: Progress) -> list[str]:
            return [
                *verifying.compare_with(self._desk, self._backup, passphrase),
                *verifying.find_problems(self._desk, progress),
            ]

        self.work("Comparing…", compare, self._report)

    def _report(self, faults: list[str]) -> None:
        if faults:
            more = f" Check the records lists {len(faults) - 1:,} more." if faults[1:] else ""
            self.message.show_text(faults[0] + more, Tone.DANGER)
            self.grow_to_fit()
        else:
            self.accept()
            messages.tell(self.parentWidget(), "The history includes everything in that backup.")
