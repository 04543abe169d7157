"""Importing the rows of an older permit log, as history."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import asdict, replace

from erosiondesk import formatting
from erosiondesk.fields import describe, specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.site import Site
from erosiondesk.law.status import Status
from erosiondesk.office.cases import cases
from erosiondesk.office.core import keys, parties, records
from erosiondesk.office.core.change import Change
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails, Party
from erosiondesk.office.core.settings import as_json
from erosiondesk.office.imports import sureties
from erosiondesk.office.imports.batch import (
    STAND_IN,
    ClassifiedRecords,
    Differences,
    ImportBatch,
    classify_by,
    on_file,
)
from erosiondesk.office.imports.sureties import OldSurety


class OldPermit(Struct, frozen=True):
    """One row of an older permit log."""

    row: int
    #: The `keys.number_key` of its permit number.
    key: str
    details: CaseDetails
    event: ev.Imported
    extra: Mapping[str, str]
    #: Escrow or another surety that the same row shows.
    surety: OldSurety | None = None

    @property
    def title(self) -> str:
        return formatting.dotted(self.details.number, self.details.address)

    @property
    def detail(self) -> str:
        event = self.event
        dates = {"Applied": event.applied, "Issued": event.issued, "Expires": event.expires}
        surety = self.surety
        is_held = surety and not surety.released
        held = f"{formatting.dollars(surety.amount)} held" if surety and is_held else ""
        status = Status(event.status).label if event.status else ""
        return formatting.dotted(status, formatting.dated(dates), held)

    @property
    def amount(self) -> Decimal | None:
        return self.event.fee


def classify(desk: Desk, permits: Sequence[OldPermit]) -> ClassifiedRecords[OldPermit]:
    known = on_file(desk, (permit.details.number for permit in permits))

    def differences(permit: OldPermit) -> Differences | None:
        case = known.get(permit.key)
        return _differences(desk, permit, case) if case and not _awaits_permit(case) else None

    return classify_by(permits, differences)


def write(batch: ImportBatch, permits: Sequence[OldPermit]) -> None:
    """Add the permits. One whose case an earlier import opened fills in that case's blanks."""
    change = batch.change
    permits = _with_unsaved_contacts(change, permits)
    by_key = {permit.key: permit for permit in permits}
    waiting = [(c, by_key.pop(key)) for key, c in on_file(batch.desk, by_key).items()]
    batch.note_existing([case for case, _ in waiting])
    for case, permit in waiting:
        stored = case.details
        incoming = permit.details
        filled = {name: getattr(stored, name) or value for name, value in asdict(incoming).items()}
        filled["parties"] = incoming.parties | stored.parties
        if stored.site == Site():
            filled["site"] = incoming.site
        merged = CaseDetails(**filled)
        extra = as_json({**case.extra, **permit.extra})
        cases.overwrite(change, case.id, merged, extra=extra)
        change.audit(case.id, stored.in_words(), merged.in_words())
    batch.add_events((case, permit.event) for case, permit in waiting)
    batch.open_cases([cases.NewCase(p.details, [p.event], p.extra) for p in by_key.values()])
    with_surety = [permit.surety for permit in permits if permit.surety]
    new = sureties.classify(batch.desk, with_surety).new
    sureties.add_to_cases(batch, on_file(batch.desk, (each.details.number for each in new)), new)


def _with_unsaved_contacts(change: Change, permits: Sequence[OldPermit]) -> list[OldPermit]:
    """The permits, each keeping any contact details that differ from those of its party.

    A party has one phone, email and address, and an import never changes one that is on file.
    """
    given = [p for permit in permits for p in permit.details.parties.values() if p != Party(p.name)]
    stored = parties.put_on_file(change, given)

    def unsaved(permit: OldPermit) -> dict[str, str]:
        return {
            f"{label} of {party.name}, in the log": text
            for party in permit.details.parties.values()
            if party in stored
            for label, text in describe(replace(party, name=stored[party].name)).items()
            if text != describe(stored[party]).get(label)
        }

    return [replace(p, extra={**p.extra, **more}) if (more := unsaved(p)) else p for p in permits]


def _awaits_permit(case: Case) -> bool:
    """Whether the case was opened by an import of violations or sureties, and has no permit yet."""
    if STAND_IN not in case.extra or case.is_from_old_log:
        return False
    return case.assessment.result.summary_on(date.max).status is Status.NONE


def _differences(desk: Desk, permit: OldPermit, case: Case) -> Differences:
    """The fields in which the row matches neither the current case nor its earlier import."""
    today = desk.today
    summary = case.assessment.result.summary_on(today)
    current = {name: getattr(summary, name) for name in ("applied", "issued", "expires", "fee")}
    versions = [ev.Imported(**current, status=summary.status.value, imported_on=today)]
    versions += (v for entry in case.entries for v in entry.versions if isinstance(v, ev.Imported))
    stored = case.details
    incoming = permit.details
    found = [
        *_unmatched(permit.event, versions),
        *_unmatched(incoming, [stored]),
        *_unmatched(incoming.site, [case.site, stored.site]),
    ]
    for fact in incoming.site.own:
        if fact.value not in (
            known_values := [x.value_of(fact.id) for x in (case.site, stored.site)]
        ):
            text = fact.spec.format
            found.append((fact.label, text(fact.value), text(known_values[0])))
    if unknown_parcels := [
        p for p in incoming.parcels if not any(keys.is_same_parcel(p, q) for q in stored.parcels)
    ]:
        found.append(("Parcel", ", ".join(unknown_parcels), ", ".join(stored.parcels)))
    for role, party in incoming.parties.items():
        known = [people[role] for people in (case.parties, stored.parties) if role in people]
        if not any(parties.goes_by(desk, each, party.name) for each in known):
            found.append((records.ROLES[role], party.name, case.name_of(role)))
    if permit.surety:
        found += sureties.differences_from(permit.surety, case)
    return found


def _unmatched(record: object, versions: Sequence[object]) -> Iterator[tuple[str, str, str]]:
    """The fields that are filled in and match none of the versions. Blank cells are ignored."""

    def comparable(source: object, name: str) -> object:
        value = getattr(source, name)
        return keys.address_key(value) if isinstance(value, str) else value

    record_type: type = type(record)
    for name, spec in specs_of(record_type).items():
        value = comparable(record, name)
        if value not in (None, "", False) and all(value != comparable(v, name) for v in versions):
            yield (
                spec.label,
                spec.format(getattr(record, name)),
                spec.format(getattr(versions[0], name)),
            )
