"""Bringing in the rows of an older permit log, as history."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from sqlalchemy import select

from erosiondesk.law import events as ev
from erosiondesk.law.asks import asks_of
from erosiondesk.law.status import Status
from erosiondesk.office import cases, keys, records
from erosiondesk.office.change import Progress, no_progress
from erosiondesk.office.desk import Desk
from erosiondesk.office.records import Case, Particulars
from erosiondesk.store import tables as t
from erosiondesk.store.batches import batches


@dataclass(frozen=True)
class OldPermit:
    row: int
    particulars: Particulars
    applied: date | None = None
    issued: date | None = None
    expires: date | None = None
    status: Status | None = None
    fee: Decimal | None = None
    notes: str = ""
    extra: Mapping[str, str] = field(default_factory=dict)

    def event(self, imported_on: date) -> ev.Imported:
        return ev.Imported(
            applied=self.applied,
            issued=self.issued,
            expires=self.expires,
            status=self.status and self.status.value,
            fee=self.fee,
            remarks=self.notes,
            imported_on=imported_on,
        )


@dataclass
class Sorted:
    new: list[OldPermit] = field(default_factory=list)
    unchanged: list[OldPermit] = field(default_factory=list)
    #: On file already with other values, which are never overwritten. Each with what differs.
    differing: list[tuple[OldPermit, str]] = field(default_factory=list)


def sort_out(desk: Desk, permits: Sequence[OldPermit]) -> Sorted:
    by_key = {keys.number_key(permit.particulars.number): permit for permit in permits}
    with desk.read() as db:
        known = select(t.cases.c.id)
        ids = [
            i for b in batches(by_key) for i in db.scalars(known.where(t.cases.c.number_key.in_(b)))
        ]
        differences = {
            (key := keys.number_key(case.particulars.number)): _differences(
                by_key[key], case, desk.today
            )
            for case in records.load(db, desk.rules, ids)
        }
    result = Sorted()
    for key, permit in by_key.items():
        if key not in differences:
            result.new.append(permit)
        elif differences[key]:
            result.differing.append((permit, "; ".join(differences[key])))
        else:
            result.unchanged.append(permit)
    return result


def bring_in(
    desk: Desk, permits: Sequence[OldPermit], source: str, progress: Progress = no_progress
) -> Sorted:
    """All the new ones, in one transaction."""
    with desk.change(f"Import from {source}", progress) as change:
        result = sort_out(desk, permits)
        new = [cases.NewCase(p.particulars, [p.event(change.today)], p.extra) for p in result.new]
        if cases.add_many(change, new):
            change.audit(None, {}, {"Permits added": f"{len(new):,}"})
    return result


def _differences(permit: OldPermit, case: Case, today: date) -> list[str]:
    """Where the row matches neither the case as it stands nor the row that it first came in as."""
    now = case.assessment.course.standing(today)
    standing = (now.applied, now.issued, now.expires, now.status, now.fee)
    on_file = [OldPermit(0, case.particulars, *standing).event(today)]
    for newest in case.entries:
        entry: records.Entry | None = newest
        while entry and isinstance(entry.event, ev.Imported):
            on_file.append(entry.event)
            entry = entry.earlier
    ours, theirs = case.particulars, permit.particulars
    found = [
        *_unmatched(permit.event(today), on_file),
        *_unmatched(theirs, [ours]),
        *_unmatched(theirs.site, [ours.site]),
    ]
    if strangers := [p for p in theirs.parcels if keys.key(p) not in map(keys.key, ours.parcels)]:
        found.append(("Parcel", ", ".join(strangers), ", ".join(ours.parcels)))
    for role, party in theirs.parties.items():
        known = [people[role].name for people in (case.parties, ours.parties) if role in people]
        if keys.name_key(party.name) not in map(keys.name_key, known):
            found.append((records.ROLES[role], party.name, case.name_of(role)))
    return [f"{what} is {new} in the row but {old or 'blank'} on file" for what, new, old in found]


def _unmatched(record: object, versions: Sequence[object]) -> Iterator[tuple[str, str, str]]:
    """The fields that are filled in and match none of the versions. A blank cell claims nothing."""

    def gist(source: object, name: str) -> object:
        value = getattr(source, name)
        return keys.key(value) if isinstance(value, str) else value

    record_type: type = type(record)
    for name, ask in asks_of(record_type).items():
        value = gist(record, name)
        if value not in (None, "", False) and all(value != gist(v, name) for v in versions):
            yield ask.label, ask.say(getattr(record, name)), ask.say(getattr(versions[0], name))
