import pytest

from osmeter.catalog.plan import fit_series
from tests.support.bench import machine_with
from tests.support.recording import recording

MIB = 2**20
BUFFER = {"size": 256 * MIB, "pages": "huge", "cache": 32 * MIB, "ms": 2}


@recording
def one_chain_and_many(bench):
    return bench.run("memory_parallelism", [{"chains": n, **BUFFER} for n in (1, 64)])


@pytest.mark.parametrize("chains", [1, 7, 64])
def test_every_step_of_every_chain_can_be_retraced(bench, chains):
    series = {"chains": chains, "size": MIB, "pages": "base", "ms": 1}
    (sample,) = bench.run("memory_parallelism", [series]).samples()
    assert sample["retraced_steps"] == sample["total_count"] > 0


def test_chains_that_take_four_times_as_long_as_one_have_a_quarter_in_flight():
    result = one_chain_and_many.replay()
    result.samples(chains=1)[0]["ns"], result.samples(chains=64)[0]["ns"] = 100, 400
    row = result.row("memory.parallelism", chains=64)
    assert (row.value, row.status, row.headline) == (16, "ok", True)


@pytest.mark.parametrize(
    ("spoiled", "words"),
    [
        ({"retraced_steps": 1}, "not every chain was walked"),
        ({"linked_lines": 1}, "misses part of the buffer"),
        ({"cache_bytes": 200 * MIB}, "rule out the last cache"),
        ({"huge_bytes": 0}, "did not grant huge pages"),
        ({"ns": 10}, "DRAM is not that fast"),
        ({"ns": 1e6}, "it is over 64"),
    ],
)
def test_a_spoiled_single_chain_makes_the_ratio_suspect(spoiled, words):
    result = one_chain_and_many.replay()
    assert result.row("memory.parallelism").status == "ok"
    result.samples(chains=1)[0].update(spoiled)
    row = result.row("memory.parallelism")
    assert (row.status, words in row.note) == ("suspect", True)


@pytest.mark.parametrize(
    ("last_mib", "free_mib", "huge_pages", "buffer"),
    [
        (32, 2**18, "madvise", (256, "huge")),
        (500, 2**18, "always", (2000, "huge")),
        (500, 3000, "never", (1000, "base")),
    ],
)
def test_the_buffer_is_past_the_cache_and_within_the_memory(last_mib, free_mib, huge_pages, buffer):
    machine = machine_with(48 * 1024, 2 * MIB, last_mib * MIB)
    machine.memory.available_bytes = free_mib * MIB
    machine.memory.transparent_huge_pages = huge_pages
    series = fit_series("memory_parallelism", "quick", machine)
    assert {(each["size"] // MIB, each["pages"]) for each in series} == {buffer}
