"""The letters about applications, permits and inspections."""

from collections.abc import Callable

from erosiondesk.law import events as ev
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import ENDED, IN_FORCE, Status
from erosiondesk.office.core.officials import INSPECTOR
from erosiondesk.office.letters import recipients
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields import (
    appeals,
    attachments,
    common,
    enforcement,
    money,
    permits,
)
from erosiondesk.office.letters.letter_kind import (
    REVIEWER,
    Enclosure,
    LetterKind,
    PageLayout,
    ReminderSchedule,
)

_PERMIT_HEADING = (common.site, common.applicant, common.issued, common.expires)


def _permit_is_in_force(letter: LetterContext) -> bool:
    return letter.summary.status in IN_FORCE


def _is_about_the_current_permit(letter: LetterContext) -> bool:
    result = letter.case.assessment.result
    is_reversed = letter.summary.status is Status.DISAPPROVED
    return result.permit_on(letter.event_date) is result.permit_on(letter.on) and not is_reversed


def _approval_stands(letter: LetterContext) -> bool:
    appeals = letter.enforcement.appeals.values()
    return not any(each.is_reversed and each.target == letter.about for each in appeals)


def _application_is(*statuses: Status) -> Callable[[LetterContext], bool]:
    """A test that the letter's event is the application's latest step, and left it so."""

    def test(letter: LetterContext) -> bool:
        steps = (e for e in letter.case.assessment.result.events if isinstance(e, ev.ReviewEvent))
        is_latest = [e for e in steps if e.on <= letter.on][-1:] == [letter.about]
        return is_latest and letter.summary.application in statuses

    return test


def _approval_is_news(letter: LetterContext) -> bool:
    """The permit says all that an approval does, except for its remarks."""
    has_remarks = bool(letter.about and letter.about.message) and letter.summary.status in IN_FORCE
    return has_remarks or _application_is(Status.APPROVED)(letter)


def _is_the_latest_visit(letter: LetterContext) -> bool:
    visits = (e for e in letter.case.events if isinstance(e, ev.VillageInspection))
    return letter.about == max(visits, key=ev.chronological) and letter.summary.status not in ENDED


def _is_complete(letter: LetterContext) -> bool:
    """Whether the site has stayed stabilized since, and met the ordinance's standard then."""
    result = letter.case.assessment.result
    work = [e for e in result.events if isinstance(e, ev.WorkStarted | ev.FinalStabilization)]
    step = result.step_of(letter.about.order) if letter.about else None
    is_done = letter.summary.status in (Status.STABILIZED, Status.CLOSED)
    return bool(is_done and step and step.event == work[-1] and not step.refusals)


KINDS = (
    LetterKind(
        id="acknowledgement",
        title="Application received",
        about=(ev.ApplicationReceived, ev.ApplicationComplete),
        is_still_needed=_application_is(Status.INCOMPLETE, Status.UNDER_REVIEW),
        recipient=recipients.permittee,
        cites=(rule_ids.REVIEW_DECISION,),
        fields=(
            permits.first_received,
            permits.completed,
            permits.decision_due,
            permits.entry_for_review,
            money.fees_owed,
        ),
    ),
    LetterKind(
        id="determination",
        title="Determination",
        about=(ev.Determination,),
        is_still_needed=lambda letter: not letter.summary.applied,
        must_state=("verdict",),
        recipient=recipients.permittee,
        cites=(rule_ids.PERMIT_REFERENCE,),
        fields=(permits.verdict, permits.grounds),
    ),
    LetterKind(
        id="information_request",
        title="Request for information",
        about=(ev.InformationRequested,),
        is_still_needed=_application_is(Status.AWAITING_INFORMATION),
        must_state=("needed",),
        signed_by=REVIEWER,
        recipient=recipients.permittee,
        cites=(rule_ids.INFORMATION_REFERENCE, rule_ids.REVIEW_DECISION),
        fields=(permits.plan_reviewed,),
        attachments=attachments.OF_A_REVIEW,
    ),
    LetterKind(
        id="approval",
        title="Approval of the plan",
        about=(ev.Approved,),
        applies=_approval_stands,
        is_still_needed=_approval_is_news,
        signed_by=REVIEWER,
        recipient=recipients.permittee,
        cites=(rule_ids.PERMIT_REFERENCE,),
        fields=(permits.still_needed, permits.plan_reviewed, permits.approval_conditions),
        attachments=attachments.OF_A_REVIEW,
    ),
    LetterKind(
        id="disapproval",
        title="Disapproval of the plan",
        about=(ev.Disapproved,),
        is_still_needed=_application_is(Status.DISAPPROVED),
        must_state=("reasons", "appeal_rights"),
        signed_by=REVIEWER,
        recipient=recipients.permittee,
        cites=(rule_ids.PERMIT_REFERENCE,),
        fields=(appeals.appeal_rights, permits.plan_reviewed),
        attachments=attachments.OF_A_REVIEW,
    ),
    LetterKind(
        id="permit",
        title="Erosion control permit",
        applies=_permit_is_in_force,
        offered_after=(ev.PermitIssued,),
        must_state=("permit_conditions", "expires"),
        signed_by=REVIEWER,
        recipient=recipients.permittee,
        cites=(rule_ids.PERMIT_REFERENCE,),
        fields=(permits.permit_conditions,),
        heading=(*_PERMIT_HEADING, permits.plan, permits.permit_fee, permits.permit_surety),
        layout=PageLayout.PERMIT,
        attachments=(attachments.permittee_form,),
    ),
    LetterKind(
        id="placard",
        title="Site placard",
        applies=_permit_is_in_force,
        offered_after=(ev.PermitIssued, ev.PermitExtended),
        signed_by=REVIEWER,
        recipient=recipients.permittee,
        served="handed",
        cites=(rule_ids.PERMIT_REFERENCE,),
        heading=_PERMIT_HEADING,
        layout=PageLayout.PERMIT_PLACARD,
    ),
    LetterKind(
        id="extension",
        title="Extension of the permit",
        about=(ev.PermitExtended,),
        applies=_is_about_the_current_permit,
        is_still_needed=_permit_is_in_force,
        must_state=("expires",),
        signed_by=REVIEWER,
        recipient=recipients.permittee,
        cites=(rule_ids.PERMIT_EXPIRY,),
        fields=(money.fees_owed,),
    ),
    LetterKind(
        id="extension_refusal",
        title="Refusal of an extension",
        about=(ev.ExtensionRefused,),
        applies=_is_about_the_current_permit,
        is_still_needed=_permit_is_in_force,
        must_state=("reasons", "appeal_rights"),
        signed_by=REVIEWER,
        recipient=recipients.permittee,
        cites=(rule_ids.PERMIT_EXPIRY,),
        fields=(appeals.appeal_rights,),
    ),
    LetterKind(
        id="amendment_permission",
        title="Permission to amend the plan",
        about=(ev.AmendmentPermitted,),
        applies=_is_about_the_current_permit,
        is_still_needed=_permit_is_in_force,
        must_state=("changes",),
        signed_by=REVIEWER,
        recipient=recipients.permittee,
        cites=(rule_ids.PERMIT_REFERENCE,),
    ),
    LetterKind(
        id="amendment_refusal",
        title="Refusal of a plan amendment",
        about=(ev.AmendmentRefused,),
        applies=_is_about_the_current_permit,
        is_still_needed=_permit_is_in_force,
        must_state=("reasons", "appeal_rights"),
        signed_by=REVIEWER,
        recipient=recipients.permittee,
        cites=(rule_ids.PERMIT_REFERENCE,),
        fields=(
            permits.amendment,
            appeals.appeal_rights,
        ),
    ),
    LetterKind(
        id="expiry_reminder",
        title="Permit expiration reminder",
        applies=_permit_is_in_force,
        reminder=ReminderSchedule(rule_ids.PERMIT_EXPIRY, days_ahead=30, date_field="expires"),
        fields=(permits.last_day_to_ask,),
        must_state=("expires",),
        recipient=recipients.permittee,
        cites=(rule_ids.PERMIT_EXPIRY,),
    ),
    LetterKind(
        id="field_sheet",
        title="Inspection field sheet",
        recipient=recipients.permittee,
        served="",
        cites=(rule_ids.PERMIT_REFERENCE,),
        fields=(permits.open_findings,),
        layout=PageLayout.FIELD_SHEET,
    ),
    LetterKind(
        id="permittee_form",
        title="Form for the permittee's notices and log",
        applies=_permit_is_in_force,
        recipient=recipients.permittee,
        served="",
        layout=PageLayout.PERMITTEE_FORM,
    ),
    LetterKind(
        id="inspection_report",
        title="Inspection report",
        about=(ev.VillageInspection,),
        is_still_needed=_is_the_latest_visit,
        signed_by=INSPECTOR,
        recipient=recipients.permittee,
        cites=(rule_ids.PERMIT_REFERENCE,),
        fields=(enforcement.violations_seen, permits.still_open),
        enclosure=Enclosure.INSPECTION_FINDINGS,
        attachments=(attachments.photos,),
    ),
    LetterKind(
        id="completion",
        title="Certificate of completion",
        about=(ev.FinalStabilization,),
        applies=_is_complete,
        signed_by=INSPECTOR,
        recipient=recipients.permittee,
        cites=(rule_ids.PERMIT_REFERENCE,),
        heading=(common.site, common.applicant, common.issued),
        layout=PageLayout.DOCUMENT,
    ),
)
