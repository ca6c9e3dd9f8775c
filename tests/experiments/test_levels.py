import pytest

from osmeter.experiments.memory_latency.levels import crossing_size, find_levels
from tests.support.latency_curves import DESKTOP, GUEST, KIB, MIB, NO_L3, SERVER, curve


def assert_found(points, machine):
    levels = find_levels(points)
    caches, _ = machine
    assert [level.name for level in levels] == [*("L1", "L2", "L3")[: len(caches)], "RAM"]
    for level, (capacity, cache_ns) in zip(levels, caches, strict=False):
        assert 1 / 1.5 < crossing_size(points, level.boundary_ns) / capacity < 1.5
        assert min(points[size] for size in level.sizes) == pytest.approx(cache_ns, rel=0.35)
    return levels


@pytest.mark.parametrize("machine", [DESKTOP, SERVER, GUEST, NO_L3])
@pytest.mark.parametrize("per_doubling", [2, 4])
@pytest.mark.parametrize("sharpness", [1.5, 4, 50])
def test_levels_are_found_through_noise(machine, per_doubling, sharpness):
    for seed in range(25):
        options = {"noise": 0.04, "sharpness": sharpness, "per_doubling": per_doubling}
        assert_found(curve(machine, seed=seed, **options), machine)


@pytest.mark.parametrize("machine", [SERVER, GUEST, NO_L3])
def test_a_tlb_step_is_not_a_level(machine):
    for seed in range(25):
        tlb = [(256 * KIB, 2.3), (64 * MIB, 130)]
        assert_found(curve(machine, seed=seed, noise=0.02, tlb=tlb), machine)


def test_single_slow_points_change_nothing():
    points = curve(GUEST)
    for size in (8 * KIB, 128 * KIB, 2 * MIB):
        points[size] *= 5
    assert_found(points, GUEST)


def test_a_curve_that_ends_in_a_cache_has_no_ram():
    levels = find_levels(curve(DESKTOP, top=4 * MIB))
    assert [level.name for level in levels] == ["L1", "L2", "L3"]
    assert levels[-1].boundary_ns is None


@pytest.mark.parametrize("points", [{}, {4096: 1.0}, {4096 * 2**n: 2.0**n for n in range(12)}])
def test_a_curve_without_plateaus_has_no_levels(points):
    assert find_levels(points) == []
