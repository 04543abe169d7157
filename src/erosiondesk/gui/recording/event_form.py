"""The forms that record, correct or void an event, with a preview of its consequences."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from msgspec import NODEFAULT
from msgspec.structs import fields, replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import Choice, DateEdit
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.recording.concerns_editor import ConcernsEditor
from erosiondesk.gui.recording.following import FollowingFields
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.labels import Banner, label, what_follows_text
from erosiondesk.law import events as ev
from erosiondesk.law import own_values
from erosiondesk.law.events.named_parties import names_in
from erosiondesk.law.events.references import PLACE
from erosiondesk.law.explain.assessment_diff import Consequence
from erosiondesk.law.rules import facts
from erosiondesk.office.cases import cases, reviews, suggestions, timeline
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Entry
from erosiondesk.office.letters import outbox, outdated
from erosiondesk.office.letters.kinds import sent_after
from erosiondesk.problems import Problem, Refused, refuse_if_any

_IRREGULAR = "Record as irregular"
_REASON = FieldSpec("Why", hint="Kept with the original, which stays visible", required=True)
IRREGULAR_REASON = FieldSpec(
    "If it really happened this way, say why", hint="It will stay marked irregular"
)


def what_follows(consequences: Sequence[Consequence], if_none: str = "") -> tuple[str, Tone]:
    """The text and tone of a banner that lists the consequences, or else shows `if_none`."""
    is_serious = any(consequence.is_serious for consequence in consequences)
    return what_follows_text(consequences) or if_none, Tone.DANGER if is_serious else Tone.INFO


class EventForm(FormDialog):
    """The form that records or corrects an event, built from the fields of its kind."""

    help_topic = HelpTopic.CASE

    #: Emitted after a start of work is recorded as irregular.
    unpermitted_work_recorded = Signal()

    form_width = 580

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        case_id: int,
        kind: type[ev.Event],
        correcting: Entry | None = None,
    ) -> None:
        self.desk = desk
        self.kind = kind
        self.entry = correcting
        self.case = cases.get(desk, case_id)
        heading = f"Correct “{kind.label}”" if correcting else kind.action
        super().__init__(parent, heading, self.case.title, width=self.form_width)
        self.fields = self.add_fields()
        self._add_event_fields()
        self.follows = Banner()
        self.objection = Banner()
        self.reasons = FieldSet()
        for part in (self.follows, self.objection, self.reasons):
            self.aside.addWidget(part)
        self.aside.addStretch()
        self.reasons.add("irregular_because", IRREGULAR_REASON)
        if correcting:
            self.reasons.add("reason", _REASON)
            self.fields.fill(correcting.event)
            self.fields.fill({each.id: each.value for each in correcting.event.own})
            self.reasons.fill({"irregular_because": correcting.irregular_because})
        else:
            self.fields.fill(
                {f.name: f.default for f in fields(kind) if f.default is not NODEFAULT}
            )
            self._suggest(suggestions.values(desk, self.case, kind))
        original = correcting.event if correcting else None
        self._following = FollowingFields(self.fields, self.case, kind, original)
        self._is_following = False
        self._placed_on: date | None = None
        self._refusals: tuple[Problem, ...] = ()
        self._tried_to_save = False
        self.save_button.setText(_IRREGULAR)  # The buttons must not move when it comes to that.
        self.save_button.setMinimumWidth(self.save_button.sizeHint().width())

    def _suggest(self, values: dict[str, Any]) -> None:
        """A required choice that is suggested as None starts unanswered."""
        for name, spec in ev.own_specs(self.kind).items():
            if spec.required and spec.choices and values.get(name, "") is None:
                editor = self.fields.editor(name)
                assert isinstance(editor, Choice)
                editor.offer([(None, "Choose one"), *spec.choices.items()])
        self.fields.fill(values)

    def follow_input(self) -> None:
        if self._is_following:
            return  # The form itself is filling in a field.
        self._is_following = True
        try:
            if day := self.fields.read()[0].get("on"):
                self.follow_date(day)
        finally:
            self._is_following = False
        values, problems = self.fields.read()
        if problems or self.open_questions():
            self._show_preview(timeline.Preview(self.case))
        else:
            self._preview(self.event_from(values))
        self.reasons.set_shown("irregular_because", bool(self._refusals))
        verb = "Save the correction" if self.entry else "Record"
        self.save_button.setText(_IRREGULAR if self._refusals else verb)

    def follow_date(self, day: date) -> None:
        """Update the fields that depend on the date, or on what the event concerns."""
        for editor in self.fields.findChildren(DateEdit):
            editor.ahead_of = day
        self._following.update(day)
        if self.kind is ev.Approved:
            under_review = reviews.round_on(self.desk, self.case, day)
            self.fields.set_shown("despite", bool(under_review and under_review.unmet))
        if self.entry and isinstance(place := self.fields.editor("moved_to"), Choice):
            places = suggestions.places(self.case, replace(self.entry.event, on=day))
            current = self.entry.event.moved_to
            chosen = place.value() if day == self._placed_on else current
            place.offer((places or {current: ""}).items())
            place.set_value(chosen)
            self._placed_on = day
            self.fields.set_shown("moved_to", bool(places))

    def check_fields(self) -> None:
        refuse_if_any(self.open_questions())
        super().check_fields()
        refuse_if_any(
            Problem(f"“{fact.title}” is required.", fact.id)
            for fact in facts.own_facts(self.case.rules.pack, self.kind.kind)
            if fact.required and self.fields.value(fact.id) in (None, "")
        )

    def open_questions(self) -> list[Problem]:
        """What the clerk must answer before the event can be previewed or saved."""
        if self._following.awaits_a_choice:
            return [Problem("Choose what this concerns.", "concerns")]
        return []

    def save(self) -> None:
        event = self.event_from(self.fields.values())
        reasons = self.reasons.values()
        try:
            if self.entry:
                timeline.correct(self.desk, self.case, self.entry.id, event, **reasons)
            else:
                timeline.record(self.desk, self.case, event, **reasons)
        except timeline.Irregular as refusal:
            self._tried_to_save = True
            self.follow_input()
            advice = "Fix the problem shown in red, or give a reason to record it anyway."
            raise Refused(Problem(advice, "irregular_because")) from refusal
        self.accept()
        if isinstance(event, ev.WorkStarted) and self._refusals and not self.entry:
            self.unpermitted_work_recorded.emit()

    def add_own_fields(self) -> None:
        """Add the fields specific to this kind of event. Override it for a custom layout."""
        specs = self.case.rules.pack.specs_of(self.kind, None if self.entry else self.desk.today)
        if self.kind is ev.PermitIssued:
            self._fit_to_the_term(specs)
        for name, choices in suggestions.choices(self.desk, self.case, self.kind).items():
            specs[name] = replace(specs[name], field_type=FieldType.CHOICE, choices=choices)
        if "concerns" in specs:
            self.add_concerns_field()
            del specs["concerns"]
        if self.kind is ev.Citation and any(
            names_in(e) for e in self.case.events if isinstance(e, ev.Violation)
        ):
            specs["to"] = replace(specs["to"], label="Defendant", required=True)
        if self.kind is ev.BillSent and not self.entry:
            del specs["amount"]
        specs = {name: specs[name] for name in ("to", "also_to") if name in specs} | specs
        if len(specs) > 2:
            self.fields.add_compactly(specs, self.desk)
        else:
            self.fields.add_all(specs, self.desk)

    def _fit_to_the_term(self, specs: dict[str, FieldSpec]) -> None:
        """Ask only for the dates that the rule on a permit's term uses."""
        term = self.case.rules.term(self.entry.event.on if self.entry else self.desk.today)
        if term and term.due_field:
            specs["expires_on"] = replace(specs["expires_on"], required=True)
        else:
            del specs["expires_on"]
        if term and term.own_term_only:
            del specs["authorization_ends"]

    def add_concerns_field(self) -> None:
        spec = specs_of(self.kind)["concerns"]
        self.fields.add("concerns", spec, editor=ConcernsEditor(spec))

    def _add_event_fields(self) -> None:
        specs = specs_of(self.kind)
        if "on" in specs:
            self.fields.add("on", replace(specs["on"], label=self.kind.date_label), self.desk)
        if self.kind.timed:
            self.fields.add("at", specs["at"], beside=True)
        self.add_own_fields()
        pack = self.case.rules.pack
        self.fields.add_compactly(facts.own_specs(pack, self.kind.kind), self.desk)
        has_letter = any(not each.offered_after for each in sent_after(self.kind, pack))
        if has_letter:
            self.fields.add("message", specs["message"])
        if self.kind is not ev.Note:
            self.fields.add("remarks", specs["remarks"], beside=has_letter)
        if self.entry:
            self.fields.add("moved_to", FieldSpec(PLACE, FieldType.LIST), editor=Choice())
            self.fields.set_shown("moved_to", False)
        if self.kind is ev.PermitIssued:
            count = len(self.desk.rules.permit_conditions(self.desk.today, self.desk.today))
            conditions = formatting.counted(count, "standard condition")
            self.body.addWidget(
                label(f"The ordinance's {conditions} apply too; see Details.", "muted")
            )

    def event_from(self, values: dict[str, Any]) -> ev.Event:
        """The event that these values describe. A value of None takes the field's default."""
        defaults = {field.name: field.default for field in fields(self.kind)}
        own = facts.own_values_in(self.case.rules.pack, values)
        values = {
            name: defaults[name] if value is None else value
            for name, value in values.items()
            if name in defaults
        }
        values["own"] = own_values.updated(self.entry.event.own if self.entry else (), own)
        return replace(self.entry.event, **values) if self.entry else self.kind(**values)

    def _preview(self, event: ev.Event) -> None:
        if problems := list(timeline.problems(event, self.desk.today)):
            self._show_preview(
                timeline.Preview(self.case, warnings=[str(problem) for problem in problems])
            )
        else:
            preview = timeline.preview(self.desk, self.case, event, self.entry)
            letters = list(outbox.dropped_by(self.desk, self.case, preview.after))
            if self.entry or isinstance(event, outdated.DECIDES_A_PERMIT):
                letters += outdated.affected(self.desk, self.case, preview.after)
            self._show_preview(preview, letters)

    def _show_preview(self, preview: timeline.Preview, letters: Iterable[str] = ()) -> None:
        # Do not object to a blank field until the user has tried to save.
        values = self.fields.read()[0]
        blank = {
            name
            for name, value in values.items()
            if value in (None, "") and not self._tried_to_save
        }
        self._refusals = tuple(p for p in preview.refusals if p.field not in blank)
        if_none = "No deadlines change." if self.entry and not preview.warnings else ""
        self.follows.show_text(*what_follows(preview.consequences, if_none))
        objections = "\n\n".join([*map(str, self._refusals), *preview.warnings, *letters])
        self.objection.show_text(objections, Tone.DANGER if self._refusals else Tone.WARNING)


class VoidForm(FormDialog):
    """The form that voids a timeline entry, with a reason."""

    help_topic = HelpTopic.CASE

    def __init__(self, parent: QWidget, desk: Desk, case_id: int, entry: Entry) -> None:
        self.desk = desk
        self.entry = entry
        self.case = cases.get(desk, case_id)
        event = entry.event
        intro = (
            f"{self.case.title}\nDated {formatting.full_date(event.when)}. It will no longer count."
        )
        super().__init__(parent, f"Void “{event.label}”", intro, "Void it", 580)
        self.follows = Banner()
        self.body.addWidget(self.follows)
        preview = timeline.preview(desk, self.case, None, entry)
        self.follows.show_text(*what_follows(preview.consequences, "No deadlines change."))
        letters = Banner()
        self.body.addWidget(letters)
        letters.show_text("\n\n".join(outdated.affected(desk, self.case, preview.after)))
        self.fields = self.add_fields()
        self.fields.add("reason", _REASON)
        self.body.addStretch()

    def save(self) -> None:
        timeline.void(self.desk, self.case, self.entry.id, **self.fields.values())
        self.accept()
