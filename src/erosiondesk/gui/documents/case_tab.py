"""The Documents tab of a case."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTemporaryDir, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec
from erosiondesk.fillable import questions
from erosiondesk.gui import theme
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.forms.view_dialog import ViewDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets import files, messages, painting
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.labels import menu_text, tooltip
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.office.core import blobs
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import documents, photos, texts
from erosiondesk.office.documents.documents import Document
from erosiondesk.office.letters import emailing, outdated, sent
from erosiondesk.office.letters.available import AvailableLetter, letters_for
from erosiondesk.office.letters.sent import SentLetter
from erosiondesk.pages.opening import PICTURES, THUMBNAIL_PIXELS, has_pages

_TILE_SIZE = QSize(THUMBNAIL_PIXELS, 120)


class DocumentsTab(QWidget):
    """The tab that shows a case's documents as thumbnails, and the letters sent for it."""

    help_topic = HelpTopic.DOCUMENTS

    #: The paths of the files that the user wants attached.
    files_chosen = Signal(object)

    files: QListWidget
    attach_button: QPushButton
    view_button: QPushButton
    open_button: QPushButton
    more_button: QPushButton
    letters: LineList
    letter_button: QPushButton
    file_button: QPushButton

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        load_form(self, "documents_tab", DocumentsTab)
        self._documents: list[Document] = []
        self._temp_folder: QTemporaryDir | None = None
        self.files.setViewMode(QListWidget.ViewMode.IconMode)
        self.files.setMovement(QListWidget.Movement.Static)
        self.files.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.files.setIconSize(_TILE_SIZE)
        self.files.setGridSize(_TILE_SIZE + QSize(30, 64))
        self.files.setWordWrap(True)
        menu = QMenu(self)
        for text, action in {
            "Caption…": self._caption,
            "Tie this photo to a visit…": self._tie_to_a_visit,
            "Save a copy…": self._save,
            "Remove from the case…": self._remove,
        }.items():
            menu.addAction(text, partial(self._with_current, action))
        typing = menu.addMenu("Type it in as")
        for form, text in {
            questions.FIELD_SHEET: "A visit…",
            questions.PERMITTEE: "The permittee's notices and log…",
        }.items():
            typing.addAction(text, partial(self._with_current, partial(self._type_in, form)))
        menu.addSeparator()
        menu.addAction("Print the photo exhibit…", self._print_photos)
        self.more_button.setMenu(menu)
        self.view_button.clicked.connect(lambda: self._with_current(self._view))
        self.attach_button.clicked.connect(
            lambda: self.files_chosen.emit(files.choose_several(self, "Attach to the case"))
        )
        self.open_button.clicked.connect(lambda: self._with_current(self._open))
        self._letter_menu = QMenu(self)
        self._letter_menu.aboutToShow.connect(self._offer_letters)
        self.letter_button.setMenu(self._letter_menu)
        self.letters.opened.connect(self._open_letter)
        self.file_button.clicked.connect(self._gather_case_file)
        self.files.activated.connect(self.view_button.click)

    def show_case(self, desk: Desk, case: Case) -> None:
        self._desk = desk
        self._case = case
        row = self.files.currentRow()
        self._documents = documents.of_case(desk, case.id)
        self.files.clear()
        for document in self._documents:
            item = QListWidgetItem(self._icon(document), document.title, self.files)
            added = (
                f"Added by {document.added_by} on "
                f"{formatting.short_date(desk.local(document.added_at))}"
            )
            item.setToolTip(tooltip(f"{document.name}\n{added}"))
        self.files.setCurrentRow(min(max(row, 0), len(self._documents) - 1))
        for button in (self.view_button, self.open_button, self.more_button):
            button.setEnabled(bool(self._documents))

        letters = [self._letter_line(each) for each in reversed(sent.of_case(desk, case.id))]
        self.letters.show_lines(
            letters, "Each letter that you send is kept here exactly as it was sent."
        )

    def _letter_line(self, letter: SentLetter) -> Line:
        changed = outdated.differences(self._desk, self._case, letter)
        details = [letter.delivery]
        if changed:
            details += ["The record or its rules have been corrected since.", *changed]
        detail = "\n".join(details)
        when = formatting.short_date(letter.sent_on, self._desk.today)
        return Line(
            letter.title, when, detail, tone=theme.Tone.WARNING if changed else None, value=letter
        )

    def _offer_letters(self) -> None:
        self._letter_menu.clear()
        desk = self._desk
        case = self._case
        for letter in letters_for(desk, case):
            when = f"\t{formatting.short_date(letter.about.on, desk.today)}" if letter.about else ""
            self._letter_menu.addAction(
                menu_text(letter.title) + when, partial(self._write_letter, letter)
            )

    def _write_letter(self, letter: AvailableLetter) -> None:
        from erosiondesk.gui.letters.letter_form import write_letter

        write_letter(self, self._desk, self._case.id, letter)

    def _open_letter(self, letter: SentLetter) -> None:
        from erosiondesk.gui.printing.printers import PdfDialog

        changed = " ".join(outdated.differences(self._desk, self._case, letter))
        dialog = PdfDialog(self, str(letter), blobs.read(self._desk, letter.sha256), changed)
        to = emailing.addresses_of(self._desk, letter.addressee)
        dialog.with_email(self._desk, to, self._case.id).open()

    def _gather_case_file(self) -> None:
        from erosiondesk.gui.reports.case_file_forms import CaseFileForm

        CaseFileForm(self, self._desk, self._case).start()

    def _icon(self, document: Document) -> QIcon:
        image_data = document.thumbnail
        tile = QPixmap(_TILE_SIZE)
        picture = QPixmap()
        colors = theme.colors()
        tile.fill(colors.neutral_soft)
        with QPainter(tile) as painter:
            if image_data and picture.loadFromData(image_data):
                picture = picture.scaled(
                    _TILE_SIZE,
                    Qt.AspectRatioMode.KeepAspectRatio,
                    Qt.TransformationMode.SmoothTransformation,
                )
                painter.drawPixmap(tile.rect().center() - picture.rect().center(), picture)
            else:
                painting.line_of_text(
                    painter,
                    tile.rect(),
                    "E-mail" if document.is_message else "No preview",
                    theme.font(13),
                    colors.muted,
                    painting.CENTER,
                )
        icon = QIcon(tile)
        icon.addPixmap(tile, QIcon.Mode.Selected)
        return icon

    def _with_current(self, action: Callable[[Document], None]) -> None:
        action(self._documents[self.files.currentRow()])

    def _view(self, document: Document) -> None:
        from erosiondesk.gui.recording.photos_editor import view_documents

        text = texts.of_contents(self._desk, document.sha256) if document.is_message else ""
        if has_pages(document.suffix):
            view_documents(self, self._desk, self._case, document)
        elif text:
            shown = QPlainTextEdit(readOnly=True, plainText=text)
            shown.setAccessibleName("Message")
            ViewDialog(self, document.title, shown, 760, 640).open()
        else:
            self._open(document)

    def _type_in(self, form: str, document: Document) -> None:
        from erosiondesk.gui.recording.filled_forms import type_in

        if has_pages(document.suffix):
            type_in(self, self._desk, self._case, form, document)
        else:
            messages.tell(self, f"{document.name} is not a PDF or a picture.")

    def _tie_to_a_visit(self, document: Document) -> None:
        from erosiondesk.gui.recording.photo_forms import TiePhotoForm

        if document.suffix in PICTURES:
            TiePhotoForm(self, self._desk, self._case, document).start()
        else:
            messages.tell(self, f"{document.name} is not a picture.")

    def _print_photos(self) -> None:
        from erosiondesk.gui.printing.printers import PdfDialog
        from erosiondesk.reports.inspections.photos import exhibit_pdf

        desk, case = self._desk, self._case
        title = f"{case.details.number} Photographs"
        if not photos.of_case(desk, case):
            messages.tell(self, "No visit on this case has a photo.")
            return
        in_background(
            self,
            "Gathering the photos…",
            partial(exhibit_pdf, desk, case),
            lambda pdf: PdfDialog(self, title, pdf).with_email(desk, case_id=case.id).open(),
        )

    def _open(self, document: Document) -> None:
        self._temp_folder = self._temp_folder or QTemporaryDir()
        folder = Path(self._temp_folder.path())
        in_background(
            self,
            f"Opening {document.name}…",
            lambda progress: documents.copy_to_open(self._desk, document, folder),
            partial(files.open_outside, self),
        )

    def _save(self, document: Document) -> None:
        if path := files.choose_to_save(self, "Save a copy", documents.safe_name(document), ""):
            in_background(
                self,
                "Saving…",
                lambda progress: documents.save_copy(self._desk, document, path),
                lambda _: None,
            )

    def _caption(self, document: Document) -> None:
        def save(values: dict[str, str]) -> None:
            documents.set_caption(self._desk, document, values["caption"])

        RecordForm(
            self,
            self._desk,
            document.name,
            {"caption": FieldSpec("Caption")},
            save,
            values=document,
        ).start()

    def _remove(self, document: Document) -> None:
        def save(values: dict[str, str]) -> None:
            documents.remove(self._desk, document, values["reason"])

        intro = "The document is removed from this list, but stays in the office's records."
        specs = {"reason": FieldSpec("Reason", required=True)}
        RecordForm(self, self._desk, document.name, specs, save, intro=intro, verb="Remove").start()
