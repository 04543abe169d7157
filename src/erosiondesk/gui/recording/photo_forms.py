"""The forms for the photos of a visit that is already on record."""

from functools import partial

from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.recording.photos_editor import PhotosEditor
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.law import events as ev
from erosiondesk.office.cases import sites
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import photos
from erosiondesk.office.documents.documents import Document
from erosiondesk.office.documents.photos import PhotoEntry
from erosiondesk.progress import Progress

PHOTOS = FieldSpec("Photos", FieldType.LIST)


class VisitPhotosForm(FormDialog):
    """Adds to a visit's photos, and captions them."""

    help_topic = HelpTopic.PHOTOS

    def __init__(
        self, parent: QWidget, desk: Desk, case: Case, visit: ev.VillageInspection
    ) -> None:
        heading = f"Photos of the visit of {formatting.short_date(visit.on)}"
        intro = "A saved photo that you take off stays among the case's documents."
        super().__init__(parent, heading, intro, width=820)
        self._desk, self._case, self._visit = desk, case, visit
        self._before = sites.photos_of(desk, case, visit)
        self._editor = PhotosEditor(desk)
        self._editor.set_value(self._before)
        self.add_fields().add("photos", PHOTOS, editor=self._editor, captioned=False)
        self.body.addStretch()

    def follow_input(self) -> None:
        self._editor.follow(self._visit.on, self._visit.findings)

    def save(self) -> None:
        desk, case_id, order, entries = (
            self._desk,
            self._case.id,
            self._visit.order,
            self._editor.value(),
        )
        kept = [entry.source for entry in entries]
        taken_off = [
            PhotoEntry(x, x.caption, "", x.photographer) for x in self._before if x not in kept
        ]

        def work(progress: Progress) -> None:
            with desk.change("Describe a photo"):
                photos.save(desk, case_id, None, taken_off)
                photos.save(desk, case_id, order, entries, progress)

        self.work("Saving the photos…", work, lambda _: self.accept())


class TiePhotoForm(FormDialog):
    """Makes a picture that the case already has a photo of a visit, or of another visit."""

    help_topic = HelpTopic.PHOTOS

    def __init__(self, parent: QWidget, desk: Desk, case: Case, document: Document) -> None:
        super().__init__(parent, document.name, str(document.capture))
        self._save = partial(photos.save, desk, case.id)
        self._document = document
        self._visits = {
            e.order: e for e in ev.in_order(case.events) if isinstance(e, ev.VillageInspection)
        }
        visit, self._finding = Choice(), Choice()
        visit.offer(
            [
                (None, "No visit"),
                *((n, formatting.full_date(e.when)) for n, e in self._visits.items()),
            ]
        )
        self._finding.offer([(document.finding, document.finding)])
        self.fields = self.add_fields()
        self.fields.add("event_order", FieldSpec("Visit", FieldType.LIST), editor=visit)
        self.fields.add("finding", FieldSpec("Finding"), editor=self._finding, beside=True)
        self.fields.add_all(photos.SPECS)
        self.fields.fill(document)
        self._warning = Banner()
        self.body.addWidget(self._warning)
        self.body.addStretch()

    def follow_input(self) -> None:
        visit = self._visits.get(self.fields.value("event_order"))
        names = [each.practice for each in visit.findings] if visit else []
        self._finding.offer([("", "No one finding"), *((name, name) for name in names)])
        self._warning.show_text(
            photos.date_warning(self._document.capture, visit.on) if visit else ""
        )

    def save(self) -> None:
        values = self.fields.values()
        self._save(values.pop("event_order"), [PhotoEntry(self._document, **values)])
        self.accept()
