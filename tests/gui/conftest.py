import pytest

from erosiondesk.gui import theme
from tests.gui.clerk import Clerk


@pytest.fixture(scope="session", autouse=True)
def themed(qapp):
    theme.follow_system(qapp)


@pytest.fixture
def clerk(qtbot, monkeypatch):
    clerk = Clerk(qtbot, monkeypatch)
    yield clerk
    clerk.leave()
