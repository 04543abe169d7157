"""Telling which of several deadlines of one clock an event is about."""

from collections.abc import Mapping, Sequence

from erosiondesk.formatting import folded
from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import Deadline
from erosiondesk.law.events.references import reference_of
from erosiondesk.law.parties import party_key

#: The events that each event concerns, by its order.
Subjects = Mapping[int, Sequence[ev.Event]]


def is_about(event: ev.Event, deadline: Deadline, subjects: Subjects) -> bool:
    """Whether an event that can meet or stop the deadline's clock does so for this deadline."""
    appellant = event.appellant if isinstance(event, ev.AppealFiled) else ""
    if deadline.party and appellant and party_key(appellant) != party_key(deadline.party):
        return False
    if links := links_to(type(event), deadline.trigger, subjects):
        return any(each.order in links for each in subjects.get(event.order, ()))
    named = event.value_of(deadline.clock.same_field)
    started_for = deadline.trigger.value_of(deadline.clock.same_field)
    return not named or folded(str(named)) == folded(str(started_for))


def links_to(kind: type[ev.Event], trigger: ev.Event, subjects: Subjects) -> set[int]:
    """The orders by which that kind of event can say that it is about the trigger.

    They are the trigger's own, and those of what the trigger concerns: a hearing is tied to the
    notice of that hearing by their appeal.
    """
    reference = reference_of(kind)
    if reference is None or reference.default == "none":
        return set()
    if reference.is_single and trigger.kind in reference.kinds:
        return {trigger.order}
    related = (trigger, *subjects.get(trigger.order, ()))
    return {each.order for each in related if each.kind in reference.kinds}
