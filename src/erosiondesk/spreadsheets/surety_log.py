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
    stand_in_number,
)

_IT = "(surety|bond|loc|letterofcredit|escrow|security|instrument|guarantee|deposit)"
_BACK = "(released?|returned|refund(ed)?)"
_OVER = re.compile(
    "(fully)?(released|returned|refunded|closed|drawn|forfeited|cancell?ed|void)(infull)?"
)
_HELD = re.compile("|active|held|open|current|onfile|inforce")
FIELDS = {
    "amount": ImportField(
        "Amount", ["closing|(current)?balance|(amount)?held", f"{_IT}?(amount|amt|value)|penalsum"]
    ),
    "number": ImportField("Permit number", [f"(permit|case|file|project){NO}+s?|permits?|case"]),
    "type": ImportField("Kind", [f"{_IT}?(kind|type|form)(of{_IT})?", "surety"]),
    "reference": ImportField("Its own number", [f"({_IT}|bondloc|check|reference){NO}", NO]),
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
        "Ends", [f"ends|enddate|{_IT}?(date)?(of)?exp(ires?|iry|iration)?(date|on)?"]
    ),
    "renews": ImportField("Renews by itself", ["(auto)?renew(s|al|able)?|evergreen"]),
    "released": ImportField("Released on", ["(date)?(released?|returned|refund(ed)?)(date|on)?"]),
    "given_back": ImportField("Amount given back", [f"amount{_BACK}|{_BACK}amount"]),
    "status": ImportField("Status", ["status"]),
    "address": ADDRESS,
    "parcel": PARCEL,
    "kept_at": ImportField("Original kept", ["originalkept|keptat"]),
    "notes": NOTES,
}
_ALSO = "Also covers"
_TYPES = {
    "letter_of_credit": r"letter|\bi?l\W?o?\W?c\b",
    ev.CASH: r"cash|escrow|check|deposit",
    "bond": r"bond",
}


class SuretyReader(RowReader[OldSurety]):
    noun, fields, needed = "surety", FIELDS, "amount"
    numbers, dates = ("number", "reference"), ("posted", "expires", "released")

    def key(self, record: OldSurety) -> Hashable:
        surety = record.surety
        return (
            keys.number_key(record.details.number),
            keys.key(surety.name),
            surety.number or record.posted,
        )

    def record(self, number: int, row: SheetRow) -> OldSurety:
        if (amount := self.money(row, "amount")) is None or amount < 0:
            raise ValueError(
                "The row has no amount." if amount is None else "The amount is negative."
            )
        extra = self.extra(row) | {self.header(n): t for n in ("status", "notes") if (t := row[n])}
        posted, released = self.past_day(row, "posted"), self._released(row, extra)
        status = keys.key(row["status"])
        is_over = bool(_OVER.fullmatch(status))
        if not (is_over or released or _HELD.fullmatch(status)):
            self.doubts["Its status is not one that ends it, so it comes in as held"] += 1
        back = self.money(row, "given_back")
        if back and not re.search("closing|balance|held", keys.key(self.header("amount"))):
            extra[self.header("given_back")] = formatting.dollars(back)
            is_over |= back >= amount
            if back < amount:
                self.doubts["Part of it was given back, so only the rest comes in"] += 1
                amount, released = amount - back, None
        if not amount or (is_over and not released):
            raise NotARecord("Nothing of it is held any more.")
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
            self.doubts[
                "It has no date of posting, so the day of the import or its last day stands in"
            ] += 1
        issuer, depositor, kept_at = (keys.tidy(row[n]) for n in ("issuer", "depositor", "kept_at"))
        surety = Surety(
            type=self._type(row),
            number=keys.tidy(self.identifier(row, "reference")),
            issuer=issuer,
            depositor=depositor,
            kept_at=kept_at,
        )
        details = self._particulars(row, surety, posted, extra)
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
            _ALSO in extra,
        )

    def _released(self, row: SheetRow, extra: dict[str, str]) -> date | None:
        """Beside a closing balance, "Released" is a sum of money and not a day."""
        if (
            keys.key(self.header("amount")) == "closing"
            and keys.key(self.header("released")) == "released"
        ):
            extra[self.header("released")] = row["released"]
            return None
        return self.past_day(row, "released")

    def _type(self, row: SheetRow) -> str:
        text = row["type"]
        said = text or " ".join(map(self.header, ("reference", "amount")))
        if found := next(
            (k for k, pattern in _TYPES.items() if re.search(pattern, said, re.IGNORECASE)), None
        ):
            return found
        if text:
            raise ValueError(f"“{text}” is not a bond, a letter of credit or cash escrow.")
        self.doubts["Its kind is not given, so it is taken as a bond"] += 1
        return "bond"

    def _particulars(
        self, row: SheetRow, surety: Surety, posted: date | None, extra: dict[str, str]
    ) -> CaseDetails:
        address = row["address"]
        marks = (
            surety.type,
            surety.number or (surety.depositor, address, posted, *self.extra(row).values()),
        )
        first, *others = values.split_list(self.identifier(row, "number")) or [
            stand_in_number("S", *marks)
        ]
        if others:
            extra[_ALSO] = ", ".join(others)
            self.doubts[
                "It covers several permits. All of it goes on the first, to be shared from there"
            ] += 1
        name = "" if address else surety.depositor
        return cases.tidied(CaseDetails(first, name, address, parcels=self.parcels(row, extra)))
