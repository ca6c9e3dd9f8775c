import pytest

from osmeter.catalog.discovery import metric_of
from osmeter.crosscheck_tools import lmbench
from osmeter.crosscheck_tools.refusal import Refused
from tests.support.table_files import figure
from tests.support.tool_texts import LMBENCH, LMBENCH_TEXT


@pytest.mark.parametrize(
    ("metric", "params", "value"),
    [
        ("net.rtt", {"path": "loopback", "proto": "tcp"}, 21_500),
        ("net.setup", {"path": "remote"}, 310_000),
        ("poll", {"call": "select", "fds": 250}, 9500),
        ("context_switch", {"kind": "process"}, 1500),
        ("memory.latency", {"size": 4096, "pattern": "stride", "stride": 128}, 1.25),
        ("memory.latency", {"size": 4096, "pattern": "random"}, 1.375),
        ("memory.bandwidth.peak", {"op": "read"}, 9e9),
        ("lmbench.time", {"test": "4p/0K ctxsw"}, 1750),
        ("lmbench.time", {"test": "Pagefaults on /var/tmp/XXX"}, 250),
    ],
)
def test_its_output_takes_our_names_where_the_same_thing_is_timed(metric, params, value):
    assert figure(lmbench.figures(LMBENCH), metric, **params).value == value


def test_every_row_in_the_map_is_one_of_our_metrics():
    assert all(metric_of(row.split()[0], {}) for _, _, row, _ in lmbench._ROWS)


def test_a_buffer_that_fits_in_a_cache_is_not_ram():
    rows = lmbench.figures(LMBENCH.replace("67.11 9000", "1.05 9000")).rows
    assert "memory.bandwidth.peak" not in [row.metric for row in rows]


def test_a_summarys_blank_cells_shift_nothing_and_each_host_keeps_its_own():
    rows = lmbench.figures(LMBENCH_TEXT).rows
    peaks = {(r.host, r.params.get("op", "tcp")): r.value for r in rows if "peak" in r.metric}
    assert peaks == {
        ("one", "tcp"): 4.1e9,
        ("one", "copy"): 8e9,
        ("one", "read"): 11e9,
        ("one", "write"): 9e9,
        ("two", "read"): 7e9,
    }


def test_repeated_runs_give_their_median():
    text = "".join(f"Simple syscall: {us} microseconds\n" for us in (0.1, 0.4, 0.2))
    (row,) = lmbench.figures(text).rows
    assert (row.value, row.remarks) == (200, ["the median of runs that range over 4×"])


def test_a_run_of_several_copies_at_once_is_refused():
    with pytest.raises(Refused, match="several copies"):
        lmbench.read(f"[SYNC_MAX: 4]\n{LMBENCH}")
