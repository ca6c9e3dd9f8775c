import pytest

from tests.support.recording import recording
from tests.support.storage import MIB, disk_bench, without_tools  # noqa: F401

READS = {"order": "random", "size": 16 * MIB, "ms": 20}


@recording
def random_reads(bench):
    return bench.run("file_read", [READS])


@pytest.mark.parametrize(
    ("filesystem", "note"), [("zfs", "cache of its own"), ("nfs4", "not a local disk")]
)
def test_a_file_system_whose_counts_prove_nothing_is_suspect(filesystem, note):
    result = random_reads.replay()
    result.samples()[0]["filesystem"] = filesystem
    assert result.row("file.read").status == "suspect"
    assert note in result.row("file.read").note


@pytest.mark.parametrize(("factor", "note"), [(0.5, "a cache took part"), (1.5, "metadata")])
def test_too_many_bytes_from_the_disk_are_not_blamed_on_a_cache(factor, note):
    result = random_reads.replay()
    result.samples()[0]["device_read_bytes"] *= factor
    assert result.row("file.read").status == "suspect"
    assert note in result.row("file.read").note


def test_without_fio_the_row_stands_and_the_check_says_how_to_install_it(bench):
    series = [READS, {"tool": "fio", **READS}]
    result = bench.run("file_read", series, env=without_tools(bench.folder))
    assert result.row("file.read").status == "ok"
    assert result.check("file.read", "fio").verdict == "skipped"
    assert "install fio" in result.check("file.read", "fio").note
