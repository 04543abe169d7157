"""The auditor's reports, the activity counts for a period, and the parcel statement."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import FieldType
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.money.account import account_of
from erosiondesk.municipality import worded
from erosiondesk.office.board import registers, trends
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import AnyListing, Cells, Column
from erosiondesk.office.core.records import Case
from erosiondesk.office.treasury import audit
from erosiondesk.office.treasury import reports as money
from erosiondesk.problems import Problem, Refused
from erosiondesk.reports.output.table import Table, report_of


def auditors_set(desk: Desk, first: date, last: date) -> list[Table]:
    village = desk.settings.village.name
    period = formatting.period(first, last)
    last = min(last, desk.today)
    as_of = f"As of {formatting.short_date(last)}"
    roll_forward = "Opening + posted − released − drawn = closing."
    credit = f"Credits held for others: {formatting.dollars(money.credits_held(desk, last))}."
    sheets: dict[str, tuple[AnyListing, str, list[str]]] = {
        "Cash escrow roll-forward": (
            money.register(desk, first, last, cash=True),
            period,
            [roll_forward],
        ),
        "Paper surety roll-forward": (
            money.register(desk, first, last, cash=False),
            period,
            [roll_forward],
        ),
        "Receivables by age": (money.receivables(desk, last), as_of, [credit]),
        "Receipts in sequence": (audit.receipts(desk, first, last), period, []),
        "Reversals and waivers": (audit.adjustments(desk, first, last), period, []),
        "Fees by account": (audit.fees_by_account(desk, first, last), period, []),
    }
    also = ("Issuer", "Reason", "Authority", "Entered by")
    return [
        replace(
            report_of(listing, [title, formatting.dotted(village, when)], also=also, notes=notes),
            title=title,
        )
        for title, (listing, when, notes) in sheets.items()
    ]


def counts(desk: Desk, first: date, last: date) -> Table:
    steps = registers.STEPS
    kinds: list[type[ev.Event]] = [
        *steps,
        ev.VillageInspection,
        ev.SelfInspection,
        ev.WorkStarted,
        ev.FinalStabilization,
    ]
    events = [each.event for each in registers.events_between(desk, kinds, first, last)]
    event_counts = Counter(map(type, events))
    visits = Counter(event.visit for event in events if isinstance(event, ev.VillageInspection))
    violated = Counter(
        desk.rules.provision_name(e.provision) for e in events if isinstance(e, ev.Violation)
    )
    end = min(last, desk.today)
    groups = {
        "Sites": {
            "Applications": sum(n for _, n in trends.permits(desk, "applied", first, end)),
            "Permits issued": sum(n for _, n in trends.permits(desk, "issued", first, end)),
            "Work started": event_counts[ev.WorkStarted],
            "Active at any time": registers.sites_at_work(desk, first, end),
            "Finally stabilized": event_counts[ev.FinalStabilization],
        },
        "Inspections": {
            **{
                worded(f"By the village: {name.lower()}"): visits[kind]
                for kind, name in ev.VISITS.items()
            },
            worded("By the village, in all"): event_counts[ev.VillageInspection],
            "Logged by permittees": event_counts[ev.SelfInspection],
        },
        "Violations": dict(violated.most_common()),
        "Enforcement": {kind.label: event_counts[kind] for kind in steps},
    }
    rows = [(group, name, n) for group, found in groups.items() for name, n in found.items()]
    columns = (Column("Group"), Column("What", width=44), Column("Count", FieldType.WHOLE))
    heading = [
        "Sites, inspections and enforcement",
        formatting.dotted(desk.settings.village.name, formatting.period(first, last)),
    ]
    return Table("Counts", columns, rows, heading)


def parcel_statement(desk: Desk, parcel: str, on: date) -> Table:
    """The statement for a title company: what is owed, on the tax roll or in force on a parcel."""
    if not keys.key(parcel):
        raise Refused(Problem("Enter the parcel number.", "parcel"))
    found = registers.on_parcel(desk, parcel)
    rows = [(case.details.number, *row) for case in found for row in _parcel_rows(case, parcel, on)]
    columns = (
        Column("Case"),
        Column("Matter", width=26),
        Column("Details", FieldType.LONG_TEXT, 60),
        *(
            Column(name, FieldType.MONEY, summed=True)
            for name in (worded("Owed to the village"), "On the tax roll")
        ),
    )
    heading = [
        f"Erosion control statement for parcel {keys.tidy(parcel)}",
        formatting.dotted(desk.settings.village.name, f"As of {formatting.short_date(on)}"),
    ]
    notes = [
        "" if found else "No erosion control case has this parcel number.",
        worded(
            "This statement covers only the village's erosion control records for this parcel "
            "number."
        ),
        "Ask the county whether a charge on the tax roll has been paid.",
        "Fees and forfeitures are owed by persons, and do not go on the tax roll.",
    ]
    return Table("Parcel statement", columns, rows, heading, list(filter(None, notes)))


def _parcel_rows(case: Case, parcel: str, on: date) -> Iterator[Cells]:
    result = case.assessment.result
    summary = result.summary_on(on)
    state = result.enforcement(on)
    work_account = case.village_work(on)
    last_day = f"Last day {formatting.short_date(summary.expires)}" if summary.expires else ""
    yield (
        "Permit",
        formatting.dotted(summary.status.label, case.site_name, last_day),
        None,
        None,
    )
    for order in state.orders:
        yield order.label, f"In force since {formatting.short_date(order.on)}", None, None
    for violation in (recorded.violation for recorded in state.open_violations):
        yield (
            "Open violation",
            formatting.dotted(
                case.rules.provision_name(violation.provision),
                f"Since {formatting.short_date(violation.on)}",
            ),
            None,
            None,
        )
    if state.is_intent_supported and not work_account.works:
        yield (
            "Notice of intent",
            worded("The village may do work here, and charge it to the property"),
            None,
            None,
        )
    if owed := account_of(case.ledger, on).owed:
        yield "Fees", "Unpaid", owed, None
    if work_account.owed:
        later = (
            f"In 30 days it will be {formatting.dollars(case.village_work(on + 30 * DAY).owed)}."
        )
        yield (
            worded("Village work"),
            f"Cost and interest, which may go on the tax roll. {later}",
            work_account.owed,
            None,
        )
    if certified := [x for x in work_account.certified if keys.is_same_parcel(x.parcel, parcel)]:
        years = formatting.listed(dict.fromkeys(str(entry.cut_off.year) for entry in certified))
        yield (
            worded("Village work"),
            f"Certified to the tax roll of {years}",
            None,
            sum(map(work_account.on_roll_for, certified), ev.ZERO),
        )
