"""A message keeps osmeter's own words and its numbers, and loses whatever was filled into it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter.bundle.allowlist import Allowlist, source_allowlist
from osmeter.bundle.cmdline import public_arguments
from osmeter.bundle.scrubber import Scrubber, version
from osmeter.crosscheck_tools import cyclictest, likwid, oslat, perf, ping, sockperf
from tests.support.tool_texts import CYCLICTEST, LIKWID, OSLAT, PERF, PING, SOCKPERF


def scrubbed(text, **aliases):
    return Scrubber(source_allowlist(), aliases).message(text)


@pytest.mark.parametrize(
    "path",
    [
        "/srv",
        "/mnt/nfs/kimura/osmeter-1f/osmeter-blocks-4194304.0",
        "/mnt/Aiko Kimura/data",
        "/srv/the test file/of 20231234 bytes/x",
        '/srv/it\'s "all" (mine)/x',
        "/home/big max",
        "filer3:/export/home",
        "~/données/木村",
    ],
)
def test_a_path_goes_whole_and_the_cause_stays(path):
    kept = scrubbed(f"cannot write {path}: No space left on device. Make room there")
    assert kept.replace("~", "") == (
        "cannot write redacted: No space left on device. Make room there"
    )


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Shared connection to gateway closed.", "Shared connection to redacted closed."),
        ("ssh: connect to host aspen port 22", "ssh: connect to host host-1 port 22"),
        ("ada@gate.example.org: Permission denied", "redacted: Permission denied"),
        ("the peer at 192.0.2.7 port 5310", "the peer at address-1 port 5310"),
        ("Max:12345678, zebra:22, 192.0.2.7:22", "Max:12345678, redacted, redacted"),
        ("the peer at 127.0.0.1 port 5310", "the peer at 127.0.0.1 port 5310"),
        ("the peer at fe80::1%enx02005e102030", "the peer at address-1%redacted"),
        ("02:00:5e:10:20:30, 10-0-0-5, eth0, L3", "redacted, redacted, eth0, L3"),
        ("server: cannot reach the peer", "host-2: cannot reach the peer"),
        ("the folder is on xfs, which is not", "the folder is on xfs, which is not"),
        ("under a memory limit of 64 MiB", "under a memory limit of 64 MiB"),
    ],
)
def test_names_and_addresses_go_whether_or_not_they_are_known(text, kept):
    assert scrubbed(text, aspen="host-1", server="host-2") == kept


@pytest.mark.parametrize(
    ("reader", "text", "figure"),
    [
        (likwid, LIKWID, "bytes_per_s"),
        (perf, PERF, "ns_per_op"),
        (ping, PING, "mean_ns"),
        (sockperf, SOCKPERF, "median_ns"),
        (oslat, OSLAT, "share"),
        (cyclictest, CYCLICTEST.replace("    9000", "12345678"), "median_ns"),
    ],
    ids=["likwid", "perf", "ping", "sockperf", "oslat", "cyclictest"],
)
def test_what_a_tool_printed_gives_the_same_figure(reader, text, figure):
    assert getattr(reader.read(scrubbed(text)), figure) == getattr(reader.read(text), figure)


def test_an_experiment_s_tests_add_no_words():
    assert scrubbed("/nonexistent") == "redacted"  # a string in task/test_task.py


def test_an_own_word_stays_only_beside_its_neighbour():
    scrubber = Scrubber(Allowlist().learn(["cannot mark the page", "port"]), {})
    assert scrubber.message("cannot mark port 7, page mark") == "cannot mark port 7, redacted"


@pytest.mark.parametrize(
    "name",
    [
        "playbooks/group_vars/all.yml",
        "roles/isolcpus/defaults/main.yml",
        "bench-src/compile_commands.json",
        "plugins/modules/._copied_from_a_mac.py",
    ],
)
def test_a_users_file_in_the_checkout_adds_no_words(tmp_path, monkeypatch, name):
    for path, text in [(name, 'dir: "/mnt/Zq"'), ("roles/isolcpus/tasks/main.yml", "name: Zork")]:
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    monkeypatch.setattr("osmeter.bundle.allowlist.project_root", lambda: tmp_path)
    scrubber = Scrubber(source_allowlist.__wrapped__(), {})
    assert scrubber.message("Zork: /mnt/Zq") == "Zork: redacted"


@given(st.text(), st.text(), st.sampled_from(["{}", "cannot open {}: I/O error", "'{}' port 1"]))
def test_a_marker_goes_whatever_is_round_it(before, after, message):
    text = message.format(f"{before}Zq{after}")
    scrubber = Scrubber(source_allowlist(), {})
    for rule in (scrubber.message, scrubber.value, version):
        assert "Zq" not in rule(text)


@pytest.mark.parametrize(
    ("release", "kept"),
    [
        ("6.12.48+deb13-cloud-amd64", None),
        ("5.14.0-570.12.1.el9_6.x86_64", None),
        ("5.15.153.1-microsoft-standard-WSL2", None),
        ("6.8.0-kimura3+", "6.8.0-redacted3+"),
    ],
)
def test_a_kernel_keeps_its_distributions_suffix_but_not_its_builders(release, kept):
    assert version(release) == (kept or release)


def test_only_tuning_stays_of_a_command_line():
    tuning = "isolcpus=domain,2-3 nosmt mitigations=off"
    assert public_arguments(tuning) == tuning
    others = 'root=/dev/kimura kimura.debug=1 kimura note="my nosmt box"'
    assert public_arguments(f"{others} {tuning}") == f"redacted {tuning}"
