"""A development's lots: listing them, acting on several, and moving a case in or out."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from itertools import starmap

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import delete, func, insert, select

from erosiondesk.law import events as ev
from erosiondesk.law.status import Status
from erosiondesk.office.cases import cases, cautions, timeline
from erosiondesk.office.core import case_loading, keys
from erosiondesk.office.core.change import CaseVersion, Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.money import sureties
from erosiondesk.office.money.sureties import Holding
from erosiondesk.problems import Problem, Refused
from erosiondesk.store import tables as t

LONGEST_LABEL = 60
_TAKEN_OUT = "The lot was taken out of its development."


class LotSummary(Struct, frozen=True):
    """One lot, as its development's page shows it."""

    id: int
    version: int
    label: str
    number: str
    address: str
    parcels: str
    owner: str
    #: Its permittee, if that is not the developer.
    builder: str
    surety_held: Decimal
    open_violations: int
    stop_work: bool
    status: Status


def label_from(typed: str) -> str:
    """A lot's label. One that starts with a digit, such as 7 or 7A, gets the word Lot."""
    label = keys.tidy(typed)
    if len(label) > LONGEST_LABEL or not keys.key(label):
        raise ValueError(f"A lot needs a number or a name, of up to {LONGEST_LABEL} characters.")
    return f"Lot {label}" if label[0].isdigit() else label[0].upper() + label[1:]


def of_development(desk: Desk, development_id: int) -> list[LotSummary]:
    """The lots in the order of their labels. A case that is no development has none."""
    lots, rows, violations = t.lots.c, t.case_rows.c, t.violation_rows.c
    open_violations = select(func.count()).where(
        violations.case_id == lots.case_id, violations.last_day.is_(None)
    )
    named = t.party_rows.c
    developer = select(named.party_id).where(named.case_id == development_id, named.is_permittee)
    builder = (
        select(t.parties.c.name)
        .join(t.party_rows, named.party_id == t.parties.c.id)
        .where(named.case_id == lots.case_id, named.is_permittee)
        .where(named.party_id.not_in(developer.correlate(None)))
        .scalar_subquery()
    )
    query = (
        select(lots.case_id, t.cases.c.version, lots.label)
        .add_columns(
            *rows["number", "address", "parcels", "owner"],
            func.coalesce(builder, ""),
            rows.surety_held,
        )
        .add_columns(open_violations.scalar_subquery(), t.enforcement_rows.c.stop_work, rows.status)
        .join_from(t.lots, t.cases, t.cases.c.id == lots.case_id)
        .join(t.case_rows, rows.case_id == lots.case_id)
        .outerjoin(t.enforcement_rows, t.enforcement_rows.c.case_id == lots.case_id)
        .where(lots.development_id == development_id, t.case_row_on(desk.today))
    )
    with desk.read() as db:
        found = [
            replace(lot, stop_work=bool(lot.stop_work), status=Status(lot.status))
            for lot in starmap(LotSummary, db.execute(query))
        ]
    return sorted(found, key=lambda lot: keys.sort_key(lot.label))


def developer_of(case: Case) -> Case:
    """The developer's case: this one, unless it is a lot."""
    return case.lot.developer if case.lot else case


def record_on_each(desk: Desk, chosen: Sequence[LotSummary], event: ev.Event) -> None:
    """Record the same event on every lot, or on none. One that needs a second look is refused."""
    with desk.change(event.action):
        for lot in chosen:
            if warnings := cautions.stop_work_warnings(cases.get(desk, lot.id), event):
                raise Refused(f"{warnings[0]} To record this anyway, open each lot.")
            try:
                timeline.record(desk, lot, event)
            except timeline.Irregular as refusal:
                advice = "To record it anyway, with a reason, open that lot."
                raise Refused(f"{lot.label}: {refusal} {advice}") from refusal


def share_out(
    desk: Desk, source: Holding, chosen: Sequence[LotSummary], *, on: date, amount: Decimal
) -> None:
    """Give each lot the same share of a surety."""
    with desk.change(ev.SuretyShared.action) as change:
        change.check_version(source.case)
        for lot in chosen:
            holder = cases.get(desk, source.case.id)
            try:
                sureties.share(desk, holder, source.surety.id, lot, on=on, amount=amount)
            except Refused as refusal:
                problems = (
                    replace(p, message=f"{lot.label}: {p.message}") for p in refusal.problems
                )
                raise Refused(*problems) from refusal


def attach(desk: Desk, case: CaseVersion, development: CaseVersion, typed_label: str) -> None:
    """Make an existing case a lot of that development. A lot can be moved or relabeled too."""
    try:
        label = label_from(typed_label)
    except ValueError as error:
        raise Refused(Problem(str(error), "label")) from error
    if case.id == development.id:
        raise Refused(Problem("That is this same case.", "development"))
    with desk.change("Make a case a lot") as change:
        lot, developer = (
            case_loading.load_for_update(change, each) for each in (case, development)
        )
        refuse_a_lot(developer)
        if of_development(desk, lot.id):
            raise Refused("This case has lots of its own, so it cannot be a lot.")
        others = (each for each in of_development(desk, developer.id) if each.id != lot.id)
        if keys.number_key(label) in (keys.number_key(each.label) for each in others):
            raise Refused(Problem(f"That development already has {label}.", "label"))
        usual_names = {"", developer.details.name}
        if lot.lot:
            usual_names.add(cases.lot_name(lot.lot.developer.details, lot.lot.label))
            _unlink(change, lot)
        link(change, lot.id, developer, label)
        if lot.details.name in usual_names:
            name = cases.lot_name(developer.details, label)
            lot = cases.get(desk, lot.id)
            cases.edit(desk, lot, replace(lot.details, name=name, site=lot.site))


def take_out(desk: Desk, chosen: Sequence[CaseVersion]) -> None:
    """Take lots out of their development. One that is unused is removed; any other stays a case."""
    with desk.change("Take a lot out of its development") as change:
        for lot in [case_loading.load_for_update(change, each) for each in chosen]:
            _unlink(change, lot)
            if is_unused(desk, lot):
                change.audit(lot.id, lot.details.in_words(), {})
                cases.hide(change, [lot.id])
                continue
            for entry in lot.entries:
                if isinstance(entry.event, ev.PutUnderDevelopersPermit) and not entry.is_void:
                    timeline.void(desk, cases.get(desk, lot.id), entry.id, _TAKEN_OUT)


def is_unused(desk: Desk, lot: Case) -> bool:
    """Whether nothing has been recorded or filed on the lot since it was added."""
    if lot.ledger or any(not isinstance(e.event, ev.PutUnderDevelopersPermit) for e in lot.entries):
        return False
    filed = (select(table.c.case_id).filter_by(case_id=lot.id) for table in cases.FILED_ON_A_CASE)
    with desk.read() as db:
        return not any(db.scalar(query.limit(1)) for query in filed)


def refuse_a_lot(developer: Case) -> None:
    if developer.lot:
        whole = developer.lot.developer.plain_title
        raise Refused(
            Problem(f"{developer.details.number} is itself a lot of {whole}.", "development")
        )


def link(change: Change, case_id: int, developer: Case, label: str) -> None:
    row = {"case_id": case_id, "development_id": developer.id, "label": label}
    change.db.execute(insert(t.lots), row)
    for audited in (case_id, developer.id):
        change.audit(audited, {}, {"Lot": label, "Development": developer.plain_title})


def _unlink(change: Change, case: Case) -> None:
    if not (lot := case.lot):
        raise Refused(f"{case.plain_title} is not a lot.")
    change.db.execute(delete(t.lots).where(t.lots.c.case_id == case.id))
    for audited in (case.id, lot.developer.id):
        change.audit(audited, {"Lot": lot.label, "Development": lot.developer.plain_title}, {})
