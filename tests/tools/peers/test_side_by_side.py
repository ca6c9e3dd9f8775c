import itertools
from types import SimpleNamespace

import pytest

from osmeter.bundle.rows import SummaryRow
from osmeter.crosscheck_tools import likwid
from tests.support.bench import plain_machine
from tests.support.network import require
from tools.peers import disk, memory
from tools.peers.our_side import OurSide
from tools.peers.outcome import Unmeasurable
from tools.peers.programs import run
from tools.peers.side_by_side import NO_LESS, Comparison, Peer, share_time, side_by_side
from tools.peers.workspace import Workspace


class Drifting:
    """A machine that doubles its speed with each turn, on which we are 1.5 times a peer."""

    def __init__(self):
        self.order, self.turns = [], []

    def run_turn(self, turn, rounds):
        self.order.append("ours")
        self.turns += [[1.5 * 2**turn]] if turn else []
        return 1e-12

    def row(self, metric, params):
        return SummaryRow("here", metric, params, unit="B/s"), self.turns

    def peer(self, name, factor):
        turns = itertools.count()
        return Peer(name, lambda: self.order.append(name) or factor * 2 ** next(turns))


@pytest.fixture
def workspace(binary, tmp_path):
    made = Workspace(tmp_path, turns=6)
    made.shortest_run = SimpleNamespace(bundle=SimpleNamespace(machines={"test": plain_machine()}))
    return made


def test_turns_alternate_so_drift_drops_out_and_the_best_peer_counts():
    ours = Drifting()
    comparison = Comparison(
        "Rate", "m", {}, [ours.peer("slow", 0.5), ours.peer("fast", 1)], NO_LESS
    )
    ratio, spread = side_by_side(ours, [comparison], 6)
    assert tuple(ratio.figure) == pytest.approx((1.5, 1.5, 1.5))
    assert (ratio.verdict, ratio.theirs.endswith("fast")) == ("met", True)
    assert spread.figure.value == pytest.approx(1)
    assert ours.order[-6:] == ["ours", "slow", "fast", "slow", "fast", "ours"]


def test_a_missing_peer_costs_its_own_rows_and_says_why():
    ours, missing = Drifting(), Peer("gone", lambda: run("no-such-tool"))
    comparisons = [
        Comparison("", "m", {}, [peer], NO_LESS) for peer in (missing, ours.peer("here", 1))
    ]
    rows = list(side_by_side(ours, comparisons, 6))
    assert [row.verdict for row in rows[:3]] == ["not measured", "not measured", "met"]
    assert rows[0].note == "no-such-tool is not installed"


def test_no_peer_gets_less_time_than_we_do():
    assert share_time(0.3, [1.0, 3.0]) == (3, [1, 1])
    assert share_time(1.0, [0.3, 3.0]) == (1, [4, 1])


def test_our_rounds_are_kept_by_turn_and_a_suspect_row_is_refused(workspace):
    ours, row = OurSide(workspace, "syscall"), ("syscall", {"call": "getppid", "state": "warm"})
    for turn, rounds in enumerate((1, 2, 1)):
        ours.run_turn(turn, rounds)
    assert [len(rounds) for rounds in ours.row(*row)[1]] == [2, 1]
    for record in (record for raw_file in ours._raw_files for record in raw_file.records):
        getattr(record, "values", {}).update(kernel_entries=0, traced_calls=1)
    with pytest.raises(Unmeasurable, match=r"suspect.*did not each enter the kernel"):
        ours.row(*row)


def test_likwid_s_kernels_are_the_widest_of_the_operation_that_the_cpu_can_run():
    names = "clload copy load load_avx load_avx512 store_mem sum_avx sum_sp_avx update"
    listing = "".join(f"{name} - What it does\n" for name in names.split())
    assert memory.kernels_for("read", listing, ["avx"]) == ["clload", "load_avx", "sum_avx"]
    assert memory.kernels_for("write", listing, []) == ["store_mem"]


def test_a_byte_that_likwid_copies_counts_once():
    require("likwid-bench")
    try:
        output = run("likwid-bench", "-t", "copy", "-i", 10, "-w", "N:1024kB:1").output
    except Unmeasurable as reason:
        pytest.skip(str(reason))
    said = dict(line.split(":", 1) for line in output.splitlines() if ":" in line)
    copied_bytes = 10 * likwid.read(output).size_bytes / 2  # its size is both arrays'
    expected = copied_bytes / float(said["Time"].split()[0])
    assert memory.counted_once("copy", output) == pytest.approx(expected, rel=0.01)


def test_fio_reads_the_file_that_our_experiment_wrote(workspace, bench):
    require("fio")
    series = {"order": "random", "size": 2**20, "ms": 1}
    with pytest.raises(Unmeasurable, match="fio ended with status"):
        disk.fio_read_ns(workspace, series)
    row = bench.run("file_read", [series], data_dir=workspace.scratch).row("file.read")
    if row.status == "skipped":
        pytest.skip(row.note)
    assert disk.fio_read_ns(workspace, series) > 0
