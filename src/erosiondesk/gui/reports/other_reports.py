"""The reports that prompt for a period or a parcel, and are saved as a workbook."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.reports.upgrade_changes import UpgradeChanges
from erosiondesk.gui.widgets import files
from erosiondesk.office.core.desk import Desk
from erosiondesk.problems import refuse_if_backward
from erosiondesk.reports import statements
from erosiondesk.reports.output.table import Table

_PERIOD = {
    name: FieldSpec(text, FieldType.DATE, required=True)
    for name, text in (("first", "From"), ("last", "To"))
}
_PARCEL = {
    "parcel": FieldSpec("Parcel number", required=True),
    "on": FieldSpec("As of", FieldType.DATE, required=True),
}


def _prompt_and_export(
    title: str,
    specs: Mapping[str, FieldSpec],
    build: Callable[..., Table | Sequence[Table]],
    parent: QWidget,
    desk: Desk,
) -> None:
    def save(values: dict[str, Any]) -> None:
        if "first" in values:
            refuse_if_backward(values["first"], values["last"])
        name = " ".join([title, *map(str, values.values())])
        QTimer.singleShot(
            0, parent, partial(files.export_table, parent, name, partial(build, desk, **values))
        )

    year = desk.today.year - 1 if desk.today.month < 7 else desk.today.year
    values = {"first": date(year, 1, 1), "last": date(year, 12, 31), "on": desk.today}
    RecordForm(parent, desk, title, specs, save, values=values, verb="Create…").start()


#: By title: the report's description, and the function that opens its form.
REPORTS: dict[str, tuple[str, Callable[[QWidget, Desk], None]]] = {
    title: (about, partial(_prompt_and_export, title, specs, build))
    for title, about, specs, build in (
        (
            "The auditor's set",
            "Surety roll-forward, receivables by age, receipts in sequence, reversals and waivers.",
            _PERIOD,
            statements.auditors_set,
        ),
        (
            "A year's counts",
            "Sites, inspections and enforcement actions, by kind.",
            _PERIOD,
            statements.counts,
        ),
        (
            "Parcel statement",
            "For a title company: what is owed, on the tax roll or in force on one parcel.",
            _PARCEL,
            statements.parcel_statement,
        ),
    )
}
REPORTS["Changes made by an upgrade"] = (
    "Each date, status and sum that a corrected rule changed, with its before and after.",
    lambda parent, desk: UpgradeChanges(parent, desk).open(),
)
