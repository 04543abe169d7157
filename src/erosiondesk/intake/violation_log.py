"""Reading an office's old list of violations."""

import re
from collections.abc import Hashable
from datetime import date
from functools import cached_property

from erosiondesk.intake.columns import Target
from erosiondesk.intake.rows import (
    ADDRESS,
    NO,
    PARCEL,
    Row,
    RowReader,
    as_remarks,
    check,
    stand_in_number,
)
from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.office import cases, keys
from erosiondesk.office.imports.violations import OldViolation, identity
from erosiondesk.office.numbering import ENFORCEMENT
from erosiondesk.office.records import Particulars

_ENDED = "(closed?|resolved|corrected|complied|abated|ended|end|cured)"
_IS_OVER = re.compile(f"(case)?({_ENDED}|completed?|(in)?compliance|dismissed|void|yes|y)")
_IS_OPEN = re.compile("(case)?(open|active|.*pending|no|n)")
FIELDS = {
    "first": Target(
        "First day",
        [
            "firstday|violationdate|dateofviolation",
            "(date)?(opened|open|observed|found|issued|reported|start)(date|on)?",
            "(inspection|notice)?date",
        ],
    ),
    "last": Target("Last day", [f"lastday|(violation)?(date)?(of)?{_ENDED}(date|on)?"]),
    "status": Target("Status", ["(violation|case|current)?status"]),
    "provision": Target(
        "Provision", ["provision|(code|ordinance)?section|ordinance|(violation)?code"]
    ),
    "what": Target(
        "The violation",
        [
            "violation(type|description)?|typeofviolation",
            "description|type|offense",
            "(violation)?category",
        ],
    ),
    "number": Target("Case or permit number", [f"(case|permit|file|record|complaint){NO}*"]),
    "reference": Target("Violation number", [f"violation{NO}", NO]),
    "inspection": Target("Inspection number", [f"inspection{NO}"]),
    "address": ADDRESS,
    "parcel": PARCEL,
    "responsible": Target(
        "Responsible party",
        [
            "responsible(party|person)?|violator|respondent",
            "(property)?owner(name)?|contractor|name",
        ],
    ),
    "evidence": Target("Evidence", ["evidence", "notes?|comments?|remarks?"]),
}
_NOT_NAMED = "Not named in the old log"


class ViolationReader(RowReader[OldViolation]):
    noun, fields, needed = "violation", FIELDS, "first"
    numbers, dates = ("reference", "number", "inspection"), ("first", "last")

    def key(self, record: OldViolation) -> Hashable:
        return keys.number_key(record.particulars.number), identity(record.event)

    def record(self, number: int, row: Row) -> OldViolation:
        if not (first := self.past_day(row, "first")):
            raise ValueError("The row has no first day.")
        extra = self.extra(row)
        last = self._last_day(row, first, extra)
        particulars = self._particulars(row, extra)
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
        check(particulars, event)
        if not last:
            self.doubts[
                "It is still open. No day of it counts until it is confirmed on its case"
            ] += 1
        return OldViolation(number, particulars, event)

    @cached_property
    def _ours(self) -> dict[str, str]:
        return {keys.key(name): p.id for p in self.rules.pack.provision for name in (p.title, p.id)}

    def _last_day(self, row: Row, first: date, extra: dict[str, str]) -> date | None:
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
            extra[self.header("last")] = words.short_date(last)
            self.doubts["It ends before it begins, so it is taken to have lasted one day"] += 1
            return first
        if not last and _IS_OVER.fullmatch(status):
            self.doubts["It is closed but has no last day, so it is taken to have lasted one"] += 1
            return first
        return last

    def _particulars(self, row: Row, extra: dict[str, str]) -> Particulars:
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
        return cases.tidied(Particulars(number, name, address, parcels=parcels))
