import os

import pytest

from tests.support.recording import known_answer, recording
from tests.support.storage import (
    MIB,
    assert_throttled,
    disk_bench,  # noqa: F401
    loop_disk,
    throttle,
)

READERS = {"readers": 3, "order": "sequential", "files": "separate", "size": MIB, "ms": 20}


@pytest.mark.parametrize(("files", "made"), [("separate", 3), ("shared", 1)])
def test_readers_are_timed_together_and_each_block_comes_from_the_disk(bench, files, made):
    result = bench.run("contention", [{**READERS, "files": files}])
    assert result.row("file.contention").status == "ok"
    (sample,) = result.samples()
    assert sample["overlap_ns"] == sample["elapsed_ns"]
    assert len(os.listdir(bench.folder / "data")) == made


@recording
def throttled_readers(bench):
    series = [{**READERS, "readers": 4, "order": "random", "ms": 800}]
    with loop_disk(bench.folder, 128 * MIB) as disk, throttle(disk, reads_per_s=1000) as slow:
        result = bench.run("contention", series, rounds=3, data_dir=disk, prefix=slow.prefix)
    assert_throttled(result, reads_per_s=1000, readers=4)
    return result


@known_answer(throttled_readers)
def test_four_readers_of_a_disk_that_does_1000_reads_a_second_wait_4_ms_each(result):
    assert result.row("file.contention").value == pytest.approx(4e6, rel=0.10)


@recording
def readers_on_one_cpu(bench):
    result = bench.run("contention", [READERS], cpus=min(os.sched_getaffinity(0)))
    assert result.samples()[0]["cpus"] == 1
    return result


@pytest.mark.parametrize(
    ("counter", "change", "note"),
    [("overlap_ns", -1000, "another was not reading"), ("misplaced_readers", 1, "off its CPU")],
)
def test_readers_that_did_not_run_as_planned_are_suspect(counter, change, note):
    result = readers_on_one_cpu.replay()
    result.samples()[0][counter] += change
    assert result.row("file.contention").status == "suspect"
    assert note in result.row("file.contention").note


@pytest.mark.parametrize(("busy", "says_so"), [(0.2, False), (0.9, True)])
def test_the_row_says_when_readers_queue_for_a_cpu(busy, says_so):
    result = readers_on_one_cpu.replay()
    (sample,) = result.samples()
    sample["cpu_ns"] = int(busy * sample["elapsed_ns"] / 3)
    assert ("3 readers kept 1 CPU" in result.row("file.contention").note) == says_so


def test_no_file_is_written_unless_all_of_them_fit(bench):
    with loop_disk(bench.folder, 128 * MIB) as disk:
        result = bench.run("contention", [{**READERS, "readers": 64}], data_dir=disk)
        assert os.listdir(disk) == ["lost+found"]
    assert "too little space" in result.row("file.contention").note
