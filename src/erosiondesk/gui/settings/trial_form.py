"""Trying an amendment on a made-up case, before it is saved."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.forms.form_dialog import FormDialog
from erosiondesk.gui.help.topics import HelpTopic
from erosiondesk.gui.widgets.line_list import Line, LineList, sectioned
from erosiondesk.law import events as ev
from erosiondesk.law import own_values
from erosiondesk.law.explain import trial
from erosiondesk.law.explain.actions import blank_event
from erosiondesk.law.packs.validation import conditions_of
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.applicability import facts_asked
from erosiondesk.law.rules.conditions import AREA, condition_of
from erosiondesk.law.site import Site
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import Settings

_INTRO = "Everything happens at noon on one day. Nothing here is saved."


class TrialForm(FormDialog):
    """Shows what the rules make of a sample case, as they are now and as amended."""

    help_topic = HelpTopic.RULES

    asks_before_closing = False

    def __init__(
        self, parent: QWidget, desk: Desk, amended: Settings, kinds: Sequence[str], day: date
    ) -> None:
        """The sample case gets an event of each of `kinds`, beside its usual ones."""
        super().__init__(parent, "Try it on a sample case", _INTRO, "Back to the rule", 1000)
        self._settings = desk.settings, amended
        self._pack = pack = amended.pack
        self.cancel_button.hide()
        first, *rest = trial.USUAL_STEPS
        named = [pack.kinds[name] for name in kinds if name in pack.kinds]
        added = [k for k in named if k not in trial.USUAL_STEPS and (k.action or k is ev.Rain)]
        own = [kind for kind in added if issubclass(kind, ev.OwnStep)]
        self._kinds = [first, *own, *rest, *(kind for kind in added if kind not in own)]
        self.fields = FieldSet()
        self.fields.add("on", FieldSpec("The day", FieldType.DATE, required=True), desk)
        self.fields.fill({"on": day})
        self.fields.add_compactly(self._facts_that_matter(), desk, short=30)
        self._results = LineList()
        self._results.setAccessibleName("What follows")
        self._results.setMinimumHeight(330)
        row = QHBoxLayout()
        row.addWidget(self.fields, 4, Qt.AlignmentFlag.AlignTop)
        row.addWidget(self._results, 5)
        self.body.addLayout(row)

    def _facts_that_matter(self) -> dict[str, FieldSpec]:
        """Those of the rules that differ, and for a change in who needs a permit, all that bear."""
        old, new = (each.pack for each in self._settings)
        changed = set(old.rules) ^ set(new.rules)
        conditions = (condition_of(x) for rule in changed for x in conditions_of(rule).values())
        names = {AREA, *(fact for condition in conditions for fact in condition.facts)}
        names.update(each.period_fact for each in new.clock if each in changed)
        if (old.trigger, old.exemption) != (new.trigger, new.exemption):
            names.update(facts_asked(new))
        specs = facts.site_specs(new) | facts.of_events(new, [kind.kind for kind in self._kinds])
        return {
            name: replace(spec, required=False) for name, spec in specs.items() if name in names
        }

    def follow_input(self) -> None:
        values, problems = self.fields.read()
        if problems:
            return
        site = facts.site_with(
            Site(),
            self._pack,
            {k: v for k, v in values.items() if k in facts.site_specs(self._pack)},
        )
        events = [self._event(kind, values) for kind in self._kinds]
        before, after = (
            trial.results(each.rules, each.fee_schedules, site, events, values["on"])
            for each in self._settings
        )
        changed = [
            Line(
                name, detail=f"Amended: {after.get(name, 'None')}\nNow: {before.get(name, 'None')}"
            )
            for name in after | before
            if before.get(name) != after.get(name)
        ]
        same = [Line(name, detail=text) for name, text in after.items() if before.get(name) == text]
        nothing = [Line("Nothing, on these facts.")]
        self._results.show_lines(sectioned({"What changes": changed or nothing, "The same": same}))

    def _event(self, kind: type[ev.Event], values: dict[str, Any]) -> ev.Event:
        prefix = f"{kind.kind}."
        given = {
            k.removeprefix(prefix): v
            for k, v in values.items()
            if k.startswith(prefix) and v is not None
        }
        about = {k: values[k] for k in facts.own_specs(self._pack, kind.kind) if k in values}
        own = own_values.updated((), facts.own_values_in(self._pack, about))
        return replace(blank_event(kind, values["on"], 0), **given, own=own)

    def check_fields(self) -> None:
        """Nothing is saved, so nothing is checked."""

    def save(self) -> None:
        self.accept()
