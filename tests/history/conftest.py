import pytest

from tests.support.nights import Command


@pytest.fixture
def osmeter(monkeypatch, capsys):
    return Command(monkeypatch, capsys)
