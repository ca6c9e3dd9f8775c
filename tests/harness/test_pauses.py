"""A pause is counted against the round, and is never blamed on the disk, the peer or a hang."""

import os
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.disturbances import await_sleeps, cpu_ticks, family, noting_pid, stopped
from tests.support.network import PORT, require, wait_until
from tests.support.storage import MIB, disk_bench  # noqa: F401

READER = {"readers": 1, "files": "separate", "order": "random", "size": MIB, "ms": 60_000}
# Large, or a round would soon have made the most trips that it can hold.
ECHOES = {"path": "loopback", "proto": "tcp", "bytes": MIB, "ms": 60_000}
BEAT_S = 0.01  # how often the supervisor looks, and so how much of a pause it can miss


def stop_everything(supervisor):
    return stopped(family(supervisor))


@contextmanager
def stop_the_round(supervisor):
    with stopped(family(supervisor)[1:]):
        await_sleeps(supervisor, 2)
        yield


@contextmanager
def round_under_way(bench, experiment, series, prefix=(), **settings):
    """Yields the supervisor's pid and the future result."""
    pid_file = bench.folder / "pid"
    prefix = [*prefix, *noting_pid(pid_file)]
    with ThreadPoolExecutor() as pool:
        running = pool.submit(bench.run, experiment, [series], prefix=prefix, **settings)
        wait_until(pid_file.exists)
        supervisor = int(pid_file.read_text())
        wait_until(lambda: len(family(supervisor)) > 2)  # the round has its peer or its reader
        yield supervisor, running


def assert_short_pauses_are_counted(bench, pause, prefix=()):
    pauses, pause_s = 5, 0.04
    with round_under_way(bench, "contention", READER, prefix) as (supervisor, running):
        for _ in range(pauses):
            with pause(supervisor):
                time.sleep(pause_s)
            await_sleeps(supervisor, 2)
        os.kill(supervisor, signal.SIGTERM)
    (audit,) = (record for record in running.result().records if record["type"] == "audit")
    assert audit["paused_ns"] >= pauses * (pause_s - BEAT_S) * 1e9


@pytest.fixture
def freezer():
    """A cgroup of the test's own, and what freezes it."""
    unified = Path("/sys/fs/cgroup/cgroup.procs").exists()
    root, control, frozen, thawed, state = (
        ("/sys/fs/cgroup", "cgroup.freeze", "1", "0", "cgroup.events")
        if unified
        else ("/sys/fs/cgroup/freezer", "freezer.state", "FROZEN", "THAWED", "freezer.state")
    )
    if not os.access(root, os.W_OK):
        pytest.skip("freezing needs a writable cgroup")
    group = Path(root, f"osmeter-test-{os.getpid()}")
    group.mkdir()

    @contextmanager
    def freeze(_):
        (group / control).write_text(frozen)
        try:
            wait_until(lambda: {"frozen 1", "FROZEN"} & {*(group / state).read_text().splitlines()})
            yield
        finally:
            (group / control).write_text(thawed)

    yield ["sh", "-c", 'echo $$ >"$0" && exec "$@"', group / "cgroup.procs"], freeze
    wait_until(lambda: not (group / "cgroup.procs").read_text())
    group.rmdir()


@pytest.mark.parametrize("pause", [stop_everything, stop_the_round])
def test_disk_reads_that_are_stopped_again_and_again_are_counted_as_paused(bench, pause):
    assert_short_pauses_are_counted(bench, pause)


def test_a_freezer_is_noticed_though_it_sends_no_signal(bench, freezer):
    enter, freeze = freezer
    assert_short_pauses_are_counted(bench, freeze, enter)


def test_a_pause_does_not_break_a_connection_that_is_being_made(network, bench):
    require("ss")
    network.start_peer()
    network.server.filter_input(f"tcp dport {PORT + 1} drop")
    series = [{"path": "remote", "connections": 10}]
    with ThreadPoolExecutor() as pool:
        running = pool.submit(bench.run, "net_connect", series, **network.remote())
        wait_until(
            lambda: network.client.run("ss", "-Htn", "state", "syn-sent", f"dport {PORT + 1}")
        )
        with stopped(network.client.pids()):
            network.server.run("nft", "flush", "ruleset")
        assert [r["reason"] for r in running.result().records if "reason" in r] == []


def test_a_pause_counts_towards_no_time_limit_and_breaks_no_connection(bench):
    limit_s, pause_s = 3, 0.5
    series = ECHOES | {"limit_s": limit_s}
    started = time.monotonic()
    under_way = round_under_way(bench, "net_rtt", series, deadline_s=limit_s)
    with under_way as (supervisor, running), stop_everything(supervisor):
        time.sleep(pause_s)
    assert time.monotonic() - started >= limit_s + pause_s - BEAT_S
    assert re.search("its time limit|its deadline", running.result().row("net.rtt").note)


def test_a_round_that_is_never_continued_is_ended_and_says_so(bench):
    under_way = round_under_way(bench, "net_rtt", ECHOES | {"limit_s": 0}, deadline_s=4)
    with under_way as (supervisor, running), stop_the_round(supervisor):
        row, *_ = running.result().rows()
    assert (row.status, row.note) == (
        "failed",
        "the round was paused by a signal, and never continued",
    )


def test_a_connection_that_ends_during_a_long_pause_is_not_blamed_on_the_peer(bench):
    with round_under_way(bench, "net_rtt", ECHOES) as (supervisor, running):
        peer = family(supervisor)[-1]
        wait_until(lambda: cpu_ticks(peer) > 2)  # it is echoing
        with stop_everything(supervisor):
            os.kill(peer, signal.SIGKILL)  # as a server gives up on a suspended client
            time.sleep(2.2)
        row, *_ = running.result().rows()
    assert row.note.startswith("this run was paused for ")
