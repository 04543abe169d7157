"""Reading an office's old permit log. Every row is accounted for."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import partial

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.site import Site
from erosiondesk.law.status import ENDED, Status
from erosiondesk.office.cases import cases
from erosiondesk.office.core import keys
from erosiondesk.office.core.records import CaseDetails, Party
from erosiondesk.office.imports.permits import OldPermit
from erosiondesk.spreadsheets import values
from erosiondesk.spreadsheets.columns import ImportField
from erosiondesk.spreadsheets.rows import ADDRESS, NO, NOTES, PARCEL, RowReader, SheetRow, check

_FIRST = "(fname|first(name)?)"
_LAST = "(lname|last(name)?|surname)"
_AREA = "(total)?(area|disturbed|disturbance|areadisturbed|disturbedarea)"
FIELDS = {
    "number": ImportField(
        "Permit number",
        [f"permit{NO}+", f"(record|case|application|file){NO}", "permit", "(no|number)"],
        cell_pattern=r"[a-z]{1,4}[- ]?\d{2,4}-\d{2,6}",
    ),
    "applicant": ImportField(
        "Applicant", ["(applicant|permittee|permitholder)(name)?", f"(applicant)?{_LAST}"]
    ),
    "owner": ImportField("Owner", ["(property|land)?owners?(name|builder)?", f"owner{_LAST}"]),
    "contractor": ImportField(
        "Contractor", ["(contractor|builder)(company)?(name)?", f"cont(ractor)?({_LAST}|fullname)"]
    ),
    "address": ADDRESS,
    "parcel": PARCEL,
    "name": ImportField("Project", ["project(name)?"]),
    "description": ImportField(
        "The work", ["(work|project|job)?desc(ription)?(ofwork)?", "typeofwork"]
    ),
    "applied": ImportField(
        "Applied",
        [
            "(date)?(applied|application|app|received|submitted|filed)(date|on)",
            "(date)?(applied|received|submitted|filed)|dateofapplication",
        ],
    ),
    "issued": ImportField(
        "Issued", ["(permit)?(date)?(of)?issu(e|ed|ance)(date|on|dt)?", "(permit)?date"]
    ),
    "expires": ImportField(
        "Expires", ["(permit)?(date)?(of)?exp(ires?|iry|iration)?(date|on|dt)?", "validuntil"]
    ),
    "status": ImportField("Status", ["statuscurrentmapped", "(permit|current)?status(current)?"]),
    "fee": ImportField(
        "Fee", ["total(permit)?fees?|totalpermitcost", "(permit)?fees?(paid|amount|total)?"]
    ),
    "acres": ImportField("Area in acres", [f"({_AREA})?(acres|acreage|ac)(disturbed)?"]),
    "sq_ft": ImportField(
        "Area in sq ft", [f"{_AREA}(sqft|sf|squarefeet)|(sqft|squarefeet)disturbed"]
    ),
    "area": ImportField("Area with its unit", [f"{_AREA}|(lot|site)size"]),
    "notes": NOTES,
    "applicant_first": ImportField("Applicant's first name", [f"(applicant)?{_FIRST}"]),
    "owner_first": ImportField("Owner's first name", [f"owner{_FIRST}"]),
    "contractor_first": ImportField("Contractor's first name", [f"cont(ractor)?{_FIRST}"]),
}
_DATES = ("applied", "issued", "expires")
_ROLES = ("applicant", "owner", "contractor")
_AREAS = {
    "sq_ft": partial(values.parse_area, unit_sq_ft=1),
    "acres": partial(values.parse_area, unit_sq_ft=formatting.SQ_FT_PER_ACRE),
}
_NO_FEE = ("waived", "nc", "nocharge", "nofee", "exempt")
_DECIDED = ENDED | {Status.DISAPPROVED}
_STATUSES = {
    **{keys.key(name): status for status in Status for name in (status.value, status.label)},
    **dict.fromkeys(("active", "permitissued", "inspectionphase"), Status.ISSUED),
    **dict.fromkeys(
        ("inreview", "pending", "applicationaccepted", "feespayment"), Status.UNDER_REVIEW
    ),
    **dict.fromkeys(
        ("final", "finaled", "permitfinaled", "complete", "completed", "occupancy"), Status.CLOSED
    ),
    **dict.fromkeys(
        ("void", "voided", "cancelled", "canceled", "permitcancelled"), Status.WITHDRAWN
    ),
    "approvedbysilence": Status.DEEMED_APPROVED,  # as the first release exported it
    **dict.fromkeys(("denied", "rejected"), Status.DISAPPROVED),
}


class PermitReader(RowReader[OldPermit]):
    """Reads each row of a permit log as an `OldPermit`."""

    noun = "permit"
    fields = FIELDS
    needed = "number"
    dates = _DATES

    def key(self, record: OldPermit) -> str:
        return record.key

    def notices(self) -> list[str]:
        notices = super().notices()
        issued = self.header("issued")
        if keys.key(issued) in ("date", "permitdate"):
            notices.append(f"“{issued}” is taken as the issue date.")
        return notices

    def record(self, number: int, row: SheetRow) -> OldPermit:
        if not (key := keys.number_key(self.identifier(row, "number"))):
            raise ValueError("The row has no permit number.")
        applied, issued, expires = [self.day(row, name) for name in _DATES]
        if issued and expires and expires < issued:
            raise ValueError(
                f"It expires on {formatting.short_date(expires)}, before it was issued."
            )
        extra = self.extra(row)
        if keys.key(row["fee"]) in _NO_FEE:
            fee: Decimal | None = Decimal(0)
            extra[self.header("fee")] = row["fee"]
        else:
            fee = self.money(row, "fee")
        details = self._details(row, extra)
        status = self._status(row, extra)
        event = ev.Imported(
            applied=applied,
            issued=issued,
            expires=expires,
            status=status and str(status),
            fee=fee,
            remarks=row["notes"],
            imported_on=self.today,
        )
        check(details, details.site, event)
        shows_a_permit = event.shows_a_permit
        if not shows_a_permit and status not in _DECIDED:
            self.warn("No permit is shown, and no clock is started for a decision")
        if (issued or expires) and not shows_a_permit:
            self.warn("The status says no permit was issued, so its dates start no deadlines")
        if status is Status.EXPIRED and expires and expires >= self.today:
            self.warn(
                "The status is expired but the expiry date is still ahead, so the date is used"
            )
        if max(applied or date.min, issued or date.min) > self.today:
            self.warn("An application or issue date is in the future; it is kept as written")
        return OldPermit(number, key, details, event, extra)

    def merged(self, first: OldPermit, repeat: OldPermit) -> OldPermit:
        """Combine two rows for one permit. A log may repeat a permit once per parcel."""
        if replace(repeat.event, remarks=first.event.remarks) != first.event or (
            not repeat.details.parcels and repeat.details != first.details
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
        return replace(first, details=details, extra={**first.extra, **kept})

    def _details(self, row: SheetRow, extra: dict[str, str]) -> CaseDetails:
        details = CaseDetails(
            number=row["number"],
            name=row["name"],
            address=row["address"],
            description=row["description"],
            parcels=self.parcels(row, extra),
            site=Site(disturbed_sq_ft=self._area(row, extra)),
            parties={role: Party(self.name(row, role)) for role in _ROLES},
        )
        return cases.tidied(details)

    def _area(self, row: SheetRow, extra: dict[str, str]) -> Decimal | None:
        for name, parse in _AREAS.items():
            if row[name]:
                return self.parsed(row, name, parse)
        if not (text := row["area"]):
            return None
        if re.search(r"\d.*[a-z]", text, re.IGNORECASE):
            with suppress(ValueError):
                return values.parse_area(text)
        extra[self.header("area")] = text
        self.warn("The area has no unit, so it is only a remark. Match it to acres or sq ft")
        return None

    def _status(self, row: SheetRow, extra: dict[str, str]) -> Status | None:
        text = row["status"]
        status = _STATUSES.get(keys.key(text))
        if text and not status:
            extra["Status in the log"] = text
            self.warn("The status is not recognized, so it is determined from the dates")
        return status
