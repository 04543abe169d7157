"""The self-test's views of the forms that set up and amend an ordinance."""

from functools import partial

from erosiondesk.gui.self_test.visiting import Views, dialog_of, form_starter
from erosiondesk.gui.settings.citations import CitationsForm
from erosiondesk.gui.settings.rule_forms import AmendForm, ExportPackForm
from erosiondesk.gui.settings.trial_form import TrialForm
from erosiondesk.gui.shell.window import Window
from erosiondesk.law.packs.amendments import NEW_RULES


def rules(window: Window) -> Views:
    desk = window.desk
    pack = desk.rules.pack
    clock = next((each for each in pack.clock if each.id.startswith("own_")), pack.clock[0])

    form = partial(form_starter, window)

    starts = {
        "amend": form(AmendForm, "clock", clock),
        "add-rule": form(AmendForm, *NEW_RULES["A waiting period between two events"]),
        "add-fact": form(AmendForm, *NEW_RULES["A fact about a site or an event"]),
        "add-gate": form(AmendForm, *NEW_RULES["A requirement before a step"]),
        "trial": form(TrialForm, desk.settings, clock.starts_with, desk.today),
        "citations": form(CitationsForm),
        "export-pack": form(ExportPackForm),
    }
    for name, start in starts.items():
        yield from dialog_of(f"form-{name}", start, window)
