"""Fixtures for tests that drive the window."""

import pytest
from PySide6.QtPrintSupport import QPrintDialog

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
def printer(monkeypatch, tmp_path):
    """The PDF file that receives whatever is printed."""

    def choose(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        return 1

    monkeypatch.setattr(QPrintDialog, "exec", choose)
    return tmp_path / "printed.pdf"
