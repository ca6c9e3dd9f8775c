import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter.params import format_params, parse_params
from osmeter.units import (
    format_interval,
    format_quantity,
    format_size,
    parse_duration,
    parse_size,
    scale_for,
)


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        ((1234.5678, "ns", 1200, 1270), "1.23 µs"),
        ((1234.5678, "ns", 900, 1700), "1.2 µs"),
        ((478.2, "ns", 440, 530), "480 ns"),
        ((0.3684, "ns", 0.3683, 0.3686), "0.3684 ns"),
        ((18.345e9, "B/s", None, None), "18.3 GB/s"),
        ((-0.012, "ns", -0.05, 0.03), "-0.01 ns"),
    ],
)
def test_a_figure_has_only_the_digits_that_its_interval_supports(figure, text):
    assert format_quantity(*figure) == text


@given(st.floats(0.01, 1e10), st.floats(0.01, 1), st.floats(1, 50))
def test_a_printed_interval_is_never_narrower_than_the_true_one(value, below, above):
    text = format_interval(value, "ns", value * below, value * above).replace(",", "")
    low, high = (float(end) * scale_for(value, "ns").factor for end in text.split(" to "))
    assert low <= value * below * (1 + 1e-5)
    assert high >= value * above * (1 - 1e-5)


@given(st.integers(1, 999), st.integers(0, 4))
def test_a_size_reads_back(count, power):
    assert parse_size(format_size(count * 1024**power)) == count * 1024**power


words = st.from_regex(r"[a-zA-Z][a-z0-9_.]{0,8}", fullmatch=True)


@given(st.dictionaries(words, words | st.integers(0, 2**62), max_size=5))
def test_params_read_back(params):
    assert parse_params(format_params(params)) == params


def test_params_are_sorted_and_malformed_ones_are_refused():
    assert format_params({"size": 4096, "order": "random"}) == "order=random;size=4096"
    with pytest.raises(ValueError, match="not key=value"):
        parse_params("order")


def test_a_duration_needs_its_unit():
    times = {"90s": 90, " 3 Min ": 180, "1.5m": 90, "1h30m": 5400, "2 hours 5 s": 7205}
    assert {text: parse_duration(text) for text in times} == times
    assert {parse_duration(text) for text in ("", "3", "m", "-3m", "3ms", "1e3s", "5s3m")} == {None}
