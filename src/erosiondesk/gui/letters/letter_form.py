"""The form that edits, prints and saves a letter."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from erosiondesk import formatting
from erosiondesk.atomic_files import write_atomically
from erosiondesk.fields import FieldSpec, FieldType, describe
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.printing import printers
from erosiondesk.gui.printing.preview import PagesView
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import files, messages
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.letters import drafts, sent
from erosiondesk.office.letters.available import AvailableLetter
from erosiondesk.office.letters.drafts import Draft
from erosiondesk.office.letters.letter_kind import PageLayout
from erosiondesk.problems import Refused
from erosiondesk.reports.letters import lay_out
from erosiondesk.reports.output import printout

_NOT_SENT = "Draft only, not sent"
_NO_LETTERHEAD = "Add the village hall's address and the signer under Settings, Letters."
_NO_ADDRESS = "There is no mailing address. One that you type here is kept for the next letter."
_PREVIEW_DELAY_MS = 250


def write_letter(
    parent: QWidget, desk: Desk, case_id: int, letter: AvailableLetter
) -> "LetterForm | None":
    """Open the letter, drafted from the current case, or explain why it cannot be written."""
    case = cases.get(desk, case_id)
    order = letter.about.order if letter.about else None
    about = next((event for event in case.events if event.order == order), None)
    try:
        draft = drafts.draft(desk, case, letter.kind, about, letter.to)
    except Refused as refusal:
        messages.tell(parent, str(refusal))
        return None
    form = LetterForm(parent, draft)
    form.start()
    return form


class LetterPanel(QWidget):
    """The body of the letter form: the address, wording and delivery beside a preview."""

    address: FieldSet
    text: QPlainTextEdit
    service: FieldSet
    pages: PagesView

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "letter", LetterPanel)


class LetterForm(FormDialog):
    """A form to adjust a letter's wording and then print it or save it as a PDF.

    If a delivery method is chosen, printing or saving also records the letter as sent and stores
    its PDF unchanged.
    """

    help_topic = HelpTopic.LETTERS

    letter_sent = Signal()

    def __init__(self, parent: QWidget, draft: Draft) -> None:
        desk = draft.context.desk
        case = draft.context.case
        kind = draft.kind
        has_letterhead = bool(describe(desk.settings.letterhead))
        intro = formatting.dotted(case.title, "" if has_letterhead else _NO_LETTERHEAD)
        super().__init__(parent, kind.title, intro, "Print…", width=1120)
        self.desk = desk
        self._draft = draft
        panel = LetterPanel()
        self.panel = panel
        panel.setMinimumHeight(min(480, parent.window().height() - 230))
        self.body.addWidget(panel, 1)
        panel.address.add("addressee", FieldSpec("To"))
        panel.address.add(
            "address", FieldSpec("Mailing address", hint="None is on file"), beside=True
        )
        panel.address.fill({"addressee": self._draft.addressee, "address": self._draft.address})
        panel.address.setVisible(kind.layout is PageLayout.LETTER)
        panel.text.setPlainText(self._draft.text)
        panel.text.textChanged.connect(self.note_edit)
        panel.service.add(
            "served",
            FieldSpec("Delivery", FieldType.CHOICE, _NOT_SENT, choices=sent.DELIVERY_METHODS),
        )
        panel.service.add("on", FieldSpec("On", FieldType.DATE, required=True), desk, beside=True)
        panel.service.add("tracking", FieldSpec("Tracking number"), beside=True)
        about = draft.context.about
        how = about.served if isinstance(about, ev.Notice) else ""
        is_usable = how in sent.DELIVERY_METHODS and not kind.reminder
        panel.service.fill({"served": how if is_usable else kind.served, "on": desk.today})
        panel.service.setVisible(bool(kind.served))
        self.add_secondary_button("Save as PDF…", lambda: self.attempt(self._save_pdf))
        self._preview_timer = QTimer(self, singleShot=True, interval=_PREVIEW_DELAY_MS)
        self._preview_timer.timeout.connect(self._render)
        self._render()

    def follow_input(self) -> None:
        service = self.panel.service
        values = service.read()[0]
        service.set_shown("tracking", values["served"] == "certified")
        is_mailed = values["served"] in ("mailed", "certified") and self.panel.address.isVisibleTo(
            self
        )
        if is_mailed and not self.panel.address.read()[0]["address"]:
            self.message.show_text(_NO_ADDRESS, Tone.WARNING)
        if (day := values.get("on")) and day != (
            self._draft.context.sent_on or self._draft.context.on
        ):
            text = self.panel.text.toPlainText()
            self._draft = drafts.as_sent_on(replace(self._draft, text=text), day)
            if self._draft.text != text:
                self.panel.text.setPlainText(self._draft.text)

    def note_edit(self) -> None:
        super().note_edit()
        self._preview_timer.start()

    def save(self) -> None:
        send = self._prepare_to_send()
        if printer := printers.choose_printer(self, self.windowTitle()):
            print_it = partial(printers.print_pdf, printer)
            self.work("Printing…", lambda _: send(print_it), lambda _: self._finish())

    def _save_pdf(self) -> None:
        send = self._prepare_to_send()
        draft = self._draft

        def write(path: Path, progress: object) -> None:
            send(lambda pdf: write_atomically(path, pdf))

        name = f"{draft.context.case.details.number} {draft.kind.title}"
        files.save_as(self, name, files.PDF, write, self._finish)

    def _finish(self) -> None:
        if self.panel.service.values()["served"]:
            self.letter_sent.emit()
        self.accept()

    def _render(self) -> None:
        typed = self.panel.address.read()[0]
        if typed["addressee"] == self._draft.context.to:
            typed["addressee"] = self._draft.context.to  # which tells it from a namesake
        self._draft = replace(self._draft, **typed, text=self.panel.text.toPlainText())
        self.panel.pages.show_pdf(printout.pdf(self.desk.settings, lay_out(self._draft)))

    def _prepare_to_send(self) -> Callable[[Callable[[bytes], None]], None]:
        """Validate the letter, and return a function that delivers it and records it as sent.

        The stored PDF and the delivered one are the same bytes. With no delivery method chosen, the
        function only delivers.
        """
        self._render()
        desk = self.desk
        draft = self._draft
        pdf = self.panel.pages.pdf
        service = self.panel.service.values()
        if service["served"]:
            sent.check(desk, draft, service["on"])

        def send(deliver: Callable[[bytes], None]) -> None:
            if service["served"]:
                sent.send(desk, draft, pdf, **service, deliver=deliver)
            else:
                deliver(pdf)

        return send
