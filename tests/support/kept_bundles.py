"""The bundles in tests/fixtures, and the command line run in this process, which is quicker."""

import sys
from typing import NamedTuple

import pytest

from osmeter.bundle.archive import unpack
from osmeter.cli.dispatch import dispatch
from osmeter.locations import project_root

FIXTURES = sorted((project_root() / "tests" / "fixtures").glob("format*.tar.gz"))


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def kept(tmp_path):
    """The newest of them, as a folder that may be changed."""
    return unpack(FIXTURES[-1], tmp_path / "kept")


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Anything but a clean ending is raised."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["osmeter", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            dispatch()
        return Done(ending.value.code, *capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    return run
