import pytest

from tests.support.browser import browser  # noqa: F401
from tests.support.nights import Command


@pytest.fixture
def osmeter(monkeypatch, capsys):
    return Command(monkeypatch, capsys)
