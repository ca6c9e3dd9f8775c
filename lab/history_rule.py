"""The nightly rule's false alarms and catches, in simulation: python -m lab.history_rule."""

from pathlib import Path

from lab.simulated_nights import Noise, simulate
from osmeter.history.baseline import FEWEST_NIGHTS
from osmeter.history.folder import Folder
from osmeter.history.judging import judge
from osmeter.history.nights import Night
from osmeter.history.scale import scale_of
from osmeter.history.trend import Trend


def _trends(nights: list[Night]) -> list[Trend]:
    return judge(Folder(Path(), nights), []).tracks[0].trends


def false_alarms(histories: int, nights: int, noise: Noise) -> tuple[float, float]:
    """The shares of judged nights on which any row of the suite is an alert, and a warning."""
    alerts = warnings = 0
    for seed in range(histories):
        trends = _trends(simulate(FEWEST_NIGHTS + nights, noise, seed))
        for points in zip(*(trend.points for trend in trends), strict=True):
            states = {point.state for point in points}
            alerts += bool(states & {"regression", "drift"})
            warnings += "warning" in states
    return alerts / (histories * nights), warnings / (histories * nights)


def caught(histories: int, baseline_nights: int, step: float, noise: Noise, by: int = 2) -> float:
    """The share of steps for the worse that are an alert on their night number `by`."""
    alerts = []
    for seed in range(histories):
        nights = simulate(baseline_nights + by, noise, seed)
        for row in (row for night in nights[-by:] for row in night.rows.values()):
            row.value = (row.value or 0) * (1 + scale_of(row).sign * step)
        alerts += [t.alert is not None for t in _trends(nights) if t.scale.can_be_worse]
    return sum(alerts) / len(alerts)


def main() -> None:
    for deviation in (0.01, 0.03, 0.10):
        noise = Noise(deviation)
        alerts, warnings = false_alarms(50, 100, noise)
        shares = (
            f"{caught(100, nights, 0.2, noise):.1%} after {nights}" for nights in (14, 30, 60)
        )
        print(
            f"{deviation:.0%} noise: of 100 nights, {100 * alerts:.2f} with a false alert and "
            f"{100 * warnings:.1f} with a warning. A 20% step is caught on its second night: "
            f"{', '.join(shares)} nights. On its seventh: {caught(100, 30, 0.2, noise, 7):.1%} "
            "after 30.",
            flush=True,
        )


if __name__ == "__main__":
    main()
