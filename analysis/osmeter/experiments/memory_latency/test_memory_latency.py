import mmap
import subprocess
import sys
from pathlib import Path

import pytest

from osmeter.catalog.plan import fit_series
from tests.support.bench import machine_with, plain_machine
from tests.support.latency_curves import GUEST, NO_L3, SERVER, curve
from tests.support.network import wait_until
from tests.support.recording import recording

MIB = 2**20
HUGE_PAGE_BYTES = mmap.PAGESIZE**2 // 8
CHASE = {"pattern": "random", "pages": "base", "size": MIB, "ms": 0, "warm_ms": 0}
PR_SET_THP_DISABLE = 41
WITHOUT_HUGE_PAGES = [
    sys.executable,
    "-c",
    f"import ctypes, os, sys; ctypes.CDLL(None).prctl({PR_SET_THP_DISABLE}, 1, 0, 0, 0);"
    "os.execv(sys.argv[1], sys.argv[1:])",
]


@recording
def six_walks(bench):
    return bench.run("memory_latency", [{**CHASE, "size": 4096}], rounds=6)


def shaped_like(model, machine, at_its_quickest=None):
    """A recorded run of small buffers, with the model's curve in place of its sizes and times."""
    points, quickest = curve(model), curve(at_its_quickest or model)
    times = {size: {"ns": 16 * points[size], "quickest_ns": 16 * quickest[size]} for size in points}
    result = six_walks.replay()
    result.machine = machine
    samples = [r for r in result.records if r["type"] == "sample"]
    result.series = [{**CHASE, "size": size} for size in points]
    result.records[1:1] = [
        {**r, "series": series, "values": {**r["values"], **times[series["size"]]}}
        for r in samples
        for series in result.series
    ]
    for record in samples:
        result.records.remove(record)
    return result


@pytest.mark.parametrize(("size", "rounds"), [(16384, 12), (256 * MIB, 6)])
def test_a_visited_size_gives_its_rounds_to_the_level_that_it_lies_on(size, rounds):
    result = shaped_like(SERVER, plain_machine())
    next(series for series in result.series if series["size"] == size)["often"] = 1
    own = [r for r in result.records if r["type"] == "sample" and "often" in r["series"]]
    result.records[1:1] = [{**r, "round": r["round"] + 6} for r in own]
    assert result.row("memory.latency", size=size).rounds == 12
    assert result.row("memory.level.latency", level="L1").rounds == rounds


def test_following_the_pointers_takes_every_lap_before_it_repeats(bench):
    sizes = [1024, 4096, 5632, 45056, 65600, MIB, 1441792]
    series = [{**CHASE, "size": size, "warm_ms": 60_000} for size in sizes]
    series.append({**series[-1], "pattern": "stride", "stride": 32})
    result = bench.run("memory_latency", series, rounds=5)
    assert all(s["lap_walked"] and s["cycle_length"] == s["slots"] for s in result.samples())
    assert {(s["laps"], s["slots"]) for s in result.samples(size=5632)} == {(8, 8 * 88)}
    assert {row.status for row in result.rows("memory.latency")} == {"ok"}


def test_a_small_walk_answers_for_its_own_pages_and_not_the_whole_buffer(bench):
    series = [{**CHASE, "size": size, "span": 64 * MIB} for size in (4096, 64 * MIB)]
    result = bench.run("memory_latency", series, rounds=6)
    assert {s["resident_bytes"] for s in result.samples(size=64 * MIB)} == {64 * MIB}
    assert max(s["resident_bytes"] for s in result.samples(size=4096)) <= HUGE_PAGE_BYTES


def test_huge_pages_that_were_refused_make_the_row_suspect(bench):
    series = [{**CHASE, "pages": "huge", "size": 8 * MIB}]
    row = bench.run("memory_latency", series, prefix=WITHOUT_HUGE_PAGES).row("memory.latency")
    assert row.status == "suspect"
    assert "did not grant huge pages" in row.note


@pytest.mark.parametrize(
    ("spoiled", "words"),
    [
        ({"cycle_length": 10}, "misses part of the buffer"),
        ({"minor_faults": 50}, "faulted in while timing"),
        ({"huge_bytes": 2 * MIB}, "used huge pages"),
    ],
)
def test_a_spoiled_walk_is_suspect(spoiled, words):
    result = six_walks.replay()
    assert result.row("memory.latency").status == "ok"
    result.samples()[0].update(spoiled)
    row = result.row("memory.latency")
    assert (row.status, words in row.note) == ("suspect", True)


@pytest.mark.skipif(not Path("/proc/self/numa_maps").exists(), reason="needs a kernel with NUMA")
def test_a_walk_has_the_policy_that_numa_balancing_leaves_alone(binary):
    command = [binary, "run", "memory_latency", "size=4096", "ms=600000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as supervisor:
        next(line for line in supervisor.stdout if b'"clock"' in line)
        walker = Path(f"/proc/{supervisor.pid}/task/{supervisor.pid}/children").read_text().strip()
        try:
            wait_until(lambda: " local " in Path(f"/proc/{walker}/numa_maps").read_text())
        finally:
            supervisor.terminate()


def test_memory_that_cannot_be_had_is_skipped(bench):
    result = bench.run(
        "memory_latency", [{**CHASE, "size": 2**32}], prefix=["prlimit", "-v999999999"]
    )
    row = result.row("memory.latency")
    assert (row.status, row.value) == ("skipped", None)
    assert "cannot have 4096 MiB" in row.note


def test_the_kernel_s_sizes_judge_the_levels_but_do_not_move_them():
    right = shaped_like(GUEST, machine_with(32 * 1024, 512 * 1024, 32 * MIB))
    wrong = shaped_like(GUEST, machine_with(128 * 1024, 512 * 1024, 32 * MIB))
    found, contradicted = (r.row("memory.level.size", level="L1") for r in (right, wrong))
    assert found.value == contradicted.value
    assert (found.status, contradicted.status) == ("ok", "suspect")


@pytest.mark.parametrize(
    ("virtualization", "last_mib", "status", "words"),
    [
        ("kvm", 32, "ok", "may get only part of it"),
        ("none", 12, "ok", "may get only part of it"),
        ("none", 32, "suspect", "may be taking the rest"),
    ],
)
def test_only_a_guest_may_get_a_small_part_of_l3(virtualization, last_mib, status, words):
    machine = machine_with(32 * 1024, 512 * 1024, last_mib * MIB, virtualization=virtualization)
    last = shaped_like(GUEST, machine).row("memory.level.size", level="L3")
    assert (last.status, words in last.note) == (status, True)


@pytest.mark.parametrize(("nodes", "status"), [(1, "suspect"), (2, "suspect"), (4, "ok")])
def test_with_sub_numa_clustering_a_core_has_its_nodes_part_of_l3(nodes, status):
    machine = machine_with(32 * 1024, 512 * 1024, 32 * MIB)
    machine.cpu.caches[2].memory_nodes = nodes
    assert shaped_like(GUEST, machine).row("memory.level.size", level="L3").status == status


@pytest.mark.parametrize("sizes", [(32 * 1024, 4 * MIB), (64 * 1024, 512 * 1024)])
@pytest.mark.parametrize(("virtualization", "status"), [("kvm", "ok"), ("none", "suspect")])
def test_a_hypervisors_placeholder_sizes_judge_nothing(sizes, virtualization, status):
    machine = machine_with(*sizes, 16 * MIB, virtualization=virtualization)
    result = shaped_like(SERVER, machine)
    rows = [result.row("memory.level.size", level=level) for level in ("L2", "L3")]
    assert {row.status for row in rows} == {status}
    reach = max(series["size"] for series in fit_series("memory_latency", "quick", machine))
    assert reach == {"kvm": 512 * MIB, "none": 256 * MIB}[virtualization]


def test_a_cache_that_is_shared_most_of_the_time_keeps_its_size():
    machine = machine_with(32 * 1024, 512 * 1024, 32 * MIB)
    halved = [(size // 2, ns) for size, ns in GUEST[0]], GUEST[1]
    mostly = shaped_like(halved, machine, at_its_quickest=GUEST)
    assert mostly.row("memory.level.size", level="L2").status == "ok"
    always = shaped_like(halved, machine).row("memory.level.size", level="L2")
    assert always.status == "suspect"
    assert "another thread on the same core" in always.note


def test_a_missing_level_is_skipped_with_its_reason():
    result = shaped_like(NO_L3, plain_machine())
    missing = result.row("memory.level.latency", level="L3")
    assert (missing.status, missing.value) == ("skipped", None)
    assert "no plateau for L3" in missing.note
    assert result.row("memory.level.latency", level="RAM").value == pytest.approx(110, rel=0.01)


def test_ram_is_suspect_when_the_sweep_ends_inside_the_last_cache():
    result = shaped_like(GUEST, machine_with(32 * 1024, 512 * 1024, 1024 * MIB))
    assert result.row("memory.level.latency", level="RAM").status == "suspect"


@pytest.mark.parametrize("profile", ["quick", "full"])
@pytest.mark.parametrize(("last_mib", "least_mib"), [([504], 2016), ([1024], 4096), ([], 512)])
def test_the_sweep_goes_well_past_a_huge_or_unlisted_last_cache(profile, last_mib, least_mib):
    machine = machine_with(48 * 1024, 2 * MIB, *(mib * MIB for mib in last_mib))
    sizes = [series["size"] for series in fit_series("memory_latency", profile, machine)]
    assert least_mib <= max(sizes) / MIB <= 4096
