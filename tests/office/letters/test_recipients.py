"""Who each letter is addressed to."""

from decimal import Decimal as D

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core.records import Party
from erosiondesk.office.letters import outbox
from tests.letters import draft
from tests.offices import apply, d, issue, record


def test_the_tax_roll_warning_goes_to_the_owner_whoever_was_billed(grantsburg):
    desk = grantsburg
    parties = {"applicant": Party("Bob Builder"), "owner": Party("Olive Owner", address="9 Oak St")}
    case_id = apply(desk, "1/4", parties=parties)
    record(
        desk,
        case_id,
        ev.Violation(on=d("2/1"), provision="x", responsible="Bob Builder"),
        ev.VillageWork(on=d("3/1"), amount=D(1000)),
        ev.BillSent(on=d("3/1"), pay_by=d("5/13"), to="Bob Builder"),
        because="Test",
    )
    assert draft(desk, case_id, "bill").addressee == "Bob Builder"
    [warning] = (each for each in outbox.waiting(desk) if each.kind.reminder)
    assert (warning.kind.id, warning.addressee) == ("tax_roll_warning", "Olive Owner")
    assert warning.recipients[0].address == "9 Oak St"


def test_after_a_transfer_letters_go_to_the_buyer_until_it_is_voided(desk):
    case_id = issue(desk, parties={"applicant": Party("Sam Seller"), "owner": Party("Sam Seller")})
    record(
        desk,
        case_id,
        ev.Transferred(on=d("6/1"), new_owner="Bea Buyer"),
        ev.PermitExtended(on=d("6/2"), days=30),
    )

    def addressees():
        return {draft(desk, case_id, kind).addressee for kind in ("extension", "expiry_reminder")}

    assert addressees() == {"Bea Buyer"}
    case = cases.get(desk, case_id)
    transfer = next(entry for entry in case.entries if isinstance(entry.event, ev.Transferred))
    timeline.void(desk, case, transfer.id, "The sale fell through")
    assert addressees() == {"Sam Seller"}
