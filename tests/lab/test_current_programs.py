"""The suite and every cross-check, with the programs of Debian 12, Debian 13 and unstable."""

import pytest

from lab.namespaces.roots import SUITES, debian_root, inside
from osmeter.bundle.opening import Bundle
from osmeter.catalog.plan import fit_series, select_experiments
from tests.support.beds import running_bed
from tests.support.bench import plain_machine
from tests.support.faults import assert_clean
from tests.support.lab_commands import assert_no_failure_and_figures_from
from tests.support.runs import osmeter

pytestmark = [pytest.mark.lab, pytest.mark.timeout(1800)]

SHAPED_LOOPBACK = (
    "ip link set lo up mtu 1500; tc qdisc add dev lo root tbf rate 1gbit burst 1mb latency 50ms; "
    'exec "$@"'
)


@pytest.fixture(scope="module", params=SUITES)
def root(request):
    return debian_root(request.param)


@pytest.fixture
def in_root(root, binary, tmp_path):
    return ["unshare", "--mount", "--net", *inside(root, binary, tmp_path)]


def tool_series(experiment):
    return [s for s in fit_series(experiment, "full", plain_machine()) if "tool" in s]


def test_two_hosts_run_the_suite_and_every_tool_gives_a_figure(root, tmp_path):
    with running_bed(root=root) as bed:
        done = osmeter("run", "-i", bed.inventory("sudoer"), "--profile", "smoke", cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        assert_clean(bed)
    bundle = Bundle(tmp_path / "results" / "latest")
    release = (root / "etc/os-release").read_text()
    assert all(f'"{machine.os}"' in release for machine in bundle.machines.values())
    tools = {series["tool"] for name in select_experiments([]) for series in tool_series(name)}
    assert_no_failure_and_figures_from(bundle, tools - {"likwid-bench"})


def test_likwid_gives_a_figure_if_it_finds_the_clock_rate(in_root, bench):
    theirs = tool_series("memory_bandwidth")[0] | {"size": 2**24, "laps": 2}
    ours = {key: value for key, value in theirs.items() if key not in ("tool", "test")}
    result = bench.run("memory_bandwidth", [ours | {"streams": 1}, theirs], prefix=in_root)
    check = result.check("memory.bandwidth", "likwid-bench")
    assert check.theirs or "it found no clock rate" in check.note, check.note


@pytest.mark.parametrize("direction", ["up", "down"])
def test_iperf3_counts_no_idle_time(in_root, bench, direction):
    """Its 16 MiB take this link 0.14 s, so waiting for a report at 0.2 s would be 30% off."""
    ours = {"path": "loopback", "direction": direction, "payload": 2**20, "ms": 50}
    prefix = [*in_root, "sh", "-ec", SHAPED_LOOPBACK, "sh"]
    result = bench.run("net_bandwidth", [ours, ours | {"tool": "iperf3"}], rounds=7, prefix=prefix)
    assert result.check("net.bandwidth", "iperf3").theirs == pytest.approx(1e9 / 8, rel=0.15)


@pytest.mark.parametrize("kind", ["process", "thread"])
def test_perf_does_not_contradict_the_round_trip(in_root, bench, kind):
    series = [s for s in fit_series("switch", "quick", plain_machine()) if s["kind"] == kind]
    result = bench.run("switch", series, rounds=10, prefix=in_root)
    result.audited = True  # as in a run
    check = result.check("switch.round_trip", "perf")
    assert check.verdict in ("pass", "inconclusive"), check
