"""Reading an office's old list of violations."""

import re
from collections.abc import Hashable
from datetime import date
from functools import cached_property

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases
from erosiondesk.office.core import keys
from erosiondesk.office.core.numbering import ENFORCEMENT
from erosiondesk.office.core.records import CaseDetails
from erosiondesk.office.imports.violations import OldViolation, identity
from erosiondesk.spreadsheets.columns import ImportField
from erosiondesk.spreadsheets.rows import (
    ADDRESS,
    NO,
    PARCEL,
    RowReader,
    SheetRow,
    as_remarks,
    check,
    placeholder_number,
)

_ENDED = "(closed?|resolved|corrected|complied|abated|ended|end|cured)"
_IS_CLOSED = re.compile(f"(case)?({_ENDED}|completed?|(in)?compliance|dismissed|void|yes|y)")
_IS_OPEN = re.compile("(case)?(open|active|.*pending|no|n)")
FIELDS = {
    "first": ImportField(
        "First day",
        [
            "firstday|violationdate|dateofviolation",
            "(date)?(opened|open|observed|found|issued|reported|start)(date|on)?",
            "(inspection|notice)?date",
        ],
    ),
    "last": ImportField("Last day", [f"lastday|(violation)?(date)?(of)?{_ENDED}(date|on)?"]),
    "status": ImportField("Status", ["(violation|case|current)?status"]),
    "provision": ImportField(
        "Provision", ["provision|(code|ordinance)?section|ordinance|(violation)?code"]
    ),
    "what": ImportField(
        "The violation",
        [
            "violation(type|description)?|typeofviolation",
            "description|type|offense",
            "(violation)?category",
        ],
    ),
    "number": ImportField("Case or permit number", [f"(case|permit|file|record|complaint){NO}*"]),
    "reference": ImportField("Violation number", [f"violation{NO}", NO]),
    "inspection": ImportField("Inspection number", [f"inspection{NO}"]),
    "address": ADDRESS,
    "parcel": PARCEL,
    "responsible": ImportField(
        "Responsible party",
        [
            "responsible(party|person)?|violator|respondent",
            "(property)?owner(name)?|contractor|name",
        ],
    ),
    "evidence": ImportField("Evidence", ["evidence", "notes?|comments?|remarks?"]),
}
_NOT_NAMED = "Not named in the old log"


class ViolationReader(RowReader[OldViolation]):
    """Reads each row of a violation list as an `OldViolation`."""

    noun = "violation"
    fields = FIELDS
    needed = "first"
    numbers = ("reference", "number", "inspection")
    dates = ("first", "last")

    def key(self, record: OldViolation) -> Hashable:
        return keys.number_key(record.details.number), identity(record.event)

    def record(self, number: int, row: SheetRow) -> OldViolation:
        if not (first := self.past_day(row, "first")):
            raise ValueError("The row has no first day.")
        extra = self.extra(row)
        last = self._last_day(row, first, extra)
        details = self._details(row, extra)
        label, what = (keys.tidy(row[name]) for name in ("provision", "what"))
        provision = self._provision_ids.get(keys.key(label or what), label or what or _NOT_NAMED)
        if label and what and self._provision_ids.get(keys.key(what)) != provision:
            extra[self.header("what")] = what
        event = ev.Violation(
            on=first,
            through=last,
            provision=provision,
            responsible=keys.tidy(row["responsible"]),
            evidence=row["evidence"],
            remarks=as_remarks(extra),
            reference=self.identifier(row, "reference"),
            imported_on=self.today,
        )
        check(details, event)
        if not last:
            self.warn("It is still open. None of its days count until it is confirmed on its case")
        return OldViolation(number, details, event)

    @cached_property
    def _provision_ids(self) -> dict[str, str]:
        """The id of each provision in the rule pack, by the key of its title or id."""
        return {keys.key(name): p.id for p in self.rules.pack.provision for name in (p.title, p.id)}

    def _last_day(self, row: SheetRow, first: date, extra: dict[str, str]) -> date | None:
        text = row["last"]
        status = keys.key(row["status"])
        if status:
            extra[self.header("status")] = row["status"]
        if keys.key(text) in ("yes", "y", "no", "n"):
            status = keys.key(text)
            text = ""
        if text and _IS_OPEN.fullmatch(status):
            extra[self.header("last")] = text
            self.warn("Its status is open, so its last day is kept only as a remark")
            return None
        last = self.past_day(row, "last") if text else None
        if last and last < first:
            extra[self.header("last")] = formatting.short_date(last)
            self.warn("It ends before it begins, so it is counted as one day")
            return first
        if not last and _IS_CLOSED.fullmatch(status):
            self.warn("It is closed but has no last day, so it is counted as one day")
            return first
        return last

    def _details(self, row: SheetRow, extra: dict[str, str]) -> CaseDetails:
        """The details of the row's case.

        Violations with no case number share a case if they have one inspection, or else one site.
        """
        address = row["address"]
        parcels = self.parcels(row, extra)
        inspection, reference = (self.identifier(row, n) for n in ("inspection", "reference"))
        site = keys.address_key(address) or keys.key(" ".join(parcels))
        person = row["responsible"]
        number = self.identifier(row, "number")
        name = "From the old log"
        if inspection:
            number = number or f"{ENFORCEMENT}-OLD-{inspection}"
            name = f"Inspection {inspection}"
            extra[self.header("inspection")] = inspection
        elif not number:
            shared = site or keys.name_key(person) or reference or self.day(row, "first")
            number = placeholder_number(ENFORCEMENT, shared)
        if site:
            name = ""
        return cases.tidied(CaseDetails(number, name, address, parcels=parcels))
