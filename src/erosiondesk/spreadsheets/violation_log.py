"""Reading an office's old list of violations."""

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
from erosiondesk.spreadsheets import statuses
from erosiondesk.spreadsheets.columns.contents import Holds
from erosiondesk.spreadsheets.columns.fields import ADDRESS, PARCEL, ImportField
from erosiondesk.spreadsheets.rows import RowReader, SheetRow, as_remarks, check, placeholder_number

_CASE = "violation case incident complaint"
FIELDS = {
    "first": ImportField(
        "First day",
        "first day, violation date, incident date, open, observe, found, start, report, file,"
        "record, receive, issue, created, inspection date, notice date, date",
        Holds.DATES,
        _CASE,
    ),
    "last": ImportField(
        "Last day",
        "last day, close, resolve, correct, comply, abate, end, cured, complete",
        Holds.DATES_OR_FLAGS,
        _CASE,
    ),
    "status": ImportField("Status", "status, disposition", Holds.WORDS, f"{_CASE} current"),
    "provision": ImportField(
        "Provision",
        "provision, section, ordinance, code",
        neutral="violation code ordinance number",
    ),
    "what": ImportField(
        "The violation",
        "violation type, violation, description, type, offense, category, problem",
        Holds.WORDS,
        f"{_CASE} description",
        is_usual=True,
    ),
    "number": ImportField(
        "Case or permit number",
        "case, permit, file number, record number, complaint number, incident number",
        neutral="number",
    ),
    "reference": ImportField("Violation number", "violation number, number", Holds.NUMBERS),
    "inspection": ImportField("Inspection number", "inspection number", Holds.NUMBERS),
    "address": ADDRESS,
    "parcel": PARCEL,
    "responsible": ImportField(
        "Responsible party",
        "responsible, violator, respondent, owner, contractor, name",
        Holds.WORDS,
        "name party person property",
    ),
    "evidence": ImportField("Evidence", "evidence, note"),
}
_NOT_NAMED = "Not named in the old log"


class ViolationReader(RowReader[OldViolation]):
    """Reads each row of a violation list as an `OldViolation`."""

    noun = "violation"
    usual_fields = FIELDS
    vocabulary = statuses.VIOLATIONS
    needed = "first"
    numbers = ("reference", "number", "inspection")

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
            self.warn(
                "A violation that is still open counts no days until it is confirmed on its case"
            )
        return OldViolation(number, details, event)

    @cached_property
    def _provision_ids(self) -> dict[str, str]:
        """The id of each provision in the rule pack, by the key of its title or id."""
        return {keys.key(name): p.id for p in self.rules.pack.provision for name in (p.title, p.id)}

    def _last_day(self, row: SheetRow, first: date, extra: dict[str, str]) -> date | None:
        text = row["last"]
        status = self.status(row)
        if row["status"]:
            extra[self.header("status")] = row["status"]
        if keys.key(text) in ("yes", "y", "no", "n"):
            status = statuses.VIOLATIONS.guess(text)
            text = ""
        if text and status == statuses.OPEN:
            extra[self.header("last")] = text
            self.warn("Its status is open, so its last day is kept only as a remark")
            return None
        last = self.past_day(row, "last") if text else None
        if last and last < first:
            extra[self.header("last")] = formatting.short_date(last)
            self.assume(extra, "It ends before it begins, so it is counted as one day")
            return first
        if not last and status == statuses.ENDED:
            self.assume(extra, "It is closed but has no last day, so it is counted as one day")
            return first
        if row["status"] and not (last or status):
            raise self.unknown_status(row, "the violation would be left open")
        return last

    def _details(self, row: SheetRow, extra: dict[str, str]) -> CaseDetails:
        """The details of the row's case.

        Violations with no case number share a case if they have one inspection, or else one site.
        """
        address = row["address"]
        parcels = self.parcels(row, extra)
        inspection, reference = (self.identifier(row, n) for n in ("inspection", "reference"))
        site = keys.address_key(address) or keys.number_key(" ".join(parcels))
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
