"""Judges what else went on while an experiment ran. A disturbed row says so, and keeps its status:
its rounds and their interval already hold the damage."""

import statistics

from osmeter.derive.figure import Check
from osmeter.derive.measured import Measured

OTHER_LOAD_SHARE = 0.15  # of the time of the CPUs in use
STEAL_SHARE = 0.05
CLOCK_DRIFT = 0.10  # between the fastest and the slowest pass
DEVICE_INTERRUPTS_PER_S = 1000  # on each CPU, in an experiment that uses no device
# The kernel counts CPU time in ticks of 10 ms, so a short experiment may be a few ticks out.
_TICK_ERROR_NS = 50e6


def _check(against: str, found: float, limit: float, text: str) -> Check:
    calm = found <= limit
    return Check(
        kind="evidence",
        against=f"audit.{against}",
        verdict="pass" if calm else "inconclusive",
        theirs=found,
        tolerance=limit,
        note="" if calm else text,
    )


def _clock_drift(measured: Measured) -> float:
    by_pass: dict[int, list[float]] = {}
    for at, readings in measured.clocks.items():
        by_pass.setdefault(at.pass_number, []).extend(readings)
    medians = [statistics.median(readings) for readings in by_pass.values()]
    return max(medians) / min(medians) - 1 if medians else 0.0


def audit_checks(measured: Measured) -> list[Check]:
    audits = measured.audits
    capacity_ns = sum(audit.elapsed_ns * audit.cpu_count for audit in audits)
    if not capacity_ns:
        return []
    other = sum(max(0, a.busy_ns - a.own_ns - _TICK_ERROR_NS) for a in audits) / capacity_ns
    steal = sum(max(0, a.steal_ns - _TICK_ERROR_NS) for a in audits) / capacity_ns
    thermal = sum(audit.thermal_throttles for audit in audits)
    quota = sum(audit.quota_throttles for audit in audits)
    drift = _clock_drift(measured)
    checks = [
        _check("other_load", other, OTHER_LOAD_SHARE, f"other work took {other:.0%} of the CPUs"),
        _check("steal", steal, STEAL_SHARE, f"the hypervisor took {steal:.0%} of the CPUs"),
        _check("thermal", thermal, 0, f"the CPU was throttled for heat {thermal} times"),
        _check("cpu_quota", quota, 0, f"a CPU quota paused the run {quota} times"),
        _check("clock_drift", drift, CLOCK_DRIFT, f"the core clock moved by {drift:.0%}"),
    ]
    if not measured.spec.needs:
        rate = sum(audit.device_interrupts for audit in audits) / capacity_ns * 1e9
        text = f"devices interrupted each CPU {rate:,.0f} times a second"
        checks.append(_check("interrupts", rate, DEVICE_INTERRUPTS_PER_S, text))
    return checks
