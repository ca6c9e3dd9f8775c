"""The binary's JSON Lines."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from osmeter.bundle.limits import MAX_RECORDS, MAX_ROUNDS, read_limited
from osmeter.crosscheck_tools.embedded_json import Count
from osmeter.derive.system import SystemName
from osmeter.params import Params

RAW_FORMAT = 1


class Header(Struct, tag="header"):
    format: int
    experiment: str
    pass_number: int = field(name="pass")
    system: SystemName = "linux"
    wine: Annotated[str, Meta(max_length=64)] | None = None  # its version


class SampleRecord(Struct, tag="sample"):
    round: int
    series: Params
    values: dict[str, int | float | str]
    cpu: int = -1  # where tasks cannot be pinned


class Skipped(Struct, tag="skipped"):
    round: int
    series: Params
    reason: str


class Failed(Skipped, tag="failed"):
    pass


class Clock(Struct, tag="clock"):
    round: int
    core_hz: float


class Load(Struct, tag="load"):
    """Who had the CPUs that one series ran on. Times of CPUs are summed over them."""

    round: int
    during: Params
    cpu_count: Count
    elapsed_ns: Count
    own_ns: Count  # all our tasks ran
    thread_ns: Count  # the main thread ran
    waited_ns: Count  # the main thread waited for its CPU
    idle_ns: Count
    least_idle_ns: Count  # of any one CPU
    interrupt_ns: Count
    steal_ns: Count


class Audit(Struct, tag="audit"):
    elapsed_ns: Count
    cpu_count: Count | None = None  # of those watched. Off Linux none is, and the counts are absent
    interrupts: Count = 0
    device_interrupts: Count = 0
    thermal_throttles: Count = 0
    quota_throttles: Count = 0
    round: int = 0  # an older binary audits the whole pass
    paused_ns: Count = 0


class End(Struct, tag="end"):
    pass


Record = Header | SampleRecord | Skipped | Failed | Clock | Load | Audit | End
_DECODER: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)


class UnusableOutput(Exception):
    """The file is cut off, or is not the binary's output."""


@dataclass(frozen=True)
class RawFile:
    pass_number: int
    records: list[Record]


def parse_raw_file(content: bytes) -> RawFile:
    if content.count(b"\n") > MAX_RECORDS:
        raise UnusableOutput(f"it has more than the limit of {MAX_RECORDS:,} records")
    records = []
    for number, line in enumerate(content.decode(errors="replace").split("\n"), 1):
        try:
            records += [_DECODER.decode(line)] if line else []
        except (msgspec.DecodeError, RecursionError) as error:
            raise UnusableOutput(f"line {number} is damaged ({error})") from error
    if not records or not isinstance(records[0], Header):
        raise UnusableOutput("it has no header")
    if records[0].format != RAW_FORMAT:
        raise UnusableOutput(f"it is in raw format {records[0].format}, not {RAW_FORMAT}")
    if not isinstance(records[-1], End):
        raise UnusableOutput("it is cut off")
    if any(not 0 <= getattr(record, "round", 0) <= MAX_ROUNDS for record in records):
        raise UnusableOutput(f"it has a round beyond the limit of {MAX_ROUNDS:,}")
    return RawFile(records[0].pass_number, records)


def read_raw_file(path: Path) -> RawFile:
    return parse_raw_file(read_limited(path))
