"""Checking the database's own structure: its pages, tables, indexes, constraints and guards."""

from collections.abc import Iterator

from sqlalchemy import CheckConstraint, Connection, Index, Inspector, Table, inspect

from erosiondesk.store import guards
from erosiondesk.store import tables as t


def storage_faults(db: Connection) -> Iterator[str]:
    """Describe any corruption in a file, of any format. A server checks its own pages."""
    if db.dialect.name != "sqlite":
        return
    for (line,) in db.exec_driver_sql("PRAGMA integrity_check"):
        if line != "ok":
            yield f"The file is damaged: {' '.join(line.split())}."
    for table in sorted({table for table, *_ in db.exec_driver_sql("PRAGMA foreign_key_check")}):
        yield f"Rows of the table {table} point to records that are not there."


def table_faults(db: Connection) -> Iterator[str]:
    """Describe each table that is missing, or is not as this version defines it."""
    inspector = inspect(db)
    present = inspector.get_table_names()
    for name, table in t.metadata.tables.items():
        if name not in present:
            yield f"The table {name} is missing."
            continue
        if not _is_as_defined(inspector, table):
            yield f"The columns or constraints of the table {name} have been changed."
        for index in _lacking_indexes(inspector, table):
            yield f"The index {index.name} is missing or has been changed."


def guard_faults(db: Connection) -> Iterator[str]:
    installed = guards.installed(db)
    unguarded = {
        guard.table
        for guard in guards.expected(db)
        if installed.pop(guard.name, None) != (guard.table, guards.text_of(guard))
    }
    for table in sorted(unguarded):
        yield f"The table {table} is no longer guarded against changes."
    for name, (table, _) in installed.items():
        yield f"The table {table} has a trigger, {name}, that ErosionDesk did not put there."


def repair(db: Connection) -> None:
    """Put the indexes and guards right, where they are not."""
    if any(guard_faults(db)):
        for name, (table_name, _) in guards.installed(db).items():
            guards.remove(db, name, table_name)
        for guard in guards.expected(db):
            guards.install(db, guard)
    inspector = inspect(db)
    for table in t.metadata.sorted_tables:
        for index in _lacking_indexes(inspector, table):
            index.drop(db, checkfirst=True)
            index.create(db)
    if db.dialect.name == "sqlite":
        db.exec_driver_sql("REINDEX")


def _is_as_defined(inspector: Inspector, table: Table) -> bool:
    name = table.name
    columns = {(column["name"], column["nullable"]) for column in inspector.get_columns(name)}
    constraints = [
        inspector.get_pk_constraint(name),
        *inspector.get_foreign_keys(name),
        *inspector.get_unique_constraints(name),
    ]
    checks = [each for each in table.constraints if isinstance(each, CheckConstraint)]
    return (
        columns == {(column.name, column.nullable) for column in table.c}
        and len(inspector.get_check_constraints(name)) == len(checks)
        and len(constraints) + len(checks) == len(table.constraints)
    )


def _lacking_indexes(inspector: Inspector, table: Table) -> list[Index]:
    found = {index["name"]: index["column_names"] for index in inspector.get_indexes(table.name)}
    return [
        index
        for index in sorted(table.indexes, key=lambda index: str(index.name))
        if found.get(index.name) != [c.name for c in index.columns]
    ]
