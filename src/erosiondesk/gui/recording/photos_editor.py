"""The editor for a visit's photos, and viewing a case's documents."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QIcon, QPixmap
from PySide6.QtWidgets import QGridLayout, QPushButton, QVBoxLayout, QWidget

from erosiondesk import formatting
from erosiondesk.gui import theme
from erosiondesk.gui.forms.editors import Choice, CompoundEditor, TextEdit
from erosiondesk.gui.widgets import files, messages, side_work
from erosiondesk.gui.widgets.drops import dropped_files
from erosiondesk.gui.widgets.labels import label, link_button
from erosiondesk.law import events as ev
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import documents, photos
from erosiondesk.office.documents.documents import Document
from erosiondesk.office.documents.photos import PhotoEntry
from erosiondesk.pages.exif import Capture, capture_of
from erosiondesk.pages.opening import has_pages, thumbnail
from erosiondesk.problems import Refused

_THUMBNAIL = QSize(80, 60)


def view_documents(parent: QWidget, desk: Desk, case: Case, first: Document) -> None:
    """Open the viewer on one of a case's documents, with the others to choose from."""
    from erosiondesk.gui.viewer.viewer import Viewable
    from erosiondesk.gui.viewer.windows import view

    about = {
        photo.document.id: formatting.dotted(*(f"{k}: {v}" for k, v in photo.facts().items() if v))
        for photo in photos.of_case(desk, case)
    }
    shown = [each for each in documents.of_case(desk, case.id) if has_pages(each.suffix)]
    viewables = [Viewable.of(desk, x, about.get(x.id) or str(x.capture)) for x in shown]
    view(parent, case.title, viewables, first.id)


class _PhotoRow(QWidget):
    changed = Signal()

    def __init__(self, source: Path | Document, number: int) -> None:
        super().__init__()
        self.source = source
        self.picture = QPushButton(autoDefault=False)
        self.picture.setIconSize(_THUMBNAIL)
        self.picture.setMinimumSize(_THUMBNAIL + QSize(12, 12))
        self.picture.setProperty("role", "link")
        self.caption, self.photographer = (TextEdit(spec.hint) for spec in photos.SPECS.values())
        self.photographer.setPlaceholderText("Taken by the inspector")
        self.finding = Choice()
        self.remove = link_button("Take off")
        self._about = label(role="muted")
        self._trouble = ""
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        grid.addWidget(self.picture, 0, 0, 2, 1, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self._about, 1, 1, 1, 4, Qt.AlignmentFlag.AlignTop)
        parts = {"caption": self.caption, "finding": self.finding, "taken by": self.photographer}
        for column, (name, editor) in enumerate(parts.items(), 1):
            assert isinstance(editor, TextEdit | Choice)
            editor.setAccessibleName(f"Photo {number}: {name}")
            editor.changed.connect(self.changed)
            grid.addWidget(editor, 0, column)
            grid.setColumnStretch(column, 3 if editor is self.caption else 2)
        grid.addWidget(self.remove, 0, 4)
        self.picture.setAccessibleName(f"View photo {number}")
        self.remove.setAccessibleName(f"Take off photo {number}")
        self._visit_day: date | None = None
        if isinstance(source, Document):
            self.capture = source.capture
            self.caption.set_value(source.caption)
            self.photographer.set_value(source.photographer)
            self.finding.offer([(source.finding, source.finding)])
            self._show_thumbnail(source.thumbnail or b"")
        else:
            self.capture = _capture(source)
            self._show_thumbnail(b"")
            work = partial(thumbnail, source, source.suffix.lower())
            side_work.submit(self, work, self._show_thumbnail, self._explain)

    def follow(self, day: date | None, findings: Sequence[ev.Finding]) -> None:
        """A finding that is already chosen stays on offer."""
        names = dict.fromkeys(filter(None, [*(x.practice for x in findings), self.finding.value()]))
        self.finding.offer([("", "No one finding"), *((name, name) for name in names)])
        self._visit_day = day
        self._describe()

    def entry(self) -> PhotoEntry:
        finding = self.finding.value() or ""
        return PhotoEntry(self.source, self.caption.value(), finding, self.photographer.value())

    def _show_thumbnail(self, png: bytes) -> None:
        picture = QPixmap()
        self.picture.setText("" if png and picture.loadFromData(png) else "View")
        self.picture.setIcon(QIcon(picture))

    def _explain(self, refusal: Refused) -> None:
        self._trouble = str(refusal)
        self._describe()

    def _describe(self) -> None:
        warning = photos.date_warning(self.capture, self._visit_day) if self._visit_day else ""
        about = warning or str(self.capture) or "It does not record when or where it was taken."
        self._about.setText(f"{self.source.name}: {about} {self._trouble}".strip())
        theme.restyle(self._about, role="error" if warning else "muted")


def _capture(path: Path) -> Capture:
    with suppress(OSError), path.open("rb") as file:
        return capture_of(file)
    return Capture()


class PhotosEditor(CompoundEditor):
    """A row for each photo, with its thumbnail. Files can be chosen or dropped on it."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._rows: list[_PhotoRow] = []
        self._added = 0
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        add = QPushButton("Add photos…", autoDefault=False)
        add.clicked.connect(
            lambda: self._add_files(files.choose_several(self, "Photos of the visit"))
        )
        self._column.addWidget(add, alignment=Qt.AlignmentFlag.AlignLeft)
        self.setAcceptDrops(True)

    def value(self) -> list[PhotoEntry]:
        return [row.entry() for row in self._rows]

    def set_value(self, value: Sequence[Path | Document]) -> None:
        for source in value:
            self._added += 1
            number = source.photo_number if isinstance(source, Document) else None
            self._added = max(self._added, number or 0)
            row = _PhotoRow(source, number or self._added)
            row.changed.connect(self.changed)
            row.picture.clicked.connect(partial(self._view, row))
            row.remove.clicked.connect(partial(self._remove, row))
            self._column.insertWidget(len(self._rows), row)
            self._rows.append(row)
        self.changed.emit()

    def follow(self, day: date | None, findings: Sequence[ev.Finding]) -> str:
        """Offer the visit's findings. Returns a warning if any photo is from another day."""
        for row in self._rows:
            row.follow(day, findings)
        count = sum(bool(day and photos.date_warning(row.capture, day)) for row in self._rows)
        verb = "was" if count == 1 else "were"
        return (
            f"{formatting.counted(count, 'photo')} {verb} not taken on the day of the visit."
            * bool(count)
        )

    def dragEnterEvent(self, event: QDragEnterEvent, /) -> None:
        event.setAccepted(bool(dropped_files(event)))

    def dropEvent(self, event: QDropEvent, /) -> None:
        self._add_files(dropped_files(event))

    def _add_files(self, paths: Sequence[Path]) -> None:
        try:
            documents.check_sizes(paths)
        except Refused as refusal:
            messages.tell(self, str(refusal))
        else:
            self.set_value([x for x in paths if x not in (row.source for row in self._rows)])

    def _remove(self, row: _PhotoRow) -> None:
        self._rows.remove(row)
        row.hide()
        row.deleteLater()
        self.changed.emit()

    def _view(self, row: _PhotoRow) -> None:
        from erosiondesk.gui.viewer.viewer import Viewable
        from erosiondesk.gui.viewer.windows import view

        shown = [Viewable.of(self._desk, each.source, str(each.capture)) for each in self._rows]
        view(self, "Photos of the visit", shown, shown[self._rows.index(row)].key)
