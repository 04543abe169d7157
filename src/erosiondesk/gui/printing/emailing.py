"""Opening a draft in the user's own mail program, and asking whether it went."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from erosiondesk import formatting
from erosiondesk.atomic_files import write_atomically
from erosiondesk.fields import specs_of
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets import files, messages
from erosiondesk.gui.widgets.labels import label
from erosiondesk.mail.drafting import Outgoing
from erosiondesk.office.config import configure
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import CLERK, EmailSettings
from erosiondesk.problems import Refused
from erosiondesk.scratch import scratch_folder

_STEPS = {
    "program": "A draft is open in your mail program, with the PDF attached. Send it there. "
    "If it opened as a received message, forward it.",
    "webmail": "A draft is open in your webmail. Drag what is below into it, and send it there.",
}
_NOT_OPENED = "No mail program opened the draft. Write the e-mail yourself, from what is below."


def email(
    parent: QWidget,
    desk: Desk,
    message: Outgoing,
    record: Callable[[], object],
    unaddressed: Sequence[str] = (),
) -> None:
    """`record` is called only if the user says that it went. The first time, ask how to send."""

    def start(way: str) -> None:
        try:
            SentQuestion(parent, message, way, record, unaddressed).open_draft()
        except Refused as refusal:
            messages.tell(parent, str(refusal))

    def choose(values: dict[str, Any]) -> None:
        settings = desk.settings
        if settings.role_of(desk.user) == CLERK:
            configure.save(desk, replace(settings, email=replace(settings.email, **values)))

    if way := desk.settings.email.way:
        start(way)
        return
    specs = {"way": replace(specs_of(EmailSettings)["way"], required=True)}
    intro = "A clerk's answer is kept for the office. It can be changed under Settings, Letters."
    form = RecordForm(parent, desk, "E-mail", specs, choose, intro=intro, verb="Open the draft")
    form.accepted.connect(lambda: start(form.fields.value("way")))
    form.start()


class _DraggableFiles(QListWidget):
    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__()
        self._paths = paths
        self.setAccessibleName("Files to attach")
        self.addItems([path.name for path in paths])
        self.setDragEnabled(True)
        self.setFixedHeight(34 + 26 * len(paths))

    def mimeData(self, items: Sequence[QListWidgetItem], /) -> QMimeData:
        """Dragging any of them drags them all."""
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in self._paths])
        return data

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.CopyAction


class SentQuestion(FormDialog):
    """Opens the draft, and keeps its files until the user has said whether it went."""

    help_topic = HelpTopic.EMAIL_OUT

    def __init__(
        self,
        parent: QWidget,
        message: Outgoing,
        way: str,
        record: Callable[[], object],
        unaddressed: Sequence[str],
    ) -> None:
        cleanup = ExitStack()
        folder = cleanup.enter_context(scratch_folder())
        paths = [folder / each.name for each in message.attachments]
        for path, attachment in zip(paths, message.attachments, strict=True):
            write_atomically(path, attachment.data)
        self._url = QUrl.fromEncoded(message.as_mailto().encode())
        if way == "program":
            write_atomically(folder / "Draft.eml", message.as_eml())
            self._url = QUrl.fromLocalFile(str(folder / "Draft.eml"))
        steps = _STEPS[way] if paths else "A draft is open. Look it over, and send it there."
        super().__init__(parent, "Did the e-mail go?", steps, "It was sent")
        self._record = record
        self.finished.connect(lambda _result: cleanup.close())
        self.cancel_button.setText("Not sent")
        self.save_button.setDefault(False)
        if names := formatting.listed(unaddressed, "or"):
            self.notice.show_text(
                f"No e-mail address is on file for {names}. Type it in the draft."
            )
        self.body.addWidget(label(formatting.dotted(message.subject, *message.recipients), "muted"))
        if paths:
            self.body.addWidget(_DraggableFiles(paths))
        self.body.addWidget(label("Nothing is recorded until you say that it was sent.", "muted"))
        self.body.addStretch()
        self.add_secondary_button("Show the folder", lambda: files.open_outside(self, folder))

    def open_draft(self) -> None:
        if not QDesktopServices.openUrl(self._url):
            self.intro.setText(_NOT_OPENED)
        self.start()

    def save(self) -> None:
        self._record()
        self.accept()
