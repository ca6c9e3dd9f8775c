"""A FUSE view of the server's folder stands in for NFS: it too reads through the server's cache."""

import mmap
import os
import subprocess

import pytest

from tests.support.network import two_hosts
from tests.support.recording import recording
from tests.support.storage import (
    MIB,
    disk_bench,  # noqa: F401
    file_in,
    fio_jobs,
    make_fio_report,
    mounted,
    pinned_in_cache,
    plant,
    tmpfs,
    with_fio,
)

SIZE = 16 * MIB
COLD = {"where": "remote", "order": "random", "size": SIZE, "server_cache": "cold", "ms": 50}
WARM = {**COLD, "server_cache": "warm"}
ON_SERVER = {**COLD, "where": "server"}


@pytest.fixture
def export(bench):
    (bench.folder / "export").mkdir()
    return bench.folder / "export"


@pytest.fixture
def mount(bench, export):
    with mounted(bench.folder / "the mount", "bindfs", export) as point:
        yield point


@pytest.fixture
def server(binary, export, mount):
    """The settings for a run against a peer."""
    with two_hosts(binary) as network:
        network.start_peer(data_dir=export)
        yield {"nfs_dir": mount, **network.remote()}


@recording
def cold_warm_and_on_the_server(bench, server):
    """The server evicts for cold, and caches for warm."""
    result = bench.run("remote_read", [COLD, WARM, ON_SERVER], rounds=3, **server)
    assert {(row.status, row.rounds) for row in result.rows()} == {("ok", 3)}
    assert {s["server_cached_bytes"] for s in result.samples(server_cache="cold")} == {0}
    assert {s["server_cached_bytes"] for s in result.samples(server_cache="warm")} == {SIZE}
    return result


def test_the_penalty_is_the_cold_remote_time_less_the_servers_own():
    result = cold_warm_and_on_the_server.replay()
    result.records = [record for record in result.records if record.get("round", 1) == 1]
    remote = result.row("file.read", where="remote", server_cache="cold").value
    local = result.row("file.read", where="server").value
    assert result.row("file.penalty", order="random").value == pytest.approx(remote - local)


def test_the_client_the_server_and_fio_read_blocks_of_the_size_asked_for(bench, server):
    large = [
        each | {"block": 65536, "ms": 5} for each in (COLD, ON_SERVER, {"tool": "fio", **COLD})
    ]
    result = bench.run("remote_read", large, **server)
    assert {(s["block_bytes"], s["wrong_blocks"]) for s in result.samples()} == {(65536, 0)}
    assert result.verdicts("server_device_bytes") == {"pass"}
    for (job,) in fio_jobs(result):
        assert job["read"]["io_bytes"] == 65536 * job["read"]["total_ios"] > 0


def test_no_cold_random_read_brings_in_the_block_of_another(bench, server, export):
    size = 4 * MIB
    (sample,) = bench.run(
        "remote_read", [ON_SERVER | {"size": size, "ms": 60_000}], **server
    ).samples()
    assert sample["walked_count"] == size // mmap.PAGESIZE // 3
    assert sample["block_bytes"] == mmap.PAGESIZE
    cached = int(subprocess.check_output(["fincore", "-bno", "RES", file_in(export, size)]))
    assert cached == sample["walked_count"] * mmap.PAGESIZE


def test_fio_reads_each_cold_block_once_too(bench, server):
    result = bench.run(
        "remote_read", with_fio(COLD | {"size": 4 * MIB, "ms": 60_000})[1:], **server
    )
    ((job,),) = fio_jobs(result)
    assert job["read"]["total_ios"] == result.samples()[0]["walked_count"]


def test_fio_still_has_cold_blocks_left_after_its_warm_up(bench, server):
    result = bench.run("remote_read", with_fio(COLD | {"size": 64 * MIB})[1:], **server)
    ((job,),) = fio_jobs(result)
    assert job["job options"]["ramp_time"]
    assert job["read"]["total_ios"] > 0


def test_a_server_on_zfs_cannot_be_cold(bench, binary, export, mount):
    table = bench.folder / "mountstats"
    table.write_text("device tank mounted on / with fstype zfs\n")
    # The peer serves each client in a process of its own, so /proc/self itself is replaced.
    script = 'mount -t tmpfs none /proc && mkdir /proc/self && cp "$0" /proc/self && exec "$@"'
    with two_hosts(binary) as network:
        command = network.peer_command(data_dir=export)
        assert network.start(network.server, "sh", "-c", script, table, *command).stdout.readline()
        result = bench.run("remote_read", [COLD, WARM], nfs_dir=mount, **network.remote())
    cold, warm = (result.row("file.read", server_cache=each) for each in ("cold", "warm"))
    assert (cold.status, warm.status) == ("skipped", "ok")
    assert "on zfs" in cold.note


def test_a_file_that_the_server_cannot_evict_is_not_cold(bench, server, export):
    bench.run("remote_read", [WARM], **server)
    with pinned_in_cache(file_in(export, SIZE)):
        rows = bench.run("remote_read", [COLD, ON_SERVER], **server).rows()
    assert [row.status for row in rows] == ["suspect"] * 3
    assert all("could not be evicted" in row.note for row in rows)


def test_a_sparse_file_on_the_server_is_named(bench, server, export):
    plant(file_in(export, SIZE), SIZE, "sparse")
    rows = bench.run("remote_read", [COLD, WARM, ON_SERVER], **server).rows()
    assert all(row.status == "suspect" and "sparse" in row.note for row in rows)


@pytest.mark.parametrize(
    ("series", "counts", "against"),
    [
        (COLD, {"server_device_bytes": 0}, "server_device_bytes"),
        (WARM, {"server_cached_bytes": SIZE // 2}, "server_cached_bytes"),
        (WARM, {"read_requests": 0}, "read_requests"),
        (WARM, {"voluntary_switches": 0, "involuntary_switches": 0}, "context_switches"),
    ],
)
def test_a_counter_that_falls_short_makes_the_row_suspect(series, counts, against):
    result = cold_warm_and_on_the_server.replay()
    for sample in result.samples(**series):
        sample.update(counts)
    which = {key: series[key] for key in ("where", "server_cache")}
    assert result.check("file.read", against, **which).verdict == "fail"
    assert result.row("file.read", **which).status == "suspect"


@recording
def cold_beside_fio(bench, server):
    return bench.run("remote_read", with_fio(COLD), **server)


@pytest.mark.parametrize(("factor", "status"), [(1.05, "ok"), (2, "suspect")])
def test_the_row_stands_or_falls_by_the_figure_of_fio(factor, status):
    result = cold_beside_fio.replay()
    make_fio_report(result, factor)
    assert result.row("file.read").status == status


def test_a_server_whose_folder_is_in_memory_cannot_be_cold(bench, binary, export):
    with tmpfs(export), two_hosts(binary) as network:
        network.start_peer(data_dir=export)
        result = bench.run("remote_read", [COLD], nfs_dir=export, **network.remote())
    assert result.row("file.read").status == "skipped"
    assert "on the server, the data folder is on tmpfs" in result.row("file.read").note


def test_a_server_disk_that_keeps_no_counts_does_not_make_the_row_suspect(
    bench, binary, export, mount
):
    zeros, device = bench.folder / "stat", export.stat().st_dev
    zeros.write_text("0 0 0 0\n")
    counts = f"/sys/dev/block/{os.major(device)}:{os.minor(device)}/stat"
    # `ip netns exec` gives the peer a /sys of its own.
    script = 'mount --bind "$0" "$1" && shift && exec "$@"'
    with two_hosts(binary) as network:
        command = network.peer_command(data_dir=export)
        peer = network.start(network.server, "sh", "-c", script, zeros, counts, *command)
        if not peer.stdout.readline():
            pytest.skip("needs a folder on one block device")
        result = bench.run("remote_read", [COLD], nfs_dir=mount, **network.remote())
    assert result.row("file.read").status == "ok"
    assert result.check("file.read", "server_device_bytes").verdict == "pass"


def test_a_mount_that_the_user_names_is_measured_warm_with_no_peer(bench, mount):
    result = bench.run("remote_read", [COLD, WARM, ON_SERVER], remote_dir=mount)
    warm = result.row("file.read", server_cache="warm")
    assert warm.status == "ok"
    assert "over fuse" in warm.note
    others = [row for row in result.rows() if row.params != warm.params]
    assert [row.status for row in others] == ["skipped"] * 3
    assert all("cannot be made to empty its cache" in row.note for row in others)


def test_a_local_folder_named_as_remote_is_suspect(bench, export):
    row = bench.run("remote_read", [WARM], remote_dir=export).row("file.read")
    assert row.status == "suspect"
    assert "not a network file system" in row.note


@pytest.mark.parametrize(
    ("settings", "note"),
    [({}, "add a server to the inventory"), ({"nfs_problem": "no nfsd here"}, "no nfsd here")],
)
def test_with_no_mount_every_row_is_skipped_with_the_reason(bench, settings, note):
    rows = bench.run("remote_read", "smoke", **settings).rows()
    assert sum(row.headline for row in rows) == 3
    assert all(row.status == "skipped" and note in row.note for row in rows)
