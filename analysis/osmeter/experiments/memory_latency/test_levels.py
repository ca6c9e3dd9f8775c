import csv
import json
import math
import random

import pytest

from osmeter.experiments.memory_latency.inspection import inspect_curve
from osmeter.tables.curve import CurveFile
from tests.support.bench import ROOT
from tests.support.latency_curves import DESKTOP, GUEST, KIB, MIB, NO_L3, SERVER, curve

SLOW_L3 = [(64 * KIB, 1.5), (1 * MIB, 16), (32 * MIB, 80)], 200
HUGE_L3 = [(48 * KIB, 1.3), (2 * MIB, 4.5), (480 * MIB, 45)], 150
SMALL_L3 = [(32 * KIB, 0.8), (2 * MIB, 5.3), (6 * MIB, 21)], 115
SHARED = ROOT.parent / "shared" / "machines"


def sizes_of(machine):
    return [size for size, _ in machine[0]]


def read(points, sizes=(), metric="latency"):
    curve = CurveFile("CSV", points, unused=[], notes=[], for_levels=True)
    reading = inspect_curve(curve, dict(enumerate(sizes, start=1)))
    return {row.level: row for row in reading.rows if row.metric == f"memory.level.{metric}"}


def assert_found(points, machine, sizes=()):
    caches, ram_ns = machine
    levels, ends = read(points, sizes), read(points, sizes, "size")
    assert list(levels) == [*("L1", "L2", "L3")[: len(caches)], "RAM"]
    for name, (capacity, cache_ns) in zip(ends, caches, strict=True):
        assert 1 / 1.5 < ends[name].value / capacity < 1.5
        assert levels[name].value == pytest.approx(cache_ns, rel=0.35)
    assert levels["RAM"].value == pytest.approx(ram_ns, rel=0.15)
    return levels


@pytest.mark.parametrize("machine", [DESKTOP, SERVER, GUEST, NO_L3])
@pytest.mark.parametrize("per_doubling", [2, 4])
@pytest.mark.parametrize("sharpness", [1.5, 4, 50])
def test_levels_are_found_through_noise(machine, per_doubling, sharpness):
    for seed in range(12):
        options = {"noise": 0.04, "sharpness": sharpness, "per_doubling": per_doubling}
        points = curve(machine, seed=seed, **options)
        assert_found(points, machine)
        levels = assert_found(points, machine, sizes_of(machine))
        assert {row.status for row in levels.values()} == {"ok"}


@pytest.mark.parametrize("machine", [SERVER, GUEST, NO_L3])
@pytest.mark.parametrize("told", [False, True])
def test_ram_is_the_plateau_and_a_tlb_step_is_no_level(machine, told):
    tlb = [(256 * KIB, 2.3), (max(64 * MIB, 7 * sizes_of(machine)[-1]), 130)]
    for seed in range(12):
        points = curve(machine, seed=seed, noise=0.02, tlb=tlb, top=2048 * MIB)
        assert_found(points, machine, sizes_of(machine) * told)


@pytest.mark.parametrize("factor", [5, 0.3])
def test_single_odd_points_change_nothing(factor):
    points = curve(GUEST)
    for size in (8 * KIB, 128 * KIB, 2 * MIB, 64 * MIB, 512 * MIB if factor < 1 else 256 * MIB):
        points[size] *= factor
    assert_found(points, GUEST)


def test_a_slow_l3_is_found_and_is_certain_once_the_kernel_lists_it():
    for sizes, status in ((sizes_of(SLOW_L3), "ok"), ((), "suspect")):
        levels = assert_found(curve(SLOW_L3), SLOW_L3, sizes)
        assert (levels["L3"].status, levels["RAM"].status) == (status, status)


def test_a_huge_l3_is_not_taken_for_ram():
    assert_found(curve(HUGE_L3, top=2048 * MIB), HUGE_L3, sizes_of(HUGE_L3))


def test_a_cache_that_the_kernel_does_not_list_is_found():
    assert_found(curve(SERVER), SERVER, sizes_of(SERVER)[:2])


def test_a_level_with_no_plateau_is_a_point_that_the_kernel_s_size_must_vouch_for():
    points = curve(SMALL_L3, per_doubling=1)
    last = assert_found(points, SMALL_L3, sizes_of(SMALL_L3))["L3"]
    assert (last.status, "one point at 4 MiB" in last.note) == ("ok", True)
    assert read(points, [32 * KIB, 2 * MIB, 64 * MIB])["L3"].status == "suspect"


def test_a_missed_level_does_not_give_its_name_to_the_next():
    points = {size: ns for size, ns in curve(DESKTOP).items() if not 64 * KIB < size < 512 * KIB}
    del points[44 * KIB]
    told, alone = read(points, sizes_of(DESKTOP)), read(points)
    assert told["L2"].value == pytest.approx(3.3, rel=0.1)
    assert "L2" not in alone
    assert alone["L3"].value == pytest.approx(11.6, rel=0.1) == told["L3"].value
    assert (told["L3"].status, alone["L3"].status) == ("ok", "suspect")


def test_a_guest_with_no_share_of_l3_has_none():
    assert_found(curve(NO_L3), NO_L3, [*sizes_of(NO_L3), 32 * MIB])


@pytest.mark.parametrize("machine", [DESKTOP, SERVER, SLOW_L3, HUGE_L3])
@pytest.mark.parametrize("reach", [0.5, 1, 1.4])
def test_a_curve_that_ends_in_or_near_a_cache_has_no_ram(machine, reach):
    points = curve(machine, top=int(sizes_of(machine)[-1] * reach), per_doubling=4)
    assert list(read(points, sizes_of(machine))) == ["L1", "L2", "L3"]
    assert list(read(points, sizes_of(machine), "size")) == ["L1", "L2"]


def test_a_curve_that_starts_late_has_no_l1():
    points = {size: ns for size, ns in curve(SERVER).items() if size >= 128 * KIB}
    assert list(read(points, sizes_of(SERVER))) == ["L2", "L3", "RAM"]
    assert read(points)["L2"].status == "suspect"


def test_what_rests_on_distant_points_is_suspect():
    full = curve(HUGE_L3, top=2048 * MIB, per_doubling=1)
    points = {size: ns for size, ns in full.items() if not 4 * MIB < size < 1024 * MIB}
    points |= {4 * MIB: 25, 128 * MIB: 55}
    assert "lie far apart" in read(points, sizes_of(HUGE_L3))["L3"].note
    points = {size: ns for size, ns in full.items() if not 512 * KIB < size < 8 * MIB}
    end = read(points, metric="size")["L2"]
    assert (end.status, end.note) == ("suspect", "no point lies between 512 KiB and 8 MiB")


def test_a_curve_without_plateaus_has_no_level_past_its_first_point():
    assert list(read({4096 * 2**n: 2.0**n for n in range(12)})) == ["L1"]


def test_a_steady_slope_has_no_level_that_is_ok():
    points = {round(4096 * 2 ** (n / 4)): 1.064**n for n in range(80)}
    assert {row.status for row in read(points).values()} == {"suspect"}


def test_ram_is_suspect_when_tlb_misses_leave_it_no_plateau():
    machine = [*SERVER[0][:2], (80 * MIB, 33)], 125
    points = curve(machine, sharpness=1.5, tlb=[(256 * MIB, 100)], top=4096 * MIB)
    ram = read(points, sizes_of(machine))["RAM"]
    assert ram.value > 1.5 * 125
    assert (ram.status, "TLB misses" in ram.note) == ("suspect", True)


def test_any_points_give_levels_in_order_and_within_the_curve():
    for seed in range(300):
        generator = random.Random(seed)
        sizes = sorted(
            {int(2 ** generator.uniform(6, 34)) for _ in range(generator.randint(1, 40))}
        )
        times = [2 ** generator.uniform(-1, 9) for _ in sizes]
        points = dict(zip(sizes, sorted(times) if seed % 3 else times, strict=True))
        caches = [int(2 ** generator.uniform(10, 30)) for _ in range(seed % 5)]
        found = [row.value for row in read(points, caches).values()]
        assert found == sorted(found)
        assert all(min(times) <= ns <= max(times) for ns in found)
        assert all(math.isfinite(row.value) for row in read(points, caches, "size").values())


def real_curves():
    if not SHARED.is_dir():
        pytest.skip("the curves of real machines are not here")
    for name, truth in json.loads((SHARED / "curves.json").read_text()).items():
        rows = list(csv.reader((SHARED / "curves" / name).read_text().splitlines()))[1:]
        ranges = [*truth["levels_ns"], truth["ram_ns"]]
        truth["ranges"] = dict(zip(("L1", "L2", "L3", "RAM"), ranges, strict=True))
        yield {int(size): float(ns) for size, ns in rows}, truth


def judge(levels, truth, slack=1.0):
    """Whether all is right and `ok`, and the levels that are wrong and `ok`."""
    trusted = {name for name, row in levels.items() if row.status == "ok"}
    ranges = {name: ends for name, ends in truth["ranges"].items() if ends}
    wrong = {
        name
        for name, row in levels.items()
        if name not in ranges or not ranges[name][0] / slack <= row.value <= ranges[name][1] * slack
    }
    return not wrong and set(ranges) - set(truth["optional"]) <= trusted, wrong & trusted


@pytest.mark.parametrize(("coarse", "goal"), [(False, 0.9), (True, 0.7)])
def test_real_machines_are_read_rightly(coarse, goal):
    curves = [(points, truth) for points, truth in real_curves() if truth["coarse"] == coarse]
    right = [judge(read(points, truth["caches"]), truth)[0] for points, truth in curves]
    assert sum(right) >= goal * len(curves)


def test_no_wrong_level_of_a_real_machine_is_ok_though_its_curve_is_noisy_or_cut():
    generator = random.Random(1)
    for points, truth in real_curves():
        noisy = {size: ns * generator.lognormvariate(0, 0.03) for size, ns in points.items()}
        cut = dict(list(points.items())[: generator.randrange(2, len(points))])
        for sizes in (truth["caches"], ()):
            assert not judge(read(points, sizes), truth)[1], truth["cpu"]
            for changed in (noisy, cut):
                assert not judge(read(changed, sizes), truth, slack=1.1)[1], truth["cpu"]
