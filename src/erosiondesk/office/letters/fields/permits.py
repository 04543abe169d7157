"""The merge fields of applications, permits and inspections."""

import re
from collections.abc import Sequence
from datetime import date

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.events.named_parties import E
from erosiondesk.law.money.account import account_of
from erosiondesk.law.replay.bmps import bmps_of
from erosiondesk.law.replay.step_fees import charges_for
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import IN_FORCE, NO_PERMIT, OPEN_APPLICATION, Status
from erosiondesk.office.cases import reviews
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.attachments import review_of
from erosiondesk.office.letters.fields.base import (
    a_snapshot,
    bullets,
    due_date,
    letter_date,
    merge_field,
)
from erosiondesk.office.money import sureties

_LIST_MARK = re.compile(r"^(?:\(?(?:\d{1,2}|[a-z])[.)]|[-*•])\s+", re.MULTILINE)


def _last_day_to_decide(letter: LetterContext) -> date | None:
    deadline = letter.started(rule_ids.REVIEW_DECISION)
    return deadline.due if deadline else None


@merge_field("decision_due", "The deadline for our decision", last_day=_last_day_to_decide)
def decision_due(letter: LetterContext) -> str:
    return due_date(letter.started(rule_ids.REVIEW_DECISION))


def _first_received(letter: LetterContext) -> date:
    """A resubmittal is received on its own day."""
    application = letter.case.assessment.result.application_on(letter.event_date)
    if not application or letter.about in application.resubmittals:
        return letter.event_date
    return min(application.applied or letter.event_date, letter.event_date)


@merge_field("first_received", "When the application came in")
def first_received(letter: LetterContext) -> str:
    return letter_date(_first_received(letter))


@merge_field("completed", "When it became complete, if that was later")
def completed(letter: LetterContext) -> str:
    is_later = _first_received(letter) < letter.event_date
    is_complete = isinstance(letter.about, ev.ApplicationComplete)
    return letter_date(letter.event_date) if is_complete and is_later else ""


@merge_field("last_day_to_ask", "The last day to ask for an extension, if there is one ahead")
def last_day_to_ask(letter: LetterContext) -> str:
    running = letter.case.assessment.open_deadlines(letter.on)
    return due_date(
        next((d for d in running if ev.ExtensionRequested.kind in d.clock.met_by), None)
    )


@merge_field("verdict", "Whether a permit is needed, as a clause")
def verdict(letter: LetterContext) -> str:
    clauses = {"yes": "it does", "no": "it does not", "unknown": "we cannot say yet"}
    return clauses[letter.about.answer] if isinstance(letter.about, ev.Determination) else ""


@merge_field("grounds", "The reasons for the determination, as a list")
def grounds(letter: LetterContext) -> str:
    if not isinstance(letter.about, ev.Determination):
        return ""
    return bullets(letter.about.reasons.splitlines())


@merge_field("still_needed", "The fees and surety still needed, as a list")
def still_needed(letter: LetterContext) -> str:
    owed = account_of(letter.case.ledger, letter.on).permit_fees_owed
    fee = f"The fee of {formatting.dollars(owed)}." if owed else ""
    return bullets([fee, _surety_still_needed(letter)])


def _surety_still_needed(letter: LetterContext) -> str:
    case = letter.case
    if not case.needs_surety(letter.on, letter.summary.issued):
        return ""
    accepted = (ev.SURETY_TYPES[each].lower() for each in case.rules.pack.surety_types)
    surety = f"A {formatting.listed(accepted, 'or')}"
    amount, _ = sureties.still_needed(letter.desk, case, letter.on)
    if amount:
        return f"{surety} for {formatting.dollars(amount)}."
    return "" if account_of(case.ledger, letter.on).surety_good_on(letter.on) else f"{surety}."


def _without_standard_conditions(letter: LetterContext, text: str) -> str:
    rules = letter.case.rules
    standard = (rules.quoted(rule, letter.on) for rule in rules.pack.permit_condition)
    cites = tuple(f"({rule.cite})" if rule.cite else rule.wording for rule in standard)
    added = (line for line in text.splitlines() if not line.endswith(cites))
    return "\n".join(line.partition(" ")[2] for line in added)  # less its number or bullet


@merge_field(
    "permit_conditions",
    "Every condition of the permit, as a numbered list",
    substance=_without_standard_conditions,
)
def permit_conditions(letter: LetterContext) -> str:
    result = letter.case.assessment.result
    rules = letter.case.rules.permit_conditions(letter.summary.issued or letter.on, letter.on)
    lines = [formatting.cited(rule.wording, rule.cite) for rule in rules]
    if permit := result.permit_on(letter.on):
        for event in result.added_conditions(permit):
            lines += _conditions(event.conditions)
    return _numbered(lines)


@merge_field("approval_conditions", "The conditions of the approval, as a numbered list")
def approval_conditions(letter: LetterContext) -> str:
    return (
        _numbered(_conditions(letter.about.conditions))
        if isinstance(letter.about, ev.Approved)
        else ""
    )


def _conditions(text: str) -> list[str]:
    """One to a line. In a list with its own numbers or bullets, each of those starts one."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not (lines and _LIST_MARK.match(lines[0])):
        return lines
    items = _LIST_MARK.split("\n".join(lines))[1:]
    return [" ".join(item.split()) for item in items]


def _numbered(lines: Sequence[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))


@merge_field("plan_reviewed", "The title, revision and date of the plan that was reviewed")
def plan_reviewed(letter: LetterContext) -> str:
    review = review_of(letter)
    if not (review and (revision := review.revision)):
        return ""
    dated = f"dated {letter_date(revision.dated)}" if revision.dated else ""
    return ", ".join(filter(None, [f"“{revision.title}”", revision.revision_in_words, dated]))


@merge_field("plan", "The approved plan's title and date, and when it was approved")
def plan(letter: LetterContext) -> str:
    result = letter.case.assessment.result
    since = letter.summary.issued or letter.on
    application = result.application_on(since)
    events = application.events if application else ()

    def latest(kind: type[E]) -> E | None:
        return next(
            (e for e in reversed(events) if isinstance(e, kind) and e.on <= letter.on), None
        )

    issued, approved, deemed = (
        latest(ev.PermitIssued),
        latest(ev.Approved),
        latest(ev.DeemedApproved),
    )
    first = latest(ev.ApplicationReceived)
    came_first = first and first.missing and "plan" not in first.missing.lower()
    is_resubmitted = application and application.resubmittals
    complete = first if came_first and not is_resubmitted else latest(ev.ApplicationComplete)
    versions = filter(None, [complete, latest(ev.InformationReceived)])
    received = max(versions, key=ev.chronological, default=None)
    decision = approved or deemed
    review = decision and reviews.round_decided_by(letter.desk, letter.case, decision)
    reviewed = review.revision if review else None
    title = (issued and issued.plan_title) or (reviewed.title if reviewed else "")
    dated = (issued and issued.plan_dated) or (reviewed.dated if reviewed else None)
    amended = (e.on for e in result.events if isinstance(e, ev.AmendmentPermitted))
    days: dict[str, Sequence[date | None]] = {
        "dated": [dated],
        "as received": [received.on if received and not dated else None],
        "approved": [approved.on if approved else None],
        "deemed approved": [deemed.on if deemed else None],
        "with the amendments permitted on": [day for day in amended if since <= day <= letter.on],
    }
    named = [
        f"“{title}”" if title else "The plan on file",
        reviewed.revision_in_words if reviewed else "",
    ]
    known = (
        f"{what} {formatting.listed(map(letter_date, on))}" for what, on in days.items() if any(on)
    )
    return ", ".join(filter(None, [*named, *known]))


@merge_field("permit_fee", "The permit's fee, and whether it is paid", substance=a_snapshot)
def permit_fee(letter: LetterContext) -> str:
    result = letter.case.assessment.result
    application = result.application_on(letter.summary.issued or letter.on)
    charges = charges_for(result, result.account(letter.on), application)
    if not charges:
        return (
            "None charged" if letter.summary.fee is None else formatting.dollars(letter.summary.fee)
        )
    total = sum((charge.amount for charge in charges), ev.ZERO)
    states = formatting.listed(dict.fromkeys(charge.state.lower() for charge in charges))
    return f"{formatting.dollars(total)}, {states}"


@merge_field("permit_surety", "Each surety that is held for the permit", substance=a_snapshot)
def permit_surety(letter: LetterContext) -> str:
    lines = []
    for each in (each for each in sureties.of_case(letter.desk, letter.case) if each.share.held):
        is_shared = any(
            isinstance(e, ev.SuretyShared) and e.surety == each.surety.id
            for e in letter.case.ledger
        )
        amount = formatting.dollars(each.share.held) + " of it for this permit" * is_shared
        parts = [each.surety.name, each.surety.issuer, amount]
        if each.share.ends_before(letter.on):
            parts.append(f"expired {letter_date(each.share.expires)}")
        lines.append(", ".join(filter(None, parts)))
    return "\n".join(lines) or "None held"


@merge_field("entry_for_review", "Our right to enter the site for the review, if any")
def entry_for_review(letter: LetterContext) -> str:
    rule = letter.rule(rule_ids.ENTRY_FOR_REVIEW_REFERENCE)
    return formatting.cited(rule.wording, rule.cite) if rule else ""


@merge_field("in_force_through", "The permit's expiration date, if work under it may go on")
def in_force_through(letter: LetterContext) -> str:
    may_work = letter.summary.status in IN_FORCE and not letter.enforcement.orders
    return letter_date(letter.summary.expires) if may_work else ""


@merge_field("no_permit", "Why work may not go on under a permit, if so", substance=a_snapshot)
def no_permit(letter: LetterContext) -> str:
    reasons = {Status.REVOKED: "the permit is revoked", Status.EXPIRED: "the permit has expired"}
    is_unpermitted = letter.summary.status in NO_PERMIT | OPEN_APPLICATION
    return reasons.get(letter.summary.status, "no permit has been issued" * is_unpermitted)


@merge_field("open_findings", "The deficiencies still open from earlier inspections, as a list")
def open_findings(letter: LetterContext) -> str:
    return bullets(str(bmp.open_finding) for bmp in bmps_of(letter.case.events) if bmp.open_finding)


@merge_field("still_open", "The deficiencies that were open after the visit, as a list")
def still_open(letter: LetterContext) -> str:
    """It is empty for a visit that sets its own date to comply by, and found them all itself."""
    visit = letter.about
    if not isinstance(visit, ev.VillageInspection):
        return ""
    so_far = [e for e in letter.case.events if ev.chronological(e) <= ev.chronological(visit)]
    findings = [bmp.open_finding for bmp in bmps_of(so_far) if bmp.open_finding]
    if not findings or (visit.comply_by and set(findings) <= set(visit.findings)):
        return ""
    days = (e.comply_by for e in ev.in_order(so_far)[::-1] if isinstance(e, ev.VillageInspection))
    due = next(filter(None, days), None)
    late = f"They were to be corrected by {letter_date(due)}." if due and due < visit.on else ""
    return "\n".join(filter(None, [bullets(map(str, findings)), late]))


@merge_field("amendment", "When the amendment was received, and what it proposed")
def amendment(letter: LetterContext) -> str:
    submitted = (each for each in letter.concerned if isinstance(each, ev.AmendmentSubmitted))
    return bullets(
        f"Received {letter_date(e.on)}. {' '.join(e.changes.split())}" for e in submitted
    )
