import os

import keyring
import pytest
from hypothesis import HealthCheck, settings
from keyring.backend import KeyringBackend
from keyring.backends import fail

from tests import postgres
from tests.offices import OfficeMaker

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test reads or writes this user's own preferences or log."""
    monkeypatch.setenv("EROSIONDESK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


class MemoryKeyring(KeyringBackend):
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
    """Nor this user's keyring."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    keyring.set_keyring(memory := MemoryKeyring())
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


def pytest_generate_tests(metafunc):
    """The tests of the store and of the office run on both engines."""
    if "engine" in metafunc.fixturenames and metafunc.definition.path.parent.name in (
        "store",
        "office",
    ):
        metafunc.parametrize("engine", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture
def engine(request):
    """The server, or None for a file."""
    is_shared = getattr(request, "param", "") == "postgresql"
    return request.getfixturevalue("cluster") if is_shared else None


@pytest.fixture
def desk(offices, engine):
    """An empty Waterford office, at noon on Thursday, June 10, 2027."""
    with offices.open("waterford", cluster=engine) as desk:
        yield desk


@pytest.fixture
def grantsburg(offices, engine):
    with offices.open("grantsburg", cluster=engine) as desk:
        yield desk


@pytest.fixture
def demo(offices, engine):
    with offices.open("waterford", demo=True, cluster=engine) as desk:
        yield desk
