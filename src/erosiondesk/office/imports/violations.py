"""Importing old violations. None has offense days until someone confirms it."""

from collections.abc import Sequence
from datetime import date

from msgspec import Struct

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.rules.rules import label_key
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails, Entry
from erosiondesk.office.imports.batch import (
    UNDONE,
    ClassifiedRecords,
    Differences,
    ImportBatch,
    classify_by,
    on_file,
)


class OldViolation(Struct, frozen=True):
    """One row of an older violation log."""

    row: int
    details: CaseDetails
    event: ev.Violation
    amount = None

    @property
    def title(self) -> str:
        return formatting.dotted(self.details.number, self.event.provision)

    @property
    def detail(self) -> str:
        days = formatting.dated({"From": self.event.on, "Through": self.event.through})
        return formatting.dotted(days, "" if self.event.through else "Still open")


def identity(violation: ev.Violation) -> object:
    """The key that identifies a violation in its case: its reference, or its provision and date."""
    return keys.number_key(violation.reference) or (label_key(violation.provision), violation.on)


def classify(desk: Desk, violations: Sequence[OldViolation]) -> ClassifiedRecords[OldViolation]:
    known = on_file(desk, (each.details.number for each in violations))

    def differences(old: OldViolation) -> Differences | None:
        if not (case := known.get(keys.number_key(old.details.number))):
            return None
        for versions in map(_versions, case.entries):
            if any(_is_same(old.event, version) for version in versions):
                return _differences(old.event, versions, case)
        return None

    return classify_by(violations, differences)


def write(batch: ImportBatch, violations: Sequence[OldViolation]) -> None:
    cases = batch.cases_for([each.details for each in violations])
    batch.add_events((cases[keys.number_key(v.details.number)], v.event) for v in violations)


def _versions(entry: Entry) -> list[ev.Violation]:
    """The versions of the entry's violation, newest first.

    One that staff voided counts as on file, but one whose import was undone does not.
    """
    is_undone = entry.is_void and entry.reason == UNDONE
    return [] if is_undone else [v for v in entry.versions if isinstance(v, ev.Violation)]


def _is_same(a: ev.Violation, b: ev.Violation) -> bool:
    if a.reference and b.reference:
        return identity(a) == identity(b)
    return (label_key(a.provision), a.on) == (label_key(b.provision), b.on)


def _differences(new: ev.Violation, versions: list[ev.Violation], case: Case) -> Differences:
    stored = versions[0]
    recorded = case.assessment.result.enforcement(date.max).violations.get(stored.order)
    for name in ("on", "through", "provision", "responsible"):
        value = getattr(new, name)
        known = [getattr(version, name) for version in versions]
        if name == "through" and recorded:
            known.append(recorded.last)
        if value and keys.key(str(value)) not in (keys.key(str(each)) for each in known):
            spec = specs_of(ev.Violation)[name]
            yield (
                "First day" if name == "on" else spec.label,
                spec.format(value),
                spec.format(known[0]),
            )
