"""Signers, copies of letters, optional paragraphs, letters not needed, and records requests."""

import json
import re
from typing import Any

import sqlalchemy as sa
from alembic import op

from erosiondesk.store.migrations.guards import make_append_only

revision = "0013"
down_revision = "0012"

_SETTINGS = sa.table("settings", sa.column("name"), sa.column("value"))
#: The merge fields that a sound letter can leave empty. A paragraph with one used to drop out.
_OFTEN_EMPTY = re.compile(
    r"""\{\{\s*(
        balance_since|changes|check_number|comply_by|conditions|cut_off|decision_due
        |earlier_balance|effect|entry_for_review|expires|fee_holds_up|fees_due|fees_owed
        |fees_past_due|in_force_through|issued|missing|not_yet_due|open_findings|orders_in_force
        |other_recipients|owner|parcels|pay_by|payoff_at_cut_off|payoff_when_due|place|remarks
        |still_needed|surety_ends|violations|violations_seen
    )\s*\}\}""",
    re.VERBOSE,
)


def _needed(name: str, kind: Any = sa.Text, default: Any = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _create(table: str, key: list[str], links: dict[str, str], *columns: sa.Column[Any]) -> None:
    op.create_table(
        table,
        *columns,
        *(
            sa.ForeignKeyConstraint([column], [f"{to}.id"], name=f"fk_{table}_{column}")
            for column, to in links.items()
        ),
        sa.PrimaryKeyConstraint(*key, name=f"pk_{table}"),
    )
    for column in links.keys() - key[:1]:
        op.create_index(f"ix_{table}_{column}", table, [column])


def upgrade() -> None:
    for name in ("address", "tracking"):
        op.add_column("letters", _needed(name, default=""))
    op.add_column("letters", _needed("is_copy", sa.Boolean, sa.false()))
    _create(
        "skipped_letters",
        ["id"],
        {"case_id": "cases", "party_id": "parties"},
        *(_needed(name, sa.Integer) for name in ("id", "case_id", "next_position")),
        *(sa.Column(name, sa.Integer) for name in ("about", "party_id")),
        *map(_needed, ("kind", "occasion", "reason", "entered_by")),
    )
    make_append_only("skipped_letters")
    _create(
        "records_requests",
        ["id"],
        {"party_id": "parties"},
        _needed("id", sa.Integer),
        *map(_needed, ("requester", "contact", "asked_for", "withheld", "reasons")),
        _needed("received_on", sa.Date),
        sa.Column("party_id", sa.Integer),
        sa.Column("answered_on", sa.Date),
    )
    _create(
        "requested_cases",
        ["request_id", "case_id"],
        {"request_id": "records_requests", "case_id": "cases"},
        *(_needed(name, sa.Integer) for name in ("request_id", "case_id")),
    )
    _move_the_signer()
    if wordings := _setting("wording"):
        _save("wording", {kind: _with_optional_marks(text) for kind, text in wordings.items()})


def _move_the_signer() -> None:
    head = _setting("letterhead")
    name, title = head.pop("signer", ""), head.pop("signer_title", "")
    if name:
        positions = (each for each in ("inspector", "engineer") if each in title.lower())
        official = {"id": 1, "name": name, "title": title, "position": next(positions, "clerk")}
        _save("letterhead", head)
        _save("officials", [official])


def _with_optional_marks(wording: str) -> str:
    paragraphs = re.split(r"\n\s*\n", wording)
    return "\n\n".join(f"[optional] {p}" if _OFTEN_EMPTY.search(p) else p for p in paragraphs)


def _setting(name: str) -> Any:
    query = sa.select(_SETTINGS.c.value).where(_SETTINGS.c.name == name)
    return json.loads(op.get_bind().scalar(query) or "{}")


def _save(name: str, value: object) -> None:
    op.execute(sa.delete(_SETTINGS).where(_SETTINGS.c.name == name))
    op.execute(sa.insert(_SETTINGS).values(name=name, value=json.dumps(value)))
