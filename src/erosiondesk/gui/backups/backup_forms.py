"""Choosing the second place for backups, and its passphrase."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QPushButton, QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.secret_field import SecretEdit
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.office.backups import backup_folder, backups
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import Problem, Refused


class OffsiteBackupForm(FormDialog):
    help_topic = HelpTopic.BACKUPS

    def __init__(self, parent: QWidget, desk: Desk, then: Callable[[str | None], object]) -> None:
        """`then` is given the new passphrase, if there is one."""
        intro = "A USB drive, a network folder or a cloud folder, in case this PC is lost."
        super().__init__(parent, "Off-site backup", intro, width=620)
        self.desk, self._then, known = desk, then, backup_folder.read_status(desk.location)
        self.place = self.add_fields()
        self.place.add("folder", FieldSpec("Folder", hint="Blank for none"))
        self.place.fill({"folder": known.offsite_folder and str(Path(known.offsite_folder).parent)})
        self.body.addWidget(
            browse := QPushButton("Choose a folder…", autoDefault=False),
            0,
            Qt.AlignmentFlag.AlignLeft,
        )
        browse.clicked.connect(self._browse)
        self.fields = self.add_fields()
        note = "Existing backups keep the passphrase they were made with."
        self.fields.add(
            "encrypted",
            FieldSpec("Encrypt the backups", FieldType.FLAG),
            note=note if known.key else "",
        )
        self.fields.add(
            "passphrase", FieldSpec("Passphrase", required=True), editor=SecretEdit("Several words")
        )
        self.fields.add("again", FieldSpec("Passphrase again"), editor=SecretEdit(), beside=True)
        self.fields.fill({"encrypted": bool(known.key)})

    def follow_input(self) -> None:
        is_encrypted = bool(
            self.fields.editor("encrypted").value() and self.place.editor("folder").value()
        )
        for name in ("passphrase", "again"):
            self.fields.set_shown(name, is_encrypted)

    def save(self) -> None:
        folder, values = self.place.values()["folder"], self.fields.values()
        passphrase = values["passphrase"] if self.fields.is_shown("passphrase") else None
        if passphrase not in (None, values["again"]):
            raise Refused(Problem("The two entries do not match.", "again"))
        place = Path(folder).expanduser() if folder else None
        # As a job it waits for a backup under way, which would put the old choice back.
        self.work(
            "Saving…",
            lambda _: backups.set_offsite_folder(self.desk, place, passphrase),
            lambda _: self._finish(passphrase),
        )

    def _finish(self, passphrase: str | None) -> None:
        self.accept()
        self._then(passphrase)

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Where the backups go"):
            self.place.fill({"folder": str(Path(folder))})


class PassphraseForm(FormDialog):
    help_topic = HelpTopic.BACKUPS

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        intro = "It is on the recovery sheet. If you cancel, the backup is made on this PC only."
        super().__init__(parent, "Backup passphrase", intro, "Back up")
        self._known = backup_folder.read_status(desk.location)
        self.passphrase: str | None = None
        self.fields = self.add_fields()
        self.fields.add("passphrase", FieldSpec("Passphrase", required=True), editor=SecretEdit())

    def save(self) -> None:
        if not backups.is_passphrase(self._known, typed := self.fields.values()["passphrase"]):
            raise Refused(
                Problem("That is not the passphrase on the recovery sheet.", "passphrase")
            )
        self.passphrase = typed
        self.accept()
