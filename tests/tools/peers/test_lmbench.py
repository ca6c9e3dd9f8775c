import os
import subprocess
from types import SimpleNamespace

import pytest

from osmeter.catalog.discovery import specs
from osmeter.crosscheck_tools.lmbench import _ROWS
from osmeter.derive.measured import Measured, Series
from osmeter.derive.stats.ratio import Estimate
from osmeter.derive.tabulate import Tables
from tests.support.bench import ROOT, plain_machine
from tools.peers import lmbench
from tools.peers.lmbench_commands import COMMANDS
from tools.peers.our_side import OurSide
from tools.peers.outcome import Outcome, Target, Unmeasurable
from tools.peers.workspace import Workspace

BY_LINE = {command.line.split(" 127.")[0]: command for command in COMMANDS}


@pytest.fixture
def workspace(tmp_path):
    made = Workspace(tmp_path, turns=6, lmbench=tmp_path)
    made.shortest_run = SimpleNamespace(bundle=SimpleNamespace(machines={"test": plain_machine()}))
    return made


@pytest.mark.parametrize("line", BY_LINE)
def test_the_chosen_series_of_quick_give_each_row_that_is_compared(workspace, line):
    command = BY_LINE[line]
    series = OurSide(workspace, command.experiment, command.series).series
    tables = Tables()
    tables.add(
        Measured(specs()[command.experiment], workspace.machine, None, [*map(Series, series)])
    )
    rows = [(row.metric, row.params) for row in tables.summary]
    assert [
        term for figure in command.figures for term in figure.ours if term[:2] not in rows
    ] == []


def test_the_manual_s_map_has_every_row_that_is_compared_or_read():
    text = (ROOT / "docs/lmbench.md").read_text().partition("## Running")[0]
    names = {row.split()[0] for _, _, row, _ in _ROWS} | {c.line.split()[0] for c in COMMANDS}
    names |= {term.metric for c in COMMANDS for figure in c.figures for term in figure.ours}
    assert {name for name in names if f"`{name}" not in text} == set()


@pytest.mark.parametrize(
    ("line", "output", "values"),
    [
        ("lat_syscall null", "Simple syscall: 0.1250 microseconds\n", [125]),
        ("lat_ctx -s 0 2", '\n"size=0k ovr=0.61\n2 2.50\n', [2500]),
        ("bw_pipe", "Pipe bandwidth: 1500.00 MB/sec\n", [1.5e9]),
        ("bw_tcp -m 1m", "1.048576 3000.00 MB/sec\n", [3e9]),
        ("bw_mem 256m frd", "268.44 12000.00\n", [12e9]),
        ("bw_file_rd 1m io_only file", "1.05 6553.60\n", [10_000]),
        ("lat_fs .", "0k\t900\t50000\t100000\n1k\t500\t9\t9\n", [20_000, 10_000]),
        (
            "tlb -c -L 64",
            "tlb: 64 pages 2.25000 nanoseconds\n",
            [64 * os.sysconf("SC_PAGE_SIZE"), 2.25],
        ),
    ],
)
def test_lmbench_s_units_become_ours(line, output, values):
    assert [figure.read(output) for figure in BY_LINE[line].figures] == pytest.approx(values)


@pytest.mark.parametrize("output", ["", "Signal handler overhead: 0.0000 microseconds\n"])
def test_no_figure_or_a_zero_is_not_compared(output):
    with pytest.raises(Unmeasurable, match="no figure"):
        BY_LINE["lat_sig catch"].figures[0].read(output)


@pytest.mark.parametrize(
    ("figure", "verdict"),
    [
        ((1, 0.9, 1.1), "met"),
        ((0.8, 0.7, 0.85), "missed"),
        ((1.3, 1.2, 1.4), "missed"),
        ((1.3, 0.8, 1.4), "inconclusive"),
    ],
)
def test_a_gap_counts_in_either_direction(figure, verdict):
    assert Outcome("", Target("within", 1.15), Estimate(*figure)).verdict == verdict


def test_drift_drops_out_of_the_ratio_and_one_run_gives_no_interval():
    ours, blank = [2.0**turn for turn in range(6)], Outcome("", None)
    assert lmbench.ratio(ours, [2 * ns for ns in ours], "ns", blank).figure == pytest.approx(
        [0.5] * 3
    )
    assert lmbench.ratio(ours, [3.0], "ns", blank).figure == (2, None, None)


def test_our_time_is_that_of_the_rounds_and_a_share_of_the_visits(workspace):
    ours = OurSide(workspace, "switch", [{"kind": "process", "method": "pipe"}])
    visits_s = specs()["switch"].profiles["quick"].visit_seconds
    assert lmbench.quick_seconds(ours, 0.02) == pytest.approx(0.2 + visits_s / 2)


def test_a_server_is_alone_on_its_network_and_ends_with_its_command(workspace, tmp_path):
    if subprocess.run(["unshare", "--map-root-user", "--net", "true"], check=False).returncode:
        pytest.skip("this user may not make namespaces")
    program = tmp_path / "lat_tcp"  # as lmbench's does, it leaves its server running
    program.write_text(
        '#!/bin/sh\nif [ "$1" = -s ]; then flock held busybox nc -l -p 31234 &\nelse ss -Hlnt; fi\n'
    )
    program.chmod(0o755)
    done = lmbench.run_lmbench(workspace, BY_LINE["lat_tcp -m 56"])
    assert ":31234" in done.output
    assert ":31234" not in subprocess.check_output(["ss", "-Hlnt"], text=True)
    assert subprocess.run(["flock", "-n", tmp_path / "held", "true"], check=False).returncode == 0
