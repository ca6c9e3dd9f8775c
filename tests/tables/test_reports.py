"""Tables as reports set them: each is read as it was meant, and nothing else is read in it."""

import json

import pytest

from osmeter.params import includes, parse_params
from osmeter.tables.duplicates import settled
from osmeter.tables.reading import read_figures
from tests.support.comparing import cli  # noqa: F401
from tests.support.tool_runs import SAMPLES, sample

MIB = 2**20


def latex(body, caption="", before=""):
    rows = body.replace("|", "&").replace("\n", "\\\\\n")
    caption = caption and f"\\caption{{{caption}}}"
    tabular = f"\\begin{{tabular}}{{ll}}\n{rows}\\end{{tabular}}"
    return f"{before}\\begin{{table}}{tabular}{caption}\\end{{table}}\n"


def tabs(text):
    return text.replace("|", "\t")


CASES = {
    "a header spans the trials": (
        tabs("Operation|Runs (us)|Average (us)|SD\nfork|90|110|130|110|20\npthread|8|9|13|10|2"),
        {"task.create kind=process": 110_000, "task.create kind=thread": 10_000},
    ),
    "a header is short for no known reason": (
        tabs("Operation|Time (us)|Mean (us)\nfork|90|130|110\npthread|8|12|10"),
        {},
    ),
    "a row lost its merged cell": (
        tabs("Step|Path|Mean (us)|SD (us)\nSetup|Remote|400|30\nLoopback|50|4"),
        {"net.setup path=remote": 400_000},
    ),
    "the corner was dropped": (
        tabs("Estimate|Measured\nfork|1 us|2 us\nSystem call|3 ns|4 ns"),
        {"task.create": 2000, "syscall": 4},
    ),
    "a lone estimate under a blank corner": (
        "              Predicted   Measured\nPage fault    8 ms\nSystem call   90 ns       70 ns",
        {"syscall": 70},
    ),
    "a lone estimate where the corner was dropped": (
        "Estimate      Measured\nPage fault    8 ms\nSystem call   90 ns       70 ns",
        {"syscall": 70},
    ),
    "rows with unlike numbers of trials": (
        tabs("Operation|Trials (us)|Mean (us)\nfork|90|110|130|110\npthread|8|9"),
        {},
    ),
    "a lone figure with single spaces": ("Operation Predicted Measured\nPage fault 8 ms", {}),
    "a total of predictions": ("Operation,Hardware,Software,Total\nfork,1 us,2 us,3 us", {}),
    "a section of predictions": (
        latex("Path|Time\nLoopback|5 us", before=r"\section{Round trip}\subsection{Prediction}"),
        {},
    ),
    "a sentence announces predictions": (
        "We expect the following times.\n\\begin{tabular}{ll}fork & 5 us\\end{tabular}",
        {},
    ),
    "a data sheet": (
        "Part,Value\nDisk model,Z9\nRead bandwidth,550 MB/s\nDisk cache,64 MB\nL2 cache,1 MB",
        {"memory.level.size level=L2": MIB},
    ),
    "a data sheet by its caption": (latex("Read|550 MB/s\nWrite|500 MB/s", "Specifications"), {}),
    "a cache's latency in a data sheet": (latex("Part|Value\nL1 latency|4 ns", "Test bed"), {}),
    "a paper's results": (latex("Operation|Time\nfork|5 us", "Results in the lmbench paper"), {}),
    "a table of deviations": (latex("Operation|Time\nfork|5 us", "Standard deviations"), {}),
    "a footnote disowns a row": (
        tabs("Operation|Time\nfork†|5 us\npthread|2 us\n† not measured, our guess"),
        {"task.create kind=thread": 2000},
    ),
    "a note disowns a row": (
        tabs("Operation|Time|Note\nfork|5 us|estimate only\npthread|2 us|slower than predicted"),
        {"task.create kind=thread": 2000},
    ),
    **{
        f"{mark} marks loopback": (
            latex(f"Operation|Time\nRTT {mark}|9 us\nRTT|80 us", f"TCP, {mark} = loopback"),
            {"net.rtt path=loopback": 9000, "net.rtt path=remote": 80_000},
        )
        for mark in ("(L)", "$^a$", "$^1$")
    },
    "a prediction shares its cell": ("Operation,Predicted / Measured\nfork,8 ms / -", {}),
    "sizes as powers": (
        latex("Array size|Latency (ns)\n$2^{13}$ B|2\n$2^{21}$ B|9"),
        {"memory.latency size=8192": 2, f"memory.latency size={2 * MIB}": 9},
    ),
    "sizes as exponents": (
        "RAM access time\nlog2 size (bytes),Latency (ns)\n13,2\n21,9",
        {"memory.latency size=8192": 2, f"memory.latency size={2 * MIB}": 9},
    ),
    "a block's size beside the file's": (
        "Operation,Block size,File size,Time\nRandom file read,4 KB,2 MB,70 us",
        {f"file.read size={2 * MIB}": 70_000},
    ),
    "a sweep of block sizes": ("Random file read\nBlock size,Time\n8 KB,70 us\n16 KB,80 us", {}),
    "a second table's header has two lines": (
        "2 Round trip time\n          Mean (us)   SD (us)\nLoopback  20          2\n\n"
        "          ICMP        ICMP\n          Time (us)   SD (us)\nRemote    90          4",
        {"net.rtt proto=tcp": 20_000, "net.rtt proto=icmp": 90_000},
    ),
    "cycles that the report converted": (
        "Operation,Measured (cycles),Converted (ns)\nSystem call,600,200",
        {"syscall": 200},
    ),
    "time beside cycles": (
        "Operation,Estimate (cycles),Time (ns),Measured (cycles),Time (ns)\n"
        "CPU frequency,,,1 GHz,\nSystem call,900,300,600,200",
        {"clock.rate": 1e9, "syscall": 200},
    ),
    "the server's clock": (
        latex("CPU frequency|1 GHz", "The server") + latex("fork|9000 cycles", "Results"),
        {},
    ),
    "a file size in the name": (
        "Random read (8 MB file),90 us\nSequential read (4 KB),30 us",
        {f"file.read order=random;size={8 * MIB}": 90_000, f"file.read size={256 * MIB}": 30_000},
    ),
    "a file size in the caption": (
        latex("Order|Time\nRandom|90 us", "File read time for a 32 MB file"),
        {f"file.read order=random;size={32 * MIB}": 90_000},
    ),
    "another block size": (
        "Random read (64 KB blocks),90 us\nL1,1 ns",
        {"memory.level.latency": 1},
    ),
    "whole files' times": ("File size,Sequential read (ms)\n1 MB,5\n4 MB,19\n16 MB,81", {}),
    "a sweep that does not give its order": (
        latex("File size|Time (us)\n1 MB|50\n4 MB|60", before=r"\section{File read time}"),
        {},
    ),
    "a dagger marks the remote rows": (
        "Operation|Measured\n-|-\nRTT|20 us\nRTT†|300 us\n\n† remote",
        {"net.rtt path=loopback": 20_000, "net.rtt path=remote": 300_000},
    ),
    "a star in Markdown": (
        "Table 1: Network (* loopback)\n\n|Name|Time|\n|-|-|\n|Setup*|20 us|\n|**Setup**|300 us|",
        {"net.setup path=loopback": 20_000, "net.setup path=remote": 300_000},
    ),
    "captions below their tables": (
        tabs(
            "Kind|Mean\nProcess|90 us\nTable 1: Task creation\n"
            "Kind|Mean\nProcess|3 us\nTable 2: Context switch"
        ),
        {"task.create kind=process": 90_000, "context_switch kind=process": 3000},
    ),
    "two captions in one float": (
        latex("Process|90 us", "Task creation").replace("\\end{table}", "")
        + latex("Process|3 us", "Context switch").replace("\\begin{table}", ""),
        {"task.create kind=process": 90_000, "context_switch kind=process": 3000},
    ),
    "groups named in their middle": (
        tabs("Step|Path|Mean\n|Loopback|30 us\nSetup|Remote|400 us\n|Loopback|10 us"),
        {"net.setup path=remote": 400_000},
    ),
    "centred titles over repeated headers": (
        "                 Local            Remote\n"
        "Order        Mean      SD     Mean      SD\n"
        "Random read  90 us   2 us    400 us   9 us",
        {"file.read where=local": 90_000, "file.read where=remote": 400_000},
    ),
    "headers on two lines": (
        "              Base       Predicted   Measured\nOperation     hardware   time        time\n"
        "System call   20 ns      90 ns       70 ns",
        {"syscall": 70},
    ),
    "cells that wrap, between blank lines": (
        "Operation        Predicted      Measured\n\nThread context   about 1 us,    2.5\n"
        "switch           or less\n\nSystem call      1 us           0.3\n"
        "                                microseconds",
        {"syscall": 300},
    ),
    "headers on two rows": (
        latex("Remote or|RTT|Expr. Results\nLocal|Estimation|\nRemote|1 ms|0.4 ms", "Round trip"),
        {"net.rtt path=remote": 400_000},
    ),
    "trials that nearly agree": ("Run,fork (us)\nTrial 1,100\nTrial 2,101", {}),
    "a title spans measurements": (
        latex("|\\multicolumn{3}{c}{Measured (us)}|Average\nfork|10|20|60|30"),
        {"task.create": 30_000},
    ),
    "words after a figure that change it": (
        "Procedure call\t1 ns with one more parameter\nL1\t2 ns",
        {"memory.level.latency": 2},
    ),
    "a group ends with its indent": (
        "Operation       Measured\nRemote file read\n  sequential     1 ms\nRandom read     90 us",
        {"file.read where=remote": 1e6, "file.read where=local": 90_000},
    ),
    "a legend that ends in its mark": (
        tabs("Table 3: Round trip (loopback has a star)\nProtocol|Mean\nTCP*|30 us\nTCP|600 us"),
        {"net.rtt path=loopback": 30_000, "net.rtt path=remote": 600_000},
    ),
    "a heading names the operation": (
        "# Memory\n## Page faults\nProse.\n### Results\n|Predicted|Measured|\n|-|-|\n|8 ms|5 ms|",
        {"page_fault kind=major": 5e6},
    ),
    "each heading ends the list above it": (
        "2.1 Task creation\nprocess: 90 us\n2.2 Context switch\nprocess: 3 us\n"
        "Kind     Mean\nThread   2 us",
        {"task.create": 90_000, "context_switch kind=process": 3000, "context_switch": 2000},
    ),
    "a chapter names none": (
        latex("Predicted|Measured\n8 ns|5 ns", before=r"\section{Memory}\subsection{Locks}"),
        {},
    ),
    "a heading does not name a stranger": (
        latex("Name|Time\nPipe overhead|1 us\npthread|2 us", before=r"\section{Context switch}"),
        {"context_switch kind=thread": 2000},
    ),
    "prose that mentions ping": (
        "2.1 Round trip time\nWe also ran ping.\nPath       Measured\nLoopback   20 us",
        {"net.rtt proto=tcp": 20_000},
    ),
    "sizes along the top": (
        latex("File size (MB)|4|16\nRandom|90|95", "Remote file read time (us)"),
        {f"file.read where=remote;size={4 * MIB}": 90_000, f"file.read size={16 * MIB}": 95_000},
    ),
    "time by readers": (
        latex("Processes|Random|SD\n1|90|1\n8|500|9", "Contention, in us per block"),
        {"file.contention readers=1": 90_000, "file.contention order=random;readers=8": 500_000},
    ),
    "trials are not arguments": (
        latex("Run|Time (ns)\n1|2.5\n2|2.7\nMean|2.6", "Procedure call"),
        {"call.args args=0": 2.6},
    ),
    "bandwidth by size is not latency": (
        latex("Array size|Time (ns)\n4 KB|90\n8 KB|170", "RAM bandwidth"),
        {},
    ),
    "cells with a second unit": (
        tabs("Operation|Cycles (time)\nSystem call|300 (100 ns)\nfork|0.2 (ms)\nL1|900 (1 ns)"),
        {"syscall": 100, "task.create": 200_000},
    ),
    "a deviation in brackets": (
        tabs("Operation|Mean (SD) in ns\nSystem call|300 (100)"),
        {"syscall": 300},
    ),
    "lists and labels in cells": (
        tabs("RAM read/write bandwidth|12/8 GB/s\nRTT|local: 20 us, remote: 0.3 ms"),
        {
            "memory.bandwidth.peak op=read": 12e9,
            "memory.bandwidth.peak op=write": 8e9,
            "net.rtt path=loopback": 20_000,
            "net.rtt path=remote": 300_000,
        },
    ),
    "a row of words is no header": (
        tabs("Area|Name|Predicted|Measured\nCPU|fork|1 us|2 us\n|Mutex|slow|skipped\n|L1|1 ns|"),
        {"task.create": 2000},
    ),
    "words after each figure": (
        tabs("RAM bandwidth|9 GB/s read 7 GB/s write\nLoop|2 ns/loop round"),
        {"memory.bandwidth.peak op=read": 9e9, "memory.bandwidth.peak": 7e9, "loop.iteration": 2},
    ),
    "the course's words": (
        "Connection overhead (local),50 us\nShut down (remote),9 us\nRemote download,90 MB/s",
        {"net.setup": 50_000, "net.teardown": 9000, "net.bandwidth direction=down": 9e7},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_just_the_meant_figures_are_read(tmp_path, case):
    text, meant = CASES[case]
    (tmp_path / "table").write_text(text)
    reading = settled(read_figures(tmp_path / "table"))
    assert len(reading.rows) == len(meant), reading
    assert reading.rows or reading.unused
    for row, (name, value) in zip(reading.rows, meant.items(), strict=True):
        metric, _, params = name.partition(" ")
        assert (row.metric, row.value) == (metric, pytest.approx(value))
        assert includes(row.params, parse_params(params))


@pytest.mark.parametrize("name", [path.name for path in SAMPLES.glob("tables/*-*")])
def test_the_shared_samples_read_as_labelled(cli, name):  # noqa: F811
    expected = json.loads(sample("tables/expected.json").read_text())[name]
    rows = cli("inspect", sample(f"tables/{name}"), "--json").json["rows"]
    assert not {row["metric"] for row in rows} & set(expected["absent"])
    for meant in expected["rows"]:
        alike = (row for row in rows if row["metric"] == meant["metric"])
        values = [row["value"] for row in alike if includes(row["params"], meant["params"])]
        assert values == [pytest.approx(meant["value"])], meant
