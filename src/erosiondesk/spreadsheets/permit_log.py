"""Reading an office's old permit log. Every row is accounted for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cached_property, partial

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.events.validation import own_problems
from erosiondesk.law.own_values import OwnValue
from erosiondesk.law.replay.assessment import assess
from erosiondesk.law.rules.facts import own_facts
from erosiondesk.law.rules.pack import Pack
from erosiondesk.law.site import Site
from erosiondesk.law.status import ENDED, IN_FORCE, NO_PERMIT, Status
from erosiondesk.office.cases import cases
from erosiondesk.office.core import keys
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.imports.permits import OldPermit
from erosiondesk.office.imports.sureties import FROM_PERMIT_LOG, OldSurety
from erosiondesk.office.money.sureties import Surety, SuretyTerm
from erosiondesk.problems import refuse_if_any
from erosiondesk.spreadsheets import statuses, values
from erosiondesk.spreadsheets.columns.matching import Fields
from erosiondesk.spreadsheets.columns.words import words_of
from erosiondesk.spreadsheets.permit_fields import FIELDS, ROLES, own_field, parse_fact
from erosiondesk.spreadsheets.rows import RowReader, SheetRow, check
from erosiondesk.spreadsheets.surety_log import is_a_balance, type_named_in

_AREAS = {
    "sq_ft": partial(values.parse_area, unit_sq_ft=1),
    "acres": partial(values.parse_area, unit_sq_ft=formatting.SQ_FT_PER_ACRE),
}
_NO_FEE = ("waived", "nc", "nocharge", "nofee", "exempt")
#: What a log writes in place of a name, with the roles in which to look for that name.
_STANDS_FOR: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("owner", "self", "same", "sameasowner"), ("owner", "applicant")),
    **dict.fromkeys(("homeowner", "ownerbuilder"), ("owner", "applicant")),
    **dict.fromkeys(("applicant", "sameasapplicant"), ("applicant",)),
    **dict.fromkeys(("contractor", "sameascontractor"), ("contractor",)),
    **dict.fromkeys(("ditto", "sameasabove", '"'), ()),
}
_DECIDED = ENDED | {Status.DISAPPROVED}


class PermitReader(RowReader[OldPermit]):
    """Reads each row of a permit log as an `OldPermit`."""

    noun = "permit"
    usual_fields = FIELDS
    vocabulary = statuses.PERMITS
    needed = "number"

    @classmethod
    def fields_under(cls, pack: Pack) -> Fields:
        return FIELDS | {fact.id: own_field(fact) for fact in own_facts(pack)}

    def key(self, record: OldPermit) -> str:
        return record.key

    def notices(self) -> list[str]:
        notices = super().notices()
        if self._is_date_unnamed:
            notices.append(f"“{self.header('issued')}” is taken as the issue date.")
        return notices

    def notices_about(self, records: Sequence[OldPermit]) -> Iterator[str]:
        addresses = defaultdict(set)
        for party in (
            p for record in records for p in record.details.parties.values() if p.address
        ):
            addresses[party.name].add(keys.address_key(party.address))
        if shared := [name for name, found in addresses.items() if len(found) > 1]:
            yield (
                f"One name is taken as one party, though the log gives several addresses for "
                f"{formatting.listed(shared[:10])}. The others are kept on their cases."
            )
        header = self.header("balance")
        owing = [f"{p.details.number} ({p.extra[header]})" for p in records if header in p.extra]
        if header and owing:
            more = [f"{len(owing) - 10:,} more"] if len(owing) > 10 else []
            yield (
                f"“{header}” shows a balance on {formatting.listed([*owing[:10], *more])}. An "
                "imported fee is not a debt, so charge anything that is still owed on the case."
            )

    def record(self, number: int, row: SheetRow) -> OldPermit:
        if not (key := keys.number_key(self.identifier(row, "number"))):
            raise ValueError("The row has no permit number.")
        extra = self.extra(row)
        event = self._event(row, extra)
        details = self._details(row, extra)
        check(details, details.site, event)
        if balance := self.money(row, "balance"):
            extra[self.header("balance")] = formatting.dollars(balance)
        if row["escrow_refund"]:
            extra[self.header("escrow_refund")] = row["escrow_refund"]
        return OldPermit(
            number, key, details, event, extra, self._escrow(number, row, details, event)
        )

    @cached_property
    def _is_date_unnamed(self) -> bool:
        """Whether the only date says nothing of what it is the date of."""
        return "issued" in self.layout.columns and words_of(self.header("issued")) <= {
            "date",
            "permit",
        }

    def _event(self, row: SheetRow, extra: dict[str, str]) -> ev.Imported:
        applied, issued, expires = (self.day(row, n) for n in ("applied", "issued", "expires"))
        if extended := self.day(row, "extended"):
            extra[self.header("extended")] = formatting.short_date(extended)
            if extended > (expires or date.min):
                self.warn(f"“{self.header('extended')}” is taken as the new expiration date")
                expires = extended
        if applied and issued and issued < applied:
            self.warn("The issue date is before the application date; both are kept as written")
        if issued and expires and expires < issued:
            raise ValueError(
                f"It expires on {formatting.short_date(expires)}, before it was issued."
            )
        meaning = self.status(row)
        status = Status(meaning) if meaning and meaning != statuses.BY_DATES else None
        if row["status"] and not (status and keys.key(row["status"]) == keys.key(status.label)):
            extra["Status in the log"] = row["status"]
        if closed := self.day(row, "closed"):
            extra[self.header("closed")] = formatting.short_date(closed)
            status = status or (Status.CLOSED if closed <= self.today else None)
        if self._is_date_unnamed and not applied and status in NO_PERMIT | {Status.WITHDRAWN}:
            applied, issued = issued, None
            self.assume(extra, "The status shows no permit, so its date is the application's")
        if status is Status.WITHDRAWN and expires and not issued:
            extra[self.header("expires")] = formatting.short_date(expires)
            expires = None
        event = ev.Imported(
            applied=applied,
            issued=issued,
            expires=expires,
            status=status and str(status),
            fee=self._fee(row, extra),
            remarks=row["notes"],
            imported_on=self.today,
        )
        if row["status"] and not (meaning or status) and self._would_be_in_force(event):
            raise self.unknown_status(row, "by its dates the permit would be in force")
        self._warn_of(event)
        return event

    def _would_be_in_force(self, event: ev.Imported) -> bool:
        if not event.shows_a_permit:
            return False
        return assess(Site(), [event], self.rules).result.summary_on(self.today).status in IN_FORCE

    def _warn_of(self, event: ev.Imported) -> None:
        status = event.status
        if not event.shows_a_permit:
            if status not in _DECIDED:
                self.warn("No permit is shown, and no clock is started for a decision")
            if event.issued or event.expires:
                self.warn("The status says no permit was issued, so its dates start no deadlines")
        elif event.issued and not event.expires:
            self.warn("The log gives no expiration date, so it is counted from the issue date")
        elif not event.expires and status in IN_FORCE:
            self.warn("A permit in force has no dates, so entering its expiration date is a task")
        if status == Status.EXPIRED and event.expires and event.expires >= self.today:
            self.warn(
                "The status is expired but the expiry date is still ahead, so the date is used"
            )
        if max(event.applied or date.min, event.issued or date.min) > self.today:
            self.warn("An application or issue date is in the future; it is kept as written")

    def _fee(self, row: SheetRow, extra: dict[str, str]) -> Decimal | None:
        if keys.key(row["fee"]) not in _NO_FEE:
            return self.money(row, "fee")
        extra[self.header("fee")] = row["fee"]
        return Decimal(0)

    def _escrow(
        self, number: int, row: SheetRow, details: CaseDetails, event: ev.Imported
    ) -> OldSurety | None:
        amount = self.money(row, "escrow") if row["escrow"] else None
        if not amount:
            return None
        posted = min(event.issued or event.applied or self.today, self.today)
        returned = self.past_day(row, "escrow_returned")
        if amount < 0:
            raise ValueError(f"{self.header('escrow')} is negative.")
        refund = abs(self.money(row, "escrow_refund") or ev.ZERO)
        is_what_is_left = is_a_balance(self.header("escrow"), amount, refund)
        if refund and (refund < amount or is_what_is_left):
            self.warn("Part of the escrow was returned, so the rest is held")
            amount -= 0 if is_what_is_left else refund
            returned = None
        elif refund and not returned:
            self.warn("The escrow was returned on no stated date, so it is not imported")
            return None
        elif not returned:
            self.warn(f"“{self.header('escrow')}” has no date of return, so it is held")
        elif is_what_is_left:
            self.warn(f"“{self.header('escrow')}” has a date of return, so none of it is held")
        role, depositor = next(((r, party.name) for r, party in details.parties.items()), ("", ""))
        if not returned and any(party.name != depositor for party in details.parties.values()):
            self.warn(
                f"The log does not say who posted “{self.header('escrow')}”, so it is taken to be "
                f"“{self.header(role)}”. Check that on the Money tab before you give it back"
            )
        named = type_named_in(row["escrow_type"])
        surety = Surety(
            type=named or type_named_in(self.header("escrow")) or ev.CASH, depositor=depositor
        )
        if row["escrow_type"] and not named:
            kind = ev.SURETY_TYPES[surety.type].lower()
            self.warn(f"“{row['escrow_type']}” is no kind of surety, so it is taken as: {kind}")
        check(ev.SuretyPosted(on=posted, amount=amount))
        term = SuretyTerm(self.day(row, "escrow_expires"))
        posted = min(posted, returned or posted, term.expires or posted)
        return OldSurety(
            number, details, surety, term, amount, posted, returned, FROM_PERMIT_LOG, False
        )

    def merged(self, first: OldPermit, repeat: OldPermit) -> OldPermit:
        """Combine two rows for one permit. A log may repeat a permit once per parcel."""
        amounts = {each.surety and each.surety.amount for each in (first, repeat)} - {None}
        if (
            len(amounts) > 1
            or replace(repeat.event, remarks=first.event.remarks) != first.event
            or (not repeat.details.parcels and repeat.details != first.details)
        ):
            number = first.details.number
            raise ValueError(f"Permit {number} is also on row {first.row}, with other details.")
        parcels = first.details.parcels + repeat.details.parcels
        details = cases.tidied(replace(first.details, parcels=parcels))
        ours = first.details.in_words() | dict(first.extra) | {"Notes": first.event.remarks}
        theirs = repeat.details.in_words() | dict(repeat.extra) | {"Notes": repeat.event.remarks}
        kept = {
            f"{k}, row {repeat.row}": v
            for k, v in theirs.items()
            if v and v != ours.get(k) and k != "Parcels"
        }
        return replace(
            first,
            details=details,
            extra={**first.extra, **kept},
            surety=first.surety or repeat.surety,
        )

    def _details(self, row: SheetRow, extra: dict[str, str]) -> CaseDetails:
        details = CaseDetails(
            number=row["number"],
            name=row["name"],
            address=row["address"],
            description=row["description"],
            parcels=self.parcels(row, extra),
            site=Site(disturbed_sq_ft=self._area(row, extra), own=tuple(self._own_values(row))),
            parties={role: self._party(row, role, extra) for role in ROLES},
        )
        return cases.tidied(details)

    def _own_values(self, row: SheetRow) -> Iterator[OwnValue]:
        for fact in (fact for fact in own_facts(self.rules.pack) if row[fact.id]):
            if fact.type == "date":
                value = fact.with_value(self.day(row, fact.id))
            else:
                value = fact.with_value(self.parsed(row, fact.id, partial(parse_fact, fact)))
            refuse_if_any(own_problems([value]))
            yield value

    def _party(self, row: SheetRow, role: str, extra: dict[str, str]) -> Party:
        name = self.name(row, role)
        if (roles := _STANDS_FOR.get(keys.key(name) or name)) is not None:
            meant = f"the {roles[0]}" if roles else "nobody"
            self.assume(extra, f"“{name}” under “{self.header(role)}” is taken to mean {meant}")
            others = (self.name(row, each) for each in roles)
            name = next(
                (each for each in others if (keys.key(each) or each) not in _STANDS_FOR), ""
            )
        contact = [f"{role}_{each}" for each in ("mailing", "phone", "email")]
        if not name:  # With nobody to hold them, they stay on the case.
            extra |= {self.header(each): row[each] for each in contact if row[each]}
        address, phone, email = (keys.tidy(row[each]) for each in contact)
        return Party(name, address=address, phone=phone, email=email)

    def _area(self, row: SheetRow, extra: dict[str, str]) -> Decimal | None:
        given = {name: self.parsed(row, name, parse) for name, parse in _AREAS.items() if row[name]}
        if given:
            used = next((name for name, area in given.items() if area), next(iter(given)))
            extra |= {self.header(name): row[name] for name in given if name != used}
            return given[used]
        if not (text := row["area"]):
            return None
        if re.search(r"\d.*[a-z]", text, re.IGNORECASE):
            with suppress(ValueError):
                return values.parse_area(text)
        extra[self.header("area")] = text
        self.warn("The area has no unit, so it is only a remark. Match it to acres or sq ft")
        return None
