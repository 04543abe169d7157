"""The office's own ordinance, shown beside a form that is filled in from it."""

from pathlib import Path

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from erosiondesk import formatting, text_files
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.widgets import files
from erosiondesk.problems import Refused

_MOST_MEGABYTES = 5


class OrdinanceButton(QPushButton):
    """A link that opens a PDF or a text file beside its form. The file is only read."""

    def __init__(self, form: FormDialog) -> None:
        super().__init__("Show our ordinance alongside…", autoDefault=False)
        self.setProperty("role", "link")
        self._form = form
        self._place: QVBoxLayout | None = None
        self.clicked.connect(lambda: form.attempt(self._choose, checked=False))

    def _choose(self) -> None:
        if not (path := files.choose_to_open(self, "Our ordinance", "PDF or text (*.pdf *.txt)")):
            return
        view = _pdf_view(path) if path.suffix.lower() == ".pdf" else _TextView(path)
        if self._place is None:
            holder = QWidget()
            self._place = QVBoxLayout(holder)
            self._place.setContentsMargins(0, 0, 0, 0)
            self._form.show_beside(holder)
        if (old := self._place.takeAt(0)) and (widget := old.widget()):
            widget.hide()
            widget.deleteLater()
        self._place.addWidget(view)


def _pdf_view(path: Path) -> QWidget:
    from erosiondesk.gui.viewer.viewer import Viewable, Viewer  # deferred: it loads PDFium

    viewer = Viewer()
    viewer.offer([Viewable.of_file(path)])
    return viewer


class _TextView(QWidget):
    def __init__(self, path: Path) -> None:
        super().__init__()
        try:
            if path.stat().st_size > _MOST_MEGABYTES << 20:
                raise Refused(
                    f"{path.name} is over {_MOST_MEGABYTES} MB. Save only the one chapter."
                )
            text = text_files.decode(path.read_bytes(), path.name)
        except OSError as error:
            raise Refused(f"{path.name} cannot be read ({error.strerror}).") from error
        self._text = QPlainTextEdit(readOnly=True)
        self._text.setAccessibleName("The ordinance")
        self._text.setPlainText(formatting.without_controls(text))
        self._wanted = QLineEdit(placeholderText="Find")
        self._wanted.setAccessibleName("Find in the ordinance")
        self._wanted.textEdited.connect(lambda: self._find(QTextCursor.MoveOperation.Start))
        next_button = QPushButton("Find the next", autoDefault=False)
        next_button.clicked.connect(lambda: self._find(QTextCursor.MoveOperation.NoMove))
        row = QHBoxLayout()
        row.addWidget(self._wanted)
        row.addWidget(next_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(row)
        column.addWidget(self._text)

    def _find(self, first: QTextCursor.MoveOperation) -> None:
        if first is not QTextCursor.MoveOperation.NoMove:
            self._text.moveCursor(first)
        if not self._text.find(self._wanted.text()) and first is QTextCursor.MoveOperation.NoMove:
            self._find(QTextCursor.MoveOperation.Start)
