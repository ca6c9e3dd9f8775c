import re

import pytest

from osmeter.crosscheck_tools import likwid
from osmeter.crosscheck_tools.refusal import Refused
from tests.support.tool_runs import needs, output_of


@needs("likwid-bench")
def test_a_real_run_agrees_with_its_own_volume_and_time():
    text = output_of("likwid-bench", "-t", "load", "-w", "N:1MB:1", "-i", "10")
    reading = likwid.read(text)
    volume_bytes, elapsed_s = (
        float(re.search(rf"^{name}.*:\s+(\S+)", text, re.MULTILINE)[1])
        for name in ("Data volume", "Time")
    )
    assert (reading.kernel, reading.threads) == ("load", 1)
    assert reading.bytes_per_s == pytest.approx(volume_bytes / elapsed_s, rel=0.01)


@needs("likwid-bench")
def test_a_real_failure_is_refused_in_likwids_words():
    with pytest.raises(Refused, match="Unknown test case"):
        likwid.read(output_of("likwid-bench", "-t", "nothing", "-w", "N:1MB:1"))


@pytest.mark.parametrize(
    ("clock_hz", "cause"), [(0, "it found no clock rate"), (2596099217, "it moved no data")]
)
def test_a_rate_of_zero_is_refused_with_its_cause(clock_hz, cause):
    lines = ["Test: load_avx", "Using 1 threads", f"CPU Clock:\t\t{clock_hz}"]
    with pytest.raises(Refused, match=cause):
        likwid.read("\n".join([*lines, "Size (Byte):\t\t4096", "MByte/s:\t\t0.00", ""]))
