"""Reading an office's list of the bonds, letters of credit and escrow that it holds."""

import re
from collections.abc import Hashable
from datetime import date

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from erosiondesk.office.core import keys
from erosiondesk.office.core.records import CaseDetails
from erosiondesk.office.imports.sureties import UNKNOWN_DEPOSITOR, OldSurety
from erosiondesk.office.money.sureties import Surety, SuretyTerm
from erosiondesk.spreadsheets import values
from erosiondesk.spreadsheets.columns import ImportField
from erosiondesk.spreadsheets.rows import (
    ADDRESS,
    NO,
    NOTES,
    PARCEL,
    NotARecord,
    RowReader,
    SheetRow,
    as_remarks,
    check,
    placeholder_number,
)

_SURETY = "(surety|bond|loc|letterofcredit|escrow|security|instrument|guarantee|deposit)"
_RETURNED = "(released?|returned|refund(ed)?)"
_ENDED = re.compile(
    "(fully)?(released|returned|refunded|closed|drawn|forfeited|cancell?ed|void)(infull)?"
)
_HELD = re.compile("|active|held|open|current|onfile|inforce")
FIELDS = {
    "amount": ImportField(
        "Amount",
        ["closing|(current)?balance|(amount)?held", f"{_SURETY}?(amount|amt|value)|penalsum"],
    ),
    "number": ImportField("Permit number", [f"(permit|case|file|project){NO}+s?|permits?|case"]),
    "type": ImportField("Kind", [f"{_SURETY}?(kind|type|form)(of{_SURETY})?", "surety"]),
    "reference": ImportField("Its own number", [f"({_SURETY}|bondloc|check|reference){NO}", NO]),
    "issuer": ImportField(
        "Issuer", ["issuer|issuedby|bank|(surety|bonding|insurance)(company|co)|issuingbank"]
    ),
    "depositor": ImportField(
        "Posted by",
        [
            "depositor|principal|postedby|putupby",
            "(applicant|permittee|developer|owner|contractor|builder)(name)?|name",
        ],
        former_label="Put up by",
    ),
    "posted": ImportField(
        "Posted on",
        [
            "postedon|dateposted|posteddate",
            "(date)?(received|issued?|effective|posted)(date|on)?",
            "date",
        ],
    ),
    "expires": ImportField(
        "Ends", [f"ends|enddate|{_SURETY}?(date)?(of)?exp(ires?|iry|iration)?(date|on)?"]
    ),
    "renews": ImportField("Renews by itself", ["(auto)?renew(s|al|able)?|evergreen"]),
    "released": ImportField("Released on", ["(date)?(released?|returned|refund(ed)?)(date|on)?"]),
    "given_back": ImportField("Amount given back", [f"amount{_RETURNED}|{_RETURNED}amount"]),
    "status": ImportField("Status", ["status"]),
    "address": ADDRESS,
    "parcel": PARCEL,
    "kept_at": ImportField("Original kept", ["originalkept|keptat"]),
    "notes": NOTES,
}
_ALSO_COVERS = "Also covers"
_TYPES = {
    "letter_of_credit": r"letter|\bi?l\W?o?\W?c\b",
    ev.CASH: r"cash|escrow|check|deposit",
    "bond": r"bond",
}


class SuretyReader(RowReader[OldSurety]):
    """Reads each row of a surety list as an `OldSurety`."""

    noun = "surety"
    fields = FIELDS
    needed = "amount"
    numbers = ("number", "reference")
    dates = ("posted", "expires", "released")

    def key(self, record: OldSurety) -> Hashable:
        surety = record.surety
        return (
            keys.number_key(record.details.number),
            keys.key(surety.name),
            surety.number or record.posted,
        )

    def record(self, number: int, row: SheetRow) -> OldSurety:
        amount = self.money(row, "amount")
        if amount is None:
            raise ValueError("The row has no amount.")
        if amount < 0:
            raise ValueError("The amount is negative.")
        extra = self.extra(row) | {self.header(n): row[n] for n in ("status", "notes") if row[n]}
        posted = self.past_day(row, "posted")
        released = self._released(row, extra)
        status = keys.key(row["status"])
        has_ended = bool(_ENDED.fullmatch(status))
        if not (has_ended or released or _HELD.fullmatch(status)):
            self.warn("The status does not show that it has ended, so it is imported as held")
        returned = self.money(row, "given_back")
        if returned and not re.search("closing|balance|held", keys.key(self.header("amount"))):
            extra[self.header("given_back")] = formatting.dollars(returned)
            has_ended |= returned >= amount
            if returned < amount:
                self.warn("Part of it was returned, so only the rest is imported")
                amount -= returned
                released = None
        if not amount or (has_ended and not released):
            raise NotARecord("None of this surety is still held.")
        term = SuretyTerm(
            self.day(row, "expires"),
            keys.key(row["renews"]) in ("yes", "y", "true", "x", "1"),
        )
        for what, day in {"is released": released, "ends": term.expires}.items():
            if posted and day and day < posted:
                raise ValueError(
                    f"It {what} on {formatting.short_date(day)}, before it was posted."
                )
        if not posted:
            self.warn("It has no posting date, so the import date or its last day is used instead")
        issuer, depositor, kept_at = (keys.tidy(row[n]) for n in ("issuer", "depositor", "kept_at"))
        surety = Surety(
            type=self._type(row),
            number=keys.tidy(self.identifier(row, "reference")),
            issuer=issuer,
            depositor=depositor,
            kept_at=kept_at,
        )
        details = self._details(row, surety, posted, extra)
        check(details, replace(surety, depositor=surety.depositor or UNKNOWN_DEPOSITOR))
        check(ev.SuretyPosted(on=self.today, amount=amount, remarks=as_remarks(extra)))
        return OldSurety(
            number,
            details,
            surety,
            term,
            amount,
            posted,
            released,
            as_remarks(extra),
            _ALSO_COVERS in extra,
        )

    def _released(self, row: SheetRow, extra: dict[str, str]) -> date | None:
        """The release date. Next to a "Closing" column, "Released" is an amount, not a date."""
        if (
            keys.key(self.header("amount")) == "closing"
            and keys.key(self.header("released")) == "released"
        ):
            extra[self.header("released")] = row["released"]
            return None
        return self.past_day(row, "released")

    def _type(self, row: SheetRow) -> str:
        text = row["type"]
        description = text or " ".join(map(self.header, ("reference", "amount")))
        for surety_type, pattern in _TYPES.items():
            if re.search(pattern, description, re.IGNORECASE):
                return surety_type
        if text:
            raise ValueError(f"“{text}” is not a bond, a letter of credit or cash escrow.")
        self.warn("Its kind is not given, so it is taken as a bond")
        return "bond"

    def _details(
        self, row: SheetRow, surety: Surety, posted: date | None, extra: dict[str, str]
    ) -> CaseDetails:
        address = row["address"]
        identity = (
            surety.type,
            surety.number or (surety.depositor, address, posted, *self.extra(row).values()),
        )
        numbers = values.split_list(self.identifier(row, "number"))
        first, *others = numbers or [placeholder_number("S", *identity)]
        if others:
            extra[_ALSO_COVERS] = ", ".join(others)
            self.warn(
                "It covers several permits. All of it goes on the first, to be shared from there"
            )
        name = "" if address else surety.depositor
        return cases.tidied(CaseDetails(first, name, address, parcels=self.parcels(row, extra)))
