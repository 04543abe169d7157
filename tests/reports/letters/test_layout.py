"""The text and layout of printed letters."""

import re
from decimal import Decimal as D

import pypdfium2
import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, lists
from erosiondesk.office.core import blobs
from erosiondesk.office.enforcement import tax_roll
from erosiondesk.office.letters import drafts, outdated, sent
from erosiondesk.office.letters.available import letters_for
from erosiondesk.office.letters.kinds import KINDS
from erosiondesk.office.money import releases, village_work
from erosiondesk.reports.letters.layout import fee_schedule_printout
from erosiondesk.reports.letters.printing import pdf_of
from erosiondesk.reports.output import printout
from tests.letters import (
    addressed,
    assert_in_order,
    draft,
    lines_of,
    pages_of,
    printed,
    send,
    text_of,
)
from tests.money import adopt, pay, post, take
from tests.offices import apply, d, issue, record, set_figures, unpermitted, void_latest

AWKWARD = '#box[x] & <b>bold</b> {{ number }} $x$ *a* \\ "q" @ref // no'
LONG_NAME = (
    "Zoë-Łucja Ångström de la Fuente y O'Neill Excavating, Grading & Söhne of Wisconsin, L.L.C."
)


def test_every_letter_of_the_demo_is_a_tagged_page_that_names_its_case(demo):
    stopped = next(n for n, cells in lists.permits(demo, "V-2027").rows() if "In force" in cells)
    record(demo, stopped, ev.AppealDecided(on=demo.today))
    record(
        demo, apply(demo), ev.PermitIssued(on=demo.today), ev.Revoked(on=demo.today), because="Test"
    )
    record(demo, mistaken := apply(demo), ev.Approved(on=demo.today), because="Test")
    send(demo, mistaken, "approval")
    void_latest(demo, mistaken)
    every = (cases.get(demo, case_id) for case_id, _ in lists.permits(demo).rows())
    one_each = {
        letter.kind.id: (case, letter) for case in every for letter in letters_for(demo, case)
    }
    certified, *_ = one_each["tax_roll_notice"]
    why = {"on": demo.today, "reason": "Hardship"}
    village_work.write_off(demo, certified, authority="Board", **why)
    tax_roll.correct(demo, cases.get(demo, certified.id), **why)
    corrected = cases.get(demo, certified.id)
    one_each = {x.kind.id: (corrected, x) for x in letters_for(demo, corrected)} | one_each
    most_pages = {"permit": 3, "bill": 2}  # The permit's last page is the permittee's form.
    assert one_each.keys() == {*KINDS, "own_site_meeting"}
    for case, (kind, about, to) in one_each.values():
        pdf = pdf_of(drafts.draft(demo, case, kind, about, to))
        text = text_of(pdf)
        assert case.details.number in text
        assert "{{" not in text, kind.id
        assert "None" not in re.sub("None (held|of it)", "", text).split(), kind.id
        assert not re.search("to be confirmed|Office policy|Enforcement, Tax roll|optional]", text)
        assert len(pages_of(pdf)) <= most_pages.get(kind.id, 1), kind.id
        assert b"/StructTreeRoot" in pdf
        assert b"pdfuaid" in pdf


def test_a_lot_with_no_address_a_long_name_and_markup_stay_as_typed(desk):
    case_id = apply(desk, applicant=LONG_NAME, address="", parcels=("0012-034",))
    record(desk, case_id, ev.Disapproved(on=d("5/12"), reasons=AWKWARD))
    text = printed(desk, case_id, "disapproval")
    for expected in (
        f"Dear {LONG_NAME},",
        "plan for parcel 0012-034 was disapproved on May 12, 2027",
        AWKWARD,
        "(§ 250-14)",
    ):
        assert expected in text


def test_a_word_bullet_and_a_character_that_no_font_has_keep_the_pdf_accessible(desk):
    case_id = apply(desk, applicant="Wang \U000f0001\x07")
    record(desk, case_id, ev.Disapproved(on=d("5/12"), reasons="\uf0b7\tNo fence\n\uf0b7\tNo pond"))
    pdf = pdf_of(draft(desk, case_id, "disapproval"))
    assert_in_order(text_of(pdf), "Dear Wang [U+F0001]", "• No fence • No pond")
    assert b"pdfuaid" in pdf


def test_a_very_long_word_stays_on_the_page(desk):
    case_id = apply(desk)
    record(desk, case_id, ev.Disapproved(on=d("5/12"), reasons="Q" * 400))
    assert printed(desk, case_id, "disapproval").count("Q") == 400


def test_a_draft_is_marked_and_a_signature_is_never_alone_on_a_page(desk):
    letter = draft(desk, issue(desk), "approval")
    assert "NOT SENT" in text_of(pdf_of(letter, is_draft=True))
    for count in range(14, 22):
        pdf = pdf_of(replace(letter, text="A line.\n\n" * count + "The last line."))
        assert_in_order(pages_of(pdf)[-1], "The last line.", "Sincerely,")


def test_the_address_is_where_an_envelopes_window_is(desk):
    pdf = pdf_of(addressed(draft(desk, issue(desk), "approval")))
    with pypdfium2.PdfDocument(pdf) as document:
        window = 0.875 * 72, (11 - 3.1) * 72, 4.5 * 72, (11 - 2) * 72
        seen = document[0].get_textpage().get_text_bounded(*window)
    assert seen.splitlines() == ["Ann Able", "1 Test Rd"]


def test_the_acknowledgment_gives_the_decision_date_or_what_is_missing(desk):
    assert "decision by June 1, 2027, under § 250-9C(1), (4)" in printed(
        desk, apply(desk), "acknowledgement"
    )
    adopt(desk)
    text = printed(desk, take(desk), "acknowledgement")
    assert "We still need the fee" in text
    assert "decision by" not in text


def test_the_permit_has_every_condition_of_its_ordinance(grantsburg):
    case_id = apply(grantsburg)
    record(
        grantsburg, case_id, ev.PermitIssued(on=d("5/14"), conditions="Mulch it"), because="Test"
    )
    text = printed(grantsburg, case_id, "permit")
    assert [letter for letter in "abcdefghi" if f"D(3)({letter})" not in text] == []
    assert "Mulch it" in text
    assert_in_order(text, "Page 1 of", "11. Mulch it", "For the village:")


def test_a_placard_after_an_extension_shows_the_new_date(desk):
    case_id = issue(desk)
    send(desk, case_id, "placard")
    record(desk, case_id, ev.PermitExtended(on=desk.today, days=30))
    assert "Valid through December 10, 2027" in printed(desk, case_id, "placard")
    [earlier] = sent.of_case(desk, case_id)
    assert "November 10, 2027" in text_of(blobs.read(desk, earlier.sha256))
    assert outdated.differences(desk, cases.get(desk, case_id), earlier) == []


def test_the_second_partial_release_shows_the_right_total(desk):
    case_id = issue(desk)
    surety = post(desk, case_id, 10_000)
    for amount in (2500, 4000):
        releases.release(desk, cases.get(desk, case_id), surety, on=d("6/1"), amount=D(amount))
    second, first = (printed(desk, case_id, "surety_release", which) for which in (0, 1))
    assert "released $4,000.00" in second
    assert (
        "$6,500.00 of it has been released for this permit, and $3,500.00 of it is still held"
        in second
    )
    assert (
        "$2,500.00 of it has been released for this permit, and $7,500.00 of it is still held"
        in first
    )


def test_a_receipt_lists_every_case_that_it_paid(desk):
    adopt(desk)
    take(desk)
    second = take(desk)
    pay(desk, second, 925)
    text = printed(desk, second, "receipt")
    for expected in (
        "R-2027-0001",
        "EC-2027-001 · 1 Elm St Application fee $450.00",
        "Credit on the case $25.00",
        "Total $925.00",
    ):
        assert expected in text


def test_notices_carry_their_own_dates_and_sums(grantsburg):
    desk = grantsburg
    set_figures(desk, interest_percent=D(12), interest_per="year", days_to_appeal=10)
    case_id = unpermitted(desk, "2/1")
    record(
        desk,
        case_id,
        ev.StopWorkPosted(on=d("2/1")),
        ev.NoticeOfIntent(on=d("2/24"), served="mailed"),
    )
    record(
        desk,
        case_id,
        ev.VillageWork(on=d("3/1"), amount=D(1000)),
        ev.BillSent(on=d("3/1"), pay_by=d("5/13")),
    )
    intent = printed(desk, case_id, "notice_of_intent")
    for expected in (
        "Ch. 538, Enforcement, E",
        "on or after March 1, 2027",
        "to do so is March 6, 2027",
    ):
        assert expected in intent
    bill = printed(desk, case_id, "bill")
    assert "you owe $1,000.00" in bill
    assert "the total will be $1,024.00" in bill


def test_the_public_fee_schedule(desk):
    adopt(desk)
    text = text_of(
        printout.pdf(
            desk.settings, fee_schedule_printout(desk.settings, desk.settings.fee_schedules[0])
        )
    )
    assert "under § 250-11" in text
    assert "$200.00 plus $0.005 for each sq ft" in text


@pytest.mark.parametrize("cite", ["(§ 250-10A(3)(a))", "(§ 250-9C)", "Permits D(3)(b)"])
def test_each_numbered_reason_starts_its_own_line_after_a_citation(desk, cite):
    reasons = [f"{n}. The plan lacks item {n}. {cite}" for n in (1, 2, 3)]
    case_id = apply(desk)
    record(desk, case_id, ev.Disapproved(on=d("5/12"), reasons="\n".join(reasons)))
    lines = [line.strip() for line in lines_of(pdf_of(draft(desk, case_id, "disapproval")))]
    assert [line for line in lines if "lacks" in line] == reasons
