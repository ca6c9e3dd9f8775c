import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from osmeter.errors import BadInput
from osmeter.report.notes.model import HARDWARE
from osmeter.report.notes.quantities import read_quantity
from osmeter.report.wording import rough

SPELLINGS = [
    *(("ns", unit, 1e3) for unit in ("us", "µs", "μs", "usec", "microseconds")),
    *(("ns", unit, factor) for unit, factor in {"ns": 1, "ms": 1e6, "s": 1e9}.items()),
    *(("B/s", unit, 125e6) for unit in ("Gbit/s", "Gbps", "Gb/s", "GbE")),
    ("B/s", "MB/s", 1e6),
    ("B/s", "MiB/s", 2**20),
    ("B", "KiB", 1024),
    ("Hz", "GHz", 1e9),
]
DIMENSIONS = ["ns", "B/s", "B", "Hz", "ratio", "T/s", "rpm", "bits", "count"]


@given(
    st.integers(1, 99_999),
    st.sampled_from(SPELLINGS),
    st.sampled_from(".,"),
    st.sampled_from(["", " ", "  ", "\u00a0", "\u202f"]),
    st.sampled_from(["", "~", "about "]),
)
def test_a_figure_reads_the_same_however_it_is_typed(hundredths, spelling, mark, space, hedge):
    dimension, unit, factor = spelling
    text = f"{hedge}{hundredths // 100}{mark}{hundredths % 100:02}{space}{unit}"
    assert read_quantity(text, dimension).value == pytest.approx(hundredths / 100 * factor)


@given(st.floats(1e-2, 1e11), st.sampled_from(["ns", "B/s", "B", "Hz", "ops/s", "share"]))
def test_a_figure_copied_from_the_report_reads_back(value, unit):
    assume("," not in rough(value, unit))  # 1,010 KiB is refused: its comma may be a decimal one
    stored = {"ops/s": "Hz", "share": "ratio"}.get(unit, unit)
    assert read_quantity(rough(value, unit), stored).value == pytest.approx(value, rel=0.006)


@given(
    st.text("0123456789.,e-+ ^x×~smuMBb/", max_size=14) | st.text("1٣²½e∞ \n\x00µ名", max_size=80),
    st.sampled_from(["", " ns", " cycles", " MB/s"]),
    st.sampled_from(DIMENSIONS),
)
def test_any_text_gives_a_finite_figure_or_advice(text, unit, dimension):
    try:
        outcome = abs(read_quantity(text + unit, dimension).value) < 1e18
    except BadInput as error:
        outcome = "write" in str(error).lower()
    assert outcome


@pytest.mark.parametrize(
    ("text", "dimension", "value"),
    [
        ("1,200 cycles", "ns", 1200),
        ("1.200 cycles", "ns", 1200),
        ("1.5k cycles", "ns", 1500),
        ("1.2e3 ns", "ns", 1200),
        ("DDR4-3200", "T/s", 3.2e9),
        ("1600 MHz", "T/s", 1.6e9),
        ("7,200 RPM", "rpm", 7200),
        ("10k", "rpm", 10_000),
        ("64-bit", "bits", 64),
        ("−2 GB/s", "B/s", -2e9),
        ("0", "ns", 0),
    ],
)
def test_figures_as_data_sheets_give_them(text, dimension, value):
    assert read_quantity(text, dimension).value == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "dimension", "message"),
    [
        ("120", "ns", "has no unit"),
        ("120 MB/s", "ns", "is not a time"),
        ("1,200 ns", "ns", "may be 1200 or 1.200"),
        ("100 mb/s", "B/s", "bits or bytes"),
        ("5-10 ms", "ns", "Write a time"),
        ("1e99 ns", "ns", "not a usable number"),
    ],
)
def test_an_unclear_figure_is_refused_rather_than_guessed(text, dimension, message):
    with pytest.raises(BadInput, match=message):
        read_quantity(text, dimension)


def test_the_template_s_own_examples_are_valid():
    fields = [field for field in HARDWARE.values() if field.dimension != "text"]
    assert all(read_quantity(field.example, field.dimension).value > 0 for field in fields)
