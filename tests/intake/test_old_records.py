"""Violations, sureties and parcels; and what every import shares."""

import json
from decimal import Decimal

import openpyxl
import pytest

from erosiondesk.cli.main import main
from erosiondesk.law import events as ev
from erosiondesk.law.explain.ladder import stage
from erosiondesk.law.money.account import account_of, effect_of
from erosiondesk.office.cases import cases, parcels, timeline
from erosiondesk.office.core import parties
from erosiondesk.office.imports import undoing
from erosiondesk.problems import Refused
from erosiondesk.spreadsheets import importing
from erosiondesk.spreadsheets.kinds import likeliest
from erosiondesk.spreadsheets.sheets import read_sheets
from tests.imports import imported, job_for
from tests.offices import assert_derived_rows_are_fresh, d, due, dump, issue, record, summary_of

PERMITS = "Permit No,Applicant,Issued\nA-1,Ann Able,5/14/2027\nA-2,Bo Baker,5/20/2027\n"
VIOLATIONS = """\
violation_id,inspection_id,category_code,violation_date,violation_date_closed,violation_type
1,70,Mud,2027-05-01 00:00:00,2027-05-04 00:00:00,Tracking
2,70,Mud,2027-06-01 00:00:00,,No fence
3,71,Dust,2012-01-03 00:00:00,,Dust
"""
SURETIES = """\
Permit #,Type,Bond No,Issuer,Principal,Amount,Date Received,Expiration
A-1,Performance bond,0042,Example Surety,Ann Able,"$5,000.00",5/13/2027,5/13/2028
A-2,Cash,,,Bo Baker,1200,5/19/2027,
A-2,IOU,,,Bo Baker,50,5/19/2027,
Total,,,,,6250,,
"""
PARCELS = """\
PARCELID,TAXPARCELID,OWNERNME1,OWNERNME2,PSTLADRESS,SITEADRESS,GISACRES
012-345,T9,Zoë Young,Al Young,"PO Box 1, Nowhere, WI",4 Mill Street,0.3
ROW,,,,,,2.9
ROW,,,,,,1.1
1.57707E+11,,Lost,,,,1
"""
FILES = {"permits": PERMITS, "violations": VIOLATIONS, "sureties": SURETIES, "parcels": PARCELS}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "old.csv").write_text(text, encoding="utf-8")
        return path

    return save


@pytest.fixture
def bring_in(desk, saved):
    return lambda kind, text=None, **more: imported(desk, kind, saved(text or FILES[kind]), **more)


def exposure(desk, number):
    return cases.by_number(desk, number).assessment.result.forfeitures(desk.today).exposure()


def undo_last(desk):
    undoing.undo(desk, next(i.id for i in undoing.past_imports(desk) if not i.is_undone))


@pytest.mark.parametrize("kind", FILES)
def test_each_kind_is_recognized_and_a_repeat_adds_nothing(desk, bring_in, saved, kind):
    assert likeliest(read_sheets(saved(FILES[kind]))).id == kind
    first, before = bring_in(kind), dump(desk)
    again = bring_in(kind)
    assert (again.added, len(again.unchanged), again.rejected) == (
        [],
        len(first.added),
        first.rejected,
    )
    assert dump(desk) == before
    assert_derived_rows_are_fresh(desk)


@pytest.mark.parametrize("kind", FILES)
def test_an_undone_import_can_be_made_again(desk, bring_in, kind):
    added = len(bring_in(kind).added)
    undo_last(desk)
    left = dump(desk)
    assert left["case_rows"] == left["parcel_facts"] == left["violation_rows"] == []
    assert sum(row.held for row in left["ledger"]) == 0
    assert len(bring_in(kind).added) == added
    assert_derived_rows_are_fresh(desk)


@pytest.mark.parametrize("kind", FILES)
def test_a_cancelled_import_leaves_nothing(desk, saved, kind):
    def cancel(done, total):
        raise InterruptedError

    job, before = job_for(desk, kind, saved(FILES[kind])), dump(desk)
    with pytest.raises(InterruptedError):
        importing.run_import(desk, job, job.read(desk), cancel)
    assert dump(desk) == before


def test_an_old_violation_counts_nothing_until_it_is_confirmed(desk, bring_in):
    assert len(bring_in("violations").added) == 3
    case = cases.by_number(desk, "V-OLD-70")
    assert (exposure(desk, "V-OLD-70").days, due(desk)) == (0, {})
    assert stage(case.assessment, desk.today) == "To confirm"
    assert "category_code: Mud" in case.events[0].remarks
    record(desk, case.id, ev.ViolationConfirmed(on=d("6/10"), provision="No fence"))
    found = exposure(desk, "V-OLD-70")  # June 1 through 10, at $500 to $1,000 (§ 250-13F)
    assert (found.days, found.least, found.most) == (10, 5000, 10_000)
    assert exposure(desk, "V-OLD-71").days == 0


def test_correcting_an_old_violation_does_not_confirm_it(desk, bring_in):
    bring_in("violations")
    case = cases.by_number(desk, "V-OLD-71")
    timeline.correct(
        desk, case, case.entries[0].id, ev.Violation(on=d("6/1"), provision="Dust"), "Typo"
    )
    assert exposure(desk, "V-OLD-71").days == 0
    assert len(bring_in("violations").unchanged) == 3


def test_a_changed_violation_or_surety_is_shown(bring_in):
    bring_in("violations"), bring_in("sureties")
    [note] = bring_in("violations", VIOLATIONS.replace("05-04", "05-09")).rejected
    assert "Last day is Sun, May 9, 2027 in the row but Tue, May 4, 2027 on file" in note.reason
    note, _ = bring_in("sureties", SURETIES.replace(",1200,", ",1300,")).rejected
    assert "Amount is $1,300.00 in the row but $1,200.00 on file" in note.reason


def test_old_sureties_are_held_but_are_no_receipt(desk, bring_in):
    bring_in("permits")
    account = bring_in("sureties")
    assert [(n.row, "not a bond" in n.reason) for n in account.rejected] == [(4, True)]
    assert [n.row for n in account.set_aside] == [5]
    [bond], [cash] = (cases.by_number(desk, n).ledger for n in ("A-1", "A-2"))
    assert (bond.description, bond.amount, bond.expires) == ("Bond 0042", 5000, d("5/13/28"))
    assert (effect_of(cash).held, effect_of(cash).cash) == (1200, 0)


def test_permits_fill_in_the_cases_that_their_sureties_opened_and_both_can_be_undone(
    desk, bring_in
):
    bring_in("sureties")
    assert len(bring_in("permits").added) == 2
    case = cases.by_number(desk, "A-1")
    assert (summary_of(desk, case.id).issued, account_of(case.ledger).surety_held) == (
        d("5/14"),
        5000,
    )
    with pytest.raises(Refused, match="A-1 and A-2 changed since"):
        undoing.undo(desk, 1)
    undo_last(desk)
    assert summary_of(desk, case.id).issued is None
    undo_last(desk)
    assert cases.by_number(desk, "A-1") is None


def test_undoing_leaves_a_real_case_as_it_was(desk, bring_in):
    before = cases.get(desk, issue(desk))
    text = f"Case No,Violation Date,Violation\n{before.details.number},6/1/2027,Mud\n"
    bring_in("violations", text)
    undo_last(desk)
    assert cases.get(desk, before.id).events == before.events
    assert len(bring_in("violations", text).added) == 1


def test_an_import_whose_case_was_worked_on_cannot_be_undone(desk, bring_in):
    bring_in("permits")
    record(desk, 2, ev.Note(on=d("6/1"), text="Called"))
    before = dump(desk)
    with pytest.raises(Refused, match="A-2 changed since"):
        undo_last(desk)
    assert dump(desk) == before


def test_undoing_forgets_only_the_people_that_the_import_brought(desk, bring_in):
    issue(desk)
    bring_in("permits")
    undo_last(desk)
    assert [bool(parties.find(desk, name)) for name in ("Ann Able", "Bo Baker")] == [True, False]


def test_parcels_are_found_by_either_number_or_address_and_changed_only_when_asked(desk, bring_in):
    account = bring_in("parcels")
    assert (len(account.added), len(account.set_aside)) == (1, 2)
    assert "turned the parcel number into 1.57707E+11" in account.rejected[0].reason
    wanted = parcels.Parcel(
        "012-345", "4 Mill Street", "Zoë Young and Al Young", "PO Box 1, Nowhere, WI"
    )
    assert parcels.by_address(desk, "4 mill st.") == parcels.by_number(desk, "t9") == wanted
    sold = PARCELS.replace("Zoë Young,Al Young", "Cy New,")
    assert "Owner is Cy New in the row" in bring_in("parcels", sold).rejected[0].reason
    bring_in("parcels", sold, update=True)
    assert parcels.by_number(desk, "012345").owner == "Cy New"
    undo_last(desk)
    assert parcels.by_number(desk, "012345") == wanted


def test_the_blds_standard_and_split_names(desk, bring_in):
    text = (
        "PermitNum,AppliedDate,IssuedDate,StatusCurrentMapped,OriginalAddress1,PIN,EstProjectCost,"
        "Fee,Owner L Name,Owner F Name\n"
        "B1,2027-01-04,2027-01-20,Permit Finaled,1 Elm St,0012,250000,75,Young,Zoë\n"
    )
    [permit] = bring_in("permits", text).added
    assert (permit.event.fee, permit.event.status, permit.details.parcels) == (
        75,
        "closed",
        ("0012",),
    )
    assert permit.details.parties["owner"].name == "Zoë Young"


def test_columns_are_matched_by_content_and_say_so(bring_in):
    account = bring_in(
        "permits", "Ref,Where,Owner's home,Issued,Area\nEC-21-01,4 Mill St,9 Oak Rd,1/20/21,3\n"
    )
    [permit] = account.added
    assert (permit.details.number, permit.details.address) == ("EC-21-01", "4 Mill St")
    assert permit.details.site.disturbed_sq_ft is None
    assert sum("based on its contents" in n or "no unit" in n for n in account.notices) == 3


def test_a_choice_of_columns_is_remembered_for_the_same_headers(bring_in):
    bring_in("permits", "Ref,Cost\nA,10\n", chosen={"number": "Ref", "fee": "Cost"})
    assert bring_in("permits", "Ref,Cost\nB,20\n").added[0].event.fee == 20
    with pytest.raises(Refused, match="permit number"):
        bring_in("permits", "Ref,Cost,More\nC,20,x\n")


def test_a_remembered_column_that_the_next_sheet_lacks_is_left_out(bring_in):
    bring_in("permits", "Permit No,Address,\nA-1,1 Elm St,10\n", chosen={"fee": "C"})
    [permit] = bring_in("permits", "Permit No,Address\nA-2,2 Elm St\n").added
    assert (permit.details.address, permit.event.fee) == ("2 Elm St", None)


def test_rejects_are_saved_mended_and_brought_in(desk, saved, tmp_path, capsys):
    def run(path, *more):
        assert (
            main(["import", "permits", str(path), "--db", str(desk.location), "--json", *more]) == 0
        )
        return json.loads(capsys.readouterr().out)

    rejects = tmp_path / "rejects.xlsx"
    assert run(saved(PERMITS + "007,=1+1,soon\n"), "--rejects", str(rejects))["added"] == 2
    book = openpyxl.load_workbook(rejects)
    assert list(book.active.values)[1] == (
        "Row 4: Issued: “soon” is not a date.",
        "007",
        "=1+1",
        "soon",
    )
    book.active["C2"], book.active["D2"] = "Cy", "6/1/2020"
    book.save(rejects)
    assert run(rejects)["added"] == 1
    assert cases.by_number(desk, "007").extra == {}


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_our_own_exports_import_back(demo, offices, tmp_path, ending):
    with offices.open("waterford") as empty:
        for kind in ("permits", "violations", "sureties"):
            path = tmp_path / f"{kind}.{ending}"
            assert main(["export", kind, "--db", str(demo.location), "--out", str(path)]) == 0
            same, new = imported(demo, kind, path), imported(empty, kind, path)
            assert (same.added, same.rejected, new.rejected) == ([], [], [])
            assert len(new.added) == len(same.unchanged) > 0
        held = (
            sum((row.held for row in dump(each)["ledger"]), Decimal(0)) for each in (demo, empty)
        )
        assert len(set(held)) == 1


def test_escrow_is_never_merged_and_what_was_given_back_is_not_held(desk, bring_in):
    account = bring_in(
        "sureties",
        "Permit,Check #,Depositor,Escrow Amount,Amount Refunded,Refund Date,Status\n"
        "E-1,1001,Ann,1000,,,Release requested\nE-2,1001,Bo,2000,500,1/5/27,\n"
        "E-3,7,Cy,400,400,1/5/27,\nE-4,8,Di,300,,,Fully refunded\nBalance 12/31/2026,,,3700,,,\n"
        ",9,Total Excavating LLC,50,,,\n",
    )
    held = {
        number: account_of(cases.by_number(desk, number).ledger) for number in ("E-1", "E-2", "E-3")
    }
    assert [each.surety_held for each in held.values()] == [1000, 1500, 0]
    assert held["E-1"].shares.keys() != held["E-2"].shares.keys()
    assert ([n.row for n in account.set_aside], len(account.added)) == ([5, 6], 4)


def test_a_violations_status_is_read_whole_and_a_differing_repeat_is_rejected(bring_in):
    account = bring_in(
        "violations",
        "Date,Address,Section,Description,Status,Closed\n"
        "3/15/24,1 Elm St,7,Fence,Compliance pending,\n3/15/24,1 Elm St,7,Mud,Open,\n"
        "3/15/24,2 Elm St,7,Mud,Open,3/25/24\n3/15/24,3 Elm St,7,Mud,Case closed,\n"
        "3/15/24,4 Elm St,7,Mud,,Yes\n",
    )
    assert [bool(each.event.through) for each in account.added] == [False, False, True, True]
    assert [note.row for note in account.rejected] == [3]


def test_ordinary_columns(bring_in):
    text = "Permit,Address,Site Location,Area (sq ft),Fee\nA-1,PO Box 4,1 Elm St,5000,waived\n"
    [permit] = bring_in("permits", text).added
    assert (permit.title, permit.details.site.disturbed_sq_ft, permit.event.fee) == (
        "A-1 · 1 Elm St",
        5000,
        0,
    )
    [parcel] = bring_in(
        "parcels", "Parcel,Mailing Address,City,State,Zip\n12,PO Box 4,Nowhere,WI,00000\n"
    ).added
    assert parcel.mailing == "PO Box 4, Nowhere WI 00000"


def test_any_number_of_imports_onto_one_case_can_be_undone_in_turn(desk, bring_in):
    bring_in("sureties"), bring_in("violations", "Case,Date\nA-1,6/1/27\n"), bring_in("permits")
    for _ in range(3):
        undo_last(desk)
    assert dump(desk)["case_rows"] == []


def test_only_a_case_with_an_open_violation_is_left_to_confirm(desk, bring_in):
    bring_in("violations", "Case,Date,Closed\nA,6/1/27,6/5/27\nB,6/1/27,\n")
    assert [row.stage for row in dump(desk)["enforcement_rows"]] == ["Resolved", "To confirm"]
