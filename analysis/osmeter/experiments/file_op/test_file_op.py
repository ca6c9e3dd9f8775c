import signal
import subprocess

import pytest

from tests.support.network import require, wait_until
from tests.support.recording import recording
from tests.support.storage import loop_disk

OPS = ["stat", "fstat", "open_close", "create", "delete", "fsync"]


def series(*ops, **more):
    return [{"op": op, "ms": 1, **more} for op in ops]


@recording
def every_operation(bench):
    result = bench.run("file_op", series(*OPS))
    assert {row.status for row in result.rows()} <= {"ok", "skipped"}
    assert not list((bench.folder / "data").iterdir())
    for sample in result.samples():  # not every disk has the counter
        sample.pop("disk_flushes", None)
    return result


@pytest.mark.parametrize("op", OPS[:-1])
def test_one_wrong_result_is_suspect(op):
    result = every_operation.replay()
    assert result.row("file.op", op=op).status == "ok"
    result.samples(op=op)[0]["right_results"] -= 1
    assert result.row("file.op", op=op).status == "suspect"


@pytest.mark.parametrize(("flushes", "verdict"), [(None, "skipped"), (1, "pass"), (0.5, "fail")])
def test_a_write_cache_must_be_flushed_for_each_fsync(flushes, verdict):
    result = every_operation.replay()
    (sample,) = result.samples(op="fsync")
    if flushes:
        sample["disk_flushes"] = flushes * sample["total_count"]
    assert result.check("file.op", "disk_flushes").verdict == verdict


def test_an_fsync_that_does_nothing_is_suspect(bench):
    require("strace")
    ignoring = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-o",
        "/dev/null",
        "-e",
        "fsync",
        "-e",
        "inject=fsync:retval=0",
    ]
    row = bench.run("file_op", series("fsync"), prefix=ignoring).row("file.op")
    if row.status == "skipped":
        pytest.skip(row.note)
    assert (row.status, "did not write the block" in row.note) == ("suspect", True)


@pytest.mark.slow
def test_a_disk_that_is_mounted_without_barriers_is_suspect(bench, tmp_path):
    with loop_disk(tmp_path, 128 << 20) as disk:
        assert bench.run("file_op", series("fsync"), data_dir=disk).verdicts("disk_flushes") == {
            "pass"
        }
        subprocess.run(["mount", "-o", "remount,nobarrier", disk], check=True)
        row = bench.run("file_op", series("fsync"), data_dir=disk).row("file.op")
    assert (row.status, "barriers may be off" in row.note) == ("suspect", True)


def test_in_memory_only_fsync_is_skipped(bench):
    result = bench.run("file_op", series("create", "fsync"), data_dir="/dev/shm")
    assert [row.status for row in result.rows()] == ["ok", "skipped"]
    assert "which is memory" in result.row("file.op", op="fsync").note


def test_ctrl_c_leaves_no_file(binary, tmp_path):
    command = [binary, "run", "file_op", "op=fsync", "ms=60000", "--set", "data_dir=."]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as running:
        wait_until(lambda: list(tmp_path.glob("*/file")) or running.poll() is not None)
        running.send_signal(signal.SIGINT)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("op", ["stat", "create", "fsync"])
def test_a_figure_far_from_that_of_fio_is_suspect(bench, op):
    require("fio")
    result = bench.run("file_op", series(op) + series(op, tool="fio", ms=5)).repeat()
    if (row := result.row("file.op")).status == "skipped":
        pytest.skip(row.note)
    theirs = result.check("file.op", "fio").theirs
    for factor, status in ((1, "ok"), (2, "suspect")):
        for sample in result.samples():
            sample["ns"] = factor * theirs
        assert result.row("file.op").status == status
