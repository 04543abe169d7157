"""The forms for the letterhead, the staff and the standard wording of letters."""

from msgspec.structs import replace
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QWidget

from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.settings.forms import SettingForm
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.municipality import worded
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.officials import Official, with_official
from erosiondesk.office.core.settings import EmailSettings, Letterhead, Settings
from erosiondesk.office.letters import kinds, merge, own_wording
from erosiondesk.office.letters.letter_kind import LetterKind
from erosiondesk.pages.opening import thumbnail
from erosiondesk.problems import Refused

_SEAL_PIXELS = 220
_WORDING_INTRO = (
    f"A blank line starts a paragraph. One that starts with {merge.OPTIONAL} is left out when a "
    "field in it is empty. Any other empty field keeps the letter from being sent."
)


class LetterheadForm(SettingForm):
    """A form for the letterhead: the office's details and the seal."""

    help_topic = HelpTopic.LETTER_WORDING

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(
            parent, desk, "Letterhead", worded("These details print below the village's name.")
        )
        self.fields = self.add_fields()
        self.fields.add_compactly(specs_of(Letterhead))
        self.fields.fill(self.original.letterhead)
        self._email = self.add_fields()
        self._email.add_all(specs_of(EmailSettings))
        self._email.fill(self.original.email)
        self._seal = self.original.letterhead.seal
        self.add_secondary_button("", lambda: self.attempt(self._change_seal))

    def follow_input(self) -> None:
        super().follow_input()
        self.other_button.setText("Remove the seal" if self._seal else "Add a seal or logo…")

    def edited(self) -> Settings:
        letterhead = Letterhead(**self.fields.values(), seal=self._seal)
        email = EmailSettings(**self._email.values())
        return replace(self.original, letterhead=letterhead, email=email)

    def _change_seal(self) -> None:
        if self._seal:
            self._seal = b""
        elif path := files.choose_to_open(
            self, worded("The village's seal"), "Pictures (*.png *.jpg *.jpeg)"
        ):
            try:
                self._seal = thumbnail(path, path.suffix.lower(), _SEAL_PIXELS)
            except Refused:
                raise Refused(f"{path.name} is not a picture that can be read.") from None
        self.note_edit()


class OfficialForm(SettingForm):
    """A form to add or edit a member of the staff, or another officer."""

    help_topic = HelpTopic.LETTER_WORDING

    def __init__(self, parent: QWidget, desk: Desk, official: Official | None = None) -> None:
        intro = f"Their position decides which letters they sign. Your own login is {desk.user}."
        super().__init__(parent, desk, official.name if official else "Add a staff member", intro)
        self._id = official.id if official else 0
        self.fields = self.add_fields()
        self.fields.add_compactly(specs_of(Official), short=30)
        self.fields.fill(official)

    def edited(self) -> Settings:
        official = Official(**self.fields.values(), id=self._id)
        return replace(self.original, officials=with_official(self.original.officials, official))


class WordingPanel(QWidget):
    """The body of the wording form: the text beside its merge fields."""

    text: QPlainTextEdit
    fields: LineList
    restore_button: QPushButton

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "wording", WordingPanel)
        self.setMinimumHeight(270)


class WordingForm(FormDialog):
    """A form to edit the standard wording of one kind of letter."""

    help_topic = HelpTopic.LETTER_WORDING

    def __init__(self, parent: QWidget, desk: Desk, kind: LetterKind) -> None:
        super().__init__(parent, f"Wording: {kind.title}", _WORDING_INTRO, width=960)
        self.desk = desk
        self.original = desk.settings
        self.kind = kind
        self.panel = WordingPanel()
        text = self.panel.text
        self.signer = self.add_fields()
        usual = kind.signer(replace(self.original, signers={}))
        names = {str(each.id): str(each) for each in self.original.officials if not each.has_left}
        spec = FieldSpec("Signed by", FieldType.CHOICE, f"The usual signer: {usual}", choices=names)
        self.signer.add("signer", spec)
        self.signer.fill({"signer": str(self.original.signers.get(kind.id))})
        self.signer.setVisible(bool(kind.served))
        self.body.addWidget(self.panel, 1)
        text.setPlainText(kind.wording(self.original))
        text.textChanged.connect(self.note_edit)
        lines = []
        for name, about in kinds.labels(kind, self.original.pack).items():
            field = f"{{{{ {name} }}}}"
            lines.append(
                Line(field, "", about, trail="Required" * (name in kind.must_state), value=field)
            )
        self.panel.fields.show_lines(lines)
        self.panel.fields.opened.connect(self._insert)
        self.panel.restore_button.setAutoDefault(False)
        self.panel.restore_button.clicked.connect(lambda: text.setPlainText(kind.standard_wording))

    def _insert(self, field: str) -> None:
        self.panel.text.insertPlainText(field)
        self.panel.text.setFocus()

    def save(self) -> None:
        wording, signer = self.panel.text.toPlainText(), int(self.signer.value("signer") or 0)
        own_wording.save(self.desk, self.original, self.kind, wording, signer)
        self.accept()
