"""Triggers that make a table append-only. Altering a SQLite table drops them."""

from collections.abc import Iterator
from contextlib import contextmanager

from alembic import op
from alembic.operations import BatchOperations


@contextmanager
def altering_append_only(table: str) -> Iterator[BatchOperations]:
    """Alter an append-only table, and leave it guarded."""
    is_copied = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table(table, recreate="always" if is_copied else "never") as batch:
        yield batch
    if is_copied:
        make_append_only(table)


def make_append_only(table: str) -> None:
    message = f"'rows of {table} are never changed or deleted'"
    if op.get_bind().dialect.name == "postgresql":
        op.execute(
            f"CREATE FUNCTION {table}_refuse() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {message}; END $$"
        )
        body = f"EXECUTE FUNCTION {table}_refuse()"
        verbs = ["UPDATE", "DELETE", "TRUNCATE"]
    else:
        body = f"BEGIN SELECT RAISE(ABORT, {message}); END"
        verbs = ["UPDATE", "DELETE"]
    for verb in verbs:
        op.execute(f"CREATE TRIGGER {table}_no_{verb.lower()} BEFORE {verb} ON {table} {body}")
