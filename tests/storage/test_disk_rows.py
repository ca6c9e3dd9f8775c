"""What holds for every experiment that reads a local disk."""

import pytest

from osmeter.build.compile import build_binary
from tests.support.bench import Bench
from tests.support.network import require
from tests.support.storage import (
    MIB,
    disk_bench,  # noqa: F401
    file_in,
    fio_jobs,
    loop_disk,
    make_fio_report,
    plant,
    throttle,
    tmpfs,
    with_fio,
    without_tools,
)

SIZE = 16 * MIB
CASES = {
    "page_fault": ("page_fault", {"kind": "major"}),
    "file_read": ("file.read", {"order": "random"}),
    "contention": ("file.contention", {"order": "random", "readers": 2, "files": "separate"}),
}
each_experiment = pytest.mark.parametrize("experiment", CASES)


def series_of(experiment, ms=20):
    return {**CASES[experiment][1], "size": SIZE, "ms": ms}


def metric_of(experiment):
    return CASES[experiment][0]


@pytest.mark.parametrize("experiment", ["page_fault", "file_read"])
def test_a_disk_throttled_to_5_ms_a_read_is_found_to_take_that(bench, experiment):
    with loop_disk(bench.folder, 128 * MIB) as disk, throttle(disk, reads_per_s=200) as slow:
        series = [series_of(experiment, ms=700)]
        result = bench.run(experiment, series, rounds=3, data_dir=disk, prefix=slow.prefix)
    row = result.row(metric_of(experiment))
    assert row.status == "ok"
    assert row.value == pytest.approx(5e6, rel=0.10)


@each_experiment
def test_tmpfs_gives_no_figure_and_is_not_filled(bench, experiment):
    with tmpfs(bench.folder / "in memory") as memory:
        rows = bench.run(experiment, [series_of(experiment)], data_dir=memory).rows()
        assert not list(memory.iterdir())
    assert {(row.status, row.value) for row in rows} == {("skipped", None)}
    assert all("is on tmpfs" in row.note for row in rows)


@each_experiment
@pytest.mark.parametrize("kind", ["sparse", "preallocated", "replaced"])
def test_another_file_in_place_of_ours_is_suspect_and_named(bench, experiment, kind):
    number = 1 if experiment == "contention" else 0
    plant(file_in(bench.folder / "data", SIZE, number), SIZE, kind)
    result = bench.run(experiment, [series_of(experiment)])
    assert {row.status for row in result.rows()} == {"suspect"}
    assert all(kind in row.note for row in result.rows())
    if kind != "replaced":
        assert result.check(metric_of(experiment), "device_read_bytes").verdict == "fail"


@pytest.mark.parametrize(
    ("filesystem", "note"), [("zfs", "cache of its own"), ("nfs4", "not a local disk")]
)
def test_a_file_system_whose_counts_prove_nothing_is_suspect(bench, filesystem, note):
    result = bench.run("file_read", [series_of("file_read")])
    result.samples()[0]["filesystem"] = filesystem
    assert result.row("file.read").status == "suspect"
    assert note in result.row("file.read").note


@pytest.mark.parametrize(("factor", "note"), [(0.5, "a cache took part"), (1.5, "metadata")])
def test_too_many_bytes_from_the_disk_are_not_blamed_on_a_cache(bench, factor, note):
    result = bench.run("file_read", [series_of("file_read")])
    result.samples()[0]["device_read_bytes"] *= factor
    assert result.row("file.read").status == "suspect"
    assert note in result.row("file.read").note


@each_experiment
@pytest.mark.parametrize(
    ("factor", "verdict", "status"), [(1.05, "pass", "ok"), (2, "fail", "suspect")]
)
def test_the_row_stands_or_falls_by_the_figure_of_fio(bench, experiment, factor, verdict, status):
    result = bench.run(experiment, with_fio(series_of(experiment, ms=50)))
    make_fio_report(result, factor)
    assert result.check(metric_of(experiment), "fio").verdict == verdict
    assert {row.status for row in result.rows()} == {status}


def test_fio_reads_our_files_in_a_folder_with_an_awkward_name(bench):
    folder = bench.folder / "a:b $pagesize ${HOME} ü"
    folder.mkdir()
    result = bench.run("contention", with_fio(series_of("contention", ms=50)), data_dir=folder)
    (jobs,) = fio_jobs(result)
    assert [job["read"]["total_ios"] > 0 for job in jobs] == [True, True]
    assert set(folder.iterdir()) == {file_in(folder, SIZE, 0), file_in(folder, SIZE, 1)}


def test_without_fio_the_row_stands_and_the_check_says_how_to_install_it(bench):
    series = series_of("file_read")
    env = without_tools(bench.folder)
    result = bench.run("file_read", [series, {"tool": "fio", **series}], env=env)
    assert result.row("file.read").status == "ok"
    assert result.check("file.read", "fio").verdict == "skipped"
    assert "install fio" in result.check("file.read", "fio").note


@each_experiment
def test_it_runs_on_aarch64(bench, experiment):
    require("qemu-aarch64")
    emulated = Bench(build_binary("aarch64").path, bench.folder, "qemu-aarch64")
    result = emulated.run(experiment, [series_of(experiment)])
    assert result.check(metric_of(experiment), "wrong_blocks").verdict == "pass"
    if experiment != "page_fault":  # the emulator ignores the request for no readahead
        assert result.row(metric_of(experiment)).status == "ok"
