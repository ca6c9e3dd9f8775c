import math
import random
from statistics import NormalDist

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu

from osmeter.derive.stats.ratio import Estimate, judge, log_ratio, shift

rounds = st.lists(st.floats(0.001, 1e9), min_size=6, max_size=15)


@given(rounds, rounds)
def test_swapping_the_sides_inverts_the_ratio(a, b):
    forward, backward = log_ratio(a, b), log_ratio(b, a)
    assert forward == pytest.approx((-backward.value, -backward.high, -backward.low))


@given(rounds, st.floats(0.01, 100))
def test_scaling_every_round_is_found_exactly(a, factor):
    estimate = log_ratio(a, [x * factor for x in a])
    assert estimate.value == pytest.approx(math.log(factor), abs=1e-9)


@pytest.mark.parametrize(("m", "n"), [(6, 6), (6, 10), (10, 10), (13, 8)])
def test_the_interval_ends_where_scipy_s_rank_test_starts_to_reject(m, n):
    generator = random.Random(m * n)
    a, b = ([generator.gauss(0, 1) for _ in range(count)] for count in (m, n))
    low = shift(a, b).low

    def p_value(moved):
        return mannwhitneyu([y - moved for y in b], a, method="exact").pvalue

    assert p_value(low - 1e-9) <= 0.05 < p_value(low + 1e-9)


def test_many_rounds_still_cover_the_truth():
    generator = random.Random(2)
    sides = ([generator.gauss(0, 1) for _ in range(60)] for _ in range(600))
    estimates = [shift(a, b) for a, b in zip(sides, sides, strict=True)]
    assert 0.92 <= sum(e.low <= 0 <= e.high for e in estimates) / len(estimates) < 0.99


def test_fewer_than_six_rounds_are_never_judged():
    assert judge(log_ratio([1] * 5, [100] * 10), 0.1) == "inconclusive"


@pytest.mark.parametrize(
    ("low", "high", "judgement"),
    [
        (-0.05, 0.09, "inside"),
        (0.11, 0.5, "outside"),
        (-0.5, -0.11, "outside"),
        (0.05, 0.15, "inconclusive"),
        (-0.5, 0.5, "inconclusive"),
    ],
)
def test_an_interval_is_judged_by_both_of_its_ends(low, high, judgement):
    assert judge(Estimate((low + high) / 2, low, high), 0.1) == judgement


def test_thousands_of_rounds_get_the_interval_of_their_number():
    rounds = [NormalDist().inv_cdf(i / 9000) for i in range(1, 9000)]
    found = shift(rounds, [value + 1 for value in rounds])
    arm = 1.96 * (2 / 9000 / 0.955) ** 0.5  # the estimate's efficiency is 95.5%
    assert found == pytest.approx((1, 1 - arm, 1 + arm), abs=arm / 10)
