"""The checks on an application, a permit and the close of a case."""

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.replay.gates.checks import GateInput, check
from erosiondesk.law.replay.permit import Permit
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.ids import PERMIT_EXPIRY
from erosiondesk.law.rules.readings import EXTENSION_CAP
from erosiondesk.law.status import IN_FORCE, Status
from erosiondesk.municipality import worded

_NOT_COVERED = "The developer's permit is not in force, and this lot has none of its own."


@check("approved_plan")
def approved_plan(given: GateInput) -> str | None:
    is_approved = given.state.permitting.to_issue.is_approved
    return None if is_approved else "The plan has not been approved."


@check("fee_settled")
def fee_settled(given: GateInput) -> str | None:
    owed = given.state.account.permit_fees_owed
    return f"{formatting.dollars(owed)} of the fee is unpaid." if owed else None


@check("surety_on_file")
def surety_on_file(given: GateInput) -> str | None:
    shares, required = given.state.account.live_shares, given.state.surety_required
    held = given.state.account.surety_good_on(given.event.on)
    if not shares:
        return "No surety is on file."
    if not held:
        has_expired = any(share.ends_before(given.event.on) for share in shares)
        return f"The surety on file {'has expired' if has_expired else 'is to be refunded'}."
    if required and required.amount and held < required.amount:
        return (
            f"Only {formatting.dollars(held)} of the "
            f"{formatting.dollars(required.amount)} is on file."
        )
    return None


@check("surety_if_required")
def surety_if_required(given: GateInput) -> str | None:
    return surety_on_file(given) if given.state.surety_required else None


@check("surety_type_taken", field="type")
def surety_type_taken(given: GateInput) -> str | None:
    taken = given.state.rules.pack.surety_types
    if isinstance(given.event, ev.SuretyPosted) and given.event.type not in taken:
        return f"{ev.SURETY_TYPES[given.event.type]} is not accepted."
    return None


@check("nothing_owed")
def nothing_owed(given: GateInput) -> str | None:
    owed = given.state.account.owed + given.state.village_work_on(given.event.on).owed
    return f"{formatting.dollars(owed)} is still owed." if owed else None


@check("nothing_held")
def nothing_held(given: GateInput) -> str | None:
    credit = (
        max(given.state.account.credit, ev.ZERO)
        + given.state.village_work_on(given.event.on).credit
    )
    held = {
        "surety": given.state.account.surety_held,
        "deposit": given.state.account.deposit_held,
        "credit": credit,
    }
    amounts = [
        f"a {what} of {formatting.dollars(amount)}" for what, amount in held.items() if amount > 0
    ]
    return worded(f"The village still holds {formatting.listed(amounts)}.") if amounts else None


@check("written_reasons", field="reasons")
def written_reasons(given: GateInput) -> str | None:
    is_bare = isinstance(given.event, ev.Disapproved) and not given.event.reasons.strip()
    return "No reasons are given." if is_bare else None


@check("request_in_writing", field="in_writing")
def request_in_writing(given: GateInput) -> str | None:
    is_oral = isinstance(given.event, ev.InformationRequested) and not given.event.in_writing
    return "The request was not in writing." if is_oral else None


@check("first_request")
def first_request(given: GateInput) -> str | None:
    is_repeat = given.state.permitting.application.requests
    return "Information was already requested once." if is_repeat else None


def _no_permit_because(permit: Permit | None) -> str:
    if permit is None:
        return "No permit has been issued."
    if permit.stage is Status.DISAPPROVED:
        return "The permit was reversed on appeal."
    if permit.status is Status.EXPIRED and permit.expires:
        return f"The permit expired after {formatting.full_date(permit.expires)}."
    return f"The permit has ended: its status is {permit.status.label.lower()}."


@check("permit_in_force")
def permit_in_force(given: GateInput) -> str | None:
    permit = given.permit
    day = given.event.on
    if permit and isinstance(given.event, ev.WorkStarted) and permit.allows_new_work(day):
        return None
    if (permit and permit.status in IN_FORCE) or not given.state.clocks.site.may_need_permit(day):
        return None
    if given.state.permitting.relies_on_developer:
        return None if given.state.permitting.is_covered else _NOT_COVERED
    return _no_permit_because(permit)


@check("permit_to_extend")
def permit_to_extend(given: GateInput) -> str | None:
    permit = given.permit
    return None if permit and permit.stage in IN_FORCE else _no_permit_because(permit)


def why_no_term(state: ReplayState, event: ev.Event) -> str:
    """What keeps a permit that begins with this event from having a last day, if anything."""
    rules = state.rules
    term, missing = rules.clock(PERMIT_EXPIRY, state.clocks.site.situation(event), event.on)
    if term is None and missing:
        return f"Its term depends on the {facts.named(missing, rules.facts)}, which is not known."
    if term is None:
        return "The term of a permit is not set in Settings."
    is_given = term.period or term.by or event.value_of(term.due_field)
    return "" if is_given else "No last day was entered when it was issued."


@check("term_known")
def term_known(given: GateInput) -> str | None:
    term = given.state.rules.term(given.event.on)
    is_in_its_form = term is not None and term.due_field  # The form requires it.
    return None if is_in_its_form else why_no_term(given.state, given.event) or None


@check("within_extension_cap", field="days")
def within_extension_cap(given: GateInput) -> str | None:
    if not isinstance(given.event, ev.PermitExtended) or given.gate.limit is None:
        return None
    earlier = sum(given.permit.extensions) if given.permit else 0
    if given.event.days > given.gate.limit:
        return f"{given.event.days} days is over the limit."
    if earlier + given.event.days > given.gate.limit and not given.state.clocks.reads_otherwise(
        EXTENSION_CAP
    ):
        return f"With the {earlier} already granted, that makes {earlier + given.event.days} days."
    return None


@check("permission_to_amend")
def permission_to_amend(given: GateInput) -> str | None:
    return None if given.concerned else "No unused written permission is on record."


@check("work_done", field="work_done")
def work_done(given: GateInput) -> str | None:
    goes_on = isinstance(given.event, ev.FinalStabilization) and not given.event.work_done
    return "Work is still going on." if goes_on else None


@check("enough_cover", field="cover_percent")
def enough_cover(given: GateInput) -> str | None:
    if (
        not isinstance(given.event, ev.FinalStabilization)
        or given.event.equivalent
        or not given.gate.limit
    ):
        return None
    cover = given.event.cover_percent
    if cover is None:
        return "The cover is not given."
    return f"The cover is {formatting.number(cover)}%." if cover < given.gate.limit else None
