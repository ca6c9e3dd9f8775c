"""Real smoke nights on this machine."""

import json
import signal
import subprocess
from xml.etree import ElementTree

import pytest

from tests.support.runs import LOCAL_INVENTORY, OSMETER, osmeter, wait_until

pytestmark = pytest.mark.slow
NIGHTLY = ["nightly", "-i", LOCAL_INVENTORY, "--profile", "smoke", "--only", "timer,syscall"]


def test_each_night_adds_to_the_history_and_is_published(tmp_path):
    for nights in (1, 2):
        done = osmeter(*NIGHTLY, "--allow-learning", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        assert f"{nights} of 2 nights" in done.stdout
    published = tmp_path / "results" / "nightly"
    figures = json.loads((published / "benchmark-smaller.json").read_text())
    assert [figure["extra"] for figure in figures] == ["Timer read", "System call"]
    assert ElementTree.parse(published / "junit.xml").getroot().get("errors") == "0"
    assert (published / "index.html").read_text().count("<img") == 2
    history = json.loads(osmeter("history", "results", "--json", cwd=tmp_path).stdout)
    assert (history["alerts"], history["left_out"]) == ([], [])


def test_a_cancelled_night_is_published_as_broken(tmp_path):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    with subprocess.Popen([*OSMETER, *map(str, NIGHTLY)], cwd=tmp_path, **pipes) as night:
        wait_until((tmp_path / "results" / "latest").exists, 300)
        night.send_signal(signal.SIGTERM)
    assert night.returncode == 3
    summary = (tmp_path / "results" / "nightly" / "summary.md").read_text()
    assert "**The run broke.** The run was interrupted by SIGTERM" in summary
