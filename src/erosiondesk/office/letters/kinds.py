"""Every kind of letter, each declared once with its occasion, recipient, fields and table."""

from datetime import timedelta

from erosiondesk.law import events as ev
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import IN_FORCE, Status
from erosiondesk.office.letters import recipients
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields import common, enforcement, money, permits
from erosiondesk.office.letters.letter_kind import (
    Enclosure,
    LetterKind,
    PageLayout,
    ReminderSchedule,
)

_SURETY_NOTICE_DAYS = 60
_PERMIT_HEADING = (common.site, common.applicant, common.issued, common.expires)
_PAYMENTS = (ev.FeePaid, ev.Payment, ev.SuretyPosted, ev.SuretyDraw)
_APPEAL_FIELDS = (enforcement.board, enforcement.appellant, enforcement.filed, enforcement.appealed)


def _permit_is_in_force(letter: LetterContext) -> bool:
    return letter.summary.status in IN_FORCE


def _is_about_the_current_permit(letter: LetterContext) -> bool:
    result = letter.case.assessment.result
    is_reversed = letter.summary.status is Status.DISAPPROVED
    return result.permit_on(letter.event_date) is result.permit_on(letter.on) and not is_reversed


def _approval_stands(letter: LetterContext) -> bool:
    appeals = letter.enforcement.appeals.values()
    return not any(each.is_reversed and each.target == letter.about for each in appeals)


def _surety_is_held_and_expires(letter: LetterContext) -> bool:
    if not (isinstance(letter.about, ev.LedgerEntry) and letter.about.surety):
        return False
    share = letter.case.assessment.result.account(letter.on).shares[letter.about.surety]
    return bool(share.held and share.expires)


def _surety_expires_soon(letter: LetterContext) -> bool:
    """False for a surety that renews automatically, or for the case's other, later sureties."""
    too_far_ahead = letter.on + timedelta(_SURETY_NOTICE_DAYS + 1)
    return letter.holding is not None and letter.holding.share.ends_before(too_far_ahead)


def _receipt_of(event: ev.Event) -> int | None:
    return event.receipt if isinstance(event, ev.LedgerEntry) else None


def _is_a_return(letter: LetterContext) -> bool:
    return isinstance(letter.about, ev.LedgerEntry) and letter.about.bounced


def _is_first_return_of_its_check(letter: LetterContext) -> bool:
    """A check that was on several receipts gets one notice."""
    if not _is_a_return(letter):
        return False
    on_this_case = {entry.receipt for entry in letter.case.ledger}
    return letter.receipt == next(p for p in letter.returned_check if p.id in on_this_case)


def _bill_is_past_due(letter: LetterContext) -> bool:
    """True only for the oldest such bill, since one letter gives the whole unpaid balance."""
    bills = letter.case.village_work(letter.on).past_due(letter.on)
    return bool(bills) and bills[0].event == letter.about


_DECLARED = (
    # Applications and permits
    LetterKind(
        id="acknowledgement",
        title="Application received",
        about=(ev.ApplicationReceived, ev.ApplicationComplete),
        recipient=recipients.permittee,
        cites=rule_ids.REVIEW_DECISION,
        fields=(permits.decision_due, permits.entry_for_review, permits.fees_owed),
    ),
    LetterKind(
        id="determination",
        title="Determination",
        about=(ev.Determination,),
        recipient=recipients.permittee,
        cites=rule_ids.PERMIT_REFERENCE,
        fields=(permits.verdict, permits.grounds),
    ),
    LetterKind(
        id="information_request",
        title="Request for information",
        about=(ev.InformationRequested,),
        recipient=recipients.permittee,
        cites=rule_ids.REVIEW_DECISION,
    ),
    LetterKind(
        id="approval",
        title="Approval of the plan",
        about=(ev.Approved,),
        applies=_approval_stands,
        recipient=recipients.permittee,
        cites=rule_ids.PERMIT_REFERENCE,
        fields=(permits.still_needed,),
    ),
    LetterKind(
        id="disapproval",
        title="Disapproval of the plan",
        about=(ev.Disapproved,),
        recipient=recipients.permittee,
        cites=rule_ids.PERMIT_REFERENCE,
        fields=(enforcement.appeal_rights,),
    ),
    LetterKind(
        id="permit",
        title="Erosion control permit",
        applies=_permit_is_in_force,
        offered_after=(ev.PermitIssued,),
        recipient=recipients.permittee,
        cites=rule_ids.PERMIT_REFERENCE,
        fields=(permits.permit_conditions,),
        heading=_PERMIT_HEADING,
        layout=PageLayout.DOCUMENT,
    ),
    LetterKind(
        id="placard",
        title="Site placard",
        applies=_permit_is_in_force,
        offered_after=(ev.PermitIssued, ev.PermitExtended),
        recipient=recipients.permittee,
        served="handed",
        cites=rule_ids.PERMIT_REFERENCE,
        heading=_PERMIT_HEADING,
        layout=PageLayout.PERMIT_PLACARD,
    ),
    LetterKind(
        id="extension",
        title="Extension of the permit",
        about=(ev.PermitExtended,),
        applies=_is_about_the_current_permit,
        recipient=recipients.permittee,
        cites=rule_ids.PERMIT_EXPIRY,
        fields=(permits.fees_owed,),
    ),
    LetterKind(
        id="extension_refusal",
        title="Refusal of an extension",
        about=(ev.ExtensionRefused,),
        applies=_is_about_the_current_permit,
        recipient=recipients.permittee,
        cites=rule_ids.PERMIT_EXPIRY,
        fields=(enforcement.appeal_rights,),
    ),
    LetterKind(
        id="amendment_permission",
        title="Permission to amend the plan",
        about=(ev.AmendmentPermitted,),
        applies=_is_about_the_current_permit,
        recipient=recipients.permittee,
        cites=rule_ids.PERMIT_REFERENCE,
    ),
    LetterKind(
        id="amendment_refusal",
        title="Refusal of a plan amendment",
        about=(ev.AmendmentRefused,),
        applies=_is_about_the_current_permit,
        recipient=recipients.permittee,
        cites=rule_ids.PERMIT_REFERENCE,
        fields=(
            permits.amendment,
            enforcement.appeal_rights,
        ),
    ),
    LetterKind(
        id="expiry_reminder",
        title="Permit expiration reminder",
        applies=_permit_is_in_force,
        reminder=ReminderSchedule(rule_ids.PERMIT_EXPIRY, days_ahead=30, date_field="expires"),
        recipient=recipients.permittee,
        cites=rule_ids.PERMIT_EXPIRY,
    ),
    # Payments and sureties
    LetterKind(
        id="receipt",
        title="Receipt",
        about=_PAYMENTS,
        applies=lambda letter: not _is_a_return(letter),
        one_per=_receipt_of,
        recipient=recipients.payer,
        served="handed",
        cites=rule_ids.FEES_REFERENCE,
        fields=(money.payer, money.received, money.received_on, money.tender),
        layout=PageLayout.DOCUMENT,
        enclosure=Enclosure.RECEIPT_LINES,
    ),
    LetterKind(
        id="invoice",
        title="Invoice",
        applies=lambda letter: letter.case.assessment.result.account(letter.on).owed > 0,
        recipient=recipients.permittee,
        cites=rule_ids.FEES_REFERENCE,
        fields=(permits.fees_owed, money.fees_due, money.fees_past_due, money.fee_holds_up),
        enclosure=Enclosure.FEE_STATEMENT,
    ),
    LetterKind(
        id="returned_check",
        title="Notice of a returned check",
        about=_PAYMENTS,
        applies=_is_first_return_of_its_check,
        one_per=_receipt_of,
        recipient=recipients.payer,
        cites=rule_ids.FEES_REFERENCE,
        fields=(
            money.tender,
            money.received_on,
            money.returned,
            money.unpaid_again,
            money.to_repay,
        ),
    ),
    LetterKind(
        id="surety_demand",
        title="Demand for payment",
        about=(ev.SuretyDemanded,),
        recipient=recipients.issuer,
        cites=rule_ids.SURETY_REFERENCE,
        fields=(money.surety, money.depositor, money.surety_face, money.surety_ends),
    ),
    LetterKind(
        id="surety_renewal",
        title="Request to renew a surety",
        about=(ev.SuretyPosted, ev.SuretyShared),
        applies=_surety_is_held_and_expires,
        one_per=lambda event: event.surety if isinstance(event, ev.LedgerEntry) else None,
        reminder=ReminderSchedule(
            rule_ids.SURETY_EXPIRY,
            days_ahead=_SURETY_NOTICE_DAYS,
            date_field="surety_ends",
            is_needed=_surety_expires_soon,
        ),
        recipient=recipients.depositor,
        cites=rule_ids.SURETY_REFERENCE,
        fields=(
            money.surety,
            money.surety_ends,
            money.surety_face,
            money.surety_covers,
            money.surety_left,
        ),
    ),
    LetterKind(
        id="surety_release",
        title="Release of a surety",
        about=(ev.SuretyReleased,),
        recipient=recipients.depositor,
        cites=rule_ids.SURETY_REFERENCE,
        fields=(money.surety, money.released_in_all, money.surety_left),
    ),
    # Inspections
    LetterKind(
        id="field_sheet",
        title="Inspection field sheet",
        recipient=recipients.permittee,
        served="",
        cites=rule_ids.PERMIT_REFERENCE,
        fields=(permits.open_findings,),
        layout=PageLayout.FIELD_FORM,
        enclosure=Enclosure.BLANK_INSPECTION_FORM,
    ),
    LetterKind(
        id="inspection_report",
        title="Inspection report",
        about=(ev.VillageInspection,),
        recipient=recipients.permittee,
        cites=rule_ids.PERMIT_REFERENCE,
        fields=(enforcement.violations_seen,),
        enclosure=Enclosure.INSPECTION_FINDINGS,
    ),
    # Enforcement
    LetterKind(
        id="warning",
        title="Warning",
        about=(ev.WarningGiven,),
        recipient=recipients.party_served,
        fields=(enforcement.violations, enforcement.penalty),
    ),
    LetterKind(
        id="notice_of_violation",
        title="Notice of violation",
        about=(ev.NoticeOfViolation,),
        recipient=recipients.party_served,
        fields=(enforcement.violations, enforcement.penalty, enforcement.appeal_rights),
    ),
    LetterKind(
        id="stop_work",
        title="Stop-work placard",
        about=(ev.StopWorkPosted,),
        recipient=recipients.party_served,
        served="posted",
        fields=(
            enforcement.ground,
            enforcement.violations,
            enforcement.penalty,
            enforcement.appeal_rights,
        ),
        heading=(common.site, common.event_date),
        layout=PageLayout.STOP_WORK_PLACARD,
    ),
    LetterKind(
        id="retraction",
        title="Retraction",
        about=(ev.StopWorkRetracted, ev.RevocationRetracted),
        recipient=recipients.party_served,
        fields=(enforcement.order, permits.in_force_through),
    ),
    LetterKind(
        id="revocation",
        title="Revocation of the permit",
        about=(ev.Revoked,),
        recipient=recipients.party_served,
        fields=(enforcement.appeal_rights,),
    ),
    LetterKind(
        id="notice_of_intent",
        title="Notice of intent to do the work",
        about=(ev.NoticeOfIntent,),
        recipient=recipients.party_served,
        fields=(enforcement.stop_work_date, enforcement.work_from, enforcement.appeal_rights),
    ),
    LetterKind(
        id="bill",
        title="Bill for the village's work",
        about=(ev.BillSent,),
        applies=lambda letter: letter.case.village_work(letter.on).owed > 0,
        recipient=recipients.party_served,
        fields=(
            money.earlier_balance,
            money.payoff_when_due,
            money.balance_since,
            enforcement.other_recipients,
            enforcement.appeal_rights,
        ),
        enclosure=Enclosure.VILLAGE_WORK_ACCOUNT,
    ),
    LetterKind(
        id="tax_roll_warning",
        title="Unpaid bill and the tax roll",
        about=(ev.BillSent,),
        applies=_bill_is_past_due,
        reminder=ReminderSchedule(rule_ids.BILL_DUE, days_ahead=-1, date_field="pay_by"),
        recipient=recipients.owner,
        copies=lambda letter: ("",),
        cites=ev.TaxRollCertified.kind,
        fields=(
            money.past_due,
            money.not_yet_due,
            money.payoff,
            money.cut_off,
            money.payoff_at_cut_off,
        ),
    ),
    # Appeals
    LetterKind(
        id="hearing_notice",
        title="Notice of hearing",
        about=(ev.HearingSet,),
        recipient=recipients.hearing_party,
        cites=rule_ids.APPEALS_REFERENCE,
        fields=(*_APPEAL_FIELDS, enforcement.hearing),
    ),
    LetterKind(
        id="appeal_decision",
        title="Decision on the appeal",
        about=(ev.AppealDecided,),
        recipient=recipients.appellant,
        copies=recipients.each_party_to_the_appeal,
        cites=rule_ids.APPEALS_REFERENCE,
        fields=(
            *_APPEAL_FIELDS,
            enforcement.effect,
            enforcement.orders_in_force,
            enforcement.court_review,
        ),
    ),
)
#: The letters about a case, by id, in the order that menus list them.
KINDS = {kind.id: kind for kind in _DECLARED}

#: The public fee schedule. It is about no case, so it has its own fields and is not kept as sent.
FEE_SCHEDULE = LetterKind(
    id="fee_schedule",
    title="Erosion control fees",
    recipient=lambda letter: "",
    served="",
    cites=rule_ids.FEES_REFERENCE,
    layout=PageLayout.DOCUMENT,
)
_FEE_SCHEDULE_FIELDS = {
    "resolution": "The resolution, and the date it takes effect",
    "authority": "The section that the fees rely on",
    "village": "The village's name",
}


def labels(kind: LetterKind) -> dict[str, str]:
    """What each of that letter's merge fields holds, by the field's name."""
    if kind is FEE_SCHEDULE:
        return _FEE_SCHEDULE_FIELDS
    return {name: field.label for name, field in kind.merge_fields.items()}
