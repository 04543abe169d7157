"""The form for a village inspection."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout

from erosiondesk.fields import FieldSpec
from erosiondesk.formatting import folded
from erosiondesk.gui.forms.editors import CheckBoxList, Choice, CompoundEditor, TextEdit
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.recording.event_form import EventForm
from erosiondesk.gui.recording.photo_forms import PHOTOS
from erosiondesk.gui.recording.photos_editor import PhotosEditor
from erosiondesk.gui.widgets.labels import Banner, label
from erosiondesk.law import events as ev
from erosiondesk.law.replay.bmps import Bmp, bmps_of
from erosiondesk.office.cases import sites, suggestions
from erosiondesk.problems import Problem, Refused

_ROWS = (
    ("inspector", "weather", "met_with"),
    ("site_seen", "sediment_left", "plan_on_site", "log_on_site"),
)
_WEATHER = (
    "Clear",
    "Cloudy",
    "Light rain",
    "Heavy rain",
    "Just after rain",
    "Snow",
    "Snowmelt",
    "Windy",
)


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
        listed = {folded(row[0].value()): row for row in self._rows[:-1]}
        for finding in value:
            name, result, note = listed.pop(folded(finding.practice), self._rows[-1])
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
    """The form for a village inspection: who made it, what they found, and its photos."""

    help_topic = HelpTopic.SITES

    #: Emitted after a new visit that found sediment off the site is recorded.
    sediment_found = Signal()

    form_width = 820

    def add_own_fields(self) -> None:
        specs = dict(ev.own_specs(self.kind))
        self.fields.add("visit", specs["visit"], beside=True)
        self.fields.add("phase", specs["phase"], beside=True)
        staff = [each.name for each in self.desk.settings.officials if not each.has_left]
        editors = {"inspector": _suggesting(staff), "weather": _suggesting(_WEATHER)}
        # Only a visit from before there was such a field may lack its inspector.
        is_old = bool(self.entry and not self.entry.event.value_of("inspector"))
        specs["inspector"] = FieldSpec("Inspector", required=not is_old)
        for row in _ROWS:
            for name in row:
                self.fields.add(name, specs[name], editor=editors.get(name), beside=name != row[0])
        bmps = [] if self.entry else [bmp for bmp in bmps_of(self.case.events) if not bmp.removed]
        self.fields.add("findings", specs["findings"], editor=FindingsEditor(bmps))
        self.add_concerns_field()
        check_boxes = CheckBoxList()
        check_boxes.offer(suggestions.choices(self.desk, self.case, self.kind)["violations"])
        self.fields.add("violations", specs["violations"], editor=check_boxes)
        self.fields.add("comply_by", specs["comply_by"], self.desk)
        self._photos = PhotosEditor(self.desk)
        self._photo_warning = Banner()
        self.aside.addWidget(self._photo_warning)
        photo_fields = FieldSet()
        photo_fields.add("photos", PHOTOS, editor=self._photos, captioned=False)
        self.body.addWidget(photo_fields)
        if self.entry:
            photo_fields.hide()
            self._photos.set_value(sites.photos_of(self.desk, self.case, self.entry.event))
        else:
            self.add_secondary_button("All in order", self._all_in_order)

    def add_photos(self, paths: Sequence[Path]) -> None:
        self._photos.set_value(paths)

    def follow_input(self) -> None:
        super().follow_input()
        values = self.fields.read()[0]
        self._photo_warning.show_text(
            self._photos.follow(values.get("on"), values.get("findings", ()))
        )

    def save(self) -> None:
        if self.entry:
            super().save()
            return
        visit = self.event_from(self.fields.values())
        assert isinstance(visit, ev.VillageInspection)
        photos = self._photos.value()
        written = visit.remarks or visit.message or visit.phase or visit.site_seen
        if not (visit.findings or visit.concerns or written or photos):
            advice = "Enter at least one finding, or how much of the site was seen."
            raise Refused(Problem(advice, "findings"))
        reason = self.reasons.value("irregular_because")
        work = partial(
            sites.record_inspection, self.desk, self.case, visit, photos, irregular_because=reason
        )
        self.work("Saving the visit…", work, lambda _: self._saved(visit))

    def _saved(self, visit: ev.VillageInspection) -> None:
        self.accept()
        if visit.sediment_left == "yes" and self.case.rules.clocks_started_by(
            ev.SedimentFound.kind
        ):
            self.sediment_found.emit()

    def _all_in_order(self) -> None:
        """Fill in what is still blank as for a clean visit. Nothing that was entered changes."""
        entered, _ = self.fields.read()
        clean = suggestions.clean_visit(self.desk, self.case, entered.get("on") or self.desk.today)
        looked_at = {each.practice.casefold() for each in entered.get("findings", ())}
        findings = [x for x in clean.pop("findings") if x.practice.casefold() not in looked_at]
        self.fields.fill({name: value for name, value in clean.items() if not entered[name]})
        if "findings" in entered:
            self.fields.fill({"findings": findings})
        (
            self.save_button if self.fields.value("inspector") else self.fields.editor("inspector")
        ).setFocus()


def _suggesting(texts: Sequence[str]) -> TextEdit:
    return TextEdit(suggest=lambda typed: [x for x in texts if typed.casefold() in x.casefold()])
