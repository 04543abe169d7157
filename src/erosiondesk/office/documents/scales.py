"""The scale of each plan sheet, in feet to the inch, as a reviewer set it."""

from decimal import Decimal

from sqlalchemy import delete, insert, select

from erosiondesk import formatting
from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.documents.documents import Document
from erosiondesk.problems import Refused
from erosiondesk.store.tables import sheet_scales

SPEC = FieldSpec(
    "Scale", FieldType.SCALE, "1\"=40'", required=True, minimum=Decimal("0.01"), maximum=100_000
)


def of_case(desk: Desk, case_id: int) -> dict[tuple[int, int], Decimal]:
    """The scales that are set, by document id and page."""
    with desk.read() as db:
        rows = db.execute(select(sheet_scales).filter_by(case_id=case_id))
        return {(row.document_id, row.page): Decimal(row.feet_per_inch) for row in rows}


def save(desk: Desk, document: Document, page: int, feet_per_inch: Decimal) -> None:
    if problem := SPEC.problem("scale", feet_per_inch):
        raise Refused(problem)
    with desk.change("Set the scale of a sheet") as change:
        old = of_case(desk, document.case_id).get((document.id, page))
        key = {"document_id": document.id, "page": page, "case_id": document.case_id}
        change.db.execute(delete(sheet_scales).filter_by(**key))
        change.db.execute(insert(sheet_scales), key | {"feet_per_inch": str(feet_per_inch)})
        sheet = {"Sheet": formatting.dotted(document.name, f"Page {page + 1}")}
        before, after = (sheet | {SPEC.label: SPEC.format(each)} for each in (old, feet_per_inch))
        change.audit(document.case_id, before, after)
