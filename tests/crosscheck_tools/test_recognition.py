"""Tools' output is recognised by its content, and given under osmeter's names."""

import pytest

from osmeter.errors import BadInput
from osmeter.tables.reading import read_table
from tests.support import tool_texts
from tests.support.table_files import figure, read_text
from tests.support.tool_runs import sample

OWN = [
    (tool_texts.FIO, "file.read", {"order": "random", "size": 4 * 2**20}, 95000.5),
    (tool_texts.IPERF3, "net.bandwidth", {"path": "remote", "direction": "up"}, 1000),
    (tool_texts.HYPERFINE, "hyperfine.mean", {"command": "true"}, 5e8),
    (tool_texts.FIO_TEXT, "file.read", {"order": "random", "size": 64 * 2**20}, 120_500),
    (tool_texts.IPERF3_TEXT, "net.bandwidth", {"path": "remote", "direction": "up"}, 1e8),
    (tool_texts.HYPERFINE_TEXT, "hyperfine.mean", {"command": "true"}, pytest.approx(512_500)),
    (tool_texts.LMBENCH, "syscall", {"call": "getppid"}, 125),
    (tool_texts.PING, "net.rtt", {"path": "remote", "proto": "icmp", "bytes": 56}, 250_000),
    (tool_texts.PERF, "switch.round_trip", {"kind": "thread"}, 12_500),
    (tool_texts.LIKWID, "likwid.bandwidth", {"threads": 2}, 27_000_500_000),
    (tool_texts.SOCKPERF, "net.rtt", {"path": "loopback", "proto": "udp"}, 25_500),
    (tool_texts.CYCLICTEST, "cyclictest.mean", {"thread": 0}, 6000),
    (tool_texts.OSLAT, "os.noise", {"stat": "share"}, 0.0009),
]
SAMPLES = {
    "fio/fio-2.1.4-multi-job.json": [132952064, 250770050, 250667060, 1299456, 3146500, 1323008],
    "fio/fio-2.17-randread.json": [132491264, 245531.122, 238357.679, 8086.674],
    "fio/fio-3.26-readwrite-duplicate-keys.json": [149343283, 76352539.6, 76331646.874, 67267937],
    "fio/fio-3.29-json-plus.json": [201518, 461936.893, 313110.718, 49.1988],
    "hyperfine/two-commands-exit-codes.json": [11614814111.52, 11554405167.52],
    "iperf3/iperf-3.0.11-tcp.json": [116783500, 935992000 / 8],
    "iperf3/iperf-3.6-parallel4.json": [2191964257, 17544772693 / 8],
    "ping/busybox.txt": [1637000],
    "ping/iputils-ipv6-15pct-loss.txt": [33623000, 26566000, 43945000, 5029000],
    "ping/iputils-loopback.txt": [47000, 38000, 80000, 11000],
}
REFUSED_SAMPLES = {
    "fio/fio-3.13-error-text-then-json.txt": "error 42",
    "fio/fio-error-only-no-json.txt": "err=84",
    "ping/iputils-duplicates.txt": "19 duplicates",
    "ping/iputils-unreachable.txt": "Destination Host Unreachable",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("text", "metric", "params", "value"), OWN, ids=[row[1] for row in OWN])
def test_a_tools_main_figure_comes_first(tmp_path, encoding, text, metric, params, value):
    reading = read_text(tmp_path, text.replace("\n", "\r\n"), encoding=encoding)
    assert figure(reading, metric, **params) is reading.rows[0]
    assert reading.rows[0].value == value


@pytest.mark.parametrize(
    "change",
    [('"direct": "1"', '"direct": "0"'), ('"runtime": "9"', '"iodepth": "8"'), ("randread", "rw")],
)
def test_a_fio_job_unlike_our_experiment_keeps_fios_names(tmp_path, change):
    reading = read_text(tmp_path, tool_texts.FIO.replace(*change))
    assert all(row.metric.startswith("fio.read.") for row in reading.rows)


@pytest.mark.parametrize("name", SAMPLES)
def test_other_versions_output_gives_its_known_figures(name):
    found = [row.value for row in read_table(sample(name)).rows]
    assert all(pytest.approx(value, rel=1e-6) in found for value in SAMPLES[name])
    assert all(found)


@pytest.mark.parametrize("name", REFUSED_SAMPLES)
def test_other_versions_failures_are_refused_in_their_words(name):
    with pytest.raises(BadInput, match=REFUSED_SAMPLES[name]):
        read_table(sample(name))


@pytest.mark.parametrize(
    "line",
    [
        "ping: ~0.3 ms",
        "iperf3: 940 Mbps",
        "fio: 90us",
        "PING remote (ICMP) 0.3 ms",
        "L1 1 usecs/op",
    ],
)
def test_notes_that_mention_a_tool_are_still_a_table(tmp_path, line):
    assert figure(read_text(tmp_path, f"fork: 120 us\n{line}\n"), "task.create").value == 120_000


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("fio-3.33\nStarting 1 process\n", "--output-format=json"),
        ("[ ID] Interval  Transfer  Bitrate\n", "--json"),
        ("Benchmark 1: true\n", "--export-json"),
    ],
)
def test_text_without_its_summary_is_refused_with_the_option_to_use(tmp_path, text, option):
    with pytest.raises(BadInput, match=option):
        read_text(tmp_path, text)
