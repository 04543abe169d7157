"""The form that edits and sends one letter."""

from collections.abc import Callable
from datetime import date

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, describe
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.letters.fixing import open_fix
from erosiondesk.gui.letters.sending_form import SendingForm
from erosiondesk.gui.printing.emailing import email
from erosiondesk.gui.printing.preview import PagesView
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import background, messages
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.mail.drafting import Outgoing
from erosiondesk.municipality import worded
from erosiondesk.office.cases import cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.letters import checks, drafts, emailing, kinds, sending
from erosiondesk.office.letters.available import AvailableLetter
from erosiondesk.office.letters.drafts import Draft, Recipient
from erosiondesk.office.letters.letter_kind import delivery_methods
from erosiondesk.office.letters.objection import Objection
from erosiondesk.problems import Problem, Refused
from erosiondesk.reports.letters import printing

_NO_LETTERHEAD = "Add the village hall's address and the signers under Settings, Letters."
_ROLES = {"copy": "A copy", "addressee": "The letter"}
_MAX_RECIPIENTS = 12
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
    """The body of the letter form: what it lacks, its recipients and wording, and a preview."""

    objections: Banner
    answer: FieldSet
    fix_button: QPushButton
    recipients: FieldSet
    add_button: QPushButton
    subject: FieldSet
    text: QPlainTextEdit
    attachments: FieldSet
    service: FieldSet
    pages: PagesView

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "letter", LetterPanel)
        for button in (self.fix_button, self.add_button):
            button.setAutoDefault(False)


class LetterForm(SendingForm):
    """A form to adjust a letter and send it. It follows any correction made while it is open."""

    _records_changed = Signal()

    def __init__(self, parent: QWidget, draft: Draft) -> None:
        desk, case, kind = draft.context.desk, draft.context.case, draft.kind
        has_letterhead = bool(describe(desk.settings.letterhead))
        intro = formatting.dotted(case.title, "" if has_letterhead else worded(_NO_LETTERHEAD))
        name = f"{case.details.number} {kind.title}"
        super().__init__(parent, desk, kind.title, intro, name, 1120, is_sent=bool(kind.served))
        self._draft = draft
        self._rows = 0
        #: What the form goes back to once an e-mail is drafted, in case that is not sent.
        self._on_paper: dict[str, object] = {}
        self._is_filling = False
        self._to_fix: Objection | None = None
        self.panel = panel = LetterPanel()
        panel.setMinimumHeight(min(480, parent.window().height() - 230))
        self.body.addWidget(panel, 1)
        panel.answer.add("anyway", FieldSpec("Send it anyway", FieldType.FLAG))
        panel.subject.add("subject", FieldSpec("Subject"))
        panel.subject.setVisible(kind is kinds.BLANK)
        self._add_recipient()
        for part in (panel.recipients, panel.add_button):
            part.setVisible(bool(kind.served) and not kind.layout.is_placard)
        for number, each in enumerate(kind.attachments):
            spec = FieldSpec(f"Attach the {each.what.lower()}", FieldType.FLAG)
            panel.attachments.add(each.name, spec, beside=bool(number))
            panel.attachments.fill({each.name: True})
        self._add_service_fields()
        self._show_draft()
        panel.text.textChanged.connect(self.note_edit)
        panel.add_button.clicked.connect(self._add_another_recipient)
        panel.fix_button.clicked.connect(lambda: open_fix(self, self._draft, self._to_fix))
        self.add_extra_button("Email it", lambda: self.attempt(self._email))
        self._preview_timer = QTimer(self, singleShot=True, interval=_PREVIEW_DELAY_MS)
        self._preview_timer.timeout.connect(self._render)
        self._render()
        self._records_changed.connect(self._follow_records, Qt.ConnectionType.QueuedConnection)
        self._listener: Callable[[], None] = self._records_changed.emit
        desk.listeners.append(self._listener)

    def done(self, result: int, /) -> None:
        if self._listener in self.desk.listeners:
            self.desk.listeners.remove(self._listener)
        super().done(result)

    def letters(self) -> list[Draft]:
        self._render()
        return [self._draft]

    def is_confirmed(self) -> bool:
        """Refuse, in the form's own words, a letter that cannot go yet."""
        found = checks.objections(self._draft)
        if any(not each.is_warning for each in found):
            raise Refused("It cannot be sent until what is shown in red is supplied.")
        if found and not self.panel.answer.value("anyway"):
            raise Refused(Problem("Read the warning. To go ahead, check this box.", "anyway"))
        return bool(found)

    def follow_input(self) -> None:
        super().follow_input()
        if self._is_filling:
            return
        self._draft = self._as_entered()
        day = self.panel.service.read()[0].get("on")
        if day and day != self._draft.context.on:
            self._redraft(day)
        self.panel.service.set_shown("tracking", self._draft.delivery == "certified")
        self._show_objections()

    def note_edit(self) -> None:
        super().note_edit()
        self._preview_timer.start()

    def save(self) -> None:
        if self._draft.delivery == "emailed":  # An e-mail that was refused may have left it so.
            self._go_back_to_paper()
        super().save()

    def _go_back_to_paper(self) -> None:
        self.panel.service.fill(self._on_paper)
        self._on_paper = {}

    def _email(self) -> None:
        """A form to fill in is not recorded as sent, since it is no letter."""
        desk, is_letter = self.desk, bool(self._draft.kind.served)
        if is_letter:
            if self._draft.delivery != "emailed":
                self._on_paper = {"delivery": self._draft.delivery, "on": self._draft.context.on}
            self.panel.service.fill({"delivery": "emailed", "on": desk.today})
            sending.check(desk, self._draft, despite_warnings=self.is_confirmed())
        draft = self._draft
        self._go_back_to_paper()

        def open_draft(prepared: tuple[Outgoing, sending.Printed]) -> None:
            message, printed = prepared

            def record() -> None:
                if is_letter:
                    sending.record(desk, [printed])
                else:
                    emailing.note_sent(desk, message, draft.context.case.id)
                QTimer.singleShot(0, self, self._finish)

            email(self, desk, message, record, emailing.without_an_address(draft))

        self.work("Preparing the e-mail…", lambda _: printing.as_email(draft), open_draft)

    def _add_service_fields(self) -> None:
        service, draft = self.panel.service, self._draft
        officials = [each for each in self.desk.settings.officials if not each.has_left]
        self._signers = {str(each.id): each for each in (draft.signer, *officials)}
        names = {key: str(official) for key, official in self._signers.items()}
        for name, label, choices in (
            ("delivery", "Delivery", delivery_methods(draft.context)),
            ("signer", "Signed by", names),
        ):
            spec = FieldSpec(label, FieldType.CHOICE, required=True, choices=choices)
            service.add(name, spec, beside=name == "signer")
        service.add("on", FieldSpec("Sent on", FieldType.DATE, required=True), self.desk)
        service.add("tracking", FieldSpec("Tracking number"), beside=True)
        self.add_output_field(service, beside=True)
        service.fill({"delivery": draft.delivery, "on": draft.context.on})
        service.setVisible(bool(draft.kind.served))

    def _add_recipient(self) -> None:
        """Any further row of a notice is a copy. Each addressee of one has their own letter."""
        fields, n = self.panel.recipients, self._rows
        also = f" {n + 1}" if n else ""
        fields.add(f"name_{n}", FieldSpec(f"To{also}", FieldType.PARTY), self.desk)
        address = FieldSpec(f"Mailing address{also}", hint="None is on file")
        fields.add(f"address_{n}", address, beside=True)
        if n and not self._draft.context.notice:
            role = FieldSpec(f"Gets{also}", FieldType.CHOICE, required=True, choices=_ROLES)
            fields.add(f"role_{n}", role, beside=True)
        fields.editor(f"name_{n}").setEnabled(bool(n) or not self._draft.context.notice)
        fields.editor(f"name_{n}").changed.connect(lambda: self._look_up_address(n))
        self._rows += 1
        self.panel.add_button.setEnabled(self._rows < _MAX_RECIPIENTS)

    def _add_another_recipient(self) -> None:
        self._add_recipient()
        self.panel.recipients.editor(f"name_{self._rows - 1}").setFocus()
        self.grow_to_fit()

    def _look_up_address(self, n: int) -> None:
        if not self._is_filling:
            name = self.panel.recipients.value(f"name_{n}")
            self.panel.recipients.fill({f"address_{n}": Recipient.on_file(self.desk, name).address})

    def _as_entered(self) -> Draft:
        panel, draft = self.panel, self._draft
        rows, service = panel.recipients.read()[0], panel.service.read()[0]
        recipients = tuple(
            Recipient(
                rows[f"name_{n}"],
                rows[f"address_{n}"],
                is_copy=n > 0 and rows.get(f"role_{n}") != "addressee",
            )
            for n in range(self._rows)
            if not n or rows[f"name_{n}"] or rows[f"address_{n}"]
        )
        delivery = service["delivery"] if draft.kind.served else ""
        return replace(
            draft,
            recipients=recipients,
            subject=panel.subject.value("subject"),
            text=panel.text.toPlainText(),
            signer=self._signers[service["signer"]],
            delivery=delivery,
            tracking=service["tracking"] if delivery == "certified" else "",
            left_off=frozenset(
                name for name, is_on in panel.attachments.read()[0].items() if not is_on
            ),
        )

    def _follow_records(self) -> None:
        if jobs := background.running(self):  # Such as the one that is saving a setting.
            jobs[0].completed.connect(self._follow_records)
        elif self._listener in self.desk.listeners:
            self.attempt(lambda: self._redraft(self._draft.context.on), checked=False)
            self._show_objections()
            self._render()

    def _redraft(self, day: date) -> None:
        self._draft = drafts.redrafted(self._draft, day)
        self._show_draft()

    def _show_draft(self) -> None:
        draft, panel = self._draft, self.panel
        first = draft.recipients[0]
        self._is_filling = True
        try:
            panel.recipients.fill({"name_0": first.name, "address_0": first.address})
            panel.subject.fill(draft)
            for each in draft.kind.attachments:
                panel.attachments.set_shown(each.name, bool(draft.fields[each.name]))
            if panel.text.toPlainText() != draft.text:
                panel.text.setPlainText(draft.text)
        finally:
            self._is_filling = False

    def _show_objections(self) -> None:
        found = checks.objections(self._draft)
        is_lacking = any(not each.is_warning for each in found)
        text = "\n".join(each.text for each in found)
        if text != self.panel.objections.text():
            self.panel.answer.fill({"anyway": False})
        self.panel.objections.show_text(text, Tone.DANGER if is_lacking else Tone.WARNING)
        self.panel.answer.setVisible(bool(found) and not is_lacking)
        self._to_fix = next((each for each in found if each.fix), None)
        self.panel.fix_button.setVisible(bool(self._to_fix))
        if self._to_fix and self._to_fix.fix:
            self.panel.fix_button.setText(self._to_fix.fix.value)

    def _render(self) -> None:
        self.panel.pages.show_pdf(printing.pdf_of(self._draft))
