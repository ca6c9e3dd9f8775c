import os

import pytest

from osmeter.catalog.plan import fit_series
from tests.support.bench import machine_with
from tests.support.recording import recording

MIB = 2**20
CPUS = sorted(os.sched_getaffinity(0))
BUFFERS = {"size": 256 * MIB, "share": 64 * MIB, "pages": "huge", "ms": 20}
SMALL = {"size": MIB, "share": MIB, "pages": "base", "ms": 1}


@recording
def alone_and_beside_a_reader(bench):
    return bench.run("memory_loaded", [{"threads": n, **BUFFERS} for n in (1, 2)])


@pytest.mark.parametrize(
    ("spoiled", "words"),
    [
        ({"placed_streamers": 0}, "threads shared a CPU"),
        ({"load_cpu_ns": 1000}, "mostly not running"),
        ({"load_bytes": 0}, "hardly loaded the memory"),
        ({"ns": 10}, "DRAM is not that fast"),
    ],
)
def test_a_spoiled_load_is_suspect(spoiled, words):
    result = alone_and_beside_a_reader.replay()
    assert {row.status for row in result.rows()} == {"ok"}
    result.samples(threads=2)[0].update(spoiled)
    row = result.row("memory.latency.loaded", threads=2)
    assert (row.status, words in row.note) == ("suspect", True)


def test_a_reader_that_really_shares_the_walk_s_cpu_is_found(bench):
    result = bench.run("memory_loaded", [{"threads": 2, **SMALL}], cpus=f"{CPUS[0]},{CPUS[0]}")
    assert result.check("memory.latency.loaded", "placed_streamers").verdict == "fail"


def test_one_cpu_gives_no_loaded_figure(bench):
    result = bench.run("memory_loaded", [{"cpus": "all", **SMALL}], cpus=CPUS[0])
    row = result.row("memory.latency.loaded")
    assert (row.status, "two CPUs or more" in row.note) == ("skipped", True)


@pytest.mark.parametrize(("free_gib", "most_mib"), [(256, 64), (6, 16)])
def test_the_readers_share_more_than_the_caches_and_less_than_the_memory(free_gib, most_mib):
    machine = machine_with(48 * 1024, 2 * MIB, 500 * MIB)
    machine.measuring_cpus, machine.memory.available_bytes = [*range(129)], free_gib * 2**30
    shares = {s.get("threads"): s["share"] for s in fit_series("memory_loaded", "quick", machine)}
    assert [*shares] == [None, 1, 2, 4, 8, 16, 32, 64, 128, 129]
    assert (shares[2], shares[None]) == (2000 * MIB, most_mib * MIB)
