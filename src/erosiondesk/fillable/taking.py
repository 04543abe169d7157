"""Saving a filled-in form with no window to review it in."""

from msgspec import Struct

from erosiondesk.fillable import entries, questions
from erosiondesk.fillable.reading import FilledForm
from erosiondesk.law import events as ev
from erosiondesk.office.cases import applications, cases, timeline
from erosiondesk.office.cases.applications import Application
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.inbox import filing
from erosiondesk.office.inbox.filing import Arrival
from erosiondesk.problems import Refused


class Taken(Struct, frozen=True):
    case: Case
    is_new: bool
    notes: list[str]


def case_of(desk: Desk, form: FilledForm) -> Case | None:
    """The case that a form was made for, if it is this village's."""
    is_ours = keys.key(form.identity.village) == keys.key(desk.settings.village.name)
    return cases.by_number(desk, form.identity.number) if is_ours and form.identity.number else None


def why_no_case(form: FilledForm) -> str:
    named = f"{form.identity.number} of the {form.identity.village}"
    return f"{form.file_name} is for {named}, which is not a case here."


def take(desk: Desk, arrival: Arrival, form: FilledForm) -> Taken:
    """An application comes in as received. What could not be read goes in a note on the case.

    Any other form is refused unless all of it was read, since its dates decide deadlines.
    """
    if not form.has_fields:
        raise Refused(
            f"{form.file_name} has no fields: it is a scan, or was printed to PDF. "
            "Drop it on the window, and type in what it says."
        )
    with desk.change("Take a filled-in form"):
        if form.identity.form == questions.APPLICATION:
            return _take_application(desk, arrival, form)
        if not (case := case_of(desk, form)):
            raise Refused(why_no_case(form))
        is_visit = form.identity.form == questions.FIELD_SHEET
        if notes := [*form.notes, *(entries.findings(form.answers)[1] if is_visit else ())]:
            raise Refused(*notes, f"Drop {form.file_name} on the window to correct that.")
        differences = list(entries.permittee_differences(form.answers, case))
        if not is_visit:
            events = entries.permittee_events(form.answers, case, form.received)
        else:
            visit = entries.visit(form)
            known = (e for e in case.events if isinstance(e, ev.VillageInspection))
            is_known = any((e.when, e.inspector) == (visit.when, visit.inspector) for e in known)
            events = [] if is_known else [visit]
        record_all(desk, case.id, events)
        filed = filing.file(desk, case.id, [arrival])
        return Taken(case, bool(events), [*differences, *filed.notes])


def record_all(
    desk: Desk, case_id: int, events: list[ev.Event], irregular_because: str = ""
) -> None:
    with desk.change("Take a filled-in form"):
        for event in events:
            timeline.record(desk, cases.get(desk, case_id), event, irregular_because)


def _take_application(desk: Desk, arrival: Arrival, form: FilledForm) -> Taken:
    if case_id := filing.case_with(desk, form.source):
        return Taken(cases.get(desk, case_id), False, [])
    details = entries.details(form.answers, desk.rules.pack)
    notes = [*form.notes, *entries.application_notes(desk, form.answers)]
    notes += [
        f"It may be a duplicate of {x.title}." for x in cases.likely_duplicates(desk, details)
    ]
    case_id = applications.take(desk, details, Application(form.received))
    filed = filing.file(desk, case_id, [arrival])
    if notes:
        record_all(
            desk, case_id, [ev.Note(on=desk.today, text=f"About the form: {' '.join(notes)}")]
        )
    return Taken(cases.get(desk, case_id), True, [*notes, *filed.notes])
