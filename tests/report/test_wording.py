from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter.bundle.rows import SummaryRow
from osmeter.derive.stats.interval import summarise
from osmeter.report import wording
from osmeter.units import scale_for


def row_of(value, low=None, high=None, **fields):
    return SummaryRow("h", "m", {}, unit="ns", value=value, low=low, high=high, **fields)


@st.composite
def rows(draw):
    """Ten rounds, from very steady to very noisy."""
    typical, noise = 10 ** draw(st.floats(-1, 9)), 10 ** draw(st.floats(-5, 0))
    source = draw(st.randoms(use_true_random=True))
    value, low, high, mean, sd = summarise(
        [typical * source.lognormvariate(0, noise) for _ in range(10)]
    )
    return row_of(value, low, high, mean=mean, sd=sd, cycles=value * 2.9)


def number(text):
    return Decimal(text.split()[0].replace(",", ""))


def last_place(text):
    """What the last digit that is not a placeholder is worth."""
    shown = number(text)
    return 10.0 ** (shown if "." in text else shown.normalize()).as_tuple().exponent


def assert_supported(text, value, half_width):
    """Rounded correctly, and no finer than the interval, though two digits are always shown."""
    assert abs(float(number(text)) - value) <= last_place(text) * 0.5001
    assert (
        last_place(text) > half_width / 10.001
        or len(number(text).normalize().as_tuple().digits) <= 2
    )


@given(rows())
def test_a_median_has_no_more_digits_than_its_interval_supports(row):
    factor, half_width = scale_for(row.value, "ns").factor, (row.high - row.low) / 2
    assert_supported(wording.median_text(row), row.value / factor, half_width / factor)
    assert_supported(wording.median_cycles(row), row.cycles, half_width * 2.9)


@given(rows())
def test_a_mean_is_no_finer_than_the_median_and_a_deviation_never_reads_as_zero(row):
    factor = scale_for(row.value, "ns").factor
    mean, deviation = wording.spread_text(row).split(" ± ")
    assert abs(float(number(mean)) - row.mean / factor) <= last_place(mean) * 0.5001
    assert len(mean.partition(".")[2]) <= len(wording.median_text(row).split()[0].partition(".")[2])
    assert number(deviation.lstrip("<")) > 0


@given(rows(), rows())
def test_a_ratio_has_no_more_digits_than_both_intervals_leave(top, bottom):
    half_width = (top.high / bottom.low - top.low / bottom.high) / 2
    assert_supported(wording.ratio_text(top, bottom), top.value / bottom.value, half_width)


@given(st.floats(1e-4, 1e12))
def test_a_figure_with_no_interval_has_three_digits_at_most(value):
    text = wording.rough_number(value)
    assert len(number(text).normalize().as_tuple().digits) <= 3
    assert float(number(text)) == pytest.approx(value, rel=0.005)


def test_a_noisy_figure_or_ratio_is_not_rounded_to_one_digit():
    fast, slow = row_of(15.2, 13, 19), row_of(11.1, 7, 12)
    assert wording.against(fast, slow, "b") == "15 ns, 1.4 times the 11 ns of b."
    noisy = row_of(2.4, 1.3, 3.6, mean=7.4, sd=130)
    assert (wording.median_text(noisy), wording.interval_text(noisy)) == ("2.4 ns", "1.3 to 3.6")
    assert wording.spread_text(noisy) == "7.4 ± 130.0"
    assert wording.ratio_text(row_of(103, 102, 140), row_of(100, 90, 101)) == "1.03"


def test_a_quoted_figure_says_when_it_is_suspect():
    row = row_of(70.4, 69, 72, cycles=211.2, status="suspect")
    assert wording.quote(row) == "70 ns (suspect)"
    assert wording.in_cycles(row) == "70 ns (211 cycles; suspect)"


def test_two_rows_get_a_ratio_only_if_their_intervals_are_apart():
    def row(value):
        return SummaryRow("", "", {}, unit="ns", value=value, low=value - 3, high=value + 3)

    assert wording.against(row(80), row(40), "b") == "80 ns, 2.0 times the 40 ns of b."
    assert wording.against(row(80), row(78), "b").startswith("80 ns, against 78 ns for b. Their")
