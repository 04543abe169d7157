"""The form that imports old records from a spreadsheet."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.editors import Choice
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.imports.mapping import ColumnChoices, StatusChoices
from erosiondesk.gui.imports.results import choose_file, lines, summary
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import background, files, messages
from erosiondesk.gui.widgets.designer import load_form
from erosiondesk.gui.widgets.gradual import Gradually
from erosiondesk.gui.widgets.labels import Banner, label
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.imports.batch import OldRecord
from erosiondesk.progress import Progress
from erosiondesk.reports.rejects import rejects_table
from erosiondesk.spreadsheets import importing
from erosiondesk.spreadsheets.columns import accounting
from erosiondesk.spreadsheets.columns.layout import SheetLayout, best_sheet
from erosiondesk.spreadsheets.files.sheets import Sheet
from erosiondesk.spreadsheets.importing import ImportJob, ImportResult
from erosiondesk.spreadsheets.kinds import KINDS, ImportKind, likeliest
from erosiondesk.spreadsheets.parcel_list import municipalities
from erosiondesk.spreadsheets.rows import ParsedSheet, ReadingChoices

_UNMATCHED_COLUMNS_NOTE = "Columns that match no field are kept with each record."
_MUNICIPALITY = FieldSpec("Municipality", FieldType.LIST)


def import_log(parent: QWidget, desk: Desk) -> None:
    """Ask for a spreadsheet, and open the import form on it."""

    def prepare_form(path: Path, sheets: Sequence[Sheet]) -> Callable[[], FormDialog]:
        return partial(ImportForm, parent, desk, path, sheets, likeliest(sheets))

    choose_file(parent, "Import permits, violations, sureties or parcels", prepare_form)


class ImportPanel(QWidget):
    """The body of the import form: the column mapping beside a preview of the rows."""

    sheet_fields: FieldSet
    mapping: QVBoxLayout
    summary: Banner
    notices: Banner
    rows: LineList
    rejects_button: QPushButton

    def __init__(self) -> None:
        super().__init__()
        load_form(self, "import", ImportPanel)
        self.setMinimumHeight(500)


class ImportForm(FormDialog):
    """A form to match a sheet's columns to fields, preview each row's outcome, and import."""

    help_topic = HelpTopic.IMPORTING

    def __init__(
        self, parent: QWidget, desk: Desk, path: Path, sheets: Sequence[Sheet], kind: ImportKind
    ) -> None:
        super().__init__(
            parent, f"Import {path.name}", _UNMATCHED_COLUMNS_NOTE, "Import", width=1060
        )
        self.desk = desk
        self._path = path
        self._owner = parent
        self._sheets = {sheet.name: sheet for sheet in sheets}
        self._parsed: ParsedSheet[Any] = ParsedSheet()
        self.panel = ImportPanel()
        self.statuses = StatusChoices()
        self.mapping = ColumnChoices()
        self._filling = Gradually(self, self._columns_shown)
        for part in (self.statuses, label("Columns", "heading"), self.mapping):
            self.panel.mapping.addWidget(part)
        self.panel.mapping.addStretch()
        self.statuses.changed.connect(self._preview)
        self.mapping.changed.connect(self._preview)
        self.body.addWidget(self.panel)
        options = self.panel.sheet_fields
        self.options = options
        kinds = {kind_id: kind_id.capitalize() for kind_id in KINDS}
        names = {
            each.name: f"{each.name} (hidden)" if each.is_hidden else each.name for each in sheets
        }
        options.add(
            "kind", FieldSpec("The file contains", FieldType.CHOICE, required=True, choices=kinds)
        )
        options.add(
            "sheet", FieldSpec("Sheet", FieldType.CHOICE, required=True, choices=names), beside=True
        )
        options.add("update", FieldSpec("Changed rows replace those on file", FieldType.FLAG))
        self._municipality = Choice()
        options.add("municipality", _MUNICIPALITY, editor=self._municipality)
        self._municipality.activated.connect(self._preview)
        options.fill({"kind": kind.id, "sheet": best_sheet(sheets, kind.reader.usual_fields).name})
        options.set_shown("sheet", len(sheets) > 1)
        for name in ("kind", "sheet"):
            options.editor(name).changed.connect(self._guess_columns)
        options.editor("update").changed.connect(self._preview)
        self.panel.rejects_button.clicked.connect(self._save_rejects)
        self.panel.rejects_button.hide()
        self.save_button.setEnabled(False)

    def start(self) -> None:
        super().start()
        self._guess_columns()

    def done(self, result: int, /) -> None:
        self._filling.stop()
        rows = (row for sheet in self._sheets.values() for row in sheet.rows)
        background.free_gradually([*rows, *self._parsed.records])
        super().done(result)

    def save(self) -> None:
        run_import = partial(importing.run_import, self.desk, self._job, self._parsed)
        self.work("Importing…", run_import, self._finish)

    def _guess_columns(self) -> None:
        values = self.options.values()
        kind = KINDS[values["kind"]]
        sheet = self._sheets[values["sheet"]]
        desk = self.desk
        self._filling.stop()
        self.save_button.setEnabled(False)
        self.work(
            "Matching the columns…",
            lambda _: importing.layout_of(desk, kind, sheet),
            partial(self._show_columns, kind, sheet),
        )

    def _show_columns(self, kind: ImportKind, sheet: Sheet, guess: SheetLayout) -> None:
        self._job = ImportJob(kind, self._path.name, sheet, guess)
        self.intro.setText(f"{kind.about} {_UNMATCHED_COLUMNS_NOTE}")
        self.options.set_shown("update", kind.can_update)
        self.statuses.chosen.clear()
        self.statuses.show_statuses([], None)
        self.mapping.setEnabled(False)
        fields = kind.reader.fields_under(self.desk.rules.pack)
        self._filling.start(self.mapping.fill(guess, fields))

    def _columns_shown(self, names: list[str], is_all: bool) -> None:
        if is_all:
            self.mapping.setEnabled(True)
            self.put_in_tab_order()
            self._preview()

    def _offer_municipalities(self, layout: SheetLayout) -> None:
        found = municipalities(self._job.sheet, layout)
        choices = [(name, f"{name} ({rows:,})") for name, rows in sorted(found.items())]
        asked = [(None, "Choose one"), *choices, ("", "All of them")]
        self._municipality.offer(asked if len(found) > 1 else [("", "")])
        self.options.set_shown("municipality", len(found) > 1)

    def _preview(self) -> None:
        if not self.mapping.isEnabledTo(self.panel):
            return  # The preview follows once every field is shown.
        chosen = self.mapping.value()
        kind = self._job.kind
        layout = self._job.layout.with_columns(chosen)
        self._offer_municipalities(layout)
        municipality = self._municipality.value()
        job = replace(
            self._job,
            layout=layout,
            updates_existing=kind.can_update and self.options.values()["update"],
            choices=ReadingChoices(dict(self.statuses.chosen), municipality or ""),
        )
        self._job = job
        self.save_button.setEnabled(False)
        self.panel.rejects_button.hide()
        self.panel.rows.show_lines([])
        self.panel.notices.show_text("")
        if kind.reader.needed not in chosen:
            wanted = kind.reader.usual_fields[kind.reader.needed].label.lower()
            self.panel.summary.show_text(f"Choose the column that holds the {wanted}.")
            return
        if municipality is None:
            self.panel.summary.show_text("The list has several municipalities. Choose yours.")
            return

        def dry_run(progress: Progress) -> tuple[ParsedSheet[Any], ImportResult[OldRecord]]:
            parsed = job.read(self.desk, progress)
            return parsed, importing.preview(self.desk, job, parsed)

        self.work("Checking every row…", dry_run, lambda result: self._show_preview(*result))

    def _show_preview(self, parsed: ParsedSheet[Any], result: ImportResult[OldRecord]) -> None:
        self._parsed = parsed
        self._rejected = result.rejected
        noun = self._job.kind.reader.noun
        self.panel.summary.show_text(summary(result, noun, "will be added"), Tone.INFO)
        unused = accounting.unused_columns(self._job.sheet, self._job.layout)
        kept = [f"Kept only as remarks: {', '.join(unused)}."] if unused else []
        self.panel.notices.show_text("\n".join([*result.notices, *kept]))
        self.panel.rows.show_lines(
            [*lines(result, _line)], "The sheet has no rows below its header."
        )
        self.panel.rejects_button.setVisible(bool(result.rejected))
        self.statuses.show_statuses(result.statuses, self._job.kind.reader.vocabulary)
        self.put_in_tab_order()
        self.save_button.setText(f"Import {formatting.counted(len(result.added), noun)}")
        self.save_button.setEnabled(bool(result.added))

    def _save_rejects(self) -> None:
        table = partial(rejects_table, self._job.sheet, self._job.layout, self._rejected)
        files.export_table(self, f"{self._path.stem} rejected", table)

    def _finish(self, result: ImportResult[OldRecord]) -> None:
        self.accept()
        messages.tell(self._owner.window(), summary(result, self._job.kind.reader.noun, "added"))


def _line(record: OldRecord) -> Line:
    amount = "" if record.amount is None else formatting.dollars(record.amount)
    return Line(record.title, f"Row {record.row}", record.detail, trail=amount)
