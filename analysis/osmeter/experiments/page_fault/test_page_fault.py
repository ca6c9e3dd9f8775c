import mmap

import pytest

from tests.support.recording import known_answer, recording
from tests.support.storage import MIB, disk_bench, file_in, fio_jobs, pinned_in_cache, with_fio  # noqa: F401

MAJOR = {"kind": "major", "size": 64 * MIB, "ms": 50}
MINOR = {"kind": "minor", "ms": 2}


@recording
def each_touch_is_one_fault_of_its_kind_though_the_file_was_cached(bench):
    bench.run("page_fault", [MAJOR])
    file_in(bench.folder / "data", MAJOR["size"]).read_bytes()
    result = bench.run("page_fault", [MAJOR, MINOR], rounds=2)
    for sample in result.samples(kind="major"):
        assert (sample["major_faults"], sample["block_bytes"]) == (sample["count"], mmap.PAGESIZE)
        # On a busy disk the reads are so few that one block of metadata passes the tolerance.
        assert sample["device_read_bytes"] >= sample["count"] * mmap.PAGESIZE
    for evidence in ("minor_faults", "wrong_blocks", "filesystem", "bound.cycles"):
        assert result.verdicts(evidence) == {"pass"}
    return result


@known_answer(each_touch_is_one_fault_of_its_kind_though_the_file_was_cached)
def test_faults_with_their_evidence_are_ok_and_give_the_cost_of_a_byte(result):
    assert {row.status for row in result.rows()} == {"ok"}
    page_bytes = result.samples(kind="major")[0]["block_bytes"]
    per_fault = result.row("page_fault", kind="major").value
    assert result.row("page_fault.per_byte").value == pytest.approx(per_fault / page_bytes)


def test_a_file_that_cannot_be_evicted_makes_the_major_fault_suspect(bench):
    bench.run("page_fault", [MAJOR])
    with pinned_in_cache(file_in(bench.folder / "data", MAJOR["size"])):
        result = bench.run("page_fault", [MAJOR])
    assert {row.status for row in result.rows()} == {"suspect"}
    assert result.check("page_fault", "major_faults").verdict == "fail"
    assert "still cached" in result.row("page_fault").note


def test_touches_that_shared_their_minor_faults_are_suspect():
    result = each_touch_is_one_fault_of_its_kind_though_the_file_was_cached.replay()
    for sample in result.samples(kind="minor"):
        sample["minor_faults"] //= 16
    assert result.row("page_fault", kind="minor").status == "suspect"


def test_minor_faults_need_no_data_folder(bench):
    result = bench.run("page_fault", [MAJOR, MINOR], data_dir="")
    assert result.row("page_fault", kind="minor").status == "ok"
    assert "data_dir" in result.row("page_fault", kind="major").note


def test_the_faults_of_fio_are_major_too(bench):
    ((job,),) = fio_jobs(bench.run("page_fault", with_fio({**MAJOR, "ms": 200})))
    assert job["majf"] >= 0.9 * job["read"]["total_ios"] > 0
