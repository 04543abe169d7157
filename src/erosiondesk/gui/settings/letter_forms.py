"""The forms for the letterhead and for the standard wording of letters."""

from msgspec.structs import replace
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QWidget

from erosiondesk.fields import specs_of
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.printing.page_images import thumbnail
from erosiondesk.gui.settings.forms import SettingForm
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import Letterhead, Settings
from erosiondesk.office.letters import drafts, kinds
from erosiondesk.office.letters.letter_kind import LetterKind
from erosiondesk.problems import Refused

_SEAL_PIXELS = 220
_WORDING_INTRO = (
    "A blank line starts a paragraph, and a paragraph with a field that is empty is left out. "
    "Letters that were already sent do not change."
)


class LetterheadForm(SettingForm):
    """A form for the letterhead: the office's details, the signer and the seal."""

    help_topic = HelpTopic.LETTER_WORDING

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(
            parent, desk, "Letterhead", "These details print below the village's name."
        )
        self.fields = self.add_fields()
        self.fields.add_compactly(specs_of(Letterhead))
        self.fields.fill(self.original.letterhead)
        self._seal = self.original.letterhead.seal
        self.add_secondary_button("", lambda: self.attempt(self._change_seal))

    def follow_input(self) -> None:
        super().follow_input()
        self.other_button.setText("Remove the seal" if self._seal else "Add a seal or logo…")

    def edited(self) -> Settings:
        return replace(
            self.original, letterhead=Letterhead(**self.fields.values(), seal=self._seal)
        )

    def _change_seal(self) -> None:
        if self._seal:
            self._seal = b""
        elif path := files.choose_to_open(
            self, "The village's seal", "Pictures (*.png *.jpg *.jpeg)"
        ):
            if not (seal := thumbnail(path, width=_SEAL_PIXELS)):
                raise Refused(f"{path.name} is not a picture that can be read.")
            self._seal = seal
        self.note_edit()


class WordingPanel(QWidget):
    """The body of the wording form: the text beside its merge fields."""

    text: QPlainTextEdit
    fields: LineList
    restore_button: QPushButton

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "wording", WordingPanel)
        self.setMinimumHeight(320)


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
        self.body.addWidget(self.panel, 1)
        text.setPlainText(kind.wording(self.original))
        text.textChanged.connect(self.note_edit)
        fields = {f"{{{{ {name} }}}}": about for name, about in kinds.labels(kind).items()}
        self.panel.fields.show_lines(
            [Line(name, detail=about, value=name) for name, about in fields.items()]
        )
        self.panel.fields.opened.connect(self._insert)
        self.panel.restore_button.setAutoDefault(False)
        self.panel.restore_button.clicked.connect(lambda: text.setPlainText(kind.standard_wording))

    def _insert(self, field: str) -> None:
        self.panel.text.insertPlainText(field)
        self.panel.text.setFocus()

    def save(self) -> None:
        drafts.save_wording(self.desk, self.original, self.kind, self.panel.text.toPlainText())
        self.accept()
