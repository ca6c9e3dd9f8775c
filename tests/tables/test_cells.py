"""Figures, units and decimal marks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter.errors import BadInput
from osmeter.tables.numerals import Convention
from osmeter.tables.unit_names import parse_clock
from tests.support.table_files import read_text, reasons, values


def read_cell(folder, cell, name="fork", header="Measured", **options):
    return read_text(folder, f"Operation\t{header}\n{name}\t{cell}\n", **options)


@pytest.mark.parametrize(
    "cell",
    [
        *("35us", "35 µs", "35 μs", "35 usec", "35 microseconds", "35 USEC", "35 mu s", ".035 ms"),
        *("0,035 ms", "35 000 ns", "35'000 ns", "35,000.0 ns", "35.000,0 ns", "3.5E+04 ns"),
        *("3,5e-5 s", "3.5 × 10⁴ ns", "3.5*10^4 ns", "~35 us", "≈ 35 us", "about 35 us", "35 us*"),
        *("35 us¹", "35 us/call", "35 us per op", "35 us (1000 runs)", "35 us (avg)", "35.0(4) us"),
        *("70000 cycles (35 us)", "35 us / 70000 cycles", "\uff13\uff15 us", "35\u00a0us"),
    ],
)
def test_each_spelling_of_a_time_reads_the_same(tmp_path, cell):
    assert values(read_cell(tmp_path, cell)) == [35_000]


@pytest.mark.parametrize(
    "cell",
    ["35 ± 7 us", "35us +/- 7us", "(35+-7) us", "35 us ± 7000 ns", "35 us ± 20%", "35 us (sd 7)"],
)
def test_a_spread_is_kept_apart_from_its_figure(tmp_path, cell):
    (row,) = read_cell(tmp_path, cell).rows
    assert (row.value, row.spread) == (35_000, 7000)


@pytest.mark.parametrize(
    ("unit", "bytes_per_s"),
    [
        *[(unit, 8e6) for unit in ("MB/s", "MBps", "MB/sec", "MBytes/sec", "megabytes per second")],
        *[(unit, 1e6) for unit in ("Mb/s", "Mbps", "mbps", "Mbit/s", "Mbits/sec")],
        ("MiB/s", 8 * 2**20),
        ("Gbps", 1e9),
        ("KB/s", 8000),
    ],
)
def test_bits_bytes_and_binary_prefixes_are_told_apart(tmp_path, unit, bytes_per_s):
    name = "Loopback bandwidth"
    assert values(read_cell(tmp_path, f"8 {unit}", name)) == [bytes_per_s]
    assert values(read_cell(tmp_path, "8", name, f"Measured ({unit})")) == [bytes_per_s]
    assert values(read_cell(tmp_path, "8", f"{name} in {unit}")) == [bytes_per_s]


@pytest.mark.parametrize(
    ("cell", "why"),
    [
        ("1-2ns", "is a range"),
        ("1 us to 2 us", "is a range"),
        ("<1", "is a bound"),
        ("≥ 5 us", "is a bound"),
        ("12 ns / 15 ns", "more than one figure"),
        ("12 (15)", "more than one figure"),
        ("12 ns for one, 15 ns for two", "more than one figure"),
        ("-", "is not a figure"),
        ("#DIV/0!", "is not a figure"),
        ("0.39m", "'m' in '0.39m' is not a unit"),
        ("3 5", "more than one figure"),
        ("1.2.3", "not a well-formed number"),
        ("01.05.2024", "is a date"),
        ("-4", "cannot be a measured figure"),
        ("0", "cannot be a measured figure"),
        ("300 cycles", "--clock"),
        ("5 GB/s", "it is a rate"),
    ],
)
def test_a_cell_without_one_clear_figure_is_listed_with_why(tmp_path, cell, why):
    reading = read_cell(tmp_path, cell, header="Measured (ns)")
    assert reading.rows == []
    assert why in reasons(reading)[0]


@pytest.mark.parametrize(
    ("name", "header", "cell"),
    [
        ("Random read", "Measured (ms/MB)", "4"),
        ("Random read", "Measured (ns per byte)", "4"),
        ("Random read", "Measured", "4 ms/MB"),
        ("Random read (per 64 KB block)", "Measured", "4 ms"),
        ("fork", "Measured (ms per 100 calls)", "4"),
    ],
)
def test_a_time_per_another_amount_is_not_that_of_an_operation(tmp_path, name, header, cell):
    assert "it is a time per" in reasons(read_cell(tmp_path, cell, name, header))[0]


def test_a_time_may_be_per_block_of_our_size(tmp_path):
    assert values(read_cell(tmp_path, "4", "Random read", "Measured (us/4KB)")) == [4000]


def test_a_rate_whose_case_was_lost_is_not_guessed(tmp_path):
    assert "bits or bytes" in reasons(read_cell(tmp_path, "9 gb/s", "read bandwidth"))[0]


@pytest.mark.parametrize("header", ["Measured", "Measured (thousands of cycles)"])
def test_a_figure_needs_a_plain_unit(tmp_path, header):
    assert "no unit" in reasons(read_cell(tmp_path, "35", header=header, clock_hz=2e9))[0]


@pytest.mark.parametrize("cell", ["70,000 cycles", "70k cycles", "0.07M cycles", "70000 ticks"])
def test_cycles_become_time_given_the_clock(tmp_path, cell):
    assert values(read_cell(tmp_path, cell, clock_hz=2e9)) == [35_000]


def test_the_nearest_unit_wins(tmp_path):
    text = """Times in seconds
Operation,Measured (ms),Unit
L1,1 ns,us
L2,2,us
L3 (ns),3,
RAM,4,
"""
    assert values(read_text(tmp_path, text)) == [1, 2000, 3, 4e6]


@pytest.mark.parametrize(
    ("separator", "cell", "other", "microseconds"),
    [
        ("\t", "1,234", "2.5", 1234),
        ("\t", "1,234", "2,5", 1.234),
        ("\t", "1.234", "2,5", 1234),
        ("\t", "1.234", "0.125", 1.234),
        ("\t", "1.234", "1.000.000", 1234),
        ("\t", "1,234", "25", 1234),
        ("\t", "1.234", "2.125", 1.234),
        ("\t", "1,234", "123456", 1.234),
        ("\t", "1,234", "123 456", 1.234),
        (";", "1.234", "123456", 1.234),
        ("\t", "1.234", "15,250\nL1|2", 1.234),
        (";", "1,234", "25", 1.234),
        (";", "1,234", "2.5", 1234),
        (",", '"1,234"', '"2,125"', 1234),
        (",", '"1,234"', '"2,5"', 1.234),
    ],
)
def test_the_rest_of_the_file_settles_a_separator(tmp_path, separator, cell, other, microseconds):
    text = f"Operation|Measured (us)\nfork|{cell}\npthread|{other}\n".replace("|", separator)
    reading = read_text(tmp_path, text)
    assert reading.rows[0].value == pytest.approx(microseconds * 1000)
    assert "1,234" in reading.notes[-1]


@pytest.mark.parametrize(
    "rows",
    [
        "fork\t1,234\n",
        "fork;1.234\npthread;25\n",
        "fork\t1,234\nL1\t1.5\nL2\t4,5\n",
        "fork\t1.234\nL1\t15.250\nL2\t110\n",
    ],
)
def test_a_separator_that_nothing_settles_is_refused(tmp_path, rows):
    with pytest.raises(BadInput, match=r"line 2: '1[.,]234' may be 1234 or 1.234"):
        read_text(tmp_path, f"Operation{rows[4]}Measured (us)\n{rows}")


@given(st.integers(0, 10**12), st.integers(0, 5), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_formatted_number_reads_back(digits, decimals, marks):
    number = digits / 10**decimals
    written = f"{number:,.{decimals}f}".translate(str.maketrans(",.", marks))
    assert Convention(marks[1]).value(written) == pytest.approx(number)


@pytest.mark.parametrize("text", ["3.4GHz", "3,4 ghz", "3400MHz", "3.4G", "3.4", "3400", "3.4e9"])
def test_a_clock_rate_may_be_written_in_any_usual_way(text):
    assert parse_clock(text) == pytest.approx(3.4e9)


@pytest.mark.parametrize("text", ["", "fast", "0", "-3GHz", "3.4Hz", "3400GHz", "3 ns", "nan"])
def test_a_rate_that_no_cpu_has_is_refused(text):
    with pytest.raises(BadInput, match=r"--clock 3\.4GHz"):
        parse_clock(text)
