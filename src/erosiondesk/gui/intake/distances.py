"""Offering the map's measurement for a fact that is a distance. It is never filled in unasked."""

from decimal import Decimal
from functools import partial

from erosiondesk.gui.forms.editors import TextEdit
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.widgets import messages
from erosiondesk.gui.widgets.background import in_background
from erosiondesk.gui.widgets.labels import link_button
from erosiondesk.law.rules.facts import own_facts
from erosiondesk.law.rules.pack import Fact
from erosiondesk.office.core.desk import Desk
from erosiondesk.spreadsheets.values import split_list


def offer_distances(desk: Desk, fields: FieldSet, parcels: TextEdit) -> None:
    """Put a link under each of those fields that the map can measure, from those parcels."""
    for fact in own_facts(desk.rules.pack):
        if fact.measured_to and fact.id in fields:
            button = link_button("Measure it on the map…")
            button.setAccessibleName(f"Measure {fact.title}")
            button.clicked.connect(partial(_measure, desk, fields, fact, parcels))
            fields.add_beneath(fact.id, button)


def _measure(desk: Desk, fields: FieldSet, fact: Fact, parcels: TextEdit) -> None:
    from erosiondesk.office.mapping import surroundings  # deferred: it loads shapely

    def offer(found: tuple[Decimal, str]) -> None:
        feet, question = found
        use = partial(fields.editor(fact.id).set_value, feet)
        messages.ask(fields.window(), question, f"Use {feet:,} ft", "Not now", use)

    numbers = split_list(parcels.value())
    in_background(
        fields,
        "Measuring…",
        lambda _: surroundings.measured(desk, numbers, fact.measured_to),
        offer,
    )
