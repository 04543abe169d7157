"""Imports that can be undone, and the county's list of parcels."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def _needed(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _link(table: str, column: str, to: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{to}.id"], name=f"fk_{table}_{column}")


def upgrade() -> None:
    for table in ("cases", "sureties"):
        undone = sa.Column("is_undone", sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column(table, undone)
    op.create_table(
        "imports",
        *_needed(sa.Integer, "id", "added", "last_party"),
        *_needed(sa.Text, "kind", "source", "made_by"),
        *_needed(sa.DateTime, "made_at"),
        *_needed(sa.Boolean, "is_undone"),
        sa.PrimaryKeyConstraint("id", name="pk_imports"),
    )
    op.create_table(
        "import_items",
        *_needed(sa.Integer, "import_id", "case_id", "version", "first_position"),
        *_needed(sa.Text, "number_key"),
        sa.Column("before", sa.Text),
        _link("import_items", "import_id", "imports"),
        _link("import_items", "case_id", "cases"),
        sa.PrimaryKeyConstraint("import_id", "case_id", name="pk_import_items"),
    )
    keys = ("number_key", "tax_number_key", "address_key")
    op.create_table(
        "parcel_facts",
        *_needed(sa.Integer, "id", "import_id"),
        *_needed(sa.Text, "number", "tax_number", "owner", "mailing", "address", "extra", *keys),
        _link("parcel_facts", "import_id", "imports"),
        sa.PrimaryKeyConstraint("id", name="pk_parcel_facts"),
    )
    for table, columns in {"import_items": ("case_id", "number_key"), "parcel_facts": keys}.items():
        for column in columns:
            op.create_index(f"ix_{table}_{column}", table, [column])
