"""The map's layers, and the sites that are pinned by hand."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def _needed(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def upgrade() -> None:
    op.create_table(
        "map_layers",
        *_needed(layer=sa.Text, source=sa.Text, loaded_on=sa.Date, shape_count=sa.Integer),
        *_needed(sha256=sa.Text, shapes=sa.LargeBinary),
        sa.PrimaryKeyConstraint("layer", "source", name="pk_map_layers"),
    )
    op.create_table(
        "map_pins",
        *_needed(case_id=sa.Integer, latitude=sa.Float, longitude=sa.Float),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_map_pins_case_id"),
        sa.PrimaryKeyConstraint("case_id", name="pk_map_pins"),
    )
