import json
import statistics

import pytest

from osmeter.crosscheck_tools import hyperfine
from osmeter.crosscheck_tools.refusal import Refused
from tests.support.tool_runs import needs, output_of
from tests.support.tool_texts import HYPERFINE


def run(folder, *arguments):
    export = folder / "export.json"
    printed = output_of("hyperfine", "-N", "--runs=3", f"--export-json={export}", *arguments)
    return export.read_text() + printed


@needs("hyperfine")
def test_a_real_run_is_read_in_nanoseconds(tmp_path):
    (timing,) = hyperfine.read(run(tmp_path, "sleep 0.01")).results
    assert min(timing.times_ns) >= 1e7
    assert timing.mean_ns == pytest.approx(statistics.mean(timing.times_ns))


@needs("hyperfine")
@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["false"], "non-zero exit code"),
        (["true", "false"], "non-zero exit code"),
        (["--ignore-failure", "false"], "exited with status 1"),
    ],
)
def test_a_real_failure_is_never_a_time(tmp_path, arguments, reason):
    with pytest.raises(Refused, match=reason):
        hyperfine.read(run(tmp_path, *arguments))


def test_a_time_that_the_shells_start_swamped_is_refused():
    with pytest.raises(Refused, match="-N"):
        hyperfine.read(HYPERFINE.replace("0.25", "0.0"))


def test_the_text_of_version_2_is_read():
    text = "Benchmark 1: make (12 runs)\n  Memory  3.0 MiB\n  Wall Time   7.5 ms  ±  0.1 ms\n"
    (timing,) = hyperfine.read(text + "Benchmark 2: b (1 run)\n  Wall Time   2.000 s").results[:1]
    assert (timing.command, timing.mean_ns) == ("make", 7.5e6)


def export_2(*runs, version=2, unit="second"):
    measurements = [
        {"time_wall_clock": {"value": seconds, "unit": unit}, "exit_code": code}
        for seconds, code in runs
    ]
    result = {"command": "/bin/true", "name": "nothing", "measurements": measurements}
    return json.dumps({"schema_version": version, "results": [result]}, indent=2)


def test_the_schema_of_version_2_is_read():
    (timing,) = hyperfine.read(export_2((1, 0), (2, 0), (6, 0))).results
    assert timing == hyperfine.Timing("nothing", 3e9, 2e9, [1e9, 2e9, 6e9])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (export_2((1, 0), (1, 7)), "exited with status 7"),
        (export_2(), "took 0 s"),
        (export_2((1, 0), unit="tick"), "tick"),
        (export_2((1, 0), version=3), "schema_version"),
    ],
    ids=["failure", "empty", "unit", "version"],
)
def test_what_version_2_does_not_vouch_for_is_refused(text, reason):
    with pytest.raises(Refused, match=reason):
        hyperfine.read(text)


@needs("hyperfine")
def test_a_real_runs_text_says_what_its_export_does(tmp_path):
    text = run(tmp_path, "sleep 0.01", "sleep 0.02")
    exact = hyperfine.read(text).results
    printed = hyperfine.read(text[text.index("Benchmark 1") :]).results
    assert [(t.command, t.mean_ns) for t in printed] == [
        (t.command, pytest.approx(t.mean_ns, rel=0.01)) for t in exact
    ]


@needs("hyperfine")
def test_the_text_of_an_ignored_failure_is_never_a_time():
    with pytest.raises(Refused, match="a failure was timed"):
        hyperfine.read(output_of("hyperfine", "-N", "--runs=2", "--ignore-failure", "false"))
