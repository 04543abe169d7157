"""The checks that a pack's gates can name. Each returns what is wrong, or None."""

from erosiondesk.law import events as ev
from erosiondesk.law.conditions import CONDITIONS
from erosiondesk.law.gates import enforcement, permits
from erosiondesk.law.gates.checks import CHECKS, FIELDS, Attempt
from erosiondesk.law.state import State
from erosiondesk.problems import Problem

__all__ = [
    "CHECKS",
    "enforcement",
    "objections",
    "permits",
]


Problems = tuple[Problem, ...]


def objections(event: ev.Event, state: State) -> tuple[Problems, Problems]:
    """The refusals, and the warnings."""
    permit = state.permit
    if permit.deemed_on and isinstance(event, ev.PermitIssued):
        return (), ()  # The applicant may already proceed; writing the permit out needs no more.
    refusals: list[Problem] = []
    warnings: list[Problem] = []
    for gate in permit.clocks.rules.gates(event.kind, event.on):
        applies = CONDITIONS[gate.when].holds(permit.clocks.situation(event), gate.limit)
        if applies and (fault := CHECKS[gate.id](Attempt(event, state, gate))):
            problem = Problem(f"{fault} {gate.wording}", FIELDS[gate.id], gate.citation)
            (warnings if gate.warn_only else refusals).append(problem)
    return tuple(refusals), tuple(warnings)
