"""Skipping tests that need an external program."""

import os

import pytest


def require(name, found):
    """Return `found`, or skip the test if it is empty. EROSIONDESK_TEST_ALL makes it a failure."""
    if not found:
        stop = pytest.fail if os.environ.get("EROSIONDESK_TEST_ALL") else pytest.skip
        stop(f"{name} is not installed")
    return found
