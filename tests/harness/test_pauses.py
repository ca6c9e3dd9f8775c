"""A pause is counted against the round, and is never blamed on the disk, the peer or a hang."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.disturbances import again_and_again, family, noting_pid, stopped
from tests.support.network import PORT, require, wait_until

READS = [{"order": "random", "size": 2**23, "ms": 100}]


def assert_paused(result):
    result.audited = True
    assert "the run was paused for" in result.row("file.read").note


def stop_everything(supervisor):
    return stopped(family(supervisor))


def stop_the_round(supervisor):
    return stopped(family(supervisor)[1:])


@pytest.fixture
def freezer():
    """A cgroup of the test's own, and what freezes it."""
    unified = Path("/sys/fs/cgroup/cgroup.procs").exists()
    root, control, frozen, thawed = (
        ("/sys/fs/cgroup", "cgroup.freeze", "1", "0")
        if unified
        else ("/sys/fs/cgroup/freezer", "freezer.state", "FROZEN", "THAWED")
    )
    if not os.access(root, os.W_OK):
        pytest.skip("freezing needs a writable cgroup")
    group = Path(root, f"osmeter-test-{os.getpid()}")
    group.mkdir()

    @contextmanager
    def freeze(_):
        (group / control).write_text(frozen)
        try:
            yield
        finally:
            (group / control).write_text(thawed)

    yield ["sh", "-c", 'echo $$ >"$0" && exec "$@"', group / "cgroup.procs"], freeze
    group.rmdir()


@pytest.mark.parametrize("pause", [stop_everything, stop_the_round])
def test_disk_reads_that_are_stopped_again_and_again_are_disturbed(bench, tmp_path, pause):
    with again_and_again(pause, tmp_path / "pid"):
        result = bench.run("file_read", READS, prefix=noting_pid(tmp_path / "pid"))
    assert_paused(result)


def test_a_freezer_is_noticed_though_it_sends_no_signal(bench, tmp_path, freezer):
    enter, freeze = freezer
    with again_and_again(freeze, tmp_path / "pid"):
        result = bench.run("file_read", READS, prefix=[*enter, *noting_pid(tmp_path / "pid")])
    assert_paused(result)


def test_a_pause_does_not_break_a_connection_that_is_being_made(network, bench):
    require("ss")
    network.start_peer()
    network.server.filter_input(f"tcp dport {PORT + 1} drop")
    series = [{"path": "remote", "connections": 10}]
    with ThreadPoolExecutor() as pool:
        running = pool.submit(bench.run, "net_connect", series, **network.remote())
        wait_until(lambda: network.client.run("ss", "-Htn", "state", "syn-sent"))
        with stopped(network.client.pids()):
            network.server.run("nft", "flush", "ruleset")
        assert [r["reason"] for r in running.result().records if "reason" in r] == []


@contextmanager
def round_under_way(bench, tmp_path, *plan, **settings):
    """Yields the supervisor's pid and the future result."""
    pid_file = tmp_path / "pid"
    with ThreadPoolExecutor() as pool:
        running = pool.submit(bench.run, *plan, prefix=noting_pid(pid_file), **settings)
        wait_until(pid_file.exists)
        supervisor = int(pid_file.read_text())
        wait_until(lambda: len(family(supervisor)) > 2)  # the round has started its peer
        yield supervisor, running


def echoes(**params):
    return "net_rtt", [{"path": "loopback", "proto": "tcp", "bytes": 56, "ms": 60_000, **params}]


def test_a_pause_counts_towards_no_time_limit(bench, tmp_path):
    plan = echoes(ms=400, limit_s=1)
    with round_under_way(bench, tmp_path, *plan, deadline_s=1) as (supervisor, running):
        with stop_everything(supervisor):
            time.sleep(1.2)
        assert running.result().status == 0


def test_a_round_that_is_never_continued_is_ended_and_says_so(bench, tmp_path):
    under_way = round_under_way(bench, tmp_path, *echoes(), deadline_s=2)
    with under_way as (supervisor, running), stop_the_round(supervisor):
        row, *_ = running.result().rows()
    assert (row.status, row.note) == (
        "failed",
        "the round was paused by a signal, and never continued",
    )


def test_a_connection_that_ends_during_a_long_pause_is_not_blamed_on_the_peer(bench, tmp_path):
    with round_under_way(bench, tmp_path, *echoes()) as (supervisor, running):
        time.sleep(0.1)
        with stop_everything(supervisor):
            os.kill(
                family(supervisor)[-1], signal.SIGKILL
            )  # as a server gives up on a suspended client
            time.sleep(2.2)
        row, *_ = running.result().rows()
    assert row.note.startswith("this run was paused for ")
