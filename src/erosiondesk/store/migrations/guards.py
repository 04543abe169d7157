"""Triggers that make a table append-only. Altering a SQLite table drops them: add them again."""

from alembic import op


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
