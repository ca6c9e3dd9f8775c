"""The nightly rule's false alarms and catches, in simulation: python -m tools.history_rule."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from osmeter.history.folder import Folder
from osmeter.history.judging import judge
from osmeter.history.nights import Night
from osmeter.history.scale import scale_of
from osmeter.history.trend import Trend
from tools.simulated_nights import Noise, simulate

NOISES = {
    "3%, normal": Noise(0.03),
    "3%, heavy tails": Noise(0.03, freedom=4),
    "10%, heavy tails": Noise(0.10, freedom=4),
    "Uneven rows": Noise(0.05, freedom=4, unevenness=0.7),
    "3%, wild tails": Noise(0.03, freedom=3),
    "10%, wild tails": Noise(0.10, freedom=3),
}
_AGES = [(4, 4), (5, 6), (7, 10), (11, 15), (16, 20), (21, 30), (31, 40)]
_STEPS = [(1.0, 2), (1.0, 7), (1.0, 14), (0.2, 14), (0.2, 30)]


def _trends(nights: list[Night]) -> list[Trend]:
    return judge(Folder(Path(), nights), []).tracks[0].trends


def false_alarms(histories: int, nights: int, noise: Noise) -> list[float]:
    """For each night of a history's life, the share on which any row of the suite is an alert."""
    alerts = [0] * nights
    for seed in range(histories):
        trends = _trends(simulate(nights, noise, seed))
        for night, points in enumerate(zip(*(trend.points for trend in trends), strict=True)):
            alerts[night] += any(point.state in ("regression", "drift") for point in points)
    return [count / histories for count in alerts]


def _worse(step: float, sign: int) -> float:
    """A rate loses that share, or is halved where a time is doubled."""
    return 1 + step if sign > 0 else max(1 - step, 0.5)


def caught(histories: int, baseline_nights: int, step: float, noise: Noise, by: int = 2) -> float:
    """The share of steps for the worse that are an alert on their night number `by`."""
    alerts = []
    for seed in range(histories):
        nights = simulate(baseline_nights + by, noise, seed)
        for row in (row for night in nights[-by:] for row in night.rows.values()):
            row.value = (row.value or 0) * _worse(step, scale_of(row).sign)
        alerts += [t.alert is not None for t in _trends(nights) if t.scale.can_be_worse]
    return sum(alerts) / len(alerts)


def _mean(shares: Sequence[float]) -> float:
    return sum(shares) / len(shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--histories", type=int, default=1000)
    parser.add_argument("noises", nargs="*", metavar="NOISE", help="By default all of them.")
    options = parser.parse_args()
    for name in options.noises or NOISES:
        noise = NOISES[name]
        alerts = false_alarms(options.histories, _AGES[-1][1], noise)
        ages = (f"{a}-{b}: {100 * _mean(alerts[a - 1 : b]):.2f}" for a, b in _AGES)
        print(f"{name}. False alerts in 100, at night {', '.join(ages)}.")
        print(f"  The worst single night has {100 * max(alerts):.2f}.")
        steps = (f"{s:.0%} after {n}: {caught(100, n, s, noise):.1%}" for s, n in _STEPS)
        print(f"  Caught on its second night, a step of {', '.join(steps)}.", flush=True)


if __name__ == "__main__":
    main()
