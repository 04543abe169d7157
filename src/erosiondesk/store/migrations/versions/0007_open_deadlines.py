"""An index that alone answers which deadlines are open, and on which day each one goes."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.drop_index("ix_deadline_rows_closes_rule_warn_day_opens", "deadline_rows")
    columns = ["rule", "closes", "opens", "warn_day", "due_day", "case_id", "position"]
    op.create_index("ix_deadline_rows_open", "deadline_rows", columns)
