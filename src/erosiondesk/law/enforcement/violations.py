"""A recorded violation, and how long it lasted."""

from datetime import date
from functools import cached_property

from msgspec import Struct

from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import NEVER
from erosiondesk.law.parties import PartyKey, party_key
from erosiondesk.law.rules.rules import Rules, label_key

#: A party and a provision. Each day of one such pair is one offense, however often it is recorded.
OffenseKey = tuple[PartyKey, str]


class RecordedViolation(Struct, eq=False, dict=True):
    """One recorded violation, from its first day through its last."""

    violation: ev.Violation
    #: Its last day, or NEVER if that is not known yet.
    last: date = NEVER
    is_open: bool = True
    #: False for one from an old log, until someone confirms it.
    is_confirmed: bool = True
    #: Whether a warning, notice, order or citation has been issued about it.
    is_answered: bool = False
    #: The appeals board's decision that there was no such violation.
    set_aside_by: ev.AppealDecided | None = None

    @cached_property
    def key(self) -> OffenseKey:
        return party_key(self.violation.responsible), label_key(self.violation.provision)

    @property
    def counts(self) -> bool:
        """Whether its days are offense days."""
        return self.is_confirmed and not self.set_aside_by

    def is_of(self, provision: str) -> bool:
        """Whether it violates that provision. A blank provision stands for any."""
        return label_key(provision) in ("", self.key[1])


def is_unpermitted_work(event: ev.Event, rules: Rules) -> bool:
    provision = rules.provision(event.provision) if isinstance(event, ev.Violation) else None
    return provision is not None and provision.unpermitted
