"""Enforcement as tables: forfeiture sheets, the account for village work, the tax roll."""

from datetime import date

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.asks import Shape
from erosiondesk.law.deadlines import NEVER
from erosiondesk.law.figures import NOT_SET
from erosiondesk.law.forfeitures import Forfeitures, OffenseDay
from erosiondesk.law.recovery import METHOD, Recovery
from erosiondesk.law.violations import Run
from erosiondesk.office.desk import Desk
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.listing import Cells, Column, Worked
from erosiondesk.office.records import Case
from erosiondesk.reports.table import Table, table_of

NOT_OWED = "Exposure is what the days could come to. Nobody owes it until a court says so."
_DAYS = [
    Column("Day", Shape.DATE, 13),
    Column("Observed or presumed", width=30, elastic=True),
    *(Column(name, Shape.MONEY, 11, summed=True) for name in ("Least", "Most")),
    Column("Citation", width=22, elastic=True),
    Column("Last day to cite", Shape.DATE, 15),
]
_ACCOUNT = [
    *(Column("Date", Shape.DATE, 13), Column("Entry", width=22)),
    Column("Working", Shape.LONG_TEXT, 50, elastic=True),
    *(Column("Amount", Shape.MONEY, 12, summed=True), Column("Balance", Shape.MONEY, 12)),
]


def offense_days(forfeitures: Forfeitures, run: Run | None) -> Worked:
    days = forfeitures.sheet(run) if run else ()
    return Worked("Offense days", _DAYS, list(enumerate(map(_day, days))))


def forfeiture_sheets(desk: Desk, case: Case, on: date) -> list[Table]:
    """One for each violation."""
    forfeitures, sheets = case.assessment.course.forfeitures(on), []
    for number, run in enumerate(forfeitures.runs, 1):
        violation, exposure = run.violation, forfeitures.exposure(run)
        rule, provision = (
            case.rules.forfeiture(violation.on),
            case.rules.provision(violation.provision),
        )
        heading = [
            f"Offense days: {case.rules.provision_name(violation.provision)}",
            words.dotted(
                desk.settings.village.name, site_of(case), f"As of {words.short_date(on)}"
            ),
            words.dotted(
                dates_of(run), (name := case.party_in(violation)) and f"Responsible party: {name}"
            ),
        ]
        notes = [
            f"{words.counted(exposure.days, 'offense day')}, of which {exposure.cited_days} cited; "
            f"{exposure.barred} more time-barred. Exposure: {exposure}. {NOT_OWED}",
            f"{provision.summary} ({provision.citation})" if provision else "",
            f"{rule.summary} ({rule.citation})" if rule else "The office has not set the range.",
            forfeitures.repeat_range(run),
            violation.evidence and f"Evidence: {violation.evidence}",
            "A presumed day lies between the violation's first and last days, but no visit saw it.",
        ]
        table = table_of(offense_days(forfeitures, run))
        title = f"{number}. {violation.provision}"
        sheets.append(replace(table, title=title, heading=heading, notes=list(filter(None, notes))))
    return sheets


def work_account(desk: Desk, case: Case, on: date) -> Table:
    recovery = case.recovery(on)
    heading = [
        "Village work: cost and interest",
        words.dotted(desk.settings.village.name, site_of(case), f"As of {words.short_date(on)}"),
    ]
    rows = [(row.on, row.what, row.working, row.amount, row.balance) for row in recovery.rows]
    return Table("Village work", _ACCOUNT, rows, heading, interest_notes(recovery))


def interest_notes(recovery: Recovery) -> list[str]:
    notes = [] if recovery.interest is None else [METHOD]
    if recovery.lacks_a_rate:
        notes.append(f"Interest is {NOT_SET} for the date of a cost, so that cost stands alone.")
    for entry in recovery.certified:
        certified = f"{words.dollars(entry.amount)} was certified to the tax roll"
        notes.append(f"{certified}, so its interest stopped on {words.short_date(entry.cut_off)}.")
    return notes


def tax_roll_table(desk: Desk, cut_off: date) -> Table:
    heading = [
        f"Charges for the {cut_off.year} tax roll",
        words.dotted(desk.settings.village.name, f"Unpaid as of {words.short_date(cut_off)}"),
    ]
    ways = "; ".join(f"{way.summary.lower()}, {way.cite}" for way in desk.rules.pack.collection)
    notes = [f"Erosion control work done by the village, with interest. Authority: {ways}."]
    return replace(table_of(tax_roll.batch(desk, cut_off, cut_off)), heading=heading, notes=notes)


def site_of(case: Case) -> str:
    p = case.particulars
    return words.dotted(
        p.number, p.name, p.address, f"Parcel {', '.join(p.parcels)}" if p.parcels else ""
    )


def dates_of(run: Run) -> str:
    if run.last == NEVER:
        return f"Since {words.short_date(run.violation.on)}"
    return f"{words.short_date(run.violation.on, run.last)} through {words.short_date(run.last)}"


def _day(each: OffenseDay) -> Cells:
    seen = "Presumed"
    if visit := each.visit:
        at = f" at {words.clock_time(visit.at)}" if visit.at else ""
        seen = f"Observed: {ev.VISITS[visit.visit].lower()} visit{at}"
    least, most = (NOT_SET if amount is None else amount for amount in each.range)
    return (
        each.day,
        seen,
        least,
        most,
        each.state,
        None if each.limitation == NEVER else each.limitation,
    )
