"""Triggers that make a table append-only. Altering a SQLite table drops them."""

from collections.abc import Iterator
from contextlib import contextmanager

from alembic import op
from alembic.operations import BatchOperations

from erosiondesk.store import guards


@contextmanager
def altering_append_only(table: str) -> Iterator[BatchOperations]:
    """Alter an append-only table, and leave it guarded."""
    is_copied = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table(table, recreate="always" if is_copied else "never") as batch:
        yield batch
    if is_copied:
        make_append_only(table)


def make_append_only(table: str) -> None:
    db = op.get_bind()
    for guard in guards.append_only(db, table):
        guards.install(db, guard)
