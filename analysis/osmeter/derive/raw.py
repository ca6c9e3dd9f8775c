"""The binary's JSON Lines."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct, field

from osmeter.bundle.limits import read_limited
from osmeter.params import Params

RAW_FORMAT = 1


class Header(Struct, tag="header"):
    format: int
    experiment: str
    pass_number: int = field(name="pass")


class SampleRecord(Struct, tag="sample"):
    round: int
    series: Params
    values: dict[str, int | float | str]
    cpu: int


class Skipped(Struct, tag="skipped"):
    round: int
    series: Params
    reason: str


class Failed(Skipped, tag="failed"):
    pass


class Clock(Struct, tag="clock"):
    round: int
    core_hz: float


class Audit(Struct, tag="audit"):
    cpu_count: int
    elapsed_ns: int
    busy_ns: int
    own_ns: int
    steal_ns: int
    interrupts: int
    device_interrupts: int
    thermal_throttles: int
    quota_throttles: int


class End(Struct, tag="end"):
    pass


Record = Header | SampleRecord | Skipped | Failed | Clock | Audit | End
_DECODER: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)


class UnusableOutput(Exception):
    """The file is cut off, or is not the binary's output."""


@dataclass(frozen=True)
class RawPiece:
    pass_number: int
    records: list[Record]


def parse_piece(content: bytes) -> RawPiece:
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
    return RawPiece(records[0].pass_number, records)


def read_piece(path: Path) -> RawPiece:
    return parse_piece(read_limited(path))
