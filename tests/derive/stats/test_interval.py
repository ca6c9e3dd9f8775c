import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from osmeter.derive.stats.interval import interval_rank, summarise, summarise_rounds

rounds = st.lists(st.floats(0.001, 1e9), min_size=6, max_size=40)


def test_five_rounds_give_no_interval_and_six_give_their_range():
    assert summarise([1, 2, 3, 4, 5])[1:3] == (None, None)
    assert summarise([6, 2, 3, 4, 5, 1])[:3] == (3.5, 1, 6)


def test_one_round_has_no_standard_deviation():
    assert summarise([4.0]) == (4.0, None, None, 4.0, None)


@pytest.mark.parametrize("count", [6, 9, 10, 17, 30, 100])
def test_the_interval_is_the_narrowest_that_covers_95_percent(count):
    rank = interval_rank(count)
    assert 1 - 2 * binom.cdf(rank - 1, count, 0.5) >= 0.95 > 1 - 2 * binom.cdf(rank, count, 0.5)


@given(rounds)
def test_the_value_lies_in_its_interval_whatever_the_order(values):
    summary = summarise(values)
    assert min(values) <= summary.low <= summary.value <= summary.high <= max(values)
    assert summarise(values[::-1]) == summary


def test_skewed_rounds_are_covered_at_least_95_times_in_100():
    generator = random.Random(1)
    runs = [summarise([generator.lognormvariate(0, 1) for _ in range(10)]) for _ in range(2000)]
    assert sum(run.low <= 1 <= run.high for run in runs) / len(runs) >= 0.95


def test_many_rounds_that_share_their_noise_still_cover_the_truth():
    chance, covered = random.Random(7), Counter()
    for _ in range(400):
        levels = [chance.gauss(0, 1) for _ in range(12)]
        rounds = [chance.gauss(level, 0.3) for level in levels for _ in range(8)]
        for summary in (summarise, summarise_rounds):
            covered[summary] += summary(rounds).low <= 0 <= summary(rounds).high
    assert covered[summarise] < 0.7 * 400 < 0.95 * 400 < covered[summarise_rounds]
