"""The record of a case: its details, its parties and its entries."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Struct, field
from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType, describe
from erosiondesk.law import events as ev
from erosiondesk.law import own_values
from erosiondesk.law.events.named_parties import names_in
from erosiondesk.law.money.account import account_of, return_behind, surety_required, unreversed
from erosiondesk.law.parties import PartyKey, PartyName, party_id, party_key
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.rules import Rules
from erosiondesk.law.site import Site, as_lot_of
from erosiondesk.law.status import ENDED

if TYPE_CHECKING:  # The replay is imported on first use, since Today is painted without it.
    from erosiondesk.law.enforcement.village_work import VillageWorkAccount
    from erosiondesk.law.replay.assessment import Assessment

STOP_WORK = "Stop work"
ROLES = {
    "applicant": "Applicant",
    "owner": "Owner",
    "contractor": "Contractor",
    "consultant": "Consultant",
    "maintenance": "Maintenance contact",
}
#: The roles that a case can show. There is a separate permittee only after a transfer.
ALL_ROLES = {"permittee": "Permittee", **ROLES}


class Party(Struct, frozen=True):
    """A person or a firm. One that has no id yet is looked up by its name."""

    name: Annotated[str, FieldSpec("Name", required=True)]
    contact: Annotated[str, FieldSpec("Contact person", hint="If it is a firm")] = ""
    address: Annotated[str, FieldSpec("Mailing address")] = ""
    phone: Annotated[str, FieldSpec("Phone")] = ""
    email: Annotated[str, FieldSpec("Email")] = ""
    id: int | None = None

    @classmethod
    def named(cls, name: str, **details: Any) -> "Party":
        """The party that a form or an event names. A `PartyName` gives it its id."""
        return cls(str(name), **details, id=party_id(name))

    @property
    def reach(self) -> list[str]:
        """Whichever of its phone, email and mailing address are known."""
        return [text for text in (self.phone, self.email, self.address) if text]

    @property
    def identity(self) -> str:
        """Its name as an event holds it, which tells it from any other party."""
        return PartyName(self.name, self.id) if self.id else self.name


class CaseDetails(Struct, frozen=True):
    """The project's description, location and parties. Any of them may be missing."""

    number: Annotated[str, FieldSpec("Permit number")] = ""
    name: Annotated[str, FieldSpec("Project name", hint="If it has one")] = ""
    address: Annotated[str, FieldSpec("Site address", hint="A lot may have none")] = ""
    description: Annotated[
        str, FieldSpec("The work", FieldType.TEXT, "New house, parking lot…")
    ] = ""
    parcels: tuple[str, ...] = ()
    site: Site = field(default_factory=Site)
    parties: dict[str, Party] = field(default_factory=dict)  # by role

    def in_words(self) -> dict[str, str]:
        """The details as display text by label, for the audit trail."""
        described = describe(self)
        if self.parcels:
            described["Parcels"] = ", ".join(self.parcels)
        described |= describe(self.site) | own_values.in_words(self.site.own)
        for role, party in self.parties.items():
            described[ROLES[role]] = party.name
        return described


class Entry(Struct, frozen=True):
    """An event as someone entered it. `earlier` is the entry that it corrects or voids."""

    id: int
    event: ev.Event
    entered_by: str
    entered_at: datetime  # UTC
    irregular_because: str
    is_void: bool
    reason: str
    earlier: "Entry | None" = None

    @property
    def first(self) -> "Entry":
        """The entry as it was first made."""
        return self.earlier.first if self.earlier else self

    @property
    def versions(self) -> list[ev.Event]:
        """The current version of the event, then each earlier version, newest first."""
        return [self.event, *(self.earlier.versions if self.earlier else ())]


class Lot(Struct, frozen=True):
    """What makes a case one lot of a development."""

    label: str  # such as "Lot 7"
    developer: "Case"


class Case(Struct, frozen=True, dict=True):
    """One case as loaded: its details, timeline and ledger, and the rules that apply to it."""

    id: int
    version: int
    details: CaseDetails
    #: The newest version of each event, voided ones included.
    entries: Sequence[Entry]
    ledger: Sequence[ev.LedgerEntry]
    extra: Mapping[str, str]
    rules: Rules
    #: The parties that it has been transferred to, by id.
    transferees: Mapping[PartyKey, Party] = {}
    lot: Lot | None = None

    @cached_property
    def events(self) -> list[ev.Event]:
        return [*[entry.event for entry in self.entries if not entry.is_void], *self.ledger]

    @cached_property
    def assessment(self) -> "Assessment":
        from erosiondesk.law.replay import lots
        from erosiondesk.office.core.recent_assessments import assessment_of

        events = self.events
        if self.lot and lots.is_under_developer(events):
            events = events + lots.developers_permit(events, self.lot.developer.assessment.result)
        return assessment_of(self._first_site, events, self.rules)

    @property
    def _first_site(self) -> Site:
        site = self.details.site
        return as_lot_of(site, self.lot.developer.site) if self.lot else site

    @property
    def by_order(self) -> dict[int, ev.Event]:
        return self.assessment.result.by_order

    @cached_property
    def site(self) -> Site:
        """The facts as they are now. `details.site` has them as they were to begin with."""
        return self.site_on(date.max)

    def site_on(self, day: date) -> Site:
        return ev.site_on(self._first_site, self.events, day)

    @cached_property
    def parties(self) -> dict[str, Party]:
        """The parties by role, after every transfer."""
        parties = dict(self.details.parties)
        kinds = ev.Transferred | ev.ApplicationReceived | ev.ApplicationComplete
        for transfer in ev.in_order(e for e in self.events if isinstance(e, kinds)):
            if not isinstance(transfer, ev.Transferred):  # A later application is the new holder's.
                parties |= {"applicant": parties["permittee"]} if "permittee" in parties else {}
                continue
            if holder := parties.get("applicant") or parties.get("owner"):
                parties.setdefault("permittee", holder)
            for role, name in (("owner", transfer.new_owner), ("permittee", transfer.permittee)):
                if name:
                    parties[role] = self.transferees.get(party_key(name)) or Party(name)
        if "permittee" in parties and parties["permittee"] == parties.get("owner"):
            sought = ev.ReviewEvent | ev.PermitIssued | ev.Imported
            has_a_permit = self.lot or any(isinstance(event, sought) for event in self.events)
            if not (has_a_permit or "applicant" in parties):
                del parties["permittee"]  # Only the land was there to be sold.
        return {role: parties[role] for role in ALL_ROLES if role in parties}

    @cached_property
    def roles(self) -> dict[int, list[str]]:
        """What each party is to the case, by the party's id. Any that it names is included."""
        roles: dict[int, list[str]] = {}
        for role, party in self.parties.items():
            roles.setdefault(party.id or 0, []).append(ALL_ROLES[role].lower())
        for role, party in self.details.parties.items():
            roles.setdefault(party.id or 0, [f"former {ROLES[role].lower()}"])
        for event in self.events:
            what = "former owner" if isinstance(event, ev.Transferred) else "named in enforcement"
            for name in names_in(event):
                roles.setdefault(party_id(name) or 0, [what])
        return roles

    @property
    def next_order(self) -> int:
        """The `order` of the next event or ledger entry. The two share one sequence."""
        ever_entered = [*(entry.event for entry in self.entries), *self.ledger]
        return max((event.order for event in ever_entered), default=0) + 1

    @property
    def last_day(self) -> date:
        """The date of its latest event or ledger entry."""
        return max((event.on for event in self.events), default=date.min)

    @property
    def is_from_old_log(self) -> bool:
        return any(isinstance(event, ev.Imported) for event in self.events)

    @property
    def is_under_stop_work(self) -> bool:
        has_had_one = any(isinstance(event, ev.StopWorkPosted) for event in self.events)
        return has_had_one and self.assessment.result.summary_on(date.max).stop_work

    def stop_work_on_whole(self, day: date) -> ev.Event | None:
        """For a lot, any stop-work order on its development that day."""
        whole = self.lot and self.lot.developer.assessment.result
        return whole.enforcement(day).stop_work if whole else None

    @property
    def title(self) -> str:
        return with_stop_work_label(self.plain_title, self.is_under_stop_work)

    @property
    def plain_title(self) -> str:
        """The title without the stop-work label."""
        details = self.details
        return title(details.number, details.name, details.address, ", ".join(details.parcels))

    @property
    def site_name(self) -> str:
        """What a list calls the site. It starts with the name that the case's title has."""
        details = self.details
        if (lot := self.lot) and not details.name:
            whole = lot.developer
            return f"{details.address or whole.details.name or whole.site_name}, {lot.label}"
        known_as = details.name, "" if lot else details.address
        return ", ".join(filter(None, known_as)) or ", ".join(details.parcels)

    @property
    def responsible(self) -> str:
        return self.responsible_on(date.max)

    def responsible_on(self, day: date) -> str:
        """The party in the latest violation or transfer of the permit, or else the permittee."""
        then = self.as_of(day)
        cleared = self._set_aside(day)
        for event in reversed(ev.in_order(then.events)):
            if isinstance(event, ev.Violation) and event not in cleared:
                return event.responsible or then.permittee
            if isinstance(event, ev.Transferred) and event.permittee:
                return event.permittee
        return then.permittee

    def _set_aside(self, day: date) -> list[ev.Violation]:
        """The violations that the appeals board had found there not to be, by that day."""
        if not any(isinstance(event, ev.AppealDecided) for event in self.events):
            return []  # Most cases need no replay for this.
        violations = self.assessment.result.enforcement(day).violations.values()
        return [each.violation for each in violations if each.set_aside_by]

    def holders(self, day: date) -> list[str]:
        """The permittee and the owner on that day."""
        then = self.as_of(day)
        return list(dict.fromkeys(filter(None, [then.permittee, then.name_of("owner")])))

    def billed_for_work(self, day: date) -> list[str]:
        """Who owes for the village's work: whoever was billed or, before any bill, would be."""
        account = self.village_work(day)
        standing = (bill for bill in account.bills if not bill.notice.lifted_by)
        names = [name for bill in standing for name in bill.event.recipients]
        return list(dict.fromkeys(filter(None, names))) or self.to_bill(day)

    def to_bill(self, day: date) -> list[str]:
        """Whoever had the notice of intent, and the owner, since a bill can go on the tax roll."""
        state = self.assessment.result.enforcement(day)
        worked = min((work.on for work in state.costs), default=day)
        names = (state.intent and state.intent.event.recipients) or [self.responsible_on(worked)]
        if self.rules.reference(rule_ids.HOLDERS_BILLED_REFERENCE, day):
            names = [self.as_of(worked).permittee]
        names = [name for name in names if not self.is_cleared(name, day)]
        return list(dict.fromkeys(filter(None, [*names, self.as_of(day).name_of("owner")])))

    def is_cleared(self, name: str, day: date) -> bool:
        """Whether the board set aside every violation of one who holds neither permit nor land."""
        theirs = [e for e in self.events if isinstance(e, ev.Violation) and e.responsible == name]
        cleared = self._set_aside(day)
        is_a_holder = any(name in self.holders(each.on) for each in theirs)
        return bool(theirs) and not is_a_holder and all(each in cleared for each in theirs)

    @property
    def permittee(self) -> str:
        """Who holds the permit, or would: a transferee, or else the applicant or the owner."""
        return self.name_of("permittee") or self.name_of("applicant") or self.name_of("owner")

    def permittee_at(self, event: ev.Event) -> str:
        """Who the permittee was when that happened."""
        until = ev.chronological(event)
        entries = [each for each in self.entries if ev.chronological(each.event) <= until]
        return replace(self, entries=entries).permittee

    def debtor_of(self, entry: ev.LedgerEntry) -> str:
        """Who owes a charge: whoever held the permit at the step that it is for, or on its date.

        The return of a check, and its fee, go with whatever the check had paid. Several parties can
        owe for village work, and then the fee is owed by the one who wrote the check.
        """
        if isinstance(entry, ev.FeeCharged) and (returned := return_behind(entry, self.ledger)):
            billed = self.billed_for_work(entry.on) if isinstance(returned, ev.Payment) else []
            billed.sort(key=lambda name: party_id(name) != entry.payer_id)
            return billed[0] if billed else self.debtor_of(returned)
        if isinstance(entry, ev.FeePaid) or entry.bounced:
            cause = entry.charge or entry.reverses
        else:
            cause = entry.value_of("for_event")
        found = next((e for e in self.events if e.order == cause != entry.order), None)
        if isinstance(found, ev.LedgerEntry):
            return self.debtor_of(found)
        return self.permittee_at(found or entry)

    @property
    def debtor_of_shortfall(self) -> str:
        """Who owes what was paid out of a check before its return: usually whoever was paid."""
        refunded = {e.request for e in unreversed(self.ledger) if isinstance(e, ev.PaidOut)}
        for entry in reversed(self.ledger):
            if isinstance(entry, ev.RefundRequested) and entry.order in refunded and entry.payee_id:
                return PartyName(entry.payee, entry.payee_id)
        returns = (self.debtor_of(entry) for entry in reversed(self.ledger) if entry.bounced)
        return next(returns, self.permittee)

    def fees_owed(self, on: date = date.max) -> dict[str, Decimal]:
        """What each party owes in fees. They stay with the seller when a permit is transferred."""
        account = account_of(self.ledger, on)
        debts = [(self.debtor_of(x.entry), x.owed) for x in account.charges.values() if x.owed]
        if account.shortfall:
            debts.append((self.debtor_of_shortfall, account.shortfall))
        owed: dict[str, Decimal] = {}
        for debtor, amount in debts:
            owed[debtor] = owed.get(debtor, ev.ZERO) + amount
        return owed

    def with_event(self, order: int, event: ev.Event | None) -> "Case":
        """A copy of the case as it would be with that event at that order, or with it voided."""
        entries = [
            replace(each, event=event or each.event, is_void=event is None)
            if each.event.order == order
            else each
            for each in self.entries
        ]
        if event and order >= self.next_order:
            entries.append(Entry(0, event, "", datetime.min, "", is_void=False, reason=""))
        return replace(self, entries=entries)

    def as_of(self, day: date) -> "Case":
        """A copy of the case without the timeline's entries after that day. Its ledger is whole."""
        return replace(self, entries=[each for each in self.entries if each.event.on <= day])

    def under(self, rules: Rules) -> "Case":
        """A copy of the case as it would be if the office had those rules."""
        lot = self.lot and replace(self.lot, developer=self.lot.developer.under(rules))
        return replace(self, rules=rules.for_case(self.id), lot=lot)

    def before(self, order: int) -> "Case":
        """A copy of the case without what was entered from that order on."""
        return replace(
            self,
            entries=[entry for entry in self.entries if entry.event.order < order],
            ledger=[entry for entry in self.ledger if entry.order < order],
        )

    def needs_surety(self, on: date, permit_day: date | None = None) -> bool:
        """Whether staff had required one by then, or the ordinance does on the permit's day."""
        is_mandatory = self.rules.surety_is_mandatory(self.site, permit_day or on)
        return is_mandatory or surety_required(self.events, on) is not None

    def is_over(self, on: date) -> bool:
        """Whether it is closed or withdrawn."""
        return self.assessment.result.summary_on(on).status in ENDED

    def escrow_to_post_again(self, on: date) -> Decimal:
        """What a returned check took from its escrow. None is owed once the case is over."""
        return ev.ZERO if self.is_over(on) else account_of(self.ledger, on).escrow_returned

    def village_work(self, on: date) -> "VillageWorkAccount":
        return self.assessment.result.village_work(on)

    def name_of(self, role: str) -> str:
        return party.identity if (party := self.parties.get(role)) else ""


def title(number: str, name: str, address: str, parcels: str) -> str:
    return formatting.dotted(number, name or address or (parcels and f"Parcel {parcels}"))


def with_stop_work_label(title: str, stop_work: bool | None) -> str:
    """The title, prefixed with STOP WORK if the case is under a stop-work order."""
    return formatting.dotted(STOP_WORK.upper() if stop_work else "", title)
