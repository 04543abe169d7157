"""Enforcement as tables: forfeiture sheets, the account for village work, the tax roll."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldType, describe
from erosiondesk.law import events as ev
from erosiondesk.law.deadlines.deadlines import NEVER
from erosiondesk.law.enforcement.forfeitures import Forfeitures, OffenseDay
from erosiondesk.law.enforcement.village_work import METHOD, VillageWorkAccount
from erosiondesk.law.enforcement.violations import RecordedViolation
from erosiondesk.law.rules.pack import NOT_SET, in_force
from erosiondesk.municipality import worded
from erosiondesk.office.cases import cautions
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Cells, Column, InMemoryListing
from erosiondesk.office.core.records import Case
from erosiondesk.office.documents import photos
from erosiondesk.office.documents.photos import Photo
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.reports.output.table import Table, table_of

NOT_OWED = (
    "Open exposure is the possible forfeiture for the days that are not yet decided. "
    "Nothing is owed until a court orders it."
)
_SET_ASIDE = (
    "The appeals board set this violation aside, so no day is counted here. That does not undo any "
    "citation or judgment below: only the court can."
)
_DAYS = [
    Column("Day", FieldType.DATE, 13),
    Column("Observed or presumed", width=30, elastic=True),
    *(Column(name, FieldType.MONEY, 11, summed=True) for name in ("Least", "Most")),
    Column("Citation", width=22, elastic=True),
    Column("Last day to cite", FieldType.DATE, 15),
    Column("Witness", width=16),
    Column("Photos", width=16),
]
_ACCOUNT = [
    Column("Date", FieldType.DATE, 13),
    Column("Entry", width=22),
    Column("Calculation", FieldType.LONG_TEXT, 50, elastic=True),
    Column("Amount", FieldType.MONEY, 12, summed=True),
    Column("Balance", FieldType.MONEY, 12),
]


def offense_days(
    forfeitures: Forfeitures, recorded: RecordedViolation | None, taken: Sequence[Photo]
) -> InMemoryListing:
    """`taken` has all of the case's photos."""
    rows = _days(forfeitures, recorded, taken) if recorded else ()
    return InMemoryListing("Offense days", _DAYS, list(enumerate(rows)))


def _runs_of_days(
    forfeitures: Forfeitures, recorded: RecordedViolation, taken: Sequence[Photo]
) -> Table:
    """The offense days, with each run of like days in one row."""
    rows = []
    for _, run in groupby(
        _days(forfeitures, recorded, taken), key=lambda cells: (*cells[1:5], *cells[6:])
    ):
        (first, basis, *amounts, state, limitation, witness, shown), *rest = run
        basis = "\n".join(filter(None, [basis, witness and f"Witness: {witness}", shown]))
        last, count = rest[-1][0] if rest else first, len(rest) + 1
        days = formatting.short_date(last)
        if rest:
            days = f"{formatting.short_date(first, last)} to {days}"
        sums = (amount if isinstance(amount, str) else amount * count for amount in amounts)
        rows.append((days, count, basis, *sums, state, limitation))
    columns = [
        Column("Dates", width=24),
        Column("Days", FieldType.WHOLE, summed=True),
        *_DAYS[1:5],
        Column("First day citable until", FieldType.DATE),
    ]
    return Table("Offense days", columns, rows)


def forfeiture_sheets(desk: Desk, case: Case, on: date, *, in_runs: bool = False) -> list[Table]:
    """A table of offense days for each of the case's violations, with a party's together."""
    forfeitures = case.assessment.result.forfeitures(on)
    taken = photos.of_case(desk, case)
    sheets = []
    by_party = (recorded for _, theirs in forfeitures.by_party() for recorded in theirs)
    for number, recorded in enumerate(by_party, 1):
        violation = recorded.violation
        exposure = forfeitures.exposure([recorded])
        rule = case.rules.forfeiture(violation.on)
        provision = case.rules.provision(violation.provision)
        party = violation.responsible
        heading = [
            f"Offense days: {case.rules.provision_name(violation.provision)}",
            formatting.dotted(
                desk.settings.village.name, site_of(case), f"As of {formatting.short_date(on)}"
            ),
            formatting.dotted(dates_of(recorded), f"Responsible party: {party}" if party else ""),
            *([f"Evidence: {violation.evidence}"] if violation.evidence else []),
        ]
        days = (
            f"{formatting.counted(exposure.days, 'offense day')} in all, "
            f"of which {exposure.cited_days} cited; "
            f"{exposure.barred} more time-barred. Exposure for all of them: {exposure}."
        )
        notes = [
            f"Open exposure: {forfeitures.open_exposure([recorded])}. {NOT_OWED}",
            _SET_ASIDE if recorded.set_aside_by else days,
            cautions.doubt_about_days(case, recorded, on),
            provision and f"The provision: {formatting.cited(provision.summary, provision.cite)}",
            formatting.cited(rule.summary, rule.cite) if rule else "The range is not on record.",
            forfeitures.repeat_range(recorded),
            *_court_history(case, recorded, on),
            "A presumed day is between the violation's first and last days, but was not observed.",
        ]
        table = (
            _runs_of_days(forfeitures, recorded, taken)
            if in_runs
            else table_of(offense_days(forfeitures, recorded, taken))
        )
        title = f"{number}. {violation.provision}"
        sheets.append(replace(table, title=title, heading=heading, notes=list(filter(None, notes))))
    return sheets


def _court_history(case: Case, recorded: RecordedViolation, on: date) -> Iterator[str]:
    """Each citation of that violation, and what the court made of it."""
    entry = next((each for each in case.entries if each.event == recorded.violation), None)
    for citation in case.assessment.result.enforcement(on).court.citations.values():
        if recorded in citation.violations:
            cited = (each for each in case.entries if each.event == citation.event)
            if entry and entry.earlier and any(entry.id > each.first.id for each in cited):
                yield "The violation was edited, so the days cited may differ from these."
            for event in filter(None, (citation.event, citation.decided_by)):
                facts = (f"{label}: {text}" for label, text in describe(event).items())
                yield formatting.dotted(event.label, *facts)


def work_account(desk: Desk, case: Case, on: date) -> Table:
    work_account = case.village_work(on)
    heading = [
        worded("Village work: cost and interest"),
        formatting.dotted(
            desk.settings.village.name, site_of(case), f"As of {formatting.short_date(on)}"
        ),
    ]
    rows = [
        (row.on, row.what, row.calculation, row.amount, row.balance) for row in work_account.rows
    ]
    return Table(worded("Village work"), _ACCOUNT, rows, heading, interest_notes(work_account))


def interest_notes(work_account: VillageWorkAccount) -> list[str]:
    notes = [] if work_account.interest is None else [worded(METHOD)]
    if work_account.lacks_a_rate:
        notes.append(
            f"Interest is {NOT_SET} for the date of a cost, so that cost carries no interest."
        )
    notes += filter(None, [work_account.roll_warning])
    for entry in work_account.certified:
        certified = f"{formatting.dollars(entry.amount)} was certified to the tax roll"
        notes.append(
            f"{certified}, so its interest stopped on {formatting.short_date(entry.cut_off)}."
        )
    return notes


def tax_roll_table(desk: Desk, cut_off: date) -> Table:
    heading = [
        f"Charges for the {cut_off.year} tax roll",
        formatting.dotted(
            desk.settings.village.name, f"Unpaid as of {formatting.short_date(cut_off)}"
        ),
    ]
    ways = "; ".join(
        f"{way.summary.lower()}, {way.cite}"
        for way in in_force(desk.rules.pack.collection, desk.today)
    )
    notes = [
        worded("Erosion control work done by the village, with interest.") + f" Authority: {ways}."
    ]
    return replace(table_of(tax_roll.batch(desk, cut_off, cut_off)), heading=heading, notes=notes)


def site_of(case: Case) -> str:
    details = case.details
    return formatting.dotted(
        details.number,
        details.name,
        details.address,
        f"Parcel {', '.join(details.parcels)}" if details.parcels else "",
    )


def dates_of(recorded: RecordedViolation) -> str:
    if recorded.set_aside_by:
        began, decided = recorded.violation.on, recorded.set_aside_by.on
        return f"From {formatting.short_date(began)}; set aside {formatting.short_date(decided)}"
    if recorded.last == NEVER:
        return f"Since {formatting.short_date(recorded.violation.on)}"
    return (
        f"{formatting.short_date(recorded.violation.on, recorded.last)} "
        f"through {formatting.short_date(recorded.last)}"
    )


def _days(
    forfeitures: Forfeitures, recorded: RecordedViolation, taken: Sequence[Photo]
) -> Iterator[Cells]:
    visits = defaultdict(list)
    for visit in forfeitures.sightings(recorded):
        visits[visit.on].append(visit)
    for each in forfeitures.sheet(recorded):
        own = visits.get(each.day, [])
        witnesses = dict.fromkeys(visit.inspector or photos.NOT_RECORDED for visit in own)
        shown = photos.as_evidence(taken, own)
        yield *_day(each), formatting.listed(witnesses), photos.numbers(shown)


def _day(each: OffenseDay) -> Cells:
    basis = "Presumed; not marked as seen on that day's visit" if each.is_in_doubt else "Presumed"
    if visit := each.visit:
        at = f" at {formatting.clock_time(visit.at)}" if visit.at else ""
        basis = f"Observed: {ev.VISITS[visit.visit].lower()} visit{at}"
    least, most = (NOT_SET if amount is None else amount for amount in each.range)
    return (
        each.day,
        basis,
        least,
        most,
        each.state,
        None if each.limitation == NEVER else each.limitation,
    )
