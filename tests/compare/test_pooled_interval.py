"""Seeded simulations of several runs a side, whose true ratio is known."""

import math
import random
import statistics

import pytest

from osmeter.compare.interval import Run, gap_between, runs_to_settle
from osmeter.derive.stats.ratio import judge

TRIALS = 1000
BOUND = math.log1p(0.03)
NOISES = {
    "alike": (lambda chance: chance.gauss(0, 0.05),) * 2,
    "unequal": (lambda chance: chance.gauss(0, 0.10), lambda chance: chance.gauss(0, 0.01)),
    "one run in five slow": (lambda c: c.gauss(0, 0.02) + 0.3 * (c.random() < 0.2),) * 2,
}


def runs(chance, count, noise, truth=1.0):
    """Each is wholly steady, so that only the spread between them can show the noise."""
    values = (truth * math.exp(noise(chance)) for _ in range(count))
    return [Run(value, [[value] * 3] * 2) for value in values]


def estimates(counts, noises, ratio=1.0):
    chance = random.Random(7)
    for _ in range(TRIALS):
        a, b = runs(chance, counts[0], noises[0]), runs(chance, counts[1], noises[1], ratio)
        yield gap_between(a, b, logarithmic=True).estimate


@pytest.mark.parametrize(
    ("counts", "noise"),
    [(counts, noise) for counts in [(2, 2), (3, 3), (5, 5), (3, 10), (20, 20)] for noise in NOISES]
    + [((5, 1), "alike"), ((5, 1), "unequal")],
    ids=str,
)
def test_intervals_cover_the_truth(counts, noise):
    found = estimates(counts, NOISES[noise], ratio=1.2)
    covered = statistics.fmean(each.low <= math.log(1.2) <= each.high for each in found)
    print(counts, noise, f"{covered:.1%}")
    assert covered >= 0.95 - 2 * math.sqrt(0.95 * 0.05 / TRIALS)


def test_one_run_a_side_cannot_see_this_noise():
    found = estimates((1, 1), NOISES["alike"])
    assert statistics.fmean(each.low <= 0 <= each.high for each in found) < 0.7


def test_intervals_narrow_with_the_root_of_the_runs():
    for count, t in ((5, 2.776), (20, 2.093)):
        arms = [each.high - each.value for each in estimates((count, count), NOISES["alike"])]
        assert statistics.fmean(arms) == pytest.approx(t * 0.05 * math.sqrt(2 / count), rel=0.05)


def test_a_single_run_keeps_its_own_doubt_beside_a_pool_without_any():
    steady, noisy = [Run(100, [[100] * 3] * 2)], [Run(100, [[95, 100, 105]] * 2)]
    alone = gap_between(noisy, noisy, True).estimate.high / math.sqrt(2)
    assert alone > 1.96 * 0.02
    assert gap_between(steady * 5, noisy, True).estimate.high == pytest.approx(alone)
    assert gap_between(noisy, steady * 5, False).estimate.high == pytest.approx(100 * alone, 0.03)


@pytest.mark.parametrize("ratio", [1.0, 1.08])
def test_the_advised_runs_mostly_settle_a_row(ratio):
    chance, settled = random.Random(7), []

    def gap(count):
        sides = (runs(chance, count, lambda c: c.gauss(0, 0.03), truth) for truth in (1, ratio))
        return gap_between(*sides, logarithmic=True)

    for first in (gap(4) for _ in range(400)):
        if judge(first.estimate, BOUND) == "inconclusive":
            count = runs_to_settle(first, BOUND, 4)
            settled += [judge(gap(count).estimate, BOUND) != "inconclusive"] if count else []
    print(ratio, len(settled), f"{statistics.fmean(settled):.0%}")
    assert len(settled) > 200
    assert statistics.fmean(settled) >= 0.7
