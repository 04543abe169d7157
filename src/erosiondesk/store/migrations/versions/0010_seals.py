"""The hash chain. `schema.upgrade` seals the existing records once the last migration has run."""

import sqlalchemy as sa
from alembic import op

from erosiondesk.store import guards
from erosiondesk.store.migrations.guards import make_append_only

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    texts = ("made_at", "note", "entries", "previous", "sha256")
    op.create_table(
        "seals",
        sa.Column("number", sa.Integer, autoincrement=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
        sa.Column("restarts", sa.Integer, nullable=False),
        sa.Column("is_baseline", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("number", name="pk_seals"),
    )
    make_append_only("seals")
    if op.get_bind().dialect.name == "postgresql":
        guards.install(op.get_bind(), guards.AGAINST_FIRST_RELEASE)
