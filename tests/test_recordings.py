"""The recordings that other tests replay, and the check that keeps them true."""

import os
import re

import pytest

from tests.support.bench import ROOT
from tests.support.recording import assert_same_shape, load, recording, save


@recording
def one_loop(bench):
    return bench.run("loop", [{"opt": "O2", "ms": 1}])


@pytest.mark.parametrize(
    "change",
    [
        lambda values: values.update(new_counter=1),
        lambda values: values.pop("trips_8192_ns"),
        lambda values: values.update(trips_8192_ns="fast"),
    ],
    ids=["added", "removed", "retyped"],
)
def test_a_changed_field_is_noticed(change):
    live = one_loop.replay()
    change(live.samples()[0])
    with pytest.raises(AssertionError, match="OSMETER_RECORD=1"):
        assert_same_shape(live, one_loop.replay())


def test_other_figures_are_the_same_shape_and_do_not_reach_the_next_replay():
    live = one_loop.replay()
    live.samples()[0]["trips_8192_ns"] = 1
    assert_same_shape(live, one_loop.replay())
    assert one_loop.replay().samples()[0]["trips_8192_ns"] > 1


def test_a_tool_s_output_is_kept_without_the_machine_s_names_and_paths(tmp_path):
    result = one_loop.replay()
    result.out = tmp_path / "out"
    result.out.mkdir()
    system = os.uname()
    text = f"{ROOT}/build {tmp_path}/data {system.nodename} {system.release}"
    (result.out / "tool.txt").write_text(text)
    save(result, tmp_path / "kept.jsonl")
    kept = load(tmp_path / "kept.jsonl")
    assert (kept.out / "tool.txt").read_text() == "/osmeter/build /bench/data test 6.1.0"
    assert kept.rows() == result.rows()


def test_every_recording_has_its_maker_beside_it_and_no_private_path():
    folders = (ROOT / "tests", ROOT / "analysis")
    paths = [path for folder in folders for path in folder.rglob("recordings/*.jsonl")]
    assert paths
    for path in paths:
        sources = "".join(source.read_text() for source in path.parents[1].glob("*.py"))
        assert sources.count(f"\ndef {path.stem}(") == 1, path
        assert not re.search(r"/(home|root|tmp|Users)/", path.read_text()), path
