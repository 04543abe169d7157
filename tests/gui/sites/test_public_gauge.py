"""The public gauge and the forecast, in the window."""

from datetime import time
from decimal import Decimal
from urllib.parse import parse_qs, urlsplit

from msgspec.structs import replace
from PySide6.QtGui import QDesktopServices

from erosiondesk.law import events as ev
from erosiondesk.office.config import configure
from erosiondesk.office.core.records import Party
from erosiondesk.office.core.settings import EmailSettings, WeatherSettings
from erosiondesk.office.weather import rain
from erosiondesk.office.weather.rain import DailyRain
from tests.offices import d, due, issue, record
from tests.weather_service import days, forecast


def turn_on(desk, service, **choices):
    addresses = {"gauge_service": service.url, "forecast_service": service.url}
    weather = WeatherSettings(place="42.7, -88.2", since=d("5/1"), **addresses, **choices)
    configure.save(desk, replace(desk.settings, weather=weather, email=EmailSettings("webmail")))


def at_work(desk, **details):
    case_id = issue(desk, **details)
    record(desk, case_id, ev.WorkStarted(on=d("6/1")))
    return case_id


def test_a_chosen_gauge_starts_the_inspection_clock(clerk, desk, service):
    case_id = at_work(desk)
    turn_on(desk, service)
    gauge = {"name": "<b>Neighbor</b>", "ll": [-88.2, 42.8], "sids": ["US1WIRC0001 10"]}
    service.replies = {"StnMeta": {"meta": [gauge]}} | days(june_8="0.00", june_9="0.80")
    clerk.open_office(desk)
    clerk.press("Sites and rain")
    clerk.tab("Rain")
    clerk.press("Public gauge…")
    assert (service.asked, "rain_inspection" in due(desk, case_id)) == ([], False)
    clerk.press("Find gauges")
    clerk.click_line("Gauges nearby", "<b>Neighbor</b>")
    clerk.submit()
    clerk.sees("2 days added.")
    clerk.press("OK")
    storm = rain.daily_rain(desk)[-1]
    assert (storm.at, storm.is_gauge_total, storm.source) == (time(7), True, "US1WIRC0001 10")
    assert "rain_inspection" in due(desk, case_id)
    clerk.press("Today")
    clerk.sees("The last rain reading is 1 day old")


def test_opening_catches_up_and_today_names_what_needs_settling(clerk, desk, service):
    rain.record(desk, DailyRain(d("6/2"), Decimal("0.1"), source="WI-1"))
    rain.record(desk, DailyRain(d("6/3"), Decimal("0.1")))
    turn_on(desk, service, station="WI-1")
    service.replies = days(
        june_2="0.55", june_3="0.30", june_4="S", june_5="1.20A", june_6="12.50", june_10="T"
    )
    clerk.open_office(desk)
    clerk.wait()
    clerk.sees("The last rain reading is today's", "Jun 2: The gauge now reports 0.55")
    clerk.sees("Jun 5: 1.20 in is the total of several days", "Jun 6: 12.50 in is so much")
    assert "Jun 3:" not in clerk.text()
    assert [(x["sdate"], x["edate"]) for _, x in service.asked] == [("2027-05-11", "2027-06-10")]
    old = rain.daily_rain(desk)[0]
    rain.record(desk, replace(old, inches=Decimal("0.55")), old, "The gauge was revised")
    clerk.wait()
    assert "Jun 2:" not in clerk.text()


def test_a_service_that_is_down_is_only_a_line_on_today(clerk, desk, service):
    turn_on(desk, service, station="WI-1", has_forecast=True)
    clerk.open_office(desk)
    clerk.wait()
    clerk.sees("There is no rain reading yet", "There is no forecast", "answered with error 404")
    assert (clerk.dialogs(), rain.daily_rain(desk)) == ([], [])
    service.replies = days(june_9="0.10")
    clerk.press("Sites and rain")
    clerk.tab("Rain")
    clerk.press("Public gauge…")
    clerk.submit({"Tell me when a storm is forecast": False})
    clerk.press("OK")
    clerk.press("Today")
    assert "404" not in clerk.text()


def test_a_storm_in_the_forecast_offers_one_draft_to_the_sites(clerk, desk, service, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url.toString()))
    at_work(desk, parties={"applicant": Party("Ann Able", email="ann@example.com")})
    at_work(desk, applicant="Bo Baker", address="2 Oak St")
    issue(desk, parties={"applicant": Party("Not Started", email="no@example.com")})
    turn_on(desk, service, has_forecast=True)
    service.replies = forecast(("2027-06-11T00:00:00+00:00/PT6H", 12.7))
    clerk.open_office(desk)
    clerk.wait()
    clerk.click_line("What is due", "0.50 in of precipitation is expected")
    clerk.sees("No e-mail address is on file for EC-2027-002 · 2 Oak St.")
    clerk.press("It was sent")
    link = urlsplit(opened[0])
    assert (link.path, parse_qs(link.query)["bcc"]) == ("", ["ann@example.com"])
