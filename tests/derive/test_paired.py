from operator import itemgetter
from pathlib import Path

import pytest

from osmeter.derive.crosscheck import crosscheck
from osmeter.derive.figure import Figure
from osmeter.derive.measured import RoundId, Sample, Series
from osmeter.derive.paired import crosscheck_in_pairs

SWINGS = [1, 2] * 5


def sides(tool_factor, swings=SWINGS, row_factor=1, exit_status=0, pairs=3):
    rounds = {RoundId(1, number): swing for number, swing in enumerate(swings)}
    samples = [
        Sample(at, 0, {"ours": v, "theirs": v * tool_factor, "exit_status": exit_status}, Path())
        for at, v in rounds.items()
        for _ in range(pairs)
    ]
    figure = Figure("metric", {}, {at: value * row_factor for at, value in rounds.items()})
    return figure, Series({"tool": "tool"}, samples)


def paired(figure, tool):
    crosscheck_in_pairs(figure, tool, itemgetter("theirs"), 0.25, beside=itemgetter("ours"))
    (check,) = figure.checks
    return check


@pytest.mark.parametrize(("factor", "verdict"), [(1.1, "pass"), (1.5, "fail")])
def test_pairs_decide_what_a_swinging_machine_leaves_open(factor, verdict):
    figure, tool = sides(factor, pairs=1)
    crosscheck(figure, tool, itemgetter("theirs"), 0.25)
    assert figure.checks[0].verdict == "inconclusive"
    check = paired(*sides(factor))
    assert (check.verdict, check.ratio) == (verdict, pytest.approx(1 / factor))


@pytest.mark.parametrize(("wild", "verdict"), [(1, "pass"), (2, "inconclusive")])
def test_one_wild_round_of_ten_leaves_the_verdict(wild, verdict):
    figure, tool = sides(1.1, pairs=1)
    for sample in tool.samples[:wild]:
        sample.values["theirs"] *= 3
    assert paired(figure, tool).verdict == verdict


def test_a_wrong_row_fails_even_though_the_pairs_agree():
    assert paired(*sides(1, row_factor=5)).verdict == "fail"


def test_many_pairs_do_not_make_up_for_too_few_rounds():
    assert paired(*sides(5, swings=[1] * 5)).verdict == "inconclusive"


def test_a_tool_that_failed_gives_no_verdict():
    assert paired(*sides(1, exit_status=1)).verdict == "skipped"
