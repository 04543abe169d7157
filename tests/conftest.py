"""Fixtures for every test: isolation from the user's settings, and offices to work in."""

import os

import keyring
import pytest
from hypothesis import HealthCheck, Phase, settings
from keyring.backend import KeyringBackend
from keyring.backends import fail

from erosiondesk import collector, municipality
from tests import postgres, weather_service
from tests.imports import (
    SAMPLES,
    run_import,
)
from tests.offices import (
    OfficeMaker,
)
from tests.paths import TESTS

os.environ["QT_QPA_PLATFORM"] = "offscreen"
collector.run_seldom()  # as the program does

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    # Shrinking a failure that works a whole office takes many minutes and gigabytes.
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

BOTH_ENGINES = (TESTS / "store", TESTS / "office")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A temporary folder for preferences and the log, so that tests never touch the user's."""
    monkeypatch.setenv("EROSIONDESK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def in_a_village():
    """An earlier test's office may have been a city's."""
    municipality.use("village")


class MemoryKeyring(KeyringBackend):
    """A keyring that keeps its secrets in a dict."""

    priority = 1

    def __init__(self):
        super().__init__()
        self.secrets = {}

    def get_password(self, service, username):
        return self.secrets.get(username)

    def set_password(self, service, username, password):
        self.secrets[username] = password


@pytest.fixture(autouse=True)
def secrets(monkeypatch):
    """The contents of an in-memory keyring, which replaces the user's."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    memory = MemoryKeyring()
    keyring.set_keyring(memory)
    return memory.secrets


@pytest.fixture
def no_keyring(secrets):
    keyring.set_keyring(fail.Keyring())


@pytest.fixture(scope="session")
def offices(tmp_path_factory):
    return OfficeMaker(tmp_path_factory.mktemp("offices"))


@pytest.fixture(scope="session")
def cluster():
    with postgres.running() as cluster:
        yield cluster


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite_only: needs a file, so never runs on PostgreSQL")


def pytest_generate_tests(metafunc):
    """Run tests at any depth under store/ and office/ on both SQLite and PostgreSQL."""
    test = metafunc.definition
    if "engine" not in metafunc.fixturenames or test.get_closest_marker("sqlite_only"):
        return
    if any(test.path.is_relative_to(folder) for folder in BOTH_ENGINES):
        metafunc.parametrize("engine", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture
def engine(request):
    """The PostgreSQL cluster, or None for SQLite."""
    is_shared = getattr(request, "param", "") == "postgresql"
    return request.getfixturevalue("cluster") if is_shared else None


@pytest.fixture
def desk(offices, engine):
    """An empty Waterford office, at noon on Thursday, June 10, 2027."""
    with offices.open("waterford", cluster=engine) as desk:
        yield desk


@pytest.fixture
def grantsburg(offices, engine):
    """An empty Grantsburg office, at the same time as `desk`."""
    with offices.open("grantsburg", cluster=engine) as desk:
        yield desk


@pytest.fixture
def demo(offices, engine):
    """The Waterford demo office, at the same time as `desk`."""
    with offices.open("waterford", demo=True, cluster=engine) as desk:
        yield desk


@pytest.fixture
def save_csv(tmp_path):
    """A function that saves text as a CSV file, and returns its path."""

    def save(text):
        path = tmp_path / "old.csv"
        path.write_text(text, encoding="utf-8")
        return path

    return save


@pytest.fixture
def import_csv(desk, save_csv):
    """A function that imports CSV text into `desk`. The default text is the kind's sample."""
    return lambda kind, text=None, **more: run_import(
        desk, kind, save_csv(text or SAMPLES[kind]), **more
    )


@pytest.fixture
def service():
    """A weather service on loopback. Its threads must not collect an earlier test's widgets."""
    with collector.paused(), weather_service.running() as server:
        yield server
