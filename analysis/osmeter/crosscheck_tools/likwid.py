"""The output of likwid-bench."""

import re
from dataclasses import dataclass

from osmeter.crosscheck_tools.plain_text import NUMBER, last_lines, to_float
from osmeter.crosscheck_tools.recognition import figure, signature
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.params import Params
from osmeter.readings import Reading

SIGNATURE = signature(r"^LIKWID MICRO BENCHMARK")
_FAILURE = re.compile(r"^(?:error|fatal)\b.*", re.IGNORECASE | re.MULTILINE)
# Version 5.5 reads the clock rate from CPUID leaf 0x16, which a hypervisor may leave empty.
_NO_CLOCK = re.compile(r"^CPU Clock:[ \t]+0\b", re.MULTILINE)
_KERNEL = re.compile(r"^Test:[ \t]+(\w{1,80})", re.MULTILINE)
_THREADS = re.compile(r"^Using (\d{1,6}) threads", re.MULTILINE)
_SIZE = re.compile(r"^Size \(Byte\):[ \t]+(\d{1,20})", re.MULTILINE)
_RATE = re.compile(rf"^MByte/s:[ \t]+({NUMBER})[ \t\r]*\n", re.MULTILINE)


@dataclass(frozen=True)
class LikwidReading:
    kernel: str  # load_avx, store_mem_avx512, copy
    threads: int
    size_bytes: int
    bytes_per_s: float  # loads plus stores, so a copy counts each byte twice


def read(text: str) -> LikwidReading:
    if failure := _FAILURE.search(text):
        raise Refused("likwid-bench", failure[0])
    kernel, threads, size = _KERNEL.search(text), _THREADS.search(text), _SIZE.search(text)
    rates = _RATE.findall(text)
    if not (kernel and threads and size and rates):
        said = last_lines(text)
        raise Refused("likwid-bench", f"it ended without a rate: {said}" if said else "")
    if len(rates) > 1:
        raise Refused("likwid-bench", f"it holds {len(rates)} runs; give each its own file")
    bytes_per_s = to_float(rates[0]) * 1e6
    if not bytes_per_s:
        no_clock = "it found no clock rate on this CPU, which likwid 5.4 would measure"
        raise Refused("likwid-bench", no_clock if _NO_CLOCK.search(text) else "it moved no data")
    return LikwidReading(kernel[1], int(threads[1]), int(size[1]), bytes_per_s)


def figures(text: str) -> Reading:
    reading = read(text)
    params: Params = {
        "kernel": reading.kernel,
        "size": reading.size_bytes,
        "threads": reading.threads,
    }
    rows = [figure("likwid.bandwidth", params, reading.bytes_per_s, "B/s")]
    notes = ["likwid-bench counts loads and stores, so a copy counts each byte twice."]
    return Reading(source="likwid-bench", rows=rows, notes=notes)
