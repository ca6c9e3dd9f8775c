"""`--within`, and what a row says when the margin leaves it inconclusive."""

import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter.compare.inconclusive import established
from osmeter.compare.interval import Gap, runs_to_settle
from osmeter.compare.margins import parse_margin
from osmeter.derive.stats.ratio import Estimate, judge
from osmeter.errors import BadInput
from tests.support.comparing import invented_run

GETPPID = {"call": "getppid", "state": "warm"}


@pytest.mark.parametrize(
    ("percent", "texts"),
    [
        (3, ["3", "3%", "3 %", " 3\N{NO-BREAK SPACE}% ", "±3%", "+/-3", "3 Percent", "3.", "03"]),
        (3, ["\N{FULLWIDTH DIGIT THREE}\N{FULLWIDTH PERCENT SIGN}", "3.000%"]),
        (2.5, ["2.5", "2,5%", "2,5", "2.50 %"]),
        (0.5, ["0.5%", ".5%", "0,500%"]),
        (1, ["1", "1.0"]),
    ],
)
def test_a_margin_is_read_as_people_type_it(percent, texts):
    assert [parse_margin(text) for text in texts] == [percent / 100] * len(texts)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.03", "could mean 3% or 0.03%"),
        ("0,5", "could mean 50% or 0.5%"),
        ("1.05", "could mean 5% or 1.05%"),
        ("1,000%", "could mean 1000% or 1%"),
        *((text, "such as 3%") for text in ("", "0", "-3%", "101", "nan", "3ns", "3%%", "1e-2")),
    ],
)
def test_a_doubtful_margin_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_margin(text)


@pytest.fixture(scope="module")
def slower(tmp_path_factory):
    only = ["syscall", "net_connect", "memory_latency", "call"]
    return invented_run(tmp_path_factory.mktemp("slower"), lambda _: 1.12, seed=2, only=only)


def test_within_replaces_every_margin_but_a_grid_step_and_a_floor(cli, usual, slower):
    done = cli("compare", usual, slower, "--within", "3 %", "--json")
    for row in done.row("syscall", **GETPPID), done.row("net.setup", path="loopback"):
        assert (row["margin"], row["verdict"]) == (0.03, "differs")
    assert done.row("memory.level.size", level="L2")["verdict"] == "reproduced"
    assert done.row("call.per_arg", opt="O2")["difference"]["margin"] == 0.1
    assert "reproduced margin 0.35 ns" in cli("compare", usual, slower, "--within", "3").words
    wide = cli("compare", usual, slower, "--within", "30", "--only", "syscall")
    assert wide.out.startswith("1 of 1 headline row reproduced within 30%")


def test_a_narrow_margin_shows_a_third_place(cli, usual, slower):
    def places(*margin):
        words = cli("compare", usual, slower, "--only", "syscall", *margin).words
        return [len(digits) for digits in re.search(r" 1\.(\d+) to 1\.(\d+) ", words).groups()]

    assert (places(), places("--within", "2%")) == ([2, 2], [3, 3])


def test_a_row_without_a_verdict_names_no_margin(cli, usual, tmp_path):
    smoke = invented_run(tmp_path / "smoke", profile="smoke", only=["call"])
    words = cli("compare", usual, smoke, "--within", "3%", "--only", "call").words
    assert ("ratio only" in words, "margin 0." in words) == (True, False)


def test_an_inconclusive_row_says_the_same_everywhere(cli, usual, tmp_path):
    same = invented_run(tmp_path / "b", seed=2, only=["syscall"])
    arguments = "compare", usual, same, "--within", "0.5%", "--only", "syscall"
    row = cli(*arguments, "--json").row("syscall", **GETPPID)
    assert row["establishes"] == f"within {math.ceil(1000 * row['within']) / 10:g}%"
    sd = math.log(row["high"] / row["low"]) / 2 / 1.96
    assert row["runs_to_settle"] == pytest.approx(((2.2 + 1.28) * sd / 0.005) ** 2, abs=2)
    page, junit = tmp_path / "page.html", tmp_path / "junit.xml"
    words = cli(*arguments, "--html", page, "--junit", junit).words
    said = f"{row['establishes']}; needs about {row['runs_to_settle']} runs a side"
    assert [said in text for text in (words, page.read_text(), junit.read_text())] == [True] * 3


@pytest.mark.parametrize(
    ("low", "high", "unit", "text"),
    [
        (1 / 1.172, 1.05, "ns", "within 18%"),
        (1.039, 1.171, "ns", "B slower by 3.9% to 18%"),
        (1.05, 1.3, "B/s", "B faster by 5% to 30%"),
        (1 / 2, 1 / 1.2, "B", "B smaller by 20% to 100%"),
    ],
)
def test_what_an_interval_establishes(low, high, unit, text):
    assert established(Estimate(0, math.log(low), math.log(high)), unit, relative=True) == text


@given(st.floats(-0.6, -1e-3), st.floats(1e-3, 0.6))
def test_a_row_is_reproduced_within_what_it_says(low, high):
    estimate = Estimate(0, low, high)
    margin = parse_margin(established(estimate, "ns", relative=True).removeprefix("within "))
    assert judge(estimate, math.log1p(margin) + 1e-8) == "inside"


def test_no_number_of_runs_is_promised_for_a_gap_on_the_margin():
    assert runs_to_settle(Gap(Estimate(0.1, 0.05, 0.15), 0.025), 0.1, 1) is None
