"""Judges what else went on while a row was measured. A disturbed row says so, and keeps its status.

Each round is audited, and a row is disturbed when half of its rounds are. Fewer cannot carry its
median beyond the calm rounds, and show in its interval.
"""

import statistics
from dataclasses import replace
from typing import NamedTuple

from osmeter.derive.figure import Check, Figure
from osmeter.derive.load import crowded_share, stolen_share, waiting_share
from osmeter.derive.measured import Measured, RoundId
from osmeter.derive.raw import Audit, Load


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
    "clock_drift": _Rule(0.10, "the core clock moved by {:.0%}"),
}


def _check(name: str, found: float) -> Check:
    limit, text = _RULES[name]
    return Check(
        kind="evidence",
        against=f"audit.{name}",
        verdict="pass" if found <= limit else "inconclusive",
        theirs=found,
        tolerance=limit,
        note="" if found <= limit else text.format(found),
    )


def _clock_drift(measured: Measured) -> float:
    """Between the fastest and the slowest pass."""
    by_pass: dict[int, list[float]] = {}
    for at, readings in measured.clocks.items():
        by_pass.setdefault(at.pass_number, []).extend(readings)
    medians = [statistics.median(readings) for readings in by_pass.values()]
    return max(medians) / min(medians) - 1 if medians else 0.0


def _findings(audit: Audit, loads: list[Load], uses_devices: bool) -> dict[str, float]:
    found = {
        "other_load": max(crowded_share(loads), waiting_share(loads)),
        # A suspended machine's time is missing from elapsed_ns.
        "paused": audit.paused_ns / max(audit.elapsed_ns, audit.paused_ns, 1),
        "steal": stolen_share(loads),
        "thermal": audit.thermal_throttles,
        "cpu_quota": audit.quota_throttles,
    }
    if not uses_devices:
        capacity_s = max(1, audit.elapsed_ns * audit.cpu_count) / 1e9
        found["interrupts"] = audit.device_interrupts / capacity_s
    return found


class Auditor:
    def __init__(self, measured: Measured) -> None:
        self._loads = measured.loads
        self._drift = _clock_drift(measured)
        self._rounds: dict[RoundId, dict[str, float]] = {
            at: _findings(audit, [*measured.loads.get(at, {}).values()], bool(measured.spec.needs))
            for at, audit in measured.audits.items()
        }

    def checks(self, figure: Figure) -> list[Check]:
        rounds = {at: dict(self._rounds[at]) for at in figure.rounds if at in self._rounds}
        # A series may use CPUs that the rest of its round leaves alone.
        for sample in figure.samples:
            found = rounds.get(sample.round)
            if found and (own := self._loads.get(sample.round, {}).get(sample.series)):
                found["other_load"] = max(found["other_load"], crowded_share([own]))
        if not rounds:
            return []
        checks = [
            _check(name, statistics.median_high(found[name] for found in rounds.values()))
            for name in next(iter(rounds.values()))
        ]
        return [*checks, _check("clock_drift", self._drift)]


def excused(checks: list[Check], audit: list[Check]) -> list[Check]:
    """No cross-check fails on a row that lost time. Our median batch sheds what a tool's mean
    keeps, so the two then disagree steadily with neither at fault. Drift meets both alike."""
    if all(c.verdict == "pass" or c.against == "audit.clock_drift" for c in audit):
        return checks
    return [
        replace(c, verdict="inconclusive", note=f"{c.note}, but the run was too disturbed to judge")
        if (c.kind, c.verdict) == ("crosscheck", "fail")
        else c
        for c in checks
    ]
