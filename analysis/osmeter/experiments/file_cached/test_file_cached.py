import subprocess

import pytest

from tests.support.network import require
from tests.support.recording import recording
from tests.support.storage import loop_disk

READ = {"op": "read", "bytes": 4096, "ms": 1}
WRITE = READ | {"op": "write"}


@recording
def reads_and_writes(bench):
    sizes = [each | {"bytes": size} for each in (READ, WRITE) for size in (1000, 2**20)]
    result = bench.run("file_cached", [READ, WRITE, *sizes])
    assert result.verdicts("right_results") == {"pass"}
    assert not list((bench.folder / "data").iterdir())
    return result


@pytest.mark.parametrize(
    ("op", "counter", "words"),
    [
        ("read", "right_results", "wrong bytes"),
        ("read", "device_read_bytes", "read from the disk"),
        ("write", "dirtied_bytes", "went on to the disk"),
    ],
)
def test_a_wrong_result_or_a_disk_that_took_part_is_suspect(op, counter, words):
    result = reads_and_writes.replay()
    assert {row.status for row in result.rows()} == {"ok"}
    (sample,) = result.samples(op=op, bytes=4096)
    sample[counter] = sample["moved_bytes"]
    row = result.row("file.cached", op=op, bytes=4096)
    assert (row.status, words in row.note) == ("suspect", True)


@pytest.mark.slow
def test_writes_to_a_disk_that_is_mounted_with_sync_are_suspect(bench, tmp_path):
    with loop_disk(tmp_path, 128 << 20) as disk:
        subprocess.run(["mount", "-o", "remount,sync", disk], check=True)
        result = bench.run("file_cached", [READ, WRITE], data_dir=disk)
    assert [row.status for row in result.rows()] == ["ok", "suspect"]


@pytest.mark.parametrize("series", [READ, WRITE])
def test_fio_is_run_and_read(bench, series):
    require("fio")
    result = bench.run("file_cached", [series, series | {"tool": "fio", "ms": 5}])
    check = result.check("file.cached", "fio")
    assert check.theirs > 0, check.note
