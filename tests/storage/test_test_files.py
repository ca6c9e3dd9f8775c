"""The files that every disk experiment reads."""

import os
import subprocess
import zlib

from tests.support.network import wait_until
from tests.support.storage import (
    MIB,
    disk_bench,  # noqa: F401
    file_in,
    loop_disk,
    throttle,
)

READ = {"order": "random", "size": 4 * MIB, "ms": 1}


def test_files_are_whole_incompressible_and_unlike_each_other(bench):
    bench.run("contention", [{**READ, "readers": 2, "files": "separate"}])
    both = b"".join(file_in(bench.folder / "data", 4 * MIB, n).read_bytes() for n in (0, 1))
    assert len(both) == 8 * MIB
    assert len(zlib.compress(both, 1)) >= len(both)
    assert len({both[at : at + 4096] for at in range(0, len(both), 4096)}) == len(both) // 4096


def test_a_file_is_reused_and_nothing_else_in_the_folder_is_touched(bench):
    data = bench.folder / "data"
    (data / "thesis.tex").write_text("mine")
    bench.run("file_read", [READ])
    made = file_in(data, 4 * MIB).stat()
    bench.run("page_fault", [{"kind": "major", "size": 4 * MIB, "ms": 1}])
    found = file_in(data, 4 * MIB).stat()
    assert (found.st_ino, found.st_mtime_ns) == (made.st_ino, made.st_mtime_ns)
    assert set(data.iterdir()) == {data / "thesis.tex", file_in(data, 4 * MIB)}
    assert (data / "thesis.tex").read_text() == "mine"


def test_a_link_in_place_of_a_file_is_replaced_and_its_target_is_left_alone(bench):
    target = bench.folder / "precious"
    target.write_text("mine")
    path = file_in(bench.folder / "data", 4 * MIB)
    path.symlink_to(target)
    path.with_name(path.name + ".partial").symlink_to(target)
    assert bench.run("file_read", [READ]).row("file.read").status == "ok"
    assert target.read_text() == "mine"


def test_a_file_can_be_read_by_all_whatever_the_umask(bench):
    bench.run("file_read", [READ], prefix=["sh", "-c", 'umask 077 && exec "$@"', "-"])
    assert file_in(bench.folder / "data", 4 * MIB).stat().st_mode & 0o777 == 0o644


def test_too_little_space_skips_only_the_file_that_does_not_fit(bench):
    with loop_disk(bench.folder, 128 * MIB) as disk:
        result = bench.run("file_read", [READ, {**READ, "size": 100 * MIB}], data_dir=disk)
        assert sorted(os.listdir(disk)) == ["lost+found", file_in(disk, 4 * MIB).name]
    assert result.row("file.read", size=4 * MIB).status == "ok"
    large = result.row("file.read", size=100 * MIB)
    assert (large.status, large.value) == ("skipped", None)
    assert "too little space: 100 MiB of test data needs 189 MiB free" in large.note


def test_a_disk_too_slow_for_a_large_file_skips_it_and_does_not_hang(bench):
    series = [READ, {**READ, "size": 100 * MIB, "limit_s": 0}]
    with (
        loop_disk(bench.folder, 256 * MIB) as disk,
        throttle(disk, written_bytes_per_s=8 * MIB) as slow,
    ):
        result = bench.run("file_read", series, data_dir=disk, prefix=slow.prefix, deadline_s=11)
    small, large = result.rows()
    assert (result.status, small.status, large.status) == (0, "ok", "skipped")
    assert "the disk is too slow" in large.note
    assert "3 s are allowed" in large.note  # under the half of the deadline that counts as a hang


def test_an_interrupted_write_leaves_no_file_under_the_real_name(bench):
    with loop_disk(bench.folder, 256 * MIB) as disk:
        path = file_in(disk, 32 * MIB)
        partial = path.with_name(path.name + ".partial")
        command = [bench.binary, "run", "file_read", f"size={32 * MIB}"]
        with throttle(disk, written_bytes_per_s=8 * MIB) as slow:
            process = subprocess.Popen(
                [*slow.prefix, *command, "--set", f"data_dir={disk}"], stdout=subprocess.DEVNULL
            )
            wait_until(partial.exists)
            process.kill()
            process.wait()
        assert not path.exists()
        result = bench.run("file_read", [{**READ, "size": 32 * MIB}], data_dir=disk)
        assert result.row("file.read").status == "ok"
        assert not partial.exists()


def test_a_size_that_is_not_whole_mebibytes_is_bad_usage(bench):
    command = [bench.binary, "run", "file_read", "size=5000000"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "whole number of MiB" in done.stderr
