"""`hyperfine --export-json`, and the text that it prints, from versions 1 and 2."""

import re
import statistics
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct, field

from osmeter.crosscheck_tools.embedded_json import Amount, convert, split_json, without_json
from osmeter.crosscheck_tools.plain_text import NUMBER, to_float
from osmeter.crosscheck_tools.recognition import figure, signature
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.readings import Reading

SIGNATURE = signature(
    r'"results"\s*:\s*\[',
    r"^ *Benchmark #?1: ",
    r"^Error: Command terminated",
    r"^ *Time \(mean ± ",
)
_COMMAND = re.compile(r"^[ \t]*Benchmark #?\d+: (.*?)(?: \(\d+ runs?\))?$", re.MULTILINE)
_MEAN = re.compile(rf"(?:Time \((?:mean|abs) .{{1,12}}\):|Wall Time) +({NUMBER}) ?(\S{{1,2}})\s")
_SECONDS = {"s": 1, "ms": 1e-3, "µs": 1e-6, "us": 1e-6, "ns": 1e-9}


@dataclass(frozen=True)
class Timing:
    command: str
    mean_ns: float
    median_ns: float
    times_ns: list[float]


@dataclass(frozen=True)
class HyperfineReading:
    results: list[Timing]  # one for each command; never empty

    @property
    def difference_ns(self) -> float:
        """What the second of two commands takes beyond the first."""
        if len(self.results) != 2:
            raise Refused("hyperfine", "it did not time both commands")
        return self.results[1].median_ns - self.results[0].median_ns


class _Result(Struct):
    command: str
    mean: Amount
    median: Amount | None = None
    times: list[Amount] = field(default_factory=list)
    exit_codes: list[int | None] = field(default_factory=list)  # from 1.12; None is a signal


class _Report(Struct):
    results: list[_Result]


class _Seconds(Struct):
    value: Amount
    unit: Literal["second"]


class _Run(Struct):
    time_wall_clock: _Seconds
    exit_code: int | None = None


class _Result2(Struct):
    command: str
    measurements: list[_Run]
    name: str | None = None

    def in_schema_1(self) -> _Result:
        times = [run.time_wall_clock.value for run in self.measurements]
        codes = [run.exit_code for run in self.measurements]
        mean, median = statistics.mean(times or [0]), statistics.median(times or [0])
        return _Result(self.name or self.command, mean, median, times, codes)


class _Schema(Struct):
    schema_version: Literal[2] | None = None


class _Report2(Struct):
    results: list[_Result2]


def read(text: str) -> HyperfineReading:
    objects, other_text = split_json("hyperfine", text)
    # The export is rewritten after each command, so a later failure shows only beside it.
    if failures := [line for line in other_text.splitlines() if line.lower().startswith("error")]:
        raise Refused("hyperfine", failures[0])
    if not objects:
        results = _printed(other_text)
    elif convert("hyperfine", objects[-1], _Schema).schema_version is not None:
        results = [r.in_schema_1() for r in convert("hyperfine", objects[-1], _Report2).results]
    else:
        results = convert("hyperfine", objects[-1], _Report).results
    if not results:
        raise Refused("hyperfine", "no command was timed")
    return HyperfineReading([_timing(result) for result in results])


def _printed(text: str) -> list[_Result]:
    before, *parts = _COMMAND.split(text + "\n")
    results = []
    for command, block in zip(parts[::2] or [""], parts[1::2] or [before], strict=True):
        mean = _MEAN.search(block)
        if mean is None or mean[2] not in _SECONDS:
            raise without_json("hyperfine", "--export-json FILE", text)
        if "non-zero exit code" in block:
            raise Refused("hyperfine", f"'{command}' exited with an error, so a failure was timed")
        results.append(_Result(command.strip(), to_float(mean[1]) * _SECONDS[mean[2]]))
    return results


def _timing(result: _Result) -> Timing:
    for code in result.exit_codes:
        if code != 0:
            ending = "was killed by a signal" if code is None else f"exited with status {code}"
            raise Refused("hyperfine", f"'{result.command}' {ending}, so a failure was timed")
    if not all([result.mean, *result.times]):
        cause = "less than the shell's start, which hyperfine subtracts; run it with -N"
        raise Refused("hyperfine", f"'{result.command}' took 0 s, {cause}")
    median = result.median or result.mean
    return Timing(result.command, result.mean * 1e9, median * 1e9, [t * 1e9 for t in result.times])


def figures(text: str) -> Reading:
    results = read(text).results
    rows = [figure("hyperfine.mean", {"command": r.command}, r.mean_ns, "ns") for r in results]
    runs = sum(len(result.times_ns) for result in results)
    counts: dict[str, float] = {"runs": runs} if runs else {}
    notes = ["Each time covers a command's fork, exec, work and exit."]
    return Reading(source="hyperfine", rows=rows, notes=notes, counts=counts)
