"""The letter about a step that the office has added."""

from functools import cache

from erosiondesk.law import events as ev
from erosiondesk.law.rules.pack import Step
from erosiondesk.office.letters import recipients
from erosiondesk.office.letters.context import LetterContext
from erosiondesk.office.letters.fields.base import due_date, merge_field
from erosiondesk.office.letters.letter_kind import OWN_STEP_WORDING, LetterKind

_RECIPIENTS = {
    "owner": recipients.owner,
    "responsible_party": lambda letter: letter.case_then.responsible,
    "others": lambda letter: "",
}


@merge_field("step", "The name of the step")
def step_name(letter: LetterContext) -> str:
    return letter.about.label if letter.about else ""


@merge_field("step_rule", "What the ordinance says about the step")
def step_rule(letter: LetterContext) -> str:
    rule = letter.rule(letter.about.kind) if letter.about else None
    return rule.wording if rule else ""


@merge_field("step_due", "The date of the deadline or wait that the step starts")
def step_due(letter: LetterContext) -> str:
    deadlines = letter.case.assessment.result.deadlines
    return due_date(
        next((d for d in deadlines if d.trigger == letter.about and d.clock.is_dated), None)
    )


@cache
def letter_of(step: Step) -> LetterKind:
    return LetterKind(
        id=step.id,
        title=step.title,
        about=(ev.OwnStep,),
        applies=lambda letter: bool(
            step.letter_to and letter.about and letter.about.kind == step.id
        ),
        recipient=_RECIPIENTS.get(step.letter_to, recipients.permittee),
        fields=(step_name, step_rule, step_due),
        wording_key=OWN_STEP_WORDING,
    )
