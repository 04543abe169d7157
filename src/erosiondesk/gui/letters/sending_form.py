"""The base of the forms that send letters. Only their main button records anything."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from erosiondesk.atomic_files import write_atomically
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.printing import printers
from erosiondesk.gui.widgets import files
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.letters import sending
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.progress import Progress
from erosiondesk.reports.letters import printing

Deliver = Callable[[bytes], object]
#: Makes a PDF, and hands it to a printer or a file.
Job = Callable[[Deliver, Progress], object]


class SendingForm(FormDialog):
    """A form that prints or saves its `letters`, either as a draft or to send them."""

    help_topic = HelpTopic.LETTERS

    letters_sent = Signal()

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        heading: str,
        intro: str,
        file_name: str,
        width: int,
        *,
        is_sent: bool = True,
    ) -> None:
        """Without `is_sent`, it is a form to fill in by hand, which is only printed."""
        super().__init__(parent, heading, intro, "Print…", width=width)
        self.desk = desk
        self._file_name = file_name
        self._is_sent = is_sent
        self._output = Choice(self)
        self._output.offer([(False, "Print it"), (True, "Save it as a PDF")])
        if is_sent:
            menu = QMenu(self)
            menu.addAction("Print a draft…", partial(self._copy, as_file=False))
            menu.addAction("Save a draft as PDF…", partial(self._copy, as_file=True))
            self.add_secondary_button("Draft", lambda: None)
            self.other_button.setMenu(menu)
        else:
            self.add_secondary_button("Save as PDF…", partial(self._copy, as_file=True))

    def letters(self) -> Sequence[Draft]:
        raise NotImplementedError

    def is_confirmed(self) -> bool:
        """Whether the clerk has read the letters' warnings, and chosen to send them anyway."""
        return False

    def add_output_field(self, fields: FieldSet, *, beside: bool = False) -> None:
        spec = FieldSpec("Output", FieldType.LIST)
        fields.add("output", spec, editor=self._output, beside=beside)

    def follow_input(self) -> None:
        if self._is_sent:
            self.save_button.setText(
                "Save and send…" if self._output.value() else "Print and send…"
            )

    def save(self) -> None:
        if not self._is_sent:
            self._copy(as_file=False)
            return
        letters = self.letters()
        despite_warnings = self.is_confirmed()
        for draft in letters:
            sending.check(self.desk, draft, despite_warnings=despite_warnings)

        def send(deliver: Deliver, progress: Progress) -> None:
            printing.send(letters, deliver, despite_warnings=despite_warnings, progress=progress)

        self._put_out(send, self._finish, as_file=self._output.value())

    def _copy(self, *, as_file: bool) -> None:
        """Print or save the letters, and record nothing."""

        def start() -> None:
            pdf = partial(printing.pdf_of, *self.letters(), is_draft=self._is_sent)
            then = (lambda: None) if self._is_sent else self.accept
            self._put_out(lambda deliver, _: deliver(pdf()), then, as_file=as_file)

        self.attempt(start)

    def _put_out(self, job: Job, then: Callable[[], object], *, as_file: bool) -> None:
        def write(path: Path, progress: Progress) -> None:
            job(partial(write_atomically, path), progress)

        if as_file:
            files.save_as(self, self._file_name, files.PDF, write, then)
        elif printer := printers.choose_printer(self, self.windowTitle(), all_pages=self._is_sent):
            self.work(
                "Printing…", partial(job, partial(printers.print_pdf, printer)), lambda _: then()
            )

    def _finish(self) -> None:
        self.letters_sent.emit()
        self.accept()
