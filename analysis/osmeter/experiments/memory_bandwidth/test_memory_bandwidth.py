import os
import platform
import shutil
from pathlib import Path

import pytest

from tests.support.bench import machine_with
from tests.support.recording import recording

MIB = 2**20
READ = {"op": "read", "kernel": "vector", "streams": 1, "threads": 1, "laps": 1, "size": 4 * MIB}
VECTORS = ["sse2", "avx2", "avx512"] if platform.machine() == "x86_64" else ["neon"]


def test_every_loop_moves_the_right_data_in_any_order(bench):
    threads = min(2, len(os.sched_getaffinity(0)))
    series = [
        {**READ, "op": op, "kernel": kernel, "streams": streams, "threads": count, "laps": 2}
        for kernel in ["scalar", "libc", *VECTORS, *(f"{name}_nt" for name in VECTORS)]
        for op in ("read", "write", "copy")
        for streams, count in ((1, 1), (3, threads))
        if op != "read" or kernel in ["scalar", *VECTORS]
    ]
    series += [{**READ, "kernel": "scalar", "stride": stride} for stride in (64, 192, 4096)]
    rows = bench.run("memory_bandwidth", series, rounds=3).rows("memory.bandwidth")
    flags = Path("/proc/cpuinfo").read_text()
    for row in rows:
        needed = {"avx2": "avx2", "avx512": "avx512f"}.get(row.params["kernel"].split("_")[0], "")
        assert row.status == ("ok" if needed in flags else "skipped"), row
    assert len(rows) == len(series)


def test_a_copy_counts_each_byte_once_and_a_stride_counts_lines(bench):
    series = [READ, {**READ, "op": "copy"}, {**READ, "kernel": "scalar", "stride": 256}]
    result = bench.run("memory_bandwidth", series)
    assert [result.samples(**s)[0]["bytes"] for s in series[1:]] == [2 * MIB, MIB]


def test_staggered_streams_count_only_the_bytes_that_they_read(bench):
    (sample,) = bench.run("memory_bandwidth", [{**READ, "streams": 8}]).samples()
    assert sample["wrong_checksums"] == 0
    assert 4 * MIB - 8 * 4096 < sample["bytes"] < 4 * MIB
    assert len({stream * sample["bytes"] // 8 % 4096 for stream in range(8)}) == 8


def test_threads_that_share_a_cpu_are_suspect(bench):
    cpu = min(os.sched_getaffinity(0))
    rows = bench.run("memory_bandwidth", [{**READ, "threads": 2}], cpus=cpu).rows()
    assert [(row.status, "shared a CPU" in row.note) for row in rows] == [("suspect", True)] * 2


@recording
def two_loops(bench):
    return bench.run("memory_bandwidth", [READ, {**READ, "kernel": "scalar"}])


def test_a_buffer_that_fits_in_the_cache_is_not_ram_bandwidth():
    result = two_loops.replay()
    result.machine = machine_with(1, 2, 32 * MIB)
    row = result.row("memory.bandwidth.peak")
    assert row.status == "suspect"
    assert "too small to rule out the last cache" in row.note


@pytest.mark.parametrize(
    "spoiled", [{"wrong_checksums": 1}, {"page_faults": 9}, {"resident_bytes": 4096}]
)
def test_the_peak_passes_over_a_faster_loop_with_bad_evidence(spoiled):
    result = two_loops.replay()
    result.samples(kernel="vector")[0].update(spoiled, elapsed_ns=1)
    assert [row.status for row in result.rows("memory.bandwidth")] == ["suspect", "ok"]
    assert result.row("memory.bandwidth.peak").note.startswith("by the scalar loop")


def test_the_peak_passes_over_a_loop_whose_lead_may_be_luck():
    result = two_loops.replay()
    samples = [record for record in result.records if record["type"] == "sample"]
    for record in samples:
        result.records.remove(record)
        steady = record["series"]["kernel"] == "scalar"
        for number, ns in enumerate([100] * 6 if steady else [80] * 5 + [200], 1):
            values = {**record["values"], "elapsed_ns": ns * record["values"]["bytes"] // 1000}
            result.records.insert(1, {**record, "round": number, "values": values})
    assert result.row("memory.bandwidth.peak").note.startswith("by the scalar loop")


def test_starting_a_tool_leaves_the_buffer_free_of_faults(bench, tmp_path):
    (tmp_path / "likwid-bench").symlink_to(shutil.which("true"))
    common = {"streams": 1, "threads": 1, "laps": 1, "size": 2**24}
    series = [
        {"op": "copy", "kernel": "scalar", **common},
        {"op": "copy", "kernel": "libc", **common},
        {"tool": "likwid-bench", "test": "load", "op": "read", "kernel": "scalar", **common},
    ]
    result = bench.run("memory_bandwidth", series, rounds=12, env={"PATH": str(tmp_path)})
    assert len(result.samples(tool="likwid-bench")) == 12
    assert {sample["page_faults"] for sample in result.samples(op="copy")} == {0}
