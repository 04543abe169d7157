"""The checks that a pack's gates can name. Each returns what is wrong, or None."""

from collections.abc import Iterator

from erosiondesk.law import events as ev
from erosiondesk.law.conditions import CONDITIONS
from erosiondesk.law.gates import enforcement, permits
from erosiondesk.law.gates.checks import CHECKS, FIELDS, Attempt
from erosiondesk.law.pack import Gate
from erosiondesk.law.state import State
from erosiondesk.problems import Problem

__all__ = [
    "CHECKS",
    "enforcement",
    "objections",
    "permits",
]


def objections(event: ev.Event, state: State) -> Iterator[tuple[Gate, Problem]]:
    permit = state.permit
    if isinstance(event, ev.PermitIssued) and permit.deemed_on:
        return  # The applicant may already proceed; writing the permit out needs nothing more.
    for gate in permit.clocks.rules.gates(event.kind(), event.on):
        applies = CONDITIONS[gate.when].holds(permit.clocks.situation(event), gate.limit)
        if applies and (fault := CHECKS[gate.id](Attempt(event, state, gate))):
            yield gate, Problem(f"{fault} {gate.wording}", FIELDS[gate.id], gate.citation)
