import pytest

from osmeter.crosscheck_tools import oslat
from osmeter.crosscheck_tools.refusal import Refused
from tests.support.tool_texts import OSLAT


def with_overflows(count):
    return OSLAT.replace("\t 0 (", f"\t {count} (").replace("\t 5 (us)", "\t 5000 (us)")


def test_the_share_is_the_same_however_the_buckets_are_numbered():
    shifted = OSLAT.replace("001", "002").replace("005", "006")
    assert oslat.read(OSLAT).share == oslat.read(shifted).share == pytest.approx(200 * 4.5e-6)


def test_one_gap_beyond_the_histogram_is_the_maximum():
    assert oslat.read(with_overflows(1)).share == pytest.approx(200 * 4.5e-6 + 5e-3, rel=1e-3)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (with_overflows(9), "longer than its histogram"),
        (OSLAT.replace("\t 200", "\t 0"), "no gap"),
        (OSLAT.replace("Core:\t 1", "Core:\t 1 2"), "several CPUs"),
        ("oslat V 2.40\nERROR: TEST(mlockall(MCL_CURRENT | MCL_FUTURE) == 0)\n", "ulimit -l"),
    ],
)
def test_a_share_that_cannot_be_known_is_refused(text, why):
    with pytest.raises(Refused, match=why):
        _ = oslat.read(text).share
