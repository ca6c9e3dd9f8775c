import statistics

import pytest

from osmeter.readers import hyperfine
from osmeter.readers.refusal import Refused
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
