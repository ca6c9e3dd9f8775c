import shutil
import subprocess
import sys

import pytest

from osmeter.bundle.opening import Bundle
from osmeter.bundle.writing import write_manifest
from osmeter.errors import BadInput
from tests.support.bench import ROOT
from tools.peers.outcome import Unmeasurable
from tools.peers.parts import outcomes_of
from tools.peers.scaling import most_tasks, multiplied
from tools.peers.whole_runs import measuring_seconds, open_seconds, whole_run_in
from tools.peers.workspace import Workspace


def test_a_bundle_tells_how_long_it_was_open_and_how_long_it_measured(smoke_bundle):
    bundle = whole_run_in(smoke_bundle)
    assert 0 < measuring_seconds(bundle) < open_seconds(bundle) + 1


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda manifest: setattr(manifest, "complete", False), "not complete"),
        (lambda manifest: manifest.parameters.experiments.remove("task"), "lacks task"),
        (lambda manifest: manifest.clients.update(other=None), "one machine alone"),
    ],
)
def test_a_bundle_that_is_not_one_whole_run_is_refused(smoke_bundle, tmp_path, spoil, words):
    shutil.copy(smoke_bundle / "manifest.json", tmp_path)
    manifest = Bundle(tmp_path).manifest
    spoil(manifest)
    write_manifest(tmp_path, manifest)
    with pytest.raises(BadInput, match=words):
        whole_run_in(tmp_path)


def test_each_copy_of_a_host_has_all_of_its_rows(smoke_bundle, tmp_path):
    one = Bundle(smoke_bundle)
    two = Bundle(multiplied(one, 2, tmp_path))
    assert [row.value for row in two.summary] == 2 * [row.value for row in one.summary]


def test_the_busiest_client_and_server_are_read_from_the_recap():
    line = "{:26} : ok={}   changed=1    unreachable=0    failed=0    skipped={}    rescued=0\n"
    hosts = ("client1", 20, 5), ("client2", 24, 3), ("osmeter-controller", 90, 0), ("server1", 9, 1)
    assert most_tasks("".join(line.format(*h) for h in hosts)) == {"client": 27, "server": 10}
    with pytest.raises(Unmeasurable, match="no recap"):
        most_tasks("")


@pytest.mark.parametrize(
    ("part", "words"),
    [("latency", "set LMBENCH"), ("lmbench", "set LMBENCH"), ("analysis", "BUNDLES")],
)
def test_a_part_that_lacks_something_says_what(tmp_path, part, words):
    (row,) = outcomes_of(part, Workspace(tmp_path, turns=6))
    assert (row.verdict, words in row.note) == ("not measured", True)


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--turns=5", "6 turns"),
        ("--lmbench=docs", "lat_mem_rd"),
        ("--bundles=docs", "not a bundle"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_is_measured(option, words):
    command = [sys.executable, "-m", "tools.peers", option]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, words in done.stderr) == (2, "", True)
