"""Reading an office's list of the bonds, letters of credit and escrow that it holds."""

import re
from collections.abc import Hashable
from datetime import date
from decimal import Decimal

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from erosiondesk.office.core import keys
from erosiondesk.office.core.records import CaseDetails
from erosiondesk.office.imports.sureties import UNKNOWN_DEPOSITOR, OldSurety
from erosiondesk.office.money.sureties import Surety, SuretyTerm
from erosiondesk.spreadsheets import statuses, values
from erosiondesk.spreadsheets.columns.contents import Holds
from erosiondesk.spreadsheets.columns.fields import ADDRESS, NOTES, PARCEL, ImportField
from erosiondesk.spreadsheets.columns.words import words_of
from erosiondesk.spreadsheets.rows import (
    NotARecord,
    RowReader,
    SheetRow,
    as_remarks,
    check,
    placeholder_number,
)

_KINDS = (
    "bond",
    "surety",
    "letter of credit",
    "escrow",
    "security",
    "instrument",
    "guarantee",
    "deposit",
)
_SURETY = "bond surety letterofcredit escrow security instrument guarantee deposit cash performance"
_WHAT_IS_LEFT = words_of("closing balance held current")
FIELDS = {
    "amount": ImportField(
        "Amount",
        f"closing, balance, held, current amount, amount, value, penal, {', '.join(_KINDS)}",
        Holds.MONEY,
        f"{_SURETY} current face total original",
    ),
    "number": ImportField(
        "Permit number",
        "permit, case, file number, project number",
        Holds.NUMBERS,
        "number",
    ),
    "type": ImportField("Kind", "type, form, surety", Holds.WORDS, _SURETY),
    "reference": ImportField(
        "Its own number",
        "check number, reference, number",
        Holds.TEXT,
        f"{_SURETY} number account policy",
    ),
    "issuer": ImportField(
        "Issuer",
        "issuer, issue, bank, surety company, bond company, bonding co, insurance co, insurer,"
        "bank surety",
        Holds.WORDS,
        "name issuing",
    ),
    "depositor": ImportField(
        "Posted by",
        "depositor, principal, post, put up, applicant, developer, owner, contractor,"
        "business, payer, company, name",
        Holds.WORDS,
        "name company",
        is_usual=True,
        former_label="Put up by",
    ),
    "posted": ImportField(
        "Posted on", "post, receive, effective, issue, date", Holds.DATES, _SURETY
    ),
    "expires": ImportField("Ends", "end, expire", Holds.DATES, _SURETY),
    "renews": ImportField("Renews by itself", "renew, evergreen", Holds.WORDS, "auto automatic"),
    "released": ImportField(
        "Released on", "release, return, refund, cancel, close", Holds.DATES, _SURETY
    ),
    "given_back": ImportField("Amount given back", "release, return, refund", Holds.MONEY, _SURETY),
    "status": ImportField("Status", "status", Holds.WORDS, f"{_SURETY} current"),
    "address": ADDRESS,
    "parcel": PARCEL,
    "kept_at": ImportField("Original kept", "original kept, kept"),
    "notes": NOTES,
}
#: What a log says in place of a date, for a surety that has no end.
_NO_END = re.compile(
    r"(until|till) \w+|continuous|indefinite|perpetual|evergreen|open|never|no end"
)
_ALSO_COVERS = "Also covers"
_TYPES = {
    "letter_of_credit": r"(?<!bond )letter|\bi?l\W?o?\W?c\b",
    ev.CASH: r"cash|escrow|check|deposit",
    "bond": r"bond",
}


class SuretyReader(RowReader[OldSurety]):
    """Reads each row of a surety list as an `OldSurety`."""

    noun = "surety"
    usual_fields = FIELDS
    vocabulary = statuses.SURETIES
    needed = "amount"
    numbers = ("number", "reference")

    def key(self, record: OldSurety) -> Hashable:
        surety = record.surety
        return (
            keys.number_key(record.details.number),
            keys.key(surety.name),
            surety.number or (record.posted, keys.key(surety.depositor), record.amount),
        )

    def record(self, number: int, row: SheetRow) -> OldSurety:
        amount = self.money(row, "amount")
        if amount is None:
            raise ValueError("The row has no amount.")
        if amount < 0:
            raise ValueError("The amount is negative.")
        extra = self.extra(row) | {FIELDS[n].label: row[n] for n in ("status", "notes") if row[n]}
        posted = self.past_day(row, "posted")
        released, expires = self._last_days(row, extra)
        meaning = self.status(row)
        has_ended = meaning == statuses.ENDED
        returned = abs(self.money(row, "given_back") or ev.ZERO)  # A ledger shows it as negative.
        is_what_is_left = is_a_balance(self.header("amount"), amount, returned)
        if returned and is_what_is_left and amount and released and not has_ended:
            extra[self.header("released")] = formatting.short_date(released)
            self.warn("Part of the surety was returned, so only the rest is imported")
            released = None
        elif returned and not is_what_is_left:
            extra[self.header("given_back")] = formatting.dollars(returned)
            has_ended |= returned >= amount
            if returned < amount:
                self.warn("Part of the surety was returned, so only the rest is imported")
                amount -= returned
                released = None
        if not amount or (has_ended and not released):
            raise NotARecord("None of this surety is still held.")
        if released and meaning == statuses.HELD:
            when = formatting.short_date(released)
            raise ValueError(f"The status says that it is held, but it was released on {when}.")
        if row["status"] and not (meaning or released):
            raise self.unknown_status(row, "the surety would be counted as held")
        term = SuretyTerm(
            expires,
            keys.key(row["renews"])
            in ("yes", "y", "true", "x", "1", "auto", "automatic", "evergreen"),
        )
        for what, day in {"is released": released, "ends": term.expires}.items():
            if posted and day and day < posted:
                raise ValueError(
                    f"It {what} on {formatting.short_date(day)}, before it was posted."
                )
        if not posted:
            self.assume(
                extra,
                "The log gives no posting date, so the import date or its last day is used instead",
            )
        issuer, depositor, kept_at = (keys.tidy(row[n]) for n in ("issuer", "depositor", "kept_at"))
        surety = Surety(
            type=self._type(row, extra),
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

    def _last_days(self, row: SheetRow, extra: dict[str, str]) -> tuple[date | None, date | None]:
        """The day on which it was released, and the day on which it ends by its own terms."""
        if _NO_END.fullmatch(" ".join(keys.words(row["expires"]))):
            extra[self.header("expires")] = row["expires"]
            row["expires"] = ""
        released, expires = self.day(row, "released"), self.day(row, "expires")
        if released and released > self.today:
            self.assume(
                extra, "Its release or cancellation is still ahead, so it is held until then"
            )
            return None, min(released, expires or released)
        return released, expires

    def _type(self, row: SheetRow, extra: dict[str, str]) -> str:
        text = row["type"]
        if found := type_named_in(text or " ".join(map(self.header, ("reference", "amount")))):
            return found
        if text:
            raise ValueError(f"“{text}” is not a bond, a letter of credit or cash escrow.")
        self.assume(extra, "The kind of surety is not given, so it is taken as a bond")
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


def is_a_balance(header: str, amount: Decimal, refund: Decimal) -> bool:
    """Whether the amount already has the refund taken off. "Held" beside the same sum does not."""
    words = words_of(header) & _WHAT_IS_LEFT
    return bool(words) and (amount != refund or words != {"held"})


def type_named_in(text: str) -> str | None:
    """The kind of surety that a cell or a header names."""
    return next((kind for kind, each in _TYPES.items() if re.search(each, text, re.I)), None)
