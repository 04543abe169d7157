"""Recording a day's rain, and showing it in a list."""

from typing import Any

from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.record_form import RecordForm
from erosiondesk.gui.widgets.line_list import Line
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.weather import rain
from erosiondesk.office.weather.rain import DailyRain

_CORRECTION_FIELDS = {
    "reason": FieldSpec("Why", required=True),
    "strike": FieldSpec("Remove this reading", FieldType.FLAG),
}


def record(parent: QWidget, desk: Desk, existing: DailyRain | None = None) -> None:
    """Open the form that records a day's rain, or that corrects or removes `existing`."""

    def save(values: dict[str, Any]) -> None:
        reason = values.pop("reason", "")
        remove = values.pop("strike", False)
        rain.record(desk, None if remove else DailyRain(**values), existing, reason)

    threshold = desk.rules.least_storm
    intro = ""
    if threshold:
        inches = formatting.number(threshold)
        intro = f"Rain of {inches} in or more starts the inspection clock on every active site."
    form = RecordForm(
        parent,
        desk,
        "Correct the rain" if existing else "Record rain",
        specs_of(DailyRain) | (_CORRECTION_FIELDS if existing else {}),
        save,
        values=existing or {"on": desk.today, "runoff": True},
        intro=intro,
        verb="Record",
        is_slow=True,  # Every active site is recalculated.
    )
    form.fields.editor("inches").setFocus()
    form.start()


def reading_line(desk: Desk, reading: DailyRain) -> Line:
    is_storm = rain.is_storm(desk.rules, reading)
    detail = formatting.dotted(
        "Requires inspections" if is_storm else "",
        "Snow" if reading.is_snow else "",
        "" if reading.runoff else "No runoff",
    )
    return Line(
        formatting.full_date(reading.on),
        detail=detail,
        trail=reading.amount,
        strong=is_storm,
        value=reading,
    )
