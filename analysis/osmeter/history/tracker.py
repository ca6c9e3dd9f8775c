"""The rule: follows one row from night to night, and sets each night's state."""

import math
import re
import statistics
from collections import deque
from dataclasses import dataclass
from typing import Literal, NamedTuple

from osmeter.bundle.rows import SummaryRow
from osmeter.history.baseline import CONFIRMING_DEVIATIONS, FEWEST_NIGHTS, SETTLED_NIGHTS, Baseline
from osmeter.history.nights import Night
from osmeter.history.scale import Scale

WINDOW_NIGHTS = 60
RECENT_NIGHTS = 7
LASTING_NIGHTS = 3  # what goes on for this long is no accident of one night
_LEAST_SLOWDOWN, _MOST_SLOWDOWN = 2, 20  # that a disturbance is taken to explain
_STANDING_SHARE = 0.5  # of the limit, so that an alert close to it does not come and go
_YOUNG_SHARE = 0.75  # the same in its first week, when it may still be a long tail of the noise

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
    baseline: Baseline | None = None  # what it was compared with
    explained_by_disturbance: bool = (
        False  # it is worse, but by no more than its disturbance explains
    )

    @property
    def is_judged(self) -> bool:
        return self.state == "accepted" or self.baseline is not None


class Alert(NamedTuple):
    kind: Literal["regression", "drift"]
    baseline: Baseline
    value: float  # the median of the latest nights
    before: Night  # the last night of the baseline
    points: list[Point]  # the nights that show it


def _costs(points: list[Point]) -> list[float]:
    return [point.cost for point in points if point.cost is not None]


def _slowdown(disturbance: str) -> float:
    """What the loss of the largest share that the note names would do. Any may halve the speed."""
    lost = max(map(float, re.findall(r"(\d+(?:\.\d+)?)%", disturbance)), default=0) / 100
    return max(_LEAST_SLOWDOWN, 1 / max(1 - lost, 1 / _MOST_SLOWDOWN))


class Tracker:
    def __init__(self, scale: Scale) -> None:
        self.scale = scale
        self.usual: deque[Point] = deque(maxlen=WINDOW_NIGHTS)
        self.first: list[Point] = []  # the fixed baseline, against which drift shows
        self.outliers: list[Point] = []  # the latest nights, if they all lie off to one side
        self.alert: Alert | None = None
        self._side = 0
        self._fixed: Baseline | None = None
        self._earlier_deviation: float | None = None

    def baseline(self) -> Baseline | None:
        costs = _costs([*self.usual])
        if self._earlier_deviation is None or len(costs) >= SETTLED_NIGHTS:
            return Baseline.of(self.scale, costs) if len(costs) >= FEWEST_NIGHTS else None
        # The old noise stands in, widened by the doubt in a level taken from so few nights.
        deviation = self._earlier_deviation * math.sqrt(1 + math.pi / 2 / len(costs))
        return Baseline(self.scale, statistics.median(costs), deviation, len(costs))

    def add(self, point: Point) -> None:
        """Sets the state of a valid night."""
        assert point.cost is not None
        point.baseline = baseline = self.baseline()
        if baseline is None:
            point.state = "learning"
            point.reason = f"{len(self.usual) + 1} of {FEWEST_NIGHTS} nights for a baseline"
            self._keep([point])
            return
        side = self._side_of(point.cost - baseline.level, baseline)
        point.explained_by_disturbance = side > 0 and self._disturbance_explains(
            point, point.cost, baseline
        )
        if side != self._side:
            # A lone bad night is part of the noise. Several are not, nor is a disturbed one.
            self._keep(
                self.outliers
                if len(self.outliers) == 1 and not self.outliers[0].explained_by_disturbance
                else []
            )
            self.outliers, self._side = [], side
        if side:
            self._add_outlier(point)
        else:
            self._keep([point])
        self.alert = self._regression(baseline) or self._drift()
        if self.alert:
            point.state = self.alert.kind

    def accept(self) -> None:
        """Makes the present level the usual one. A row that has not moved keeps its baseline."""
        shown, baseline = self.alert.points if self.alert else self.outliers, self.baseline()
        self.first, self._fixed = [], None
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
        elif not self._is_confirmed():
            limit = baseline.limit(CONFIRMING_DEVIATIONS)
        else:
            young = len(self.outliers) < RECENT_NIGHTS
            limit = baseline.limit() * (_YOUNG_SHARE if young else _STANDING_SHARE)
        return side if abs(excess) > limit else 0

    def _disturbance_explains(self, point: Point, cost: float, baseline: Baseline) -> bool:
        """Where most nights are disturbed, the baseline already allows for it."""
        usual = 2 * sum(bool(each.disturbance) for each in self.usual) >= len(self.usual)
        if usual or not point.disturbance:
            return False
        explained = self.scale.rise(baseline.level, _slowdown(point.disturbance))
        return cost - baseline.level <= explained + baseline.limit()

    def _is_confirmed(self) -> bool:
        return (
            len(self.outliers) >= LASTING_NIGHTS
            or sum(not p.explained_by_disturbance for p in self.outliers) > 1
        )

    def _add_outlier(self, point: Point) -> None:
        self.outliers.append(point)
        if self._side > 0 and self.scale.can_be_worse:
            point.state = "warning"
            return
        if self._is_confirmed():
            point.state = "improved" if self.scale.can_be_worse else "changed"
        # Adopted any sooner, a quiet spell would make the return to normal a regression.
        if len(self.outliers) >= min(SETTLED_NIGHTS, len(self.usual) + 1):
            self._start_from(self.outliers)

    def _start_from(self, points: list[Point]) -> None:
        self.usual.clear()
        self.first, self.outliers, self.alert, self._side, self._fixed = [], [], None, 0, None
        self._keep(points)

    def _keep(self, points: list[Point]) -> None:
        self.usual.extend(points)
        self.first += points[: SETTLED_NIGHTS - len(self.first)]
        if self._fixed is None and len(self.first) == SETTLED_NIGHTS:
            self._fixed = Baseline.of(self.scale, _costs(self.first))

    def _regression(self, baseline: Baseline) -> Alert | None:
        if self._side <= 0 or not self._is_confirmed() or not self.scale.can_be_worse:
            return None
        cost = statistics.median(_costs(self.outliers[-RECENT_NIGHTS:]))
        return Alert(
            "regression", baseline, self.scale.value(cost), self.usual[-1].night, self.outliers
        )

    def _drift(self) -> Alert | None:
        if self._fixed is None or not self.scale.can_be_worse:
            return None
        recent = [*self.usual, *self.outliers[-RECENT_NIGHTS:]][-RECENT_NIGHTS:]
        cost = statistics.median(_costs(recent))
        stands = self.alert is not None and self.alert.kind == "drift"
        if cost - self._fixed.level <= self._fixed.limit() * (_STANDING_SHARE if stands else 1):
            return None
        return Alert("drift", self._fixed, self.scale.value(cost), self.first[-1].night, recent)
