"""Trying a set of rules on a made-up case."""

from collections.abc import Sequence
from datetime import date, time

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.money import fees
from erosiondesk.law.replay.replay import replay
from erosiondesk.law.rules.applicability import determine
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site

#: What happens on every sample case, in this order, before anything that is added.
USUAL_STEPS: tuple[type[ev.Event], ...] = (
    ev.ApplicationComplete,
    ev.Approved,
    ev.PermitIssued,
    ev.WorkStarted,
)
_TIME = time(12)


def results(
    rules: Rules,
    schedules: Sequence[fees.FeeSchedule],
    site: Site,
    events: Sequence[ev.Event],
    on: date,
) -> dict[str, str]:
    """What the rules make of the case, as text by subject. Each event is at noon on its day."""
    applicability = determine(rules, site, on)
    notes = dict.fromkeys(ground.note for ground in applicability.grounds if ground.holds is None)
    plan = rules.plan(site, on)
    found = {
        "Permit needed": formatting.dotted(ev.ANSWERS[applicability.answer], *notes),
        "Plan": plan.wording if plan else ev.ANSWERS["unknown"],
    }
    for purpose in ("application", fees.SURETY):
        quote = fees.quote(fees.schedule_on(schedules, on), purpose, site)
        if quote.total is not None:
            found[fees.PURPOSES[purpose]] = formatting.dollars(quote.total)
    timed = [replace(each, order=n, at=_TIME) for n, each in enumerate(events, 1)]
    result = replay(site, timed, rules, rules.choices)
    for step in result.steps:
        if objections := " ".join(map(str, (*step.refusals, *step.warnings))):
            found[step.event.label] = objections
    for deadline in result.deadlines:
        due = formatting.full_date(deadline.due) if deadline.clock.is_dated else "To do"
        unknown = deadline.lacking and f"not known: {deadline.lacking}"
        found.setdefault(deadline.title, formatting.dotted(due, unknown))
    return found
