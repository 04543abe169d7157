"""A covering index for finding the open deadlines and the day that each is shown on."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.drop_index("ix_deadline_rows_closes_rule_warn_day_opens", "deadline_rows")
    columns = ["rule", "closes", "opens", "warn_day", "due_day", "case_id", "position"]
    op.create_index("ix_deadline_rows_open", "deadline_rows", columns)
