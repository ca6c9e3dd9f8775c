"""Invented nights, with the kinds of noise that real ones have, and bundles made of them."""

import copy
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path

import msgspec

from osmeter import __version__
from osmeter.bundle.csv_files import format_rows
from osmeter.bundle.machine import Cpu, Machine
from osmeter.bundle.manifest import FORMAT, Manifest, Parameters
from osmeter.bundle.rows import CheckRow, RoundRow, SummaryRow
from osmeter.bundle.sums import write_sums
from osmeter.catalog.discovery import metric_of, specs
from osmeter.catalog.plan import select_experiments
from osmeter.catalog.spec import PROFILES
from osmeter.compare.differences import Setup
from osmeter.history.nights import Night, format_time

FIRST_NIGHT = datetime(2025, 1, 1, 2, 17, tzinfo=timezone.utc)
_TYPICAL = {"ns": 800.0, "B/s": 9e9, "B": 2.0**28, "Hz": 3e9, "ratio": 1.0}
_COURSE = select_experiments([])
_MEMORY = 0.7  # the share of one night's drift that is left on the next


@dataclass(frozen=True)
class Noise:
    """Each row's standard deviation from night to night, and how its variance is made up."""

    deviation: float = 0.03
    shared: float = 0.3  # by all the rows of a night
    drifting: float = 0.3  # carried over from earlier nights
    freedom: int | None = None  # of Student's t, for heavy tails; None is the normal distribution
    unevenness: float = 0  # the standard deviation, between rows, of the log of `deviation`


def noise_factors(rows: int, noise: Noise, seed: int) -> Iterator[list[float]]:
    """For one night after another, what each row's typical value is multiplied by."""
    draw = random.Random(seed)
    shares = noise.shared, noise.drifting, 1 - noise.shared - noise.drifting
    shared, drifting, own = (noise.deviation * math.sqrt(share) for share in shares)

    def shock(deviation: float) -> float:
        value = draw.gauss(0, deviation)
        if noise.freedom:
            value *= math.sqrt((noise.freedom - 2) / draw.gammavariate(noise.freedom / 2, 2))
        return value

    drifts = [shock(drifting) for _ in range(rows)]
    sizes = [draw.lognormvariate(0, noise.unevenness) if noise.unevenness else 1 for _ in drifts]
    while True:
        tonight = shock(shared)
        yield [
            math.exp(size * (tonight + drift + shock(own)))
            for size, drift in zip(sizes, drifts, strict=True)
        ]
        fresh = drifting * math.sqrt(1 - _MEMORY**2)
        drifts = [_MEMORY * drift + shock(fresh) for drift in drifts]


def _typical_rows(host: str) -> list[SummaryRow]:
    rows = []
    for headline in (row for name in _COURSE for row in specs()[name].headline):
        metric = metric_of(headline.metric, headline.params)
        assert metric is not None
        name = host, headline.metric, headline.params
        value = 1.5 if metric.absolute_margin else _TYPICAL[metric.unit]
        rows.append(SummaryRow(*name, unit=metric.unit, value=value, rounds=10, headline=True))
    return rows


def _setup(host: str, started: datetime, seed: int) -> Setup:
    machine = Machine(host=host, architecture="x86_64", kernel="6.1.0", cpu=Cpu(model="Example"))
    manifest = Manifest(
        format=FORMAT,
        complete=True,
        version=__version__,
        analysis_version=1,
        method_versions={name: specs()[name].method_version for name in _COURSE},
        profile="quick",
        seed=seed,
        parameters=Parameters(experiments=list(_COURSE), rounds_per_pass=PROFILES["quick"]),
        clients={host: None},
        started=format_time(started),
        finished=format_time(started + timedelta(minutes=3)),
    )
    return Setup(machine, None, manifest)


def simulate(
    count: int,
    noise: Noise | None = None,
    seed: int = 0,
    host: str = "alpha",
    apart: timedelta = timedelta(days=1),
) -> list[Night]:
    """Every headline row of the suite, on nights on which nothing but noise happens."""
    typical, nights = _typical_rows(host), []
    names = [row.key[1:] for row in typical]
    factors = noise_factors(len(typical), noise or Noise(), seed)
    for number in range(count):
        rows = list(map(copy.copy, typical))
        for row, factor in zip(rows, next(factors), strict=True):
            row.value = (row.value or 0) * factor
            row.low, row.high = row.value * 0.98, row.value * 1.02
        started = FIRST_NIGHT + number * apart
        name = f"{started:%Y%m%dT%H%M%SZ}-{host}"
        setup = _setup(host, started, number)
        nights.append(Night(name, started, setup, dict(zip(names, rows, strict=True))))
    return nights


def write_night(results: Path, night: Night, other_rows: int = 0) -> Path:
    """A sealed bundle without raw data. `other_rows` gives it the bulk of a real one's sweeps."""
    manifest, machine = copy.deepcopy(night.setup.manifest), night.setup.machine
    rows = list(night.rows.values())
    for number in range(other_rows):
        row = copy.copy(rows[number % len(night.rows)])
        row.params, row.headline = {**row.params, "size": 4096 + number}, False
        row.mean, row.sd, row.cycles = row.value, row.low, row.high
        rows.append(row)
        series = manifest.parameters.series.setdefault(machine.host, {})
        series.setdefault("memory_latency", []).append(row.params)
    folder = results / night.bundle
    files = {
        "manifest.json": msgspec.json.format(msgspec.json.encode(manifest)),
        "machines/host.json": msgspec.json.format(msgspec.json.encode(machine)),
        "summary.csv": format_rows(SummaryRow, rows),
        "rounds.csv": format_rows(RoundRow, []),
        "checks.csv": format_rows(CheckRow, []),
    }
    (folder / "machines").mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    write_sums(folder)
    return folder
