"""Reading a county's list of parcels, in Wisconsin's statewide layout or any plain one."""

import re
from functools import cached_property
from itertools import takewhile

from erosiondesk.office.core import keys
from erosiondesk.office.imports.parcels import ListedParcel
from erosiondesk.spreadsheets.columns import ImportField
from erosiondesk.spreadsheets.rows import ADDRESS, NO, PARCEL, NotARecord, RowReader, SheetRow

FIELDS = {
    "number": ImportField("Parcel number", PARCEL.names, PARCEL.cell_pattern),
    "tax_number": ImportField("Tax parcel number", [f"taxparcel{NO}"]),
    "address": ADDRESS,
    "owner": ImportField(
        "Owner", ["(property)?owner(name|nme)?1?", "(owner)?(lname|lastname)|name"]
    ),
    "owner_first": ImportField("Owner's first name", ["(owner)?(fname|firstname)"]),
    "second_owner": ImportField("Second owner", ["owner(name|nme)?2|coowner"]),
    "mailing": ImportField(
        "Mailing address", ["pstladress|(owner)?(mail(ing)?|postal)add?r(ess)?1?", "owneraddress"]
    ),
    "city": ImportField("Mailing city", ["(mail(ing)?|owner)city(statezip)?"]),
    "state": ImportField("Mailing state", ["(mail(ing)?|owner)state"]),
    "zip": ImportField("Mailing ZIP", ["(mail(ing)?|owner)zip(code)?"]),
}


class ParcelReader(RowReader[ListedParcel]):
    """Reads each row of a parcel list as a `ListedParcel`."""

    noun = "parcel"
    fields = FIELDS
    needed = "number"

    def key(self, record: ListedParcel) -> str:
        return keys.key(record.number)

    def compared_values(self, record: ListedParcel) -> object:
        """Ignore extra columns: a parcel in several pieces has a row of measurements for each."""
        return record.title, record.detail

    @cached_property
    def _after_mailing(self) -> list[int]:
        """The City, State and Zip columns that follow the mailing address, and so belong to it."""
        start = self.layout.columns.get("mailing", len(self.layout.headers)) + 1
        following = enumerate(map(keys.key, self.layout.headers[start:]), start)
        parts = takewhile(lambda each: each[1] in ("city", "state", "zip", "zipcode"), following)
        return [index for index, _ in parts]

    def record(self, number: int, row: SheetRow) -> ListedParcel:
        if not (parcel := keys.tidy(self.identifier(row, "number"))):
            raise ValueError("The row has no parcel number.")
        if not re.search(r"\d", parcel):
            raise NotARecord(f"“{parcel}” marks a road, water or a gap, not a parcel.")
        owners = filter(None, (self.name(row, "owner"), self.name(row, "second_owner")))
        street, city, state, code = (row[n] for n in ("mailing", "city", "state", "zip"))
        city = city or " ".join(row.cells[n] for n in self._after_mailing)
        mailing = ", ".join(filter(None, (street, city, f"{state} {code}".strip())))
        return ListedParcel(
            number,
            parcel,
            self.identifier(row, "tax_number"),
            " and ".join(owners),
            keys.tidy(mailing),
            keys.tidy(row["address"]),
            self.extra(row),
        )
