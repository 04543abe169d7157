from decimal import Decimal as D

import pytest
from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.backups import audit_trail
from erosiondesk.office.backups.verifying import find_problems
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.core import parties
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.core.records import Party
from erosiondesk.office.letters import outdated, sent
from erosiondesk.office.money import corrections, fees, receipts, sureties
from erosiondesk.office.people import editing, merging, names, overview
from erosiondesk.office.people.editing import Contact
from erosiondesk.problems import Refused
from erosiondesk.reports import party_statement
from tests.letters import draft, mail, send, text_of
from tests.money import adopt, pay, post, refund, take
from tests.offices import apply, d, issue, record, set_figures, unpermitted


def party(desk, name):
    [found] = parties.named(desk, name)
    return found


def listed(desk):
    return [cells[0] for _, cells in overview.people(desk).rows()]


def page(desk, name):
    return overview.of(desk, party(desk, name).id)


def amounts(matters):
    return [(matter.what, matter.amount) for matter in matters]


@pytest.mark.parametrize(
    ("typed", "is_near"),
    [
        ("Andersen Homes", True),
        ("Anderson Homes, Inc.", True),
        ("Homes Anderson", True),
        ("Anderson", True),
        ("AndersonHomes", True),
        ("Peterson Homes", False),
        ("Anderson Paving", False),
        ("LLC", False),
    ],
)
def test_near_matches(desk, typed, is_near):
    editing.add(desk, Party("Anderson Homes LLC"))
    assert bool(names.similar(desk, typed)) is is_near


def test_a_renamed_party_keeps_its_cases_letters_and_old_name(desk):
    case_id = issue(desk)
    send(desk, case_id, "permit")
    editing.edit(desk, party(desk, "Ann Able"), Party("Ann Baker"))
    case = cases.get(desk, case_id)
    [letter] = sent.of_case(desk, case_id)
    assert (case.permittee, letter.addressee) == ("Ann Baker", "Ann Able")
    assert outdated.differences(desk, case, letter) == []
    assert cases.get(desk, apply(desk, applicant="ann able")).permittee == "Ann Baker"
    editing.edit(desk, party(desk, "Ann Baker"), Party("Ann Able"))
    assert listed(desk) == ["Ann Able"]
    assert find_problems(desk) == []


def test_two_parties_share_a_name_and_stay_two(desk):
    senior = editing.add(desk, Party("John Smith", address="1 Old Rd"))
    with pytest.raises(editing.NameInUse):
        editing.add(desk, Party("john smith"))
    junior = editing.add(desk, Party("John Smith", address="2 New Rd"), confirmed=True)
    with pytest.raises(Refused, match="2 parties on file are named John Smith"):
        apply(desk, applicant="John Smith")
    case_id = apply(
        desk, parties={"applicant": Party("John Smith", address="2 New Rd."), "owner": senior}
    )
    assert cases.get(desk, case_id).parties == {"applicant": junior, "owner": senior}

    provision = desk.rules.pack.provision[0].id
    for each in (senior, junior):
        record(
            desk, case_id, ev.Violation(on=d("6/9"), provision=provision, responsible=each.identity)
        )
    notice = ev.NoticeOfViolation(on=d("6/10"), to=senior.identity, also_to=(junior.identity,))
    record(desk, case_id, notice)
    copies = [draft(desk, case_id, "notice_of_violation", n) for n in range(2)]
    assert [copy.recipients[0].address for copy in copies] == ["1 Old Rd", "2 New Rd"]
    assert [len(overview.of(desk, each.id).violations) for each in (senior, junior)] == [1, 1]
    assert find_problems(desk) == []


def test_contact_details_are_completed_in_any_role_but_never_replaced(desk):
    apply(desk, parties={"maintenance": Party("Max", phone="555-0101")})
    apply(desk, parties={"contractor": Party("Max", phone="555-0999", email="max@example.com")})
    assert party(desk, "Max").reach == ["555-0101", "max@example.com"]


@pytest.fixture
def twice(desk):
    """Ann Able has a paid case with a bond. Anne Able has a violation, and the only address."""
    adopt(desk)
    paid = take(desk)
    pay(desk, paid, 475)
    post(desk, paid, 5000)
    mail(draft(desk, paid, "receipt"), delivery="handed")
    violating = unpermitted(desk, "6/1", owner="Anne Able")
    parties.complete(desk, Party("Anne Able", address="9 Oak St"))
    return paid, violating


def test_a_merge_moves_everything_and_its_undo_moves_it_back(desk, twice):
    paid, _ = twice
    duplicate, kept = party(desk, "Ann Able"), party(desk, "Anne Able")
    editing.save_contact(desk, duplicate, None, Contact("Fran"))
    editing.add_note(desk, duplicate, "Asked about the bond")
    preview = merging.preview(desk, duplicate, kept)
    assert preview.follows == ["1 case", "1 receipt", "1 surety", "1 contact", "1 note"]

    merging.merge(desk, duplicate, kept)
    found = page(desk, "Ann Able")
    assert (found.party, found.cases.count(), listed(desk)) == (kept, 2, ["Anne Able"])
    assert amounts(found.held) == [("Letter of credit", 5000), ("Credit", 25)]
    assert (len(found.violations), len(found.letters)) == (1, 1)
    assert (len(editing.notes_of(desk, kept)), len(editing.contacts_of(desk, kept))) == (1, 1)
    case = cases.get(desk, paid)
    assert [each.payer for each in receipts.of_case(desk, case).values()] == ["Anne Able"]
    [letter] = sent.of_case(desk, paid)
    assert (letter.addressee, outdated.differences(desk, case, letter)) == ("Ann Able", [])
    assert audit_trail.history(desk, paid)[0].action == merging.MERGE

    # An edit that leaves the party alone does not tie the case to the kept one.
    cases.edit(desk, case, replace(case.details, name="Pond"))
    [held] = sureties.of_case(desk, case)
    sureties.edit(desk, held.surety, replace(held.surety, kept_at="The vault"))
    later = apply(desk, applicant="Ann Able")
    merging.undo(desk, duplicate, kept)
    assert [cases.get(desk, each).permittee for each in (paid, later)] == ["Ann Able", "Anne Able"]
    assert overview.total(page(desk, "Ann Able").held) == 5025
    assert page(desk, "Anne Able").held == []
    assert find_problems(desk) == []


def test_undoing_a_merge_takes_back_the_details_that_it_copied(desk, twice):
    duplicate, kept = party(desk, "Anne Able"), party(desk, "Ann Able")
    merging.merge(desk, duplicate, kept)
    assert party(desk, "Ann Able").address == "9 Oak St"
    with pytest.raises(StaleForm):
        merging.merge(desk, duplicate, kept)
    merging.undo(desk, duplicate, party(desk, "Ann Able"))
    assert (party(desk, "Ann Able"), party(desk, "Anne Able")) == (kept, duplicate)


def test_merges_made_one_upon_another_come_apart_in_turn(desk):
    ids = [apply(desk, applicant=name) for name in "ABC"]
    a, b, c = (party(desk, name) for name in "ABC")

    def holders():
        return "".join(cases.get(desk, each).permittee for each in ids)

    merging.merge(desk, a, b)
    merging.merge(desk, b, c)
    assert (holders(), merging.merged_into(desk, c)) == ("CCC", [b])
    merging.undo(desk, b, c)
    assert holders() == "BBC"
    merging.undo(desk, a, b)
    assert (holders(), find_problems(desk)) == ("ABC", [])


def test_a_merge_previews_that_two_violators_become_one(desk):
    set_figures(desk, forfeiture_min=D(50), forfeiture_max=D(500), forfeiture_per="day")
    case_id = unpermitted(desk, "6/1", owner="Olive Owner")
    provision = desk.rules.pack.provision[0].id
    record(desk, case_id, ev.Violation(on=d("6/1"), provision=provision, responsible="O. Owner"))
    duplicate, kept = party(desk, "O. Owner"), party(desk, "Olive Owner")

    def offense_days():
        return cases.get(desk, case_id).assessment.result.forfeitures(desk.today).exposure().days

    assert offense_days() == 20  # June 1 through 10, for each
    assert any(
        "20" in line and "10" in line
        for line in merging.preview(desk, duplicate, kept).consequences
    )
    merging.merge(desk, duplicate, kept)
    assert offense_days() == 10
    case = cases.get(desk, case_id)
    entry = case.entries[-1]
    timeline.correct(desk, case, entry.id, replace(entry.event, evidence="Mud"), "Left out")
    merging.undo(desk, duplicate, kept)
    assert offense_days() == 20


def test_only_a_party_that_nothing_uses_can_be_removed(desk, twice):
    with pytest.raises(Refused, match=r"named on a case.*a surety"):
        editing.remove(desk, party(desk, "Ann Able"))
    unused = editing.edit(desk, editing.add(desk, Party("Typo")), Party("Tpyo"))
    editing.add_note(desk, unused, "Wrong number")
    editing.remove(desk, unused)
    assert listed(desk) == ["Ann Able", "Anne Able"]
    assert (parties.named(desk, "Typo"), find_problems(desk)) == ([], [])


def test_the_page_sums_fees_work_and_forfeitures(desk):
    set_figures(desk, interest_percent=D("36.5"), interest_per="year")
    adopt(desk)
    case_id = take(desk)
    provision = desk.rules.pack.provision[0].id
    record(
        desk,
        case_id,
        ev.Violation(on=d("5/20"), through=d("5/21"), provision=provision, responsible="Ann Able"),
        ev.Citation(on=d("5/24"), to="Ann Able"),
        ev.Judgment(on=d("5/28"), defendant="Ann Able", forfeiture=D(200)),
        ev.VillageWork(on=d("5/31"), amount=D(1000)),
        ev.BillSent(on=d("6/1"), pay_by=d("7/1"), to="Ann Able", also_to=("Olive Owner",)),
        because="It happened",
    )
    editing.add_note(desk, party(desk, "Ann Able"), "Sounded evasive")
    found = page(desk, "Ann Able")
    # Ten days at 36.5% a year on $1,000 is $10.
    assert [each.amount for each in found.owes] == [450, 1010, 200]
    assert found.violations == []
    assert amounts(page(desk, "Olive Owner").owes) == [
        ("Village work and interest, one debt shared with Ann Able", 1010)
    ]
    text = text_of(party_statement.as_pdf(desk, found.party.id))
    assert "Owed to the village $1,660.00" in text
    assert "evasive" not in text


def test_an_old_spelling_in_a_log_is_no_difference(desk, import_csv):
    log = "Permit,Applicant,Issued\nOLD-1,Andersen Homes,5/1/2026\n"
    import_csv("permits", log)
    merging.merge(desk, party(desk, "Andersen Homes"), editing.add(desk, Party("Anderson Homes")))
    import_csv("permits", log + "OLD-2,Andersen Homes,5/2/2026\n")
    assert listed(desk) == ["Anderson Homes"]
    assert page(desk, "Anderson Homes").cases.count() == 2


def test_a_returned_check_is_owed_by_whoever_wrote_it(desk):
    adopt(desk)
    case_id = take(desk)
    check = pay(desk, case_id, 550)
    refund(desk, case_id, d("5/6"))
    fees.charge_by_hand(desk, cases.get(desk, case_id), "other", d("5/7"), D(20), "Copies", "")
    pay(desk, case_id, 20, on="5/7", payer="Cal Cole", method="cash")
    corrections.bounce(desk, cases.get(desk, case_id), check, on=d("5/9"))
    assert amounts(page(desk, "Cal Cole").owes) == []
    assert (
        overview.total(page(desk, "Ann Able").owes) == 550 + 30
    )  # with the fee for a returned check
