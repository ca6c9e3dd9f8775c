"""Seeded simulations of pairs of runs whose true ratio is known."""

import math
import random
from collections import Counter
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter.catalog.spec import PROFILES
from osmeter.compare.interval import difference_between, log_ratio_between, rounds_of
from osmeter.derive.stats.ratio import judge, log_ratio

PAIRS = 1500
BOUND = math.log1p(0.10)


class Noise(NamedTuple):
    """Standard deviations of the log: of a round, of a whole pass, and of a whole run."""

    round: float
    passes: float = 0
    run: float = 0


def simulated_run(chance, profile, noise, truth):
    offset = chance.gauss(math.log(truth), noise.run)
    levels = [(chance.gauss(offset, noise.passes), count) for count in PROFILES[profile]]
    return [[chance.lognormvariate(level, noise.round) for _ in range(n)] for level, n in levels]


def shares(noise, ratio=1.0, profile="quick", estimator=log_ratio_between):
    """How often the interval covers the truth, and how often each judgement is made."""
    chance, counts = random.Random(7), Counter()
    for _ in range(PAIRS):
        a, b = (simulated_run(chance, profile, noise, truth) for truth in (100, 100 * ratio))
        estimate = estimator(a, b)
        counts["covered"] += estimate.low <= math.log(ratio) <= estimate.high
        counts[judge(estimate, BOUND)] += 1
    found = Counter({name: count / PAIRS for name, count in counts.items()})
    print(profile, noise, ratio, {name: f"{share:.1%}" for name, share in sorted(found.items())})
    return found


def ignoring_drift(a, b):
    return log_ratio(rounds_of(a), rounds_of(b))


@pytest.mark.parametrize("profile", ["quick", "full"])
@pytest.mark.parametrize(
    "noise",
    [Noise(0.03), Noise(0.03, run=0.02), Noise(0.03, 0.05), Noise(0.03, 0.05, 0.03)],
    ids=str,
)
def test_intervals_cover_the_truth_despite_drift(noise, profile):
    found = shares(noise, profile=profile)
    assert found["covered"] >= 0.95
    assert found["outside"] <= 0.005


def test_with_5_percent_of_drift_like_runs_seldom_differ_as_they_do_unwidened():
    noise = Noise(0.03, 0.05, 0.05)
    unwidened = shares(noise, estimator=ignoring_drift)
    assert unwidened["outside"] > 0.05
    assert unwidened["covered"] < 0.6
    assert shares(noise)["outside"] <= 0.02


def test_drift_that_no_pass_shows_is_met_by_the_floor_alone():
    noise = Noise(0.03, run=0.05)
    assert shares(noise)["outside"] < shares(noise, estimator=ignoring_drift)["outside"] / 2


def test_a_calm_machine_is_reproduced_and_a_slowdown_differs():
    assert shares(Noise(0.03))["inside"] >= 0.6
    assert shares(Noise(0.03, run=0.02), ratio=1.3)["outside"] >= 0.95


def test_a_true_gap_of_the_margin_is_seldom_called_reproduced():
    assert shares(Noise(0.03, run=0.02), ratio=1.1)["inside"] <= 0.025


def test_runs_without_any_noise_still_get_the_floor():
    steady = [[100.0] * 4, [100.0] * 3, [100.0] * 3]
    half_width = 1.96 * math.sqrt(2) * 0.02
    assert log_ratio_between(steady, steady).high == pytest.approx(half_width, rel=1e-3)
    assert difference_between(steady, steady).high == pytest.approx(100 * half_width, rel=1e-3)


runs = st.lists(st.lists(st.floats(1e-3, 1e12), min_size=2, max_size=4), min_size=3, max_size=5)


@given(runs, runs)
def test_swapping_the_sides_inverts_an_interval_that_only_ever_widens(a, b):
    forth, back = log_ratio_between(a, b), log_ratio_between(b, a)
    assert forth == pytest.approx((-back.value, -back.high, -back.low))
    plain = ignoring_drift(a, b)
    assert forth.low < plain.low <= forth.value <= plain.high < forth.high
