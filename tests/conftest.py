import os

import pytest
from hypothesis import HealthCheck, settings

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


@pytest.fixture(scope="session")
def offices(tmp_path_factory):
    return OfficeMaker(tmp_path_factory.mktemp("offices"))


@pytest.fixture
def desk(offices):
    """An empty Waterford office, at noon on Thursday, June 10, 2027."""
    with offices.open("waterford") as desk:
        yield desk


@pytest.fixture
def grantsburg(offices):
    with offices.open("grantsburg") as desk:
        yield desk


@pytest.fixture
def demo(offices):
    with offices.open("waterford", demo=True) as desk:
        yield desk
