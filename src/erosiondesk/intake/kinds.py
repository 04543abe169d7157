"""The kinds of old record that can be imported."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from erosiondesk.intake.columns import best_sheet, find_layout
from erosiondesk.intake.parcel_list import ParcelReader
from erosiondesk.intake.permit_log import PermitReader
from erosiondesk.intake.rows import RowReader
from erosiondesk.intake.sheets import Sheet
from erosiondesk.intake.surety_log import SuretyReader
from erosiondesk.intake.violation_log import ViolationReader
from erosiondesk.office import keys
from erosiondesk.office.desk import Desk
from erosiondesk.office.imports import parcels, permits, sureties, violations
from erosiondesk.office.imports.journal import Journal, Sorted


class Kind(Struct, frozen=True):
    id: str
    reader: type[RowReader[Any]]
    sort_out: Callable[[Desk, Sequence[Any]], Sorted[Any]]
    write: Callable[[Journal, Sequence[Any]], None]
    about: str
    #: What gives away a sheet of them, in its headers' letters and digits.
    telltale: str
    #: Whether a changed row may, if the clerk says so, take the place of the one on file.
    can_update: bool = False


KINDS = {
    kind.id: kind
    for kind in (
        Kind(
            "permits",
            PermitReader,
            permits.sort_out,
            permits.write,
            "Old permits and their fees come in as history.",
            "permit",
        ),
        Kind(
            "violations",
            ViolationReader,
            violations.sort_out,
            violations.write,
            "An old violation counts no days until it is confirmed.",
            "violation|provision",
        ),
        Kind(
            "sureties",
            SuretyReader,
            sureties.sort_out,
            sureties.write,
            "Each is held from its own date. Old escrow is not one of today's receipts.",
            "surety|bond|escrow|credit|depositor|issuer",
        ),
        Kind(
            "parcels",
            ParcelReader,
            parcels.sort_out,
            parcels.write,
            "They fill in the owner and mailing address at intake.",
            "pstladress|mail|parcel",
            can_update=True,
        ),
    )
}


def likeliest(sheets: Sequence[Sheet]) -> Kind:
    def fit(kind: Kind) -> int:
        layout = find_layout(best_sheet(sheets, kind.reader.fields).rows, kind.reader.fields)
        is_told = re.search(kind.telltale, " ".join(map(keys.key, layout.headers)))
        return len(layout.columns) if is_told and kind.reader.needed in layout.columns else 0

    return max(KINDS.values(), key=fit)
