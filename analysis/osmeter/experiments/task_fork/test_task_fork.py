from pathlib import Path

import pytest

from tests.support.recording import recording
from tests.support.spoiling import note_when_spoiled


@recording
def each_child_has_the_pages_and_mappings(bench):
    result = bench.run("task_fork")
    assert [row.status for row in result.rows()] == ["ok"] * 2
    return result


@pytest.mark.parametrize(
    ("spoiled", "words"),
    [({"child_resident_bytes": 4096}, "all of the pages"), ({"child_mappings": 20}, "fewer")],
)
def test_a_smaller_child_makes_the_row_suspect(spoiled, words):
    result = each_child_has_the_pages_and_mappings.replay()
    assert words in note_when_spoiled(result, {"mappings": 100}, **spoiled)


def test_more_mappings_than_the_kernel_allows_are_skipped(bench):
    allowed = int(Path("/proc/sys/vm/max_map_count").read_text())
    if allowed > 100_000:
        pytest.skip("this host allows too many mappings to reach quickly")
    row = bench.run("task_fork", [{"resident": 2**20, "mappings": allowed + 1}]).row("task.fork")
    assert (row.status, "vm.max_map_count" in row.note) == ("skipped", True)
