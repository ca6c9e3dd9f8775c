import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from osmeter.bundle.machine import Machine, Memory
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import fit_series
from osmeter.report.labels import Labels
from tests.support.bench import plain_machine
from tests.support.network import wait_until
from tests.support.recording import known_answer, recording
from tests.support.storage import (
    CGROUPS,
    MIB,
    as_nobody,
    disk_bench,  # noqa: F401
    file_in,
    loop_disk,
    memory_cgroup,
    pinned_in_cache,
    plant,
    throttle,
    tmpfs,
)

LIMITED = {"scope": "limit", "limit": 40 * MIB, "ms": 20}
(FULL,) = fit_series("file_cache", "full", plain_machine())
WHOLE = {**FULL, "ms": 20}
HOG = {**WHOLE, "window": 48 * MIB}


@pytest.fixture
def container():
    with memory_cgroup(150 * MIB) as group:
        yield group


def size_row(result):
    return result.row("file.cache.size", check=None, beside=None)


def known_row(result):
    return result.row("file.cache.size", check="known-answer")


def holders(container):
    """The processes in it that hold a memory hog."""
    folders = (Path("/proc", n) for n in (container.folder / "cgroup.procs").read_text().split())
    return [f for f in folders if b"\0hog\0" in read_or_nothing(f / "cmdline")]


def read_or_nothing(path):
    with suppress(OSError):
        return path.read_bytes()
    return b""


@contextmanager
def endless_hog(bench, container):
    command = [bench.binary, "run", "file_cache", "scope=whole", f"window={48 * MIB}", "ms=20"]
    command += ["--rounds", "1000", "--set", f"data_dir={bench.folder / 'data'}"]
    with subprocess.Popen([*container.prefix, *command], stdout=subprocess.PIPE) as process:
        try:
            next(line for line in process.stdout if b'"sample"' in line)
            yield process
        finally:
            process.kill()


def our_cgroups(container):
    """Under v1 the limit is made inside the container, and under v2 beside it."""
    return [*container.children(), *CGROUPS.glob("osmeter-[0-9]*")]


def assert_the_cache_filled(result, size_bytes, tolerance=0.10):
    """By the kernel's count. The timing, which gives the figure, takes a delayed hit for a miss."""
    held = (s["cached_bytes"] + s.get("hog_resident_bytes", 0) for s in result.samples())
    assert (1 - tolerance) * size_bytes <= max(held) <= size_bytes


@recording
def named_limit(bench, container):
    result = bench.run(
        "file_cache", [WHOLE], rounds=3, cache_limit=70 * MIB, prefix=container.prefix
    )
    assert_the_cache_filled(result, 70 * MIB)
    assert (known_row(result).rounds, known_row(result).params["limit"]) == (3, 70 * MIB)
    assert not our_cgroups(container)
    return result


@known_answer(named_limit)
def test_the_limit_that_the_user_names_is_found_from_timing(result):
    row = known_row(result)
    assert (row.status, row.headline) == ("ok", False)
    assert "osmeter_cache_limit is set" in size_row(result).note
    assert row.value == pytest.approx(70 * MIB, rel=0.10)
    assert "under a memory limit of 70 MiB" in row.note
    repeated = [r.params["size"] for r in result.rows("file.cache.read") if r.rounds == 3]
    assert len(repeated) == 2
    assert repeated[0] < row.value < repeated[1]


@recording
def own_limit(bench, container):
    result = bench.run("file_cache", [LIMITED], prefix=container.prefix)
    left_in_the_cache = ["fincore", "-bno", "RES", file_in(bench.folder / "data", 60 * MIB)]
    assert int(subprocess.check_output(left_in_the_cache)) == 0
    return result


def test_a_limit_of_the_runs_own_never_gives_the_headline():
    result = own_limit.replay()
    (headline,) = (row for row in result.rows() if row.headline)
    assert (headline.status, headline.value) == ("skipped", None)
    assert "--profile full --only file_cache" in headline.note
    label = Labels(specs()).label(known_row(result))
    assert label == "Size found by the known-answer check, within 40 MiB"
    assert all(r.params["check"] == "known-answer" for r in result.rows() if r.value)


@recording
def beside_a_hog(bench):
    with memory_cgroup(400 * MIB) as container:
        result = bench.run("file_cache", [HOG], rounds=2, prefix=container.prefix)
        assert not holders(container)
    assert_the_cache_filled(result, 400 * MIB, tolerance=0.03)
    assert [p.stat().st_size for p in bench.folder.glob("data/osmeter-blocks-*")] == [96 * MIB]
    return result


@known_answer(beside_a_hog)
def test_a_hog_is_added_back(result):
    row = size_row(result)
    assert (row.status, row.headline, row.rounds) == ("ok", True, 2)
    assert row.value == pytest.approx(400 * MIB, rel=0.03)
    assert result.row("file.cache.size", beside="hog").value < 64 * MIB


def test_a_hog_that_was_swapped_out_makes_the_size_suspect():
    result = beside_a_hog.replay()
    row = size_row(result)
    for sample in result.samples():
        sample["hog_resident_bytes"] -= 100 * MIB
    assert size_row(result).value == pytest.approx(row.value - 100 * MIB)
    assert size_row(result).status == "suspect"
    assert "swapped out" in size_row(result).note


def test_the_hog_is_the_first_to_be_killed_and_dies_with_the_run(bench, container):
    with endless_hog(bench, container):
        (holder,) = holders(container)
        assert (holder / "oom_score_adj").read_text() == "1000\n"
        assert not re.search(r"VmLck:\s+0 kB", (holder / "status").read_text())
    wait_until(lambda: not holders(container))


def test_the_hog_lets_go_when_another_program_needs_the_memory(bench, container):
    # Under the window, so that the OOM killer has no part in it.
    hog = [sys.executable, "-S", "-c", f"held = b'x' * {30 * MIB}; input()"]
    with (
        endless_hog(bench, container) as run,
        subprocess.Popen([*container.prefix, *hog], stdin=subprocess.PIPE) as other,
    ):
        assert b"other programs needed it" in run.stdout.read()
        other.communicate(b"\n")
    assert other.returncode == 0


@pytest.mark.parametrize(
    ("series", "prefix", "reason"),
    [
        ({"fill_s": 0}, [], "more than the 0 s allowed"),
        ({}, ["prlimit", f"--as={200 * MIB}"], "the kernel refuses"),
    ],
)
def test_a_hog_that_cannot_be_had_gives_the_reason(bench, series, prefix, reason):
    with memory_cgroup(400 * MIB) as container:
        result = bench.run("file_cache", [HOG | series], prefix=[*container.prefix, *prefix])
    assert size_row(result).status == "skipped"
    assert reason in size_row(result).note


def test_no_pass_begins_that_would_end_after_the_time_allowed(bench, container):
    series = [HOG | {"total_s": 0}]
    first, second = (bench.run("file_cache", series, prefix=container.prefix) for _ in range(2))
    assert size_row(first).value
    assert not second.samples()
    assert "used up" in size_row(second).note


@pytest.mark.parametrize(("memory_gib", "window_gib"), [(1, 2), (256, 2), (512, 5), (4096, 6)])
def test_the_window_grows_with_the_memory_but_its_file_stays_within_16_gib(memory_gib, window_gib):
    machine = Machine(host="", memory=Memory(total_bytes=memory_gib << 30))
    (series,) = fit_series("file_cache", "full", machine)
    assert series["window"] == window_gib << 30
    assert 2 * series["window"] * 1.25 < 16 << 30


@recording
def first_pass(bench, container):
    result = bench.run("file_cache", [WHOLE], rounds=2, prefix=container.prefix)
    assert_the_cache_filled(result, 150 * MIB)
    return result


@recording
def second_pass(bench, container):
    """It does not search again."""
    bench.run("file_cache", [WHOLE], prefix=container.prefix)
    result = bench.run("file_cache", [WHOLE], rounds=2, prefix=container.prefix)
    assert [sample["stage"] for sample in result.samples()] == ["below", "above"] * 2
    return result


@known_answer(first_pass, second_pass)
def test_full_finds_a_containers_limit(result):
    assert size_row(result).status == "ok"
    assert size_row(result).value == pytest.approx(150 * MIB, rel=0.10)
    assert "container or cgroup that is limited to 150 MiB" in size_row(result).note


@recording
def no_time_to_read(bench, container):
    """The knee rests on many reads even so."""
    result = bench.run("file_cache", [{**LIMITED, "ms": 0}], prefix=container.prefix)
    *_, knee, _, above = result.samples()
    assert knee["count"] > 4 * above["count"]
    return result


@known_answer(no_time_to_read)
def test_the_repeated_sizes_lie_on_either_side_of_what_the_kernel_holds(result):
    *_, knee, below, above = result.samples()
    assert below["size"] < knee["cached_bytes"] < above["size"]


@recording
def beside_another_file(bench, container):
    other = bench.folder / "other"
    fill = f"head -c {90 * MIB} /dev/urandom > $0 && sync $0 && cat $0 $0 $0 > /dev/null"
    subprocess.run([*container.prefix, "sh", "-c", fill, other], check=True)
    result = bench.run("file_cache", [WHOLE], prefix=container.prefix)
    assert_the_cache_filled(result, 150 * MIB)
    return result


@known_answer(beside_another_file)
def test_another_file_in_use_does_not_hide_part_of_the_cache(result):
    assert size_row(result).value == pytest.approx(150 * MIB, rel=0.10)


def test_a_disk_too_small_for_the_whole_cache_is_measured_under_a_limit(bench, container):
    with loop_disk(bench.folder, 200 * MIB) as disk:
        series = [{**WHOLE, "limit": 40 * MIB}]
        result = bench.run("file_cache", series, rounds=2, data_dir=disk, prefix=container.prefix)
    assert "under a memory limit of 40 MiB" in known_row(result).note
    assert size_row(result).status == "skipped"
    assert "too little space" in size_row(result).note


def test_a_disk_too_slow_for_the_time_bound_is_measured_under_a_limit(bench, container):
    series = [{**WHOLE, "limit": 32 * MIB, "write_s": 2}]
    with (
        loop_disk(bench.folder, 400 * MIB) as disk,
        throttle(disk, written_bytes_per_s=40 * MIB) as slow,
    ):
        if not (container.folder / "memory.limit_in_bytes").exists():
            pytest.skip("needs cgroup v1, where a process can be in two cgroups")
        prefix = [*container.prefix, *slow.prefix]
        result = bench.run("file_cache", series, data_dir=disk, prefix=prefix)
        assert not list(disk.glob("*.partial"))
    assert "under a memory limit of 32 MiB" in known_row(result).note
    assert "the disk is too slow" in size_row(result).note


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_the_cgroup_is_removed_when_the_run_is_killed(bench, container, ending):
    command = [bench.binary, "run", "file_cache", f"limit={40 * MIB}", "--rounds", "1000"]
    command += ["--set", f"data_dir={bench.folder / 'data'}"]
    with subprocess.Popen([*container.prefix, *command], stdout=subprocess.PIPE) as process:
        next(line for line in process.stdout if b'"sample"' in line)
        assert our_cgroups(container)
        process.send_signal(ending)
    wait_until(lambda: not our_cgroups(container))


def test_a_user_who_cannot_set_a_limit_is_told_what_would_work(bench):
    unprivileged, prefix = as_nobody(bench)
    row = known_row(unprivileged.run("file_cache", [LIMITED], prefix=prefix))
    assert (row.status, row.value) == ("skipped", None)
    assert "sudo" in row.note
    assert "--profile full --only file_cache" in row.note


@recording
def delegated_cgroup(bench, container):
    if not (container.folder / "memory.limit_in_bytes").exists():
        pytest.skip("needs cgroup v1, where owning the folder is all that delegation takes")
    unprivileged, prefix = as_nobody(bench)
    os.chown(container.folder, 65534, 65534)
    result = unprivileged.run("file_cache", [LIMITED], prefix=[*container.prefix, *prefix])
    assert_the_cache_filled(result, 40 * MIB)
    return result


@known_answer(delegated_cgroup)
def test_a_user_with_a_delegated_cgroup_is_measured(result):
    assert known_row(result).value == pytest.approx(40 * MIB, rel=0.10)


def test_a_limit_given_in_megabytes_is_refused(bench):
    row = known_row(bench.run("file_cache", [LIMITED], cache_limit=512))
    assert row.status == "skipped"
    assert "is in bytes" in row.note


def test_tmpfs_gives_no_figure(bench):
    with tmpfs(bench.folder / "memory") as memory:
        (row,) = bench.run("file_cache", [WHOLE], data_dir=memory).rows()
    assert row.status == "skipped"
    assert "is on tmpfs" in row.note


@pytest.mark.parametrize("kind", ["sparse", "preallocated"])
def test_a_file_without_data_gives_no_good_row(bench, container, kind):
    plant(file_in(bench.folder / "data", 60 * MIB), 60 * MIB, kind)
    rows = bench.run("file_cache", [LIMITED], prefix=container.prefix).rows()
    assert len(rows) > 1
    assert all(row.status != "ok" and kind in row.note for row in rows if not row.headline)


@pytest.mark.parametrize(
    ("stage", "counter", "value", "against"),
    [
        ("above", "device_read_bytes", 0, "device_bytes_above_knee"),
        ("below", "device_read_bytes", MIB, "device_bytes_below_knee"),
        ("above", "cached_bytes", 20 * MIB, "cached_bytes"),
        ("above", "memory_bytes", 60 * MIB, "memory_limit"),
    ],
)
def test_counters_that_contradict_the_timing_make_the_size_suspect(stage, counter, value, against):
    result = own_limit.replay()
    unspoiled = known_row(result)
    assert unspoiled.status == "ok"
    next(s for s in result.samples() if s["stage"] == stage)[counter] = value
    assert result.check("file.cache.size", against).verdict == "fail"
    assert (known_row(result).status, known_row(result).value) == ("suspect", unspoiled.value)


@recording
def cached_elsewhere(bench, container):
    bench.run("file_cache", [LIMITED], prefix=container.prefix)
    next((bench.folder / "data").glob("osmeter-note-knee-*")).unlink()
    with pinned_in_cache(file_in(bench.folder / "data", 60 * MIB)):
        result = bench.run("file_cache", [LIMITED], prefix=container.prefix)
    assert all(sample["cached_bytes"] == sample["size"] for sample in result.samples())
    return result


@known_answer(cached_elsewhere)
def test_a_curve_without_a_knee_gives_no_size(result):
    row = known_row(result)
    assert (row.status, row.value) == ("skipped", None)
    assert "did not slow down up to 60 MiB" in row.note
