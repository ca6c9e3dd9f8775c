import itertools
import os

import pytest

from osmeter.bundle.machine import Machine
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import fit_series
from tests.support.recording import recording

CPUS = sorted(os.sched_getaffinity(0))
PAIR = {"first": 0, "second": 1, "ms": 20}
needs_two_cpus = pytest.mark.skipif(len(CPUS) < 2, reason="needs two CPUs")


def planned(profile, cpus):
    return fit_series("core_latency", profile, Machine(host="a", measuring_cpus=[*range(cpus)]))


@needs_two_cpus
def test_the_line_comes_back_every_time_and_the_row_names_the_cpus(bench):
    backwards = [CPUS[1], CPUS[0]]
    machine = Machine(host="a", measuring_cpus=backwards)
    result = bench.run("core_latency", [PAIR], machine=machine, cpus="{},{}".format(*backwards))
    (sample,) = result.samples()
    assert sample["returns"] == sample["total_count"] > sample["count"] > 0
    assert result.check("core.latency", "placement").verdict == "pass"
    row = result.row("core.latency", cpu=CPUS[1], other_cpu=CPUS[0])
    assert row.value == sample["ns"] / 2


@needs_two_cpus
@recording
def two_rallies(bench):
    return bench.run("core_latency", [PAIR], rounds=2)


@pytest.mark.parametrize(
    ("spoiled", "words"),
    [
        ({"returns": 1}, "round trips is wrong"),
        ({"second_cpu": 999}, "ran on another CPU"),
        ({"involuntary_switches": 10**9}, "did not run at the same time"),
    ],
)
def test_a_spoiled_count_is_suspect(spoiled, words):
    result = two_rallies.replay()
    assert result.row("core.latency").status == "ok"
    for sample in result.samples():
        sample.update(spoiled)
    row = result.row("core.latency")
    assert (row.status, words in row.note) == ("suspect", True)


def test_a_round_that_timed_the_scheduler_is_left_out_and_said_to_be():
    result = two_rallies.replay()
    calm, starved = result.samples()
    starved.update(involuntary_switches=5, count=5, ns=8e6)
    row = result.row("core.latency")
    assert (row.status, row.rounds, row.value) == ("ok", 1, calm["ns"] / 2)
    assert "1 round(s) left out" in row.note


def test_one_cpu_is_skipped_with_the_reason(bench):
    machine = Machine(host="a", measuring_cpus=CPUS[:1])
    result = bench.run("core_latency", machine=machine, cpus=CPUS[0])
    row = result.row("core.latency")
    assert (result.status, row.status, row.value) == (0, "skipped", None)
    assert "needs two CPUs" in row.note


@pytest.mark.parametrize(("profile", "cpus"), [("quick", 2), ("quick", 8), ("full", 32)])
def test_every_pair_is_measured_while_they_fit(profile, cpus):
    pairs = [(series["first"], series["second"]) for series in planned(profile, cpus)]
    assert pairs == list(itertools.combinations(range(cpus), 2))


@pytest.mark.parametrize("profile", ["smoke", "quick", "full"])
@pytest.mark.parametrize("cpus", [33, 384])
def test_many_cpus_take_no_longer_and_keep_the_nearest_and_farthest(profile, cpus):
    (budget,) = specs()["core_latency"].profiles[profile].series
    series = planned(profile, cpus)
    pairs = {(each["first"], each["second"]) for each in series}
    assert len(pairs) == budget["most_pairs"]
    assert {(0, 1), (0, cpus - 1)} <= pairs
    assert sum(each["ms"] for each in series) <= budget["total_ms"]
    assert series == planned(profile, cpus)
