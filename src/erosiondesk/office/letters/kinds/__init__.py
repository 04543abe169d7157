"""Every kind of letter, each declared once with its occasion, recipient, contents and signer."""

from erosiondesk.law import events as ev
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.pack import Pack
from erosiondesk.office.letters import recipients
from erosiondesk.office.letters.kinds import enforcement, money, own_steps, permits, withdrawals
from erosiondesk.office.letters.letter_kind import LetterKind, PageLayout

BLANK = LetterKind(id="blank", title="Blank letter", recipient=recipients.permittee)
#: The letters about a case, by id, in the order that menus list them.
KINDS = {
    kind.id: kind
    for kind in (*permits.KINDS, *money.KINDS, *enforcement.KINDS, withdrawals.WITHDRAWAL, BLANK)
}

#: The public fee schedule. It is about no case, so it has its own fields and is not kept as sent.
FEE_SCHEDULE = LetterKind(
    id="fee_schedule",
    title="Erosion control fees",
    recipient=recipients.the_site,
    served="",
    cites=(rule_ids.FEES_REFERENCE,),
    layout=PageLayout.DOCUMENT,
)
_FEE_SCHEDULE_FIELDS = {
    "resolution": "The resolution, and the date it takes effect",
    "authority": "The section that the fees rely on",
    "village": "The municipality's name",
}


def under(pack: Pack) -> dict[str, LetterKind]:
    """The letters about a case, with those for the office's own steps."""
    return KINDS | {step.id: own_steps.letter_of(step) for step in pack.step}


def labels(kind: LetterKind, pack: Pack) -> dict[str, str]:
    """What each of that letter's merge fields holds, by the field's name."""
    if kind is FEE_SCHEDULE:
        return _FEE_SCHEDULE_FIELDS
    return {name: field.label for name, field in kind.merge_fields(pack).items()}


def sent_after(event: type[ev.Event], pack: Pack) -> list[LetterKind]:
    """The letters that recording an event of that kind can call for."""
    if issubclass(event, ev.OwnStep):
        return [own_steps.letter_of(s) for s in pack.step if s.letter_to and s.id == event.kind]
    sent = (kind for kind in KINDS.values() if kind.served)
    return [kind for kind in sent if issubclass(event, (*kind.about, *kind.offered_after))]
