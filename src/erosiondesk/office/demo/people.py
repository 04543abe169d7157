"""The demo's people and addresses, all fictional."""

from decimal import Decimal
from random import Random

from erosiondesk.law.site import Site
from erosiondesk.office.core import keys
from erosiondesk.office.core.records import CaseDetails, Party

CLERK = "Casey (clerk)"
INSPECTOR = "Indy (inspector)"
INSPECTOR_NAME = "Indy Specter"


def _parties(*names: str, first_phone: int) -> list[Party]:
    return [
        Party(
            name,
            address=f"PO Box {number}, Sample Creek, WI",
            phone=f"555-01{number}",
            email=f"{keys.words(name)[0]}{number}@example.com",
        )
        for number, name in enumerate(names, first_phone)
    ]


BUILDERS = _parties(
    "Sample Builders LLC",
    "Placeholder Homes",
    "Example Excavating",
    "Mockup & Sons Grading",
    "Demo Development Co.",
    "Fictive Paving Inc.",
    first_phone=10,
)
ENGINEERS = _parties("Notional Engineering", "Pretend Survey Group", first_phone=20)
OWNERS = _parties(
    "Avery Sampleton",
    "Zoë Exemplar",
    "Blake O'Specimen",
    "René Fictif",
    "Dana Mockridge",
    "Emery Testwell",
    "Finley Doe-Roe",
    "Harper Standin",
    "Inés Ejemplo",
    "Jordan Makebelieve",
    "Kai Beispiel",
    "Logan Nonesuch",
    "Morgan Dummett",
    "Noor Placeholder",
    "Quinn Imaginer",
    first_phone=30,
)
_STREETS = (
    "Alder Ln",
    "Birch Ct",
    "Cedar Rd",
    "Dogwood St",
    "Elm St",
    "Fern Hollow Rd",
    "Granite Rd",
    "Heron Ridge Dr",
    "Iris Ln",
    "Juniper St",
    "Kestrel Way",
    "Mill St",
)
_SMALL_JOBS = ("New house", "Pole barn and drive", "Pond and regrading", "Duplex", "Parking lot")
_LARGE_JOBS = ("Subdivision streets", "Warehouse", "Water main relay", "Apartments", "Ball fields")


def case_details(random: Random, name: str = "", address: str | None = None) -> CaseDetails:
    """Random details for a case. A project with a name is a large one, owned by a developer."""
    builder = random.choice(BUILDERS)
    owner = builder if name else random.choice(OWNERS)
    parties = {"applicant": random.choice((builder, owner)), "owner": owner, "contractor": builder}
    if name:
        parties |= {"consultant": random.choice(ENGINEERS), "maintenance": builder}
    tenths_of_acre = random.randint(22, 95) if name else random.randint(10, 19)
    lot = random.randint(1, 998)
    if address is None:
        address = f"{random.randint(10, 980)} {random.choice(_STREETS)}"
    return CaseDetails(
        name=name,
        address=address,
        description=random.choice(_LARGE_JOBS if name else _SMALL_JOBS),
        parcels=tuple(f"000-04-19-{lot + n:03}-000" for n in range(2 if name else 1)),
        site=Site(disturbed_sq_ft=Decimal(tenths_of_acre * 4356)),
        parties=parties,
    )
