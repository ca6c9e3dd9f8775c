import pytest

from osmeter.crosscheck_tools import sockperf
from osmeter.crosscheck_tools.refusal import Refused
from tests.support.tool_texts import SOCKPERF


def test_its_latency_is_half_of_a_round_trip():
    assert sockperf.read(SOCKPERF).median_ns == 25_500
    assert sockperf.read(SOCKPERF.replace("Round trip", "Latency")).median_ns == 51_000


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("sockperf: No messages were received from the server. Is the server down?", "server down"),
        (SOCKPERF * 2, "2 runs"),
    ],
)
def test_no_run_or_several_is_refused(text, why):
    with pytest.raises(Refused, match=why):
        sockperf.read(text)
