"""The notices and orders, and the letters about appeals."""

from erosiondesk.law import events as ev
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import Status
from erosiondesk.office.core.officials import CHAIR, INSPECTOR
from erosiondesk.office.letters import recipients
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields import (
    appeals,
    attachments,
    bills,
    common,
    enforcement,
    money,
    permits,
    service,
)
from erosiondesk.office.letters.letter_kind import (
    LetterKind,
    PageLayout,
)

_APPEAL_FIELDS = (appeals.board, appeals.appellant, appeals.filed, appeals.appealed)
_NOTICE_FIELDS = (
    enforcement.violations,
    enforcement.next_steps,
    enforcement.penalty,
    appeals.appeal_rights,
)
_IN_AN_ORDER = ("site", "ground", "violations", "remedy", "penalty", "appeal_rights")


def _is_uncured(letter: LetterContext) -> bool:
    return not (letter.notice and letter.notice.is_cured)


def _work_is_still_to_come(letter: LetterContext) -> bool:
    is_done = letter.about and letter.enforcement.has_followed(letter.about, ev.VillageWork)
    return letter.summary.stop_work and not is_done


def _is_the_coming_hearing(letter: LetterContext) -> bool:
    appeal = letter.appeal
    return bool(appeal and appeal.hearing == letter.about and not (appeal.ended or appeal.heard))


def _is_not_revoked_again(letter: LetterContext) -> bool:
    return not (isinstance(letter.about, ev.RevocationRetracted) and letter.enforcement.is_revoked)


def _is_a_service(letter: LetterContext) -> bool:
    event = letter.about
    how = event.how if isinstance(event, ev.NoticeServed) else event and event.value_of("served")
    return bool(how) and how not in (ev.UNSTATED, ev.RETURNED)


KINDS = (
    LetterKind(
        id="warning",
        title="Warning",
        about=(ev.WarningGiven,),
        is_still_needed=_is_uncured,
        must_state=("site", "violations"),
        signed_by=INSPECTOR,
        recipient=recipients.party_served,
        fields=(enforcement.violations, enforcement.penalty),
        attachments=(attachments.photos,),
    ),
    LetterKind(
        id="notice_of_violation",
        title="Notice of violation",
        about=(ev.NoticeOfViolation,),
        is_still_needed=_is_uncured,
        must_state=("site", "violations", "remedy", "comply_by", "penalty", "appeal_rights"),
        signed_by=INSPECTOR,
        recipient=recipients.party_served,
        fields=_NOTICE_FIELDS,
        attachments=(attachments.photos,),
    ),
    LetterKind(
        id="stop_work",
        title="Stop-work placard",
        about=(ev.StopWorkPosted,),
        must_state=_IN_AN_ORDER,
        signed_by=INSPECTOR,
        recipient=recipients.the_site,
        copies=recipients.one_copy,
        served="posted",
        fields=(enforcement.ground, *_NOTICE_FIELDS),
        heading=(common.site, common.event_date, enforcement.addressed_to),
        layout=PageLayout.STOP_WORK_PLACARD,
    ),
    LetterKind(
        id="stop_work_letter",
        title="Stop-work order",
        about=(ev.StopWorkPosted,),
        must_state=_IN_AN_ORDER,
        signed_by=INSPECTOR,
        recipient=recipients.party_served,
        fields=(enforcement.ground, *_NOTICE_FIELDS),
        attachments=(attachments.photos,),
    ),
    LetterKind(
        id="retraction",
        title="Retraction",
        about=(ev.StopWorkRetracted, ev.RevocationRetracted),
        is_still_needed=_is_not_revoked_again,
        signed_by=INSPECTOR,
        recipient=recipients.party_served,
        fields=(
            enforcement.order,
            enforcement.orders_in_force,
            permits.in_force_through,
            permits.no_permit,
            enforcement.other_orders,
        ),
    ),
    LetterKind(
        id="revocation",
        title="Revocation of the permit",
        about=(ev.Revoked,),
        is_still_needed=lambda letter: letter.summary.status is Status.REVOKED,
        must_state=("site", "finding", "penalty", "appeal_rights"),
        signed_by=INSPECTOR,
        recipient=recipients.party_served,
        fields=(enforcement.next_steps, enforcement.penalty, appeals.appeal_rights),
    ),
    LetterKind(
        id="notice_of_intent",
        title="Notice of intent to do the work",
        about=(ev.NoticeOfIntent,),
        is_still_needed=_work_is_still_to_come,
        must_state=("site", "work", "appeal_rights"),
        signed_by=INSPECTOR,
        recipient=recipients.party_served,
        fields=(
            enforcement.stop_work_date,
            enforcement.work_from,
            money.surety_held,
            bills.collection,
            appeals.appeal_rights,
        ),
    ),
    LetterKind(
        id="referral",
        title="Referral to the attorney",
        about=(ev.ReferredToAttorney,),
        must_state=("site", "all_violations"),
        signed_by=INSPECTOR,
        recipient=recipients.attorney,
        fields=(
            enforcement.all_violations,
            enforcement.steps_taken,
            enforcement.exposure,
            enforcement.limitation,
        ),
        layout=PageLayout.MEMO,
    ),
    LetterKind(
        id="affidavit",
        title="Affidavit of service",
        about=(ev.Notice, ev.NoticeServed),
        applies=_is_a_service,
        must_state=("service",),
        recipient=recipients.the_site,
        copies=recipients.one_copy,
        served="",
        fields=(service.service,),
        layout=PageLayout.AFFIDAVIT,
    ),
    LetterKind(
        id="hearing_notice",
        title="Notice of hearing",
        about=(ev.HearingSet,),
        is_still_needed=_is_the_coming_hearing,
        must_state=("hearing", "place"),
        recipient=recipients.hearing_party,
        cites=(rule_ids.APPEALS_REFERENCE,),
        fields=(*_APPEAL_FIELDS, appeals.hearing, appeals.earlier_hearing),
    ),
    LetterKind(
        id="appeal_decision",
        title="Decision on the appeal",
        about=(ev.AppealDecided,),
        must_state=("outcome", "reasons"),
        signed_by=CHAIR,
        recipient=recipients.appellant,
        copies=recipients.each_party_to_the_appeal,
        cites=(rule_ids.APPEALS_REFERENCE,),
        fields=(
            *_APPEAL_FIELDS,
            appeals.effect,
            appeals.term_ended,
            enforcement.orders_in_force,
            enforcement.other_orders,
            appeals.court_review,
        ),
    ),
)
