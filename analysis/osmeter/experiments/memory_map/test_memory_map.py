import pytest

from tests.support.recording import recording
from tests.support.spoiling import note_when_spoiled


@recording
def pages_come_and_go_as_claimed(bench):
    result = bench.run("memory_map")
    assert [row.status for row in result.rows()] == ["ok"] * 4
    return result


@pytest.mark.parametrize(
    ("op", "spoiled", "words"),
    [
        ("reserve", {"resident_after": 4096}, "before they were touched"),
        ("map", {"resident_after": 0}, "not every page became resident"),
        ("protect", {"resident_before": 0}, "not every page was resident"),
        ("protect", {"refused_writes": 1}, "could still be written"),
        ("unmap", {"resident_before": 0}, "not every page was resident"),
        ("unmap", {"resident_after": 4096}, "stayed resident"),
    ],
)
def test_pages_that_did_not_change_make_the_row_suspect(op, spoiled, words):
    assert words in note_when_spoiled(pages_come_and_go_as_claimed.replay(), {"op": op}, **spoiled)


def test_only_mapping_has_faults_in_its_timed_part():
    result = pages_come_and_go_as_claimed.replay()
    (mapped,), (unmapped,) = result.samples(op="map"), result.samples(op="unmap")
    assert (mapped["minor_faults"], unmapped["minor_faults"]) == (16 * mapped["count"], 0)


@pytest.mark.parametrize(("size", "words"), [(6000, "whole number"), (2**50, "over half")])
def test_a_size_that_the_host_cannot_give_is_skipped(bench, size, words):
    row = bench.run("memory_map", [{"op": "map", "size": size}]).row("memory.map")
    assert (row.status, words in row.note) == ("skipped", True)
