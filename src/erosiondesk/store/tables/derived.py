"""The derived tables. Their rows are rewritten whenever their case or party changes."""

from datetime import date
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Date,
    Float,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    Time,
    and_,
    false,
)

from erosiondesk.store.tables.columns import Hundredths, metadata, needed

# What a list shows for a case from `since` until the day before `until`. A case has several
# rows when time alone will change its status.
case_rows = Table(
    "case_rows",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("since", Date, primary_key=True),
    needed("until", Date),
    needed("status"),
    needed("number"),
    needed("name"),
    needed("applicant"),
    needed("owner"),
    needed("address"),
    needed("parcels", index=True),
    Column("sq_ft", Hundredths, index=True),
    Column("applied", Date, index=True),
    Column("issued", Date, index=True),
    Column("expires", Date, index=True),
    Column("fee", Hundredths, index=True),
    needed("begun", Date),  # the application date, or else the issue date
    needed("site", server_default=""),  # see `Case.site_name`
    needed("next_step", server_default=""),
    needed("fees_owed", Hundredths, server_default="0"),
    needed("credit", Hundredths, server_default="0"),
    needed("surety_held", Hundredths, server_default="0"),
    # Interest changes by the day, so the amount for village work is not stored.
    needed("has_work_unsettled", Boolean, server_default=false(), index=True),
    *(
        needed(f"{name}_order", index=True)
        for name in ("number", "name", "applicant", "owner", "address")
    ),
    Index(None, "status", "until", "since", "case_id"),
    Index("ix_case_rows_usual_order", "begun", "case_id", "until", "since"),
)


def case_row_of(case_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """A join condition that picks one row of the case, for columns that all its rows share."""
    return and_(case_rows.c.case_id == case_id, case_rows.c.since == date.min)


def case_row_on(day: date) -> ColumnElement[bool]:
    """A condition that picks each case's row for that day."""
    return and_(case_rows.c.since <= day, case_rows.c.until > day)


deadline_rows = Table(
    "deadline_rows",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    needed("rule"),
    needed("thread", Integer),
    needed("due_day", Date, index=True),
    Column("due_time", Time),
    needed("warn_day", Date),
    needed("opens", Date),
    needed("closes", Date),
    Column("outcome", Text),
    needed("other_reading_only", Boolean),
    needed("detail", server_default=""),  # the party, area or stockpile that it is for
    Column("surety", Integer, index=True),  # the one that it is about, which others may share
    # The Today screen and the calendar find the open deadlines from this index alone.
    Index(
        "ix_deadline_rows_open",
        "rule",
        "closes",
        "opens",
        "warn_day",
        "due_day",
        "case_id",
        "position",
        "surety",
    ),
)


def _derived(name: str, *columns: Column[Any]) -> Table:
    return Table(
        name,
        metadata,
        Column("case_id", ForeignKey("cases.id"), primary_key=True),
        Column("position", Integer, primary_key=True),
        *columns,
    )


# The site's own facts as they are now. `number` is only for sorting.
fact_rows = _derived("fact_rows", needed("fact"), needed("text"), Column("number", Float))

# The dates of a case's first application and first permit, then of its second, and so on. The date
# of a deemed approval may be in the future.
application_rows = _derived(
    "application_rows", Column("applied", Date, index=True), Column("issued", Date, index=True)
)

# One row per finished review: the days that it took, and the days that the ordinance allowed.
review_rows = _derived(
    "review_rows",
    needed("day", Date, index=True),
    needed("used", Integer),
    needed("allowed", Integer),
)

# One row per case that has any enforcement.
enforcement_rows = _derived(
    "enforcement_rows",
    needed("opened", Date),
    needed("stage"),
    needed("stop_work", Boolean, index=True),
    needed("responsible"),
)

violation_rows = _derived(
    "violation_rows",
    needed("provision"),
    needed("first_day", Date),
    Column("last_day", Date),
    Column("days_to_comply", Integer),
    needed("responsible"),
    needed("evidence"),
    Column("party_id", Integer, index=True),  # who is responsible, or else the permittee
)

# One row per run of consecutive offense days with the same values. Days are stored as ordinals, so
# that any database engine can subtract them.
offense_rows = _derived(
    "offense_rows",
    needed("violation", Integer),
    needed("first_day", Integer),
    needed("last_day", Integer),
    needed("is_cited", Boolean),
    Column("least", Hundredths),
    Column("most", Hundredths),
    Column("closed", Date),  # when a court decided these days, or the village declined to cite
)

# One row per enforcement step. A judgment's row also has who must pay, how much, and by when.
step_rows = _derived(
    "step_rows",
    needed("day", Date),
    needed("kind", index=True),
    Column("amount", Hundredths),
    Column("party_id", ForeignKey("parties.id")),
    Column("unpaid", Hundredths),
    Column("due", Date),
)

# One row per party that has a role in a case or is named on its timeline.
party_rows = _derived(
    "party_rows",
    needed("party_id", Integer, index=True),
    needed("roles"),
    needed("is_permittee", Boolean),
)

# What a search looks through. See `office.core.derived.search_words`.
case_search_rows = _derived("case_search_rows", needed("words"), needed("texts"))
party_search_rows = Table(
    "party_search_rows",
    metadata,
    Column("party_id", Integer, primary_key=True, autoincrement=False),
    needed("words"),
    needed("texts"),
)

DERIVED_BY_CASE = (
    case_rows,
    party_rows,
    case_search_rows,
    deadline_rows,
    application_rows,
    fact_rows,
    review_rows,
    enforcement_rows,
    violation_rows,
    offense_rows,
    step_rows,
)
DERIVED = (*DERIVED_BY_CASE, party_search_rows)
