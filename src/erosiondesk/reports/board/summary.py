"""What the board's report says: decisions, warnings, permits, enforcement and figures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.counting import DAY, day_of
from erosiondesk.law.enforcement.violations import RecordedViolation
from erosiondesk.law.parties import party_key
from erosiondesk.law.rules import ids as rule_ids
from erosiondesk.law.rules.figures import Figures
from erosiondesk.municipality import worded
from erosiondesk.office.agenda import agenda
from erosiondesk.office.agenda.agenda import AgendaItem
from erosiondesk.office.board import packets, registers, trends
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.enforcement import lists as enforcement
from erosiondesk.office.money import refunds, village_work
from erosiondesk.problems import refuse_if_backward
from erosiondesk.reports.board import figures
from erosiondesk.reports.board.figures import FigureRow

#: If the period ended no longer ago than this, the report gives the status as of today.
_RECENT = 45 * DAY
_MAX_NAMED = 3
#: The most permits, and the most enforcement cases, that are described. The sheets have them all.
_MAX_DESCRIBED = 40
#: While one of these is not set, its name stands for every figure with the same first word.
_SET_TOGETHER = {"forfeiture_min": "forfeitures", "interest_percent": "interest on village work"}
#: The steps that are not worth a trustee's time.
_MINOR = ev.Violation | ev.ViolationConfirmed | ev.NoticeServed | ev.Compliance | ev.HearingHeld
#: The steps that are named first, if there is no room for all.
_GRAVE = ev.StopWorkPosted | ev.Revoked | ev.AppealDecided | ev.CourtOrder | ev.Judgment


class Section(Struct, frozen=True):
    """A heading and its sentences. `total` is more than their number if some are left out."""

    heading: str
    lines: Sequence[str]
    total: int = 0

    def shortened(self, most: int) -> list[str]:
        more = max(self.total, len(self.lines)) - len(self.lines[:most])
        return [*self.lines[:most], *[f"And {more:,} more, listed in the workbook."] * bool(more)]


class Summary(Struct, frozen=True):
    """The content of the board's report."""

    first: date
    last: date
    as_of: date
    note: str
    #: Each has something to say, except perhaps the first: what the board must decide.
    sections: Sequence[Section]
    figures: Sequence[FigureRow]
    #: Whether some of its periods' permits were imported with a fee, which no sum includes.
    has_imported_fees: bool

    @property
    def periods(self) -> list[str]:
        """The name of each period of the figures. The first is the report's own."""
        names = [formatting.period(*span) for span in figures.periods(self.first, self.last)]
        return [*names[:2], f"{self.last.year} to date", f"All of {names[3]}"]

    @property
    def distinct_periods(self) -> list[int]:
        """The places of the periods in the order that they are printed, less any repeat."""
        spans = figures.periods(self.first, self.last)
        return [n for n in (0, 2, 1, 3) if spans.index(spans[n]) == n]


def summary(desk: Desk, first: date, last: date) -> Summary:
    refuse_if_backward(first, last)
    as_of = desk.today if desk.today - last <= _RECENT else last
    end = min(last, desk.today)
    rows = figures.figure_rows(desk, first, last)
    issued = registers.permits_issued(desk, first, last, _MAX_DESCRIBED)
    enforced, count = registers.under_enforcement(desk, first, end, _MAX_DESCRIBED)
    decisions = list(_decisions(desk, as_of)) or ["Nothing needs a decision."]
    sections = [
        Section("For the board to decide", decisions),
        Section(
            f"For the board's attention, as of {formatting.short_date(as_of)}",
            list(_attention_items(desk, first, end, as_of)),
        ),
        Section(
            "Permits issued",
            [_permit_sentence(day, case, last) for day, case in issued],
            sum(n for _, n in trends.permits(desk, "issued", first, end)),
        ),
        Section("Enforcement", [_enforcement_sentence(c, first, end) for c in enforced], count),
    ]
    note = packets.note_for(desk.settings, first, last)
    since = min(start for start, _ in figures.periods(first, last))
    imported = (each.event for each in registers.events_between(desk, [ev.Imported], since, last))
    has_fees = any(isinstance(each, ev.Imported) and each.fee for each in imported)
    return Summary(first, last, as_of, note, [x for x in sections if x.lines], rows, has_fees)


def _decisions(desk: Desk, on: date) -> Iterator[str]:
    asked = (each for each in refunds.of_office(desk, on) if not each.refund.approval)
    waiting = [each for each in asked if on < desk.today - _RECENT or each.is_covered]
    for each in waiting:
        request = each.request
        yield (
            f"Approve a refund of {formatting.dollars(request.amount)} to {request.payee}: "
            f"{formatting.lower_first(request.description)}, {_place(each.case)}."
        )
    if len(waiting) > 1:
        total = sum((each.request.amount for each in waiting), ev.ZERO)
        yield f"Those refunds total {formatting.dollars(total)}."
    unset = [f.id for f in desk.rules.unset_figures(on) if f.source != "office_policy"]
    to_set = list(dict.fromkeys(_name_of(figure, unset) for figure in unset))
    if not desk.settings.fee_schedules:
        to_set.append("the fee schedule")
    if to_set:
        yield f"Set {formatting.listed(to_set)}. The office has none on record."


def _name_of(figure: str, unset: Sequence[str]) -> str:
    for first, name in _SET_TOGETHER.items():
        if first in unset and figure.startswith(first.partition("_")[0]):
            return worded(f"the {name}")
    if figure == "forfeiture_per":
        return "whether each day is a separate offense"
    return f"the {specs_of(Figures)[figure].label.lower()}"


def _date_of(item: AgendaItem, on: date) -> str:
    day = formatting.short_date(item.warn_on, on)
    if not (item.other_reading_only or item.warn_on != item.due):
        return day
    doubt = "under one interpretation of the ordinance"
    return f"{day}, {doubt}" + ", so it may be too late" * (day_of(item.warn_on) < on)


def _attention_items(desk: Desk, first: date, last: date, on: date) -> Iterator[str]:
    """One sentence for each kind of trouble, the most serious first."""

    def due(rule: str, days: int) -> list[str]:
        items = agenda.items(desk, agenda.AgendaFilter([rule], last=on + days * DAY), on)
        return [f"{item.case_title} ({_date_of(item, on)})" for item in items]

    deemed = registers.deemed_approved(desk, first, last)
    site = [column.header for column in deemed.columns].index("Site")
    ordered = enforcement.cases_with_step(desk, ev.StopWorkPosted, on)
    lists = {
        "Approved because no decision was made in time": [
            formatting.dotted(cells[0], cells[site]) for _, cells in deemed.rows()
        ],
        "Plan reviews that are past the legal limit and undecided": [
            f"{x.number} · {x.name or x.site} (due {formatting.short_date(x.due, on)})"
            for x in trends.overdue_reviews(desk, on)
        ],
        "Will be deemed approved unless decided by the date shown": due(
            rule_ids.DEEMED_APPROVAL, 14
        ),
        "Under a stop-work order": [
            c.plain_title for c in ordered if c.assessment.result.summary_on(on).stop_work
        ],
        "Before the appeals board": [
            formatting.dotted(*cells[:2])
            for _, cells in enforcement.appeals(desk, on + DAY, on).rows()
        ],
        worded("Village work that is unpaid, and may go on the tax roll"): [
            f"{case.plain_title} ({formatting.dollars(account.owed)})"
            for case, account in village_work.accounts(desk, on)
            if account.owed
        ],
        "Judgments past due": due(rule_ids.JUDGMENT_DUE, -1),
        "Sureties that have expired, or will within 60 days": due(rule_ids.SURETY_EXPIRY, 60),
    }
    for what, names in lists.items():
        if more := names[_MAX_NAMED + 1 :]:
            names[_MAX_NAMED:] = [f"and {len(more) + 1:,} more"]
        if names:
            yield f"{what}: {'; '.join(names)}."


def _place(case: Case) -> str:
    site = case.site_name
    return f"{site} ({case.details.number})" if site else case.details.number


def _permit_sentence(issued: date, case: Case, last: date) -> str:
    contractor, permittee = case.name_of("contractor"), case.as_of(issued).permittee
    area = case.assessment.result.site_on(issued).disturbed_sq_ft
    parts = [
        f"{formatting.short_date(issued, last)}: {_place(case)}",
        permittee and f"to {permittee}",
        contractor and contractor != permittee and f"with {contractor} as contractor",
        formatting.lower_first(case.details.description),
        area and formatting.area(area),
    ]
    return formatting.sentence(", ".join(each for each in parts if each))


def _enforcement_sentence(case: Case, first: date, last: date) -> str:
    """It has no free text, which may name a complainant."""
    state = case.assessment.result.enforcement(last)
    found = [x for x in state.violations.values() if x.last >= first] or state.violations.values()
    alike = defaultdict(list)
    for each in found:
        alike[
            party_key(each.violation.responsible), each.last > last, bool(each.set_aside_by)
        ].append(each)
    clauses = [_violations_clause(case, theirs, last) for theirs in alike.values()]
    steps = [e for e in state.events if e.on >= first and e.action and not isinstance(e, _MINOR)]
    included = [e for e in steps if isinstance(e, ev.BillSent)][:-1]  # The last is for them all.
    steps = [event for event in steps if event not in included]
    gravest = sorted(steps, key=lambda event: isinstance(event, _GRAVE))[-_MAX_NAMED:]
    chosen = steps if len(steps) <= _MAX_NAMED + 1 else [e for e in steps if e in gravest]
    named = [_step_phrase(event, last) for event in chosen]
    if others := len(steps) - len(chosen):
        named.append(formatting.counted(others, "other step"))
    clauses.append(formatting.listed(named))
    if cost := sum(work.amount for work in state.costs if work.on >= first):
        clauses.append(worded(f"the village's work cost {formatting.dollars(cost)} in all"))
    standing = ["the permit was still revoked"] * state.is_revoked
    if standing := standing + ["work was still stopped"] * bool(state.stop_work):
        clauses.append(f"on {formatting.short_date(last, last)}, {formatting.listed(standing)}")
    return f"{_place(case)}: {'; '.join(filter(None, clauses))}."


def _violations_clause(case: Case, found: Sequence[RecordedViolation], last: date) -> str:
    provisions = (case.rules.provision(each.violation.provision) for each in found)
    titles = dict.fromkeys(each.title if each else "A violation" for each in provisions)
    what = formatting.listed(map(formatting.lower_first, titles))
    who = formatting.listed(dict.fromkeys(filter(None, (x.violation.responsible for x in found))))
    since, until = min(x.violation.on for x in found), max(x.last for x in found)
    days = (formatting.short_date(day, last) for day in (since, until))
    when = f"since {next(days)}, and not corrected" if until > last else "from " + " to ".join(days)
    if len({x.violation.on for x in found}) > 1:
        when = f"the first {when}" if until > last else f"in all {when}"
    if found[0].set_aside_by:
        return f"the appeals board found no violation in the charge of {what}"
    return ", ".join(filter(None, [what, who and f"by {who}", when]))


def _step_phrase(event: ev.Event, last: date) -> str:
    amount = ev.enforcement_amount(event)
    details = [
        formatting.short_date(event.on, last),
        *[formatting.dollars(amount or ev.ZERO)] * bool(amount),
    ]
    if isinstance(event, ev.AppealDecided):
        details.append(ev.APPEAL_OUTCOMES[event.outcome].lower())
    to = f" to {event.to}" if isinstance(event, ev.Citation) and event.to else ""
    return f"{formatting.lower_first(event.label)}{to} ({', '.join(details)})"
