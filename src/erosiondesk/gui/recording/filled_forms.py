"""Reviewing a form that came back filled in. Nothing from it is saved unseen."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import PurePath

from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, describe
from erosiondesk.fillable import entries, questions, reading, taking
from erosiondesk.fillable.reading import FilledForm, Identity
from erosiondesk.gui.forms.editors import ParsedEdit
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.recording.event_form import IRREGULAR_REASON, EventForm
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.viewer.viewer import Viewable, Viewer
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import blobs
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents.documents import Document
from erosiondesk.office.inbox import filing
from erosiondesk.pages.opening import open_pages
from erosiondesk.problems import Refused

_RECEIVED = FieldSpec("We received it on", FieldType.DATE, required=True)


def mark_up(
    dialog: FormDialog, form: FilledForm, notes: Iterable[str] = (), names: Mapping[str, str] = {}
) -> None:
    """Say where the entries came from, mark what could not be read, and show a scan beside them.

    `names` has the dialog's name for a question, where that differs.
    """
    for question, unread in form.unread.items():
        editor = dialog.findChild(ParsedEdit, names.get(question, question))
        if editor and unread.typed.lower() not in ("today", "yesterday", "tomorrow", "t"):
            editor.setText(unread.typed)
            editor.editingFinished.emit()
    found = [*form.notes, *notes]
    source = f"Filled in from {form.file_name}. Look it over before you save it." * form.has_fields
    lines = filter(None, [source, *(f"•  {note}" if source else note for note in found)])
    dialog.notice.show_text("\n".join(lines), Tone.WARNING if found else Tone.INFO)
    if form.unread or not form.has_fields:
        suffix, contents = PurePath(form.file_name).suffix.lower(), form.source
        viewer = Viewer()
        viewer.offer([Viewable(0, form.file_name, lambda: closing(open_pages(contents, suffix)))])
        dialog.show_beside(viewer)


def review(
    parent: QWidget,
    desk: Desk,
    case_id: int,
    form: FilledForm,
    then: Callable[[], object] = lambda: None,
) -> None:
    """Open a field sheet or a permittee's form. `then` is called when it closes, saved or not."""

    def prepare(dialog: EventForm) -> None:
        findings, notes = entries.findings(form.answers)
        given = {name: form.answers[name] for name in questions.VISIT if name in form.answers}
        dialog.fields.fill({"on": None} | given | {"findings": findings})
        if any(
            isinstance(e, ev.VillageInspection) and e.on == given.get("on")
            for e in dialog.case.events
        ):
            notes.append("The case already has a visit on that day. This may be the same one.")
        mark_up(dialog, form, notes)
        dialog.finished.connect(lambda _result: then())

    if form.identity.form == questions.FIELD_SHEET:
        record_event(desk, case_id, ev.VillageInspection, parent, prepare=prepare)
    else:
        dialog = PermitteeForm(parent, desk, cases.get(desk, case_id), form)
        dialog.finished.connect(lambda _result: then())
        dialog.start()


def type_in(parent: QWidget, desk: Desk, case: Case, kind: str, document: Document) -> None:
    identity = Identity(kind, desk.settings.village.name)
    contents = blobs.read(desk, document.sha256)
    received = filing.received_on(desk, case, document)
    form = reading.read(desk, document.name, contents, received)
    if not form or form.identity.form != kind:
        form = reading.without_fields(identity, document.name, contents, received)
    review(parent, desk, case.id, form)


class PermitteeForm(FormDialog):
    """The permittee's notices and log, with a list of what saving them would record."""

    help_topic = HelpTopic.FILLED_FORMS

    def __init__(self, parent: QWidget, desk: Desk, case: Case, form: FilledForm) -> None:
        super().__init__(parent, questions.TITLES[questions.PERMITTEE], case.title, "Record", 880)
        self._desk, self._case = desk, case
        self.fields = self.add_fields()
        self.fields.add("received", _RECEIVED, desk)
        for name, spec in questions.START.items():
            self.fields.add(name, spec, desk, beside=True)
        for columns, count in (
            (questions.BMP, questions.BMP_ROWS),
            (questions.LOG, questions.LOG_ROWS),
        ):
            used = {
                key.rpartition("_")[2]
                for key in (*form.answers, *form.unread)
                if key in questions.rows(columns, count)
            }
            shown = max(map(int, used), default=0) + 1 if form.has_fields else count
            for row in range(shown):
                self._add_row(columns, row)
        self.fields.add("irregular_because", IRREGULAR_REASON)
        self.fields.set_shown("irregular_because", False)
        self._new = Banner()
        self.aside.addWidget(self._new)
        self.aside.addStretch()
        self.fields.fill(form.answers | {"received": form.received})
        mark_up(self, form, entries.permittee_differences(form.answers, case))

    def follow_input(self) -> None:
        try:
            lines = [
                "•  " + formatting.dotted(event.label, *describe(event).values())
                for event in self._events()
            ]
        except Refused:
            self._new.show_text("")
            return
        nothing = "Nothing that is entered here is new to the case."
        self._new.show_text(
            "\n".join(["This will record", *lines]) if lines else nothing, Tone.INFO
        )

    def save(self) -> None:
        try:
            taking.record_all(
                self._desk, self._case.id, self._events(), self.fields.value("irregular_because")
            )
        except timeline.Irregular:
            self.fields.set_shown("irregular_because", True)
            raise
        self.accept()

    def _add_row(self, columns: questions.Questions, row: int) -> None:
        for number, (name, spec) in enumerate(columns.items()):
            key = f"{name}_{row}"
            self.fields.add(key, spec, self._desk, beside=bool(number), captioned=not row)
            self.fields.editor(key).setAccessibleName(f"{spec.label} {row + 1}")

    def _events(self) -> list[ev.Event]:
        values = self.fields.values()
        return entries.permittee_events(values, self._case, values["received"])
