"""The initial values of an event's form, and the choices that depend on the case."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Any

from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.appeals import appealable_kind
from erosiondesk.law.events.references import name_of, reference_of
from erosiondesk.law.explain.next_steps import DECISIONS
from erosiondesk.law.money.fees import SURETY
from erosiondesk.law.replay.bmps import USUAL_BMPS, bmps_of
from erosiondesk.law.rules.pack import in_force
from erosiondesk.law.status import Status
from erosiondesk.office.cases import applications, reviews
from erosiondesk.office.cases.related import last_judgment
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.officials import ENGINEER, INSPECTOR
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import fees


def values(desk: Desk, case: Case, kind: type[ev.Event]) -> dict[str, Any]:
    """The initial values of the form for that kind of event, by field name."""
    initial: dict[str, Any] = {"on": desk.today}
    if kind is ev.SuretyRequired:
        formula = fees.quote_for(desk.settings, case, SURETY, desk.today)
        initial |= {"amount": formula.total, "remarks": formula.calculation}
    elif kind is ev.ApplicationComplete:
        initial["on"] = applications.fee_settled_on(case, desk.today) or desk.today
    elif kind in DECISIONS and (under_review := reviews.round_on(desk, case, desk.today)):
        initial |= dict.fromkeys(("reasons", "needed"), under_review.reasons)
    elif kind is ev.PermitIssued and (last := reviews.round_on(desk, case, desk.today)):
        if last.revision:
            initial |= {"plan_title": last.revision.title, "plan_dated": last.revision.dated}
    elif kind is ev.PracticesPlanned and not bmps_of(case.events):
        initial["practices"] = "\n".join(USUAL_BMPS)
    elif kind is ev.BmpInstalled:
        initial["practice"] = next(
            (bmp.name for bmp in bmps_of(case.events) if not bmp.installed), ""
        )
    elif kind is ev.BmpRemoved:
        in_place = (bmp.name for bmp in bmps_of(case.events) if bmp.installed and not bmp.removed)
        initial["practice"] = next(in_place, "")
    elif kind is ev.VillageInspection:
        initial["visit"] = None  # It is evidence, so it is never chosen for the inspector.
    elif issubclass(kind, ev.EnforcementEvent):
        initial |= _for_enforcement(desk, case, kind)
    return initial


def clean_visit(desk: Desk, case: Case, on: date) -> dict[str, Any]:
    """The answers of a visit that found everything in order, for when the inspector says so."""
    state = case.assessment.result.enforcement(on)
    bmps = [bmp for bmp in bmps_of(e for e in case.events if e.on <= on) if not bmp.removed]
    kind = "follow_up" if any(bmp.open_finding for bmp in bmps) else "routine"
    if (complaint := state.latest(ev.Complaint.kind)) and state.events[-1] == complaint:
        kind = "complaint"
    return {
        "visit": kind,
        "inspector": _likely_inspector(desk),
        "site_seen": "all",
        "sediment_left": "no",
        "plan_on_site": "yes",
        "log_on_site": "yes",
        "findings": [
            ev.Finding(bmp.name, "good") for bmp in bmps if bmp.installed or bmp.open_finding
        ],
    }


def _likely_inspector(desk: Desk) -> str:
    """The user if they inspect, or else the village's inspector if it has only one."""
    staff = [each for each in desk.settings.officials if not each.has_left]
    own = [x for x in staff if x.has_login(desk.user) and x.position in (INSPECTOR, ENGINEER)]
    candidates = own or [each for each in staff if each.position == INSPECTOR]
    return candidates[0].name if len(candidates) == 1 else ""


def likely_subjects(case: Case, event: ev.Event, candidates: Sequence[ev.Event]) -> list[ev.Event]:
    """The candidate that a form picks by itself. With several it picks none, and asks."""
    if isinstance(event, ev.NoticeServed):
        candidates = [e for e in candidates if _yet_to_reach(case, e)] or candidates
    reference = reference_of(type(event))
    is_assumed = reference is not None and reference.default != "none"
    return list(candidates) if is_assumed and len(candidates) == 1 else []


def dependent_values(
    case: Case, kind: type[ev.Event], on: date, concerned: Sequence[ev.Event]
) -> dict[str, Any]:
    """The suggested values that follow from an event's date and from what it concerns."""
    named = list(_parties_of(concerned)) or list(_usual_parties(case, kind, on))
    if kind is ev.NoticeServed and concerned:
        named = _yet_to_reach(case, concerned[0]) or named
    if kind is ev.NoticeOfIntent:  # It is their land that the village will go onto.
        named = list(dict.fromkeys([*named, *case.holders(on)]))
    if kind is ev.HearingSet:  # Whoever has what is appealed must hear of it too.
        appealed = [
            case.by_order[n] for filed in concerned for n in filed.concerns if n in case.by_order
        ]
        affected = _parties_of(appealed) or [case.permittee] * bool(appealed)
        named = list(dict.fromkeys(filter(None, [*named, *affected])))
    suggested: dict[str, Any] = {"to": next(iter(named), ""), "also_to": tuple(named[1:])}
    if kind in (ev.Citation, ev.NoticeServed) and len(named) != 1:
        suggested["to"] = ""
    if kind in (ev.Judgment, ev.CitationDismissed, ev.AppealFiled):
        suggested |= dict.fromkeys(("defendant", "appellant"), named[0] if len(named) == 1 else "")
    if kind is ev.Violation:
        suggested["responsible"] = case.as_of(on).responsible
    if kind is ev.AppealFiled:
        suggested["against"] = appealable_kind(concerned[0]) if concerned else None
    if kind is ev.BillSent and (days := case.rules.figures_on(on).days_to_pay):
        suggested["pay_by"] = on + timedelta(days)
    if kind is ev.ForfeiturePaid:
        judgments = case.assessment.result.enforcement(on).court.judgments
        unpaid = (judgments[each.order].unpaid for each in concerned if each.order in judgments)
        suggested["amount"] = sum(unpaid, ev.ZERO) or None
    for request in (each for each in concerned if isinstance(each, ev.ExtensionRequested)):
        suggested["days"] = request.days
    for asked in concerned:
        if isinstance(asked, ev.AmendmentSubmitted | ev.AmendmentPermitted):
            suggested["changes"] = asked.changes
    return {name: value for name, value in suggested.items() if name in ev.own_specs(kind)}


def choices(desk: Desk, case: Case, kind: type[ev.Event]) -> dict[str, dict[str, str]]:
    """The choices that depend on the case: for each field, the label of each value."""
    rules = case.rules
    if kind is ev.BmpRemoved and (known := bmps_of(case.events)):
        return {"practice": {each.name: each.name for each in known}}
    labels = [event.provision for event in case.events if isinstance(event, ev.Violation)]
    if kind is ev.Violation:
        labels = [*(each.id for each in in_force(rules.pack.provision, desk.today)), *labels]
    named = {label: rules.provision_name(label) for label in labels}
    return {name: named for name in ("provision", "violations") if name in ev.own_specs(kind)}


def places(case: Case, event: ev.Event) -> dict[float | None, str]:
    """Where an event can go among the others of its day, as values of `moved_to`.

    Its current place is among them. There are none if it is alone in its day.
    """
    same_day = (e for e in case.events if e.on == event.on and e.order != event.order)
    others = sorted(same_day, key=ev.chronological)
    if not others:
        return {}
    bounds = [0, *(each.sequence for each in others), others[-1].sequence + 1]
    labels = ["First", *(f"After: {name_of(each)}" for each in others)]
    current = sum(each.sequence < event.sequence for each in others)
    return {
        event.moved_to if number == current else (bounds[number] + bounds[number + 1]) / 2: label
        for number, label in enumerate(labels)
    }


def _yet_to_reach(case: Case, event: ev.Event) -> list[str]:
    """The recipients of a notice who have not been served, or whose mailing came back."""
    notice = case.assessment.result.enforcement(date.max).notices.get(event.order)
    return [each.name for each in (*notice.unserved, *notice.returned)] if notice else []


def _parties_of(events: Iterable[ev.Event]) -> Iterable[str]:
    """The parties that those violations, notices or appeals belong to."""
    names: list[str] = []
    for event in events:
        if isinstance(event, ev.Violation):
            names.append(event.responsible)
        elif isinstance(event, ev.Notice):
            names += event.recipients
        elif isinstance(event, ev.AppealFiled):
            names.append(event.appellant)
    return dict.fromkeys(filter(None, names))


def _usual_parties(case: Case, kind: type[ev.Event], on: date) -> Iterable[str]:
    """Who a notice goes to when what it concerns names nobody."""
    if kind is ev.NoticeServed:
        return ()
    if kind is ev.BillSent:
        names = dict.fromkeys([*case.billed_for_work(on), *case.to_bill(on)])
        return (name for name in names if not case.is_cleared(name, on))
    then = case.as_of(on)
    return filter(None, [then.permittee if kind is ev.Revoked else then.responsible])


def _for_enforcement(desk: Desk, case: Case, kind: type[ev.Event]) -> dict[str, Any]:
    result = case.assessment.result
    if kind is ev.Violation:
        has_repeat_range = any(rule.repeat_months for rule in case.rules.pack.forfeiture)
        convicted = last_judgment(desk, case.responsible) if has_repeat_range else None
        return {"responsible": case.responsible, "convicted_on": convicted}
    summary = result.summary_on(desk.today)
    is_permitted = summary.issued or summary.status is Status.UNDER_DEVELOPER
    if kind is ev.ReferredToAttorney and is_permitted:
        return {"purpose": None}  # Cease and desist is seldom the remedy on a permitted site.
    if kind is ev.StopWorkPosted:
        return {"served": "posted", "ground": None if is_permitted else "no_permit"}
    return {}
