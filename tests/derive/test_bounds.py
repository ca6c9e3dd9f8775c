import msgspec
import pytest

from osmeter.bundle.machine import Cpu, Disk, Link, Machine, Memory
from osmeter.catalog.discovery import headline_of, specs
from osmeter.derive.bounds import check_bounds
from osmeter.derive.figure import Figure
from osmeter.derive.measured import Measured, RoundId
from tests.support.report_rows import invented_rows

AT = RoundId(1, 1)
HEADLINES = [(spec, row) for spec in specs().values() for row in spec.headline]
each_headline = pytest.mark.parametrize(
    ("spec", "row"), HEADLINES, ids=[row.label for _, row in HEADLINES]
)
TYPICAL = {headline_of(*row[:2]).label: row[2] for row in invented_rows() if headline_of(*row[:2])}
SERVER = Machine(
    host="a",
    virtualization="none",
    cpu=Cpu(max_hz=3_500_000_000),
    memory=Memory(total_bytes=256 << 30, transfers_per_s=3200 * 10**6, channels=8),
    disk=Disk(bus="NVMe, 16.0 GT/s PCIe x4", rotational=False),
    link=Link(driver="mlx5_core", speed_bits_per_s=25 * 10**9),
)
RANDOM = {"where": "local", "order": "random", "size": 256 << 20}


def verdicts(experiment, metric, params, value, machine=SERVER, server=SERVER, series=()):
    figure = Figure(metric, params, {AT: value})
    check_bounds(figure, Measured(specs()[experiment], machine, server, list(series)))
    return {check.against.removeprefix("bound."): check.verdict for check in figure.checks}


def having(**facts):
    return msgspec.structs.replace(SERVER, **facts)


@each_headline
def test_every_headline_has_a_bound_that_a_usual_figure_meets(spec, row):
    found = verdicts(spec.name, row.metric, row.params, TYPICAL[row.label]).values()
    assert "pass" in found
    assert "fail" not in found


@each_headline
def test_every_bound_of_every_headline_can_fail(spec, row):
    absurd = {"ns": -1e3 if row.metric == "call.per_arg" else 1e-3}
    value = absurd.get(spec.metric(row.metric, row.params).unit, 1e15)
    machine = having(disk=Disk(bus="SATA", rotational=True))
    found = verdicts(spec.name, row.metric, row.params, value, machine, machine)
    assert set(found.values()) == {"fail"}


@each_headline
def test_a_machine_a_thousand_times_slower_fails_none(spec, row):
    factor = 1e3 if spec.metric(row.metric, row.params).unit == "ns" else 1e-3
    found = verdicts(spec.name, row.metric, row.params, abs(TYPICAL[row.label]) * factor)
    assert "fail" not in found.values()


def test_every_bound_names_a_metric_of_its_experiment():
    assert [b for s in specs().values() for b in s.bounds if b.metric not in s.metrics] == []


@pytest.mark.parametrize(
    ("disk", "virtualization", "verdict"),
    [
        ({"bus": "SATA"}, "none", "fail"),
        ({"bus": "SAS"}, None, "fail"),
        ({"bus": "SCSI", "rpm": 7200}, "none", "fail"),
        ({"bus": "SCSI", "model": "PERC H730P Mini"}, "none", "fail"),
        ({"bus": "SAS", "model": "LOGICAL VOLUME"}, "none", "fail"),
        ({"bus": "USB"}, "none", "fail"),
        ({"bus": "SATA", "model": "QEMU HARDDISK"}, "kvm", "skipped"),
        ({"bus": "virtio"}, None, "skipped"),
    ],
)
def test_a_tenth_of_a_millisecond_is_suspect_on_a_physical_disk_that_rotates(
    disk, virtualization, verdict
):
    machine = having(disk=Disk(rotational=True, **disk), virtualization=virtualization)
    assert verdicts("file_read", "file.read", RANDOM, 1e5, machine)["rotation"] == verdict
    assert verdicts("file_read", "file.read", RANDOM, 5e6, machine)["rotation"] != "fail"
    in_order = RANDOM | {"order": "sequential"}
    assert "rotation" not in verdicts("file_read", "file.read", in_order, 1e5, machine)


def test_a_cold_remote_read_is_bound_by_the_servers_disk():
    params = {"where": "remote", "order": "random", "server_cache": "cold"}
    spinning = having(disk=Disk(rotational=True, bus="SATA"))
    assert verdicts("remote_read", "file.read", params, 2e5, server=spinning)["rotation"] == "fail"
    assert verdicts("remote_read", "file.read", params, 2e5, spinning)["rotation"] == "skipped"


@pytest.mark.parametrize(("virtualization", "verdict"), [("none", "fail"), ("vmware", "skipped")])
def test_the_speed_of_a_guests_card_limits_nothing(virtualization, verdict):
    link = Link(driver="e1000e", speed_bits_per_s=10**9)
    host = having(link=link, virtualization=virtualization)
    found = verdicts("net_bandwidth", "net.bandwidth.peak", {"path": "remote"}, 5e8, host, host)
    assert found["link_speed"] == verdict
