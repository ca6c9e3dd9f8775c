"""Figures as people read them. Bundles hold base units; only views scale them."""

import math
import re
from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol

Unit = Literal["ns", "B/s", "B", "Hz", "ratio"]


class Scale(NamedTuple):
    factor: float
    symbol: str


SCALES: dict[str, tuple[Scale, ...]] = {
    "ns": (Scale(1, "ns"), Scale(1e3, "µs"), Scale(1e6, "ms"), Scale(1e9, "s")),
    "B/s": (Scale(1, "B/s"), Scale(1e3, "kB/s"), Scale(1e6, "MB/s"), Scale(1e9, "GB/s")),
    "B": tuple(Scale(1024**n, name) for n, name in enumerate(("B", "KiB", "MiB", "GiB", "TiB"))),
    "Hz": (Scale(1, "Hz"), Scale(1e3, "kHz"), Scale(1e6, "MHz"), Scale(1e9, "GHz")),
    "ratio": (Scale(1, "×"),),
    # Only views have these two: see shown_unit.
    "share": (Scale(0.01, "%"),),
    "ops/s": tuple(Scale(1e3**n, f"{prefix}ops/s") for n, prefix in enumerate(("", *"kMG"))),
}
_SIZE = re.compile(r"(\d+(?:\.\d+)?) ?(B|KiB|MiB|GiB|TiB)")
_DURATION = re.compile(
    "".join(
        rf"(?:([0-9]{{1,9}}(?:\.[0-9]{{1,9}})?)\s*(?:{unit})\s*)?"
        for unit in ("h|hrs?|hours?", "m|mins?|minutes?", "s|secs?|seconds?")
    )
)


class _Row(Protocol):
    @property
    def params(self) -> Mapping[str, object]: ...
    @property
    def unit(self) -> Unit: ...


def shown_unit(row: _Row) -> str:
    """A share reads as a percentage, and an operation's rate as operations a second."""
    if row.unit == "ratio" and row.params.get("stat") == "share":
        return "share"
    return "ops/s" if row.unit == "Hz" and "op" in row.params else row.unit


def scale_for(value: float, unit: str) -> Scale:
    """The largest scale in which `value` is at least 1."""
    scales = SCALES[unit]
    return next((s for s in reversed(scales) if abs(value) >= s.factor), scales[0])


def supported_decimals(value: float, low: float | None, high: float | None) -> int:
    """Decimal places that the interval supports; negative rounds to tens, hundreds and so on.

    The last digit shown is the first in which the interval's half-width is felt. There are never
    more than four significant digits, nor more than three for a figure with no interval. There
    are two at least, since one can be a third off, unless even the sign is in doubt.
    """
    magnitude = math.floor(math.log10(abs(value))) if value else 0
    if low is None or high is None:
        return 2 - magnitude
    if high <= low:
        return 3 - magnitude
    felt = -math.floor(math.log10((high - low) / 2))
    fewest = 1 if low <= 0 <= high else 2
    return min(3 - magnitude, max(felt, fewest - 1 - magnitude), 4)


def format_number(value: float, decimals: int) -> str:
    return f"{round(value, decimals) + 0.0:,.{max(decimals, 0)}f}"


def format_quantity(
    value: float, unit: str, low: float | None = None, high: float | None = None
) -> str:
    """For example `1.23 µs`, with no more digits than the interval supports."""
    factor, symbol = scale_for(value, unit)
    bounds = (None, None) if low is None or high is None else (low / factor, high / factor)
    decimals = supported_decimals(value / factor, *bounds)
    return f"{format_number(value / factor, decimals)} {symbol}"


def format_interval(value: float, unit: str, low: float, high: float) -> str:
    """For example `1.21 to 1.26`, in the scale of `format_quantity`, rounded outwards."""
    factor = scale_for(value, unit).factor
    decimals = supported_decimals(value / factor, low / factor, high / factor)
    step = factor * 10.0**-decimals
    ends = (math.floor(round(low / step, 6)), math.ceil(round(high / step, 6)))
    texts = [format_number(end * step / factor, decimals) for end in ends]
    if low > 0 and not ends[0]:  # a positive end keeps its first digit
        decimals = -math.floor(math.log10(low / factor))
        texts[0] = format_number(
            math.floor(low / factor * 10.0**decimals) / 10.0**decimals, decimals
        )
    return " to ".join(texts)


def format_size(size_bytes: float) -> str:
    """An exact size, such as a parameter: `48 KiB`, `1.5 MiB`."""
    factor, symbol = scale_for(size_bytes, "B")
    return f"{size_bytes / factor:.4g} {symbol}"


def format_duration(seconds: float) -> str:
    """Roughly, as suits an estimate."""
    if seconds < 90:
        return f"{max(5, 5 * round(seconds / 5))} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"


def parse_size(text: str) -> int | None:
    """Bytes in a size written as `4KiB` or `1.5 GiB`; None for any other text."""
    match = _SIZE.fullmatch(text)
    if match is None:
        return None
    return round(float(match[1]) * next(s.factor for s in SCALES["B"] if s.symbol == match[2]))


def parse_duration(text: str) -> float | None:
    """Seconds in a time such as `90s`, `3 min` or `1h30m`; None for any other text."""
    found = _DURATION.fullmatch(text.strip().lower())
    if found is None or not any(found.groups()):
        return None
    return sum(float(n) * s for n, s in zip(found.groups("0"), (3600, 60, 1), strict=True))
