"""What a clerk does in the window, each timed until its screen has been painted."""

import time
from contextlib import closing
from datetime import timedelta
from functools import partial
from itertools import cycle
from random import Random
from statistics import median

from msgspec.structs import replace
from PySide6.QtCore import Qt

from erosiondesk import collector
from erosiondesk.gui.routes import ScreenId, ToParty
from erosiondesk.gui.self_test.visiting import wait_until_idle
from erosiondesk.gui.shell.application import application
from erosiondesk.law import events as ev
from erosiondesk.law.calendar.calendar import Closure
from erosiondesk.law.packs.amendments import amended
from erosiondesk.office import opening
from erosiondesk.office.cases import timeline
from erosiondesk.office.config import configure
from erosiondesk.office.people import overview
from erosiondesk.reports.charts import CHARTS
from tests.benchmarks.targets import Figure
from tests.benchmarks.window import timed, window_on

TYPED = ("rene sampleton", "ec-2021-0", "417 mill", "000-42-1", "mud", "555-01", "nobody")


def everyday(path, size):
    random = Random(1)
    with window_on(path) as window:
        desk = window.desk

        def save():
            note = ev.Note(on=desk.today, text="The neighbor called.")
            timeline.record(desk, window.current.case, note)

        def open_another():
            window.open_case(random.randint(1, size))

        keystrokes = cycle(text[:n] for text in TYPED for n in range(1, len(text) + 1))
        found = {"Search keystroke": timed(lambda: window.search.setText(next(keystrokes)))}
        busiest = overview.people(desk).sorted_by(5, descending=True)
        party_ids = cycle(party_id for party_id, _ in busiest.rows(limit=20))
        found["A party's page"] = timed(lambda: window.go(ToParty(next(party_ids))))
        window.go(ScreenId.PERMITS)
        table = window.current.table
        sorts = cycle((column, order) for order in Qt.SortOrder for column in table.shown_columns())
        found["Sort"] = timed(lambda: table.sortByColumn(*next(sorts)))
        found["Open a case"] = timed(open_another)
        found["Save"] = timed(save, setup=open_another)
        window.go(ScreenId.CALENDAR)
        ahead = window.current.next_button
        back = window.current.previous_button
        turns = cycle([ahead] * 3 + [back] * 6 + [ahead] * 3)
        found["Turn the month"] = timed(lambda: next(turns).click())
        found["Return to Today"] = timed(partial(window.go, ScreenId.TODAY), setup=open_another)
        return found


def charts(path, size):
    with window_on(path) as window:
        window.go(ScreenId.CHARTS)
        wait_until_idle(application(), window)
        panel = window.current.panel
        panel.period.choice.set_value("Last 10 years")
        every = [make for group in CHARTS.values() for make in group.values()]
        return {"The slowest chart": max(timed(partial(panel.show_chart, c), 20) for c in every)}


def holiday(path, size):
    """Time previewing and saving a new holiday, on weekdays of the next two weeks."""
    with closing(opening.open_office(path, "Benchmark")) as desk:
        times = []
        monday = desk.today + timedelta(7 - desk.today.weekday())
        for later in (1, 2, 8):
            calendar = desk.rules.calendar
            closures = [*calendar.closures, Closure(monday + timedelta(later), "Fair")]
            new = replace(desk.settings, calendar=calendar.with_closures(closures))
            began = time.perf_counter()
            with collector.paused():  # as in the window
                assert configure.preview(desk, new)
                configure.save(desk, new)
            times.append(time.perf_counter() - began)
        return {"Add a holiday": Figure(median(times), "s")}


def amendment(path, size):
    """Time previewing and saving a new review period: from today on, and as if it always was."""
    figures = {}
    with closing(opening.open_office(path, "Benchmark")) as desk:
        for name, since, days in (("from today", desk.today, 21), ("for all time", None, 22)):
            pack = desk.settings.pack
            old = next(clock for clock in pack.clock if clock.id == "review_decision")
            rule = replace(old, period=replace(old.period, count=days))
            new = replace(desk.settings, pack=amended(pack, "clock", old, rule, since))
            for verb, work in (("Preview", configure.preview), ("Save", configure.save)):
                began = time.perf_counter()
                with collector.paused():
                    work(desk, new)
                figures[f"{verb} an amendment: {name}"] = Figure(time.perf_counter() - began, "s")
    return figures
