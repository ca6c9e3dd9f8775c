import random

import pytest

from osmeter.derive.stats.ratio import Estimate
from osmeter.errors import BadInput
from tools.peers.outcome import Outcome, Target, Unmeasurable, median_of
from tools.peers.parts import PARTS, select
from tools.peers.spread import spread_ratio
from tools.peers.table import markdown


@pytest.mark.parametrize(
    ("figure", "at_least", "at_most"),
    [
        (Estimate(1.3, 1.26, 1.4), "met", "missed"),
        (Estimate(1.3, 1.2, 1.4), "inconclusive", "inconclusive"),
        (Estimate(1.2, 1.1, 1.24), "missed", "met"),
        (Estimate(1.25, None, None), "met", "met"),
        (None, "not measured", "not measured"),
    ],
)
def test_a_verdict_needs_the_whole_interval_on_one_side(figure, at_least, at_most):
    assert Outcome("", Target("at least", 1.25), figure).verdict == at_least
    assert Outcome("", Target("at most", 1.25), figure).verdict == at_most


def test_the_table_rounds_intervals_outwards_and_keeps_a_reason_in_its_cell():
    rows = [
        Outcome("Read", Target("at least", 1.25), Estimate(1.3, 1.2499, 1.401), "a", "b"),
        Outcome("Run", Target("at most", 45, "s"), median_of([30.04])),
        Outcome("Curve", None, note="one | two\nthree"),
    ]
    assert markdown(rows).splitlines()[2:] == [
        "| Read | a | b | 1.30 × (1.24 to 1.41) | at least 1.25 × | inconclusive |  |",
        "| Run |  |  | 30.0 s | at most 45 s | met |  |",
        r"| Curve |  |  |  |  | not measured | one \| two three |",
        "",
        "1 inconclusive, 1 met, 1 not measured.",
    ]


def test_parts_are_chosen_by_name_or_group_and_keep_their_order():
    assert select("") == list(PARTS)
    assert select("tcp, memory,tcp") == ["memory", "tcp"]
    assert select("peers,latency,lmbench,lmbench-time,runs") == list(PARTS)
    with pytest.raises(BadInput, match="Did you mean 'memory'"):
        select("memroy")


def test_the_interval_of_a_ratio_of_spreads_covers_the_truth_and_can_exclude_one():
    draw, trials = random.Random(1).lognormvariate, 300
    estimates = [
        spread_ratio([draw(9, 0.02) for _ in range(10)], [draw(3, 0.1) for _ in range(10)])
        for _ in range(trials)
    ]
    assert sum(e.low <= 0.2 <= e.high for e in estimates) >= 0.93 * trials
    assert sum(e.high < 1 for e in estimates) >= 0.8 * trials


def test_figures_that_never_vary_give_no_ratio_of_spreads():
    with pytest.raises(Unmeasurable, match="too coarse"):
        spread_ratio([1, 2, 3, 4, 5, 6], [7] * 6)
