"""Saves each form, filled in, for later versions to read: python -m tests.formats.save_forms"""

import tempfile
from pathlib import Path

from erosiondesk import __version__
from erosiondesk.fields import FieldType
from erosiondesk.fillable import questions
from erosiondesk.office.cases import cases
from erosiondesk.pages.fields import values_in
from erosiondesk.reports import fillable_forms
from erosiondesk.reports.output import printout
from tests.messages import filled_by_pypdf
from tests.offices import OfficeMaker, apply
from tests.paths import FORMATS

TYPED = {
    FieldType.DATE: "6/1/2027",
    FieldType.TIME: "9 am",
    FieldType.AREA: "2 acres",
    FieldType.FLAG: True,
}

with tempfile.TemporaryDirectory() as folder, OfficeMaker(Path(folder)).open("grantsburg") as desk:
    settings, case = desk.settings, cases.get(desk, apply(desk))
    for name, form in {
        questions.APPLICATION: fillable_forms.application(settings, desk.today),
        questions.PERMITTEE: fillable_forms.permittee_form(settings, case, desk.today),
        questions.FIELD_SHEET: fillable_forms.field_sheet(settings, case, ()),
    }.items():
        blank = printout.pdf(settings, form)
        values = {}
        for key, spec in questions.of_form(name, settings).items():
            values[key] = TYPED.get(spec.field_type, "12")
            values |= {questions.check_box_name(key, each): True for each in [*spec.choices][:1]}
        filled = filled_by_pypdf(
            blank, {key: values[key] for key in values.keys() & values_in(blank)}
        )
        (FORMATS / "forms").mkdir(exist_ok=True)
        (FORMATS / "forms" / f"{name}-{__version__}.pdf").write_bytes(filled)
