"""Gives the year's step modules pytest's detailed assertion messages."""

import pytest

pytest.register_assert_rewrite(
    *(f"tests.gui.year.{name}" for name in ("office_setup", "permits", "enforcement", "board"))
)
