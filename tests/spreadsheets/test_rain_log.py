"""Importing daily rainfall."""

import json
from datetime import time
from decimal import Decimal as D

import pytest

from erosiondesk.cli.main import main
from erosiondesk.office.weather import rain
from tests.offices import d

GAUGES = """\
ObservationDate,ObservationTime,StationNumber,TotalPrecipAmt,NewSnowDepth
4/20/20, 07:00 AM, WI-XX-1,0.50,0
4/20/20, 09:00 AM, WI-XX-2,0.30,0
4/19/20, 07:00 AM, WI-XX-1, T,0
4/18/20, 07:00 AM, WI-XX-1, NA,0
4/17/20, 07:00 AM, WI-XX-1,0.49,0
"""
ARCHIVE = """\
USW00000001,20180816,TMAX,283,,,W,2400
USW00000001,20180816,PRCP,127,,,W,2400
USW00000001,20180817,PRCP,126,,,W,2400
USW00000001,20180818,PRCP,0,T,,W,2400
USW00000001,20180819,PRCP,900,,X,W,2400
USW00000001,20180820,PRCP,-9999,,,W,2400
"""
UNSTATED = "STATION,DATE,PRCP\nA1,1/23/2018,12.7\nA1,1/24/2018,0.6\n"


@pytest.fixture
def import_rain(desk, tmp_path, capsys):
    def run(text, *flags):
        path = tmp_path / "rain.csv"
        path.write_text(text)
        code = main(["import", "rain", str(path), "--db", str(desk.location), "--json", *flags])
        out, err = capsys.readouterr()
        return json.loads(out) if code == 0 else err

    return run


def test_one_station_is_chosen_trace_is_not_rain_and_missing_is_not_zero(desk, import_rain):
    assert "WI-XX-1 and WI-XX-2. Use --station" in import_rain(GAUGES)
    result = import_rain(GAUGES, "--station", "wi-xx-1")
    assert (result["added"], result["triggering_days"]) == (3, ["2020-04-20"])
    found = [(r.on, r.inches, r.trace, r.at) for r in rain.daily_rain(desk)]
    assert found == [
        (d(f"4/{n}/20"), D(inches), n == 19, time(7))
        for n, inches in ((17, "0.49"), (19, "0"), (20, "0.5"))
    ]
    again = import_rain(GAUGES, "--station", "WI-XX-1")
    assert (again["added"], again["unchanged"], again["triggering_days"]) == (0, 3, ["2020-04-20"])
    assert "0.50 in on file" in import_rain(GAUGES, "--station", "WI-XX-2")["rejected"][0]["reason"]


def test_the_daily_archive_is_in_tenths_of_a_millimeter(desk, import_rain):
    result = import_rain(ARCHIVE)
    assert (result["added"], result["triggering_days"]) == (3, ["2018-08-16"])
    assert [note["row"] for note in result["rejected"] + result["set_aside"]] == [5, 6]
    assert rain.daily_rain(desk)[-1].trace
    assert "itself says" in import_rain(ARCHIVE, "--unit", "in")


def test_a_unit_that_the_file_does_not_state_is_asked_for(desk, import_rain):
    assert "Use --unit" in import_rain(UNSTATED)
    assert import_rain(UNSTATED, "--unit", "mm", "--dry-run")["triggering_days"] == ["2018-01-23"]
    assert len(import_rain(UNSTATED, "--unit", "in", "--dry-run")["triggering_days"]) == 2
    assert import_rain(UNSTATED.replace("PRCP", "Rainfall (mm)"), "--dry-run")[
        "triggering_days"
    ] == ["2018-01-23"]
    assert rain.daily_rain(desk) == []


def test_inches_and_tenths_are_inches(import_rain):
    result = import_rain("Date,Rain (inches and tenths)\n1/23/2018,1.5\n")
    assert result["triggering_days"] == ["2018-01-23"]


def test_snow_is_told_from_rain_in_the_unit_that_was_chosen(import_rain):
    result = import_rain("DATE,PRCP,SNOW\n2018-01-05,150,150\n", "--unit", "tenth-mm")
    assert (result["added"], result["triggering_days"]) == (1, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("STATION,DATE,PRCP\nA,2023-10,50\nA,2023-11,60\n", "monthly totals"),
        ("Date,Rain (in)\n10/1/2023,2\n11/1/2023,3\n12/1/2023,1\n", "monthly totals"),
        ("Date,Rain in cm\n1/23/2018,1\n", "a unit that cannot be read"),
        ("Date,Rain (tenths of an inch)\n1/23/2018,15\n", "a unit that cannot be read"),
        ("Month,Rain (in)\nMay,2\n", "monthly totals"),
        ("ObservationDate,StationNumber,AverageSize,LargestSize\n5/1/20,A,1,2\n", "hail reports"),
        ("DATE,TMAX,SNOW\n1/23/2018,30,1\n", "no rain column"),
        ("USW00000001,20180816,TMAX,283,,,W,2400\n", "no rain"),
        (
            "Date,Rain (in)\n" + "".join(f"1/23/2018 {hour}:00,0.1\n" for hour in range(24)),
            "many readings a day",
        ),
    ],
)
def test_a_file_that_is_not_daily_rain_is_refused_with_the_reason(import_rain, text, message):
    assert message in import_rain(text, "--unit", "in")


@pytest.mark.parametrize("text", ["6:30", "06:30", "6:30:00", "630", "6:30 AM"])
def test_an_early_reading_keeps_its_time(desk, save_csv, text):
    path = save_csv(f"Date,Time,Rain (in)\n6/18/2020,{text},1.2\n")
    assert main(["import", "rain", str(path), "--db", str(desk.location)]) == 0
    assert [each.at for each in rain.daily_rain(desk)] == [time(6, 30)]


def test_a_time_that_cannot_be_read_is_pointed_out(import_rain):
    text = "Date,Time,Rain (in)\n4/17/20,after lunch,0.6\n4/18/20,2400,0.7\n4/19/20,,0.8\n"
    result = import_rain(text)
    assert result["added"] == 3
    [notice] = [each for each in result["notices"] if "time could not be read" in each]
    assert "Apr 17" in notice
    assert ";" not in notice
