"""One experiment's samples on one host, by series: what an experiment's `derive` is given."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from osmeter.bundle.limits import read_limited
from osmeter.bundle.machine import Machine
from osmeter.catalog.spec import Spec
from osmeter.derive.raw import Audit, Clock, Failed, Header, Load, RawFile, SampleRecord, Skipped
from osmeter.derive.system import NotCounted, System
from osmeter.params import Param, Params, format_params, includes


class RoundId(NamedTuple):
    pass_number: int
    round_number: int


class Gap(NamedTuple):
    """Why there is no figure."""

    status: Literal["skipped", "failed"]
    reason: str


@dataclass(frozen=True)
class Sample:
    round: RoundId
    cpu: int
    values: dict[str, int | float | str]
    folder: Path
    series: str = ""  # its params, formatted
    system: System = field(default_factory=System)

    def __getitem__(self, name: str) -> float:
        if name not in self.values and (reason := self.system.why_no(name)):
            raise NotCounted(reason)
        if name not in self.values:
            raise LookupError(f"a sample has no value {name}, only {', '.join(self.values)}")
        return float(self.values[name])

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def text(self, name: str) -> str:
        return str(self.values[name])

    def output(self) -> str:
        """What the tool printed, for a sample made by `tool_run`."""
        return read_limited(self.folder / Path(self.text("output")).name).decode(errors="replace")


@dataclass
class Series:
    params: Params
    samples: list[Sample] = field(default_factory=list)
    problem: Gap | None = None  # the first; there may be samples from other rounds too

    def pick(self, *keys: str) -> Params:
        """Those of the keys that the series has. The rest are knobs, not part of a row's name."""
        return {key: self.params[key] for key in keys if key in self.params}

    def number(self, key: str) -> int:
        return int(self.params[key])


@dataclass
class Measured:
    spec: Spec
    machine: Machine
    server: Machine | None
    series: list[Series]  # in the plan's order, with those that never ran
    clocks: dict[RoundId, list[float]] = field(default_factory=dict)  # core Hz, in time order
    audits: dict[RoundId, Audit] = field(default_factory=dict)
    loads: dict[RoundId, dict[str, Load]] = field(default_factory=dict)  # by Sample.series
    system: System = field(default_factory=System)
    series_digest: str = ""  # of what `--series` asked for

    @property
    def seconds(self) -> float:
        return sum(audit.elapsed_ns for audit in self.audits.values()) / 1e9

    def ours(self, **wanted: Param | None) -> list[Series]:
        """Our own series that have these params. None asks for a key to be absent."""
        return [s for s in self.series if includes(s.params, {"tool": None, **wanted})]

    def tool(self, name: str, **wanted: Param | None) -> Series | None:
        """The tool's series that has these params, if the profile has one."""
        return next((s for s in self.series if includes(s.params, {"tool": name, **wanted})), None)

    def add(self, raw_files: Iterable[RawFile], folder: Path) -> None:
        by_params = {format_params(series.params): series for series in self.series}
        for raw_file in raw_files:
            for record in raw_file.records:
                at = RoundId(raw_file.pass_number, getattr(record, "round", 0))
                if isinstance(record, Header):
                    self.system = System(record.system, record.wine)
                elif isinstance(record, Audit):
                    self.audits[at] = record
                elif isinstance(record, Load):
                    self.loads.setdefault(at, {})[format_params(record.during)] = record
                elif isinstance(record, Clock):
                    self.clocks.setdefault(at, []).append(record.core_hz)
                elif isinstance(record, SampleRecord | Skipped):
                    name = format_params(record.series)
                    if name in by_params:
                        _add_to(by_params[name], name, record, at, folder, self.system)


def _add_to(
    series: Series,
    name: str,
    record: SampleRecord | Skipped,
    at: RoundId,
    folder: Path,
    system: System,
) -> None:
    if isinstance(record, SampleRecord):
        series.samples.append(Sample(at, record.cpu, record.values, folder, name, system))
    elif isinstance(record, Failed):
        if series.problem is None or series.problem.status == "skipped":
            series.problem = Gap("failed", record.reason)
    elif series.problem is None:
        series.problem = Gap("skipped", record.reason)
