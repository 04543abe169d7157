"""The fields that a sheet's columns can fill, and the headers that name each."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from erosiondesk.spreadsheets.columns.contents import Holds
from erosiondesk.spreadsheets.columns.words import Words, words_of


class ImportField(Struct, frozen=True, eq=False, dict=True):
    """A field that one or more columns can fill."""

    label: str
    #: The headers that name it, best first, with commas between them.
    names: str
    holds: Holds = Holds.TEXT
    #: Words that change nothing when a header has them too, such as "site" in "Site Parcel".
    neutral: str = ""
    #: The columns that make it up, in order, when none holds all of it.
    parts: Sequence["ImportField"] = ()
    #: The columns that complete it, such as the city and state of a mailing address.
    followed_by: Sequence["ImportField"] = ()
    #: A name that several columns can have, to be added up if none is their total.
    adds: str = ""
    #: A pattern for its cells, used when no header names the field.
    cell_pattern: str = ""
    #: Headers that, all together, show that a column of its name is a total of other records.
    unless_beside: Sequence[str] = ()
    #: Whether most sheets have it, so that the clerk is told if this one does not.
    is_usual: bool = False
    #: The label that an earlier release gave it, which a script's `--map` may still use.
    former_label: str = ""

    @cached_property
    def name_words(self) -> list[Words]:
        return [words_of(name) for name in self.names.split(",") if name]

    @cached_property
    def neutral_words(self) -> Words:
        implied = {
            Holds.DATES: "date time",
            Holds.DATES_OR_FLAGS: "date time",
            Holds.MONEY: "amount",
        }
        return words_of(f"{self.neutral} {implied.get(self.holds, '')}")

    @property
    def can_combine(self) -> bool:
        """Whether it can be several columns: text is joined, and money is added."""
        return self.holds in (Holds.TEXT, Holds.WORDS, Holds.MONEY)


def mailing_address(label: str, names: str, whose: str, neutral: str = "") -> ImportField:
    """An address that may have its town in further columns. `whose` is the word that they share."""
    town = [
        ImportField(part, f"{whose} {part}", neutral=f"{neutral} mail")
        for part in ("address 2", "city state zip", "city", "state", "zip")
    ]
    return ImportField(label, names, neutral=f"{neutral} mail street", followed_by=town)


_OF_THE_SITE = "site property project job permit original violation incident physical full work"
ADDRESS = ImportField(
    "Address",
    "site address, property address, project address, permit address, job address, site location,"
    "job location, address, location, site",
    Holds.WORDS,
    f"{_OF_THE_SITE} street location",
    parts=[
        ImportField(names, names, neutral=f"{_OF_THE_SITE} address")
        for names in (
            "street number, house number, address number",
            "street direction, street prefix, prefix, direction",
            "street name, street",
            "street type, street suffix, suffix",
            "unit number, unit",
        )
    ],
    cell_pattern=(
        r"[nsew]?\d+\w* .*\b(st(reet)?|rd|road|ave(nue)?|ln|lane|dr(ive)?|ct|way|blvd|hwy)\b.*"
    ),
    is_usual=True,
)
PARCEL = ImportField(
    "Parcel",
    "parcel, tax parcel, pin, apn, tax key, tax number, geocode",
    Holds.NUMBERS,
    f"{_OF_THE_SITE} number identification",
    cell_pattern=r"(?=(\D*\d){11})\d+(-\d+){3,}",
)
NOTES = ImportField("Notes", "note")
