"""The initial values of an event's form, and the choices that depend on the case."""

from datetime import timedelta
from typing import Any

from erosiondesk.law import events as ev
from erosiondesk.law.explain.next_steps import DECISIONS
from erosiondesk.law.money.fees import SURETY
from erosiondesk.law.replay.bmps import USUAL_BMPS, bmps_of
from erosiondesk.law.rules.pack import in_force
from erosiondesk.office.cases import reviews
from erosiondesk.office.cases.related import last_judgment
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import fees


def values(desk: Desk, case: Case, kind: type[ev.Event]) -> dict[str, Any]:
    """The initial values of the form for that kind of event, by field name."""
    initial: dict[str, Any] = {"on": desk.today}
    if kind is ev.SuretyRequired:
        formula = fees.quote_for(desk.settings, case, SURETY, desk.today)
        initial |= {"amount": formula.total, "remarks": formula.calculation}
    elif kind in DECISIONS and (under_review := reviews.round_on(desk, case, desk.today)):
        initial |= dict.fromkeys(("reasons", "needed"), under_review.reasons)
    elif kind is ev.PracticesPlanned and not bmps_of(case.events):
        initial["practices"] = "\n".join(USUAL_BMPS)
    elif kind is ev.BmpInstalled:
        initial["practice"] = next(
            (bmp.name for bmp in bmps_of(case.events) if not bmp.installed), ""
        )
    elif kind is ev.BmpRemoved:
        in_place = (bmp.name for bmp in bmps_of(case.events) if bmp.installed and not bmp.removed)
        initial["practice"] = next(in_place, "")
    elif issubclass(kind, ev.EnforcementEvent | ev.VillageInspection):
        initial |= _for_enforcement(desk, case, kind)
    return initial


def choices(desk: Desk, case: Case, kind: type[ev.Event]) -> dict[str, dict[str, str]]:
    """The choices that depend on the case: for each field, the label of each value."""
    rules = case.rules
    state = case.assessment.result.enforcement(desk.today)
    recorded = [event.provision for event in state.events if isinstance(event, ev.Violation)]
    if kind is ev.NoticeServed:
        newest_first = (event.kind for event in reversed(state.events))
        notices = {name: ev.NOTICES[name] for name in newest_first if name in ev.NOTICES}
        return {"notice": notices or ev.NOTICES}
    if kind is ev.BmpRemoved and (known := bmps_of(case.events)):
        return {"practice": {each.name: each.name for each in known}}
    if kind is ev.ViolationConfirmed:
        recorded = [violation.provision for violation in state.unconfirmed]
    if kind is ev.Violation:
        recorded = [*(each.id for each in in_force(rules.pack.provision, desk.today)), *recorded]
    named = {label: rules.provision_name(label) for label in recorded}
    return {name: named for name in ("provision", "violations") if name in ev.own_specs(kind)}


def _for_enforcement(desk: Desk, case: Case, kind: type[ev.Event]) -> dict[str, Any]:
    result = case.assessment.result
    today = desk.today
    state = result.enforcement(today)
    if kind is ev.VillageInspection:
        follows_complaint = state.events[-1:] == [state.latest(ev.Complaint.kind)]
        visit = {"visit": "complaint"} if follows_complaint else {}
        return visit | {"violations": tuple(v.provision for v in state.open_violations)}
    if kind is ev.HearingSet:
        return {"to": state.pending[0].filed.appellant} if state.pending else {}
    if kind is ev.AppealFiled:
        orders = [event.kind for event in state.events if event.kind in ev.APPEALABLE]
        return {"appellant": case.responsible, "against": orders[-1] if orders else None}
    if kind is ev.ForfeiturePaid:
        return {
            "amount": next((d.unpaid for d in result.forfeitures(today).debts if d.unpaid), None)
        }
    initial: dict[str, Any] = dict.fromkeys(("to", "responsible", "defendant"), case.responsible)
    if kind is ev.Violation and any(rule.repeat_months for rule in case.rules.pack.forfeiture):
        initial["convicted_on"] = last_judgment(desk, case.responsible)
    if kind is ev.StopWorkPosted:
        initial |= {
            "served": "posted",
            "ground": None if result.summary_on(today).issued else "no_permit",
        }
    if kind is ev.NoticeOfIntent:
        initial["served"] = "mailed"
    if kind is ev.BillSent and (days := case.rules.figures_on(today).days_to_pay):
        initial["pay_by"] = today + timedelta(days)
    return {} if kind is ev.NoticeServed else initial
