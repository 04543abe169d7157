"""Each round's revision of the plan, pinned comments, scales, and what is known of a photo."""

from collections import Counter
from io import BytesIO
from typing import Any

import sqlalchemy as sa
from alembic import op

from erosiondesk.pages.exif import capture_of

revision = "0014"
down_revision = "0013"

_PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".heif")
_DOCUMENTS = sa.table(
    "documents",
    *map(sa.column, ("id", "case_id", "sha256", "name", "event_order", "photo_number")),
    *map(sa.column, ("latitude", "longitude")),
    sa.column("taken_at", sa.DateTime),
)
_CHUNKS = sa.table("content_chunks", *map(sa.column, ("sha256", "position", "data")))


def _needed(name: str, kind: Any = sa.Text, default: Any = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _create(table: str, key: list[str], *columns: sa.Column[Any]) -> None:
    op.create_table(
        table,
        *columns,
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name=f"fk_{table}_case_id"),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name=f"fk_{table}_document_id"),
        sa.PrimaryKeyConstraint(*key, name=f"pk_{table}"),
    )


def upgrade() -> None:
    op.add_column("review_marks", _needed("pins", default="[]"))
    for column in (
        sa.Column("photo_number", sa.Integer),
        _needed("finding", default=""),
        _needed("photographer", default=""),
        sa.Column("taken_at", sa.DateTime),
        sa.Column("latitude", sa.Float),
        sa.Column("longitude", sa.Float),
    ):
        op.add_column("documents", column)
    _create(
        "plan_revisions",
        ["case_id", "round"],
        *(_needed(name, sa.Integer) for name in ("case_id", "round")),
        sa.Column("document_id", sa.Integer),
        *map(_needed, ("title", "revision")),
        sa.Column("dated", sa.Date),
    )
    _create(
        "sheet_scales",
        ["document_id", "page"],
        *(_needed(name, sa.Integer) for name in ("document_id", "page", "case_id")),
        _needed("feet_per_inch"),
    )
    _read_the_photos()


def _read_the_photos() -> None:
    """Number the photos of visits, and read each picture's EXIF data from its first megabyte."""
    db = op.get_bind()
    numbers: Counter[int] = Counter()
    for row in db.execute(sa.select(_DOCUMENTS).order_by(_DOCUMENTS.c.id)).all():
        values: dict[str, Any] = {}
        if row.event_order is not None:
            numbers[row.case_id] += 1
            values["photo_number"] = numbers[row.case_id]
        if row.name.lower().endswith(_PICTURES):
            start = db.scalar(sa.select(_CHUNKS.c.data).filter_by(sha256=row.sha256, position=0))
            capture = capture_of(BytesIO(start or b""))
            values |= {
                name: getattr(capture, name) for name in ("taken_at", "latitude", "longitude")
            }
        if values:
            db.execute(sa.update(_DOCUMENTS).filter_by(id=row.id).values(values))
