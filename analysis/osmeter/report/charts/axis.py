"""A labelled axis in base units, with ticks that read as people write figures."""

import math
from dataclasses import dataclass
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from osmeter.report.wording import rough, rough_number
from osmeter.units import format_size, scale_for

_MOST_TICKS = 6
_MOST_WIDE_TICKS = 4  # side by side, each with its unit
_MARGIN = 0.06  # of the span, beyond the data


@dataclass(frozen=True)
class Axis:
    title: str
    unit: str = ""  # a bundle's unit, or none for a count
    log: bool = False


def _doubling_ticks(low: float, high: float) -> list[float]:
    powers = range(math.ceil(math.log2(low)), math.floor(math.log2(high)) + 1)
    step = max(1, math.ceil(len(powers) / (_MOST_TICKS - 1)))
    return [2.0**power for power in powers if power % step == 20 % step]  # 1 MiB is a tick


def _decimal_ticks(low: float, high: float, most: int) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for steps in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
        ticks = [s * 10.0**power for power in powers for s in steps]
        ticks = [tick for tick in ticks if low <= tick <= high]
        if len(ticks) <= most:
            break
    return ticks[:: math.ceil(len(ticks) / most) or 1]


def lay_out(axes: Axes, side: Literal["x", "y"], axis: Axis, values: list[float]) -> None:
    """Scales, limits and labels one side of `axes` so that it shows all of `values`."""
    line = axes.xaxis if side == "x" else axes.yaxis
    set_limits = axes.set_xlim if side == "x" else axes.set_ylim
    low, high = min(values), max(values)
    if axis.log and low > 0:
        (axes.set_xscale if side == "x" else axes.set_yscale)("log")
        counted = axis.unit in ("B", "")
        # A flat curve is not stretched until its noise looks like a trend.
        margin = max((high / low) ** _MARGIN, 1.15, math.sqrt(3 * low / high))
        low, high = low / margin, high * margin
        most = _MOST_WIDE_TICKS if side == "x" else _MOST_TICKS
        ticks = _doubling_ticks(low, high) if counted else _decimal_ticks(low, high, most)
        line.set_major_locator(FixedLocator(ticks))
        line.set_minor_locator(NullLocator())
        line.set_major_formatter(FuncFormatter(lambda value, _: _tick_text(value, axis.unit)))
        line.set_label_text(f"{axis.title} (log scale)")
    else:
        factor, symbol = scale_for(max(-low, high), axis.unit) if axis.unit else (1, "")
        margin = (high - min(low, 0)) * _MARGIN or 1
        low, high = low - margin if low < 0 or not axis.unit else 0, high + margin
        locator = MaxNLocator(_MOST_TICKS + 2, steps=[1, 2, 5, 10], integer=not axis.unit)
        scaled = locator.tick_values(low / factor, high / factor)
        line.set_major_locator(
            FixedLocator([t * factor for t in scaled if low <= t * factor <= high])
        )
        line.set_major_formatter(FuncFormatter(lambda value, _: rough_number(value / factor)))
        line.set_label_text(f"{axis.title} ({symbol})" if symbol else axis.title)
    set_limits(low, high)


def _tick_text(value: float, unit: str) -> str:
    if unit == "B":
        return format_size(value)
    return rough(value, unit) if unit else rough_number(value, 6)
