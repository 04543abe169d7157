"""The checks that a pack's gates can name. Each returns what is wrong, or None."""

from collections.abc import Sequence

from erosiondesk.law import events as ev
from erosiondesk.law.replay.gates import enforcement, permits
from erosiondesk.law.replay.gates.checks import CHECKS, FIELDS, GateInput
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.rules.conditions import CONDITIONS
from erosiondesk.problems import Problem

__all__ = [
    "CHECKS",
    "enforcement",
    "objections",
    "permits",
]


Problems = tuple[Problem, ...]


def objections(
    event: ev.Event, concerned: Sequence[ev.Event], state: ReplayState
) -> tuple[Problems, Problems]:
    """The refusals and the warnings that the pack's gates raise against an event."""
    if isinstance(event, ev.PermitIssued):
        permit = state.permitting.to_issue.permit
        if permit and permit.is_deemed:
            return (), ()  # The applicant may already proceed; writing it out needs no more.
    refusals: list[Problem] = []
    warnings: list[Problem] = []
    for gate in state.rules.gates(event.kind, event.on):
        applies = CONDITIONS[gate.when].holds(state.clocks.site.situation(event), gate.limit)
        if applies and (objection := CHECKS[gate.id](GateInput(event, concerned, state, gate))):
            problem = Problem(f"{objection} {gate.wording}", FIELDS[gate.id], gate.citation)
            (warnings if gate.warn_only else refusals).append(problem)
    return tuple(refusals), tuple(warnings)
