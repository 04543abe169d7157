"""Parties that can be merged or share a name, the lots of a development, and search."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from erosiondesk.store import guards
from erosiondesk.store.migrations.guards import make_append_only

revision = "0011"
down_revision = "0010"


def _needed(name: str, kind: Any = sa.Text, default: Any = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _link(table: str, column: str, to: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{to}.id"], name=f"fk_{table}_{column}")


def _index(table: str, column: str) -> None:
    op.create_index(f"ix_{table}_{column}", table, [column])


def upgrade() -> None:
    _link_payers()
    _add_to_parties()
    op.create_table(
        "lots",
        *(_needed(name, sa.Integer) for name in ("case_id", "development_id")),
        _needed("label"),
        *(_link("lots", column, "cases") for column in ("case_id", "development_id")),
        sa.PrimaryKeyConstraint("case_id", name="pk_lots"),
        sa.CheckConstraint("case_id <> development_id", name=op.f("ck_lots_not_its_own")),
    )
    _index("lots", "development_id")
    _add_to_derived_rows()


def _link_payers() -> None:
    db = op.get_bind()
    for guard in guards.append_only(db, "receipts"):
        guards.remove(db, guard.name, guard.table)
    with op.batch_alter_table("receipts") as receipts:
        receipts.add_column(sa.Column("payer_id", sa.Integer))
        receipts.create_foreign_key("fk_receipts_payer_id", "parties", ["payer_id"], ["id"])
    _index("receipts", "payer_id")
    ids = {name.casefold(): n for n, name in db.execute(sa.text("SELECT id, name FROM parties"))}
    payers = db.execute(sa.text("SELECT id, payer FROM receipts"))
    links = [{"id": n, "party": ids.get(payer.casefold())} for n, payer in payers]
    if links:
        db.execute(sa.text("UPDATE receipts SET payer_id = :party WHERE id = :id"), links)
    make_append_only("receipts")


def _add_to_parties() -> None:
    with op.batch_alter_table("parties") as parties:
        parties.drop_constraint("uq_parties_key", type_="unique")
        for column in ("merged_into", "stands_for"):
            parties.add_column(sa.Column(column, sa.Integer))
            parties.create_foreign_key(f"fk_parties_{column}", "parties", [column], ["id"])
        parties.add_column(_needed("gave", default=""))
        parties.add_column(_needed("is_former_name", sa.Boolean, sa.false()))
    _index("parties", "key")
    _index("parties", "stands_for")
    for table, columns in {
        "contacts": [_needed(name) for name in ("name", "title", "phone", "email")],
        "call_notes": [_needed("text"), _needed("entered_by"), _needed("entered_at", sa.DateTime)],
    }.items():
        op.create_table(
            table,
            *(_needed(name, sa.Integer) for name in ("id", "party_id")),
            *columns,
            _link(table, "party_id", "parties"),
            sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        )
        _index(table, "party_id")


def _add_to_derived_rows() -> None:
    op.drop_index("ix_case_rows_search", "case_rows")
    op.drop_column("case_rows", "words")
    op.create_index("ix_case_rows_usual_order", "case_rows", ["begun", "case_id", "until", "since"])
    for name in ("site", "next_step"):
        op.add_column("case_rows", _needed(name, default=""))
    for name in ("fees_owed", "credit", "surety_held"):
        op.add_column("case_rows", _needed(name, sa.BigInteger, "0"))
    op.add_column("case_rows", _needed("has_work_unsettled", sa.Boolean, sa.false()))
    _index("case_rows", "has_work_unsettled")
    for table, name in (("deadline_rows", "surety"), ("violation_rows", "party_id")):
        op.add_column(table, sa.Column(name, sa.Integer))
        _index(table, name)
    op.drop_index("ix_deadline_rows_open", "deadline_rows")
    covered = ["rule", "closes", "opens", "warn_day", "due_day", "case_id", "position", "surety"]
    op.create_index("ix_deadline_rows_open", "deadline_rows", covered)
    for table, columns in {
        "party_rows": [
            _needed("party_id", sa.Integer),
            _needed("roles"),
            _needed("is_permittee", sa.Boolean),
        ],
        "case_search_rows": [_needed("words"), _needed("texts")],
    }.items():
        op.create_table(
            table,
            *(_needed(name, sa.Integer) for name in ("case_id", "position")),
            *columns,
            _link(table, "case_id", "cases"),
            sa.PrimaryKeyConstraint("case_id", "position", name=f"pk_{table}"),
        )
    _index("party_rows", "party_id")
    op.create_table(
        "party_search_rows",
        sa.Column("party_id", sa.Integer, autoincrement=False),
        _needed("words"),
        _needed("texts"),
        sa.PrimaryKeyConstraint("party_id", name="pk_party_search_rows"),
    )
