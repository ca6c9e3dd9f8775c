"""The rule: follows one row from night to night, and says what each night is."""

import math
import statistics
from collections import deque
from dataclasses import dataclass
from typing import Literal, NamedTuple

from osmeter.bundle.rows import SummaryRow
from osmeter.history.baseline import CONFIRMING_DEVIATIONS, FEWEST_NIGHTS, Baseline
from osmeter.history.nights import Night
from osmeter.history.scale import Scale

WINDOW_NIGHTS = 60
RECENT_NIGHTS = 7
NIGHTS_AFTER_ACCEPTING = 3
_STANDING_SHARE = 0.5  # of the limit, so that an alert close to it does not come and go

State = Literal[
    "regression", "drift", "broken", "missing", "invalid", "warning",
    "improved", "changed", "accepted", "learning", "ok", "skipped",
]  # fmt: skip


@dataclass(slots=True)
class Point:
    """One row on one night."""

    night: Night
    row: SummaryRow | None
    state: State = "ok"
    reason: str = ""  # why it was not judged
    cost: float | None = None  # None unless the figure is valid
    disturbance: str = ""
    baseline: Baseline | None = None  # what it was held against


class Alert(NamedTuple):
    kind: Literal["regression", "drift"]
    baseline: Baseline
    value: float  # the median of the latest nights
    before: Night  # the last night of the baseline
    points: list[Point]  # the nights that show it


def _costs(points: list[Point]) -> list[float]:
    return [point.cost for point in points if point.cost is not None]


class Tracker:
    def __init__(self, scale: Scale) -> None:
        self.scale = scale
        self.usual: deque[Point] = deque(maxlen=WINDOW_NIGHTS)
        self.first: list[Point] = []  # the fixed baseline, against which drift shows
        self.away: list[Point] = []  # the latest nights, if they all lie off to one side
        self.alert: Alert | None = None
        self.is_expected = False  # whether a night without the row would be missing it
        self._side = 0
        self._fixed: Baseline | None = None
        self._earlier_deviation: float | None = None

    @property
    def nights_needed(self) -> int:
        return FEWEST_NIGHTS if self._earlier_deviation is None else NIGHTS_AFTER_ACCEPTING

    def baseline(self) -> Baseline | None:
        costs = _costs([*self.usual])
        if len(costs) >= FEWEST_NIGHTS:
            return Baseline.of(self.scale, costs)
        if self._earlier_deviation is None or len(costs) < NIGHTS_AFTER_ACCEPTING:
            return None
        # The old noise stands in, widened by the doubt in a level taken from so few nights.
        deviation = self._earlier_deviation * math.sqrt(1 + math.pi / 2 / len(costs))
        return Baseline(self.scale, statistics.median(costs), deviation, len(costs))

    def add(self, point: Point) -> None:
        """Sets the state of a valid night."""
        assert point.cost is not None
        self.is_expected = True
        point.baseline = baseline = self.baseline()
        if baseline is None:
            point.state = "learning"
            point.reason = f"{len(self.usual) + 1} of {self.nights_needed} nights for a baseline"
            self._keep([point])
            return
        side = self._side_of(point.cost - baseline.level, baseline)
        if side and point.disturbance and not self._is_usually_disturbed():
            point.state, point.reason, point.cost = "invalid", point.disturbance, None
            return
        if side != self._side:
            # A lone bad night is part of the noise. A confirmed spell is not.
            self._keep(self.away if len(self.away) == 1 else [])
            self.away, self._side = [], side
        if side:
            self._stray(point)
        else:
            self._keep([point])
        self.alert = self._regression(baseline) or self._drift()
        if self.alert:
            point.state = self.alert.kind

    def accept(self) -> None:
        """Makes the present level the usual one. A row that has not moved keeps its baseline."""
        shown, baseline = self.alert.points if self.alert else self.away, self.baseline()
        self.first, self._fixed, self.is_expected = [], None, False
        if shown and baseline:
            self._earlier_deviation = baseline.deviation
            for point in shown:
                point.state = "accepted"
            self._start_from(shown)

    def _side_of(self, excess: float, baseline: Baseline) -> int:
        """1 for worse, -1 for better, 0 for usual."""
        side = 1 if excess > 0 else -1
        if side != self._side:
            limit = baseline.limit()
        elif len(self.away) == 1:
            limit = baseline.limit(CONFIRMING_DEVIATIONS)
        else:
            limit = baseline.limit() * _STANDING_SHARE
        return side if abs(excess) > limit else 0

    def _is_usually_disturbed(self) -> bool:
        return 2 * sum(bool(point.disturbance) for point in self.usual) >= len(self.usual)

    def _stray(self, point: Point) -> None:
        self.away.append(point)
        confirmed = len(self.away) > 1
        if self._side > 0 and self.scale.can_be_worse:
            point.state = "warning"
            return
        if confirmed:
            point.state = "improved" if self.scale.can_be_worse else "changed"
        # Adopted any sooner, a quiet spell would make the return to normal a regression.
        if len(self.away) >= FEWEST_NIGHTS:
            self._start_from(self.away)

    def _start_from(self, points: list[Point]) -> None:
        self.usual.clear()
        self.first, self.away, self.alert, self._side, self._fixed = [], [], None, 0, None
        self._keep(points)

    def _keep(self, points: list[Point]) -> None:
        self.usual.extend(points)
        self.first += points[: FEWEST_NIGHTS - len(self.first)]
        if self._fixed is None and len(self.first) == FEWEST_NIGHTS:
            self._fixed = Baseline.of(self.scale, _costs(self.first))

    def _regression(self, baseline: Baseline) -> Alert | None:
        if self._side <= 0 or len(self.away) < 2 or not self.scale.can_be_worse:
            return None
        cost = statistics.median(_costs(self.away[-RECENT_NIGHTS:]))
        return Alert(
            "regression", baseline, self.scale.value(cost), self.usual[-1].night, self.away
        )

    def _drift(self) -> Alert | None:
        if self._fixed is None or not self.scale.can_be_worse:
            return None
        recent = [*self.usual, *self.away[-RECENT_NIGHTS:]][-RECENT_NIGHTS:]
        cost = statistics.median(_costs(recent))
        stands = self.alert is not None and self.alert.kind == "drift"
        if cost - self._fixed.level <= self._fixed.limit() * (_STANDING_SHARE if stands else 1):
            return None
        return Alert("drift", self._fixed, self.scale.value(cost), self.first[-1].night, recent)
