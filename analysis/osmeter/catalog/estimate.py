"""The disk space and the time that experiments need on a given machine."""

from collections.abc import Iterable
from typing import NamedTuple

from osmeter.bundle.machine import Machine
from osmeter.catalog.discovery import experiment_module, specs
from osmeter.catalog.plan import spec_series
from osmeter.params import Params

# Sustained writing or reading. The specs' seconds allow for the first.
SOLID_BYTES_PER_S, _ROTATING_BYTES_PER_S = 300e6, 100e6


class Cost(NamedTuple):
    """What an experiment's `plan.cost(series, machine, cache_limit)` returns, if it has one."""

    file_bytes: int
    seconds: float | None  # None to keep the spec's


def disk_bytes_per_s(machine: Machine) -> float:
    return _ROTATING_BYTES_PER_S if machine.may_rotate() else SOLID_BYTES_PER_S


def _own_cost(name: str, profile: str, machine: Machine, cache_limit: int | None) -> Cost:
    cost = getattr(experiment_module(name, "plan"), "cost", None)
    return cost(spec_series(name, profile), machine, cache_limit) if cost else Cost(0, None)


def file_bytes(series: Iterable[Params]) -> int:
    """Files of one size are shared."""
    counts: dict[int, int] = {}
    for each in (each for each in series if "size" in each):
        size, files = int(each["size"]), each["readers"] if each.get("files") == "separate" else 1
        counts[size] = max(int(files), counts.get(size, 0))
    return sum(size * count for size, count in counts.items())


def space_bytes(
    profile: str, experiments: list[str], machine: Machine, cache_limit: int | None = None
) -> int:
    """The free space for their test files, of which a fifth stays free."""
    fixed = file_bytes(each for name in experiments for each in spec_series(name, profile))
    own = sum(_own_cost(name, profile, machine, cache_limit).file_bytes for name in experiments)
    return (fixed + own) * 5 // 4


def seconds(name: str, profile: str, machine: Machine, cache_limit: int | None = None) -> float:
    """Reads are bounded in time, so a slow disk adds only the writing of the files."""
    if (own := _own_cost(name, profile, machine, cache_limit).seconds) is not None:
        return own
    spec = specs()[name]
    written = file_bytes(spec_series(name, profile)) if "data_dir" in spec.needs else 0
    slower_s = written / disk_bytes_per_s(machine) - written / SOLID_BYTES_PER_S
    return spec.profiles[profile].seconds + spec.profiles[profile].visit_seconds + slower_s
