"""The ways in which people name an operation."""

import pytest

from osmeter.catalog.discovery import headline_of, headlines, metric_of
from osmeter.params import includes, parse_params
from tests.support.table_files import figure, read_text, reasons, values

FIGURES = {"ns": "7 us", "B/s": "7 GB/s", "B": "7 MiB", "Hz": "3 GHz", "ratio": "7x"}
HEADLINE_NAMES = {
    "timer.read clock=counter": [
        "Measurement overhead",
        "Reading time overhead",
        "Overhead of reading time",
        "rdtsc",
        "Timer overhead (RDTSCP)",
    ],
    "loop.iteration": ["Loop overhead", "Loops", "for loop (per iteration)"],
    "call.args args=0": [
        "Procedure call",
        "Function call, no args",
        "Procedure call (0 arguments)",
    ],
    "call.per_arg": ["Increment overhead of an argument", "Procedure call, per argument"],
    "syscall": [
        "System Call Overhead",
        "4.3 System call",
        "null syscall",
        "Sytsem call",
        "syscall",
    ],
    "task.create kind=process": ["fork", "fork()", "Process creation", "Task creation (process)"],
    "task.create kind=thread": [
        "kernel thread creation",
        "pthread_create",
        "Time to create and run a thread",
        "task.create kind=thread",
    ],
    "context_switch kind=process": [
        "Context switch",
        "Process context switching",
        "ctx switch (proc)",
    ],
    "context_switch kind=thread": ["Kernel thread context switch", "Context Switch - Threads"],
    "memory.level.latency level=L2": [
        "L2 latency",
        "L2 cache access time",
        "RAM access (L2)",
        "L2",
    ],
    "memory.level.latency level=RAM": ["RAM access time", "Main memory latency", "DRAM"],
    "memory.bandwidth.peak op=read": ["RAM bandwidth (read)", "Memory read", "Read bandwith"],
    "memory.bandwidth.peak op=write": ["write bandwidth", "RAM write B/W", "Memory writing speed"],
    "page_fault kind=major": [
        "Page fault service time",
        "Hard page fault",
        "Page fault (mmap, 4KB)",
    ],
    "net.rtt path=loopback;proto=tcp": [
        "RTT (localhost)",
        "Local round-trip time",
        "TCP RTT loopback",
    ],
    "net.rtt path=remote;proto=icmp": ["Ping (remote)", "ICMP round trip, LAN"],
    "net.bandwidth.peak path=remote": ["Peak bandwidth (remote)", "Remote TCP throughput"],
    "net.setup path=loopback": ["Connection setup (loopback)", "TCP connect, local"],
    "net.teardown path=remote": [
        "Remote connection tear-down",
        "Connection overhead: teardown, remote",
    ],
    "file.cache.size": ["Size of file cache", "File buffer cache", "page cache size"],
    "file.read order=sequential;where=local": ["Sequential read", "File read time (seq.)"],
    "file.read order=random;where=local": ["Local random file read", "Disk random access"],
    "file.read order=random;where=remote": ["Remote file read, random", "NFS random read"],
}
OTHER_NAMES = {
    "call.args args=3": ["Procedure call, 3 args", "Function call with three parameters"],
    "syscall call=getpid": ["getpid()", "System call (getpid)"],
    "syscall state=first": ["System call (first call)"],
    "task.create kind=exec": ["fork + exec"],
    "memory.level.size level=L1": ["L1 cache", "L1d size"],
    "page_fault kind=minor": ["Minor page fault"],
    "page_fault.per_byte": ["Page fault per byte"],
    "file.contention readers=8": ["Contention (8 processes)", "8 readers"],
    "clock.rate clock=core": ["CPU frequency"],
}


def cases(names):
    return [(name, row) for row, spellings in names.items() for name in spellings]


def read_name(folder, name, row):
    metric, _, params = row.partition(" ")
    cell = FIGURES[metric_of(metric, {}).unit]
    reading = read_text(folder, f"Operation\tMeasured\n{name}\t{cell}\n")
    return figure(reading, metric, **parse_params(params))


@pytest.mark.parametrize(("name", "row"), cases(HEADLINE_NAMES))
def test_a_plain_name_means_its_headline_row(tmp_path, name, row):
    found = read_name(tmp_path, name, row)
    assert headline_of(found.metric, found.params)


@pytest.mark.parametrize(("name", "row"), cases(OTHER_NAMES))
def test_a_qualified_name_means_the_row_that_it_states(tmp_path, name, row):
    assert includes(read_name(tmp_path, name, row).params, parse_params(row.partition(" ")[2]))


def test_every_label_and_name_in_a_spec_means_its_own_row(tmp_path):
    wrong = []
    for row in headlines():
        for name in [row.label, *row.names]:
            cell = FIGURES[metric_of(row.metric, row.params).unit]
            reading = read_text(tmp_path, f"Operation\tMeasured\n{name}\t{cell}\n")
            if [(r.metric, r.params) for r in reading.rows] != [(row.metric, row.params)]:
                wrong.append((name, reading.rows, reasons(reading)))
    assert not wrong


@pytest.mark.parametrize(
    ("name", "cell", "why"),
    [
        ("Mutex lock", "20 ns", "nothing of this name"),
        ("Signal handler system call", "2 us", "'signal handler' is not understood"),
        ("Disk write bandwidth", "500 MB/s", "nothing of this name"),
        ("Round trip (HTTP, loopback)", "20 us", "'http'"),
        ("User-level thread creation", "1 us", "'user level thread'"),
        ("Fork (predicted)", "1 us", "'predicted'"),
        ("Process", "1 us", "nothing of this name"),
        ("Read", "1 us", "nothing of this name"),
        ("Round trip", "1 us", "whether it is loopback or remote"),
        ("RAM bandwidth (read/write)", "9 GB/s", "both read and write"),
        ("Sequential read", "500 MB/s", "it is a rate"),
        ("Procedure call, 0-7 args", "2 ns", "nothing of this name"),
    ],
)
def test_a_name_that_may_mean_something_else_is_listed_with_why(tmp_path, name, cell, why):
    reading = read_text(tmp_path, f"Operation\tMeasured\nL1\t1 ns\n{name}\t{cell}\n")
    assert values(reading) == [1]
    assert why in reasons(reading)[0]


def test_a_heading_names_the_rows_below_it(tmp_path):
    text = """Operation,Measured
CPU and OS services,
Context switch,
pthread,2 us
Task creation,
pthread,20 us
Disk,
Write bandwidth,500 MB/s
"""
    reading = read_text(tmp_path, text)
    assert figure(reading, "context_switch", kind="thread").value == 2000
    assert figure(reading, "task.create", kind="thread").value == 20_000
    assert [row.where for row in reading.unused] == ["line 8"]


def test_a_group_gives_the_parameters_that_a_name_leaves_out(tmp_path):
    text = "Area,Where,Operation,Measured\nFiles,Remote,Random read,7 ms\n,,Sequential read,1 ms\n"
    reading = read_text(tmp_path, text)
    assert figure(reading, "file.read", where="remote", order="sequential").value == 1e6


def test_a_mended_spelling_and_ignored_words_are_remarked_on(tmp_path):
    reading = read_text(tmp_path, "Thread swtich (semaphores),2 us\n")
    assert reading.rows[0].remarks == [
        "read 'swtich' as 'switch'",
        "'semaphores' is not taken into account",
    ]


def test_rows_that_mean_the_same_are_used_only_if_they_agree(tmp_path):
    text = "fork,100 us\nProcess creation,0.1 ms\npthread,10 us\nThread creation,30 us\n"
    reading = read_text(tmp_path, text)
    assert values(reading) == [100_000]
    assert "is taken from line 1" in reasons(reading)[0]
    assert "different figures in line 3, line 4" in reasons(reading)[1]


@pytest.mark.parametrize("name", ["File read", "Context switch", "Remote file read"])
def test_a_name_that_covers_several_rows_says_which_was_taken(tmp_path, name):
    (row,) = read_text(tmp_path, f"{name},2 us\n").rows
    assert row.remarks[0].startswith("taken as")
