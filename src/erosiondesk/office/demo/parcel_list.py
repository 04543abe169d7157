"""The demo's list of parcels, so that an address typed at intake finds its owner."""

from erosiondesk.office.core.desk import Desk
from erosiondesk.office.demo import subdivision
from erosiondesk.office.demo.people import OWNERS
from erosiondesk.office.imports import parcels
from erosiondesk.office.imports.batch import ImportBatch
from erosiondesk.office.imports.parcels import ListedParcel
from erosiondesk.progress import no_progress


def load_parcels(desk: Desk) -> None:
    source = "County parcels.csv"
    listed = [
        ListedParcel(
            n, f"000-05-20-{n:03}-000", "", owner.name, owner.address, f"{n} Sample St", {}
        )
        for n, owner in enumerate(OWNERS, 1)
    ]
    developer = subdivision.DEVELOPER
    listed += (
        ListedParcel(
            len(OWNERS) + n,
            f"000-06-21-{n:03}-000",
            "",
            developer.name,
            developer.address,
            f"{100 + 2 * n} {subdivision.STREET}",
            {},
        )
        for n in range(1, subdivision.PARCELS + 1)
    )
    with desk.change(f"Import from {source}") as change:
        parcels.write(
            ImportBatch(desk, change, "parcels", source, len(listed), no_progress), listed
        )
