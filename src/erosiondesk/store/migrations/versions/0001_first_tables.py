"""Cases, parcels, parties, events, reminders, the audit trail and the derived rows."""

import sqlalchemy as sa
from alembic import op

from erosiondesk.store.migrations.guards import make_append_only

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "cases",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("number", sa.Text(), nullable=False),
        sa.Column("number_key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("address_key", sa.Text(), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("extra", sa.Text(), nullable=False),
        sa.Column("form_token", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_cases"),
        sa.UniqueConstraint("form_token", name="uq_cases_form_token"),
        sa.UniqueConstraint("number_key", name="uq_cases_number_key"),
    )
    op.create_index("ix_cases_address_key", "cases", ["address_key"])
    op.create_table(
        "parcels",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("loose_key", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_parcels"),
        sa.UniqueConstraint("key", name="uq_parcels_key"),
    )
    op.create_index("ix_parcels_loose_key", "parcels", ["loose_key"])
    op.create_table(
        "parties",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("contact", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("phone", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_parties"),
        sa.UniqueConstraint("key", name="uq_parties_key"),
    )
    op.create_table(
        "settings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_settings"),
    )
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("who", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("case_id", sa.Integer()),
        sa.Column("before", sa.Text(), nullable=False),
        sa.Column("after", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_audit_case_id"),
        sa.PrimaryKeyConstraint("id", name="pk_audit"),
    )
    op.create_index("ix_audit_case_id", "audit", ["case_id"])
    op.create_table(
        "case_parcels",
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("parcel_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_case_parcels_case_id"),
        sa.ForeignKeyConstraint(["parcel_id"], ["parcels.id"], name="fk_case_parcels_parcel_id"),
        sa.PrimaryKeyConstraint("case_id", "parcel_id", name="pk_case_parcels"),
    )
    op.create_index("ix_case_parcels_parcel_id", "case_parcels", ["parcel_id"])
    op.create_table(
        "case_parties",
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("party_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_case_parties_case_id"),
        sa.ForeignKeyConstraint(["party_id"], ["parties.id"], name="fk_case_parties_party_id"),
        sa.PrimaryKeyConstraint("case_id", "role", "party_id", name="pk_case_parties"),
    )
    op.create_index("ix_case_parties_party_id", "case_parties", ["party_id"])
    op.create_table(
        "case_rows",
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("since", sa.Date(), nullable=False),
        sa.Column("until", sa.Date(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("number", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("applicant", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("parcels", sa.Text(), nullable=False),
        sa.Column("sq_ft", sa.BigInteger()),
        sa.Column("applied", sa.Date()),
        sa.Column("issued", sa.Date()),
        sa.Column("expires", sa.Date()),
        sa.Column("fee", sa.BigInteger()),
        sa.Column("begun", sa.Date(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("number_order", sa.Text(), nullable=False),
        sa.Column("name_order", sa.Text(), nullable=False),
        sa.Column("applicant_order", sa.Text(), nullable=False),
        sa.Column("owner_order", sa.Text(), nullable=False),
        sa.Column("address_order", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_case_rows_case_id"),
        sa.PrimaryKeyConstraint("case_id", "since", name="pk_case_rows"),
    )
    op.create_index("ix_case_rows_address_order", "case_rows", ["address_order"])
    op.create_index("ix_case_rows_applicant_order", "case_rows", ["applicant_order"])
    op.create_index("ix_case_rows_applied", "case_rows", ["applied"])
    op.create_index("ix_case_rows_expires", "case_rows", ["expires"])
    op.create_index("ix_case_rows_fee", "case_rows", ["fee"])
    op.create_index("ix_case_rows_issued", "case_rows", ["issued"])
    op.create_index("ix_case_rows_name_order", "case_rows", ["name_order"])
    op.create_index("ix_case_rows_number_order", "case_rows", ["number_order"])
    op.create_index("ix_case_rows_owner_order", "case_rows", ["owner_order"])
    op.create_index("ix_case_rows_parcels", "case_rows", ["parcels"])
    # PostgreSQL refuses a row whose index entry is long.
    words = [] if op.get_bind().dialect.name == "postgresql" else ["words"]
    op.create_index(
        "ix_case_rows_search", "case_rows", ["begun", "case_id", "until", "since", *words]
    )
    op.create_index("ix_case_rows_sq_ft", "case_rows", ["sq_ft"])
    op.create_index(
        "ix_case_rows_status_until_since_case_id",
        "case_rows",
        ["status", "until", "since", "case_id"],
    )
    op.create_table(
        "deadline_rows",
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("thread", sa.Integer(), nullable=False),
        sa.Column("due_day", sa.Date(), nullable=False),
        sa.Column("due_time", sa.Time()),
        sa.Column("warn_day", sa.Date(), nullable=False),
        sa.Column("opens", sa.Date(), nullable=False),
        sa.Column("closes", sa.Date(), nullable=False),
        sa.Column("outcome", sa.Text()),
        sa.Column("other_reading_only", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_deadline_rows_case_id"),
        sa.PrimaryKeyConstraint("case_id", "position", name="pk_deadline_rows"),
    )
    op.create_index(
        "ix_deadline_rows_closes_rule_warn_day_opens",
        "deadline_rows",
        ["closes", "rule", "warn_day", "opens"],
    )
    op.create_index("ix_deadline_rows_due_day", "deadline_rows", ["due_day"])
    op.create_table(
        "events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("time", sa.Time()),
        sa.Column("details", sa.Text(), nullable=False),
        sa.Column("party_id", sa.Integer()),
        sa.Column("irregular_because", sa.Text(), nullable=False),
        sa.Column("replaces_id", sa.Integer()),
        sa.Column("is_void", sa.Boolean(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("entered_by", sa.Text(), nullable=False),
        sa.Column("entered_at", sa.DateTime(), nullable=False),
        sa.CheckConstraint(
            "replaces_id IS NULL OR reason <> ''", name="ck_events_correction_has_reason"
        ),
        sa.CheckConstraint(
            "replaces_id IS NOT NULL OR NOT is_void", name="ck_events_void_replaces"
        ),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_events_case_id"),
        sa.ForeignKeyConstraint(["party_id"], ["parties.id"], name="fk_events_party_id"),
        sa.ForeignKeyConstraint(["replaces_id"], ["events.id"], name="fk_events_replaces_id"),
        sa.PrimaryKeyConstraint("id", name="pk_events"),
        sa.UniqueConstraint("replaces_id", name="uq_events_replaces_id"),
    )
    op.create_index("ix_events_case_id", "events", ["case_id"])
    op.create_index("ix_events_party_id", "events", ["party_id"])
    op.create_table(
        "reminders",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("case_id", sa.Integer()),
        sa.Column("due", sa.Date(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("added_on", sa.Date(), nullable=False),
        sa.Column("done_on", sa.Date()),
        sa.Column("form_token", sa.Text()),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_reminders_case_id"),
        sa.PrimaryKeyConstraint("id", name="pk_reminders"),
        sa.UniqueConstraint("form_token", name="uq_reminders_form_token"),
    )
    op.create_index("ix_reminders_case_id", "reminders", ["case_id"])
    op.create_index("ix_reminders_due", "reminders", ["due"])

    make_append_only("events")
    make_append_only("audit")
