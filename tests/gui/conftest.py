"""Fixtures for tests that drive the window."""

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
    clerk.close()


@pytest.fixture
def printer(clerk, tmp_path):
    """The PDF file that receives whatever is printed."""
    return clerk.will_print_to(tmp_path / "printed.pdf")
