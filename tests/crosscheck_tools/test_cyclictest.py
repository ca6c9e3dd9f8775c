import os

import pytest

from osmeter.crosscheck_tools import cyclictest
from osmeter.crosscheck_tools.refusal import Refused
from tests.support.tool_runs import needs, output_of
from tests.support.tool_texts import CYCLICTEST


def test_the_median_is_of_the_listed_sleeps():
    assert cyclictest.read(CYCLICTEST).median_ns == 5000
    with pytest.raises(Refused, match="--verbose"):
        _ = cyclictest.read(CYCLICTEST.splitlines(keepends=True)[-1]).median_ns


@needs("cyclictest")
@pytest.mark.skipif(os.geteuid() != 0, reason="cyclictest needs root")
@pytest.mark.parametrize(("options", "unit_ns"), [([], 1000), (["--nsecs"], 1)])
def test_the_unit_of_a_real_run_is_found(options, unit_ns):
    text = output_of("cyclictest", "--default-system", "--quiet", "--loops=3", *options)
    if "Unable to change scheduling policy" in text:
        pytest.skip("cyclictest needs the right to real-time priority")
    assert cyclictest.read(text).threads[0][1] == int(text.rpartition(":")[2]) * unit_ns


def test_a_summary_whose_spaces_were_squeezed_is_refused():
    with pytest.raises(Refused, match="unit"):
        cyclictest.read(CYCLICTEST.replace("Act:    4000", "Act: 54000"))
