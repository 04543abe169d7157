"""Opening the right form for each kind of event."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from erosiondesk.gui.widgets import messages
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.violations import is_unpermitted_work
from erosiondesk.law.explain.next_steps import to_settle
from erosiondesk.office.cases import cases
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Entry

if TYPE_CHECKING:
    from erosiondesk.gui.recording.event_form import EventForm


def record_event(
    desk: Desk,
    case_id: int,
    kind: type[ev.Event],
    parent: QWidget,
    correcting: Entry | None = None,
    prepare: Callable[["EventForm"], object] = lambda form: None,
) -> None:
    """Open the form that records or corrects that kind. The forms are imported on first use.

    `prepare` can fill in an event's form before it shows. It is not called for money or a log.
    """
    from erosiondesk.gui.money.steps import STEPS
    from erosiondesk.gui.recording.event_form import EventForm
    from erosiondesk.gui.recording.follow_ups import offer_a_follow_up
    from erosiondesk.gui.recording.log_form import LogForm
    from erosiondesk.gui.recording.permit_forms import CompletionForm, ExtensionForm, SiteChangeForm
    from erosiondesk.gui.recording.violation_form import ViolationForm
    from erosiondesk.gui.recording.visit_form import VisitForm

    if kind in STEPS:
        STEPS[kind](parent, desk, cases.get(desk, case_id))
    elif kind is ev.SelfInspection and not correcting:
        LogForm(parent, desk, cases.get(desk, case_id)).start()
    else:
        special_forms: dict[type[ev.Event], type[EventForm]] = {
            ev.VillageInspection: VisitForm,
            ev.Violation: ViolationForm,
            ev.ApplicationComplete: CompletionForm,
            ev.SiteChanged: SiteChangeForm,
            ev.PermitExtended: ExtensionForm,
        }
        form = special_forms.get(kind, EventForm)(parent, desk, case_id, kind, correcting)
        form.unpermitted_work_recorded.connect(
            partial(_offer_violation, desk, case_id, parent.window())
        )
        if isinstance(form, VisitForm):
            form.sediment_found.connect(partial(_offer_cleanup, desk, case_id, parent.window()))
        if kind is ev.Closed and not correcting:
            account = form.case.assessment.result.account(desk.today)
            if steps := to_settle(account):
                form.add_secondary_button(f"{steps[0].action}…", form.discard)
                form.other_button.clicked.connect(
                    lambda: record_event(desk, case_id, steps[0], parent)
                )
        if not correcting:
            offer_a_follow_up(form, partial(_record_next, desk, case_id, parent.window()))
        prepare(form)
        form.start()


def _record_next(desk: Desk, case_id: int, window: QWidget, kind: type[ev.Event]) -> None:
    """The form starts with the date of the entry that was just made, which may be long past."""
    from erosiondesk.gui.money.payment_form import PaymentForm

    case = cases.get(desk, case_id)
    date = {"on": max(case.entries, key=lambda entry: entry.event.order).event.on}
    if kind is ev.FeePaid:
        payment = PaymentForm(window, desk, case)
        payment.panel.fields.fill(date)
        payment.start()
    else:
        record_event(desk, case_id, kind, window, prepare=lambda form: form.fields.fill(date))


def _offer_violation(desk: Desk, case_id: int, window: QWidget) -> None:
    if any(is_unpermitted_work(event, desk.rules) for event in cases.get(desk, case_id).events):
        return
    question = "Work began without a permit. Record a violation on this case?"
    record = partial(_record_next, desk, case_id, window, ev.Violation)
    messages.ask(window, question, "Record a violation", "Not now", record)


def _offer_cleanup(desk: Desk, case_id: int, window: QWidget) -> None:
    question = "Sediment left the site. Record it, so that the deadline to clean it up starts?"
    record = partial(_record_next, desk, case_id, window, ev.SedimentFound)
    messages.ask(window, question, "Record the sediment", "Not now", record)
