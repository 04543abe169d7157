"""The kinds of old record that can be imported."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from erosiondesk.office.core import keys
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.imports import parcels, permits, sureties, violations
from erosiondesk.office.imports.batch import ClassifiedRecords, ImportBatch
from erosiondesk.spreadsheets.columns.layout import best_sheet, find_layout
from erosiondesk.spreadsheets.columns.matching import plain_matches
from erosiondesk.spreadsheets.columns.words import words_of
from erosiondesk.spreadsheets.files.sheets import Sheet
from erosiondesk.spreadsheets.parcel_list import ParcelReader
from erosiondesk.spreadsheets.permit_log import PermitReader
from erosiondesk.spreadsheets.rows import RowReader
from erosiondesk.spreadsheets.surety_log import SuretyReader
from erosiondesk.spreadsheets.violation_log import ViolationReader


class ImportKind(Struct, frozen=True):
    """One kind of record that can be imported, with the code that reads and stores it."""

    id: str
    reader: type[RowReader[Any]]
    classify: Callable[[Desk, Sequence[Any]], ClassifiedRecords[Any]]
    write: Callable[[ImportBatch, Sequence[Any]], None]
    about: str
    #: A pattern that identifies a sheet of this kind, found in its headers' letters and digits.
    header_pattern: str
    #: Whether the clerk may choose to let a changed row replace the one on file.
    can_update: bool = False


KINDS = {
    kind.id: kind
    for kind in (
        ImportKind(
            "permits",
            PermitReader,
            permits.classify,
            permits.write,
            "Old permits and their fees are imported as history.",
            "permit|record|applica",
        ),
        ImportKind(
            "violations",
            ViolationReader,
            violations.classify,
            violations.write,
            "An old violation counts no days until it is confirmed.",
            "violation|provision|incident|opendate|dateopened|case",
        ),
        ImportKind(
            "sureties",
            SuretyReader,
            sureties.classify,
            sureties.write,
            "Each surety is held from its own date. "
            "Old escrow does not appear in today's receipts.",
            "surety|bond|escrow|credit|depositor|issuer",
        ),
        ImportKind(
            "parcels",
            ParcelReader,
            parcels.classify,
            parcels.write,
            "They fill in the owner and mailing address at intake.",
            "pstladress|mail|parcel",
            can_update=True,
        ),
    )
}


def likeliest(sheets: Sequence[Sheet]) -> ImportKind:
    """The kind of record that the sheets most likely hold."""

    def fit(kind: ImportKind) -> int:
        fields = kind.reader.usual_fields
        layout = find_layout(best_sheet(sheets, fields).rows, fields)
        has_header = re.search(kind.header_pattern, " ".join(map(keys.key, layout.headers)))
        return (
            plain_matches(fields, list(map(words_of, layout.headers)))
            if has_header and kind.reader.needed in layout.columns
            else 0
        )

    return max(KINDS.values(), key=fit)
