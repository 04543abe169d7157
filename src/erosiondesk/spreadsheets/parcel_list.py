"""Reading a county's list of parcels, in Wisconsin's statewide layout or any plain one."""

import re
from collections import Counter
from functools import cached_property

from erosiondesk import formatting
from erosiondesk.office.core import keys
from erosiondesk.office.imports.parcels import ListedParcel
from erosiondesk.problems import Problem, Refused
from erosiondesk.spreadsheets.columns.contents import Holds, values_in
from erosiondesk.spreadsheets.columns.fields import ADDRESS, PARCEL, ImportField
from erosiondesk.spreadsheets.columns.layout import SheetLayout
from erosiondesk.spreadsheets.files.sheets import Sheet
from erosiondesk.spreadsheets.rows import NotARecord, RowReader, SheetRow, join_address

_OWNER = "name current property primary full"


def _of_the_mailing(label: str, part: str) -> ImportField:
    return ImportField(label, f"mail {part}, owner {part}", neutral="mail owner")


FIELDS = {
    "number": ImportField(
        "Parcel number",
        PARCEL.names,
        Holds.NUMBERS,
        PARCEL.neutral,
        cell_pattern=PARCEL.cell_pattern,
    ),
    "tax_number": ImportField("Tax parcel number", "tax parcel", Holds.NUMBERS, "number"),
    "address": ADDRESS,
    "owner": ImportField(
        "Owner", "owner, owner last, last name, taxpayer, name", Holds.WORDS, _OWNER, is_usual=True
    ),
    "owner_first": ImportField("Owner's first name", "owner first, first name", neutral=_OWNER),
    "second_owner": ImportField("Second owner", "owner 2, second owner", neutral=_OWNER),
    "mailing": ImportField(
        "Mailing address",
        "mail address, owner address",
        neutral="owner mail street",
        followed_by=[_of_the_mailing("Second line", "address 2")],
        is_usual=True,
    ),
    "city": ImportField("Mailing city", "mail city, owner city", neutral="mail owner state zip"),
    "state": ImportField("Mailing state", "mail state, owner state, mail st", neutral="mail owner"),
    "zip": _of_the_mailing("Mailing ZIP", "zip"),
    "municipality": ImportField("Municipality", "municipality, place name", Holds.WORDS, "name"),
}
_NOT_A_PARCEL = re.compile(
    r"\D*|(row|r\W?o\W?w|road|rail\w*|rr|water|hydro|lake|river|gap|overlap)[\W_]*\d*",
    re.IGNORECASE,
)
_KIND_OF_PLACE = re.compile(r"^(village|town|city) of ")


def is_parcel_number(text: str) -> bool:
    return bool(text.strip("0-. ")) and not _NOT_A_PARCEL.fullmatch(text)


def municipalities(sheet: Sheet, layout: SheetLayout) -> Counter[str]:
    """Each municipality that the sheet names, with its number of parcels."""
    if not {"number", "municipality"} <= layout.columns.keys():
        return Counter()
    number, place = layout.columns["number"][0], layout.columns["municipality"][0]
    rows = (row for row in sheet.rows[layout.body :] if len(row) > max(number, place))
    return Counter(values_in(r[place] for r in rows if not _NOT_A_PARCEL.fullmatch(r[number])))


class ParcelReader(RowReader[ListedParcel]):
    """Reads each row of a parcel list as a `ListedParcel`."""

    noun = "parcel"
    usual_fields = FIELDS
    needed = "number"

    def key(self, record: ListedParcel) -> str:
        return keys.number_key(record.number)

    def compared_values(self, record: ListedParcel) -> object:
        """Ignore extra columns: a parcel in several pieces has a row of measurements for each."""
        return record.title, record.detail

    def notices(self) -> list[str]:
        notices = super().notices()
        if not self.municipality_key and len(found := municipalities(self.sheet, self.layout)) > 1:
            named = formatting.listed(name for name, _ in found.most_common(20))
            notices.append(f"The list covers several municipalities, and all are kept: {named}.")
        return notices

    def record(self, number: int, row: SheetRow) -> ListedParcel:
        if self.municipality_key and keys.name_key(row["municipality"]) != self.municipality_key:
            raise NotARecord(f"It is in {row['municipality'] or 'no named municipality'}.")
        if not (parcel := keys.tidy(self.identifier(row, "number"))).strip("0-. "):
            raise ValueError("The row has no parcel number.")
        if _NOT_A_PARCEL.fullmatch(parcel):
            raise NotARecord(f"“{parcel}” marks a road, water or a gap, not a parcel.")
        owners = filter(None, (self.name(row, "owner"), self.name(row, "second_owner")))
        mailing = join_address([row[name] for name in ("mailing", "city", "state", "zip")])
        place = {self.header("municipality"): row["municipality"]} if row["municipality"] else {}
        return ListedParcel(
            number,
            parcel,
            self.identifier(row, "tax_number"),
            " and ".join(owners),
            keys.tidy(mailing),
            keys.tidy(row["address"]),
            self.extra(row) | place,
        )

    @cached_property
    def municipality_key(self) -> str:
        """The name key of the chosen municipality, as the sheet has it, or else an empty string."""
        if not (wanted := keys.name_key(self.choices.municipality)):
            return ""
        found = {keys.name_key(name): name for name in municipalities(self.sheet, self.layout)}
        fitting = (
            [wanted]
            if wanted in found
            else [
                name
                for name in found
                if wanted == _KIND_OF_PLACE.sub("", name) or name == _KIND_OF_PLACE.sub("", wanted)
            ]
        )
        if len(fitting) != 1:
            named = formatting.listed(found[name] for name in (fitting or found)) or "none"
            message = (
                f"“{self.choices.municipality}” is not one municipality. The list has {named}."
            )
            raise Refused(Problem(message, "municipality"))
        return fitting[0]
