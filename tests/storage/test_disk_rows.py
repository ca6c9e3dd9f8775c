"""What holds for every experiment that reads a local disk."""

import pytest

from osmeter.build.compile import build_binary
from osmeter.catalog.plan import spec_series
from tests.support.bench import Bench
from tests.support.network import require
from tests.support.recording import known_answer, recording
from tests.support.storage import (
    MIB,
    assert_throttled,
    cloud_volume,
    disk_bench,  # noqa: F401
    file_in,
    fio_jobs,
    loop_disk,
    make_fio_report,
    plant,
    throttle,
    tmpfs,
    with_fio,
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


def on_a_throttled_disk(bench, experiment):
    with loop_disk(bench.folder, 128 * MIB) as disk, throttle(disk, reads_per_s=200) as slow:
        series = [series_of(experiment, ms=700)]
        result = bench.run(experiment, series, rounds=3, data_dir=disk, prefix=slow.prefix)
    assert_throttled(result, reads_per_s=200)
    assert result.row(metric_of(experiment)).status == "ok"
    return result


@recording
def throttled_faults(bench):
    return on_a_throttled_disk(bench, "page_fault")


@recording
def throttled_reads(bench):
    return on_a_throttled_disk(bench, "file_read")


@known_answer(throttled_faults, throttled_reads)
def test_a_disk_throttled_to_5_ms_a_read_is_found_to_take_that(result):
    row = result.row(metric_of(result.experiment))
    assert row.status == "ok"
    assert row.value == pytest.approx(5e6, rel=0.10)


def visited(experiment):
    """As briefly as `quick` visits it."""
    (ms,) = {s["ms"] for s in spec_series(experiment, "quick") if s.get("size") and "often" in s}
    return [{**series_of(experiment, ms), "often": 1}]


@pytest.mark.slow
@each_experiment
def test_brief_visits_to_a_throttled_disk_meet_its_waits(bench, experiment):
    with loop_disk(bench.folder, 256 * MIB) as disk, throttle(disk, reads_per_s=200) as slow:
        settings = {"visits": 6, "spread_ms": 6000, "data_dir": disk}
        result = bench.run(experiment, visited(experiment), prefix=slow.prefix, **settings)
    readers = CASES[experiment][1].get("readers", 1)
    assert result.row(metric_of(experiment)).value == pytest.approx(5e6 * readers, rel=0.25)


@pytest.mark.slow
@each_experiment
def test_brief_visits_use_up_the_burst_that_an_idle_volume_allows(bench, experiment):
    series, throttled_ns = visited(experiment), 1e6 * CASES[experiment][1].get("readers", 1)
    with loop_disk(bench.folder, 256 * MIB) as disk:
        bench.run(experiment, series, visits=1, data_dir=disk)
        (disk / "osmeter-note-sustained-read-ns").unlink()
    with cloud_volume(bench.folder, reads_per_s=1000) as disk:
        visits = bench.run(experiment, series, visits=4, spread_ms=6000, data_dir=disk)
        unwary = bench.run(experiment, series, rounds=3, spread_ms=9000, data_dir=disk)
        of_ab = bench.run(experiment, series, is_visit=1, spread_ms=3000, data_dir=disk)
    for row in (visits.row(metric_of(experiment)), of_ab.row(metric_of(experiment))):
        assert (row.status, row.value) == ("ok", pytest.approx(throttled_ns, rel=0.25))
    assert min(s["elapsed_ns"] / s["count"] for s in unwary.samples()) < 0.75 * throttled_ns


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


@recording
def faults_beside_fio(bench):
    return bench.run("page_fault", with_fio(series_of("page_fault", ms=50)))


@recording
def reads_beside_fio(bench):
    return bench.run("file_read", with_fio(series_of("file_read", ms=50)))


@recording
def readers_beside_fio(bench):
    """fio reads our files, though their folder has an awkward name."""
    folder = bench.folder / "a:b $pagesize ${HOME} ü"
    folder.mkdir()
    result = bench.run("contention", with_fio(series_of("contention", ms=50)), data_dir=folder)
    (jobs,) = fio_jobs(result)
    assert [job["read"]["total_ios"] > 0 for job in jobs] == [True, True]
    assert set(folder.iterdir()) == {file_in(folder, SIZE, 0), file_in(folder, SIZE, 1)}
    return result


@pytest.mark.parametrize("run", [faults_beside_fio, reads_beside_fio, readers_beside_fio])
@pytest.mark.parametrize(
    ("factor", "verdict", "status"), [(1.05, "pass", "ok"), (2, "fail", "suspect")]
)
def test_the_row_stands_or_falls_by_the_figure_of_fio(run, factor, verdict, status):
    result = run.replay()
    make_fio_report(result, factor)
    assert result.check(metric_of(result.experiment), "fio").verdict == verdict
    assert {row.status for row in result.rows()} == {status}


@each_experiment
def test_it_runs_on_aarch64(bench, experiment):
    require("qemu-aarch64")
    emulated = Bench(build_binary("aarch64").path, bench.folder, "qemu-aarch64")
    result = emulated.run(experiment, [series_of(experiment)])
    assert result.check(metric_of(experiment), "wrong_blocks").verdict == "pass"
    if experiment != "page_fault":  # the emulator ignores the request for no readahead
        assert result.row(metric_of(experiment)).status == "ok"
