import pytest

pytest.register_assert_rewrite(
    *(f"tests.gui.year.{name}" for name in ("moving_in", "permits", "enforcement", "board"))
)
