"""The demo's subdivision, and the builder who was put on file twice."""

from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from functools import partial

from erosiondesk.law import events as ev
from erosiondesk.law.site import Site
from erosiondesk.office.cases import applications, parcels
from erosiondesk.office.cases.applications import Application
from erosiondesk.office.core import parties
from erosiondesk.office.core.derived import derived_rows
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import Case, CaseDetails, Party
from erosiondesk.office.demo.people import BUILDERS
from erosiondesk.office.demo.script import DemoCase, DemoScript
from erosiondesk.office.lots import lots, new_lots
from erosiondesk.office.lots.lots import LotSummary
from erosiondesk.office.money import sureties
from erosiondesk.office.people import editing, merging
from erosiondesk.progress import no_progress

NAME = "Whimsy Woods"
STREET = "Whimsy Way"
#: The county lists more parcels than the demo makes into lots, so that Add lots can be tried.
PARCELS = 12
DEVELOPER = Party(
    "Storybook Land Co.",
    "Sam Storybook",
    "PO Box 60, Sample Creek, WI",
    "555-0160",
    "sam@example.com",
)
_LOTS = 8
_BUILDER = BUILDERS[1].name
_MISSPELLED = "Placeholdr Homes"


def write(script: DemoScript, at_work: Callable[[DemoCase], object]) -> None:
    """`at_work` starts work on a case, and keeps its inspections up to date."""
    details = CaseDetails(
        name=NAME,
        description="Subdivision streets and lots",
        parcels=("000-05-20-015-000",),
        site=Site(Decimal(6 * 43_560), plat=True),
        parties=dict.fromkeys(("applicant", "owner"), DEVELOPER),
    )
    paid = Application(script.days_ago(105), has_plan=True, fee="check", check_number="6021")
    whole = DemoCase(script, details, paid)
    whole.record(ev.Approved(on=whole.after(9)))
    whole.do(whole.after(1), _post_surety)
    whole.record(ev.PermitIssued(on=whole.after(1)))
    at_work(whole)
    whole.do(whole.after(1), _add_lots)
    whole.do(whole.after(1), _share_surety)

    def on_lots(days: int, numbers: slice, event_on: Callable[..., ev.Event]) -> None:
        event = event_on(on=whole.after(days))
        whole.do(
            event.on,
            lambda desk, case: lots.record_on_each(desk, _lots(desk, case)[numbers], event),
        )

    on_lots(3, slice(0, 3), partial(ev.Transferred, new_owner=_BUILDER))
    on_lots(6, slice(0, 2), ev.WorkStarted)
    on_lots(10, slice(3, 4), partial(ev.Transferred, new_owner=_MISSPELLED))
    whole.do(whole.after(12), _merge_the_builder)
    on_lots(20, slice(0, 1), partial(ev.FinalStabilization, cover_percent=Decimal(85)))
    whole.do(script.business_days_ago(2), _apply_for_lot_four)
    whole.do(script.business_days_ago(1), _note_a_call)


def _lots(desk: Desk, case: Case) -> list[LotSummary]:
    """The whole demo is one change, so the lots' derived rows are not written yet."""
    with desk.read() as db:
        derived_rows.rewrite(db, desk.rules, [case.id], no_progress)
    return lots.of_development(desk, case.id)


def _post_surety(desk: Desk, case: Case) -> None:
    surety = sureties.Surety(
        type="letter_of_credit",
        issuer="First Fictional Bank",
        number="LC-7700",
        depositor=DEVELOPER.name,
        kept_at="In the vault",
    )
    term = sureties.SuretyTerm(desk.today + timedelta(400))
    sureties.post(desk, case, surety, term, on=desk.today, amount=Decimal(40_000))


def _add_lots(desk: Desk, case: Case) -> None:
    labels = new_lots.labels_in(f"1-{_LOTS}")
    new = new_lots.paired(labels, parcels.matching(desk, STREET, _LOTS))
    shared = new_lots.Shared(on=desk.today, description="New house", disturbed_sq_ft=Decimal(9000))
    new_lots.add(desk, case, new, shared)


def _share_surety(desk: Desk, case: Case) -> None:
    [held] = sureties.of_case(desk, case)
    lots.share_out(desk, held, _lots(desk, case)[1:4], on=desk.today, amount=Decimal(2500))


def _on_file(desk: Desk, name: str) -> Party:
    [party] = parties.named(desk, name)
    return party


def _merge_the_builder(desk: Desk, case: Case) -> None:
    builder = _on_file(desk, _BUILDER)
    merging.merge(desk, _on_file(desk, _lots(desk, case)[3].owner), builder)
    foreman = editing.Contact("Frankie Foreman", "Site foreman", "555-0161")
    editing.save_contact(desk, builder, None, foreman)


def _apply_for_lot_four(desk: Desk, case: Case) -> None:
    applications.receive(desk, _lots(desk, case)[3].id, Application(desk.today, has_plan=True))


def _note_a_call(desk: Desk, case: Case) -> None:
    note = "Frankie asked what Lot 4 still needs. I said only the fee."
    editing.add_note(desk, _on_file(desk, _BUILDER), note)
