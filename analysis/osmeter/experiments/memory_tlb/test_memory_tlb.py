import copy
import math

import pytest

from osmeter.bundle.machine import Machine, Memory
from osmeter.catalog.plan import fit_series, sweep
from osmeter.experiments.memory_tlb.derive import end_of
from tests.support.recording import recording

LAYOUTS = "base", "huge", "packed"


@recording
def three_layouts(bench):
    return bench.run("memory_tlb", [{"entries": 352, "layout": each, "ms": 1} for each in LAYOUTS])


def tlb_ns(entries, first, second):
    def missing(size):
        return min(1, max(0, entries / size - 1) * 4)

    return 2 * missing(first) + 15 * missing(second)


def invented_cpu(first=64, second=2048, huge_share=0):
    """The recording, stretched to a whole sweep of a CPU whose caches have steps of their own."""
    result = three_layouts.replay()
    real = [record for record in result.records if record["type"] == "sample"]
    made = [
        copy.deepcopy(r) | {"series": r["series"] | {"entries": n}}
        for n in sweep(16, 16384, 2)
        for r in real
    ]
    for record in made:
        entries, values = record["series"]["entries"], record["values"]
        share = {"base": 1, "huge": huge_share, "packed": 0}[record["series"]["layout"]]
        cache_ns = 1.2 if entries <= 512 else 4 if entries <= 8192 else 14
        values["ns"] = values["quickest_ns"] = cache_ns + share * tlb_ns(entries, first, second)
    result.series = [record["series"] for record in made]
    result.records = [result.records[0], *made, result.records[-1]]
    return result


@pytest.mark.parametrize(("first", "second"), [(48, 1280), (64, 2048), (96, 4096), (160, 3072)])
def test_reach_and_cost_are_the_tlb_s_whatever_the_caches_do(first, second):
    rows = {(r.metric, r.params.get("level")): r for r in invented_cpu(first, second).rows()}
    for level, entries, cost_ns in ("L1", first, 2), ("L2", second, 17):
        assert 1 / 1.42 < rows["memory.tlb.reach", level].value / (entries * 4096) < 1.42
        miss = rows["memory.tlb", level]
        assert (miss.value, miss.status) == (pytest.approx(cost_ns), "ok")


def test_a_flat_curve_has_no_reach():
    assert math.isnan(end_of("L1", dict.fromkeys(sweep(16, 16384, 2), 1.2)))


@pytest.mark.parametrize(
    ("virtualization", "status", "words"),
    [("none", "suspect", "may not be the TLB's"), ("kvm", "ok", "back them with small ones")],
)
def test_a_cost_that_huge_pages_keep_is_suspect_except_in_a_guest(virtualization, status, words):
    result = invented_cpu(huge_share=1)
    result.machine.virtualization = virtualization
    row = result.row("memory.tlb", level="L1")
    assert (row.status, words in row.note) == (status, True)


def test_a_miss_measured_within_the_reach_is_suspect():
    row = invented_cpu(first=280).row("memory.tlb", level="L1")
    assert (row.status, "many still hit" in row.note) == ("suspect", True)


@pytest.mark.parametrize(
    ("layout", "spoiled", "words"),
    [
        ("base", {"cycle_length": 3}, "misses some of the pages"),
        ("base", {"resident_bytes": 4096}, "never touched"),
        ("base", {"huge_bytes": 2**21}, "used huge pages"),
        ("huge", {"huge_bytes": 0}, "did not grant huge pages"),
        ("packed", {"minor_faults": 9}, "faulted in"),
    ],
)
def test_a_spoiled_count_is_suspect(layout, spoiled, words):
    result = three_layouts.replay()
    assert result.row("memory.tlb.latency", layout=layout).status == "ok"
    result.samples(layout=layout)[0].update(spoiled)
    row = result.row("memory.tlb.latency", layout=layout)
    assert (row.status, words in row.note) == ("suspect", True)


def test_every_page_of_a_live_walk_is_in_its_cycle_and_resident(bench):
    (sample,) = bench.run("memory_tlb", [{"entries": 5632, "layout": "base", "ms": 1}]).samples()
    assert sample["cycle_length"] == 8 * 5632
    assert sample["resident_bytes"] == sample["size_bytes"]


def test_large_pages_and_little_memory_leave_out_what_does_not_fit():
    memory = Memory(page_bytes=2**16, total_bytes=2**31, available_bytes=2**31)
    memory.transparent_huge_pages = "always"
    series = fit_series("memory_tlb", "quick", Machine(host="a", memory=memory))
    assert {each["layout"] for each in series} == {"base", "packed"}
    assert max(each["entries"] for each in series) == 8192
