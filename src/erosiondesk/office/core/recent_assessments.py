"""Remembering the last few assessments, since saving an event needs the same ones several times.

The form's preview, the gates, the derived rows and the refreshed screen each load the case anew.
"""

import threading
from collections import deque
from collections.abc import Sequence

from erosiondesk.law.events import Event
from erosiondesk.law.events.named_parties import names_in
from erosiondesk.law.parties import PartyKey, party_key
from erosiondesk.law.replay.assessment import Assessment, assess
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site


class _Recent(threading.local):
    """Each thread has its own, because an assessment fills in its results as they are asked for."""

    def __init__(self) -> None:
        #: Enough for a village's open cases, which a user goes back and forth between.
        self.assessments: deque[Assessment] = deque(maxlen=48)


_recent = _Recent()


def assessment_of(site: Site, events: Sequence[Event], rules: Rules) -> Assessment:
    recent = _recent.assessments
    for index, assessment in enumerate(recent):
        known = assessment.result
        is_equal = (known.events, known.site, known.rules) == (events, site, rules)
        if is_equal and _parties(known.events) == _parties(events):
            del recent[index]
            break
    else:
        assessment = assess(site, events, rules)
    recent.append(assessment)
    return assessment


def _parties(events: Sequence[Event]) -> list[PartyKey]:
    """Events are equal if their names are spelled alike, which does not make them one party."""
    return [party_key(name) for event in events for name in names_in(event)]
