"""The sections of a case file that set out the office's record in full."""

from collections.abc import Iterator
from datetime import date

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import EARLIEST, FieldType, specs_of
from erosiondesk.law.calendar.counting import day_of
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.enforcement.village_work import METHOD
from erosiondesk.law.explain.explanation import explain
from erosiondesk.municipality import worded
from erosiondesk.office.cases import reviews
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column
from erosiondesk.office.core.numbering import EARLIER
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.office.money import statement
from erosiondesk.reports.enforcement import work_account
from erosiondesk.reports.inspections import review
from erosiondesk.reports.output.printout import Heading, PagePart, facts, table_parts
from erosiondesk.reports.output.table import Table
from erosiondesk.reports.timeline import timeline

_WHEN = Column("Date", FieldType.DATE, 13)
_BY_THE_OFFICE = "The office, and not the ordinance, fixes the exact day."
_NOT_BY_LAW = "The ordinance does not set this date."


def facts_of(case: Case, today: date) -> PagePart:
    result = case.assessment.result
    about = replace(case.details, site=case.site, parties={}).in_words()
    number_label = specs_of(CaseDetails)["number"].label
    number = {number_label if result.permits else "Case number": about.pop(number_label, "")}
    others = (
        f" {reading.under_other}, it is {status.label.lower()}."
        for reading, status in case.assessment.other_statuses(today)
    )
    status = result.summary_on(today).status.label
    if unsettled := "".join(others):
        status += f".{unsettled}"
    number["Earlier number"] = case.extra.get(EARLIER, "")
    return facts({**number, "Status": status, **about})


def plan_review(desk: Desk, case: Case) -> Iterator[PagePart]:
    if rounds := [each for each in reviews.rounds(desk, case) if each.review.opens <= desk.today]:
        yield Heading("Plan review")
    for each in rounds:
        yield Heading(f"Round {each.number}, from {formatting.short_date(each.review.opens)}", 3)
        yield from review.checklist(each, desk.today)
        yield from review.worksheets(each, level=3)


def accounts(desk: Desk, case: Case) -> Iterator[PagePart]:
    entries = [
        (
            line.entry.on,
            line.title,
            formatting.dotted(line.reference, line.entry.value_of("calculation") or "", line.notes),
            line.amount or None,
            line.balance if line.change else None,
        )
        for line in statement.lines(desk, case)
    ]
    columns = (
        _WHEN,
        Column("Entry", width=26),
        Column("Details", width=40),
        *(Column(name, FieldType.MONEY) for name in ("Amount", "Fees owed")),
    )
    if entries:
        yield Heading("Ledger")
        yield from table_parts(Table("Ledger", columns, entries))
    if case.village_work(desk.today).first:
        table = work_account(desk, case, desk.today)
        yield Heading(table.heading[0])
        yield from table_parts(
            replace(table, notes=[x for x in table.notes if x == worded(METHOD)])
        )


def deadlines(case: Case, today: date) -> Iterator[PagePart]:
    """Those that the law sets, and those given to a party.

    Routine duties that were met are in the timeline instead.
    """
    rows = []
    for each in sorted(case.assessment.result.deadlines, key=lambda each: day_of(each.due)):
        clock = each.clock
        is_law = clock.source != "office_policy" and not clock.note
        is_given = clock.owed_by != "village" and not (clock.routine or clock.note)
        is_routine = clock.routine and each.outcome is Outcome.MET
        if clock.is_dated and (is_law or is_given) and each.opens <= today and not is_routine:
            rule = formatting.cited(clock.wording, clock.cite)
            if not is_law:
                rule = f"{rule} {_BY_THE_OFFICE}" if clock.cite else _NOT_BY_LAW
            rows.append((each.due, each.title, " ".join([rule, *explain(each, today).steps])))
    if rows:
        columns = (_WHEN, Column("What", width=20), Column("Calculation", width=60))
        yield Heading("Deadlines and how they were calculated")
        yield from table_parts(Table("Deadlines", columns, rows))


def full_timeline(desk: Desk, case: Case) -> Iterator[PagePart]:
    rows = [
        (line.event.on if line.event.on > EARLIEST else None, line.title, line.detail)
        for line in timeline(desk, case, with_policy=False)
    ]
    columns = (_WHEN, Column("What", width=24), Column("Details", width=56))
    yield Heading("Full timeline")
    yield from table_parts(Table("Timeline", columns, rows))
