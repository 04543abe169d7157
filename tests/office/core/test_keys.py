"""The normalized keys used for sorting and matching."""

from erosiondesk.office.core import keys


def test_numbers_sort_by_value_anywhere_in_the_text():
    in_order = ["9 Elm St", "10 Elm St", "Lot 2", "lot 11", "N9W30 Oak", "N9W200 Oak", "N10W1 Oak"]
    assert sorted(set(in_order), key=keys.sort_key) == in_order


def test_an_address_matches_however_it_is_abbreviated():
    assert keys.address_key("12 North Zoë Street") == keys.address_key("12 N. ZOE ST") == "12nzoest"
