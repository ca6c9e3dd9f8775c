import random

import pytest

from osmeter.derive.stats import signed_rank
from osmeter.derive.stats.signed_rank import centre


@pytest.mark.parametrize(("count", "critical_value"), [(6, 0), (8, 3), (10, 8), (20, 52)])
def test_the_interval_follows_wilcoxons_table(count, critical_value):
    values = [2.0**i for i in range(count)]
    averages = sorted((a + b) / 2 for a in values for b in values if a <= b)
    estimate = centre(values)
    assert (estimate.low, estimate.high) == (
        averages[critical_value],
        averages[-1 - critical_value],
    )


def test_five_differences_give_no_interval():
    assert centre([1, 2, 3, 4, 5]) == (3, None, None)


def test_the_interval_covers_the_truth_at_the_stated_rate():
    chance = random.Random(1)
    estimates = [centre([chance.gauss(3, 1) for _ in range(10)]) for _ in range(2000)]
    assert 0.94 < sum(e.low <= 3 <= e.high for e in estimates) / len(estimates) < 0.97


def test_many_differences_get_the_rank_of_the_exact_count_or_one_less(monkeypatch):
    approximate = signed_rank._rank(80)
    monkeypatch.setattr(signed_rank, "_EXACT_COUNT", 80)
    assert signed_rank._rank(80) - approximate in (0, 1)
