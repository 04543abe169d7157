"""Several people at once, on one server."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from decimal import Decimal

import msgspec
import pytest

from erosiondesk import bundled, collector
from erosiondesk.law import events as ev
from erosiondesk.office import opening, upgrading
from erosiondesk.office.backups import sharing, verifying
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.config import configure
from erosiondesk.office.core.change import StaleForm
from erosiondesk.office.weather import rain
from erosiondesk.problems import Refused, SecretNeeded
from erosiondesk.store import server
from tests.imports import PERMITS, run_import, undo_last
from tests.kills import pay_and_apply
from tests.offices import apply, d, dump, issue, noon, record, run_sql, set_figures

PASSWORD = "100% a colleague's"
SAVES_PER_WORKER = 8


@pytest.fixture
def shared(offices, cluster):
    with offices.open("waterford", cluster=cluster) as desk:
        desk.user = "pat"
        yield desk


def log_in(location, **login):
    return closing(opening.open_office(replace(location, **login), "", noon("6/10")))


def work(location, worker):
    """Take applications, and append words to the first case's name. Return the words saved."""
    saved = []
    with log_in(location) as desk:
        for number in range(SAVES_PER_WORKER):
            opened = cases.get(desk, 1)
            with suppress(StaleForm):
                word = f"{worker}-{number}"
                name = f"{opened.details.name} {word}"
                cases.edit(desk, opened, msgspec.structs.replace(opened.details, name=name))
                saved.append(word)
            pay_and_apply(desk, f"Job {worker} {number}")
    return saved


def test_concurrent_processes_never_reuse_a_number_or_lose_an_edit(shared):
    apply(shared)
    with ProcessPoolExecutor(3, multiprocessing.get_context("spawn")) as pool:
        saved = [
            word for words in pool.map(work, [shared.location] * 3, range(3)) for word in words
        ]
    rows = dump(shared)
    assert sorted(cases.get(shared, 1).details.name.split()) == sorted(saved)
    assert [r.number for r in rows["cases"]] == [
        f"EC-2027-{n:03}" for n in range(1, 3 * SAVES_PER_WORKER + 2)
    ]
    assert [r.number for r in rows["receipts"]] == [
        f"R-2027-{n:04}" for n in range(1, 3 * SAVES_PER_WORKER + 1)
    ]
    assert verifying.find_problems(shared) == []


def test_the_server_itself_enforces_read_only(shared, cluster):
    apply(shared)
    sharing.set_role(shared, "trustee", "read_only", PASSWORD)
    with log_in(shared.location, user="trustee", password=PASSWORD) as theirs:
        assert cases.get(theirs, 1).details.number == "EC-2027-001"
        with pytest.raises(Refused, match="may read these records"):
            apply(theirs)
        with pytest.raises(Refused, match="Your login may not"):
            run_sql(theirs, "UPDATE cases SET name = 'Mine'")
        sharing.change_password(theirs, "another long one")
        sharing.set_role(shared, "trustee", None)
        with pytest.raises(Refused, match="Your login may not"):
            cases.get(theirs, 1)
    log = (cluster.folder / "log").read_text()
    assert "CREATE ROLE" in log
    assert "colleague" not in log + str(dump(shared))


def test_an_inspector_works_cases_under_their_own_name_but_not_money_or_settings(shared):
    opened = cases.get(shared, apply(shared))
    sharing.set_role(shared, "inspector", "inspector", PASSWORD)
    with log_in(shared.location, user="inspector", password=PASSWORD) as theirs:
        record(theirs, 1, ev.Approved(on=d("5/12")))
        for forbidden in (
            lambda: pay_and_apply(theirs, "Job"),
            lambda: configure.save(theirs, theirs.settings),
            lambda: sharing.set_role(theirs, "pat", "read_only"),
        ):
            with pytest.raises(Refused, match="Only a clerk"):
                forbidden()
    with pytest.raises(StaleForm):
        timeline.record(shared, opened, ev.Withdrawn(on=d("5/13")))
    assert [entry.entered_by for entry in cases.get(shared, 1).entries] == ["pat", "inspector"]


@pytest.mark.parametrize(
    ("password", "message"), [(None, "needs the password"), ("hush", "did not accept")]
)
def test_a_missing_or_wrong_password(shared, password, message):
    with pytest.raises(SecretNeeded, match=message) as refusal:
        log_in(shared.location, password=password)
    assert "hush" not in str(refusal.value)


def test_a_long_note_is_kept(shared):
    text = " ".join(f"w{n * 7919 % 100_003}" for n in range(2500))
    record(shared, apply(shared), ev.Note(on=d("6/1"), text=text))
    assert cases.get(shared, 1).events[-1].text == text


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM documents",
        "UPDATE documents SET sha256 = sha256",
        "INSERT INTO settings VALUES ('staff2', '{}')",
        "UPDATE settings SET name = 'staff' WHERE name = 'storms'",
        "INSERT INTO audit (made_at, who, action, before, after, reason) "
        "VALUES (now(), 'pat', '', '', '', '')",
        "INSERT INTO ledger SELECT * FROM ledger",
    ],
)
def test_the_server_itself_limits_an_inspector(shared, statement):
    sharing.set_role(shared, "inspector", "inspector", PASSWORD)
    with log_in(shared.location, user="inspector", password=PASSWORD) as theirs:
        run_sql(theirs, """UPDATE settings SET value = '{}' WHERE name = 'staff'""")
        run_sql(theirs, "DELETE FROM settings WHERE name = 'staff'")
        with pytest.raises(Refused, match="Your login may not"):
            run_sql(theirs, statement)
    assert verifying.find_problems(shared) == []


def test_staff_can_do_all_that_their_roles_allow(shared, save_csv):
    sharing.set_role(shared, "inspector", "inspector", PASSWORD)
    sharing.set_role(shared, "deputy", "clerk", PASSWORD)
    with log_in(shared.location, user="inspector", password=PASSWORD) as theirs:
        issue(theirs)
        rain.record(theirs, rain.DailyRain(d("6/8"), Decimal(1)))
        assert theirs.settings.storms
    with log_in(shared.location, user="deputy", password=PASSWORD) as theirs:
        pay_and_apply(theirs, "Job")
        set_figures(theirs, days_to_appeal=30)
        run_import(theirs, "permits", save_csv(PERMITS))
        undo_last(theirs)
    assert verifying.find_problems(shared) == []


def test_a_stalled_writer_is_dropped_and_a_colleague_saves(shared, monkeypatch):
    monkeypatch.setattr(server, "STALLED_S", 4)
    with log_in(shared.location) as stalled, collector.paused(), ThreadPoolExecutor(1) as pool:

        def stall():
            with stalled.change("Stall"):
                pool.submit(apply, shared).result()

        with pytest.raises(Refused):
            stall()
        apply(stalled)
    assert len(dump(shared)["cases"]) == 2


def test_a_version_that_another_has_upgraded_past_stops_writing(shared, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(bundled, "fingerprint", lambda: 1)
        newer.setattr(upgrading, "__version__", "99.0")
        with log_in(shared.location) as upgraded:
            apply(upgraded)
    with pytest.raises(Refused, match="Another version"):
        apply(shared)
    with pytest.raises(Refused, match="upgraded by ErosionDesk 99"):
        log_in(shared.location)


def test_the_first_release_cannot_write_to_a_sealed_office(shared):
    as_first_release = (
        "SET erosiondesk.sealing = ''; "
        "INSERT INTO audit (made_at, who, action, before, after, reason) "
        "VALUES (now(), 'pat', '', '', '', '')"
    )
    with pytest.raises(Refused, match="may not"):
        run_sql(shared, as_first_release)


@pytest.mark.sqlite_only
def test_a_null_character_that_blocks_the_move_is_located(desk, cluster):
    apply(desk)
    run_sql(desk, "UPDATE parties SET contact = 'Al' || char(0) || ' Able'")
    with pytest.raises(Refused, match=r"“Al Able” \(the contact in the table parties\)"):
        sharing.copy_to_server(desk.location, cluster.database())
