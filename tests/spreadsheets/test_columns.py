"""Matching a sheet's columns to fields."""

import pytest

from erosiondesk.problems import Refused


def test_the_blds_standard_and_split_names(desk, import_csv):
    text = (
        "PermitNum,AppliedDate,IssuedDate,StatusCurrentMapped,OriginalAddress1,PIN,EstProjectCost,"
        "Fee,Owner L Name,Owner F Name\n"
        "B1,2027-01-04,2027-01-20,Permit Finaled,1 Elm St,0012,250000,75,Young,Zoë\n"
    )
    [permit] = import_csv("permits", text).added
    assert permit.event.fee == 75
    assert permit.event.status == "closed"
    assert permit.details.parcels == ("0012",)
    assert permit.details.parties["owner"].name == "Zoë Young"


def test_columns_matched_by_content_produce_a_notice(import_csv):
    result = import_csv(
        "permits", "Ref,Where,Owner's home,Issued,Area\nEC-21-01,4 Mill St,9 Oak Rd,1/20/21,3\n"
    )
    [permit] = result.added
    assert (permit.details.number, permit.details.address) == ("EC-21-01", "4 Mill St")
    assert permit.details.site.disturbed_sq_ft is None
    assert sum("based on its contents" in n or "no unit" in n for n in result.notices) == 3


def test_a_choice_of_columns_is_remembered_for_the_same_headers(import_csv):
    import_csv("permits", "Ref,Cost\nA,10\n", chosen={"number": "Ref", "fee": "Cost"})
    assert import_csv("permits", "Ref,Cost\nB,20\n").added[0].event.fee == 20
    with pytest.raises(Refused, match="permit number"):
        import_csv("permits", "Ref,Cost,More\nC,20,x\n")


def test_a_remembered_column_that_the_next_sheet_lacks_is_left_out(import_csv):
    import_csv("permits", "Permit No,Address,\nA-1,1 Elm St,10\n", chosen={"fee": "C"})
    [permit] = import_csv("permits", "Permit No,Address\nA-2,2 Elm St\n").added
    assert (permit.details.address, permit.event.fee) == ("2 Elm St", None)


def test_common_column_headers_are_recognized(import_csv):
    text = "Permit,Address,Site Location,Area (sq ft),Fee\nA-1,PO Box 4,1 Elm St,5000,waived\n"
    [permit] = import_csv("permits", text).added
    assert permit.title == "A-1 · 1 Elm St"
    assert permit.details.site.disturbed_sq_ft == 5000
    assert permit.event.fee == 0
    [parcel] = import_csv(
        "parcels", "Parcel,Mailing Address,City,State,Zip\n12,PO Box 4,Nowhere,WI,00000\n"
    ).added
    assert parcel.mailing == "PO Box 4, Nowhere, WI 00000"
