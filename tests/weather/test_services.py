"""Asking the weather services, against a stand-in."""

import json
from contextlib import nullcontext
from datetime import UTC, datetime, time
from decimal import Decimal

import pytest

from erosiondesk.cli.main import main
from erosiondesk.geo.place import Place, parse_place
from erosiondesk.office.weather import rain
from erosiondesk.office.weather.rain import DailyRain
from erosiondesk.problems import Refused
from erosiondesk.weather import asking, forecast, gauges
from tests import weather_service
from tests.offices import d, dump
from tests.weather_service import STALL, days

HERE = Place(42.7, -88.2)


@pytest.fixture
def fetch(desk, service, capsys, monkeypatch):
    monkeypatch.setattr("erosiondesk.cli.importing.open_desk", lambda args: nullcontext(desk))

    def run(*flags):
        arguments = ["--db", "x", "--station", "WI-1", "--service", service.url, "--json"]
        code = main(["rain", "fetch", *arguments, *flags])
        out, err = capsys.readouterr()
        return err if code else json.loads(out)

    return run


def test_fetched_rain_follows_the_rules_of_a_rain_file(desk, service, fetch):
    rain.record(desk, DailyRain(d("6/1"), Decimal("0.2")))
    service.replies = days(
        june_1="0.90",
        june_2="0.50",
        june_3="T",
        june_4="M",
        june_5="S",
        june_6="1.20A",
        june_7="0.49",
    )
    report = fetch("--from", "2027-06-01", "--to", "2027-06-07")
    question = {"sid": "WI-1", "sdate": "2027-06-01", "edate": "2027-06-07"}
    assert service.asked == [("/StnData", question | {"elems": [{"name": "pcpn"}]})]
    assert (report["added"], report["triggering_days"]) == (3, ["2027-06-02"])
    assert [[x["row"] for x in report[key]] for key in ("rejected", "set_aside")] == [
        [2, 7],
        [5, 6],
    ]
    assert [(x.on.day, x.amount, x.source) for x in rain.daily_rain(desk)] == [
        (1, "0.20 in", ""),
        (2, "0.50 in", "WI-1"),
        (3, "Trace", "WI-1"),
        (7, "0.49 in", "WI-1"),
    ]

    service.replies = days(june_3="T", june_4="0.75", june_7="0.60")
    report = fetch()
    assert (report["added"], report["unchanged"], len(report["rejected"])) == (1, 1, 1)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (500, "answered with error 500"),
        (302, "answered with error 302"),
        ({"error": "Unknown sid"}, "answered: Unknown sid"),
        ({"data": []}, "has no days"),
        (b"", "cannot be read"),
        (b"<html>Sign in to the Wi-Fi</html>", "cannot be read"),
        (b'{"data": [["2027-06-01", "\xff"]]}', "cannot be read"),
        ({"data": [["2027-06-01", "1.0"], ["June", "1.0"]]}, "cannot be read"),
        pytest.param(b" " * 3000, "too long a reply", id="long"),
        (STALL, "took too long"),
    ],
)
def test_a_bad_reply_is_named_and_changes_nothing(
    desk, service, fetch, monkeypatch, reply, message
):
    monkeypatch.setattr(asking, "MAX_BYTES", 2000)
    if reply is STALL:
        monkeypatch.setattr(asking, "MAX_SECONDS", 0.2)
    service.replies = {"StnData": reply}
    before = dump(desk)
    assert message in fetch()
    assert (dump(desk), len(service.asked)) == (before, 1)


def test_only_a_web_address_is_opened(fetch, tmp_path):
    assert "is not a web address" in fetch("--service", tmp_path.as_uri())


def test_gauges_are_listed_nearest_first_without_those_that_stopped(service):
    def station(name, latitude, sids, last):
        period = [["2000-01-01", last]]
        return {"name": name, "ll": [-88.2, latitude], "sids": sids, "valid_daterange": period}

    stations = [
        station("Airport", 42.9, ["14939 1", "254795 2", "KXYZ 5"], "2027-06-09"),
        station("Gone", 42.7, ["1 2"], "2019-01-01"),
        station("Neighbor", 42.8, ["US1WIRC0001 10"], "2027-06-07"),
        {"name": "Nowhere"},
    ]
    service.replies = {"StnMeta": {"meta": stations}}
    found = gauges.near(service.url, HERE, d("6/10"))
    assert [(x.name, round(x.miles), x.read_at) for x in found] == [
        ("Neighbor", 7, time(7)),
        ("Airport", 14, None),
    ]
    assert service.asked[0][1]["bbox"] == "-88.45,42.45,-87.95,42.95"


def test_the_forecast_counts_only_the_next_two_days(service):
    service.replies = weather_service.forecast(
        ("2027-06-10T00:00:00+00:00/PT6H", 99),
        ("2027-06-10T09:00:00+00:00/PT6H", 12.7),  # Half of it is still to come.
        ("2027-06-10T15:00:00+00:00/PT9H", None),
        ("2027-06-11T00:00:00+00:00/P1DT6H", 2.54),
        ("2027-06-12T06:00:00+00:00/P1D", 25.4),  # A quarter of it is within the two days.
    )
    now = datetime(2027, 6, 10, 12, tzinfo=UTC)
    assert forecast.expected_inches(service.url, HERE, now) == Decimal("0.60")
    assert [path for path, _ in service.asked] == ["/points/42.7,-88.2", "/gridpoints/MKX/1,2"]
    with pytest.raises(Refused, match="no forecast"):
        forecast.expected_inches(service.url, HERE, now.replace(year=2028))


@pytest.mark.parametrize("typed", ["42.7, -88.2", "(42.7 −88.2)", "42.7° N, 88.2° W"])
def test_a_place_is_read_as_maps_show_it(typed):
    assert parse_place(typed) == HERE


@pytest.mark.parametrize("typed", ["", "42.7, 88.2", "-88.2, 42.7", "Waterford"])
def test_a_place_that_may_be_mistyped_is_refused(typed):
    with pytest.raises(Refused, match="minus sign"):
        parse_place(typed)
