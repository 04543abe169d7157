"""Importing old sureties."""

import pytest

from erosiondesk.law.money.account import account_of, effect_of
from erosiondesk.office.cases import cases
from tests.offices import d


def test_imported_sureties_are_held_but_add_no_cash_receipt(desk, import_csv):
    import_csv("permits")
    result = import_csv("sureties")
    assert [(n.row, "not a bond" in n.reason) for n in result.rejected] == [(4, True)]
    assert [n.row for n in result.set_aside] == [5]
    [bond], [cash] = (cases.by_number(desk, n).ledger for n in ("A-1", "A-2"))
    assert (bond.description, bond.amount, bond.expires) == ("Bond 0042", 5000, d("5/13/28"))
    assert (effect_of(cash).held, effect_of(cash).cash) == (1200, 0)


def test_escrow_is_never_merged_and_refunded_amounts_are_not_held(desk, import_csv):
    result = import_csv(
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
    assert ([n.row for n in result.set_aside], len(result.added)) == ([5, 6], 4)


@pytest.mark.parametrize(
    ("rows", "held"),
    [
        ("Bo,1200,1/5/2027,5/19/2027\nA-2,Cash,Bo,500,5/19/2027,", 500),
        ("Bo,1200,5/19/2027,\nA-2,Cash,Bo,500,,", 1700),
        ("Ann,1000,5/19/2027,\nA-2,Cash,Bo,500,5/19/2027,", 1500),
    ],
)
def test_two_escrows_on_one_permit_are_each_imported_once(desk, import_csv, rows, held):
    log = f"Permit #,Type,Principal,Amount,Date Received,Date Released\nA-2,Cash,{rows}\n"
    assert [len(import_csv("sureties", log).added) for _ in range(2)] == [2, 0]
    assert account_of(cases.by_number(desk, "A-2").ledger).surety_held == held
