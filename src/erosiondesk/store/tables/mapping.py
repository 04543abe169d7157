"""The tables of the map."""

from sqlalchemy import Column, Date, Float, ForeignKey, Integer, LargeBinary, Table, Text

from erosiondesk.store.tables.columns import metadata, needed

# One row for each file that was loaded. `geo.shapes` has the format of `shapes`.
map_layers = Table(
    "map_layers",
    metadata,
    Column("layer", Text, primary_key=True),
    Column("source", Text, primary_key=True),
    needed("loaded_on", Date),
    needed("shape_count", Integer),
    needed("sha256"),
    needed("shapes", LargeBinary),
)

# Where staff have put a site by hand.
map_pins = Table(
    "map_pins",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    needed("latitude", Float),
    needed("longitude", Float),
)
