"""The forms that mark an application complete, extend a permit, and change a site's facts."""

from datetime import date, timedelta
from typing import Any

from PySide6.QtWidgets import QVBoxLayout

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.editors import Choice, CompoundEditor
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.gui.recording.event_form import EventForm
from erosiondesk.gui.theme import Tone
from erosiondesk.gui.widgets.labels import label
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import MOST_DAYS
from erosiondesk.law.explain.actions import Actions
from erosiondesk.law.rules.applicability import facts_in_use
from erosiondesk.law.rules.facts import site_values, site_with
from erosiondesk.law.rules.pack import Pack
from erosiondesk.law.site import Site
from erosiondesk.law.status import Status
from erosiondesk.office.money import schedules
from erosiondesk.problems import Problem

_IS_NEW = FieldSpec("This case already has a decision. What is complete now?", FieldType.LIST)
_THROUGH = FieldSpec("Or the new last day", FieldType.DATE, upcoming=True)
_ANSWERS = (
    (None, "Choose one"),
    (True, "A new application, with its own fee and review"),
    (False, "The same application"),
)


class CompletionForm(EventForm):
    """Marks an application complete. After a decision, it asks whether this is a new one."""

    def add_own_fields(self) -> None:
        self._answer = Choice()
        self._answer.offer(_ANSWERS)
        self.fields.add("is_new", _IS_NEW, editor=self._answer)
        self._asked_for: date | None = None
        self._suggested: bool | None = False

    def follow_date(self, day: date) -> None:
        super().follow_date(day)
        if day == self._asked_for:
            return
        self._asked_for = day
        others = self.case.with_event(self.entry.event.order, None) if self.entry else self.case
        result = others.assessment.result
        is_unclear = Actions(result, day).may_be_new_application()
        self.fields.set_shown("is_new", is_unclear)
        is_chosen = self._answer.value() != self._suggested
        if not (self.entry or (is_chosen and is_unclear)):
            is_resubmittal = result.summary_on(day).application is Status.DISAPPROVED
            self._suggested = None if is_unclear and not is_resubmittal else False
            self._answer.set_value(self._suggested)

    def open_questions(self) -> list[Problem]:
        if self._answer.value() is None:
            return [Problem("Say whether this is a new application.", "is_new")]
        return []


class ExtensionForm(EventForm):
    """Extends a permit by a number of days, or to a date. Each follows the other."""

    def add_own_fields(self) -> None:
        specs = ev.own_specs(self.kind)
        self.add_concerns_field()
        self.fields.add("days", specs["days"])
        self.fields.add("through", _THROUGH, self.desk, beside=True)
        self.fields.add("conditions", specs["conditions"])
        self._expires: date | None = None
        self._days: int | None = None
        self._through: date | None = None
        self._is_to_a_date = False

    def follow_date(self, day: date) -> None:
        super().follow_date(day)
        others = self.case.with_event(self.entry.event.order, None) if self.entry else self.case
        expires = others.assessment.result.summary_on(day).expires
        present = f"Its last day is now {formatting.full_date(expires)}." if expires else ""
        self.notice.show_text(present, Tone.NEUTRAL)
        self.fields.editor("through").setEnabled(bool(expires))
        values = self.fields.read()[0]
        days, through = values.get("days"), values.get("through", self._through)
        if (days, through) != (self._days, self._through):
            self._is_to_a_date = through != self._through  # The other follows what was typed last.
        if expires and self._is_to_a_date:
            if through and (through, expires) != (self._through, self._expires):
                days = (through - expires).days if through > expires else None
                self.fields.fill({"days": days})
        elif (days, expires) != (self._days, self._expires):
            through = expires + timedelta(days) if expires and days and days < MOST_DAYS else None
            self.fields.fill({"through": through})
        self._days, self._through, self._expires = days, through, expires

    def open_questions(self) -> list[Problem]:
        if self._through and self._expires and self._through <= self._expires:
            return [Problem("That is not after its present last day.", "through")]
        return super().open_questions()


class _FactsEditor(CompoundEditor):
    """A site's facts. Its value is those that differ from `site`."""

    def __init__(self, site: Site, names: list[str], pack: Pack) -> None:
        super().__init__()
        self._site = site
        self._pack = pack
        self.fields = FieldSet()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.fields)
        specs = {fact.id: fact.spec for fact in pack.fact} | specs_of(Site)
        flags = [name for name in names if specs[name].field_type is FieldType.FLAG]
        for group, across in (([n for n in names if n not in flags], 3), (flags, 2)):
            for number, name in enumerate(group):
                self.fields.add(name, specs[name], beside=number % across > 0)
        self.fields.fill(site_values(site))

    def value(self) -> tuple[ev.ChangedFact, ...]:
        changed = site_with(self._site, self._pack, self.fields.read()[0])
        return tuple(ev.ChangedFact.between(self._site, changed))

    def start_from(self, site: Site) -> None:
        """Show other facts, and keep any that the clerk has changed."""
        if site != self._site:
            changed, self._site = self.value(), site
            self.fields.fill(site_values(site))
            self.set_value(changed)

    def set_value(self, value: Any) -> None:
        self.fields.fill({fact.name: fact.site.value_of(fact.name) for fact in value})


class SiteChangeForm(EventForm):
    """The form for facts that changed on a date. A mistake is corrected under Edit details."""

    form_width = 720

    def add_own_fields(self) -> None:
        case, site = self.case, self.case.site
        self._others = case
        names = facts_in_use(case.rules.pack, schedules.facts_used(self.desk.settings))
        if self.entry and isinstance(change := self.entry.event, ev.SiteChanged):
            self._others = case.with_event(change.order, None)
            site = self._others.site_on(change.on)
            names = list(dict.fromkeys([*names, *(fact.name for fact in change.facts)]))
        spec = ev.own_specs(self.kind)["facts"]
        self._facts = _FactsEditor(site, names, case.rules.pack)
        self.fields.add("facts", spec, editor=self._facts, captioned=False)
        advice = "If a fact was entered wrong to begin with, correct it under Edit details instead."
        self.body.addWidget(label(advice, "muted"))

    def follow_date(self, day: date) -> None:
        super().follow_date(day)
        self._facts.start_from(self._others.site_on(day))
