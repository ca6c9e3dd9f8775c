import json
import shutil

import pytest

from osmeter.catalog.discovery import spec_of
from tests.support.recording import recording
from tests.support.spoiling import note_when_spoiled

OURS = {"kind": "dynamic_exec", "ms": 1}


@pytest.mark.skipif(not shutil.which("hyperfine"), reason="needs hyperfine")
@recording
def true_beside_hyperfine(bench):
    result = bench.run("dynamic_exec", [OURS, OURS | {"tool": "hyperfine", "runs": 2}], rounds=6)
    assert {sample["exit_status"] for sample in result.samples(tool="hyperfine")} == {0}
    assert result.verdicts("kernel_forks") == result.verdicts("child_faults") == {"pass"}
    return result


def with_figures(ours_ns, theirs_ns):
    result = true_beside_hyperfine.replay()
    for sample in result.samples():
        sample["ns"] = ours_ns
    for sample in result.samples(tool="hyperfine"):
        totals_s = 0.002, 0.002 + theirs_ns * sample["starts"] / 1e9
        timings = {"results": [{"command": "x", "mean": s} for s in totals_s]}
        (result.out / sample["output"]).write_text(json.dumps(timings))
    return result


@pytest.mark.parametrize(("theirs_ns", "verdict"), [(550e3, "pass"), (250e3, "fail")])
def test_hyperfine_s_figure_is_what_each_further_start_adds(theirs_ns, verdict):
    check = with_figures(500e3, theirs_ns).check("task.create", "hyperfine")
    assert (check.verdict, check.theirs) == (verdict, pytest.approx(theirs_ns))


@pytest.mark.parametrize("counter", ["kernel_forks", "child_faults"])
def test_starts_that_did_not_happen_make_the_row_suspect(counter):
    assert counter in note_when_spoiled(with_figures(500e3, 500e3), {}, **{counter: 1})


@pytest.mark.parametrize(
    ("program", "status", "words"),
    [
        ("missing", "skipped", "no program"),
        ("script", "skipped", "a script or a static program"),
        ("static", "skipped", "a script or a static program"),
        ("failing", "failed", "ended with status"),
    ],
)
def test_another_kind_of_true_gives_no_figure(bench, binary, tmp_path, program, status, words):
    (tmp_path / "script").write_text("#!/bin/sh\n")
    (tmp_path / "script").chmod(0o755)
    targets = {"static": binary, "failing": shutil.which("cmp")}
    (tmp_path / "true").symlink_to(targets.get(program, program))
    row = bench.run("dynamic_exec", [OURS], env={"PATH": str(tmp_path)}).row("task.create")
    assert (row.status, words in row.note) == (status, True)


@pytest.mark.parametrize("kind", ["process", "thread", "exec", "dynamic_exec"])
def test_each_kind_of_task_belongs_to_the_experiment_that_times_it(kind):
    owner = spec_of("task.create", {"kind": kind, "until": "reaped"}).name
    assert owner == ("dynamic_exec" if kind == "dynamic_exec" else "task")
