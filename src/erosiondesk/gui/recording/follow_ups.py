"""The second button of an event's form, which records it and goes on to what usually follows."""

from collections.abc import Callable
from functools import partial

from erosiondesk.gui.recording.event_form import EventForm
from erosiondesk.law import events as ev
from erosiondesk.law.explain.actions import Actions, blank_event
from erosiondesk.law.explain.fitting import in_use
from erosiondesk.office.letters.kinds import sent_after
from erosiondesk.office.money import step_fees


def offer_a_follow_up(form: EventForm, record: Callable[[type[ev.Event]], object]) -> None:
    """Enforcement has none: each of its papers is read before it goes."""
    desk, case, kind = form.desk, form.case, form.kind
    if issubclass(kind, ev.EnforcementEvent):
        return
    event = blank_event(kind, desk.today, case.next_order)
    after = case.with_event(event.order, event)
    fees = step_fees.changes(desk.settings, case, after, event.order).to_charge
    if kind is ev.Approved and not Actions(after.assessment.result, desk.now).why_not(
        ev.PermitIssued
    ):
        form.add_follow_up("Record, then issue the permit…", partial(record, ev.PermitIssued))
    elif kind is ev.SiteInactive and ev.GroundIdle in in_use(case.rules.pack):
        form.add_follow_up("Record, then the bare ground…", partial(record, ev.GroundIdle))
    elif any(fee.quote.total for fee in fees):
        form.add_follow_up("Record, then take the payment…", partial(record, ev.FeePaid))
    elif sent_after(kind, case.rules.pack):
        form.add_print_button("Record and print…")
