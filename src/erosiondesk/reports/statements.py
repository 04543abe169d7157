"""The auditor's set, a year's counts, and the statement on a parcel."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.law import words
from erosiondesk.law.account import account_of
from erosiondesk.law.asks import Shape
from erosiondesk.law.counting import DAY
from erosiondesk.office import keys, registers, trends
from erosiondesk.office.desk import Desk
from erosiondesk.office.listing import AnyListing, Cells, Column
from erosiondesk.office.money import audit
from erosiondesk.office.money import reports as money
from erosiondesk.office.records import Case
from erosiondesk.problems import Problem, Refused
from erosiondesk.reports.table import Table, report_of


def auditors_set(desk: Desk, first: date, last: date) -> list[Table]:
    village, period = desk.settings.village.name, words.period(first, last)
    last = min(last, desk.today)
    as_of, rolled = (
        f"As of {words.short_date(last)}",
        "Opening + posted − released − drawn = closing.",
    )
    credit = f"Credits held for others: {words.dollars(money.credits_held(desk, last))}."
    sheets: dict[str, tuple[AnyListing, str, list[str]]] = {
        "Cash escrow roll-forward": (
            money.register(desk, first, last, cash=True),
            period,
            [rolled],
        ),
        "Paper surety roll-forward": (
            money.register(desk, first, last, cash=False),
            period,
            [rolled],
        ),
        "Receivables by age": (money.receivables(desk, last), as_of, [credit]),
        "Receipts in sequence": (audit.receipts(desk, first, last), period, []),
        "Reversals and waivers": (audit.adjustments(desk, first, last), period, []),
        "Fees by account": (audit.fees_by_account(desk, first, last), period, []),
    }
    also = ("Issuer", "Reason", "Authority", "Entered by")
    return [
        replace(
            report_of(listing, [title, words.dotted(village, when)], also=also, notes=notes),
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
    events = [each.event for each in registers.done(desk, kinds, first, last)]
    done = Counter(map(type, events))
    visits = Counter(event.visit for event in events if isinstance(event, ev.VillageInspection))
    violated = Counter(
        desk.rules.provision_name(e.provision) for e in events if isinstance(e, ev.Violation)
    )
    end = min(last, desk.today)
    groups = {
        "Sites": {
            "Applications": sum(n for _, n in trends.permits(desk, "applied", first, end)),
            "Permits issued": sum(n for _, n in trends.permits(desk, "issued", first, end)),
            "Work started": done[ev.WorkStarted],
            "Active at any time": registers.sites_at_work(desk, first, end),
            "Finally stabilized": done[ev.FinalStabilization],
        },
        "Inspections": {
            **{f"By the village: {name.lower()}": visits[kind] for kind, name in ev.VISITS.items()},
            "By the village, in all": done[ev.VillageInspection],
            "Logged by permittees": done[ev.SelfInspection],
        },
        "Violations": dict(violated.most_common()),
        "Enforcement": {kind.label: done[kind] for kind in steps},
    }
    rows = [(group, name, n) for group, found in groups.items() for name, n in found.items()]
    columns = (Column("Group"), Column("What", width=44), Column("Count", Shape.WHOLE))
    heading = [
        "Sites, inspections and enforcement",
        words.dotted(desk.settings.village.name, words.period(first, last)),
    ]
    return Table("Counts", columns, rows, heading)


def parcel_statement(desk: Desk, parcel: str, on: date) -> Table:
    """What a title company asks: what is owed, on the tax roll or in force there."""
    if not keys.key(parcel):
        raise Refused(Problem("Give the parcel number.", "parcel"))
    found = registers.on_parcel(desk, parcel)
    rows = [
        (case.particulars.number, *row) for case in found for row in _standing(case, parcel, on)
    ]
    columns = (
        *(Column("Case"), Column("Matter", width=26), Column("Particulars", Shape.LONG_TEXT, 60)),
        *(
            Column(name, Shape.MONEY, summed=True)
            for name in ("Owed to the village", "On the tax roll")
        ),
    )
    heading = [
        f"Erosion control statement for parcel {keys.tidy(parcel)}",
        words.dotted(desk.settings.village.name, f"As of {words.short_date(on)}"),
    ]
    notes = [
        "" if found else "No erosion control case bears this parcel number.",
        "It covers the village's erosion control records alone, by parcel number.",
        "Ask the county whether a charge on the tax roll has been paid.",
        "Fees and forfeitures are owed by persons, and do not go on the tax roll.",
    ]
    return Table("Parcel statement", columns, rows, heading, list(filter(None, notes)))


def _standing(case: Case, parcel: str, on: date) -> Iterator[Cells]:
    course = case.assessment.course
    standing, state, recovery = course.standing(on), course.enforcement(on), case.recovery(on)
    last_day = f"Last day {words.short_date(standing.expires)}" if standing.expires else ""
    yield (
        "Permit",
        words.dotted(standing.status.label, case.particulars.address, last_day),
        None,
        None,
    )
    for order in state.orders:
        yield order.label, f"In force since {words.short_date(order.on)}", None, None
    for violation in state.open_violations:
        yield (
            "Open violation",
            words.dotted(
                case.rules.provision_name(violation.provision),
                f"Since {words.short_date(violation.on)}",
            ),
            None,
            None,
        )
    if state.intent and not recovery.works and not state.is_cured:
        yield (
            "Notice of intent",
            "The village may do work here, and charge it to the property",
            None,
            None,
        )
    if owed := account_of(case.ledger, on).owed:
        yield "Fees", "Unpaid", owed, None
    if recovery.owed:
        later = f"In 30 days it will be {words.dollars(case.recovery(on + 30 * DAY).owed)}."
        yield (
            "Village work",
            f"Cost and interest, which may go on the tax roll. {later}",
            recovery.owed,
            None,
        )
    if any(keys.key(entry.parcel) == keys.key(parcel) for entry in recovery.certified):
        years = words.listed(dict.fromkeys(str(entry.cut_off.year) for entry in recovery.certified))
        yield "Village work", f"Certified to the tax roll of {years}", None, recovery.on_roll
