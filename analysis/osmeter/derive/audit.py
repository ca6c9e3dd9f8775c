"""Judges what else went on while a row was measured. A disturbed row says so, and keeps its status.

Each round is audited, and a row is disturbed when half of its rounds are. Fewer cannot carry its
median beyond the calm rounds, and show in its interval.
"""

import itertools
import statistics
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from osmeter.catalog.spec import Spec
from osmeter.derive.figure import Check, Figure
from osmeter.derive.load import crowded_share, stolen_ns, stolen_share, waiting_share
from osmeter.derive.measured import Measured, RoundId


class _Rule(NamedTuple):
    limit: float
    text: str


_RULES = {
    "other_load": _Rule(0.15, "other work took {:.0%} of the CPU"),
    "paused": _Rule(0.05, "the run was paused for {:.0%} of the time"),
    "steal": _Rule(0.05, "the hypervisor took {:.0%} of the CPU"),
    "thermal": _Rule(0, "the CPU was throttled for heat {:,.0f} times a round"),
    "cpu_quota": _Rule(0, "a CPU quota paused the run {:,.0f} times a round"),
    "interrupts": _Rule(1000, "devices interrupted each CPU {:,.0f} times a second"),
    "clock_drift": _Rule(0.10, "the core clock was {:.0%} slower than in the fastest pass"),
}
# A hypervisor takes time to emulate the device that we wait for, and that is part of its cost.
_DEVICE_STEAL_LIMIT = 0.15
# A brief round can slip between a busy loop's turns, and the kernel counts steal in steps of 10 ms.
_SHORTEST_STRETCH_NS = 100e6


def _check(name: str, found: float, uses_devices: bool) -> Check:
    limit, text = _RULES[name]
    if name == "steal" and uses_devices:
        limit = _DEVICE_STEAL_LIMIT
    return Check(
        kind="evidence",
        against=f"audit.{name}",
        verdict="pass" if found <= limit else "inconclusive",
        theirs=found,
        tolerance=limit,
        note="" if found <= limit else text.format(found),
    )


def _fastest_pass_hz(measured: Measured) -> float:
    by_pass: dict[int, list[float]] = {}
    for at, readings in measured.clocks.items():
        by_pass.setdefault(at.pass_number, []).extend(readings)
    return max(map(statistics.median, by_pass.values()), default=0.0)


def _stretches(measured: Measured) -> Iterator[list[RoundId]]:
    """A pass's rounds, joined with their neighbours until they are long enough to judge."""
    for _, rounds in itertools.groupby(sorted(measured.audits), lambda at: at.pass_number):
        stretches: list[list[RoundId]] = [[]]
        elapsed_ns = 0
        for at in rounds:
            stretches[-1].append(at)
            elapsed_ns += sum(load.elapsed_ns for load in measured.loads.get(at, {}).values())
            if elapsed_ns >= _SHORTEST_STRETCH_NS:
                stretches.append([])
                elapsed_ns = 0
        rest = stretches.pop() if len(stretches) > 1 else []
        yield from [*stretches[:-1], stretches[-1] + rest]


def _shares(measured: Measured, stretch: list[RoundId]) -> dict[str, float]:
    loads = [load for at in stretch for load in measured.loads.get(at, {}).values()]
    other_load = max(crowded_share(loads), waiting_share(loads))
    return {"other_load": other_load, "steal": stolen_share(loads)}


def _findings(
    measured: Measured, at: RoundId, shares: dict[str, float], fastest_hz: float
) -> dict[str, float]:
    audit, loads = measured.audits[at], [*measured.loads.get(at, {}).values()]
    # A vCPU that is held up makes the supervisor late too. Suspension is missing from elapsed_ns.
    paused_ns = max(0.0, audit.paused_ns - stolen_ns(loads))
    clocks = measured.clocks.get(at)
    found = {
        "other_load": shares["other_load"],
        "paused": paused_ns / max(audit.elapsed_ns, paused_ns, 1),
        "steal": shares["steal"],
        "thermal": audit.thermal_throttles,
        "cpu_quota": audit.quota_throttles,
        "clock_drift": max(0.0, 1 - statistics.median(clocks) / fastest_hz) if clocks else 0.0,
    }
    if audit.cpu_count is None:
        return {name: found[name] for name in ("paused", "clock_drift")}
    if not measured.spec.needs:
        capacity_s = max(1, audit.elapsed_ns * audit.cpu_count) / 1e9
        found["interrupts"] = audit.device_interrupts / capacity_s
    return found


class Auditor:
    def __init__(self, measured: Measured) -> None:
        self._loads, self._uses_devices = measured.loads, bool(measured.spec.needs)
        fastest_hz = _fastest_pass_hz(measured)
        self._rounds: dict[RoundId, dict[str, float]] = {}
        for stretch in _stretches(measured):
            shares = _shares(measured, stretch)
            self._rounds |= {at: _findings(measured, at, shares, fastest_hz) for at in stretch}

    def checks(self, figure: Figure) -> list[Check]:
        rounds = {at: dict(self._rounds[at]) for at in figure.rounds if at in self._rounds}
        # A series may use CPUs that the rest of its round leaves alone.
        for sample in figure.samples:
            found = rounds.get(sample.round)
            if found and (own := self._loads.get(sample.round, {}).get(sample.series)):
                found["other_load"] = max(found["other_load"], crowded_share([own]))
        return [
            _check(
                name, statistics.median_high(r[name] for r in rounds.values()), self._uses_devices
            )
            for name in next(iter(rounds.values()), {})
        ]


def unwatched(measured: Measured) -> list[Check]:
    """In place of the checks that only Linux has the counts for."""
    if measured.system.is_linux:
        return []
    note = f"on {measured.system.title}, other work on the CPUs is not watched"
    return [Check(kind="evidence", against="audit.other_load", verdict="skipped", note=note)]


def excused(checks: list[Check], audit: list[Check], spec: Spec) -> list[Check]:
    """No cross-check fails on a row that lost time. Our median batch sheds what a tool's mean
    keeps, so the two then disagree steadily with neither at fault. Drift meets both alike.
    Nor does evidence that `needs_calm`: its miss is the disturbance, seen a second time."""
    if all(c.verdict == "pass" or c.against == "audit.clock_drift" for c in audit):
        return checks
    upset = {e.counter for row in spec.rows for e in row.evidence if e.needs_calm}
    return [
        replace(c, verdict="inconclusive", note=f"{c.note}, but the run was too disturbed to judge")
        if c.verdict == "fail" and (c.kind == "crosscheck" or c.against in upset)
        else c
        for c in checks
    ]
