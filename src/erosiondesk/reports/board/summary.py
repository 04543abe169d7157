"""The board packet's first page: items for the board, and figures compared with last year's."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from dateutil.relativedelta import relativedelta
from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import FieldType, specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.figures import NOT_SET, Figures, open_figures
from erosiondesk.office.agenda import agenda
from erosiondesk.office.board import registers, trends
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.listing import Column
from erosiondesk.office.enforcement import lists as enforcement
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.enforcement.lists import cases_with_step
from erosiondesk.office.money import refunds, village_work
from erosiondesk.office.treasury import audit
from erosiondesk.office.treasury import reports as money
from erosiondesk.problems import Refused
from erosiondesk.reports.charts.enforcement import daily_forfeitures

Figure = Decimal | int | str
#: If the period ended no longer ago than this, the packet reports the status as of today.
_RECENT = 45 * DAY
_MAX_NAMED = 3
_COUNTED: dict[str, type[ev.Event]] = {
    "Village inspections": ev.VillageInspection,
    "Complaints": ev.Complaint,
    "Violations begun": ev.Violation,
    "Stop-work orders": ev.StopWorkPosted,
    "Citations": ev.Citation,
}
#: Figures that the board sets as a group, by the prefix of their names.
_SET_TOGETHER = {"forfeiture": "forfeitures", "interest": "interest on village work"}


class Summary(Struct, frozen=True):
    """The content of the board packet's first page."""

    first: date
    last: date
    as_of: date
    #: The items for the board's attention.
    attention_items: list[str]
    #: Each figure, with its value in the period and in the same period a year before.
    figures: list[tuple[Column, Figure, Figure]]

    @property
    def periods(self) -> tuple[str, str]:
        """The names of this period and of the same period a year before."""
        earlier = year_before(self.first, self.last)
        return formatting.period(self.first, self.last), formatting.period(*earlier)


def summary(desk: Desk, first: date, last: date) -> Summary:
    if last < first:
        raise Refused("The period cannot end before it starts.")
    as_of = desk.today if desk.today - last <= _RECENT else last
    now = _figures(desk, first, last)
    before = _figures(desk, *year_before(first, last))
    figures = [(column, value, before[column]) for column, value in now.items()]
    return Summary(first, last, as_of, list(_attention_items(desk, first, last, as_of)), figures)


def year_before(first: date, last: date) -> tuple[date, date]:
    """The same period a year earlier. The end of February stays the end, even in a leap year."""
    year = relativedelta(years=1)
    return first - year, last + DAY - year - DAY


def _figures(desk: Desk, first: date, last: date) -> dict[Column, Figure]:
    end = min(last, desk.today)
    kinds: tuple[type[ev.Event], ...] = (*_COUNTED.values(), ev.Judgment, ev.ForfeiturePaid)
    events = [each.event for each in registers.events_between(desk, kinds, first, end)]
    event_counts = Counter(map(type, events))
    reviews = trends.reviews(desk, first, end)
    counts = {
        "Applications": sum(n for _, n in trends.permits(desk, "applied", first, end)),
        "Permits issued": sum(n for _, n in trends.permits(desk, "issued", first, end)),
        "Reviews ended": sum(row[2] for row in reviews),
        "Reviews past the legal limit": sum(row[3] for row in reviews),
        "Plans deemed approved": registers.deemed_approved(desk, first, end).count(),
        **{name: event_counts[kind] for name, kind in _COUNTED.items()},
    }
    accrued = (
        daily_forfeitures(desk, first, last).listing().totals()
        if desk.rules.forfeiture(last)
        else {}
    )
    at_end = enforcement.cases(desk, on=end).totals() if accrued else {}
    sums = {
        **{
            f"Open exposure at the end, {bound} (possible, not owed)": at_end.get(header, NOT_SET)
            for bound, header in enforcement.OPEN_EXPOSURE.items()
        },
        **{
            f"Forfeiture exposure accrued, {bound} (not owed)": accrued.get(
                f"Exposure, {bound}", NOT_SET
            )
            for bound in ("least", "most")
        },
        "Forfeitures adjudged": sum(
            (e.amount for e in events if isinstance(e, ev.Judgment)), ev.ZERO
        ),
        "Forfeitures paid": sum(
            (e.amount for e in events if isinstance(e, ev.ForfeiturePaid)), ev.ZERO
        ),
        "Fees collected": audit.fees_by_account(desk, first, end).totals()["Collected"],
        "Certified to the tax roll": tax_roll.batch(desk, first, end).totals()["Amount"],
        "Owed to the village at the end": money.receivables(desk, end).totals()["Total"],
        "Surety held at the end": money.register(desk, first, end).totals()["Closing"],
    }
    return {Column(name, FieldType.WHOLE): n for name, n in counts.items()} | {
        Column(name, FieldType.MONEY): n for name, n in sums.items()
    }


def _attention_items(desk: Desk, first: date, last: date, on: date) -> Iterator[str]:
    """The items for the board's attention, one sentence for each kind, most serious first."""

    def due(rule: str, days: int) -> list[str]:
        items = agenda.items(desk, agenda.AgendaFilter([rule], last=on + days * DAY), on)
        return [f"{item.number} ({formatting.short_date(item.warn_on, on)})" for item in items]

    deemed_approved = registers.deemed_approved(desk, first, min(last, desk.today))
    ordered = cases_with_step(desk, ev.StopWorkPosted, on)
    unset = (
        f.id
        for f in open_figures(desk.rules.pack)
        if f.source != "office_policy" and getattr(desk.rules.figures, f.id) is None
    )
    to_set = list(dict.fromkeys(map(_name_of_unset, unset)))
    if not desk.settings.fee_schedules:
        to_set.append("the fee schedule")
    lists = {
        "Deemed approved, because no decision was made in time": [
            cells[0] for _, cells in deemed_approved.rows()
        ],
        "Will be deemed approved unless decided by the date shown": due(
            rule_ids.DEEMED_APPROVAL, 14
        ),
        "Under a stop-work order": [
            c.plain_title for c in ordered if c.assessment.result.summary_on(on).stop_work
        ],
        "Before the appeals board": [
            cells[0] for _, cells in enforcement.appeals(desk, on + DAY, on).rows()
        ],
        "Village work that is unpaid, and may go on the tax roll": [
            f"{case.details.number} ({formatting.dollars(account.owed)})"
            for case, account in village_work.accounts(desk, on)
            if account.owed
        ],
        "Judgments past due": due(rule_ids.JUDGMENT_DUE, -1),
        "Sureties that have expired, or will within 60 days": due(rule_ids.SURETY_EXPIRY, 60),
        "For the board to set": to_set,
    }
    if waiting := [each for each in refunds.of_office(desk, on) if not each.refund.approval]:
        total = formatting.dollars(sum((each.request.amount for each in waiting), ev.ZERO))
        named = (
            f"{formatting.dollars(each.request.amount)} to {each.request.payee} "
            f"({each.case.details.number}, {formatting.lower_first(each.request.description)})"
            for each in waiting
        )
        yield f"Refunds for the board to approve, {total} in all: {'; '.join(named)}."
    for what, names in lists.items():
        if more := names[_MAX_NAMED + 1 :]:
            names[_MAX_NAMED:] = [f"and {len(more) + 1:,} more"]
        if names:
            yield f"{what}: {'; '.join(names)}."


def _name_of_unset(figure: str) -> str:
    together = _SET_TOGETHER.get(figure.partition("_")[0])
    return f"the {together or specs_of(Figures)[figure].label.lower()}"
