"""manifest.json: what was run, on what, and with which build."""

import shlex
from datetime import datetime, timezone
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from osmeter.params import Param, Params

FORMAT = 1
LONGEST_LABEL = 80  # characters


def timestamp(moment: datetime | None = None) -> str:
    """Now, or that moment in UTC, as the manifest writes times."""
    return (moment or datetime.now(timezone.utc)).strftime("%Y-%m-%dT%H:%M:%SZ")


class ExtraPasses(Struct):
    """What a budget adds to one client's passes. They hold only visits."""

    count: int
    seconds: float  # each
    visit_ms: dict[str, int]  # in each, by experiment


class Request(Struct):
    """What `--series` asked of one experiment. Each series stands for every combination."""

    rounds: int | None = None
    series: list[dict[str, list[Param]]] = field(default_factory=list)


class UserExperiment(Struct, kw_only=True):
    """One that `--experiments` added. Its code is not in the bundle."""

    sha256: str  # of its spec, C and Python
    has_derive: bool  # so its rows cannot be derived from the spec alone
    spec: dict[str, Any]


class Parameters(Struct, kw_only=True):
    experiments: list[str]
    rounds_per_pass: list[int]
    cache_limit_bytes: int | None = None
    # For each client and experiment, the series as they were fitted to that machine.
    series: dict[str, dict[str, list[Params]]] = field(default_factory=dict)
    budget_s: float | None = None
    extra_passes: dict[str, ExtraPasses] = field(default_factory=dict)  # by client
    requested: dict[str, Request] = field(default_factory=dict)  # by experiment
    rounds: dict[str, Annotated[int, Meta(ge=1)]] = field(
        default_factory=dict
    )  # where it has its own

    def rounds_of(self, experiment: str) -> list[int]:
        """In each pass."""
        if experiment not in self.rounds:
            return self.rounds_per_pass
        total = self.rounds[experiment]
        passes = min(total, len(self.rounds_per_pass))
        return [(total + later) // passes for later in reversed(range(passes))]

    def has_own_series(self, experiment: str) -> bool:
        return bool(self.requested.get(experiment, Request()).series)

    def pass_count(self, client: str, experiment: str) -> int:
        extra = self.extra_passes.get(client)
        count = extra.count if extra and experiment in extra.visit_ms else 0
        return len(self.rounds_of(experiment)) + count


ChangeKind = Literal["wrap", "sysctl", "sysfs", "kernel-arg", "kernel", "nothing"]
Side = Literal["A", "B"]
SIDE = "side"  # the param that each row of an A/B run has


class AB(Struct, kw_only=True):
    """What `osmeter ab` compared. Each block of it is a pass."""

    kind: ChangeKind
    value: str
    within: Annotated[float, Meta(gt=0, le=1)] = 0.03
    budget_s: float = 180
    blocks: Annotated[int, Meta(ge=1, le=1000)] = 1  # as planned

    @property
    def option(self) -> str:
        return shlex.join(filter(None, (f"--{self.kind}", self.value)))

    @property
    def boots(self) -> bool:
        """Whether each block is one side's boot, and not a series of pairs."""
        return self.kind in ("kernel-arg", "kernel")

    @property
    def looks(self) -> int:
        """The number of points at which it could stop with more pairs than before."""
        return self.blocks // 2 if self.boots else self.blocks


class Manifest(Struct, kw_only=True):
    format: int
    complete: bool
    version: str
    analysis_version: int
    method_versions: dict[str, int]
    source_commit: str | None = None
    source_dirty: bool | None = None
    source_sha256: str | None = None  # of osmeter's code as it ran
    user_experiments: dict[str, UserExperiment] = field(default_factory=dict)
    binary_sha256: dict[str, str] = field(default_factory=dict)  # by architecture
    compiler: str | None = None
    flags: list[str] = field(default_factory=list)
    toolchain: Literal["pinned", "system"] | None = None
    built_by: Literal["nix", "make"] | None = None
    lock_revision: str | None = None
    label: str | None = None  # the user's own name for the run
    profile: str
    seed: int
    parameters: Parameters
    ab: AB | None = None  # only in a run of `osmeter ab`
    kit: str | None = None  # the target of the kit that measured it, on a machine left untuned
    clients: dict[str, str | None]  # each measured host: its server, if it has one
    tool_versions: dict[str, dict[str, str]] = field(default_factory=dict)  # by host
    started: str  # ISO 8601, UTC
    finished: str | None = None
    measuring_s: float | None = None  # spent inside the benchmark, by the slowest client
    problems: list[str] = field(default_factory=list)  # why the run is not complete
