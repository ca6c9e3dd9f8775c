"""The AArch64 build, under an emulator that offers few of the kernel's counts."""

import pytest

from osmeter.build.compile import build_binary
from tests.support.bench import Bench
from tests.support.network import require


@pytest.mark.slow
def test_the_network_experiments_run_on_aarch64(network, tmp_path):
    """Needs an idle machine: a busy receiver may drop segments."""
    require("qemu-aarch64")
    network.binary = build_binary("aarch64").path
    network.start_peer(launcher="qemu-aarch64")
    bench = Bench(network.binary, tmp_path, "qemu-aarch64")
    for experiment in ("net_rtt", "net_bandwidth", "net_connect"):
        rows = bench.run(experiment, **network.remote()).rows()
        assert {row.status for row in rows} == {"ok"}, rows
