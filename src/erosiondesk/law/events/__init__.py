"""Everything that can happen to a case. Each kind is declared once, in its family's module.

The store, the case-file reader, the timeline and the form for recording an event all work from
these declarations.
"""

from erosiondesk.law.events.appeals import *
from erosiondesk.law.events.base import *
from erosiondesk.law.events.base import DECLARED, Event
from erosiondesk.law.events.casework import *
from erosiondesk.law.events.court import *
from erosiondesk.law.events.enforcement import *
from erosiondesk.law.events.money import *
from erosiondesk.law.events.own_steps import *
from erosiondesk.law.events.permits import *
from erosiondesk.law.events.sites import *
from erosiondesk.law.events.timeline import chronological as chronological
from erosiondesk.law.events.timeline import in_order as in_order

_TOPICS = (
    "Application and review",
    "Money",
    "Surety",
    "Permit",
    "Work on site",
    "Site conditions",
    "Violations and orders",
    "Court",
    "Village work",
    "Appeals",
    "Case",
)


#: Every kind of event by its stored name, in the order of the Record menu.
KINDS: dict[str, type[Event]] = {
    kind.kind: kind
    for topic in _TOPICS
    for kind in DECLARED
    if hasattr(kind, "kind") and kind.topic == topic
}
