"""What to do about records that have faults: restore the last good backup, or keep them."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.view_dialog import ViewDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files
from erosiondesk.office.backups import accepting
from erosiondesk.office.core.desk import Desk

_MOST_SHOWN = 1000


class FaultsDialog(ViewDialog):
    """The list of faults, with the two ways forward."""

    help_topic = HelpTopic.FAULTS

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        faults: Sequence[str],
        last_good: tuple[datetime, Path] | None,
        restore: Callable[[Path], object],
        after_keeping: Callable[[], object],
    ) -> None:
        self.list = QPlainTextEdit("\n".join(faults[:_MOST_SHOWN]), readOnly=True)
        self.list.setAccessibleName("Faults")
        self.list.setTabChangesFocus(True)
        title = f"The records have {formatting.counted(len(faults), 'fault')}"
        super().__init__(parent, title, self.list, width=900, height=440)
        advice = "There is no good backup on this PC. Look for one off-site."
        if last_good:
            advice = (
                f"The last good backup is of {formatting.full_date(last_good[0])}. If you restore "
                "it, you must enter again whatever you have entered since."
            )
            self.add_button("Restore that backup…", partial(self._then, restore, last_good[1]))
        else:
            self.add_button("Restore a backup…", partial(self._choose_backup, restore))

        def keep() -> None:
            form = KeepForm(parent, desk)
            form.accepted.connect(after_keeping)
            form.start()

        self.add_button("Keep the records…", partial(self._then, keep))
        if len(faults) > _MOST_SHOWN:
            advice += f" Only the first {_MOST_SHOWN:,} faults are listed."
        self.notice.show_text(advice, Tone.DANGER)

    def _choose_backup(self, restore: Callable[[Path], object]) -> None:
        if backup := files.choose_to_open(self, "Choose a backup", files.BACKUP, None):
            self._then(restore, backup)

    def _then(self, action: Callable[..., object], *arguments: object) -> None:
        self.close()
        action(*arguments)


class KeepForm(FormDialog):
    """The form that seals the records as they stand."""

    help_topic = HelpTopic.FAULTS

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        intro = (
            "Compare each case in the list with its paper file, and correct it afterward if you "
            "need to. The faults and your reason go in the audit trail, and every later check will "
            "say that you kept the records."
        )
        super().__init__(parent, "Keep the records as they are", intro, "Keep the records")
        self._desk = desk
        self.fields = self.add_fields()
        self.fields.add("reason", FieldSpec("Reason", required=True))

    def save(self) -> None:
        keep = partial(accepting.accept, self._desk, self.fields.values()["reason"])
        self.work("Sealing the records…", keep, lambda _: self.accept())
