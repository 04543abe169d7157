"""The cases that the first release joined, because it ignored the dashes and spaces in a number."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

from sqlalchemy import Connection, func, select

from erosiondesk.office.core import keys
from erosiondesk.store import tables as t

_CASES, _FACTS = t.cases.c, t.parcel_facts.c
#: A case's id, what about it was joined, what that was taken for, and what to do about it now.
Joined = tuple[int, str, str, str]


def joined_cases(db: Connection) -> Iterator[Joined]:
    yield from _by_address(db)
    yield from _by_parcel(db)


def _by_address(db: Connection) -> Iterator[Joined]:
    query = select(_CASES.id, _CASES.number, _CASES.address, _CASES.address_key)
    by_old_key = defaultdict(list)
    for case in db.execute(query.where(~_CASES.is_undone, _CASES.address_key != "")):
        by_old_key[case.address_key.replace("-", "")].append(case)
    for cases in by_old_key.values():
        for case in cases:
            if other := next((c for c in cases if c.address_key != case.address_key), None):
                was = f"The same site as {other.address} ({other.number})"
                yield case.id, f"Address {case.address}", was, "Another site"
    violations = select(t.violation_rows.c.case_id).group_by(t.violation_rows.c.case_id)
    grouped = query.where(
        _CASES.number.startswith("V-OLD-"),
        _CASES.address_key.contains("-"),
        _CASES.id.in_(violations.having(func.count() > 1)),
    )
    for case in db.execute(grouped):
        advice = f"Check in the old log that each was at {case.address}"
        yield case.id, "Imported violations", "Grouped by a look-alike address", advice


def _by_parcel(db: Connection) -> Iterator[Joined]:
    on_cases = (
        select(t.parcels.c.loose_key, t.parcels.c.key, _CASES.id)
        .select_from(t.case_parcels.join(t.parcels).join(t.cases))
        .where(~_CASES.is_undone)
    )
    in_county_list = select(_FACTS.loose_key, _FACTS.number).where(
        _FACTS.loose_key.in_(select(t.parcels.c.loose_key))
    )
    spellings: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for old_key, number, case_id in db.execute(on_cases):
        spellings[old_key][number].append(case_id)
    for old_key, number in db.execute(in_county_list):
        spellings[old_key].setdefault(number, [])
    for numbers in spellings.values():
        for ours, other in permutations(numbers, 2):
            if not keys.is_same_parcel(ours, other):
                now = "Another parcel. Check the case's owner and address"
                for case_id in numbers[ours]:
                    yield case_id, f"Parcel {ours}", f"The same parcel as {other}", now
