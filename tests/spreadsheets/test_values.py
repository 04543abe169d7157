"""Parsing dates, times, money and areas from text."""

from datetime import date, time
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erosiondesk import formatting
from erosiondesk.spreadsheets import values
from tests.offices import d

TODAY = d("6/10")


@pytest.mark.parametrize(
    "text",
    [
        "6/15",
        "6-15-27",
        "06/15/2027",
        "2027-06-15",
        "20270615",
        "6.15.2027",
        "Jun 15",
        "June 15th, 2027",
        "15-Jun-27",
        "Tue, Jun 15, 2027",
        "2027-06-15T08:30:00",
        "6/15/27 4:30 PM",
    ],
)
def test_dates_as_people_type_them(text):
    assert values.parse_date(text, TODAY, typed=True) == d("6/15")


@pytest.mark.parametrize(
    "text", ["2/30/27", "4/20/215", "6/15", "today", "June 2027", "2027", "soon", "13/1/27"]
)
def test_what_is_not_a_date_in_a_file(text):
    with pytest.raises(ValueError, match=text):
        values.parse_date(text, TODAY)


def test_two_digit_years_reach_only_twenty_years_ahead():
    assert [values.parse_date(f"1/2/{y}", TODAY).year for y in (47, 48, 99)] == [2047, 1948, 1999]


@given(st.dates(date(1900, 1, 1), date(2199, 12, 31)), st.times(), st.integers(-(10**10), 10**10))
def test_what_we_show_we_can_read_back(day, at, cents):
    amount = Decimal(cents).scaleb(-2)
    assert values.parse_date(formatting.full_date(day), TODAY) == day
    assert values.parse_time(formatting.clock_time(at)) == time(at.hour, at.minute)
    assert values.parse_money(formatting.dollars(amount)) == amount
    assert values.parse_area(formatting.area(abs(amount))) == abs(amount)


@given(st.text("0123456789 $,.-/():eapmcsfJun²٣", max_size=40))
def test_any_text_is_parsed_or_refused_with_a_full_sentence(text):
    for parse in (
        values.parse_money,
        values.parse_area,
        values.parse_time,
        values.parse_whole,
        lambda text: values.parse_date(text, TODAY, typed=True),
    ):
        try:
            found = parse(text)
        except ValueError as error:
            found = str(error)
            assert found.endswith((".", "?"))
        assert found is not None


@pytest.mark.parametrize(
    ("text", "amount"), [("$1,200", "1200"), ("(45.00)", "-45"), ("-$5", "-5"), (".5", "0.5")]
)
def test_money(text, amount):
    assert values.parse_money(text) == Decimal(amount)


@pytest.mark.parametrize("text", ["ten", "1.005", "1,20", "1e3", "5%"])
def test_what_is_not_money(text):
    with pytest.raises(ValueError, match=text):
        values.parse_money(text)


def test_area_takes_acres_or_feet_and_asks_when_it_cannot_tell():
    assert [values.parse_area(text) for text in ("1.5 acres", "65,340 sq ft", "65340")] == [
        65340
    ] * 3
    with pytest.raises(ValueError, match="acres or sq ft"):
        values.parse_area("1.5")


@pytest.mark.parametrize(
    ("today", "text", "ahead", "expected"),
    [
        ("12/24", "1/15", True, "1/15/28"),
        ("12/24", "12/1", True, "12/1"),
        ("1/5", "12/30", False, "12/30/26"),
        ("12/24", "6/1", False, "6/1"),
    ],
)
def test_a_date_without_a_year_is_past_or_future_according_to_its_field(
    today, text, ahead, expected
):
    ahead_of = d(today) if ahead else None
    assert values.parse_date(text, d(today), typed=True, ahead_of=ahead_of) == d(expected)


@pytest.mark.parametrize(
    ("typed", "feet"),
    [
        ("40", 40),
        ("1\"=40'", 40),
        ("1 in. = 40 ft", 40),
        ("1” = 40’", 40),
        ("1:480", 40),
        ('1/8" = 1\'-0"', 8),
        ("2 inches = 100 feet", 50),
    ],
)
def test_a_scale_as_it_is_printed_on_plans(typed, feet):
    assert values.parse_scale(typed) == feet


@pytest.mark.parametrize("typed", ["1:40", "1 cm = 4 m", "0\"=40'", "1/0\"=1'", "NTS"])
def test_an_unclear_scale_is_refused(typed):
    with pytest.raises(ValueError, match="not a clear scale"):
        values.parse_scale(typed)
