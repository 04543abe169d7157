"""Importing a file of rain readings."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.imports.mapping import ColumnChoices
from erosiondesk.gui.imports.results import choose_file, lines, summary
from erosiondesk.gui.sites.rain_forms import reading_line
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.gui.widgets.line_list import LineList
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.weather.rain import DailyRain
from erosiondesk.problems import Refused
from erosiondesk.progress import Progress
from erosiondesk.spreadsheets import rain_importing, rain_log
from erosiondesk.spreadsheets.columns.layout import best_sheet
from erosiondesk.spreadsheets.files.sheets import Sheet
from erosiondesk.spreadsheets.importing import ImportResult
from erosiondesk.spreadsheets.rain_log import UNITS, RainFile, RainLog


def import_file(parent: QWidget, desk: Desk) -> None:
    def prepare_form(path: Path, sheets: Sequence[Sheet]) -> Callable[[], FormDialog]:
        return partial(RainImportForm, parent, desk, path, sheets)

    choose_file(parent, "Import a rain file", prepare_form)


class RainImportForm(FormDialog):
    """A form to choose a rain file's station and unit, preview its rows, and import them."""

    help_topic = HelpTopic.RAIN

    def __init__(self, parent: QWidget, desk: Desk, path: Path, sheets: Sequence[Sheet]) -> None:
        sheet = best_sheet(sheets, rain_log.FIELDS)
        self._sheet = sheet
        self._layout = rain_log.layout_of(sheet)
        self._file = RainFile(sheet, self._layout)
        intro = f"From the sheet {sheet.name}." if len(sheets) > 1 else ""
        super().__init__(parent, f"Import {path.name}", intro, "Import", width=720)
        self.desk = desk
        self._source = path.name
        self._owner = parent
        self._log: RainLog | None = None
        self.mapping = ColumnChoices()
        self.mapping.show_layout(self._layout, {n: rain_log.FIELDS[n] for n in rain_log.NEEDED})
        self.mapping.changed.connect(self._follow_columns)
        self.body.addWidget(self.mapping)
        self.fields = self.add_fields()
        stations = {name: name for name in self._file.stations}
        self.fields.add(
            "station", FieldSpec("Station", FieldType.CHOICE, "Choose…", choices=stations)
        )
        self.fields.add(
            "unit",
            FieldSpec("Unit of rainfall", FieldType.CHOICE, "Choose…", choices=UNITS),
            beside=True,
        )
        self.fields.fill({"station": next(iter(stations)) if len(stations) == 1 else None})
        self.fields.set_shown("station", bool(stations))
        self._show_unit()
        self.summary = Banner()
        self.rows = LineList()
        self.rows.setAccessibleName("What will happen to each row")
        self.rows.setMinimumHeight(260)
        self.body.addWidget(self.summary)
        self.body.addWidget(self.rows, 1)

    def _show_unit(self) -> None:
        self.fields.fill({"unit": self._file.unit})
        self.fields.editor("unit").setEnabled(self._file.unit is None)

    def _follow_columns(self) -> None:
        others = {f: n for f, n in self._layout.columns.items() if f not in rain_log.NEEDED}
        self._layout = self._layout.with_columns({**others, **self.mapping.value()})
        try:
            self._file = RainFile(self._sheet, self._layout)
        except Refused as refusal:
            self.save_button.setEnabled(False)
            self.summary.show_text(str(refusal))
            return
        self._show_unit()
        self.follow_input()

    def follow_input(self) -> None:
        chosen = self.fields.values()
        self.save_button.setEnabled(False)
        self.rows.show_lines([])
        missing = [f"{name} column" for name in rain_log.NEEDED if name not in self._layout.columns]
        missing += [
            name for name, value in chosen.items() if not value and self.fields.is_shown(name)
        ]
        if missing:
            self.summary.show_text(
                f"The file does not specify the {formatting.listed(missing)}. Choose above."
            )
            return

        def dry_run(progress: Progress) -> tuple[RainLog, ImportResult[DailyRain]]:
            log = self._file.read(self.desk.today, **chosen)
            return log, rain_importing.import_rain(self.desk, log, self._source, dry_run=True)

        self.work("Checking every row…", dry_run, lambda result: self._show_preview(*result))

    def save(self) -> None:
        assert self._log
        self.work(
            "Importing…",
            partial(rain_importing.import_rain, self.desk, self._log, self._source),
            self._finish,
        )

    def _show_preview(self, log: RainLog, result: ImportResult[DailyRain]) -> None:
        self._log = log
        storms = (
            f"Days that require an inspection: {len(rain_importing.storms(self.desk, result))}."
        )
        self.summary.show_text(
            "\n".join([f"{summary(result, 'day', 'will be added')} {storms}", *result.notices]),
            Tone.INFO,
        )
        self.rows.show_lines([*lines(result, partial(reading_line, self.desk))])
        self.save_button.setText(f"Import {formatting.counted(len(result.added), 'day')}")
        self.save_button.setEnabled(bool(result.added))
        self.grow_to_fit()

    def _finish(self, result: ImportResult[DailyRain]) -> None:
        self.accept()
        messages.tell(self._owner.window(), summary(result, "day", "added"))
