"""Imports account for columns and statuses: nothing is dropped, merged or guessed in silence."""

import json
from decimal import Decimal

import openpyxl
import pytest
from msgspec.structs import replace
from openpyxl.comments import Comment
from openpyxl.styles import Font

from erosiondesk.cli.main import main
from erosiondesk.law.money.account import account_of
from erosiondesk.law.status import Status
from erosiondesk.office.cases import cases
from erosiondesk.office.money import adjustments, releases, sureties
from erosiondesk.problems import Refused
from erosiondesk.spreadsheets.statuses import PERMITS, SURETIES, VIOLATIONS
from tests.imports import run_import, undo_last
from tests.offices import d, due, dump, summary_of


@pytest.fixture
def command(desk, save_csv, capsys):
    """A function that imports CSV text from the command line, and returns its JSON or its error."""

    def run(kind, text, *flags):
        path = save_csv(text)
        code = main(["import", kind, str(path), "--db", str(desk.location), "--json", *flags])
        said = capsys.readouterr()
        return said.err if code else json.loads(said.out)

    return run


def all_cases(desk):
    return [cases.get(desk, case_id) for case_id in cases.all_numbers(desk)]


def statuses(desk):
    return [summary_of(desk, case.id).status for case in all_cases(desk)]


def save_workbook(path, rows, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "headers",
    [
        "PERMIT_NO,ISSUE_DT,EXP_DATE,FEE_AMT",
        "permitNumber,dateIssued,DateOfExpiration,TotalFee",
        "No. of Permit,Date (Issued),Permit Expires,Permit Fee ($)",
    ],
)
def test_headers_match_by_their_words(desk, import_csv, headers):
    import_csv("permits", f"{headers}\nA-1,5/14/2027,9/30/2027,350\n")
    summary = summary_of(desk, 1)
    assert (summary.issued, summary.expires, summary.fee) == (d("5/14"), d("9/30"), 350)


def test_unused_dates_and_money_are_named_beside_the_fields_left_empty(desk, import_csv):
    result = import_csv("permits", "Permit No,Issued,Sunset,Take\nA-1,5/14/2027,9/30/2027,$350\n")
    notices = " ".join(result.notices)
    assert "holding dates: “Sunset”" in notices
    assert "holding money: “Take”. No column fills “Fee”" in notices


def test_a_column_of_placeholders_loses_to_one_that_is_filled(desk, import_csv):
    text = "Permit No,Parcel,Site APN\nA-1,0,191-04-19-001\nA-2,0,191-04-19-002\n"
    result = import_csv("permits", text)
    assert [c.details.parcels for c in all_cases(desk)] == [("191-04-19-001",), ("191-04-19-002",)]
    assert any("Site APN" in notice for notice in result.notices)


def test_columns_are_added_or_joined(desk, command):
    text = "Permit No,Lot,Way,Part A,Part B\nA-1,12,Elm St,100,25.50\n"
    command("permits", text, "--map", "fee=Part A+Part B", "--map", "address=Lot+Way")
    [case] = all_cases(desk)
    assert (case.details.address, summary_of(desk, 1).fee) == ("12 Elm St", Decimal("125.50"))


def test_an_unknown_status_makes_no_live_permit_and_the_choice_is_remembered(desk, command):
    rows = "Permit No,Issued,Status\nA-{0}1,5/14/2026,Mothballed\nA-{0}2,5/14/2026,Voided\n"
    rows = rows.replace("Status\n", "Status,Expires\n").replace("d\n", "d,1/1/2040\n")
    report = command("permits", rows.format(0))
    assert [note["row"] for note in report["rejected"]] == [2]
    assert {"text": "Mothballed", "rows": 1, "meaning": None} in report["statuses"]
    command("permits", rows.format(0), "--status", "mothballed=closed")
    assert command("permits", rows.format(1))["added"] == 2
    assert sorted(statuses(desk)) == sorted([Status.CLOSED, Status.WITHDRAWN] * 2)


def test_an_active_permit_with_no_dates_gets_a_task(desk, import_csv):
    import_csv("permits", "Permit No,Status\nA-1,Active\n")
    assert "enter_expiry" in due(desk)


def test_permits_contacts_and_escrow_come_in_together_and_are_undone_together(desk, import_csv):
    import_csv(
        "permits",
        "Permit #,Builder,Builder Phone,Issued,Escrow,Escrow Returned\n"
        "25-01,Bo Baker,555-0101,5/3/2025,1000,9/1/2025\n"
        "25-02,Cy Cole,555-0102,5/4/2027,1500,\n",
    )
    found = all_cases(desk)
    assert [case.parties["contractor"].phone for case in found] == ["555-0101", "555-0102"]
    left = [sum(s.held for s in account_of(case.ledger).shares.values()) for case in found]
    assert left == [0, 1500]
    undo_last(desk)
    assert held(desk) == 0


def test_a_permit_logs_surety_keeps_its_kind_and_loses_a_refund_once(desk, import_csv):
    import_csv(
        "permits",
        "Permit #,Issued,Bond Held,Bond Type,Refund Amount\n25-01,5/4/2027,3000,Performance,2000\n",
    )
    [share] = account_of(all_cases(desk)[0].ledger).shares.values()
    assert (share.type, share.held) == ("bond", 3000)


@pytest.mark.parametrize(
    ("vocabulary", "text", "meaning"),
    [
        (VIOLATIONS, "Out of compliance", "open"),
        (VIOLATIONS, "To be corrected", None),
        (VIOLATIONS, "Never corrected", None),
        (VIOLATIONS, "Compliance order issued", None),
        (SURETIES, "Will be refunded", None),
        (PERMITS, "Issued, fee received", None),
        (PERMITS, "Active - to be closed", None),
        (PERMITS, "Active - grading completed", None),
        (PERMITS, "Expired - renewed", None),
        (PERMITS, "Closed - Withdrawn", "withdrawn"),
        (SURETIES, "Held until closed", None),
        (SURETIES, "50% released", None),
        (VIOLATIONS, "Open - compliance letter sent", None),
        (VIOLATIONS, "Hasn't complied", None),
    ],
)
def test_a_status_is_not_taken_for_its_opposite(vocabulary, text, meaning):
    assert vocabulary.guess(text) == meaning


@pytest.mark.parametrize(
    ("kind", "columns", "cells", "left"),
    [
        ("permits", "Escrow,Refund Amount", "1000,(400.00)", 600),
        ("sureties", "Amount,Refund Amount", "1000,-400", 600),
        ("permits", "Escrow Held,Refund Amount,Refund Date", "1000,1000,5/1/2027", 0),
        ("sureties", "Amount,Release By", "1000,5/1/2027", 1000),
        (
            "sureties",
            "Amount,Posted,Depositor",
            "1000,4/1/2027,Al\n,1000,6/1/2027,Total held",
            1000,
        ),
    ],
)
def test_what_is_still_held(desk, import_csv, kind, columns, cells, left):
    import_csv(kind, f"Permit No,{columns}\nA-1,{cells}\n")
    assert held(desk) == left


def test_the_depositor_of_a_logs_escrow_is_named_as_a_guess_and_can_be_changed(desk, import_csv):
    log = "Permit No,Issued,Builder,Owner,Escrow\nA-1,5/4/2027,Bo Baker,Tom Berg,1000\n"
    assert "so it is taken to be “Owner”" in str(import_csv("permits", log).notices)

    def case():
        return all_cases(desk)[0]

    [held] = sureties.of_case(desk, case())
    releases.release(desk, case(), held.surety.id, on=desk.today, amount=Decimal(1000))
    builders = replace(held.surety, depositor="Bo Baker")
    with pytest.raises(Refused, match="Withdraw the refund"):
        sureties.edit(desk, held.surety, builders)
    adjustments.reverse(desk, case(), case().ledger[-1].order, on=desk.today, reason="Wrong payee")
    sureties.edit(desk, held.surety, builders)
    releases.release(desk, case(), held.surety.id, on=desk.today, amount=Decimal(1000))
    assert case().ledger[-1].payee == "Bo Baker"


def test_an_escrow_on_file_answers_for_one_row_of_a_surety_list(desk, import_csv):
    import_csv("permits", "Permit No,Issued,Escrow\nA-1,5/4/2027,1000\n")
    rows = "A-1,Bond,77,1000\nA-1,Cash,,1000\n"
    import_csv("sureties", f"Permit No,Type,Bond No,Amount\n{rows}")
    shares = account_of(all_cases(desk)[0].ledger).shares.values()
    assert [share.type for share in shares] == ["cash_escrow", "bond"]


def test_an_escrow_that_a_second_import_adds_is_not_passed_over(command):
    command("permits", "Permit No,Issued\nA-1,5/4/2027\n")
    [rejected] = command("permits", "Permit No,Issued,Escrow\nA-1,5/4/2027,2500\n")["rejected"]
    assert "$2,500.00" in str(rejected)


def test_headings_stand_ins_and_an_empty_area_in_a_permit_log(desk, import_csv):
    import_csv(
        "permits",
        "Permit No,Issued,Applicant,Owner,Contractor,Acres,Disturbed Sq Ft\nVoided\n2027\n"
        "A-1,5/4/2027,Bo Baker,Same as applicant,ditto,2.5,0\n",
    )
    [case] = all_cases(desk)
    assert statuses(desk) == [Status.ISSUED]
    assert {x.name for x in case.parties.values()} == {"Bo Baker"}
    assert case.site.disturbed_sq_ft == 108_900


def test_a_canceled_bond_is_not_held_and_an_ambiguous_amount_is_rejected(desk, import_csv):
    result = import_csv(
        "sureties",
        "Permit No,Bond Amount,Effective Date,Cancel Date\n"
        "A-1,6000.0000,1/5/2020,11/10/2021\nA-2,12000,1/5/2020,\nA-3,31.000,1/5/2020,\n",
    )
    assert [note.row for note in result.rejected] == [4]
    assert held(desk) == 12_000


@pytest.mark.parametrize("cell", ["#REF!", "=B9*2"])
def test_an_error_or_a_formula_with_no_value_rejects_its_row(desk, tmp_path, cell):
    rows = [("Permit No", "Fee"), ("A-1", cell), ("A-2", 50)]
    result = run_import(desk, "permits", save_workbook(tmp_path / "old.xlsx", rows))
    [note] = result.rejected
    assert (note.row, "Cell B2" in note.reason, len(result.added)) == (2, True, 1)


def test_a_hidden_sheet_is_passed_over_and_a_hidden_row_is_named(desk, tmp_path):
    def hide(book):
        visible = book.create_sheet("Current")
        for row in (("Permit No", "Fee"), ("NEW-1", 1), ("NEW-2", 2)):
            visible.append(row)
        visible.row_dimensions[3].hidden = True
        book.active = 1
        book.worksheets[0].sheet_state = "hidden"

    rows = [("Permit No", "Fee", "Issued"), ("OLD-1", 1, "5/3/2020")]
    result = run_import(desk, "permits", save_workbook(tmp_path / "old.xlsx", rows, hide))
    assert list(cases.all_numbers(desk).values()) == ["NEW-1", "NEW-2"]
    assert any("Their numbers: 3" in notice for notice in result.notices)


def test_addresses_and_parcels_that_differ_stay_apart(desk, import_csv):
    import_csv("violations", "Address,Date\n1 23rd St,5/1/2027\n12 3rd St,5/1/2027\n")
    assert len(all_cases(desk)) == 2
    result = import_csv("parcels", "Parcel ID,Owner\n21-1,Ann Able\n2-11,Bo Baker\n")
    assert len(result.added) == 2


def test_a_county_wide_list_needs_its_municipality(desk, command):
    text = (
        "PARCELID,OWNERNME1,SITEADRESS,PLACENAME\n"
        "191-001,Ann Able,4 Mill St,VILLAGE OF TESTING\n"
        "276-001,Bo Baker,4 Mill St,CITY OF ELSEWHERE\n"
    )
    assert command("parcels", text, "--municipality", "Village of Testing")["added"] == 1
    assert [row.owner for row in dump(desk)["parcel_facts"]] == ["Ann Able"]


def test_a_refusal_says_how_to_map_what_is_missing(command):
    assert "--map amount=COLUMN" in command("sureties", "Permit No,Issuer\nA-1,Example\n")


def test_noaas_flags_times_and_snow(desk, command):
    report = command(
        "rain",
        "STATION,DATE,PRCP,PRCP_ATTRIBUTES,SNOW,MDPR,DAPR\n"
        'X,2025-12-01,0.00,"P,,7,0700",,,\nX,2025-12-02,0.80,",,7,0700",0,,\n'
        'X,2025-12-07,,,,1.40,3\nX,2025-12-09,0.70,",,7,0700",8.0,,\n',
        "--unit",
        "in",
    )
    assert (report["triggering_days"], report["snow_days"]) == (["2025-12-02"], ["2025-12-09"])
    first = dump(desk)["rain"][0]
    assert (str(first.day), str(first.time)) == ("2025-12-02", "07:00:00")
    assert 4 in [note["row"] for note in report["rejected"]]


def held(desk):
    return sum(row.held for row in dump(desk)["ledger"])


def test_a_partial_release_or_refund_leaves_the_rest_held(desk, import_csv):
    import_csv(
        "sureties",
        "Permit #,Original Amount,Current Amount,Amount Released,Date Released,Status\n"
        "D-1,50000,20000,30000,6/15/26,Active\n",
    )
    import_csv("permits", "Permit No,Deposit,Refund Date,Refund Amt\nA-1,2000,10/1/2026,1500\n")
    assert held(desk) == 20_000 + 500


def test_a_surety_in_both_the_permit_log_and_the_bond_list_is_held_once(desk, import_csv):
    import_csv("permits", "Permit No,Issued,Bond Amount\nA-1,5/14/2027,20000\n")
    result = import_csv(
        "sureties", "Permit No,Type,Bond No,Amount\nA-1,LOC,L3,20000\nA-1,Cash,,5\n"
    )
    assert (len(result.unchanged), held(desk)) == (1, 20_005)


def test_a_heading_gives_its_status_and_an_extension_its_date(desk, import_csv):
    import_csv(
        "permits",
        "Permit No,Iss Dt,Orig Exp,Extended To\nA-1,20260309,20260909,20270909\n"
        "VOIDED,,,\nA-2,20270601,20280601,\n",
    )
    assert statuses(desk) == [Status.ISSUED, Status.WITHDRAWN]
    assert summary_of(desk, 1).expires == d("9/9")


def test_a_line_marked_void_is_no_heading(desk, import_csv):
    log = "Permit No,Issued,Expires\nA-1,20270309,20270909\nVOID,,\nA-3,20270601,20280601\n"
    import_csv("permits", log)
    assert statuses(desk) == [Status.ISSUED, Status.ISSUED]


def test_strikethrough_and_comments_get_notices(desk, tmp_path):
    def mark(book):
        book.active["A3"].font = Font(strike=True)
        book.active["B2"].comment = Comment("Refunded", "Pat")

    rows = [("Permit No", "Fee"), ("A-1", 50), ("A-2", 50)]
    result = run_import(desk, "permits", save_workbook(tmp_path / "old.xlsx", rows, mark))
    assert "Check these rows: 3. Some cells have comments" in " ".join(result.notices)


def test_a_builder_called_owner_is_the_owner(desk, import_csv):
    import_csv("permits", "Permit No,Owner,Builder\nA-1,Al Poe,Self\n")
    assert [row.name for row in dump(desk)["parties"]] == ["Al Poe"]


@pytest.mark.parametrize(
    ("vocabulary", "text", "meaning"),
    [
        (VIOLATIONS, "Compliance overdue", None),
        (VIOLATIONS, "Compliance notice sent", None),
        (VIOLATIONS, "Must be corrected", None),
        (VIOLATIONS, "Voluntary compliance achieved", "ended"),
        (PERMITS, "Application completed", None),
        (PERMITS, "Rough grading done", None),
        (PERMITS, "Final site work completed 5/14/2027", "closed"),
        (SURETIES, "Half released", None),
        (SURETIES, "Released $2000", None),
    ],
)
def test_one_word_does_not_end_a_record_that_the_rest_keeps_open(vocabulary, text, meaning):
    assert vocabulary.guess(text) == meaning


def test_a_rejected_row_keeps_the_status_of_its_heading(desk, command, tmp_path):
    rejects = tmp_path / "rejects.csv"
    log = "Permit No,Applicant,Issued,Fee\nA-1,Ann,5/14/2027,450\nVoided,,,\nA-2,Bo,5/14/2027,45O\n"
    command("permits", log, "--rejects", str(rejects))
    command("permits", rejects.read_text("utf-8-sig").replace("45O", "450"))
    assert statuses(desk) == ["issued", "withdrawn"]


def test_a_stray_word_among_the_fees_is_no_heading(desk, command):
    log = "Permit No,Applicant,Issued,Fee\nA-1,Al,5/4/2027,45\n,,,cancelled\nA-2,Bo,5/4/2027,45\n"
    command("permits", log)
    assert statuses(desk) == ["issued", "issued"]


def test_an_accounting_zero_is_zero(command):
    log = "Permit No,Applicant,Issued,Fee,Balance due\nA-1,Ann,5/14/2027, $450.00 , $-   \n"
    assert command("permits", log)["rejected"] == []


def test_what_was_imported_is_told_even_if_the_rejects_cannot_be_saved(desk, save_csv, capsys):
    path = save_csv("Permit No,Issued\nA-1,5/14/2027\nA-2,never\n")
    flags = "--db", str(desk.location), "--rejects", str(path.parent / "missing" / "rejects.csv")
    assert main(["import", "permits", str(path), *flags]) == 1
    assert "Row 3 is rejected" in capsys.readouterr().err
