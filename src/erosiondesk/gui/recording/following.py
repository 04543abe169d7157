"""The parts of an event's form that follow from its date and from what it concerns."""

from datetime import date
from functools import partial
from typing import Any

from erosiondesk.fields import FieldType
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.recording.concerns_editor import ConcernsEditor
from erosiondesk.law import events as ev
from erosiondesk.law.events.named_parties import party_fields
from erosiondesk.law.events.references import name_of, names_of, reference_of
from erosiondesk.law.explain.actions import blank_event, candidates_for
from erosiondesk.office.cases import suggestions
from erosiondesk.office.core.records import Case


class FollowingFields:
    """Keeps the candidates and the suggested values up to date, without undoing what was typed."""

    def __init__(
        self, fields: FieldSet, case: Case, kind: type[ev.Event], original: ev.Event | None
    ) -> None:
        """`original` is the event that is being corrected, if any."""
        self._fields = fields
        self._case = case
        self._kind = kind
        self._original = original
        self._reference = reference_of(kind)
        editor = fields.editor("concerns") if self._reference else None
        self._editor = editor if isinstance(editor, ConcernsEditor) else None
        self._day: date | None = None
        self._picked: tuple[int, ...] = ()
        self._suggested: dict[str, Any] = {}
        #: The fields that the clerk has filled in, even if a suggestion has since come to agree.
        self._typed: set[str] = set()
        if original:
            self._offer(original.on)
            fields.fill({"concerns": original.concerns})
            self._suggested = self._suggestions(original.on)

    def update(self, day: date) -> None:
        if day != self._day:
            self._offer(day)
        self._show_replaced_field()
        values = self._fields.read()[0]
        suggested = self._suggestions(day)
        for name in suggested | self._suggested:
            was, now = self._suggested.get(name) or None, suggested.get(name) or None
            if name not in values:
                continue
            if (value := values[name] or None) not in (was, now):
                self._typed.add(name)
            elif not (value or was):
                self._typed.discard(name)
            if was != now and name not in self._typed:
                self._fields.fill({name: now})
        self._suggested = suggested

    @property
    def awaits_a_choice(self) -> bool:
        """Whether there are candidates and none is chosen. An old entry may go on not saying."""
        if not (self._editor and self._reference and self._editor.names):
            return False
        is_optional = self._reference.default == "none" or (
            self._original is not None and not self._original.concerns
        )
        return not (self._editor.is_answered or is_optional)

    def _offer(self, day: date) -> None:
        self._day = day
        if not self._editor:
            return
        case = self._case
        event = blank_event(self._kind, day, case.next_order)
        if self._original:
            event = blank_event(self._kind, day, self._original.order, self._original.moved_to)
        candidates = candidates_for(case.assessment.result, event)
        names = {each.order: name_of(each) for each in candidates}
        for order in self._original.concerns if self._original else ():
            names.setdefault(order, names_of([order], case.by_order))
        is_untouched = self._editor.value() == self._picked and not self._original
        self._editor.offer(names)
        self._fields.set_shown("concerns", bool(names))
        if is_untouched:
            likely = suggestions.likely_subjects(case, event, candidates)
            self._picked = tuple(each.order for each in likely)
            self._editor.set_value(self._picked)

    def _show_replaced_field(self) -> None:
        """Show the field that says in words what it concerns, where nothing can be picked."""
        if not (self._editor and self._reference and (name := self._reference.replaces)):
            return
        editor = self._editor
        is_in_use = bool(self._original and self._original.value_of(name))
        can_stand_in = ev.own_specs(self._kind)[name].field_type is FieldType.CHOICE
        is_needed = can_stand_in and (editor.is_answered or not editor.names)
        self._fields.set_shown(name, (is_in_use or is_needed) and not editor.value())

    def _suggestions(self, day: date) -> dict[str, Any]:
        known = self._case.by_order
        orders = self._editor.value() if self._editor else ()
        concerned = [known[order] for order in orders if order in known]
        if self.awaits_a_choice:
            return {}
        values_on = partial(
            suggestions.dependent_values, self._case, self._kind, concerned=concerned
        )
        if not self._original:
            return values_on(day)
        # Correcting an entry's date never changes whom it names.
        as_entered = values_on(self._original.on).items()
        return values_on(day) | {k: v for k, v in as_entered if k in party_fields(self._kind)}
