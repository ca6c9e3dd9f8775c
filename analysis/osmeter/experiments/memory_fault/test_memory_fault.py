import sys

import pytest

from osmeter.catalog.discovery import spec_of
from tests.support.recording import recording
from tests.support.spoiling import note_when_spoiled

# PR_SET_THP_DISABLE, which a program's children inherit.
NO_HUGE_PAGES = """
import ctypes, os, sys
assert ctypes.CDLL(None).prctl(*map(ctypes.c_ulong, (41, 1, 0, 0, 0))) == 0
os.execv(sys.argv[1], sys.argv[1:])
"""


@recording
def each_touch_is_one_fault(bench):
    result = bench.run("memory_fault")
    assert [result.row("page_fault", kind=kind).status for kind in ("cached", "cow")] == ["ok"] * 2
    return result


@pytest.mark.parametrize(
    ("kind", "spoiled", "words"),
    [
        ("cached", {"minor_faults": 16}, "one fault each"),
        ("cached", {"major_faults": 1}, "from the disk"),
        ("cached", {"proved_pages": 0}, "the file's bytes"),
        ("cow", {"proved_pages": 0}, "not copied"),
        ("huge", {"proved_pages": 1}, "got base pages"),
        ("huge", {"huge_faults": 1}, "fewer huge faults"),
    ],
)
def test_faults_of_another_kind_make_the_row_suspect(kind, spoiled, words):
    assert words in note_when_spoiled(each_touch_is_one_fault.replay(), {"kind": kind}, **spoiled)


def test_without_huge_pages_their_row_is_skipped(bench):
    prefix = [sys.executable, "-c", NO_HUGE_PAGES]
    row = bench.run("memory_fault", [{"kind": "huge", "ms": 1}], prefix=prefix).row("page_fault")
    assert (row.status, "no huge pages" in row.note) == ("skipped", True)


def test_each_kind_of_fault_belongs_to_the_experiment_that_times_it():
    owners = [spec_of("page_fault", {"kind": k}).name for k in ("major", "minor", "cow", "huge")]
    assert owners == ["page_fault", "page_fault", "memory_fault", "memory_fault"]
