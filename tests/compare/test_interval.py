"""Seeded simulations of pairs of runs whose true ratio is known."""

import math
import random
from collections import Counter
from statistics import NormalDist, fmean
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


SCHEDULES = {**PROFILES, "visited": [17] * 3, "budgeted": [17] * 3 + [20] * 22}


def simulated_run(chance, profile, noise, truth):
    offset = chance.gauss(math.log(truth), noise.run)
    levels = [(chance.gauss(offset, noise.passes), count) for count in SCHEDULES[profile]]
    return [[chance.lognormvariate(level, noise.round) for _ in range(n)] for level, n in levels]


def shares(noise, ratio=1.0, profile="quick", estimator=log_ratio_between):
    """How often the interval covers the truth, and how often each judgement is made."""
    chance, counts = random.Random(7), Counter()
    pairs = PAIRS if profile in PROFILES else PAIRS // 5
    for _ in range(pairs):
        a, b = (simulated_run(chance, profile, noise, truth) for truth in (100, 100 * ratio))
        estimate = estimator(a, b)
        counts["covered"] += estimate.low <= math.log(ratio) <= estimate.high
        counts["change found"] += not estimate.low <= 0 <= estimate.high
        counts[judge(estimate, BOUND)] += 1
    found = Counter({name: count / pairs for name, count in counts.items()})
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


def test_so_do_those_of_rows_that_are_visited_often():
    assert shares(Noise(0.03, 0.05, 0.03), profile="visited")["covered"] >= 0.95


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


@pytest.mark.parametrize("noise", [Noise(0.01), Noise(0.01, 0.005, 0.005)], ids=str)
def test_a_quiet_machine_is_reproduced_and_shows_a_change_of_5_percent(noise):
    alike = shares(noise, profile="visited")
    assert min(alike["inside"], alike["covered"]) >= 0.95
    assert shares(noise, ratio=1.05, profile="visited")["change found"] >= 0.95


def test_the_floor_follows_the_spread_of_the_rounds_up_to_a_limit():
    def half_width(spread):
        rounds = [100 * math.exp(spread * NormalDist().inv_cdf(i / 400)) for i in range(1, 400)]
        agreeing = [rounds] * 3
        in_units = difference_between(agreeing, agreeing).high
        assert in_units == pytest.approx(100 * log_ratio_between(agreeing, agreeing).high, rel=0.01)
        return in_units / 100 / (1.96 * math.sqrt(2))

    assert half_width(0) == 0
    assert half_width(0.005) == pytest.approx(0.004, rel=0.03)
    assert half_width(0.05) == pytest.approx(0.02, rel=0.03)


def test_a_longer_run_has_a_narrower_interval():
    def half_width(profile):
        chance = random.Random(7)
        sides = [simulated_run(chance, profile, Noise(0.1, 0.05), 100) for _ in range(40)]
        found = map(log_ratio_between, sides[::2], sides[1::2])
        return fmean(each.high - each.value for each in found)

    assert half_width("budgeted") < 0.6 * half_width("visited")


runs = st.lists(st.lists(st.floats(1e-3, 1e12), min_size=2, max_size=4), min_size=3, max_size=5)


@given(runs, runs)
def test_swapping_the_sides_inverts_an_interval_that_only_ever_widens(a, b):
    forth, back = log_ratio_between(a, b), log_ratio_between(b, a)
    assert forth == pytest.approx((-back.value, -back.high, -back.low))
    plain = ignoring_drift(a, b)
    assert forth.low - 1e-9 <= plain.low <= forth.value <= plain.high <= forth.high + 1e-9
