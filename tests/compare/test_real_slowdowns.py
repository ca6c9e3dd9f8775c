"""The real binary, measuring the same link or disk before and after it is slowed.

These need an idle machine. test_bundles.py holds the verdicts on figures that meet no noise.
"""

import pytest

from osmeter.bundle.sums import write_sums
from osmeter.derive.seal import write_tables
from osmeter.derive.tabulate import Tables
from tests.support.report_bundles import make_bundle
from tests.support.storage import MIB, disk_bench, loop_disk, throttle  # noqa: F401

pytestmark = pytest.mark.slow
ROUNDS, ROUNDS_PER_PASS = 9, 3


def measured(bench, folder, experiments, **settings):
    """A bundle whose rows are what the binary measures now."""
    tables = Tables()
    for name, series in experiments.items():
        result = bench.run(name, series, rounds=ROUNDS, **settings)
        result.rounds_per_pass = ROUNDS_PER_PASS
        own = result.tables()
        tables.summary += own.summary
        tables.rounds += own.rounds
    write_tables(make_bundle(folder, {"test": None}, only=experiments), tables)
    write_sums(folder)
    return folder


def test_a_shaped_link_differs_in_the_shaped_direction_only(cli, network, bench, tmp_path):
    stream = {"path": "remote", "payload": 128 * 1024, "ms": 300}
    experiments = {"net_bandwidth": [stream | {"direction": way} for way in ("up", "down")]}
    network.client.shape("100mbit", "256kb")
    network.server.shape("40mbit", "128kb")
    network.start_peer(deadline=300)
    before = measured(bench, tmp_path / "a", experiments, **network.remote())
    network.client.run("tc", "qdisc", "del", "dev", "wire", "root")
    network.client.shape("50mbit", "128kb")
    done = cli(
        "compare",
        before,
        measured(bench, tmp_path / "b", experiments, **network.remote()),
        "--json",
    )
    assert done.status == 1
    for row in (done.row("net.bandwidth.peak"), done.row("net.bandwidth", direction="up")):
        assert row["verdict"] == "differs"
        assert row["low"] < 0.5 < row["high"]
    assert done.row("net.bandwidth", direction="down")["verdict"] == "reproduced"


def test_a_throttled_disk_differs_in_the_rows_that_read_it(cli, bench, tmp_path):
    on_disk = {"size": 16 * MIB, "ms": 400}
    experiments = {
        "file_read": [{"order": "random", **on_disk}],
        "page_fault": [{"kind": "major", **on_disk}, {"kind": "minor", "ms": 15}],
    }
    bundles = []
    with loop_disk(bench.folder, 128 * MIB) as disk:
        for rate in (500, 200):
            with throttle(disk, reads_per_s=rate) as slow:
                where = {"data_dir": disk, "prefix": slow.prefix}
                bundles.append(measured(bench, tmp_path / str(rate), experiments, **where))
    done = cli("compare", *bundles, "--json")
    for row in (done.row("file.read"), done.row("page_fault", kind="major")):
        assert row["verdict"] == "differs"
        assert row["ratio"] == pytest.approx(2.5, rel=0.2)
    assert done.row("page_fault", kind="minor")["verdict"] != "differs"
