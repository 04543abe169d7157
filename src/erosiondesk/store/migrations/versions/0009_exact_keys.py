"""Keys that tell 21-1 from 2-11 and 1 23rd St from 12 3rd St, and more about a rain reading."""

import re
import unicodedata
from collections.abc import Callable

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("parcels", sa.Column("number_key", sa.Text, nullable=False, server_default=""))
    op.add_column(
        "parcel_facts", sa.Column("loose_key", sa.Text, nullable=False, server_default="")
    )
    op.create_index("ix_parcel_facts_loose_key", "parcel_facts", ["loose_key"])
    op.execute("UPDATE parcel_facts SET loose_key = number_key")
    _rekey("parcels", "key", "number_key", lambda text, _: "-".join(_words(text)))
    _rekey("parcel_facts", "number", "number_key", lambda text, _: "-".join(_words(text)))
    for table in ("cases", "parcel_facts"):
        _rekey(table, "address", "address_key", _with_dashes)
    for name in ("is_gauge_total", "is_snow"):
        op.add_column(
            "rain", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        )


def _rekey(table: str, source: str, key: str, new_key: Callable[[str, str], str]) -> None:
    db = op.get_bind()
    rows = db.execute(sa.text(f'SELECT id, "{source}", {key} FROM {table}')).all()
    changed = [{"id": n, "new": new} for n, text, old in rows if (new := new_key(text, old)) != old]
    if changed:
        db.execute(sa.text(f"UPDATE {table} SET {key} = :new WHERE id = :id"), changed)


def _words(text: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in decomposed if not unicodedata.combining(c)))


def _with_dashes(address: str, old_key: str) -> str:
    """The old key, with a dash wherever it ran two numbers together."""
    runs = re.findall(r"\d+(?: \d+)*", " ".join(_words(address)))
    rest = iter(runs)

    def separated(digits: re.Match[str]) -> str:
        # A county's key leaves out what follows a comma, so its last run may be cut short.
        dashed = next(rest, "").replace(" ", "-")
        while len(dashed.replace("-", "")) > len(digits[0]) and "-" in dashed:
            dashed = dashed.rpartition("-")[0]
        return dashed

    return re.sub(r"\d+", separated, old_key)
