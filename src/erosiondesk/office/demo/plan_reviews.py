"""The demo's plans and their reviews."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from email.message import EmailMessage
from email.utils import format_datetime, formataddr

from msgspec.structs import replace

from erosiondesk.bundled import RESOURCES
from erosiondesk.law.review.checklist import Marking, Pin, PlanRevision
from erosiondesk.law.review.plan_checks import PLAN_CHECKS, PlanFigures
from erosiondesk.law.review.soil_loss import Period, Worksheet
from erosiondesk.office.cases import reviews
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case
from erosiondesk.office.demo import people
from erosiondesk.office.demo.script import DemoCase
from erosiondesk.office.documents import documents, scales
from erosiondesk.office.inbox import filing
from erosiondesk.scratch import scratch_folder

_TITLE = "Erosion control plan"
_GOOD_FIGURES = PlanFigures(
    load_without=Decimal(21),
    load_with=Decimal("3.6"),
    scale_ft=Decimal(100),
    contour_ft=Decimal(2),
    margin_ft=Decimal(200),
    fence_slope_percent=Decimal(4),
    fence_spacing_ft=Decimal(60),
)


def attach_plan(demo_case: DemoCase, day: date, *, is_revised: bool = False) -> None:
    """Make the plan the latest round's, with its scale. A revision has come by e-mail."""

    def action(desk: Desk, case: Case) -> None:
        if not is_revised:
            documents.attach(desk, case.id, [RESOURCES / "demo" / "site-plan.pdf"], caption=_TITLE)
        document = documents.of_case(desk, case.id)[-1]
        scales.save(desk, document, 0, Decimal(100))
        plan = PlanRevision(
            title=_TITLE,
            revision="1" if is_revised else "",
            dated=day - timedelta(3),
            document_id=document.id,
        )
        reviews.name_plan(desk, case.id, reviews.rounds(desk, case)[-1], plan)

    demo_case.do(day, action)


def review(demo_case: DemoCase, day: date, how_many: int, unmet: Mapping[int, str]) -> None:
    """Mark the first `how_many` checklist items as met, except those in `unmet`.

    `unmet` maps an item's index to the reviewer's comment, which is pinned on the stockpile.
    """

    def action(desk: Desk, case: Case) -> None:
        current = reviews.rounds(desk, case)[-1]
        assert current.revision
        for index, item in enumerate(current.items[:how_many]):
            marking = Marking("met")
            if index in unmet and (plan := current.revision.document_id):
                pin = Pin(
                    number=0,
                    document_id=plan,
                    page=0,
                    x=228,
                    y=312,
                    sheet="1",
                    comment=unmet[index],
                )
                marking = Marking("not_met", pins=(pin,))
            elif check := PLAN_CHECKS.get(item.requirement.check):
                figures = PlanFigures(**{n: getattr(_GOOD_FIGURES, n) for n in check.fields})
                sheet = _worksheet(day + timedelta(45)) if check.has_worksheet else None
                marking = Marking("met", figures=replace(figures, worksheet=sheet))
            reviews.mark(desk, case.id, current.key, item, marking)

    demo_case.do(day, action, people.INSPECTOR)


def _worksheet(start: date) -> Worksheet:
    """Made-up factors. The plan's own LS is too low, which the worksheet points out."""
    seeded, stable = start + timedelta(60), start + timedelta(120)
    grading = Period(
        activity="Bare, with a basin",
        start=start,
        end=seeded,
        share_of_r=Decimal("0.35"),
        c=Decimal(1),
        efficiency=Decimal("0.8"),
    )
    mulch = Period(
        activity="Seed and mulch",
        start=seeded,
        end=stable,
        share_of_r=Decimal("0.25"),
        c=Decimal("0.1"),
    )
    return Worksheet(
        equation="rusle",
        r=Decimal(130),
        k=Decimal("0.32"),
        slope_percent=Decimal(8),
        length_ft=Decimal(200),
        periods=(grading, mulch),
        stated_ls=Decimal("1.2"),
        work_starts=start,
        work_ends=stable,
    )


def email_the_revision(demo_case: DemoCase, day: date) -> None:
    """File the applicant's e-mail that brought the revised plan."""

    def action(desk: Desk, case: Case) -> None:
        applicant = case.parties["applicant"]
        mail = EmailMessage()
        mail["From"] = formataddr((applicant.name, applicant.email))
        mail["Subject"] = f"RE: Request for information: {case.plain_title}"
        mail["Date"] = format_datetime(datetime.combine(day, time(7, 40)))
        mail.set_content("The revised plan is attached. We moved the stockpile uphill.")
        plan = (RESOURCES / "demo" / "site-plan-revised.pdf").read_bytes()
        mail.add_attachment(plan, "application", "pdf", filename="site-plan-revised.pdf")
        with scratch_folder() as folder:
            (folder / "Revised plan.eml").write_bytes(bytes(mail))
            filing.file(desk, case.id, filing.read([folder / "Revised plan.eml"]))

    demo_case.do(day, action)
