"""The demo's list of parcels, so that an address typed at intake finds its owner."""

from erosiondesk.office.change import no_progress
from erosiondesk.office.demo.cast import OWNERS
from erosiondesk.office.desk import Desk
from erosiondesk.office.imports import parcels
from erosiondesk.office.imports.journal import Journal
from erosiondesk.office.imports.parcels import ListedParcel


def load_parcels(desk: Desk) -> None:
    source = "County parcels.csv"
    listed = [
        ListedParcel(
            n, f"000-05-20-{n:03}-000", "", owner.name, owner.address, f"{n} Sample St", {}
        )
        for n, owner in enumerate(OWNERS, 1)
    ]
    with desk.change(f"Import from {source}") as change:
        parcels.write(Journal(desk, change, "parcels", source, len(listed), no_progress), listed)
