from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, lists, timeline
from erosiondesk.office.core import blobs
from erosiondesk.office.core.records import Party
from erosiondesk.office.letters import drafts, kinds, merge, sent
from erosiondesk.office.letters.available import letters_for
from erosiondesk.office.letters.kinds import FEE_SCHEDULE, KINDS
from erosiondesk.office.money import sureties
from erosiondesk.problems import Refused
from erosiondesk.reports.letters import fee_schedule_printout, lay_out
from erosiondesk.reports.output import printout
from tests.letters import draft, lines_of, printed, send, text_of
from tests.money import adopt, pay, post, take
from tests.offices import apply, d, dump, issue, noon, record, set_figures, unpermitted

AWKWARD = '#box[x] & <b>bold</b> {{ number }} $x$ *a* \\ "q" @ref // no'
LONG_NAME = (
    "Zoë-Łucja Ångström de la Fuente y O'Neill Excavating, Grading & Söhne of Wisconsin, L.L.C."
)


@pytest.mark.parametrize("kind", [*KINDS.values(), FEE_SCHEDULE], ids=lambda kind: kind.id)
def test_the_usual_wording_names_only_its_own_fields(kind):
    assert list(merge.problems(kind.usual_wording, kinds.labels(kind))) == []


def test_every_letter_of_the_demo_is_a_tagged_page_that_names_its_case(demo):
    stopped = next(n for n, cells in lists.permits(demo, "V-2027").rows() if cells[-1])
    record(demo, stopped, ev.AppealDecided(on=demo.today))
    record(
        demo, apply(demo), ev.PermitIssued(on=demo.today), ev.Revoked(on=demo.today), because="Test"
    )
    every = (cases.get(demo, case_id) for case_id, _ in lists.permits(demo).rows())
    one_each = {
        kind.id: (case, kind, about) for case in every for kind, about in letters_for(demo, case)
    }
    assert one_each.keys() == KINDS.keys()
    for case, kind, about in one_each.values():
        pdf = printout.pdf(demo.settings, lay_out(drafts.draft(demo, case, kind, about)))
        text = text_of(pdf)
        assert case.details.number in text
        assert ("{{" in text, "None" in text.split(), "Page 1 of" in text) == (
            False,
            False,
            False,
        ), kind.id
        assert b"/StructTreeRoot" in pdf
        assert b"pdfuaid" in pdf


def test_a_lot_with_no_address_a_long_name_and_markup_stay_as_typed(desk):
    case_id = apply(desk, applicant=LONG_NAME, address="", parcels=("0012-034",))
    record(desk, case_id, ev.Disapproved(on=d("5/12"), reasons=AWKWARD))
    text = printed(desk, case_id, "disapproval")
    for said in (
        f"Dear {LONG_NAME},",
        "plan for parcel 0012-034 was disapproved on May 12, 2027",
        AWKWARD,
        "(§ 250-14)",
    ):
        assert said in text


def test_a_letter_that_no_font_has_still_prints(desk):
    assert "Dear Wang" in printed(
        desk, apply(desk, applicant="Wang 王 \U0001f6a7\x07"), "acknowledgement"
    )


def test_the_acknowledgement_gives_the_decision_date_or_what_is_missing(desk):
    assert "decision by June 1, 2027, under § 250-9C(1), (4)" in printed(
        desk, apply(desk), "acknowledgement"
    )
    adopt(desk)
    text = printed(desk, take(desk), "acknowledgement")
    assert ("We still need the fee" in text, "decision by" in text) == (True, False)


def test_the_permit_has_every_condition_of_its_ordinance(grantsburg):
    case_id = apply(grantsburg)
    record(
        grantsburg, case_id, ev.PermitIssued(on=d("5/14"), conditions="Mulch it"), because="Test"
    )
    text = printed(grantsburg, case_id, "permit")
    assert [letter for letter in "abcdefghi" if f"D(3)({letter})" not in text] == []
    assert "Mulch it" in text


def test_a_placard_after_an_extension_shows_the_new_date(desk):
    case_id = issue(desk)
    send(desk, case_id, "placard")
    record(desk, case_id, ev.PermitExtended(on=desk.today, days=30))
    assert "Valid through December 10, 2027" in printed(desk, case_id, "placard")
    [earlier] = sent.of_case(desk, case_id)
    assert "November 10, 2027" in text_of(blobs.read(desk, earlier.sha256))
    assert sent.differences(desk, cases.get(desk, case_id), earlier) == []


def test_the_second_partial_release_shows_the_right_total(desk):
    case_id = issue(desk)
    surety = post(desk, case_id, 10_000)
    for amount in (2500, 4000):
        sureties.release(desk, cases.get(desk, case_id), surety, on=d("6/1"), amount=D(amount))
    second, first = (printed(desk, case_id, "surety_release", which) for which in (0, 1))
    assert "released $4,000.00" in second
    assert "a total of $6,500.00 has been released, and $3,500.00 is still held" in second
    assert "a total of $2,500.00 has been released, and $7,500.00 is still held" in first


def test_a_receipt_lists_every_case_that_it_paid(desk):
    adopt(desk)
    take(desk)
    pay(desk, second := take(desk), 925)
    text = printed(desk, second, "receipt")
    for said in (
        "R-2027-0001",
        "EC-2027-001 Application fee $450.00",
        "Credit on the case $25.00",
        "Total $925.00",
    ):
        assert said in text


def test_notices_carry_their_own_dates_and_sums(grantsburg):
    desk = grantsburg
    set_figures(desk, interest_percent=D(12), interest_per="year", days_to_appeal=10)
    case_id = unpermitted(desk, "2/1")
    record(desk, case_id, ev.StopWorkPosted(on=d("2/1")), ev.NoticeOfIntent(on=d("2/24")))
    record(
        desk,
        case_id,
        ev.VillageWork(on=d("3/1"), amount=D(1000)),
        ev.BillSent(on=d("3/1"), pay_by=d("5/13")),
    )
    intent = printed(desk, case_id, "notice_of_intent")
    for said in (
        "Ch. 538, Enforcement, E",
        "on or after March 1, 2027",
        "to do so is March 6, 2027",
    ):
        assert said in intent
    bill = printed(desk, case_id, "bill")
    assert ("you owe $1,000.00" in bill, "the total will be $1,024.00" in bill) == (True, True)


def test_the_public_fee_schedule(desk):
    adopt(desk)
    text = text_of(
        printout.pdf(
            desk.settings, fee_schedule_printout(desk.settings, desk.settings.fee_schedules[0])
        )
    )
    assert "under § 250-11" in text
    assert "$200.00 plus $0.005 for each sq ft" in text


@pytest.mark.parametrize(
    ("wording", "message"),
    [
        ("Until {{ expirse }}", "no merge field “expirse”. Did you mean “expires”"),
        ("{{ site.__class__ }}", "no merge field “site.__class__”"),
        ("{% for x in y %}", "stray brace"),
        ("Until {{ expires }", "stray brace"),
    ],
)
def test_wording_that_is_not_plain_fields_is_refused(desk, wording, message):
    with pytest.raises(Refused, match=message):
        drafts.save_wording(desk, desk.settings, KINDS["permit"], wording)


def test_a_correction_says_which_letter_it_affects_and_the_letter_stays(desk):
    case_id = issue(desk)
    send(desk, case_id, "permit")
    case = cases.get(desk, case_id)
    entry = case.entries[-1]
    later = replace(entry.event, on=d("5/17"))
    [warning] = sent.affected(desk, case, case.with_correction(entry, later))
    assert "It says “November 10, 2027”, where the record now has “November 13, 2027”" in warning
    assert (
        list(
            sent.affected(
                desk, case, case.with_correction(entry, replace(entry.event, remarks="x"))
            )
        )
        == []
    )
    timeline.correct(desk, case, entry.id, later, "Misread")
    [letter] = sent.of_case(desk, case_id)
    assert "November 10, 2027" in text_of(blobs.read(desk, letter.sha256))
    assert sent.differences(desk, cases.get(desk, case_id), letter)


def test_a_letter_that_cannot_be_delivered_is_not_kept(desk):
    def fail(pdf):
        raise Refused("The printer is off.")

    letter, before = draft(desk, issue(desk), "permit"), dump(desk)
    with pytest.raises(Refused):
        sent.send(desk, letter, b"%PDF", "mailed", desk.today, fail)
    assert dump(desk) == before


def test_a_reminder_goes_once_for_each_last_day(desk):
    case_id = issue(desk)
    desk.clock = noon("10/10")
    assert sent.reminders_due(desk) == []
    desk.clock = noon("10/11")
    batch = [(letter, b"%PDF") for letter in sent.reminders_due(desk)]
    sent.send_reminders(desk, batch, lambda: None)
    assert (len(batch), sent.reminders_due(desk)) == (1, [])
    with pytest.raises(Refused, match="already been sent"):
        sent.send_reminders(desk, batch, lambda: None)
    record(desk, case_id, ev.PermitExtended(on=desk.today, days=20))
    desk.clock = noon("11/1")
    assert "November 30, 2027" in sent.reminders_due(desk)[0].text


@pytest.mark.parametrize("cite", ["(§ 250-10A(3)(a))", "(§ 250-9C)", "Permits D(3)(b)"])
def test_each_numbered_reason_starts_its_own_line_after_a_citation(desk, cite):
    reasons = [f"{n}. The plan lacks item {n}. {cite}" for n in (1, 2, 3)]
    case_id = apply(desk)
    record(desk, case_id, ev.Disapproved(on=d("5/12"), reasons="\n".join(reasons)))
    letter = lay_out(draft(desk, case_id, "disapproval"))
    lines = [line.strip() for line in lines_of(printout.pdf(desk.settings, letter))]
    assert [line for line in lines if "lacks" in line] == reasons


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
    [warning] = sent.reminders_due(desk)
    assert (warning.kind.id, warning.addressee) == ("tax_roll_warning", "Olive Owner")
    assert warning.address == "9 Oak St"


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
