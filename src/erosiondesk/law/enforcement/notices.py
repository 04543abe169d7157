"""A notice or order that the village issued: what it is about, its service, and if it stands."""

from collections.abc import Iterator
from datetime import date

from msgspec import Struct, field

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import Service
from erosiondesk.law.enforcement.violations import RecordedViolation
from erosiondesk.law.parties import UNNAMED, PartyKey, party_key


class Recipient(Struct):
    """One party that a notice is addressed to. The name is blank if the notice names nobody."""

    name: str
    #: When it was first served on them. A mailing that comes back still counts.
    served: date | None = None
    #: The return of a mailing, until it is served again.
    returned: ev.NoticeServed | None = None


class IssuedNotice(Struct, eq=False):
    """A notice, order, bill or citation, with all that has happened to it since."""

    event: ev.Notice
    #: For a warning, a notice of violation or a stop-work order: what it is about.
    violations: list[RecordedViolation] = field(default_factory=list)
    #: For a notice of intent: the stop-work orders that support it.
    supported_by: list["IssuedNotice"] = field(default_factory=list)
    #: For a bill: the costs that it covers.
    costs: list[ev.VillageWork] = field(default_factory=list)
    recipients: dict[PartyKey, Recipient] = field(default_factory=dict)
    #: Its records of service and return, after the one on the notice itself.
    service: list[ev.NoticeServed] = field(default_factory=list)
    #: The retraction, or the appeals board's decision, that ended it.
    lifted_by: ev.Event | None = None
    #: For one that concerns no violation: the compliance or permit that cured it.
    cured_by: ev.Event | None = None

    @classmethod
    def of(cls, event: ev.Notice) -> "IssuedNotice":
        served = event.when if event.served else None
        names = event.recipients or ("",)
        return cls(event, recipients={party_key(name): Recipient(name, served) for name in names})

    @property
    def is_cured(self) -> bool:
        if self.violations:
            return not any(each.is_open for each in self.violations)
        return self.cured_by is not None

    @property
    def is_lifted_on_appeal(self) -> bool:
        return isinstance(self.lifted_by, ev.AppealDecided)

    @property
    def was_posted(self) -> bool:
        return "posted" in (self.event.served, *(each.how for each in self.service))

    @property
    def first_served(self) -> date | None:
        return next((service.when for service in self.services()), None)

    @property
    def unserved(self) -> list[Recipient]:
        return [each for each in self.recipients.values() if each.served is None]

    @property
    def returned(self) -> list[Recipient]:
        return [each for each in self.recipients.values() if each.returned]

    def came_back(self, recipient: Recipient) -> str:
        """A sentence that says that its mailing to that recipient was returned."""
        return f"{self._named(recipient)} came back undelivered."

    def awaits_service(self, recipient: Recipient) -> str:
        """A sentence that says that it has not been served on that recipient."""
        return f"{self._named(recipient)} has not been served."

    def _named(self, recipient: Recipient) -> str:
        number = f" {self.event.number}".rstrip() if isinstance(self.event, ev.Citation) else ""
        name = f"{ev.NOTICES[self.event.kind]}{number} of {formatting.short_date(self.event.on)}"
        return f"{name} to {recipient.name}" if recipient.name else name

    def is_addressed_to(self, name: str) -> bool:
        """Whether it is for that party. One that names nobody, such as a placard, is for all."""
        return not name or not self.recipients.keys().isdisjoint({party_key(name), UNNAMED})

    def was_served_on(self, name: str) -> bool:
        """Whether that party was served, and the mailing has not come back."""
        recipient = self.recipients.get(party_key(name))
        return bool(recipient and recipient.served and not recipient.returned)

    def has_reached_all_of(self, other: "IssuedNotice") -> bool:
        return all(self.was_served_on(each.name) for each in other.recipients.values())

    def services(self) -> Iterator[Service]:
        """Each recipient's first service, earliest first."""
        served = [
            Service(self.event, recipient.served, recipient.name, number)
            for number, recipient in enumerate(self.recipients.values())
            if recipient.served
        ]
        yield from sorted(served, key=lambda service: service.when.toordinal())

    def serve(self, record: ev.NoticeServed) -> list[Service]:
        """Note a service or a return, and give the services that are a recipient's first."""
        self.service.append(record)
        if record.to and (key := party_key(record.to)) not in self.recipients:
            # A notice that named nobody is now known to be for this party.
            unnamed = self.recipients.pop(UNNAMED, Recipient(""))
            is_for_all = self.event.served == "posted" and not self.event.recipients
            served = self.event.when if is_for_all else unnamed.served
            self.recipients[key] = Recipient(record.to, served)
        served_before = {service.number for service in self.services()}
        for key, recipient in self.recipients.items():
            if party_key(record.to) in (UNNAMED, key):
                recipient.served = recipient.served or record.when
                recipient.returned = record if record.how == ev.RETURNED else None
        return [service for service in self.services() if service.number not in served_before]
