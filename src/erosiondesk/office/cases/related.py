"""Other cases on the same site or with the same parties."""

from datetime import date
from decimal import Decimal

from msgspec import Struct
from sqlalchemy import func, or_, select

from erosiondesk import formatting
from erosiondesk.law import events as ev
from erosiondesk.law.status import Status
from erosiondesk.office.cases import parcels
from erosiondesk.office.core import case_loading, parties, records
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails
from erosiondesk.office.money import sureties
from erosiondesk.office.money.sureties import Holding
from erosiondesk.store import tables as t

MAX_RELATED_CASES = 20


class RelatedCase(Struct, frozen=True):
    """A summary of another case on the same site or with the same party."""

    case_id: int
    title: str
    status: Status
    #: Its stage of enforcement, if it has had any.
    stage: str | None
    is_same_site: bool

    @property
    def about(self) -> str:
        how = "Same site" if self.is_same_site else "Same party"
        return formatting.dotted(
            how, self.status.label, self.stage and f"Enforcement: {self.stage.lower()}"
        )


class OverdueForfeiture(Struct, frozen=True):
    """A forfeiture that a party has not paid by its due date."""

    name: str
    number: str
    unpaid: Decimal
    due: date

    def __str__(self) -> str:
        since = f"due {formatting.short_date(self.due)}, on {self.number}"
        return f"{self.name} has an overdue forfeiture: {formatting.dollars(self.unpaid)}, {since}."


def related_cases(
    desk: Desk, details: CaseDetails, except_id: int | None = None
) -> list[RelatedCase]:
    """The cases on the same site or with the same party, except the case whose id is `except_id`.

    Those with enforcement come first, then those on the same site, then the newest.
    """
    rows = t.case_rows.c
    enforcement = t.enforcement_rows.c
    named = t.party_rows.c
    with_party = select(named.case_id).where(named.party_id.in_(_party_ids(desk, details)))
    same_site = rows.case_id.in_(parcels.cases_at(details.address, details.parcels))
    query = (
        select(*rows["case_id", "number", "name", "address", "parcels", "status"], same_site)
        .add_columns(*enforcement["stage", "stop_work"])
        .outerjoin(t.enforcement_rows, enforcement.case_id == rows.case_id)
        .where(or_(same_site, rows.case_id.in_(with_party)), rows.case_id != (except_id or 0))
        .where(t.case_row_on(desk.today))
        .order_by(enforcement.stage.is_(None), same_site.desc(), rows.case_id.desc())
    )
    with desk.read() as db:
        found = db.execute(query.limit(MAX_RELATED_CASES)).all()
    related = []
    for case_id, *title_parts, status, is_same_site, stage, stop_work in found:
        title = records.with_stop_work_label(records.title(*title_parts), stop_work)
        related.append(RelatedCase(case_id, title, Status(status), stage, is_same_site))
    return related


def sureties_to_share(desk: Desk, case: Case) -> list[Holding]:
    """The sureties on other cases that this one might take a share of.

    They are those in its development, and those that one of its parties posted.
    """
    whole = case.lot.developer.id if case.lot else case.id
    entry, posted_by = t.ledger.c, t.sureties.c.depositor_id
    lots = select(t.lots.c.case_id).where(t.lots.c.development_id == whole)
    is_theirs = (posted_by.in_(t.ids_of_party(party.id or 0)) for party in case.parties.values())
    holders = (
        select(entry.case_id, entry.surety)
        .join(t.sureties)
        .where(or_(entry.case_id == whole, entry.case_id.in_(lots), *is_theirs))
        .where(entry.case_id != case.id)
        .group_by(entry.case_id, entry.surety)
        .having(func.sum(entry.held) > 0)
        .order_by(entry.case_id != whole, entry.case_id.desc())
    )
    with desk.read() as db:
        found = db.execute(holders.limit(MAX_RELATED_CASES)).all()
        loaded = case_loading.load(db, desk.rules, {case_id for case_id, _ in found})
        held = {(c.id, h.surety.id): h for c in loaded for h in sureties.of_case(desk, c)}
    return [held[case_id, surety_id] for case_id, surety_id in found]


def overdue_forfeitures(desk: Desk, details: CaseDetails) -> list[OverdueForfeiture]:
    steps = t.step_rows.c
    query = (
        select(t.parties.c.name, t.cases.c.number, steps.unpaid, steps.due)
        .select_from(t.step_rows.join(t.parties).join(t.cases))
        .where(steps.kind == ev.Judgment.kind, steps.unpaid > 0, steps.due < desk.today)
        .where(steps.party_id.in_(_party_ids(desk, details)))
    )
    with desk.read() as db:
        return [OverdueForfeiture(*row) for row in db.execute(query.order_by(steps.due))]


def last_judgment(desk: Desk, name: str) -> date | None:
    """The day on which a court last set a forfeiture against that party, on any case."""
    steps = t.step_rows.c
    conditions = (
        steps.kind == ev.Judgment.kind,
        steps.amount > 0,
        steps.party_id.in_([party.id for party in parties.named(desk, name)]),
    )
    with desk.read() as db:
        day: date | None = db.scalar(select(func.max(steps.day)).where(*conditions))
    return day


def _party_ids(desk: Desk, details: CaseDetails) -> list[int | None]:
    """The parties on file, except the consultant, who is not liable for clients' sites."""
    names = (party.identity for role, party in details.parties.items() if role != "consultant")
    return [party.id for name in names if name.strip() for party in parties.named(desk, name)]
