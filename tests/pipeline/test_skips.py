"""What preflight says will be skipped is what the benchmark then skips."""

import re

import pytest

from osmeter.bundle.opening import Bundle
from osmeter.derive.raw import Skipped, read_raw_file
from osmeter.params import format_params
from tests.support.runs import LOCAL_INVENTORY, ansible_playbook, osmeter


def assert_foretold(output, folder):
    """Series by series. Returns those that were skipped."""
    listed = re.search(r"these will be skipped:\n((?:  - .*\n)+)", output)[1]
    parts = [part for line in listed.splitlines() for part in line[4:].split(": ")[0].split(", ")]
    (planned,) = Bundle(folder).manifest.parameters.series.values()
    foretold = {
        (experiment, format_params(series))
        for experiment, *selector in (re.findall(r"[\w=-]+", part) for part in parts)
        for series in planned[experiment]
        if set(selector) <= set(format_params(series).split(";"))
    }
    skipped = {
        (path.name.split(".")[0], format_params(record.series))
        for path in folder.glob("raw/*/*.pass1.jsonl")
        for record in read_raw_file(path).records
        if type(record) is Skipped
    }
    # A cross-check that has a tool may still find that it cannot use it.
    assert {each for each in skipped - foretold if "tool=" not in each[1]} == set()
    assert foretold <= skipped
    return skipped


def test_this_machine_skips_what_was_foretold(smoke_run, smoke_bundle):
    assert "remote_read" in dict(assert_foretold(smoke_run[1], smoke_bundle))


@pytest.mark.slow
def test_a_poor_pair_skips_what_was_foretold(bed, tmp_path):
    bed.clients[0].run("mount -t tmpfs tmpfs /var/tmp")
    bed.servers[0].block(1)
    bed.servers[0].run("nft add rule inet bed in icmp type echo-request drop")
    inventory = bed.inventory(for_hosts={"server1": {"ansible_user": "student"}})
    done = osmeter("run", "-i", inventory, "--profile", "smoke", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    skipped = dict(assert_foretold(done.stdout, tmp_path / "results" / "latest"))
    assert {"net_rtt", "page_fault", "file_read", "file_cache", "remote_read"} <= set(skipped)


@pytest.mark.slow
def test_a_user_without_root_skips_what_was_foretold(bed, tmp_path):
    only = ("--profile", "smoke", "--only", "net_rtt,file_cache")
    done = osmeter("run", "-i", bed.inventory("student"), *only, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    skipped = dict(assert_foretold(done.stdout, tmp_path / "results" / "latest"))
    assert set(skipped) == {"net_rtt", "file_cache"}


def test_the_playbook_refuses_a_run_that_would_measure_nothing(tmp_path):
    done = ansible_playbook(LOCAL_INVENTORY, "-e", "osmeter_only=remote_read", cwd=tmp_path)
    assert done.returncode != 0
    assert "Nothing would be measured. remote_read: there is no server" in done.stdout
    assert list(tmp_path.iterdir()) == []
