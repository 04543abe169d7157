"""A letter filled in from its case, for the clerk to read and adjust."""

from collections.abc import Mapping
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office import configure, parties
from erosiondesk.office.desk import Desk
from erosiondesk.office.letters import kinds, merge
from erosiondesk.office.letters.kinds import Kind
from erosiondesk.office.letters.matter import Matter
from erosiondesk.office.records import Case
from erosiondesk.office.settings import Settings
from erosiondesk.problems import refuse_if_any

#: These stand in the heading of a letter or a placard, whatever its wording.
_IN_THE_HEADING = {
    "": ("site",),
    "permit": ("site", "applicant", "issued", "expires"),
    "placard": ("site", "applicant", "issued", "expires"),
    "stop_work": ("site", "date"),
}


class Draft(Struct, frozen=True):
    kind: Kind
    matter: Matter
    addressee: str
    address: str
    text: str
    #: The merge fields that it shows, as they now read.
    fields: Mapping[str, str]

    @property
    def occasion(self) -> str:
        """What a reminder is for. A new last day is a new occasion."""
        name = {
            "expiry_reminder": "expires",
            "surety_renewal": "surety_ends",
            "tax_roll_warning": "pay_by",
        }.get(self.kind.id)
        surety = getattr(self.matter.about, "surety", "")
        return f"{self.kind.merge_fields[name].read(self.matter)} {surety}".strip() if name else ""


def draft(
    desk: Desk, case: Case, kind: Kind, about: ev.Event | None = None, on: date | None = None
) -> Draft:
    matter, wording, known = (
        Matter(desk, case, on or desk.today, about),
        kind.wording(desk.settings),
        kind.merge_fields,
    )
    names = (*merge.names_in(wording), *_IN_THE_HEADING.get(kind.id, _IN_THE_HEADING[""]))
    fields = {name: known[name].read(matter) for name in names}
    name = _addressee(kind, matter)
    party = parties.find(desk, name) if name else None
    address = party.address if party else ""
    return Draft(kind, matter, name, address, merge.merged(wording, fields), fields)


def save_wording(desk: Desk, seen: Settings, kind: Kind, wording: str) -> None:
    refuse_if_any(merge.problems(wording, kinds.labels(kind)))
    own = {name: text for name, text in seen.wording.items() if name != kind.id}
    if wording.strip() != kind.usual_wording:
        own[kind.id] = wording.strip()
    configure.save(desk, replace(seen, wording=own))


def _addressee(kind: Kind, m: Matter) -> str:
    case = m.case
    if kind.id == "receipt" and m.receipt:
        return m.receipt.payer
    if m.holding:
        return m.holding.surety.depositor
    if kind.id == "tax_roll_warning":
        return case.name_of("owner") or case.responsible
    if kind.rule == "appeals" and m.appeal:
        return case.party_in(m.appeal.filed) or case.responsible
    if isinstance(m.about, ev.Enforcing):
        return case.party_in(m.about) or case.responsible
    is_transferred = any(isinstance(event, ev.Transferred) for event in case.events)
    return case.name_of("owner" if is_transferred else "applicant") or case.name_of("owner")
