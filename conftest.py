"""Fixtures for tests/ and for the tests in each experiment's folder."""

import pytest
from hypothesis import settings

from osmeter.catalog.discovery import specs_replaced
from tests.support.bench import Bench, built_binary
from tests.support.kept_bundles import cli, kept  # noqa: F401
from tests.support.network import network  # noqa: F401
from tests.support.runs import own_lock, smoke_bundle, smoke_run  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_catalog():
    """Users' experiments that a test adds are gone after it."""
    with specs_replaced():
        yield


@pytest.fixture(scope="session")
def binary():
    return built_binary()


@pytest.fixture
def bench(binary, tmp_path):
    return Bench(binary, tmp_path)


@pytest.fixture(scope="session", autouse=True)
def no_terminal_width():
    """A shell or a test worker may have set one, and messages would wrap at it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("COLUMNS", raising=False)
        yield
