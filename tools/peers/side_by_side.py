"""Runs an experiment and its peers by turns, so that a swing of the machine meets both."""

import math
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from osmeter.bundle.rows import DISTURBED, SummaryRow
from osmeter.crosscheck_tools.refusal import Refused
from osmeter.derive.stats.signed_rank import centre
from osmeter.params import Params
from osmeter.units import format_quantity
from tools.peers.our_side import OurSide
from tools.peers.outcome import Outcome, Target, Unmeasurable, from_logs
from tools.peers.spread import spread, spread_ratio

SPREAD = "Spread: "
NO_MORE = Target("at most", 1)
NO_LESS = Target("at least", 1)


@dataclass
class Peer:
    name: str
    measure: Callable[[], float]  # one run's figure, in our row's unit
    figures: list[float] = field(default_factory=list)  # one for each turn
    run_s: float = 0
    problem: str = ""

    def run_turn(self, runs: int) -> float:
        """The median of so many runs. After a failure it is not run again."""
        if not self.problem:
            try:
                start = time.monotonic()
                figure = statistics.median(self.measure() for _ in range(runs))
                self.run_s = (time.monotonic() - start) / runs
                return figure
            except (Unmeasurable, Refused) as reason:
                self.problem = str(reason)
        return math.nan


@dataclass(frozen=True)
class Comparison:
    title: str
    metric: str
    params: Params
    peers: Sequence[Peer]  # of several, the one with the highest median counts
    target: Target | None = None  # for ours over theirs
    with_spread: bool = True


def share_time(round_s: float, peers_s: Sequence[float]) -> tuple[int, list[int]]:
    """Our rounds in a turn, and each peer's runs: no peer gets less time than we do."""
    rounds = max(1, math.floor(min(peers_s) / round_s))
    return rounds, [math.ceil(rounds * round_s / run_s) for run_s in peers_s]


def _take_turns(ours: OurSide, peers: list[Peer], turns: int) -> None:
    ours.run_turn(0, 1)  # writes any test files, which the peers read too
    for peer in peers:
        if not peer.run_s:
            peer.run_turn(1)
    peers = [peer for peer in peers if not peer.problem]
    if not peers:
        return
    rounds, runs = share_time(ours.run_turn(0, 1), [peer.run_s for peer in peers])
    for turn in range(1, turns + 1):
        # Each side goes first in half of the turns.
        if turn % 2:
            ours.run_turn(turn, rounds)
        for peer, count in zip(peers, runs, strict=True):
            peer.figures.append(peer.run_turn(count))
        if not turn % 2:
            ours.run_turn(turn, rounds)


def _sides(ours: OurSide, comparison: Comparison) -> tuple[SummaryRow, list[float], Peer]:
    for peer in comparison.peers:
        if peer.problem:  # it might have been the best
            raise Unmeasurable(peer.problem)
    row, turns = ours.row(comparison.metric, comparison.params)
    best = max(comparison.peers, key=lambda peer: statistics.median(peer.figures))
    return row, [statistics.median(rounds) for rounds in turns], best


def _ratio(blank: Outcome, row: SummaryRow, ours: list[float], peer: Peer) -> Outcome:
    logs = [math.log(a / b) for a, b in zip(ours, peer.figures, strict=True)]
    return replace(
        blank,
        figure=from_logs(centre(logs)),
        ours=format_quantity(statistics.median(ours), row.unit),
        theirs=f"{format_quantity(statistics.median(peer.figures), row.unit)}, {peer.name}",
        note=row.note,
    )


def _spread(blank: Outcome, row: SummaryRow, ours: list[float], peer: Peer) -> Outcome:
    return replace(
        blank,
        figure=spread_ratio(ours, peer.figures),
        ours=f"{spread(ours):.1%}",
        theirs=f"{spread(peer.figures):.1%}, {peer.name}",
        note="disturbed" if DISTURBED in row.note else "",
    )


def side_by_side(ours: OurSide, comparisons: Sequence[Comparison], turns: int) -> Iterator[Outcome]:
    """Gives every row of the comparisons, each with its figure or its reason."""
    problem = ""
    try:
        _take_turns(ours, [peer for comparison in comparisons for peer in comparison.peers], turns)
    except Unmeasurable as reason:
        problem = str(reason)
    for comparison in comparisons:
        rows = [(Outcome(comparison.title, comparison.target), _ratio)] if comparison.target else []
        if comparison.with_spread:
            rows.append((Outcome(f"{SPREAD}{comparison.title}", NO_MORE), _spread))
        for blank, fill in rows:
            try:
                if problem:
                    raise Unmeasurable(problem)
                yield fill(blank, *_sides(ours, comparison))
            except Unmeasurable as reason:
                yield replace(blank, note=str(reason))
