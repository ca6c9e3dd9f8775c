"""Cross-checks: our rounds against an independent tool's, by the rule that compares two runs."""

import math
import statistics
from collections.abc import Callable
from dataclasses import replace

from osmeter.crosscheck_tools.refusal import Refused
from osmeter.derive.figure import Check, Figure
from osmeter.derive.measured import Sample, Series
from osmeter.derive.stats.interval import FEWEST_ROUNDS
from osmeter.derive.stats.ratio import Estimate, judge, log_ratio

_SIGNALLED = 128  # plus the signal's number, as a shell reports it


def crosscheck(
    figure: Figure,
    tool: Series | None,
    read: Callable[[Sample], float],
    tolerance: float,
    *,
    ours: list[float] | None = None,
) -> None:
    """Adds the tool's verdict on the figure, if the profile ran the tool.

    `read` gives the tool's figure for one sample, in the figure's unit, or raises Refused.
    `ours` stands in for the figure's rounds where the tool reports another statistic of them.
    """
    if tool is None or not figure.rounds:
        return
    name = str(tool.params["tool"])
    theirs, refusal = _readings(tool, read)
    values = [value for value in ours or figure.rounds.values() if value > 0]
    check = Check(kind="crosscheck", against=name, verdict="skipped", tolerance=tolerance)
    if theirs and values:
        figure.checks.append(_judged(check, values, theirs, tolerance))
    else:
        figure.checks.append(replace(check, note=refusal or "there is no figure to compare"))


def _readings(tool: Series, read: Callable[[Sample], float]) -> tuple[list[float], str]:
    """The tool's usable figures, and the first reason for a missing one."""
    readings, reasons = [], [tool.problem.reason] if tool.problem else []
    name = str(tool.params["tool"])
    for sample in tool.samples:
        try:
            if sample["exit_status"] > _SIGNALLED:
                number = sample["exit_status"] - _SIGNALLED
                raise Refused(name, f"it crashed or was killed, by signal {number:.0f}")
            reading = read(sample)
            if sample["exit_status"] != 0:
                raise Refused(name, f"it ended with status {sample['exit_status']:.0f}")
            if not 0 < reading < math.inf:
                raise Refused(name, "its figure is not positive")
            readings.append(reading)
        except Refused as refusal:
            reasons.append(str(refusal))
    return readings, reasons[0] if reasons else ""


def _judged(check: Check, ours: list[float], theirs: list[float], tolerance: float) -> Check:
    check = replace(check, ours=statistics.median(ours), theirs=statistics.median(theirs))
    return verdict_on(check, log_ratio(theirs, ours), tolerance)


def verdict_on(check: Check, estimate: Estimate, tolerance: float) -> Check:
    """The check, judged by the log of our figure over the tool's."""
    ratio = math.exp(estimate.value)
    check = replace(check, ratio=ratio)
    if estimate.low is None or estimate.high is None:
        note = f"a verdict needs {FEWEST_ROUNDS} rounds on each side"
        return replace(check, verdict="inconclusive", note=note)
    span = f"{math.exp(estimate.low):.2f} to {math.exp(estimate.high):.2f}"
    found = f"ours is {ratio:.2f} times the figure of {check.against} ({span})"
    judgement = judge(estimate, math.log1p(tolerance))
    if judgement == "inside":
        return replace(check, verdict="pass", note=found)
    if judgement == "outside":
        return replace(check, verdict="fail", note=f"{found}, beyond the {tolerance:.0%} allowed")
    return replace(check, verdict="inconclusive", note=f"{found}, too noisy to judge")
