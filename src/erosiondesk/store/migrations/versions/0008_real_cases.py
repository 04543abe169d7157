"""An event can name several parties, and a case can have several applications."""

import json

import sqlalchemy as sa
from alembic import op

from erosiondesk.store.migrations.guards import altering_append_only, make_append_only

revision = "0008"
down_revision = "0007"

#: Until now, an event had at most one of these fields, and `events.party_id` was that party.
_PARTY_FIELDS = ("to", "responsible", "defendant", "new_owner", "appellant")


def _link(table: str, column: str, to: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{to}.id"], name=f"fk_{table}_{column}")


def upgrade() -> None:
    _move_parties_out_of_events()
    with altering_append_only("letters") as letters:
        letters.add_column(sa.Column("party_id", sa.Integer))
        letters.create_foreign_key("fk_letters_party_id", "parties", ["party_id"], ["id"])
    op.create_index("ix_letters_party_id", "letters", ["party_id"])
    op.create_table(
        "application_rows",
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("case_id", "position")),
        *(sa.Column(name, sa.Date) for name in ("applied", "issued")),
        _link("application_rows", "case_id", "cases"),
        sa.PrimaryKeyConstraint("case_id", "position", name="pk_application_rows"),
    )
    for column in ("applied", "issued"):
        op.create_index(f"ix_application_rows_{column}", "application_rows", [column])
    op.add_column("offense_rows", sa.Column("closed", sa.Date))
    op.add_column("deadline_rows", sa.Column("detail", sa.Text, nullable=False, server_default=""))


def _move_parties_out_of_events() -> None:
    named = sa.text("SELECT id, party_id, details FROM events WHERE party_id IS NOT NULL")
    links = [
        {
            "event_id": event_id,
            "party_id": party_id,
            "name": next(filter(None, map(json.loads(details).get, _PARTY_FIELDS))),
        }
        for event_id, party_id, details in op.get_bind().execute(named)
    ]
    op.drop_index("ix_events_party_id", "events")
    with altering_append_only("events") as events:
        events.drop_column("party_id")
    table = op.create_table(
        "event_parties",
        sa.Column("event_id", sa.Integer, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("party_id", sa.Integer, nullable=False),
        _link("event_parties", "event_id", "events"),
        _link("event_parties", "party_id", "parties"),
        sa.PrimaryKeyConstraint("event_id", "name", name="pk_event_parties"),
    )
    op.create_index("ix_event_parties_party_id", "event_parties", ["party_id"])
    op.bulk_insert(table, links)
    make_append_only("event_parties")
