"""Several people at once, on one server."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace

import msgspec
import pytest

from erosiondesk.law import events as ev
from erosiondesk.office import opening
from erosiondesk.office.backups import sharing, verifying
from erosiondesk.office.cases import cases, timeline
from erosiondesk.office.config import configure
from erosiondesk.office.core.change import StaleForm
from erosiondesk.problems import Refused, SecretNeeded
from tests.kills import pay_and_apply
from tests.offices import apply, d, dump, noon, record, run_sql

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
