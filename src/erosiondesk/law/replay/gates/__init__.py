"""The checks that a pack's gates can name. Each returns what is wrong, or None."""

from collections.abc import Sequence

from erosiondesk.law import events as ev
from erosiondesk.law.replay.gates import enforcement, permits
from erosiondesk.law.replay.gates.checks import CHECKS, FIELDS, GateInput
from erosiondesk.law.replay.state import ReplayState
from erosiondesk.law.rules import facts
from erosiondesk.law.rules.conditions import ALWAYS
from erosiondesk.law.rules.pack import Gate
from erosiondesk.law.rules.situation import Situation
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
        at = state.clocks.site.situation(event, concerned)
        if gate.condition.holds(at) is False:
            continue
        given = GateInput(event, concerned, state, gate)
        if objection := _unmet(given, at) if gate.requires else CHECKS[gate.id](given):
            unknown = _unknown(gate.condition.missing(at), state)
            text = " ".join(filter(None, [objection, gate.wording, unknown]))
            (warnings if gate.warn_only else refusals).append(
                Problem(text, _field_of(gate, event, state), gate.citation)
            )
    return tuple(refusals), tuple(warnings)


def _unmet(given: GateInput, at: Situation) -> str:
    """What is wrong, under a gate that requires a condition."""
    required = given.gate.requires or ALWAYS
    if (holds := required.holds(at)) is None:
        return _unknown(required.missing(at), given.state)
    return (
        ""
        if holds
        else f"It is allowed only when {facts.in_words(required, given.state.rules.facts)}."
    )


def _unknown(missing: Sequence[str], state: ReplayState) -> str:
    return f"Not known: {facts.named(missing, state.rules.facts)}." if missing else ""


def _field_of(gate: Gate, event: ev.Event, state: ReplayState) -> str:
    """The field of the event's own form that the gate is about, if there is one."""
    if not gate.requires:
        return FIELDS[gate.id]
    own = facts.of_events(state.rules.pack, [event.kind])
    return next((name.rpartition(".")[2] for name in gate.requires.facts if name in own), "")
