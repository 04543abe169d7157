"""Names that saved files and users' scripts depend on. None may ever be renamed or removed.

`formats/public-names.txt` lists them. When you add a name, add its line there. To rename a stored
field in the code, keep its stored name with `msgspec.field(name=...)`.
"""

import csv

from msgspec import inspect

from erosiondesk.cli.main import main
from erosiondesk.fields import specs_of
from erosiondesk.law import events as ev
from erosiondesk.law.case_files.reading import _CaseFileToml
from erosiondesk.law.deadlines.deadlines import Outcome
from erosiondesk.law.packs.loading import load_pack
from erosiondesk.law.packs.validation import CONDITION_NAMES
from erosiondesk.law.replay.gates import CHECKS
from erosiondesk.law.replay.state_clocks.permits import PERMIT_STATES
from erosiondesk.law.replay.state_clocks.updating import COUNTED_STATES
from erosiondesk.law.review.plan_checks import MARKS, PLAN_CHECKS, PlanFigures
from erosiondesk.law.rules.readings import READINGS
from erosiondesk.law.status import Status
from erosiondesk.office.backups.backup_folder import BackupStatus
from erosiondesk.office.core.records import ROLES, CaseDetails
from erosiondesk.office.core.settings import STAFF_ROLES, Settings
from erosiondesk.office.letters import kinds as letters
from erosiondesk.office.letters.letter_kind import DELIVERY_METHODS
from erosiondesk.office.money.receipts import METHODS
from erosiondesk.spreadsheets import kinds as imports
from erosiondesk.spreadsheets import rain_log
from erosiondesk.store.archives import Manifest
from tests.paths import FORMATS

SNAPSHOT = FORMATS / "public-names.txt"


def stored_keys(prefix, record_type):
    """The key of every field, at any depth, and each value that a field of choices can hold."""

    def walk(path, info, within=()):
        if path.startswith("settings.origin."):
            return  # These are packs, whose keys are listed under `settings.pack`.
        if isinstance(info, inspect.StructType):
            if info.cls in within:
                return  # A condition holds conditions.
            specs = specs_of(info.cls)
            for field in info.fields:
                inner = f"{path}.{field.encode_name}"
                yield inner
                if field.name in specs:
                    yield from (f"{inner}={choice}" for choice in specs[field.name].choices)
                yield from walk(inner, field.type, (*within, info.cls))
        elif isinstance(info, inspect.LiteralType):
            yield from (f"{path}={value}" for value in info.values)
        elif isinstance(info, inspect.UnionType):
            for each in info.types:
                yield from walk(path, each, within)
        elif isinstance(info, inspect.CollectionType):
            yield from walk(path, info.item_type, within)
        elif isinstance(info, inspect.DictType):
            yield from walk(path, info.value_type, within)

    return walk(prefix, inspect.type_info(record_type))


def export_headers(desk, folder):
    lists = ("permits", "violations", "people", "sureties", "ledger")
    for command in (*(("export", name) for name in lists), ("due",)):
        path = folder / f"{command[-1]}.csv"
        assert main([*command, "--db", str(desk.location), "--out", str(path)]) == 0
        headers = next(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
        yield from (f"export {command[-1]}: {header}" for header in headers)


def names_in_the_code():
    for name, kind in ev.KINDS.items():
        yield f"event {name}"
        yield from stored_keys(f"event {name}", kind)
    for kind in (*letters.KINDS.values(), letters.FEE_SCHEDULE):
        yield f"letter {kind.id}"
        yield from (
            f"letter {kind.id}.{field}" for field in letters.labels(kind, load_pack("general"))
        )
    for reading in READINGS.values():
        yield from (f"reading {reading.id}={choice}" for choice in reading.choices)
    for kind in imports.KINDS.values():
        yield from (f"import {kind.id}.{field}" for field in kind.reader.usual_fields)
    yield from (f"import rain.{field}" for field in rain_log.FIELDS)
    for prefix, record_type in {
        "settings": Settings,
        "case": CaseDetails,
        "plan figures": PlanFigures,
        "case file": _CaseFileToml,
        "backup manifest": Manifest,
        "backup status": BackupStatus,
    }.items():
        yield from stored_keys(prefix, record_type)
    for prefix, names in {
        "gate": CHECKS,
        "state clock": [*PERMIT_STATES, *COUNTED_STATES],
        "condition": filter(None, CONDITION_NAMES),
        "plan check": PLAN_CHECKS,
        "checklist mark": MARKS,
        "status": Status,
        "outcome": Outcome,
        "party role": ROLES,
        "staff role": STAFF_ROLES,
        "payment method": METHODS,
        "letter delivery": DELIVERY_METHODS,
    }.items():
        yield from (f"{prefix} {name}" for name in names)


def test_no_public_name_has_changed_and_each_new_one_is_listed(desk, tmp_path):
    present = {*names_in_the_code(), *export_headers(desk, tmp_path)}
    listed = set(SNAPSHOT.read_text(encoding="utf-8").splitlines())
    assert sorted(listed - present) == [], "Saved files use these names. Put them back."
    print(*sorted(present - listed), sep="\n")
    assert len(present - listed) == 0, f"Add the names printed below to {SNAPSHOT.name}."
