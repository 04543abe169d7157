"""Events that concern the case as a whole."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from erosiondesk.fields import EARLIEST, FieldSpec, FieldType, specs_of
from erosiondesk.law import own_values
from erosiondesk.law.events.base import Event
from erosiondesk.law.events.timeline import in_order
from erosiondesk.law.site import Site
from erosiondesk.law.status import IN_FORCE, NO_PERMIT, Status

ANSWERS = {"yes": "Yes", "no": "No", "unknown": "Not known yet"}
REVIEWERS = {"inspector": "Building inspector", "engineer": "Engineer"}


class CaseworkEvent(Event, frozen=True):
    topic = "Case"


class Determination(CaseworkEvent, frozen=True, kw_only=True):
    """The answer given at the counter on whether a site needs a permit. Never recalculated."""

    kind = "determination"
    label = "Determination"
    answer: Annotated[
        str, FieldSpec("Permit needed", FieldType.CHOICE, required=True, choices=ANSWERS)
    ]
    reasons: Annotated[str, FieldSpec("Reasons", FieldType.LONG_TEXT)] = ""


class ReviewAssigned(CaseworkEvent, frozen=True, kw_only=True):
    kind = "review_assigned"
    label = "Review assigned"
    action = "Assign the review"
    reviewer: Annotated[
        str, FieldSpec("To", FieldType.CHOICE, required=True, choices=REVIEWERS)
    ] = "inspector"


class ChangedFact(Struct, frozen=True):
    """The new value of one field of a site. `site` holds the value, and nothing else."""

    name: str
    site: Site

    @classmethod
    def of(cls, name: str, site: Site) -> "ChangedFact":
        return cls(name, Site(**{name: getattr(site, name)}))

    @classmethod
    def between(cls, old: Site, new: Site) -> list["ChangedFact"]:
        """The facts in which the new site differs from the old."""
        changed = [cls.of(n, new) for n in specs_of(Site) if getattr(old, n) != getattr(new, n)]
        cleared = (replace(each, text="") for each in old.own)
        for each in {each.id: each for each in (*cleared, *new.own)}.values():
            if each.value != old.value_of(each.id):
                changed.append(cls(each.id, Site(own=(each,))))
        return changed

    def applied_to(self, site: Site) -> Site:
        if self.site.own:
            return replace(site, own=own_values.updated(site.own, self.site.own))
        return replace(site, **{self.name: getattr(self.site, self.name)})

    def __str__(self) -> str:
        spec = self.site.own[0].spec if self.site.own else specs_of(Site)[self.name]
        return f"{spec.label}: {spec.format(self.site.value_of(self.name)) or 'not known'}"


class SiteChanged(CaseworkEvent, frozen=True, kw_only=True):
    """New facts about the site. They apply all through their date, and from then on."""

    kind = "site_changed"
    label = "Site facts changed"
    action = "Record a change in the site's facts"
    date_label = "Changed on"
    facts: Annotated[tuple[ChangedFact, ...], FieldSpec("New facts", FieldType.LIST)] = ()


def site_on(original: Site, events: Iterable[Event], day: date) -> Site:
    """The facts of a site as they were on that day."""
    site = original
    for change in in_order(e for e in events if isinstance(e, SiteChanged) and e.on <= day):
        for fact in change.facts:
            site = fact.applied_to(site)
    return site


class Withdrawn(CaseworkEvent, frozen=True, kw_only=True):
    kind = "withdrawn"
    label = "Application withdrawn"
    action = "Record a withdrawal"


class Closed(CaseworkEvent, frozen=True, kw_only=True):
    kind = "closed"
    label = "Case closed"
    action = "Close the case"


class Note(CaseworkEvent, frozen=True, kw_only=True):
    kind = "note"
    label = "Note"
    action = "Add a note"
    text: Annotated[str, FieldSpec("Note", FieldType.LONG_TEXT, required=True)]
    confidential: Annotated[bool, FieldSpec("Confidential", FieldType.FLAG)] = False


class Email(CaseworkEvent, frozen=True, kw_only=True):
    """A message about the case. It starts no clock, whatever it says."""

    kind = "email"
    label = "E-mail"
    action = "Type in an e-mail"
    timed = True
    sender: Annotated[str, FieldSpec("From")] = ""
    subject: Annotated[str, FieldSpec("Subject")] = ""
    text: Annotated[str, FieldSpec("Message", FieldType.LONG_TEXT)] = ""
    #: For one that was filed: the hash of its file, and what tells it from any other message.
    original: str = ""
    fingerprint: str = ""

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.subject[:40],)


_STATUSES = {status.value: status.label for status in Status}
_A_PERMIT = IN_FORCE | {Status.EXPIRED, Status.STABILIZED, Status.REVOKED}


class Imported(CaseworkEvent, frozen=True, kw_only=True):
    """A row of an older permit log. It is history: it passes no gate and starts no review."""

    kind = "imported"
    label = "From the old permit log"
    on: date = EARLIEST  # follows from the dates below, so it is not asked
    applied: Annotated[date | None, FieldSpec("Applied", FieldType.DATE)] = None
    issued: Annotated[date | None, FieldSpec("Issued", FieldType.DATE)] = None
    expires: Annotated[date | None, FieldSpec("Expires", FieldType.DATE)] = None
    status: Annotated[
        str | None, FieldSpec("Status in the log", FieldType.CHOICE, choices=_STATUSES)
    ] = None
    fee: Annotated[Decimal | None, FieldSpec("Fee", FieldType.MONEY, minimum=-999_999_999)] = None
    imported_on: date

    def __post_init__(self) -> None:
        # An undated row sorts before everything that staff may record.
        force_setattr(self, "on", min(self.issued or self.applied or EARLIEST, self.imported_on))

    @property
    def shows_a_permit(self) -> bool:
        """Whether a permit was issued. A pending or denied status outweighs a date in the row."""
        if self.status in NO_PERMIT:
            return False
        return self.status in _A_PERMIT or bool(self.issued or self.expires)
