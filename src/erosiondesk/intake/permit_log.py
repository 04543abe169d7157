"""Reading an office's old permit log. Every row is accounted for."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import TypeVar

import msgspec

from erosiondesk.intake import values
from erosiondesk.intake.columns import Layout, Target
from erosiondesk.intake.date_order import date_order
from erosiondesk.intake.sheets import RowNote, Sheet
from erosiondesk.law import words
from erosiondesk.law.asks import faults
from erosiondesk.law.events import CENT
from erosiondesk.law.site import Site
from erosiondesk.law.status import ENDED, Status
from erosiondesk.office import cases, keys
from erosiondesk.office.change import Progress, no_progress
from erosiondesk.office.old_log import OldPermit
from erosiondesk.office.records import Particulars, Party
from erosiondesk.problems import Refused

T = TypeVar("T")

_NO = "(no|num|nbr|number|id)"
_AREA = "(total)?(area|disturbed|disturbance|areadisturbed|disturbedarea)"
FIELDS = {
    "number": Target(
        "Permit number",
        [f"permit{_NO}+", f"(record|case|application|file){_NO}", "permit", "(no|number)"],
    ),
    "applicant": Target("Applicant", ["(applicant|permittee|permitholder)(name)?"]),
    "owner": Target("Owner", ["(property|land)?owners?(name|builder)?"]),
    "contractor": Target("Contractor", ["(contractor|builder)(company)?(name)?"]),
    "address": Target(
        "Address",
        [
            "(site|property|project|job|permit|original)address1?",
            "(street)?address",
            "(site|job)?location",
        ],
    ),
    "parcel": Target("Parcel", [f"(tax)?parcels?{_NO}?s?", f"pin|apn|tax(key|id){_NO}?|geocode"]),
    "name": Target("Project", ["project(name)?"]),
    "description": Target("The work", ["(work|project|job)?desc(ription)?(ofwork)?", "typeofwork"]),
    "applied": Target(
        "Applied",
        [
            "(date)?(applied|application|app|received|submitted|filed)(date|on)",
            "(date)?(applied|received|submitted|filed)|dateofapplication",
        ],
    ),
    "issued": Target(
        "Issued", ["(permit)?(date)?(of)?issu(e|ed|ance)(date|on|dt)?", "(permit)?date"]
    ),
    "expires": Target(
        "Expires", ["(permit)?(date)?(of)?exp(ires?|iry|iration)?(date|on|dt)?", "validuntil"]
    ),
    "status": Target("Status", ["(permit|current)?status(current)?"]),
    "fee": Target(
        "Fee", ["total(permit)?fees?|totalpermitcost", "(permit)?fees?(paid|amount|total)?"]
    ),
    "acres": Target("Area in acres", [f"({_AREA})?(acres|acreage|ac)(disturbed)?"]),
    "sq_ft": Target("Area in sq ft", [f"{_AREA}(sqft|sf|squarefeet)|(sqft|squarefeet)disturbed"]),
    "notes": Target("Notes", ["notes?|comments?|remarks?"]),
}
_DATES = ("applied", "issued", "expires")
_BLANKS = {"", "na", "n/a", "n.a.", "#n/a", "nan", "none", "null", "-", "--", "–", "—", "?", "tbd"}
_TOTAL = re.compile(r"\b((sub|grand)[ -]?)?totals?\b", re.IGNORECASE)
_TOTAL_LABEL = re.compile(r"((sub|grand)[ -]?)?totals?:?", re.IGNORECASE)
_RUINED = re.compile(r"\d(\.\d+)?E\+?\d+", re.IGNORECASE)
_STATUSES = {
    **{keys.key(name): status for status in Status for name in (status.value, status.label)},
    **dict.fromkeys(("active", "permitissued"), Status.ISSUED),
    **dict.fromkeys(("inreview", "pending"), Status.UNDER_REVIEW),
    **dict.fromkeys(("final", "finaled", "permitfinaled", "complete", "completed"), Status.CLOSED),
    **dict.fromkeys(("void", "voided", "cancelled", "canceled"), Status.WITHDRAWN),
    **dict.fromkeys(("denied", "rejected"), Status.DISAPPROVED),
}


@dataclass
class Log:
    permits: list[OldPermit] = field(default_factory=list)
    rejected: list[RowNote] = field(default_factory=list)
    #: Rows that are not permits of their own: totals, section titles, a permit's second parcel.
    set_aside: list[RowNote] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def read_log(sheet: Sheet, layout: Layout, today: date, progress: Progress = no_progress) -> Log:
    if "number" not in layout.columns:
        found = ", ".join(header for header in layout.headers if header)[:300]
        raise Refused(
            f"No column of {sheet.name} looks like the permit number. The columns: {found}."
        )
    body = list(enumerate(sheet.rows, 1))[layout.body :]
    dated = [layout.columns[name] for name in _DATES if name in layout.columns]
    order = date_order({layout.column_name(i): [_cell(row, i) for _, row in body] for i in dated})
    reader = _RowReader(layout, today, order.day_first)
    log = Log(notices=order.notices)
    issued = layout.column_name(layout.columns["issued"]) if "issued" in layout.columns else ""
    if keys.key(issued) in ("date", "permitdate"):
        log.notices.append(f"“{issued}” is taken as the issue date.")
    by_number: dict[str, OldPermit] = {}
    for done, (number, row) in enumerate(body):
        progress(done, len(body))
        if not any(row):
            continue
        if why := reader.why_not_a_permit(row):
            log.set_aside.append(RowNote(number, why))
            continue
        try:
            permit = reader.permit(number, row)
            if first := by_number.get(key := keys.number_key(permit.particulars.number)):
                permit = _merged(first, permit)
                log.set_aside.append(RowNote(number, f"The same permit as row {first.row}."))
            by_number[key] = permit
        except ValueError as fault:
            log.rejected.append(RowNote(number, str(fault)))
    log.permits = list(by_number.values())
    log.notices += [f"{notice} ({words.counted(n, 'row')})." for notice, n in reader.doubts.items()]
    return log


def _cell(row: Sequence[str], index: int | None) -> str:
    text = row[index] if index is not None and index < len(row) else ""
    return "" if text.lower() in _BLANKS else text


def _merged(first: OldPermit, again: OldPermit) -> OldPermit:
    """A log may repeat a permit once per parcel. Repeats that disagree are not guessed between."""
    if any(getattr(first, name) != getattr(again, name) for name in (*_DATES, "fee", "status")) or (
        not again.particulars.parcels and again.particulars != first.particulars
    ):
        number = first.particulars.number
        raise ValueError(f"Permit {number} is also on row {first.row}, with other details.")
    parcels = first.particulars.parcels + again.particulars.parcels
    particulars = cases.tidied(msgspec.structs.replace(first.particulars, parcels=parcels))
    ours = first.particulars.in_words() | dict(first.extra) | {"Notes": first.notes}
    theirs = again.particulars.in_words() | dict(again.extra) | {"Notes": again.notes}
    kept = {
        f"{k}, row {again.row}": v
        for k, v in theirs.items()
        if v and v != ours.get(k) and k != "Parcels"
    }
    return replace(first, particulars=particulars, extra={**first.extra, **kept})


class _RowReader:
    def __init__(self, layout: Layout, today: date, day_first: set[str]) -> None:
        self.layout, self.today, self.day_first = layout, today, day_first
        self.doubts: Counter[str] = Counter()
        self._names = [layout.column_name(index) for index in range(len(layout.headers))]
        self._header = [keys.key(header) for header in layout.headers]

    def why_not_a_permit(self, row: Sequence[str]) -> str | None:
        number = self._text(row, "number")
        is_dated = any(self._is_date(self._text(row, name)) for name in _DATES)
        if not is_dated and any(map(_TOTAL_LABEL.fullmatch, row)):
            return "A total, not a permit."
        if re.search(r"\d", number) and not _TOTAL.search(number) and sum(map(bool, row)) > 1:
            return None
        if [keys.key(cell) for cell in row] == self._header:
            return "The header again."
        if sum(map(bool, row)) == 1 and not re.fullmatch(r"\S*\d\S*", number):
            return "A title, note or total, not a permit."
        if not is_dated and (any(map(_TOTAL.search, row)) or not (number or self._has_words(row))):
            return "A total, not a permit."
        return None

    def permit(self, number: int, row: Sequence[str]) -> OldPermit:
        if any(row[len(self._names) :]):
            raise ValueError(
                "The row has more cells than the header, so its columns may have slipped."
            )
        if not keys.number_key(permit_number := self._text(row, "number")):
            raise ValueError("The row has no permit number.")
        if _RUINED.fullmatch(permit_number) and "+" in permit_number:
            raise ValueError(f"A spreadsheet has turned the permit number into {permit_number}.")
        mapped = set(self.layout.columns.values())
        extra = {self._names[i]: cell for i, cell in enumerate(row) if cell and i not in mapped}
        applied, issued, expires = (self._date(row, name) for name in _DATES)
        if issued and expires and expires < issued:
            raise ValueError(f"It expires on {words.short_date(expires)}, before it was issued.")
        fee = self._parsed(row, "fee", self._fee)
        particulars = self._particulars(row, extra)
        status, notes = self._status(row, extra), self._text(row, "notes")
        permit = OldPermit(number, particulars, applied, issued, expires, status, fee, notes, extra)
        records = (particulars, particulars.site, permit.event(self.today))
        if problem := next((p for record in records for p in faults(record)), None):
            raise ValueError(problem.message)
        shows_a_permit = permit.event(self.today).shows_a_permit
        if not shows_a_permit and status not in (*ENDED, Status.DISAPPROVED):
            self.doubts["No permit is shown, and no clock is started for a decision"] += 1
        if (issued or expires) and not shows_a_permit:
            self.doubts["The status says no permit was issued, so its dates start nothing"] += 1
        if status is Status.EXPIRED and expires and expires >= self.today:
            self.doubts["The status is expired but the expiry date is still ahead; it governs"] += 1
        if max(applied or date.min, issued or date.min) > self.today:
            self.doubts["An application or issue date is in the future; it is kept as written"] += 1
        return permit

    def _particulars(self, row: Sequence[str], extra: dict[str, str]) -> Particulars:
        parcels = values.split_list(self._text(row, "parcel"))
        if ruined := [parcel for parcel in parcels if _RUINED.fullmatch(parcel)]:
            extra["Ruined parcel number"] = ", ".join(ruined)
            self.doubts[
                "A spreadsheet has ruined the parcel number, so it is not stored as one"
            ] += 1
        acres = self._parsed(
            row, "acres", lambda text: values.parse_area(text, words.SQ_FT_PER_ACRE)
        )
        sq_ft: Decimal | None = self._parsed(row, "sq_ft", lambda text: values.parse_area(text, 1))
        texts = {
            name: self._text(row, name) for name in ("number", "name", "address", "description")
        }
        return cases.tidied(
            Particulars(
                **texts,
                parcels=tuple(parcel for parcel in parcels if parcel not in ruined),
                site=Site(disturbed_sq_ft=acres if sq_ft is None else sq_ft),
                parties={
                    r: Party(self._text(row, r)) for r in ("applicant", "owner", "contractor")
                },
            )
        )

    def _status(self, row: Sequence[str], extra: dict[str, str]) -> Status | None:
        text = self._text(row, "status")
        if text and keys.key(text) not in _STATUSES:
            extra["Status in the log"] = text
            self.doubts["The status is not one of ours, so it is worked out from the dates"] += 1
        return _STATUSES.get(keys.key(text))

    def _fee(self, text: str) -> Decimal:
        # A spreadsheet's formula can leave a fraction of a cent that its cell does not show.
        if re.fullmatch(r"-?\d{1,9}\.\d{3,}", text):
            self.doubts["The fee has a fraction of a cent, and is rounded"] += 1
            return Decimal(text).quantize(CENT, ROUND_HALF_UP)
        return values.parse_money(text)

    def _date(self, row: Sequence[str], name: str) -> date | None:
        def parse(text: str) -> date:
            day_first = self._names[self.layout.columns[name]] in self.day_first
            return values.parse_cell_date(text, self.today, day_first=day_first)

        return self._parsed(row, name, parse)

    def _parsed(self, row: Sequence[str], name: str, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(text) if (text := self._text(row, name)) else None
        except ValueError as fault:
            raise ValueError(f"{self._names[self.layout.columns[name]]}: {fault}") from None

    def _text(self, row: Sequence[str], name: str) -> str:
        return _cell(row, self.layout.columns.get(name))

    def _is_date(self, text: str) -> bool:
        return bool(re.search(r"\d[-/. ]\w+[-/., ]+\d|^[a-zA-Z]{3,}\.? \d+, \d", text))

    def _has_words(self, row: Sequence[str]) -> bool:
        return any(letter.isalpha() for cell in row for letter in cell)
