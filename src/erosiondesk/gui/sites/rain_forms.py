"""Entering a day's rain, and bringing in a gauge's file."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.imports.results import choose_file, lines, summary
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.labels import Banner
from erosiondesk.gui.widgets.line_list import Line, LineList
from erosiondesk.office.core.change import Progress
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.weather import rain
from erosiondesk.office.weather.rain import DailyRain
from erosiondesk.spreadsheets import rain_importing, rain_log
from erosiondesk.spreadsheets.columns import best_sheet
from erosiondesk.spreadsheets.importing import ImportResult
from erosiondesk.spreadsheets.rain_log import UNITS, RainFile, RainLog
from erosiondesk.spreadsheets.sheets import Sheet

_CORRECTING = {
    "reason": FieldSpec("Why", required=True),
    "strike": FieldSpec("Remove this reading", FieldType.FLAG),
}


def record(parent: QWidget, desk: Desk, seen: DailyRain | None = None) -> None:
    def save(values: dict[str, Any]) -> None:
        reason, strike = values.pop("reason", ""), values.pop("strike", False)
        rain.record(desk, None if strike else DailyRain(**values), seen, reason)

    least = desk.rules.least_storm
    intro = (
        f"From {formatting.number(least)} in, it starts the clock on every active site."
        if least
        else ""
    )
    RecordForm(
        parent,
        desk,
        "Correct the rain" if seen else "Record rain",
        specs_of(DailyRain) | (_CORRECTING if seen else {}),
        save,
        values=seen or {"on": desk.today, "runoff": True},
        intro=intro,
        verb="Record",
        is_slow=True,  # every site at work is worked out again
    ).start()


def import_file(parent: QWidget, desk: Desk) -> None:
    choose_file(
        parent, "Import a rain file", lambda *read: partial(RainImportForm, parent, desk, *read)
    )


class RainImportForm(FormDialog):
    help_topic = HelpTopic.RAIN

    def __init__(self, parent: QWidget, desk: Desk, path: Path, sheets: Sequence[Sheet]) -> None:
        sheet = best_sheet(sheets, rain_log.FIELDS)
        self._file = file = RainFile(sheet, rain_log.layout_of(sheet))
        intro = f"From the sheet {sheet.name}." if len(sheets) > 1 else ""
        super().__init__(parent, f"Import {path.name}", intro, "Import", width=720)
        self.desk, self._source, self._owner = desk, path.name, parent
        self._log: RainLog | None = None
        self.fields = self.add_fields()
        self.fields.add(
            "station",
            FieldSpec(
                "Station", FieldType.CHOICE, "Choose…", choices={s: s for s in file.stations}
            ),
        )
        self.fields.add(
            "unit",
            FieldSpec("Unit of rainfall", FieldType.CHOICE, "Choose…", choices=UNITS),
            beside=True,
        )
        self.fields.fill(
            {"unit": file.unit, "station": file.stations[0] if len(file.stations) == 1 else None}
        )
        self.fields.editor("unit").setEnabled(file.unit is None)
        self.fields.set_shown("station", bool(file.stations))
        self.summary, self.rows = Banner(), LineList()
        self.rows.setAccessibleName("What will happen to each row")
        self.rows.setMinimumHeight(340)
        self.body.addWidget(self.summary)
        self.body.addWidget(self.rows, 1)

    def follow_input(self) -> None:
        chosen = self.fields.values()
        self.save_button.setEnabled(False)
        self.rows.show_lines([])
        lacking = [
            name for name, value in chosen.items() if not value and self.fields.is_shown(name)
        ]
        if lacking:
            self.summary.show_text(
                f"The file does not specify the {formatting.listed(lacking)}. Choose above."
            )
            return

        def try_it(progress: Progress) -> tuple[RainLog, ImportResult[DailyRain]]:
            log = self._file.read(self.desk.today, **chosen)
            return log, rain_importing.import_rain(self.desk, log, self._source, dry_run=True)

        self.work("Checking every row…", try_it, lambda result: self._show(*result))

    def save(self) -> None:
        assert self._log
        self.work(
            "Importing…",
            partial(rain_importing.import_rain, self.desk, self._log, self._source),
            self._finish,
        )

    def _show(self, log: RainLog, account: ImportResult[DailyRain]) -> None:
        self._log = log
        storms = (
            f"Days that require an inspection: {len(rain_importing.storms(self.desk, account))}."
        )
        self.summary.show_text(
            "\n".join([f"{summary(account, 'day', 'will be added')} {storms}", *account.notices]),
            Tone.INFO,
        )
        self.rows.show_lines([*lines(account, partial(reading_line, self.desk))])
        self.save_button.setText(f"Import {formatting.counted(len(account.added), 'day')}")
        self.save_button.setEnabled(bool(account.added))
        self.grow_to_fit()

    def _finish(self, account: ImportResult[DailyRain]) -> None:
        self.accept()
        messages.tell(self._owner.window(), summary(account, "day", "added"))


def reading_line(desk: Desk, reading: DailyRain) -> Line:
    is_storm = rain.is_storm(desk.rules, reading)
    detail = formatting.dotted(
        "Requires inspections" if is_storm else "", "" if reading.runoff else "No runoff"
    )
    return Line(
        formatting.full_date(reading.on),
        detail=detail,
        trail=reading.amount,
        strong=is_storm,
        value=reading,
    )
