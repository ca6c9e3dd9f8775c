"""Many A/B runs from one in which nothing changed: its rounds, with the sides dealt out anew."""

import random
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from osmeter.bundle.manifest import AB
from osmeter.bundle.opening import open_bundle
from osmeter.catalog.discovery import spec_of
from osmeter.derive.ab_verdicts import Cost, Pairs, judge_row, paired_rows
from osmeter.derive.ab_visits import read_visits
from osmeter.errors import BadInput
from osmeter.run.ab import balanced_order


class Trace(NamedTuple):
    experiment: str
    row: Cost  # not yet judged
    pairs: Pairs  # the earlier and the later round's value, in place of A's and B's


def read_traces(path: Path) -> tuple[AB, list[Trace]]:
    """With the usual margin, since a tiny one is the way to record a run that never stops early."""
    with open_bundle(path) as bundle:
        ab = bundle.manifest.ab
        if ab is None or ab.kind != "nothing":
            raise BadInput(f"{path} is not from `osmeter ab --nothing`.")
        visits = read_visits(bundle, ab, next(iter(bundle.manifest.clients)))
        rows = paired_rows(ab, bundle.summary, bundle.rounds)
    orders: dict[tuple[str, int], str] = {}
    outputs = {key: iter(own) for key, own in visits.outputs.items()}
    for visit in visits.records:
        key = visit.experiment, next(outputs[visit.experiment, visit.side]).pass_number
        orders[key] = orders.get(key, "") + visit.side
    traces = []
    for row, pairs in rows:
        name = spec.name if (spec := spec_of(row.metric, row.params)) else ""
        in_order = {
            (block, n): (a, b) if orders[name, block][2 * n - 2] == "A" else (b, a)
            for (block, n), (a, b) in pairs.items()
        }
        traces.append(Trace(name, row, in_order))
    return replace(ab, within=AB(kind=ab.kind, value="").within), traces


def replay(
    ab: AB, traces: list[Trace], costs: dict[str, float], chance: random.Random
) -> list[Cost]:
    """`costs` multiply B's values, by metric. An experiment stops as it would in a run, but its
    time goes to no other."""
    most = max(n for trace in traces for _, n in trace.pairs)
    orders = [balanced_order(most, chance) for _ in range(ab.looks)]
    rows = []
    for experiment in dict.fromkeys(trace.experiment for trace in traces):
        for look in range(1, ab.looks + 1):
            own = []
            for _, row, pairs in (trace for trace in traces if trace.experiment == experiment):
                dealt = {}
                for (block, n), values in pairs.items():
                    a, b = values if orders[block - 1][2 * n - 2] == "A" else values[::-1]
                    if block <= look:
                        dealt[block, n] = a, b * costs.get(row.metric, 1)
                own.append(replace(row))
                judge_row(own[-1], dealt, ab, len(traces))
            if all(row.settled for row in own):
                break
        rows += own
    return rows
