"""The checks on an application, a permit and the close of a case."""

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.replay.gates.checks import GateInput, check
from erosiondesk.law.replay.permit import PermitState
from erosiondesk.law.rules.readings import EXTENSION_CAP
from erosiondesk.law.status import IN_FORCE, Status


@check("approved_plan")
def approved_plan(a: GateInput) -> str | None:
    return None if a.permit.plan_approved else "The plan has not been approved."


@check("fee_settled")
def fee_settled(a: GateInput) -> str | None:
    owed = a.state.account.permit_fees_owed
    return f"{formatting.dollars(owed)} of the fee is unpaid." if owed else None


@check("surety_on_file")
def surety_on_file(a: GateInput) -> str | None:
    shares, required = a.state.account.live_shares, a.state.surety_required
    held = a.state.account.surety_good_on(a.event.on)
    if not held:
        return "The surety on file has expired." if shares else "No surety is on file."
    if required and required.amount and held < required.amount:
        return (
            f"Only {formatting.dollars(held)} of the "
            f"{formatting.dollars(required.amount)} is on file."
        )
    return None


@check("surety_if_required")
def surety_if_required(a: GateInput) -> str | None:
    return surety_on_file(a) if a.state.surety_required else None


@check("surety_type_taken", field="type")
def surety_type_taken(a: GateInput) -> str | None:
    taken = a.permit.clocks.rules.pack.surety_types
    if isinstance(a.event, ev.SuretyPosted) and a.event.type not in taken:
        return f"{ev.SURETY_TYPES[a.event.type]} is not accepted."
    return None


@check("nothing_owed")
def nothing_owed(a: GateInput) -> str | None:
    owed = a.state.account.owed + a.state.village_work_on(a.event.on).owed
    return f"{formatting.dollars(owed)} is still owed." if owed else None


@check("nothing_held")
def nothing_held(a: GateInput) -> str | None:
    credit = max(a.state.account.credit, ev.ZERO) + a.state.village_work_on(a.event.on).credit
    held = {"surety": a.state.account.surety_held, "credit": credit}
    said = [
        f"a {what} of {formatting.dollars(amount)}" for what, amount in held.items() if amount > 0
    ]
    return f"The village still holds {formatting.listed(said)}." if said else None


@check("written_reasons", field="reasons")
def written_reasons(a: GateInput) -> str | None:
    is_bare = isinstance(a.event, ev.Disapproved) and not a.event.reasons.strip()
    return "No reasons are given." if is_bare else None


@check("request_in_writing", field="in_writing")
def request_in_writing(a: GateInput) -> str | None:
    is_oral = isinstance(a.event, ev.InformationRequested) and not a.event.in_writing
    return "The request was not in writing." if is_oral else None


@check("first_request")
def first_request(a: GateInput) -> str | None:
    return "Information was already requested once." if a.permit.requests else None


def _no_permit_because(permit: PermitState) -> str:
    if not permit.issued:
        return "No permit has been issued."
    if permit.status is Status.EXPIRED and permit.expires:
        return f"The permit expired after {formatting.full_date(permit.expires)}."
    return f"The permit has ended: its status is {permit.status.label.lower()}."


@check("permit_in_force")
def permit_in_force(a: GateInput) -> str | None:
    return None if a.permit.status in IN_FORCE else _no_permit_because(a.permit)


@check("permit_to_extend")
def permit_to_extend(a: GateInput) -> str | None:
    return None if a.permit.stage in IN_FORCE else _no_permit_because(a.permit)


@check("within_extension_cap", field="days")
def within_extension_cap(a: GateInput) -> str | None:
    if not isinstance(a.event, ev.PermitExtended) or a.gate.limit is None:
        return None
    earlier = sum(a.permit.extensions)
    if a.event.days > a.gate.limit:
        return f"{a.event.days} days is over the limit."
    if earlier + a.event.days > a.gate.limit and not a.permit.clocks.reads_otherwise(EXTENSION_CAP):
        return f"With the {earlier} already granted, that makes {earlier + a.event.days} days."
    return None


@check("permission_to_amend")
def permission_to_amend(a: GateInput) -> str | None:
    return None if a.permit.may_amend else "No written permission is on record."


@check("work_done", field="work_done")
def work_done(a: GateInput) -> str | None:
    goes_on = isinstance(a.event, ev.FinalStabilization) and not a.event.work_done
    return "Work is still going on." if goes_on else None


@check("enough_cover", field="cover_percent")
def enough_cover(a: GateInput) -> str | None:
    if not isinstance(a.event, ev.FinalStabilization) or a.event.equivalent or not a.gate.limit:
        return None
    cover = a.event.cover_percent
    if cover is None:
        return "The cover is not given."
    return f"The cover is {formatting.number(cover)}%." if cover < a.gate.limit else None
