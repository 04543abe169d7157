"""Restoring a backup, whether or not any office is open."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.safekeeping.secret_field import SecretEdit
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.form_dialog import FormDialog
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.law.asks import Ask
from erosiondesk.office import opening
from erosiondesk.office.change import Progress
from erosiondesk.office.desk import Desk
from erosiondesk.office.safekeeping import restoring, shelf
from erosiondesk.places import Place
from erosiondesk.problems import Refused, SecretNeeded

#: Opens the window on an office, with news to tell.
Show = Callable[[Desk, str], object]


def choose_backup(parent: QWidget, place: Place | None, desk: Desk | None, show: Show) -> None:
    start = shelf.folder_of(place) if place else None
    if backup := files.choose_to_open(parent, "Choose a backup", files.BACKUP, start):
        RestoreForm(parent, backup, place, desk, show).start()


class RestoreForm(FormDialog):
    help_topic = HelpTopic.RESTORING

    def __init__(
        self, parent: QWidget, backup: Path, place: Place | None, desk: Desk | None, show: Show
    ) -> None:
        super().__init__(parent, "Restore from a backup", backup.name, "Restore", width=640)
        self._backup, self._desk, self._show = backup, desk, show
        self.holds = Banner()
        self.body.addWidget(self.holds)
        self.fields = self.add_fields()
        self.fields.add(
            "passphrase", Ask("Passphrase"), editor=SecretEdit("From the recovery sheet")
        )
        self.fields.set_shown("passphrase", False)
        note = "A file that is there now is set aside under another name, never overwritten."
        self.fields.add("path", Ask("Restore to", required=True), note=note)
        usual = opening.usual_folder() / f"Restored office{opening.SUFFIX}"
        self.fields.fill({"path": str(place if isinstance(place, Path) else usual)})

    def follow_input(self) -> None:
        try:
            self.holds.say(restoring.contents(self._backup, self._passphrase), Tone.INFO)
        except SecretNeeded:
            self.fields.set_shown("passphrase", True)
            self.holds.say(
                "This backup is encrypted. With its passphrase, you see here what it holds."
            )
        except Refused as refusal:
            self.holds.say(str(refusal), Tone.DANGER)

    def save(self) -> None:
        path, passphrase = Path(self.fields.values()["path"]).expanduser(), self._passphrase

        def restore(progress: Progress) -> tuple[Desk, str]:
            if self._desk:
                self._desk.close()  # Windows cannot rename a file that is open.
            news = restoring.restore(self._backup, path, passphrase, progress, in_its_place=True)
            return opening.open_office(path, opening.local_user()), news

        self.work("Restoring…", restore, lambda result: self._finish(*result))

    @property
    def _passphrase(self) -> str | None:
        return str(self.fields.editor("passphrase").value()) or None

    def _finish(self, desk: Desk, news: str) -> None:
        self.accept()
        self._show(desk, f"The backup is restored. {news}".strip())
