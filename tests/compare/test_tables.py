"""`osmeter compare` with someone's table on one side or both."""

import pytest

from osmeter.compare.comparison import compare
from osmeter.compare.curves import curve_pictures
from osmeter.compare.sides import load_side
from osmeter.compare.unit_mistakes import unit_mistake_hint
from osmeter.report.style import draw_picture
from tests.support.tool_texts import PING

THEIRS = """Operation,Predicted,Measured
System call,100 ns,280 cycles
fork,50 us,0.12 ms
Kernel thread creation,10 us,12 ms
Peak bandwidth (remote),1 Gbps,115 Mb/s
L2 latency,4 ns,3-5 ns
"""


@pytest.fixture
def theirs(tmp_path):
    (tmp_path / "theirs.csv").write_text(THEIRS)
    return tmp_path / "theirs.csv"


def test_a_bare_number_gets_a_ratio_and_no_verdict_on_either_side(cli, usual, theirs):
    for sides, ratio in (((usual, theirs), 2), ((theirs, usual), 0.5)):
        done = cli("compare", *sides, "--json")
        assert (done.status, len(done.json["rows"])) == (0, 3)
        row = done.row("task.create", kind="process")
        assert (row["verdict"], row["low"], row["high"]) == ("ratio only", None, None)
        assert row["ratio"] == pytest.approx(ratio, rel=0.01)


def test_each_row_not_used_is_listed_with_its_reason(cli, usual, theirs):
    unused = cli("compare", usual, theirs, "--json").json["unused"]
    assert [(row["side"], row["where"]) for row in unused] == [("B", "line 2"), ("B", "line 6")]
    words = cli("compare", usual, theirs).words
    assert "as in --clock 3.4GHz" in words
    assert "'3-5 ns' is a range" in words


def test_the_clock_turns_cycles_into_time_and_time_into_cycles(cli, usual, theirs):
    done = cli("compare", usual, theirs, "--clock", "2GHz", "--json")
    assert done.row("syscall")["ratio"] == pytest.approx(2, rel=0.01)
    assert done.row("task.create", kind="process")["b_cycles"] == 240_000
    assert "→ 280 ratio only" in cli("compare", usual, theirs, "--clock", "2GHz").words


def test_two_tables_may_each_have_a_clock(cli, theirs):
    done = cli("compare", theirs, theirs, "--clock", "2GHz", "--clock", "4GHz", "--json")
    assert done.row("syscall")["ratio"] == 0.5


def test_unit_mix_ups_are_pointed_out(cli, usual, theirs):
    done = cli("compare", usual, theirs, "--json")
    assert "about 1,000" in done.row("task.create", kind="thread")["hint"]
    assert "about 8" in done.row("net.bandwidth.peak")["hint"]
    assert done.row("task.create", kind="process")["hint"] == ""
    assert "Thread creation: a factor of about 1,000" in cli("compare", usual, theirs).words


@pytest.mark.parametrize(("ratio", "unit"), [(8, "ns"), (100, "ns"), (4, "B/s"), (1e3, "ratio")])
def test_other_gaps_are_not_called_slips(ratio, unit):
    assert unit_mistake_hint(ratio, unit) == ""


def test_a_bundle_agrees_with_its_own_summary(cli, usual):
    rows = cli("compare", usual, usual / "summary.csv", "--json").json["rows"]
    assert len(rows) > 200
    assert {(row["ratio"], row["verdict"]) for row in rows} == {(1, "ratio only")}


def test_a_tools_output_finds_its_row(cli, usual, tmp_path):
    (tmp_path / "ping.txt").write_text(PING)
    done = cli("compare", usual, tmp_path / "ping.txt", "--json")
    assert done.row("net.rtt", proto="icmp")["verdict"] == "ratio only"
    assert done.row("ping.max")["reason"] == "A has no such row"


def test_a_table_with_no_usable_row_is_bad_input(cli, usual, tmp_path):
    (tmp_path / "cycles.csv").write_text("Operation,Measured\nSystem call,280 cycles\n")
    done = cli("compare", usual, tmp_path / "cycles.csv")
    assert done.status == 2
    assert "--clock" in done.out


def test_a_choice_of_experiments_that_leaves_no_row_does_not_pass(cli, usual, theirs):
    done = cli("compare", usual, theirs, "--only", "loop")
    assert (done.status, "--only" in done.err) == (2, True)


SWEEPS = """Contention
Readers,Time per block (us)
1,100
3,250
4,300

RAM access time
Array size,Latency (ns)
32 KB,1.5
3 MB,12
"""


def test_a_tables_sweeps_are_drawn_over_ours_and_meet_them_where_they_can(usual, tmp_path):
    (tmp_path / "sweeps.csv").write_text(SWEEPS)
    comparison = compare(load_side(usual), load_side(tmp_path / "sweeps.csv"))
    drawn = [
        {line.get_label(): list(line.get_xdata()) for line in draw_picture(p).axes[0].get_lines()}
        for p in curve_pictures(comparison)
    ]
    assert [lines["B"] for lines in drawn] == [[1, 3, 4], [32768, 3 << 20]]
    assert all(len(lines["A"]) > 3 for lines in drawn)
    assert "draws both sweeps" in comparison.notes()[-1]
    met = [row.params for row in comparison.rows if row.ratio]
    assert {"pages": "huge", "pattern": "random", "size": 32768} in met


def test_a_sweep_that_shares_no_point_is_compared_by_its_curve(cli, usual, tmp_path):
    for sizes, flags, status in (([3, 7], [], 0), ([3, 7], ["--strict"], 3), ([3], [], 3)):
        points = "".join(f"{size} MB,12\n" for size in sizes)
        (tmp_path / "sweep.csv").write_text(f"Array size,Latency (ns)\n{points}")
        result = cli("compare", usual, tmp_path / "sweep.csv", "--json", *flags).json
        assert not any(row["ratio"] for row in result["rows"])
        assert result["exit_status"] == status


def test_a_draft_compares_as_its_table_does(cli, usual, theirs, tmp_path):
    cli("inspect", theirs, "--draft", tmp_path / "draft.csv")
    table, draft = (
        cli("compare", usual, f, "--json").json for f in (theirs, tmp_path / "draft.csv")
    )
    assert draft["rows"] == table["rows"]
