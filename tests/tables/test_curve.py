import random

import pytest

from osmeter.errors import BadInput
from osmeter.tables.curve import MAX_POINTS, curve_in, parse_caches
from osmeter.tables.reading import read_figures
from tests.support.tool_texts import PING

POINTS = {4096: 1.25, 65536: 4.5, 2**21: 120}


def read(folder, text):
    (folder / "curve").write_text(text)
    return curve_in(read_figures(folder / "curve"), folder / "curve")


@pytest.mark.parametrize(
    "text",
    [
        "size_bytes,latency_ns\n4096,1.25\n65536,4.5\n2097152,120\n",
        "Our curve\n\nSIZE_BYTES;LATENCY_NS\n4.096;1,25\n;\n65.536;4,5\n2.097.152;120\n",
        'latency_ns,note,size_bytes\n120,slow,"2,097,152"\n1.25,,"4,096"\n4.5,,"65,536"\n',
        "# size_bytes latency_ns\n4096 1.25\n65536 4.5\n2097152 120\n",
        "Array size (KiB)   Mean latency (ns)\n4   1.25\n64   4.5\n2048   120\n",
        r"\begin{tabular}{cc} Size & Latency (ns) \\ [1ex] 4KB & 1.25 \\ 64KB & 4.5 \\"
        r" 2MB & 120 \end{tabular}",
        "|Buffer size|Latency|\n|-|-|\n|4 KB|1.25 ns|\n|64K|4.5 ns|\n|2 MiB|0.12 us|\n",
    ],
)
def test_a_curve_reads_the_same_however_it_was_saved(tmp_path, text):
    curve = read(tmp_path, text)
    assert (curve.points, curve.unused) == (POINTS, [])


def test_any_points_are_read_back(tmp_path):
    for seed in range(30):
        generator = random.Random(seed)
        points = {generator.randint(64, 2**34): generator.randint(50, 9999) / 100 for _ in range(9)}
        separator, mark = generator.choice([",.", ";,", "\t,", "\t.", " ."])
        lines = (f"{size}{separator}{ns:.2f}".replace(".", mark) for size, ns in points.items())
        text = "\n".join([f"size_bytes{separator}latency_ns", *lines])
        assert read(tmp_path, text).points == points


def test_rows_without_a_point_are_listed_and_repeats_are_joined(tmp_path):
    rows = ["4096,1", "4096,2", "4096,9", "8192,3", "16384,", "0,4", "32768,-1", "Total,20"]
    curve = read(tmp_path, "\n".join(["size_bytes,latency_ns", *rows]))
    assert curve.points == {4096: 2, 8192: 3}
    assert sorted(row.where for row in curve.unused) == ["line 6", "line 7", "line 8", "line 9"]
    assert "median" in curve.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        PING,
        "File size,Latency (ns)\n4 KB,90\n8 KB,95\n",
        "Sequential read\nSize,Latency (us)\n4 KB,90\n8 KB,95\n",
        "Operation,Size,Latency\nL1 cache,32 KB,1.2 ns\nL2 cache,1 MB,4 ns\n",
        "size,latency\n4096,1.2\n8192,1.2\n",
    ],
)
def test_other_files_are_no_curve(tmp_path, text):
    assert read(tmp_path, text) is None


def test_an_empty_or_overlong_curve_is_refused(tmp_path):
    with pytest.raises(BadInput, match=r"two sizes or more"):
        read(tmp_path, "size_bytes,latency_ns\n4096,1\n8192,\n")
    rows = "".join(f"{4096 + n},1\n" for n in range(MAX_POINTS + 1))
    with pytest.raises(BadInput, match="more than 2,000 sizes"):
        read(tmp_path, f"size_bytes,latency_ns\n{rows}")


def test_cache_sizes_may_have_units():
    assert parse_caches("49152, 1.25MiB,32M") == {1: 49152, 2: 1310720, 3: 2**25}


@pytest.mark.parametrize(
    "text", ["", "32,1024,32768", "32K,,32M", "big", "-32K", "32K," * 4 + "1G"]
)
def test_other_cache_sizes_are_refused(text):
    with pytest.raises(BadInput, match="like --caches"):
        parse_caches(text)


@pytest.mark.parametrize(
    "text", ["32K,32K,512K,16M", "32K,64K,2M,6M", "64K,64K,1M", "48K,32K,2M", "3M,128M,210M"]
)
def test_an_instruction_cache_or_all_cores_together_would_misname_the_levels(text):
    with pytest.raises(BadInput, match="Leave out the instruction cache"):
        parse_caches(text)


@pytest.mark.parametrize("text", ["64K,64K", "32K,64K,256K", "32K,4M,2M", "32K,256K,6M,128M"])
def test_odd_but_real_cache_sizes_are_taken(text):
    assert len(parse_caches(text)) == text.count(",") + 1
