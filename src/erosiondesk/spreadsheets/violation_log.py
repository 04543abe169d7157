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
    stand_in_number,
)

_ENDED = "(closed?|resolved|corrected|complied|abated|ended|end|cured)"
_IS_OVER = re.compile(f"(case)?({_ENDED}|completed?|(in)?compliance|dismissed|void|yes|y)")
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
    noun, fields, needed = "violation", FIELDS, "first"
    numbers, dates = ("reference", "number", "inspection"), ("first", "last")

    def key(self, record: OldViolation) -> Hashable:
        return keys.number_key(record.details.number), identity(record.event)

    def record(self, number: int, row: SheetRow) -> OldViolation:
        if not (first := self.past_day(row, "first")):
            raise ValueError("The row has no first day.")
        extra = self.extra(row)
        last = self._last_day(row, first, extra)
        details = self._particulars(row, extra)
        label, what = (keys.tidy(row[name]) for name in ("provision", "what"))
        provision = self._ours.get(keys.key(label or what), label or what or _NOT_NAMED)
        if label and what and self._ours.get(keys.key(what)) != provision:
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
            self.doubts[
                "It is still open. No day of it counts until it is confirmed on its case"
            ] += 1
        return OldViolation(number, details, event)

    @cached_property
    def _ours(self) -> dict[str, str]:
        return {keys.key(name): p.id for p in self.rules.pack.provision for name in (p.title, p.id)}

    def _last_day(self, row: SheetRow, first: date, extra: dict[str, str]) -> date | None:
        said, status = row["last"], keys.key(row["status"])
        extra |= {self.header("status"): row["status"]} if status else {}
        if keys.key(said) in ("yes", "y", "no", "n"):
            said, status = "", keys.key(said)
        if said and _IS_OPEN.fullmatch(status):
            extra[self.header("last")] = said
            self.doubts["Its status is open, so its last day is kept only as a remark"] += 1
            return None
        last = self.past_day(row, "last") if said else None
        if last and last < first:
            extra[self.header("last")] = formatting.short_date(last)
            self.doubts["It ends before it begins, so it is counted as one day"] += 1
            return first
        if not last and _IS_OVER.fullmatch(status):
            self.doubts["It is closed but has no last day, so it is counted as one day"] += 1
            return first
        return last

    def _particulars(self, row: SheetRow, extra: dict[str, str]) -> CaseDetails:
        """With no number, the violations of one inspection, or else of one site, share a case."""
        address, parcels = row["address"], self.parcels(row, extra)
        inspection, reference = (self.identifier(row, n) for n in ("inspection", "reference"))
        site = keys.address_key(address) or keys.key(" ".join(parcels))
        person = row["responsible"]
        number = self.identifier(row, "number") or (
            f"{ENFORCEMENT}-OLD-{inspection}"
            if inspection
            else stand_in_number(
                ENFORCEMENT, site or keys.name_key(person) or reference or self.day(row, "first")
            )
        )
        if inspection:
            extra[self.header("inspection")] = inspection
        name = "" if site else f"Inspection {inspection}" if inspection else "From the old log"
        return cases.tidied(CaseDetails(number, name, address, parcels=parcels))
