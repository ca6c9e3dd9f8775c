"""A tool that hangs, crashes or prints nonsense is named, and costs only its own check."""

import pytest

from tests.support.network import require

STREAM = {"path": "loopback", "direction": "up", "payload": 65536, "ms": 5}
OURS = {
    "perf": ("syscall", {"call": "getppid", "state": "warm", "ms": 1}),
    "hyperfine": ("task", {"kind": "exec", "ms": 1}),
    "fio": ("page_fault", {"kind": "major", "size": 2**24, "ms": 5}),
    "ping": ("net_rtt", {"path": "loopback", "proto": "icmp", "bytes": 56, "ms": 5}),
    "iperf3": ("net_bandwidth", STREAM),
}
FAULTS = {
    "crash": ("kill -SEGV $$", "crashed or was killed, by signal 11"),
    "nonsense": ("printf '{\"a\": [\\377\\0 NaN'", "output holds no usable figure"),
    "flood": ("exec yes", "printed too much"),
    "hang": ("exec sleep 600", "hung, and was stopped after"),
}


def note_of_broken(tool, script, bench, **settings):
    """The check's note, once it is sure that nothing else was lost."""
    (bench.folder / tool).write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")
    (bench.folder / tool).chmod(0o755)
    experiment, ours = OURS[tool]
    series = [ours, ours | {"tool": tool}]
    result = bench.run(experiment, series, rounds=2, env={"PATH": str(bench.folder)}, **settings)
    assert result.status == 0
    assert {row.rounds for row in result.rows() if row.status != "skipped"} == {2}
    assert sum(path.stat().st_size for path in result.out.iterdir()) < 1000
    check, *_ = (check for check in result.tables().checks if check.against == tool)
    assert check.verdict == "skipped"
    assert tool in check.note
    assert "lost" not in check.note
    return check.note


@pytest.mark.parametrize("fault", ["crash", "nonsense", "flood"])
@pytest.mark.parametrize("tool", OURS)
def test_a_broken_tool_is_named(bench, tool, fault):
    script, words = FAULTS[fault]
    if tool == "iperf3":
        require("iperf3")
        script = f'[ "$1" != --server ] || exec iperf3 "$@"\n{script}'
    assert words in note_of_broken(tool, script, bench)


def test_a_tool_that_hangs_is_waited_for_once(bench):
    script, words = FAULTS["hang"]
    starts = bench.folder / "starts"
    assert words in note_of_broken("perf", f"echo >>{starts}\n{script}", bench, deadline_s=8)
    assert starts.read_text() == "\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hangs", "words"), [("--client", "iperf3 hung"), ("--server", "iperf3's server hung")]
)
def test_an_iperf3_that_hangs_is_not_taken_for_a_lost_peer(bench, hangs, words):
    require("iperf3")
    script = f'[ "$1" = {hangs} ] || exec iperf3 "$@"\nexec sleep 600'
    assert words in note_of_broken("iperf3", script, bench)


def test_an_iperf3_server_that_cannot_start_is_quoted(bench):
    assert "did not start: no way" in note_of_broken("iperf3", "echo no way; exit 1", bench)
