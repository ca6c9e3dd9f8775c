"""Shares what is left of `--budget` among the experiments with the widest headline intervals."""

import math
import statistics
from collections.abc import Mapping
from typing import NamedTuple

from osmeter.bundle.archive import MAX_ENTRIES
from osmeter.bundle.manifest import ExtraPasses
from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import SummaryRow
from osmeter.catalog.discovery import metric_of
from osmeter.catalog.spec import MOST_VISITS, OFTEN
from osmeter.derive.analysis import analyse, read_measured
from osmeter.derive.measured import Measured
from osmeter.params import format_params
from osmeter.run.events import say
from osmeter.run.review import uses_server
from osmeter.units import format_duration

# It keeps visits 0.4 s apart. Closer ones meet the same noise, and would use up TCP's ports.
_PASS_S = 20
# For all clients together. With their visits' rows, the bundle then stays within its limits.
_MOST_FILES = MAX_ENTRIES // 4
_LEAST_SPARE_S = 1
_WITHOUT_INTERVAL = 10.0  # margins: wider than any


class Need(NamedTuple):
    width: float  # half of the widest headline interval, in margins
    rounds: int  # that gave it
    visit_s: float  # what one more costs


def share_out(needs: Mapping[str, Need], seconds: float, most: int) -> dict[str, float]:
    """The visits, up to `most` each, that leave the widest interval narrowest.

    An interval is taken to narrow with the square root of its rounds.
    """

    def visits_to_reach(width: float) -> dict[str, float]:
        wanted = {name: n.rounds * ((n.width / width) ** 2 - 1) for name, n in needs.items()}
        return {name: min(most, count) for name, count in wanted.items() if count > 0}

    low, high = 0.0, _WITHOUT_INTERVAL + max((need.width for need in needs.values()), default=0)
    for _ in range(50):
        width = (low + high) / 2
        cost_s = sum(n * needs[name].visit_s for name, n in visits_to_reach(width).items())
        low, high = (width, high) if cost_s > seconds else (low, width)
    return visits_to_reach(high)


def _width(row: SummaryRow) -> float:
    metric = metric_of(row.metric, row.params)
    if metric is None or row.value is None or row.low is None or row.high is None:
        return _WITHOUT_INTERVAL
    margin = max(metric.margin * abs(row.value), metric.absolute_margin or 0)
    return (row.high - row.low) / 2 / margin if margin else _WITHOUT_INTERVAL


def _visit_s(measured: Measured) -> float | None:
    """A round's usual time, less that of the series that a visit leaves out."""
    visited = {format_params(s.params) for s in measured.series if OFTEN in s.params and s.samples}
    times_ns = [
        audit.elapsed_ns
        - sum(load.elapsed_ns for name, load in loads.items() if name not in visited)
        for at, audit in measured.audits.items()
        if visited & (loads := measured.loads.get(at, {})).keys()
    ]
    return statistics.median(times_ns) / 1e9 if times_ns else None


def _need(bundle: Bundle, host: str, measured: Measured, turns: int) -> Need | None:
    summary = analyse(bundle, [measured.spec.name], [host]).tables.summary
    rows = [row for row in summary if row.headline and row.value is not None]
    if not rows or (visit_s := _visit_s(measured)) is None:
        return None
    # A row that the visits do not feed would stay as wide.
    widest = max((row for row in rows if 2 * row.rounds > max(r.rounds for r in rows)), key=_width)
    return Need(_width(widest), widest.rounds, visit_s * turns)


def extra_passes(bundle: Bundle, host: str, sharing: int) -> ExtraPasses | None:
    """`sharing` is the number of clients that take turns at the host's server."""
    parameters = bundle.manifest.parameters
    spare_s, needs, turns = float(parameters.budget_s or 0), {}, {}
    for name in parameters.experiments:
        if (
            measured := read_measured(bundle, host, name)
        ) is None:  # left to the run that resumes this one
            return None
        turns[name] = sharing if uses_server(measured.spec.needs) else 1
        spare_s -= measured.seconds * turns[name]
        if need := _need(bundle, host, measured, turns[name]):
            needs[name] = need
    if spare_s < _LEAST_SPARE_S:
        say(f"{host}: the {bundle.manifest.profile} profile has used up the budget.")
        return None
    most_passes = _MOST_FILES // (len(bundle.manifest.clients) * max(len(needs), 1))
    count = min(math.ceil(spare_s / _PASS_S), max(most_passes, 1))
    visits = share_out(needs, spare_s, count * MOST_VISITS)
    if not visits:
        say(f"{host}: no headline row would gain from the rest of the budget.")
        return None
    visit_s = {name: n * needs[name].visit_s / turns[name] for name, n in visits.items()}
    widest = sorted(visits, key=lambda name: -needs[name].width)
    say(f"{host}: the last {format_duration(spare_s)} go to {', '.join(widest)}.")
    visit_ms = {name: math.ceil(1e3 * seconds / count) for name, seconds in visit_s.items()}
    return ExtraPasses(count, round(spare_s / count, 3), visit_ms)
