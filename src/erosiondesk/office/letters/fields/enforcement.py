"""The merge fields of notices, orders and appeals."""

import re

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import moment
from erosiondesk.law.enforcement.forfeitures import range_in_words
from erosiondesk.law.parties import party_key
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.base import bullets, due_date, letter_date, merge_field
from erosiondesk.office.letters.merge import BULLET

_NO_MORE_WORK = (
    "The plan is now disapproved, and any permit under it has ended. No land may be disturbed."
)
#: Where an appeal's own account of its effect is written for staff.
_EFFECTS_FOR_THE_PARTY = {
    ev.Approved.kind: _NO_MORE_WORK,
    ev.PermitIssued.kind: _NO_MORE_WORK,
    ev.NoticeOfViolation.kind: "The notice is lifted.",
    ev.BillSent.kind: "That bill is withdrawn. The village may send a new one for its costs.",
}


def _without_titles(letter: LetterContext, text: str) -> str:
    return re.sub(rf"^{BULLET}[^(\n]*\(", "", text, flags=re.MULTILINE)


@merge_field(
    "violations", "The violations that the notice is about, as a list", substance=_without_titles
)
def violations(letter: LetterContext) -> str:
    lines = []
    for violation in (each.violation for each in letter.violations):
        provision = _provision(letter, violation.provision)
        evidence = " ".join(violation.evidence.split())
        lines.append(f"{provision}, from {letter_date(violation.on)}. {evidence}")
    return bullets(lines)


@merge_field(
    "violations_seen", "The violations seen at the inspection, as a list", substance=_without_titles
)
def violations_seen(letter: LetterContext) -> str:
    if not isinstance(letter.about, ev.VillageInspection):
        return ""
    seen = (each.provision for each in letter.concerned if isinstance(each, ev.Violation))
    labels = dict.fromkeys([*letter.about.violations, *seen])
    return bullets(_provision(letter, label) for label in labels)


def _provision(letter: LetterContext, label: str) -> str:
    provision = letter.case.rules.provision(label)
    return f"{provision.title} ({provision.cite or provision.id})" if provision else label


@merge_field("penalty", "The forfeiture that a court may impose, as sentences")
def penalty(letter: LetterContext) -> str:
    rule = letter.case.rules.forfeiture(letter.on)
    if rule is None:
        return "A court may also impose a forfeiture."
    unit = "each day of each violation" if rule.each_day else "each violation"
    cite = f" ({rule.cite})" if rule.cite else ""
    amounts = range_in_words(rule.min, rule.max)
    sentences = [f"A court may impose a forfeiture of {amounts} for {unit}{cite}."]
    sentences += (letter.forfeitures.repeat_range(each, letter_date) for each in letter.violations)
    return " ".join(dict.fromkeys(filter(None, sentences)))


@merge_field("board", "The appeals board's name")
def board(letter: LetterContext) -> str:
    rule = letter.rule(rule_ids.APPEALS_REFERENCE)
    return rule.summary if rule else "board of appeals"


@merge_field("appeal_rights", "The right to appeal and its deadline, as sentences")
def appeal_rights(letter: LetterContext) -> str:
    rule = letter.rule(rule_ids.APPEALS_REFERENCE)
    cite = f" ({rule.cite})" if rule and rule.cite else ""
    right = f"You may appeal to the {board.read(letter)}{cite}."
    if last_day := due_date(letter.started(rule_ids.APPEAL_FILING)):
        return f"{right} The last day to do so is {last_day}."
    return f"{right} Ask the clerk for the time limit."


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


@merge_field("stop_work_date", "When the stop-work order was posted")
def stop_work_date(letter: LetterContext) -> str:
    return letter_date(letter.concerned[-1].when) if letter.concerned else ""


@merge_field(
    "work_from",
    "The first day that the village may do the work",
    needs_rule=rule_ids.VILLAGE_WORK_ALLOWED,
)
def work_from(letter: LetterContext) -> str:
    return due_date(letter.started(rule_ids.VILLAGE_WORK_ALLOWED))


@merge_field("appellant", "Who appealed")
def appellant(letter: LetterContext) -> str:
    name = letter.appeal.filed.appellant if letter.appeal else ""
    return name or "the appellant"


@merge_field("filed", "When the appeal was filed")
def filed(letter: LetterContext) -> str:
    return letter_date(letter.appeal.filed.on) if letter.appeal else ""


def _without_its_date(letter: LetterContext, text: str) -> str:
    """The first release's letters did not give the date."""
    return re.sub(r" of \w+ \d+, \d{4}$", "", text)


@merge_field("appealed", "What the appeal is against", substance=_without_its_date)
def appealed(letter: LetterContext) -> str:
    against = letter.appeal.against if letter.appeal else ""
    if against == ev.VARIANCE:
        return "a variance"
    target = letter.appeal.target if letter.appeal else None
    dated = f" of {letter_date(target.on)}" if target else ""
    return ev.APPEALABLE.get(against, "A decision").lower() + dated


@merge_field("effect", "What the decision does, as sentences")
def effect(letter: LetterContext) -> str:
    if not letter.appeal:
        return ""
    if letter.appeal.is_reversed and letter.appeal.against in _EFFECTS_FOR_THE_PARTY:
        is_set_aside = letter.appeal.decision and letter.appeal.decision.sets_aside
        if not is_set_aside:
            return _EFFECTS_FOR_THE_PARTY[letter.appeal.against]
    return letter.appeal.effect


@merge_field("orders_in_force", "The stop-work orders that are still in force")
def orders_in_force(letter: LetterContext) -> str:
    orders = (each for each in letter.enforcement.orders if isinstance(each, ev.StopWorkPosted))
    return formatting.listed(f"the stop-work order of {letter_date(each.on)}" for each in orders)


@merge_field("ground", "The ground for the order")
def ground(letter: LetterContext) -> str:
    order = letter.about
    if not isinstance(order, ev.StopWorkPosted):
        return ""
    return (
        order.remarks.rstrip(".") if order.ground == "other" else ev.GROUNDS.get(order.ground, "")
    )


@merge_field("other_recipients", "The others to whom the same notice or bill is addressed")
def other_recipients(letter: LetterContext) -> str:
    names = letter.about.recipients if isinstance(letter.about, ev.Notice) else ()
    others = [name for name in names if party_key(name) != party_key(letter.to)]
    return formatting.listed(others) if len(others) < len(names) else ""


@merge_field("hearing", "The hearing's date and time")
def hearing(letter: LetterContext) -> str:
    if not isinstance(letter.about, ev.HearingSet):
        return ""
    return letter_date(moment(letter.about.hearing_on, letter.about.hearing_at))


@merge_field("court_review", "The deadline for court review, with its statute")
def court_review(letter: LetterContext) -> str:
    deadline = letter.started(rule_ids.COURT_REVIEW)
    return f"{due_date(deadline)} ({deadline.clock.cite})" if deadline else ""
