"""The merge fields of notices, orders and referrals."""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.enforcement.state import EnforcementState
from erosiondesk.law.enforcement.violations import RecordedViolation
from erosiondesk.law.parties import UNNAMED, party_key
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import in_force, range_in_words
from erosiondesk.law.status import IN_FORCE
from erosiondesk.municipality import worded
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields import common
from erosiondesk.office.letters.fields.base import (
    a_snapshot,
    bullets,
    due_date,
    its_figures,
    letter_date,
    merge_field,
)
from erosiondesk.office.letters.merge import BULLET, INDENT
from erosiondesk.office.letters.objection import Fix, Objection, correcting

#: What a notice warns of, by the step of enforcement. A pack may lack some of them.
_NEXT_STEPS = {
    ev.StopWorkPosted.kind: "order all work stopped",
    ev.Revoked.kind: "revoke the permit",
    ev.ReferredToAttorney.kind: "ask a court for an order",
    ev.NoticeOfIntent.kind: "do the work itself at your expense",
}
_ORDERS: dict[type[ev.Event], str] = {
    ev.Revoked: "the revocation",
    ev.CeaseAndDesist: "the court's cease and desist order",
    ev.Injunction: "the court's injunction",
}
_STEPS_TAKEN = (
    *(ev.Notice, ev.StopWorkRetracted, ev.RevocationRetracted, ev.VillageWork),
    *(ev.CourtOrder, ev.CourtOrderEnded, ev.CitationDismissed, ev.Judgment),
    *(ev.AppealFiled, ev.AppealDecided, ev.AppealWithdrawn),
)


def _without_titles(letter: LetterContext, text: str) -> str:
    return re.sub(rf"^{BULLET}[^(\n]*\(|\n{INDENT}.*", "", text, flags=re.MULTILINE)


def _violations_lacking(letter: LetterContext) -> Iterator[Objection]:
    if not (letter.notice and letter.notice.violations):
        text = "It names no violation. Record one that began by the date of the notice."
        yield Objection(text, Fix.RECORD_VIOLATION)
    elif not letter.violations:
        yield correcting(letter.about, f"None of the violations that it concerns is {letter.to}'s.")
    for recorded in letter.violations:
        if not (recorded.violation.evidence or _findings(letter, recorded)):
            provision = _provision(letter, recorded.violation.provision)
            yield correcting(recorded.violation, f"It does not say what was seen: {provision}.")


@merge_field(
    "violations",
    "The violations that the notice is about, as a list",
    substance=_without_titles,
    objections=_violations_lacking,
)
def violations(letter: LetterContext) -> str:
    own = party_key(letter.to), UNNAMED
    has_others = any(each.key[0] not in own for each in letter.violations)
    return _listed(letter, letter.violations, with_parties=has_others or not letter.to)


@merge_field(
    "all_violations",
    "The violations on the case, as a list",
    fix=Fix.RECORD_VIOLATION,
    substance=a_snapshot,
)
def all_violations(letter: LetterContext) -> str:
    counted = (each for each in letter.forfeitures.violations if each.counts)
    return _listed(letter, counted, with_parties=True)


def _listed(
    letter: LetterContext, found: Iterable[RecordedViolation], *, with_parties: bool
) -> str:
    items = []
    for recorded in found:
        violation = recorded.violation
        evidence = " ".join(violation.evidence.split())
        start = f"{_provision(letter, violation.provision)}, from {letter_date(violation.on)}."
        days = dict.fromkeys(visit.on for visit in letter.sightings(recorded))
        visits = formatting.listed(map(letter_date, days))
        more = [
            with_parties and violation.responsible and f"Responsible: {violation.responsible}",
            visits and worded(f"The village saw it on {visits}"),
            not evidence and _findings(letter, recorded),
            recorded.last <= letter.on and f"Its last day was {letter_date(recorded.last)}",
        ]
        if decision := recorded.set_aside_by:
            more[-1] = f"On {letter_date(decision.on)} the appeals board found no such violation"
        details = " ".join(formatting.sentence(each) for each in more if each)
        items.append(
            f"{start} {formatting.sentence(evidence)}".strip()
            + (f"\n{INDENT}{details}" if details else "")
        )
    return bullets(items)


def _findings(letter: LetterContext, recorded: RecordedViolation) -> str:
    """The deficiencies that were written down on the visits that saw it."""
    visits = letter.sightings(recorded)
    found = (str(each) for visit in visits for each in visit.findings if each.is_deficient)
    return "; ".join(dict.fromkeys(found))


@merge_field(
    "violations_seen", "The violations seen at the inspection, as a list", substance=_without_titles
)
def violations_seen(letter: LetterContext) -> str:
    if not isinstance(letter.about, ev.VillageInspection):
        return ""
    seen = [each for each in letter.concerned if isinstance(each, ev.Violation)]

    def in_words(label: str) -> str:
        names = dict.fromkeys(each.responsible for each in seen if each.provision == label)
        responsible = formatting.listed(filter(None, names))
        return _provision(letter, label) + f". Responsible: {responsible}" * bool(responsible)

    labels = dict.fromkeys([*letter.about.violations, *(each.provision for each in seen)])
    return bullets(map(in_words, labels))


def _provision(letter: LetterContext, label: str) -> str:
    provision = letter.case.rules.provision(label)
    return formatting.cited(provision.title, provision.cite) if provision else label


@merge_field("penalty", "The penalty for a violation, as sentences", substance=its_figures)
def penalty(letter: LetterContext) -> str:
    rules = letter.case.rules
    rule = rules.forfeiture(letter.on)
    costs = "any costs of prosecution that the court orders"
    amount = worded("the penalties that the village code sets")
    if rule:
        amount = f"a forfeiture of {range_in_words(rule.min, rule.max)} for each violation"
        costs = "the costs of prosecution" if "costs of prosecution" in rule.summary else costs
    unset = (each for each in rules.unset_figures(letter.on) if each.id == "forfeiture_min")
    section = rule.cite if rule else next((each.cite for each in unset), "")
    cite = f" ({section})" if section else ""
    sentences = [
        f"Anyone who violates the ordinance shall be subject to {amount}, plus {costs}{cite}.",
        "Each day of a violation is a separate offense." if rule and rule.each_day else "",
        *(letter.forfeitures.repeat_range(each, letter_date) for each in letter.violations),
        "Correcting a violation does not excuse the days on which it existed.",
    ]
    return " ".join(dict.fromkeys(filter(None, sentences)))


@merge_field("next_steps", "What we may do next, as a phrase", substance=a_snapshot)
def next_steps(letter: LetterContext) -> str:
    cannot_follow = {letter.about.kind if letter.about else ""}
    if letter.summary.stop_work:
        cannot_follow.add(ev.StopWorkPosted.kind)
    if letter.summary.status not in IN_FORCE:
        cannot_follow.add(ev.Revoked.kind)
    rungs = in_force(letter.case.rules.pack.rung, letter.on)
    cites = {rung.id: rung.cite * (rung.source == "ordinance") for rung in rungs}
    gates = letter.case.rules.gates(ev.ReferredToAttorney.kind, letter.on)
    if letter.summary.issued and any(gate.id == rule_ids.NEVER_PERMITTED for gate in gates):
        # The referral's own section is only for a site that never had a permit.
        cites[ev.ReferredToAttorney.kind] = cites.get(ev.Injunction.kind, "")
    steps = [
        formatting.cited(worded(_NEXT_STEPS[name]), cite)
        for name, cite in cites.items()
        if name in _NEXT_STEPS.keys() - cannot_follow
    ]
    return formatting.listed(steps, "or") or "take further action"


@merge_field("addressed_to", "Everyone to whom the notice is addressed")
def addressed_to(letter: LetterContext) -> str:
    return formatting.listed(letter.addressees) or letter.case_then.responsible


@merge_field("steps_taken", "The notices, orders and work so far, as a list", substance=a_snapshot)
def steps_taken(letter: LetterContext) -> str:
    state = letter.enforcement
    account = letter.case.village_work(letter.on)
    return bullets(
        _step_taken(state, e) + " A later bill corrected and replaced it." * account.is_replaced(e)
        for e in state.events
        if isinstance(e, _STEPS_TAKEN)
    )


def _step_taken(state: EnforcementState, event: ev.Event) -> str:
    """The step, with whatever a reader must know before relying on it."""
    names = formatting.listed(event.recipients) if isinstance(event, ev.Notice) else ""
    amount = ev.enforcement_amount(event)
    label = (
        f"{event.label} {event.number}".strip() if isinstance(event, ev.Citation) else event.label
    )
    if isinstance(event, ev.Judgment | ev.CitationDismissed):
        label = _decision(state, event)
    details = [label, names and f"to {names}", amount and formatting.dollars(amount)]
    more: list[str] = []
    if isinstance(event, ev.AppealFiled):
        against = ev.APPEALABLE[x] if (x := state.appeals[event.order].against) else ""
        details.append(event.appellant and f"by {event.appellant}")
        details.append(against and f"against {formatting.lower_first(against)}")
    elif isinstance(event, ev.AppealDecided):
        details.append(ev.APPEAL_OUTCOMES[event.outcome].lower())
        if len(state.appeals) > 1:
            filed = (each.filed for each in state.appeals.values() if each.ended == event)
            more += (
                f"It decided the appeal of {letter_date(each.on)}"
                + f" by {each.appellant}" * bool(each.appellant)
                for each in filed
            )
        more.append(event.finding and f"The board found that {event.finding}")
    elif notice := state.notices.get(event.order):
        more += (
            f"It came back undelivered from {x.name or 'its address'}" for x in notice.returned
        )
        if notice.is_lifted_on_appeal and notice.lifted_by:
            more.append(f"The appeals board lifted it on {letter_date(notice.lifted_by.on)}")
    what = f"{letter_date(event.on)}: {', '.join(each for each in details if each)}"
    return " ".join(formatting.sentence(each) for each in (what, *more) if each)


def _decision(state: EnforcementState, event: ev.Judgment | ev.CitationDismissed) -> str:
    """What the court did, with the defendant and the citations."""
    cited = [each.event for each in state.court.citations.values() if each.decided_by == event]
    defendant = event.defendant or next((each.to for each in cited if each.to), "")
    numbers = formatting.listed(each.number for each in cited if each.number)
    label = event.label + " without prejudice" * bool(event.value_of("without_prejudice"))
    role = "against" if isinstance(event, ev.Judgment) else "as to"
    return " ".join(
        filter(None, [label, defendant and f"{role} {defendant}", numbers and f"({numbers})"])
    )


def _parties_and_days(letter: LetterContext, text: str) -> str:
    return " ".join(re.findall(r"\w[^:\n]*: [\d,]+ day", text))


@merge_field("exposure", "Each party's possible forfeiture, as a list", substance=_parties_and_days)
def exposure(letter: LetterContext) -> str:
    lines = []
    for name, theirs in letter.forfeitures.by_party():
        if (found := letter.forfeitures.open_exposure(theirs)).days:
            amount = "" if found.least is None else f", for which the range is {found}"
            lines.append(
                f"{name or 'No party named'}: {formatting.counted(found.days, 'day')}{amount}."
            )
    return bullets(lines)


@merge_field("limitation", "The last day to cite the oldest day that has not been cited")
def limitation(letter: LetterContext) -> str:
    running = letter.case.assessment.open_deadlines(letter.on)
    days = (each.due for each in running if each.clock.id == rule_ids.LIMITATION)
    return letter_date(min(days, default=None))


@merge_field("order", "What was retracted")
def order(letter: LetterContext) -> str:
    if not isinstance(letter.about, ev.StopWorkRetracted):
        return "its revocation of the permit"
    every = letter.enforcement.notices.values()
    if sum(isinstance(each.event, ev.StopWorkPosted) for each in every) < 2:
        return "its stop-work order"
    noun = "orders" if len(letter.concerned) > 1 else "order"
    return (
        f"its stop-work {noun} of {formatting.listed(letter_date(e.on) for e in letter.concerned)}"
    )


@merge_field("stop_work_date", "When the stop-work order was issued")
def stop_work_date(letter: LetterContext) -> str:
    then = letter.case.assessment.result.enforcement(letter.event_date).notices
    orders = (then[each.order] for each in letter.concerned if each.order in then)
    standing = [each.event for each in orders if not (each.is_cured or each.lifted_by)]
    return letter_date((standing or letter.concerned)[-1].when) if letter.concerned else ""


def _end_of_the_wait(letter: LetterContext) -> date | None:
    wait = letter.started(rule_ids.VILLAGE_WORK_ALLOWED)
    return wait.due if wait and wait.count and wait.count.period.count else None


@merge_field(
    "work_from",
    "The first day that we may do the work",
    needs_rule=rule_ids.VILLAGE_WORK_ALLOWED,
    last_day=_end_of_the_wait,
)
def work_from(letter: LetterContext) -> str:
    return due_date(letter.started(rule_ids.VILLAGE_WORK_ALLOWED))


@merge_field("orders_in_force", "The stop-work orders that are still in force")
def orders_in_force(letter: LetterContext) -> str:
    state = letter.enforcement
    return formatting.listed(
        f"the stop-work order of {letter_date(each.on)}"
        + (", except as the board has allowed" if state.modification_of(each) else "")
        for each in state.orders
        if isinstance(each, ev.StopWorkPosted)
    )


@merge_field("other_orders", "Any revocation or court order that is in force", substance=a_snapshot)
def other_orders(letter: LetterContext) -> str:
    state = letter.enforcement
    return formatting.listed(
        f"{_ORDERS[type(each)]} of {letter_date(each.on)}"
        for each in state.orders
        if type(each) in _ORDERS and not state.modification_of(each)
    )


@merge_field("ground", "The ground for the order", substance=common.unless_staff_notes)
def ground(letter: LetterContext) -> str:
    order = letter.about
    if not isinstance(order, ev.StopWorkPosted):
        return ""
    grounds = letter.case.rules.pack.choices("ground") | {"other": order.message}
    return grounds.get(order.ground, order.ground).rstrip(".")


@merge_field("other_recipients", "The others to whom the same notice or bill is addressed")
def other_recipients(letter: LetterContext) -> str:
    names = letter.about.recipients if isinstance(letter.about, ev.Notice) else ()
    others = [name for name in names if party_key(name) != party_key(letter.to)]
    return formatting.listed(others) if len(others) < len(names) else ""
