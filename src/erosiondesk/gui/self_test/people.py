"""The part of the self-test that shows search, the demo's subdivision and its builder."""

from collections.abc import Callable
from functools import partial

from erosiondesk.gui.intake.completion_form import complete_case
from erosiondesk.gui.lots.add_form import AddLotsForm
from erosiondesk.gui.lots.forms import ON_LOTS, AttachForm
from erosiondesk.gui.money import surety_forms
from erosiondesk.gui.people import forms
from erosiondesk.gui.printing.printers import PdfDialog
from erosiondesk.gui.routes import CaseTab, ToCase, ToParty, ToSearch
from erosiondesk.gui.self_test.visiting import Views, dialog_of
from erosiondesk.gui.shell.window import Window
from erosiondesk.office.cases import cases, completing, search
from erosiondesk.office.demo import subdivision
from erosiondesk.office.lots import lots
from erosiondesk.reports import party_statement


def people_and_lots(window: Window) -> Views:
    desk = window.desk
    developer = cases.get(desk, search.find(desk, subdivision.NAME).best[0].case_id or 0)
    chosen = lots.of_development(desk, developer.id)
    lot = cases.get(desk, chosen[0].id)
    builder = lot.parties["owner"]
    for name, route in {
        "search": ToSearch(subdivision.NAME.split()[0]),
        "development": ToCase(developer.id, CaseTab.LOTS),
        "lot": ToCase(lot.id),
        "party": ToParty(builder.id or 0),
    }.items():
        window.go(route)
        yield name, window
    statement = party_statement.as_pdf(desk, builder.id or 0)
    starts: dict[str, Callable[[], object]] = {
        "add-lots": lambda: AddLotsForm(window, desk, developer).start(),
        "make-a-lot": lambda: AttachForm(window, desk, lot).start(),
        **{
            f"lots {text.rstrip('…')}": partial(form, window, desk, developer, chosen[-3:])
            for text, form in ON_LOTS.items()
        },
        "take-a-share": partial(surety_forms.take_share, window, desk, lot),
        "complete": partial(complete_case, window, desk, completing.of_office(desk)[0].case),
        "merge": lambda: forms.MergeForm(window, desk, builder).start(),
        "undo-merge": partial(forms.undo_merge, window, desk, builder),
        "contact": partial(forms.edit_contact, window, desk, builder),
        "statement": lambda: PdfDialog(window, "Statement", statement).open(),
    }
    for name, start in starts.items():
        yield from dialog_of(f"form-{name}", start, window)
