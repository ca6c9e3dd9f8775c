"""The rule on the whole suite, with drift between runs and noise shared within a night."""

import itertools
import math
import random
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter.history import baseline
from osmeter.history.baseline import robust_deviation
from tools.history_rule import NOISES, caught, false_alarms
from tools.simulated_nights import Noise, noise_factors


def test_the_simulated_noise_is_what_it_claims():
    nights = itertools.islice(noise_factors(2, Noise(), seed=1), 4000)
    one, other = zip(*([*map(math.log, night)] for night in nights), strict=True)
    assert statistics.stdev(one) == pytest.approx(0.03, rel=0.05)
    assert statistics.correlation(one, other) == pytest.approx(0.3, abs=0.06)
    assert statistics.correlation(one[1:], one[:-1]) == pytest.approx(0.21, abs=0.06)


def test_heavy_tails_keep_the_deviation_and_reach_further():
    nights = itertools.islice(noise_factors(5, NOISES["3%, heavy tails"], seed=1), 4000)
    logs = [math.log(factor) for night in nights for factor in night]
    assert statistics.stdev(logs) == pytest.approx(0.03, rel=0.1)
    assert sum(abs(each) > 4 * 0.03 for each in logs) > 20  # a normal distribution gives 1


@pytest.mark.parametrize("noise", [Noise(), Noise(shared=0.8, drifting=0.15)])
def test_under_one_night_in_a_hundred_has_a_false_alarm(noise):
    assert statistics.fmean(false_alarms(histories=5, nights=100, noise=noise)) < 0.01


def test_so_has_a_young_history_on_a_noisy_machine_and_only_by_its_wider_limit(monkeypatch):
    def young():
        return statistics.fmean(false_alarms(30, 8, NOISES["10%, heavy tails"])[3:])

    assert young() < 0.01
    monkeypatch.setattr(baseline, "_widened", lambda deviation, *_: deviation)
    assert young() > 0.1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["3%, heavy tails", "10%, heavy tails", "Uneven rows"])
def test_heavy_tails_keep_false_alarms_under_one_in_a_hundred(name):
    assert statistics.fmean(false_alarms(300, 30, NOISES[name])[3:]) < 0.01


def test_a_doubling_is_caught_on_the_fourth_night():
    assert caught(histories=10, baseline_nights=2, step=1, noise=Noise()) >= 0.95


def test_caution_does_not_blind_a_noisy_machine_to_a_doubling():
    assert caught(histories=10, baseline_nights=14, step=1, noise=NOISES["10%, heavy tails"]) > 0.7


def test_a_step_of_a_fifth_is_caught_on_its_second_night():
    """At 3% noise the limit is 12%, so a few steps in a hundred land under it at first."""
    assert caught(histories=40, baseline_nights=30, step=0.2, noise=Noise()) >= 0.95
    assert caught(histories=10, baseline_nights=14, step=0.2, noise=Noise(0.01)) == 1


def test_the_robust_deviation_matches_the_plain_one_on_clean_nights():
    draw = random.Random(1)
    found = [robust_deviation([draw.gauss(5, 2) for _ in range(14)]) for _ in range(1000)]
    assert statistics.fmean(found) == pytest.approx(2, rel=0.06)


@given(st.lists(st.floats(-700, 700), min_size=13, max_size=60))
def test_the_robust_deviation_is_always_a_finite_size(values):
    assert 0 <= robust_deviation(values) < math.inf
