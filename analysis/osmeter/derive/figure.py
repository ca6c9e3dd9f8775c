"""A row in the making: its value in each round, and the checks that stand behind it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from osmeter.bundle.rows import Verdict
from osmeter.derive.measured import Gap, RoundId, Sample, Series
from osmeter.params import Params

Reading = Callable[[Sample], float]


@dataclass(frozen=True, kw_only=True)
class Check:
    kind: Literal["evidence", "crosscheck"]
    against: str
    verdict: Verdict
    ours: float | None = None
    theirs: float | None = None
    ratio: float | None = None
    tolerance: float | None = None
    note: str = ""


@dataclass
class Figure:
    metric: str
    params: Params
    rounds: dict[RoundId, float] = field(default_factory=dict)
    gap: Gap | None = None
    samples: list[Sample] = field(default_factory=list)  # what evidence is read from
    checks: list[Check] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # A difference may be zero or less. Any other time, rate or size that is not positive is wrong.
    signed: bool = False


def figure_of(series: Series, metric: str, params: Params, value: Reading) -> Figure:
    """One value from each of the series' samples; with none, the series' reason."""
    rounds = {sample.round: value(sample) for sample in series.samples}
    return Figure(metric, params, rounds, series.problem, list(series.samples))


def combine(
    metric: str, params: Params, sources: Sequence[Figure], value: Callable[..., float]
) -> Figure:
    """`value(a, b, ...)` of the sources in each round that all of them have.

    It is no more trusted than they are: it inherits their evidence, and any failed cross-check.
    """
    shared = [at for at in sources[0].rounds if all(at in source.rounds for source in sources)]
    rounds = {at: value(*(source.rounds[at] for source in sources)) for at in shared}
    gaps = [source.gap for source in sources if source.gap]
    gap = min(gaps, key=lambda gap: gap.status != "failed", default=None)
    return Figure(metric, params, rounds, gap, checks=inherited_checks(sources))


def inherited_checks(sources: Sequence[Figure]) -> list[Check]:
    """For each counter, the sources' worst evidence; and their failed cross-checks."""
    severity = ("pass", "skipped", "inconclusive", "fail")
    checks = [c for s in sources for c in s.checks if c.kind == "evidence" or c.verdict == "fail"]
    checks.sort(key=lambda check: severity.index(check.verdict))
    return list({check.against: check for check in checks}.values())
