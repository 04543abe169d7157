"""The forms for a village inspection and for the permittee's inspection log."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPushButton, QWidget

from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import CheckBoxList, Choice, CompoundEditor, TextEdit
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.printing.page_images import thumbnail
from erosiondesk.gui.recording.event_form import EventForm
from erosiondesk.gui.widgets import files
from erosiondesk.gui.widgets.labels import ElidedLabel, label
from erosiondesk.law import events as ev
from erosiondesk.law.explain.site_log import LogStatus, log_marks
from erosiondesk.law.replay.bmps import Bmp, bmps_of
from erosiondesk.office.cases import documents, sites, suggestions
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.problems import Problem, Refused


class FindingsEditor(CompoundEditor):
    """An editor with a row for each BMP, open findings first, and always one blank row."""

    def __init__(self, bmps: Sequence[Bmp]) -> None:
        super().__init__()
        self._rows: list[tuple[TextEdit, Choice, TextEdit]] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnStretch(0, 2)
        self._grid.setColumnStretch(2, 3)
        for bmp in bmps:
            self._add_row(bmp.name, bmp.open_finding)
        self._add_row("", None)

    def value(self) -> tuple[ev.Finding, ...]:
        for name, result, note in self._rows:
            if (result.value() and not name.value()) or (note.value() and not result.value()):
                raise ValueError("Each finding needs a BMP and a result.")
        return tuple(
            ev.Finding(name.value(), result.value(), note.value())
            for name, result, note in self._rows
            if result.value()
        )

    def set_value(self, value: Sequence[ev.Finding]) -> None:
        for finding in value:
            same = (
                row
                for row in self._rows
                if row[0].value().casefold() == finding.practice.casefold()
            )
            name, result, note = next(same, self._rows[-1])
            name.set_value(finding.practice)
            result.set_value(finding.result)
            note.set_value(finding.note)

    def _add_row(self, name: str, still_open: ev.Finding | None) -> None:
        name_edit = TextEdit("Something else")
        name_edit.set_value(name)
        name_edit.setEnabled(not name)
        result = Choice()
        result.offer([(None, "Not looked at"), *ev.RESULTS.items()])
        row = name_edit, result, TextEdit("What you saw")
        line = self._grid.rowCount()
        for column, (editor, what) in enumerate(zip(row, ("BMP", "result", "note"), strict=True)):
            editor.setAccessibleName(f"{name or 'Other'}: {what}")
            self._grid.addWidget(editor, line, column)
        if still_open:
            self._grid.addWidget(
                label(f"Still open from an earlier visit. {still_open}", "error"), line + 1, 0, 1, 3
            )
        for changed in (row[0].changed, row[1].changed, row[2].changed):
            changed.connect(self.changed)
        name_edit.changed.connect(self._keep_a_spare_row)
        self._rows.append(row)

    def _keep_a_spare_row(self) -> None:
        if self._rows[-1][0].value():
            self._add_row("", None)


class VisitForm(EventForm):
    """The form for a village inspection: its findings, violations and photos."""

    help_topic = HelpTopic.SITES

    form_width = 780

    def add_own_fields(self) -> None:
        specs = dict(ev.own_specs(self.kind))
        bmps = [bmp for bmp in bmps_of(self.case.events) if not bmp.removed]
        self.fields.add("visit", specs["visit"], beside=True)
        self.fields.add("phase", specs["phase"], beside=True)
        self.fields.add(
            "findings", specs["findings"], editor=FindingsEditor([] if self.entry else bmps)
        )
        self.add_concerns_field()
        violations = suggestions.choices(self.desk, self.case, self.kind)["violations"]
        check_boxes = CheckBoxList()
        check_boxes.offer(violations)
        self.fields.add("violations", specs["violations"], editor=check_boxes)
        self.fields.add("comply_by", specs["comply_by"], self.desk)
        self._photos: list[Path] = []
        if not self.entry:
            self._add_photo_row()

    def save(self) -> None:
        if self.entry:
            super().save()
            return
        visit = self.event_from(self.fields.values())
        assert isinstance(visit, ev.VillageInspection)
        written = visit.remarks or visit.message or visit.phase
        if not (visit.findings or visit.concerns or written or self._photos):
            raise Refused(
                Problem("Enter at least one finding, the phase of work, or a remark.", "findings")
            )
        record_inspection = partial(
            sites.record_inspection, self.desk, self.case, visit, self._photos, thumbnail
        )
        self.work("Saving the visit…", record_inspection, lambda _: self.accept())

    def _add_photo_row(self) -> None:
        add = QPushButton("Add photos…", autoDefault=False)
        self._photo_names = ElidedLabel()
        row = QHBoxLayout()
        add.clicked.connect(self._add_photos)
        row.addWidget(add)
        row.addWidget(self._photo_names, 1)
        self.body.addLayout(row)

    def _add_photos(self) -> None:
        chosen = files.choose_several(self, "Photos of the visit")
        try:
            documents.check_sizes(chosen)
        except Refused as refusal:
            self.show_refusal(refusal)
            return
        if chosen:
            self._photos += chosen
            self._photo_names.show_text(", ".join(path.name for path in self._photos))
            self.note_edit()


class LogForm(FormDialog):
    """The form for entering several of the permittee's inspections at once.

    A blank inspector or phase repeats the line above.
    """

    help_topic = HelpTopic.SITES

    _COLUMNS = ("on", "at", "inspector", "phase", "repairs")
    _FIRST_ROWS = 3

    def __init__(self, parent: QWidget, desk: Desk, case: Case) -> None:
        marks = log_marks(case.assessment, desk.now)
        missed = [mark.what for mark in marks if mark.logged is LogStatus.NO][-6:]
        reminder = f"Not logged with us: {'; '.join(missed)}." if missed else ""
        intro = "\n".join(filter(None, [case.title, reminder]))
        super().__init__(parent, "Enter the permittee's log", intro, "Record", width=980)
        self.desk = desk
        self.case = case
        self._rows = 0
        self.fields = self.add_fields()
        self.body.addWidget(label("A blank inspector or phase repeats the line above.", "muted"))
        self.body.addStretch()
        for _ in range(self._FIRST_ROWS):
            self._add_row()

    def follow_input(self) -> None:
        if self.fields.read()[0].get(f"on_{self._rows - 1}"):
            self._add_row()

    def save(self) -> None:
        values = self.fields.values()
        logged: list[ev.SelfInspection] = []
        rows = []
        for row in range(self._rows):
            line = {name: values[f"{name}_{row}"] for name in self._COLUMNS}
            if any(line.values()) and not isinstance(line["on"], date):
                raise Refused(Problem("Enter the date.", f"on_{row}"))
            if line["on"]:
                above = {
                    name: line[name] or getattr(logged[-1], name)
                    for name in ("inspector", "phase")
                    if logged
                }
                logged.append(ev.SelfInspection(**line | above))
                rows.append(row)
        try:
            sites.log_inspections(self.desk, self.case, logged)
        except Refused as refusal:
            # Problems are numbered by inspection, which skips the form's blank rows.
            fields = {f"on_{index}": f"on_{row}" for index, row in enumerate(rows)}
            raise Refused(
                *(replace(p, field=fields.get(p.field, "")) for p in refusal.problems)
            ) from refusal
        self.accept()

    def _add_row(self) -> None:
        specs = specs_of(ev.SelfInspection) | {"on": FieldSpec("Date", FieldType.DATE)}
        for name in self._COLUMNS:
            self.fields.add(
                f"{name}_{self._rows}",
                specs[name],
                self.desk,
                beside=name != "on",
                captioned=not self._rows,
            )
            self.fields.editor(f"{name}_{self._rows}").setAccessibleName(
                f"{specs[name].label} {self._rows + 1}"
            )
        self._rows += 1
