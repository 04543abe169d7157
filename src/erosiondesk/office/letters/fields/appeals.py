"""The merge fields of appeals, and of the right to appeal."""

import re
from collections.abc import Iterator
from datetime import date

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import day_of, moment
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.status import Status
from erosiondesk.municipality import worded
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields import common
from erosiondesk.office.letters.fields.base import (
    a_snapshot,
    due_date,
    its_figures,
    letter_date,
    merge_field,
)
from erosiondesk.office.letters.objection import Fix, Objection

_NO_MORE_WORK = (
    "The plan is now disapproved, and any permit under it has ended. No land may be disturbed."
)
#: Where an appeal's own account of its effect is written for staff.
_EFFECTS_FOR_THE_PARTY = {
    ev.Approved.kind: _NO_MORE_WORK,
    ev.PermitIssued.kind: _NO_MORE_WORK,
    ev.NoticeOfViolation.kind: "The notice is lifted.",
    ev.Revoked.kind: "The revocation is lifted. The permit's last day does not change.",
    ev.BillSent.kind: "That bill is withdrawn. The village may send a new one for its costs.",
}


@merge_field("board", "The appeals board's name")
def board(letter: LetterContext) -> str:
    rule = letter.rule(rule_ids.APPEALS_REFERENCE)
    return rule.summary if rule else "board of appeals"


def _last_day_to_appeal(letter: LetterContext) -> date | None:
    deadline = letter.started(rule_ids.APPEAL_FILING)
    return day_of(deadline.due) if deadline else None


def _time_is_not_set(letter: LetterContext) -> Iterator[Objection]:
    if not (_last_day_to_appeal(letter) or letter.case.rules.figures.days_to_appeal):
        text = "It gives no last day to appeal, because the office has not set the days to appeal."
        yield Objection(text, Fix.SET_DAYS_TO_APPEAL, is_warning=True)


@merge_field(
    "appeal_rights",
    "How, where and by when to appeal, as sentences",
    substance=its_figures,
    objections=_time_is_not_set,
    last_day=_last_day_to_appeal,
)
def appeal_rights(letter: LetterContext) -> str:
    right, how = (letter.rule(x) for x in (rule_ids.APPEALS_REFERENCE, rule_ids.HOW_TO_APPEAL))
    cite = f" ({right.cite})" if right and right.cite else ""
    last_day = due_date(letter.started(rule_ids.APPEAL_FILING))
    sentences = [
        f"You may appeal to the {board.read(letter)}{cite}",
        how and formatting.cited(how.wording.rstrip("."), how.cite),
        f"File {'it' if how else 'your appeal'} at {common.village_hall.read(letter)}",
        f"The last day to do so is {last_day}"
        if last_day
        else "The time to appeal is limited, so ask the clerk at once for the last day",
    ]
    return " ".join(formatting.sentence(each) for each in sentences if each)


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
    if letter.appeal.target and (decision := letter.appeal.decision) and decision.sets_aside:
        lifted = "What was appealed is lifted, for everyone that it was addressed to."
        effect = lifted if letter.appeal.lifts_order else "What was appealed remains in force."
        text = f"The board found that {decision.finding}. {effect}"
        return (
            f"{text} That does not clear anyone else of a violation." if decision.cleared else text
        )
    if letter.appeal.is_reversed and letter.appeal.against in _EFFECTS_FOR_THE_PARTY:
        return worded(_EFFECTS_FOR_THE_PARTY[letter.appeal.against])
    return re.sub("^It ", "What was appealed ", letter.appeal.effect)


@merge_field("term_ended", "The permit's last day, if it has expired", substance=a_snapshot)
def term_ended(letter: LetterContext) -> str:
    return letter_date(letter.summary.expires) if letter.summary.status is Status.EXPIRED else ""


@merge_field(
    "hearing",
    "The hearing's date and time",
    last_day=lambda letter: letter.about.value_of("hearing_on") if letter.about else None,
)
def hearing(letter: LetterContext) -> str:
    if not isinstance(letter.about, ev.HearingSet):
        return ""
    return letter_date(moment(letter.about.hearing_on, letter.about.hearing_at))


@merge_field("earlier_hearing", "The hearing that this one replaces, if any", substance=a_snapshot)
def earlier_hearing(letter: LetterContext) -> str:
    if not (isinstance(new := letter.about, ev.HearingSet) and letter.appeal):
        return ""
    before = letter.case.before(new.order).assessment.result.enforcement(new.on)
    appeal = before.appeals.get(letter.appeal.filed.order)
    if not (appeal and (old := appeal.hearing) and not appeal.heard):
        return ""
    was, now = (letter_date(moment(each.hearing_on, each.hearing_at)) for each in (old, new))
    return was if was != now else ""


@merge_field("court_review", "The deadline for court review, with its statute")
def court_review(letter: LetterContext) -> str:
    deadline = letter.started(rule_ids.COURT_REVIEW)
    return formatting.cited(due_date(deadline), deadline.clock.cite) if deadline else ""
