import json

import pytest

from osmeter.crosscheck_tools import perf
from osmeter.crosscheck_tools.refusal import Refused
from tests.support.tool_runs import needs, output_of
from tests.support.tool_texts import PERF


@needs("perf")
@pytest.mark.parametrize("benchmark", ["syscall/basic", "sched/pipe"])
def test_a_real_run_agrees_with_its_own_rate(benchmark):
    text = output_of("perf", "bench", *benchmark.split("/"), "-l", "3000")
    if "not found for kernel" in text:
        pytest.skip("the installed perf is for another kernel")
    reading = perf.read(text)
    assert (reading.benchmark, reading.operations) == (benchmark, 3000)
    assert reading.ns_per_op == pytest.approx(1e9 / json.loads(text.split()[-2]), rel=0.01)


@needs("perf")
def test_a_real_failure_is_refused():
    with pytest.raises(Refused, match="without a time"):
        perf.read(output_of("perf", "bench", "sched", "nothing"))


def test_a_locales_marks_change_nothing():
    assert perf.read(PERF.replace(".", ",").replace("2000", "2.000")) == perf.read(PERF)
