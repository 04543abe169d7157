"""Importing the county's list of parcels."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from sqlalchemy import select

from erosiondesk import formatting
from erosiondesk.office.cases.parcels import IS_NEWEST, street_key
from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import as_json
from erosiondesk.office.imports.batch import (
    ClassifiedRecords,
    Differences,
    ImportBatch,
    classify_by,
)
from erosiondesk.store import tables as t
from erosiondesk.store.batches import batches, insert_many

FACTS = {"owner": "Owner", "mailing": "Mailing address", "address": "Site address"}
_ROWS_PER_INSERT = 5000


class ListedParcel(Struct, frozen=True):
    """One row of the county's list of parcels."""

    row: int
    number: str
    tax_number: str
    owner: str
    mailing: str
    address: str
    extra: Mapping[str, str]
    amount = None

    @property
    def title(self) -> str:
        return formatting.dotted(self.number, self.address)

    @property
    def detail(self) -> str:
        return formatting.dotted(self.owner, self.mailing)


def classify(desk: Desk, parcels: Sequence[ListedParcel]) -> ClassifiedRecords[ListedParcel]:
    facts = t.parcel_facts.c
    newest = select(facts.number_key, *facts[tuple(FACTS)]).where(IS_NEWEST)
    with desk.read() as db:
        known = {
            row.number_key: row
            for batch in batches([keys.number_key(parcel.number) for parcel in parcels])
            for row in db.execute(newest.where(facts.number_key.in_(batch)))
        }

    def differences(parcel: ListedParcel) -> Differences | None:
        if not (stored := known.get(keys.number_key(parcel.number))):
            return None
        compared = (
            (label, getattr(parcel, name), getattr(stored, name)) for name, label in FACTS.items()
        )
        return [
            (label, new, old)
            for label, new, old in compared
            if new and keys.address_key(new) != keys.address_key(old)
        ]

    return classify_by(parcels, differences)


def write(batch: ImportBatch, parcels: Sequence[ListedParcel]) -> None:
    for start in range(0, len(parcels), _ROWS_PER_INSERT):
        rows = [_row(parcel, batch.id) for parcel in parcels[start : start + _ROWS_PER_INSERT]]
        insert_many(batch.change.db, t.parcel_facts, rows)


def _row(parcel: ListedParcel, import_id: int) -> dict[str, object]:
    return {
        **{name: getattr(parcel, name) for name in ("number", "tax_number", *FACTS)},
        "number_key": keys.number_key(parcel.number),
        "loose_key": keys.key(parcel.number),
        "tax_number_key": keys.key(parcel.tax_number),
        "address_key": street_key(parcel.address),
        "extra": as_json(parcel.extra),
        "import_id": import_id,
    }
