"""The two shipped ordinances, and helpers that assess a list of events under them."""

from msgspec.structs import replace

from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.replay.assessment import assess
from erosiondesk.law.rules.figures import Figures
from erosiondesk.law.rules.rules import Rules
from tests.offices import CALENDAR, SITE, d

#: Waterford's and Grantsburg's rules.
W, G = (Rules(load_pack(name), CALENDAR) for name in ("waterford", "grantsburg"))


def numbered(events):
    return [replace(event, order=n) for n, event in enumerate(events, 1)]


def assessed(rules, *events, site=SITE):
    """The assessment of a case with these events, recorded in this order."""
    return assess(site, numbered(events), rules)


def irregular(assessment):
    """The kinds of the events that a gate would refuse."""
    return [step.event.kind for step in assessment.result.steps if step.refusals]


def warnings(assessment):
    return " ".join(str(w) for step in assessment.result.steps for w in step.warnings)


def due(assessment, clock, on="12/31/30"):
    deadline = assessment.latest(d(on)).get(clock)
    return deadline.due if deadline else None


def with_figures(rules, **figures):
    return replace(rules, figures=Figures(**figures))
